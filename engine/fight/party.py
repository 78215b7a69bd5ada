"""Bringing saved characters into a fight, with their companions."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core import effects
from engine.core.campaign import Character
from engine.core.cards import channel_link
from engine.core.commands import Add
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.names import free_names, key
from engine.core.notes import PassedOver
from engine.core.step import AnyStep
from engine.fight import participants
from engine.fight.events import Entered

__all__ = ["add", "bring", "check_free"]


def check_free(character: Character) -> None:
    name = character.fighter.name
    if character.fighting_in:
        raise RuleError(
            f"{name} is in the fight in {channel_link(character.fighting_in)}, and can be in only "
            "one. Join with another `character`, or have a GM end that fight: from here, "
            "`/init end` takes the name as `of`."
        )
    if character.fighter.status == "dead":
        raise RuleError(f"{name} is dead. Join with another `character`, or ask for a `/heal`.")


def bring(
    game: AnyGame, step: AnyStep, chosen: Character, saved: Sequence[Character]
) -> list[Fighter]:
    """Enter a character and their companions, with the effects that lie on them."""
    coming = [chosen]
    for each in (c for c in reversed(saved) if c.fighter.master == chosen.fighter.name):
        if each.fighter.status != "dead" and not each.fighting_in:
            coming.append(each)
    fighters = []
    for character in coming:
        fighter = character.fighter.entering(step.new_id())
        fighters.append(fighter.but(sheet=game.armed(fighter.sheet)))
        carried = (effect.but(on=fighter.id) for effect in character.effects)
        step.fight = replace(step.fight, effects=(*step.fight.effects, *carried))
    fighters = _with_stock_companions(game, step, fighters)
    participants.check_room(step, len(fighters))
    participants.enter(step, fighters)
    first, *others = fighters = [step.fighter(fighter.id) for fighter in fighters]
    step.emit(Entered(fighters=(first.who,), monitor=game.monitor(first)))
    if others:
        step.emit(Entered(fighters=tuple(other.who for other in others)))
    return fighters


def _with_stock_companions(game: AnyGame, step: AnyStep, fighters: list[Fighter]) -> list[Fighter]:
    """Make fighters of the ready-made companions that the first one's sheet names."""
    master, *others = fighters
    if not (names := getattr(master.sheet, "companions", ())):
        return fighters
    for stock in names:
        taken = (
            *step.reserved,
            *(f.name for f in (*step.fight.visible(step.view), master, *others)),
        )
        others.append(
            game.fighter_type(
                id=step.new_id(),
                name=free_names(stock, 1, taken)[0],
                owner=master.owner,
                master=master.name,
                sheet=game.read_sheet(stock).sheet,
            )
        )
    return [master.but(sheet=master.sheet.but(companions=())), *others]


def add(game: AnyGame, step: AnyStep, command: Add, saved: Sequence[Character]) -> bool:
    """Bring in the party, or the character that the command names. False if it means neither."""
    typed = key(command.name)
    own = (c for c in saved if command.owner in (None, c.fighter.owner))
    named = [c for c in own if key(c.fighter.name) == typed]
    stock = typed in (key(each.name) for each in game.stock)
    if command.stats or not (named or typed == "party") or (stock and command.owner is None):
        return False
    if command.count != 1 or command.group or command.hidden:
        raise RuleError("A player's character takes no `count`, `group` or `hidden`.")
    here = {fighter.character for fighter in step.fight.fighters.values()}
    if named and named[0].id in here:
        raise RuleError(f"{named[0].fighter.name} is in this fight already.")
    entered: list[Fighter] = []
    for character in named or _absent(step, saved):
        try:
            check_free(character)
        except RuleError as refusal:
            if named:
                raise
            step.emit(PassedOver(who=character.fighter.who, why=str(refusal).partition(". ")[0]))
        else:
            entered += bring(game, step, character, saved)
    if not entered:
        raise RuleError("No player has a character who is free, and not in this fight already.")
    effects.drop_lapsed_spells(step)
    game.joined(step, entered)
    return True


def _absent(step: AnyStep, saved: Sequence[Character]) -> list[Character]:
    """Return the last character of each player who is not in the fight, in the order made."""
    playing = {f.owner for f in step.fight.fighters.values() if not f.companion}
    last: dict[int | None, Character] = {}
    for character in sorted(saved, key=lambda c: c.fighter.status == "dead"):
        if not character.fighter.companion and character.fighter.owner not in playing:
            last.setdefault(character.fighter.owner, character)
    return sorted(last.values(), key=lambda character: character.id)
