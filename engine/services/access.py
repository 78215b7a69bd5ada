"""What a command needs of its channel and its giver."""

from engine.core.campaign import Campaign
from engine.core.cards import user_link
from engine.core.encounter import AnyEncounter
from engine.core.errors import NotAllowed, RuleError
from engine.core.text import listing
from engine.fight.selection import NO_FIGHT
from engine.table import CommandContext


def campaign_of(scene: CommandContext) -> Campaign:
    if scene.campaign is None:
        raise RuleError(
            "This channel has no campaign yet. Its GM makes one with `/campaign create`, "
            "or with the first `/init start`."
        )
    return scene.campaign


def fight_of(scene: CommandContext) -> AnyEncounter:
    if scene.fight is None:
        raise RuleError(NO_FIGHT)
    return scene.fight


def check_gm(scene: CommandContext, what: str) -> None:
    gms = campaign_of(scene).settings.gms
    if not scene.gm:
        raise NotAllowed(
            f"Only a GM can {what}. Ask {listing(map(user_link, gms), 'or')}, "
            "who can also appoint you with `/campaign gm`."
        )
