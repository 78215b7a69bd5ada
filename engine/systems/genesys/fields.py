"""`/init set`: the numbers that a GM can set outright, and the choice of a limb."""

import re
from collections.abc import Callable, Sequence
from typing import get_args

from engine.core.cards import Button, Card
from engine.core.commands import Soak
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import flag, number, quote
from engine.kit import fields
from engine.systems.genesys import harm, initiative, skills, story
from engine.systems.genesys.effects import CRITICALS, critical_at
from engine.systems.genesys.events import Hurt
from engine.systems.genesys.gear import WEAR, Weapon
from engine.systems.genesys.sheet_reader import Reader
from engine.systems.genesys.state import Decision, Effect, Fight, Fighter, Limb, Step

Setter = Callable[[Step, Fighter, str], None]
LIMBS: Names[Limb] = Names.of("limb", ((limb, limb) for limb in get_args(Limb)), any_word=True)
TIMED = ("staggered", "immobilised", "disoriented", "ensnared")


def _initiative(step: Step, fighter: Fighter, value: str) -> None:
    found = re.fullmatch(r"([0-9]+)(?: ?[/.,] ?(-?[0-9]+))?", value)
    if not found:
        raise RuleError(f"Initiative is successes and advantage, like `2/1`; not {quote(value)}.")
    successes, advantages = (number(n or 0, "Initiative", -MAX_RATING) for n in found.groups())
    initiative.set_score(step, fighter, successes, advantages)


def _counter(field: str) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> None:
        if field == "strain" and not fighter.has_strain:
            raise RuleError(f"A {fighter.kind} takes strain as wounds. Set `wounds` instead.")
        step.put(fighter.with_condition(**{field: number(value, field.title())}))

    return put


def _critical(step: Step, fighter: Fighter, value: str) -> None:
    if fighter.kind == "minion":
        raise RuleError("A critical removes a minion. Use `/damage` with `amount:critical`.")
    if re.fullmatch("[0-9]+", value):
        row = critical_at(number(value, "A critical's roll", 1))
    else:
        row = CRITICALS.find(value)
    step.emit(Did(who=fighter.who, how=f"suffers a critical: {row.name}", lines=(row.text,)))
    harm.inflict(step, fighter.id, row)


def _limb(step: Step, fighter: Fighter, value: str) -> None:
    if not harm.name_limb(step, fighter, LIMBS.find(value)):
        raise RuleError(f"{fighter.name} has no injury to a limb.")


def _flag(field: str) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> None:
        change = fighter.with_condition if field == "dead" else fighter.with_stance
        step.put(change(**{field: flag(value, field)}))

    return put


def _timed(name: str) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> None:
        step.put(fighter.without(name))
        if turns := number(value, f"The rounds for which they are {name}", 0, MAX_RATING):
            harm.afflict(step, fighter.id, Effect(name=name, turns=turns))

    return put


def _effects(step: Step, fighter: Fighter, value: str) -> None:
    if value.lower() not in ("none", "0", "off", "clear"):
        raise RuleError("`effects` can be set to `none`, which ends them all.")
    step.put(fighter.with_stance(effects=(), aims=0))
    story.give_back(step, *story.staked(fighter))


def _ammo(weapon: Weapon | None) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> None:
        loaded = weapon or next(iter((*fighter.in_hand, *fighter.sheet.weapons)), None)
        if loaded is None:
            raise RuleError(f"{fighter.name} has no weapon.")
        left = number(value, f"The attacks left in the {loaded.name}")
        step.put(fighter.with_condition(ammo=fighter.condition.ammo | {loaded.name: left}))

    return put


def _wear(item: str) -> Setter:
    def put(step: Step, fighter: Fighter, value: str) -> None:
        names: Names[str] = Names("state of repair")
        for steps, name in enumerate(WEAR):
            names.add(name, name, [str(steps), *(["none"] if not steps else [])])
        wear = fighter.condition.wear | {item: WEAR.index(names.find(value))}
        step.put(fighter.with_condition(wear={name: n for name, n in wear.items() if n}))

    return put


def _putting(change: Callable[[Step, Fighter, str], Fighter]) -> Setter:
    return lambda step, fighter, value: step.put(change(step, fighter, value))


def setters(fighter: Fighter) -> dict[str, Setter]:
    sheet = fighter.sheet
    items = [weapon.name for weapon in sheet.weapons] + ([sheet.armor.name] if sheet.armor else [])
    live = {
        "wounds": _counter("wounds"),
        "strain": _counter("strain"),
        "initiative": _initiative,
        "critical": _critical,
        "prone": _flag("prone"),
        "cover": _flag("cover"),
        "ammo": _ammo(None),
        "effects": _effects,
        **{name: _timed(name) for name in TIMED},
        "limb": _limb,
        "dead": _flag("dead"),
        "painkillers": _counter("painkillers"),
        **{f"ammo {weapon.name}": _ammo(weapon) for weapon in sheet.weapons},
        **{f"wear {item}": _wear(item) for item in items},
    }
    on_sheet = fields.on_sheet({}, Reader, *sheet.skills, *skills.GOVERNS)
    return live | {name: _putting(each) for name, each in on_sheet.items() if name not in live}


def set_field(step: Step, fighter: Fighter, field: str, value: str) -> None:
    every = setters(fighter)
    name = fields.find(every, field.replace("nse", "nce"))
    if name == "minions" and fighter.kind != "minion":
        raise RuleError(f"{fighter.name} is no minion group.")
    if name == "strain threshold" and not fighter.has_strain:
        raise RuleError(f"A {fighter.kind} takes strain as wounds, and has no strain threshold.")
    if not step.fight.open and name in ("initiative", "prone", "cover", "effects", *TIMED):
        raise RuleError(f"`{name}` lasts only for a fight, and none is open.")
    if name != "critical":
        step.emit(Did(who=fighter.who, how=f"is adjusted: {name} {value}", veiled="is adjusted"))
    every[name](step, fighter, value)
    if (after := step.fighter(fighter.id)).health != fighter.health and name != "critical":
        step.emit(Hurt.of(after))


def limb_card(fight: Fight, waiting: Sequence[Decision], view: View) -> Card:
    asked = waiting[0]
    whose = view.name(fight.fighters[asked.payload.victim])
    return Card(
        title=f"{asked.payload.injury} for {whose}: the GM picks which",
        tone="waiting",
        buttons=tuple(
            Button(label=limb.capitalize(), verb="choose", ticket=asked.id, argument=limb)
            for limb in get_args(Limb)
        ),
    )


def answer_limb(step: Step, decision: Decision, command: Soak) -> None:
    """Unless the GM says otherwise, it is the one that matters least."""
    victim, limb = step.fighter(decision.payload.victim), LIMBS.find(command.choice or "other arm")
    step.settle(decision)
    harm.name_limb(step, victim, limb, decision.payload.injury)
    step.emit(Did(who=victim.who, how=f"'s {decision.payload.injury.lower()} is the {limb}"))
