"""Who is in the fight: entering, leaving, hiding, and the GM's `/init set`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.core import effects
from engine.core.commands import Add, Count, Remove, Reveal, SetField, Soak
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter, Side
from engine.core.game import AnyGame, Reading, Stock, Typing
from engine.core.limits import MAX_FIGHTERS
from engine.core.names import Names, free_names, key, stem, valid_name
from engine.core.panels import SPEND_NOTHING
from engine.core.step import AnyStep
from engine.core.text import flag, listing, number, quote, split
from engine.fight import counters, selection
from engine.fight.events import Advised, Changed, Entered, Removed, SheetRead

OWN_FIELDS = ("away", "standing")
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


def enter(step: AnyStep, fighters: Sequence[Fighter]) -> None:
    """Put fighters into the fight, and renumber any NPC who has a newcomer's name."""
    wanted = {key(fighter.name) for fighter in fighters}
    namesakes = [other for other in step.fight.fighters.values() if key(other.name) in wanted]
    for fighter in fighters:
        step.put(fighter)
    for other in namesakes:
        taken = (fighter.name for fighter in step.fight.fighters.values())
        [name] = free_names(stem(other.name), 1, taken)
        step.put(other.but(name=name))
        step.emit(Changed(who=other.who, how=f"(the earlier one) is now called {name}"))
    effects.count(step)


def report_sheet(game: AnyGame, step: AnyStep, name: str, fighter: Fighter, read: Reading) -> None:
    lines = game.sheet_lines(fighter)
    step.emit(
        SheetRead(
            user=step.user,
            name=name,
            lines=lines,
            assumed=read.assumed,
            warnings=read.warnings,
            owner=fighter.owner,
        )
    )


class Npc(NamedTuple):
    """NPCs that are about to enter."""

    command: Add
    reading: Reading


def add(game: AnyGame, step: AnyStep, command: Add) -> None:
    """Add NPCs from sheet text, or from the ready-made one that the command names."""
    name, stats = valid_name(command.name), command.stats
    stock = game.stock
    if not stats:
        name = stats = find_stock(game, name, sorted(stock, key=lambda each: each.player)).name
    reading = game.read_sheet(stats)
    ready_made = {key(each.name) for each in stock}
    if key(name) in ready_made and ready_made.isdisjoint(map(key, split(stats))):
        hint = f"not the ready-made {name}; for that, start `stats` with `{name},`"
        reading = replace(reading, assumed=(*reading.assumed, hint))
    add_npc(game, step, Npc(command.but(name=name), reading))


def add_npc(game: AnyGame, step: AnyStep, npc: Npc) -> None:
    command, reading = npc
    name, count = command.name, number(command.count, "`count`", 1, MAX_FIGHTERS)
    check_room(step, count)
    master = _master(step, command)
    sheets = game.muster(reading.sheet, count)
    # Numbering only the visible leaves no gap that would give a hidden fighter away.
    others = step.fight.visible(step.view if command.hidden else step.fight.view())
    taken = (*(other.name for other in others), *(step.reserved if master else ()))
    names = free_names(name, len(sheets), taken)
    fighters = [
        game.fighter_type(
            id=step.new_id(),
            name=numbered,
            hidden=command.hidden,
            side=master.side if master else command.side,
            owner=command.owner,
            master=(master.master or master.name) if master else "",
            group=name if command.group else None,
            sheet=sheet,
        )
        for numbered, sheet in zip(names, sheets, strict=True)
    ]
    enter(step, fighters)
    step.typed_numbers_of(*fighters)
    step.emit(Entered(fighters=tuple(fighter.who for fighter in fighters)))
    if brought := getattr(reading.sheet, "companions", ()):
        hint = f"Only a player's character brings companions along. `/init add` {listing(brought)}."
        reading = replace(reading, warnings=(*reading.warnings, hint))
    report_sheet(game, step, name, fighters[0], reading)
    game.joined(step, [step.fighter(fighter.id) for fighter in fighters])


def _master(step: AnyStep, command: Add) -> Fighter | None:
    """Return the owner's character, or a companion of it, if the command names an owner."""
    if command.owner is None:
        return None
    if command.hidden:
        raise RuleError("A player's companion cannot be `hidden`.")
    if not (own := step.fight.owned_by(command.owner)):
        raise RuleError(
            "A companion goes with a character, and its `owner` has none in this fight. "
            "Have them join, or bring them in with `name:party`."
        )
    return own[0]


def remove(game: AnyGame, step: AnyStep, command: Remove) -> None:
    take_out(game, step, step.find_all(command.who))


def take_out(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter]) -> None:
    dropped = sum(len(step.fight.waiting_for(fighter.id)) for fighter in fighters)
    for fighter in fighters:
        step.take_out(step.fighter(fighter.id))
        for spell in (e for e in step.fight.effects if fighter.npc and e.caster == fighter.name):
            effects.remove(step, spell)
    step.emit(Removed(fighters=tuple(fighter.who for fighter in fighters), dropped=dropped))
    game.left(step, fighters)


def reveal(game: AnyGame, step: AnyStep, command: Reveal) -> None:
    _reveal(step, step.fight.find_all(command.who, step.view))


def _reveal(step: AnyStep, named: Sequence[Fighter]) -> None:
    fighters = [fighter.but(hidden=False) for fighter in named if fighter.hidden]
    if not fighters:
        raise RuleError(f"{named[0].name} is not hidden, so there is nothing to reveal.")
    for fighter in fighters:
        step.put(fighter)
    step.emit(Entered(fighters=tuple(fighter.who for fighter in fighters), revealed=True))


def set_field(game: AnyGame, step: AnyStep, command: SetField) -> None:
    field = key(command.field).removesuffix("answer").removeprefix("preferred")
    if not step.gm and field not in OWN_FIELDS:
        raise NotAllowed(
            "Only a GM can use `/init set`. A player can set just their own `away` and `standing`."
        )
    if not step.fight.open and field in COMMON_FIELDS.keys() - {"stats"}:
        raise RuleError(selection.NO_FIGHT)
    if game.set_pool(step, command):
        return
    fighters = step.find_all(command.who)
    selection.check_control(step, fighters, "set that for")
    step.typed_numbers_of(*fighters)
    if setter := COMMON_FIELDS.get(field):
        setter(game, step, fighters, command.value)
        return
    if all(_means_a_counter(game, step, fighter, command.field) for fighter in fighters):
        counters.count(game, step, Count(name=command.field, change=command.value, who=command.who))
        return
    if re.match(r"[+-] ?[0-9]", command.value) and "bonus" not in key(command.field):
        raise RuleError(
            f"`value` is the new total, so it takes no sign: not {quote(command.value)}."
        )
    for fighter in fighters:
        game.set_field(step, step.fighter(fighter.id), command.field, command.value)


def _means_a_counter(game: AnyGame, step: AnyStep, fighter: Fighter, field: str) -> bool:
    """Tell whether a field is a counter. One of the game's own of that name comes first."""
    if not counters.is_counter(fighter, field):
        return False
    own = game.choices(Typing(step.fight, step.view, "init set", "field", {}, fighter)) or ()
    return key(field) not in (key(choice.value) for choice in own)


def _away(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    away = flag(value, "away")
    for fighter in fighters:
        step.put(fighter.but(away=away))
        how = "is away: the fight will not wait for them" if away else "is back"
        step.emit(Changed(who=fighter.who, how=how))
        for decision in step.fight.waiting_for(fighter.id) if away else ():
            game.answer(step, decision, Soak())
    if away:
        game.left(step, fighters)


def _standing(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    if not (answers := game.standing_answers_of(fighters[0])):
        raise RuleError("No hit ever waits in this game, so it needs no standing answer.")
    names = Names.of("standing answer", ((name, name) for name in answers))
    names.add(SPEND_NOTHING, SPEND_NOTHING, ["0", "no pool", "nothing", "soak", "auto", "true"])
    names.add("ask", "ask", ["off", "false", "none"])
    answer = names.find(value)
    for fighter in fighters:
        step.put(fighter.but(standing=None if answer == "ask" else answer))
        how = "is asked about each hit" if answer == "ask" else f"answers every hit: {answer}"
        step.emit(Changed(who=fighter.who, how=how, secret=True))


def _hidden(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    if not flag(value, "hidden"):
        _reveal(step, fighters)
        return
    for fighter in fighters:
        if not fighter.npc:
            raise RuleError(f"Only NPCs can be hidden, and {fighter.name} is a player's.")
        step.put(after := fighter.but(hidden=True))
        step.emit(Changed(who=after.who, how="is hidden"))


def _side(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    side = _SIDES.find(value)
    for fighter in fighters:
        step.put(fighter.but(side=side))
        step.emit(Changed(who=fighter.who, how=f"is now an {side}"))


def _target(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    anyone = key(value) in ("none", "nobody", "any", "anyone", "off")
    target = None if anyone and not step.fight.exactly(value, step.view) else step.find(value)
    for fighter in fighters:
        if target and target.side == fighter.side:
            raise RuleError(f"{target.name} is on {fighter.name}'s side. Name a foe, or `none`.")
        step.put(fighter.but(preferred_target=target and target.id))
        how = f"goes for {target.name} first" if target else "picks its own targets"
        step.emit(Advised(who=fighter.who, how=f"{how} in automatic turns"))


def _manual(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    for fighter in fighters:
        step.put(after := fighter.but(manual=flag(value, "manual")))
        how = "waits for the GM" if after.manual else "plays itself"
        step.emit(Advised(who=fighter.who, how=f"{how} when `npc_turns` is auto"))


def amend(game: AnyGame, step: AnyStep, fighters: Sequence[Fighter], value: str) -> None:
    readings: dict[str, Reading] = {}  # A group's members mostly share one sheet.
    for fighter in fighters:
        if (sheet := fighter.sheet.model_dump_json()) not in readings:
            readings[sheet] = game.read_sheet(value, fighter)
        reading = readings[sheet]
        step.put(after := fighter.with_sheet(reading.sheet))
        step.emit(Changed(who=fighter.who, how="has a changed sheet", secret=True))
    report_sheet(game, step, after.name, after, reading)


COMMON_FIELDS: dict[str, Callable[[AnyGame, AnyStep, Sequence[Fighter], str], None]] = {
    "away": _away,
    "standing": _standing,
    "hidden": _hidden,
    "side": _side,
    "stats": amend,
    "target": _target,
    "manual": _manual,
}
