"""Who is in the fight: entering, leaving, hiding, and the GM's `/init set`."""

from collections.abc import Callable, Sequence

from engine.core.commands import Add, Remove, Reveal, SetField, Soak
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter, Side
from engine.core.game import AnyGame, Reading, Stock
from engine.core.limits import MAX_FIGHTERS
from engine.core.names import Names, free_names, key, valid_name
from engine.core.step import AnyStep
from engine.core.text import number, quote, yes_or_no
from engine.services import access
from engine.services.events import Changed, Entered, Removed, SheetRead

_SIDES: Names[Side] = Names.of("side", [("enemy", "enemy"), ("ally", "ally")])


def find_stock(game: AnyGame, typed: str, stock: Sequence[Stock]) -> Stock:
    try:
        return Names.of("ready-made fighter", ((s.name, s) for s in stock), any_word=True).find(
            typed
        )
    except RuleError as error:
        raise RuleError(f"{error} Or add `stats`, like `{game.example_stats}`.") from None


def check_room(step: AnyStep, count: int) -> None:
    if len(step.fight.fighters) + count > MAX_FIGHTERS:
        raise RuleError(
            f"A fight holds at most {MAX_FIGHTERS} fighters. Make room with `/init remove`."
        )


def report_sheet(game: AnyGame, step: AnyStep, name: str, fighter: Fighter, read: Reading) -> None:
    lines = game.sheet_lines(fighter)
    step.emit(
        SheetRead(user=step.user, name=name, lines=lines, assumed=read.assumed, unread=read.unread)
    )


def add(game: AnyGame, step: AnyStep, command: Add) -> None:
    count = number(command.count, "`count`", 1, MAX_FIGHTERS)
    check_room(step, count)
    name, stats = valid_name(command.name), command.stats
    if not stats:
        opponents = sorted(game.stock, key=lambda stock: stock.player)
        name = stats = find_stock(game, name, opponents).name
    reading = game.read_sheet(stats)
    fighters = [
        game.fighter_type(
            id=step.new_id(),
            name=numbered,
            hidden=command.hidden,
            side=command.side,
            group=name if command.group else None,
            sheet=reading.sheet,
        )
        for numbered in free_names(name, count, (f.name for f in step.fight.fighters.values()))
    ]
    for fighter in fighters:
        step.put(fighter)
    step.typed_numbers_of(*fighters)
    step.emit(Entered(fighters=tuple(fighter.who for fighter in fighters)))
    report_sheet(game, step, name, fighters[0], reading)
    game.joined(step, fighters)


def remove(game: AnyGame, step: AnyStep, command: Remove) -> None:
    fighters = step.find_all(command.who)
    dropped = sum(len(step.fight.waiting_for(fighter.id)) for fighter in fighters)
    for fighter in fighters:
        step.take_out(fighter)
    step.emit(Removed(fighters=tuple(fighter.who for fighter in fighters), dropped=dropped))
    game.left(step, fighters)


def reveal(game: AnyGame, step: AnyStep, command: Reveal) -> None:
    named = step.find_all(command.who)
    fighters = [fighter.but(hidden=False) for fighter in named if fighter.hidden]
    if not fighters:
        raise RuleError(f"{named[0].name} is not hidden, so there is nothing to reveal.")
    for fighter in fighters:
        step.put(fighter)
    step.emit(Entered(fighters=tuple(fighter.who for fighter in fighters), revealed=True))


def set_field(game: AnyGame, step: AnyStep, command: SetField) -> None:
    field = key(command.field)
    if not step.gm and field != "away":
        raise NotAllowed("Only a GM can use `/init set`. A player can set just their own `away`.")
    fighters = step.find_all(command.who)
    access.check_control(step, fighters, "set that for")
    step.typed_numbers_of(*fighters)
    if setter := COMMON_FIELDS.get(field):
        setter(game, step, fighters, command.value)
        return
    for fighter in fighters:
        game.set_field(step, step.fighter(fighter.id), command.field, command.value)


def _flag(field: str, value: str) -> bool:
    if (flag := yes_or_no(value)) is None:
        raise RuleError(f"`{field}` is true or false, not {quote(value)}.")
    return flag


def _away(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    away = _flag("away", value)
    for fighter in fighters:
        step.put(fighter.but(away=away))
        how = "is away: skipped, and soaks without asking" if away else "is back"
        step.emit(Changed(who=fighter.who, how=how))
        for decision in step.fight.waiting_for(fighter.id) if away else ():
            game.answer(step, decision, Soak())
    if away:
        game.left(step, fighters)


def _hidden(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    hidden = _flag("hidden", value)
    for fighter in fighters:
        if not fighter.npc:
            raise RuleError(f"Only NPCs can be hidden, and {fighter.name} is a player's.")
        step.put(after := fighter.but(hidden=hidden))
        step.emit(Changed(who=after.who, how="is hidden" if hidden else "is in sight"))


def _side(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    side = _SIDES.find(value)
    for fighter in fighters:
        step.put(fighter.but(side=side))
        step.emit(Changed(who=fighter.who, how=f"is now an {side}"))


def amend(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    for fighter in fighters:
        reading = game.read_sheet(value, fighter)
        step.put(after := fighter.but(sheet=reading.sheet))
        step.emit(Changed(who=fighter.who, how="has a changed sheet", secret=True))
    report_sheet(game, step, after.name, after, reading)


COMMON_FIELDS: dict[str, Callable[[AnyGame, AnyStep, Sequence[Fighter], str], None]] = {
    "away": _away,
    "hidden": _hidden,
    "side": _side,
    "stats": amend,
}
