"""`/give`, and the Loot menu."""

from engine.core.cards import Card, Menu, Option
from engine.core.commands import Give
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.events import Event
from engine.core.fighters import Fighter, View
from engine.core.game import AnyGame
from engine.core.notes import Did
from engine.core.step import AnyStep
from engine.core.text import shorten
from engine.fight import selection

__all__ = ["LootOffered", "fallen", "give", "loot"]

_MOST_OFFERED = 25


class LootOffered(Event):
    fight: int
    things: tuple[tuple[int, str, str], ...]
    """Each with its owner's id and name."""

    def tell(self, view: View) -> Card:
        options = tuple(
            Option(
                label=shorten(thing, 60), value=f"{i}>{thing}", about=f"from {shorten(owner, 60)}"
            )
            for i, owner, thing in self.things
        )
        return Card(
            title="Loot",
            lines=(
                "Pick what your character takes. `/give` with `as` takes from any of the fallen.",
            ),
            menus=(Menu(prompt="Take…", verb="loot", ticket=self.fight, options=options),),
        )


def fallen(fight: AnyEncounter) -> list[Fighter]:
    """Return the opponents who are down, and whom the table can see."""
    return [
        f for f in fight.visible(fight.view()) if f.npc and f.side == "enemy" and f.status != "up"
    ]


def loot(game: AnyGame, fight: AnyEncounter) -> list[Event]:
    """Offer what the fallen carry. If the menu is too short, one of each kind comes first."""
    things = [(f.id, f.name, thing) for f in fallen(fight) for thing in game.belongings(f)]
    firsts = {thing: (i, name, thing) for i, name, thing in reversed(things)}
    things.sort(key=lambda each: firsts[each[2]] != each)
    if not things or all(f.npc or f.status == "dead" for f in fight.fighters.values()):
        return []
    return [LootOffered(fight=fight.id, things=tuple(things[:_MOST_OFFERED]))]


def give(game: AnyGame, step: AnyStep, command: Give) -> None:
    giver = step.find(command.actor) if command.actor else selection.actors(game, step, None)[0]
    taker, looting = step.find(command.to), giver in fallen(step.fight)
    selection.check_control(
        step, [taker if looting else giver], "loot for" if looting else "act for"
    )
    if giver.id == taker.id:
        raise RuleError(f"{giver.name} has that already. Name someone else as `to`.")
    if not step.gm:
        (taker if looting else giver).check_standing()
    step.typed_numbers_of(*([] if looting else [giver]))
    what = game.give(step, giver, taker, command.what)
    if looting:
        thing, comma, exchange = what.replace("{}", "{ }").partition(", in exchange")
        how = f"takes {thing} from {{}}{comma}{exchange}"
        step.emit(Did(who=taker.who, how=how, other=giver.who))
    else:
        veiled = None if not taker.npc else "gives {} something"
        step.emit(Did(who=giver.who, how=f"gives {{}} {what}", other=taker.who, veiled=veiled))
