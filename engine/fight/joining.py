"""`/init join`: a player enters with a saved character, a stock one, or a new one."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.campaign import Character
from engine.core.commands import Join
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.names import Names, free_names, key, stem, valid_name
from engine.core.step import AnyStep
from engine.fight import participants, party


def join(
    game: AnyGame,
    step: AnyStep,
    command: Join,
    saved: Sequence[Character],
    user_name: str,
    new_id: int,
) -> None:
    """Bring in one of the `saved` characters, or a new one, which gets `new_id`."""
    if leaving := _swapped_out(game, step, command, saved):
        participants.take_out(game, step, leaving)
    elif _already_in(game, step, command, saved):
        return
    participants.check_room(step, 1)
    choice = _choose(game, step, command, saved, user_name)
    reading: Reading | None
    if isinstance(choice, Character):
        party.check_free(choice)
        reading = game.read_sheet(command.stats, choice.fighter) if command.stats else None
        if reading:
            choice = replace(choice, fighter=choice.fighter.with_sheet(reading.sheet))
    else:
        name, stats = choice
        reading = game.read_sheet(stats)
        fighter = game.fighter_type(id=new_id, name=name, owner=step.user, sheet=reading.sheet)
        choice = Character(new_id, fighter, 0, None)
    fighters = party.bring(game, step, choice, saved)
    if reading:
        participants.report_sheet(game, step, fighters[0].name, fighters[0], reading)
    game.joined(step, fighters)


def _swapped_out(
    game: AnyGame, step: AnyStep, command: Join, saved: Sequence[Character]
) -> list[Fighter]:
    """Return the fighter whom a player gives up for another, as they may until initiative."""
    own = [fighter for fighter in step.fight.owned_by(step.user) if not fighter.companion]
    if len(own) != 1 or step.gm or game.round(step.fight):
        return []
    mine = [c for c in saved if c.fighter.owner == step.user and not c.fighter.companion]
    if _companion_named(step, command, saved):
        return []
    own += step.fight.companions_of(own[0])
    if command.character:
        named = Names.of("", ((c.fighter.name, c.id) for c in mine)).match(command.character)
        other = named != own[0].character and key(command.character) != key(stem(own[0].name))
        return own if other and key(command.character) != key(own[0].name) else []
    # A bare Join means the character made or played last, such as one just imported.
    newest = next(iter(mine), None)
    return own if newest and not newest.fighting_in and not command.stats else []


def _companion_named(step: AnyStep, command: Join, saved: Sequence[Character]) -> bool:
    own = (c.fighter for c in saved if c.fighter.owner == step.user and c.fighter.companion)
    return key(command.character or "") in (key(fighter.name) for fighter in own)


def _already_in(game: AnyGame, step: AnyStep, command: Join, saved: Sequence[Character]) -> bool:
    """Handle a second join, which with `stats` mends the sheet until initiative is rolled."""
    own = step.fight.owned_by(step.user)
    same = [f for f in own if not command.character or key(f.name) == key(command.character)]
    named = command.character and same
    if all(fighter.companion for fighter in own) and not named:
        return False
    if not same and (step.gm or _companion_named(step, command, saved)):
        return False
    mendable = same and command.stats and not game.round(step.fight)
    if mendable and game.read_sheet(command.stats or "", same[0]).sheet != same[0].sheet:
        participants.amend(game, step, same[:1], command.stats or "")
        return True
    raise RuleError(
        f"You are already in this fight, as {(same or own)[0].name}. The GM can change the sheet "
        "with `/init set`, or take you out with `/init remove`."
    )


def _choose(
    game: AnyGame, step: AnyStep, command: Join, saved: Sequence[Character], user_name: str
) -> Character | tuple[str, str]:
    """Return a saved character, or the name and sheet text of a new one."""
    own = [character for character in saved if character.fighter.owner == step.user]
    mine = Names.of("character", ((character.fighter.name, character) for character in own))
    taken = [f.name for f in (*(c.fighter for c in saved), *step.fight.visible(step.view))]
    stock = sorted(game.stock, key=lambda ready: not ready.player)

    if not command.character:
        name = valid_name(user_name) if key(user_name) else "Player"
        ranked = sorted(own, key=lambda c: (c.fighter.companion, c.fighter.status == "dead"))
        namesakes = (c for c in ranked if key(c.fighter.name).rstrip("0123456789") == key(name))
        known = (
            (mine.exact(name) or next(namesakes, None))
            if command.stats
            else next(iter(ranked), None)
        )
        return known or (free_names(name, 1, taken)[0], command.stats or stock[0].name)
    name = valid_name(command.character)
    if known := mine.exact(name):
        return known
    if not command.stats:
        starting = [c for c in own if key(c.fighter.name).startswith(key(name))]
        if starting:
            return mine.find(name)
        if key(name) not in map(key, taken) or key(name) in (key(s.name) for s in stock):
            ready = participants.find_stock(game, name, stock)
            return mine.exact(ready.name) or (free_names(ready.name, 1, taken)[0], ready.name)
    if key(name) in map(key, taken):
        raise NotAllowed(f"{name} is someone else's fighter. Choose another `character` name.")
    return name, command.stats or ""
