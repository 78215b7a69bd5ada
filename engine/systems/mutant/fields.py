"""`/init set` and `/roll`."""

import re
from collections.abc import Callable

from engine.core.commands import Roll
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import items, number, quote
from engine.kit import fields
from engine.systems.mutant import initiative, sheet_text
from engine.systems.mutant.body import PART_NAMES, PARTS, VITAL, Part
from engine.systems.mutant.dice import NAMED, of_effects, read_modifiers, test
from engine.systems.mutant.events import Rolled
from engine.systems.mutant.state import Fighter, Step
from engine.systems.mutant.wounds import with_damage

Setter = Callable[[Step, Fighter, str], Fighter]


def _initiative(step: Step, fighter: Fighter, value: str) -> Fighter:
    found = re.fullmatch(r"([0-9]+) ?(?:\(([0-9]+)\))?", value)
    if not found:
        raise RuleError(f"Initiative is a total like `14`, or `14(8)`; not {quote(value)}.")
    score = (number(n, "Initiative", 0, MAX_RATING) for n in found.groups() if n)
    return fighter.with_stance(initiative=tuple(score))


def _damage(part: Part) -> Setter:
    return lambda _, fighter, value: with_damage(fighter, part, number(value, "Damage taken"))


def _av(part: Part) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> Fighter:
        av, sheet = number(value, "AV", 0, MAX_RATING), fighter.sheet
        whole = max(av, sheet.av.get(part, 0))
        fighter = fighter.but(sheet=sheet.but(av=sheet.av | {part: whole}))
        return fighter.with_condition(wear=fighter.condition.wear | {part: whole - av})

    return put


def _lost(step: Step, fighter: Fighter, value: str) -> Fighter:
    lost = () if value.lower() == "none" else tuple(map(PART_NAMES.find, items(value, "value")))
    if set(lost) & set(VITAL):
        raise RuleError("Only an arm or a leg can be lost. Give a list of them, or `none`.")
    needs_care = tuple(part for part in fighter.condition.needs_care if part not in lost)
    return fighter.with_condition(lost=lost, needs_care=needs_care)


def fields_of(fighter: Fighter) -> dict[str, Setter]:
    live: dict[str, Setter] = {
        "initiative": _initiative,
        "surprised": fields.stance_flag("surprised"),
        **fields.ammo(fighter.sheet.weapons, Fighter.weapon),
        **{part: _damage(part) for part in PARTS},
        **{f"av {part}": _av(part) for part in PARTS},
        "lost": _lost,
    }
    body_points = (f"bp {part}" for part in PARTS)
    return fields.on_sheet(live, sheet_text.Reader, *fighter.sheet.skills, *body_points)


def set_field(step: Step, fighter: Fighter, field: str, value: str) -> None:
    every = fields_of(fighter)
    name = fields.find(every, field)
    if not step.fight.open and name in ("initiative", "surprised"):
        raise RuleError(f"`{name}` lasts only for a fight, and none is open.")
    step.put(after := every[name](step, fighter, value))
    if step.turn.number:
        initiative.roll_off(step)
    lines = (f"{after.name} is {after.health}",) if after.health != fighter.health else ()
    what = f"{name} damage" if name in PARTS else name
    step.emit(
        Did(who=after.who, how=f"is adjusted: {what} {value}", veiled="is adjusted", lines=lines)
    )


def ratings(fighter: Fighter) -> dict[str, int]:
    sheet = fighter.sheet
    return {**sheet.skills, "mst": sheet.mst, "avoid": sheet.avoid, "parry": sheet.parry}


def roll(step: Step, actor: Fighter | None, command: Roll) -> None:
    """A skill on the sheet, or a rating given as a number."""
    terms = read_modifiers(command.mods, named=step.fight.content[NAMED])
    bare = command.tn if command.what.lower() in ("d20", "1d20") else None
    if command.tn and not bare:
        raise RuleError("The skill is the number to roll under. `tn` goes only with `what:d20`.")
    if bare or re.fullmatch("[0-9]+", command.what):
        name, rating = "d20", number(bare or command.what, "A skill", 0, MAX_RATING)
        actor = actor if command.actor else None
    elif actor:
        name = Names.of("skill", ((name, name) for name in ratings(actor))).find(command.what)
        name, rating = name.upper() if name == "mst" else name.title(), ratings(actor)[name]
    else:
        raise RuleError(
            f"There is no sheet here to look {quote(command.what)} up in. "
            "Give the skill as a number, name a fighter with `as`, or `/init join` first."
        )
    if actor:
        step.typed_numbers_of(actor)
        terms += of_effects(step.fight.effects_on(actor.id))
    rolled = test(step.dice, name, rating, *terms)
    who = actor.who if actor else None
    step.emit(Rolled(user=step.user, private=command.private, who=who, test=rolled))
