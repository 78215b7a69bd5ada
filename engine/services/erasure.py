"""Deleting for good: each asks first, and is done by the button that it shows."""

from engine.core.cards import Button, Card
from engine.core.errors import RuleError, Stale
from engine.core.text import listing
from engine.services import access, campaigns, shelf
from engine.services.shelf import Item, Played
from engine.store import characters, custody, library
from engine.table import Scene


def _asking(title: str, what: str, ticket: int, kind: str) -> Card:
    button = Button(label="Delete for good", verb="erase", ticket=ticket, argument=kind)
    return Card(title=title, lines=(what, "This cannot be undone."), tone="harm", buttons=(button,))


def _check_at_rest(item: Item) -> None:
    if isinstance(item, Played) and item.character.fighting_in:
        raise RuleError(f"{item.name} is in a fight. A GM must end it, or `/init remove` them.")


async def _own(scene: Scene) -> list[Played]:
    access.campaign_of(scene)
    if scene.gm:
        raise RuleError("A campaign needs its GMs' ids. Step down with `/campaign gm` first.")
    own = [each for each in await shelf.played(scene) if each.fighter.owner == scene.call.user]
    for each in own:
        _check_at_rest(each)
    return own


async def _check_campaign(scene: Scene) -> None:
    if not scene.call.manager:
        access.check_gm(scene, "delete the campaign, as can a server manager")
    await campaigns.check_at_peace(scene)


async def ask_sheet(scene: Scene, name: str) -> Card:
    _check_at_rest(item := await shelf.find(scene, name, "delete"))
    return _asking(f"Delete {item.name}?", "`/character export` makes a copy first.", *item.place)


async def ask_player(scene: Scene) -> Card:
    names = listing(each.name for each in await _own(scene)) or "none"
    what = f"Your Discord id leaves the log, and your characters are deleted: {names}."
    return _asking("Forget you in this campaign?", what, access.campaign_of(scene).id, "player")


async def ask_campaign(scene: Scene) -> Card:
    await _check_campaign(scene)
    campaign = access.campaign_of(scene)
    what = "Every character, NPC, fight and log entry goes. `/campaign export` makes a copy first."
    return _asking(f"Delete {campaign.name}?", what, campaign.id, "campaign")


async def erase(scene: Scene, ticket: int, kind: str) -> Card:
    if kind not in ("campaign", "player"):
        _check_at_rest(item := await shelf.at(scene, ticket, kind))
        if isinstance(item, Played):
            await characters.delete(scene.sql, [ticket])
        else:
            await library.delete(scene.sql, ticket)
        return Card(title=f"{item.name} is deleted")
    if scene.campaign is None or scene.campaign.id != ticket:
        raise Stale("That campaign is gone, or is no longer this channel's.")
    if kind == "player":
        own = [each.character.id for each in await _own(scene)]
        await custody.forget(scene.sql, ticket, scene.call.user, own)
        return Card(title="Your characters and your id are gone from this campaign")
    await _check_campaign(scene)
    await custody.delete_campaign(scene.sql, ticket)
    return Card(title=f"{scene.campaign.name} is deleted")
