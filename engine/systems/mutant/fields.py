"""`/init set` and `/roll`."""

import re
from collections.abc import Callable

from engine.core.commands import Roll
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import flag, items, number, quote
from engine.systems.mutant import initiative, sheet_text
from engine.systems.mutant.body import PART_NAMES, PARTS, VITAL, Part
from engine.systems.mutant.dice import of_effects, read_modifiers, test
from engine.systems.mutant.events import Rolled
from engine.systems.mutant.sheet import Weapon
from engine.systems.mutant.state import Fighter, Step
from engine.systems.mutant.wounds import with_damage

Setter = Callable[[Fighter, str], Fighter]


def _initiative(fighter: Fighter, value: str) -> Fighter:
    found = re.fullmatch(r"([0-9]+) ?(?:\(([0-9]+)\))?", value)
    if not found:
        raise RuleError(f"Initiative is a total like `14`, or `14(8)`; not {quote(value)}.")
    score = (number(n, "Initiative", 0, MAX_RATING) for n in found.groups() if n)
    return fighter.with_stance(initiative=tuple(score))


def _damage(part: Part) -> Setter:
    return lambda fighter, value: with_damage(fighter, part, number(value, "Damage taken"))


def _av(part: Part) -> Setter:
    def put(fighter: Fighter, value: str) -> Fighter:
        av, sheet = number(value, "AV", 0, MAX_RATING), fighter.sheet
        whole = max(av, sheet.av.get(part, 0))
        fighter = fighter.but(sheet=sheet.but(av=sheet.av | {part: whole}))
        return fighter.with_condition(wear=fighter.condition.wear | {part: whole - av})

    return put


def _ammo(named: Weapon | None) -> Setter:
    def put(fighter: Fighter, value: str) -> Fighter:
        weapon = named or fighter.weapon()
        if weapon.ammo is None:
            raise RuleError(f"The {weapon.name} has no ammunition.")
        left = number(value, f"Rounds in the {weapon.name}", 0, weapon.ammo)
        return fighter.with_condition(
            fired=fighter.condition.fired | {weapon.name: weapon.ammo - left}
        )

    return put


def _lost(fighter: Fighter, value: str) -> Fighter:
    lost = () if value.lower() == "none" else tuple(map(PART_NAMES.find, items(value, "value")))
    if set(lost) & set(VITAL):
        raise RuleError("Only an arm or a leg can be lost. Give a list of them, or `none`.")
    needs_care = tuple(part for part in fighter.condition.needs_care if part not in lost)
    return fighter.with_condition(lost=lost, needs_care=needs_care)


def _on_sheet(field: str) -> Setter:
    def put(fighter: Fighter, value: str) -> Fighter:
        entry = f"{field} {number(value, field.capitalize(), 0, MAX_RATING)}"
        return fighter.but(sheet=sheet_text.read(entry, fighter.sheet).sheet)

    return put


def setters(fighter: Fighter) -> dict[str, Setter]:
    guns = (weapon for weapon in fighter.sheet.weapons if weapon.ammo)
    on_sheet = (*sheet_text.NUMBERS, *fighter.sheet.skills, *(f"bp {part}" for part in PARTS))
    return {
        "initiative": _initiative,
        "surprised": lambda f, value: f.with_stance(surprised=flag(value, "surprised")),
        "ammo": _ammo(None),
        **{part: _damage(part) for part in PARTS},
        **{f"av {part}": _av(part) for part in PARTS},
        **{f"ammo {gun.name}": _ammo(gun) for gun in guns},
        "lost": _lost,
        **{field: _on_sheet(field) for field in on_sheet},
    }


def set_field(step: Step, fighter: Fighter, field: str, value: str) -> None:
    every = setters(fighter)
    name = Names.of("field", ((name, name) for name in every)).find(field)
    if not step.fight.open and name in ("initiative", "surprised"):
        raise RuleError(f"`{name}` lasts only for a fight, and none is open.")
    step.put(after := every[name](fighter, value))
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
    terms = read_modifiers(command.mods)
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
