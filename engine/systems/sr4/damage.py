"""`/damage`: boxes, special damage, falls and crashes."""

import re
from contextlib import suppress

from engine.core import effects
from engine.core.commands import Damage
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did, Then
from engine.core.text import number, quote
from engine.systems.sr4 import blows, pools, vehicles
from engine.systems.sr4.events import Standing, Stands
from engine.systems.sr4.gear import Faces, Harm
from engine.systems.sr4.modifiers import READY_MADE
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import Blow, Fighter, Step

CRASH = 12
_ARMOR: Names[Faces | int] = Names.of(
    "armor", [("ballistic", "ballistic"), ("impact", "impact"), ("none", 0)]
)
_KINDS = {
    "electricity": r"\(e\)|(?<=[0-9]s)e$|electric(?:ity|al)?|shock",
    "acid": "acid",
    "fire": "fire|flames?",
    "cold": "cold",
    "fall": r"(?:m |metres? |meters? )?fall(?:ing)?(?: of)?",
    "crash": r"crash(?:ing)?|ram(?:ming)?",
}


def _take(text: str, pattern: str) -> tuple[str, str | None]:
    """The text without the pattern, and its first group or whole match."""
    found = re.search(rf"(?<![a-z])(?:{pattern})(?![a-z])|(?<=[ps])(?:{pattern})$", text)
    if not found:
        return text, None
    return f"{text[: found.start()]} {text[found.end() :]}".strip(" ,"), found[found.lastindex or 0]


def damage(step: Step, victim: Fighter, command: Damage) -> None:
    if command.armor and command.resist is False:
        raise RuleError("`armor` counts only when the damage is soaked. Leave one of them out.")
    text, kind = command.amount.lower(), None
    for name, pattern in _KINDS.items():
        text, found = _take(text, pattern)
        kind = kind or (name if found else None)
    text, ap = _take(text, r"ap ?([+-]?[0-9]+)")
    text, belt = _take(text, "(un)?(?:belted|buckled)(?: in)?")
    faces = _armor(command.armor)
    soaked = command.resist if command.resist is not None else bool(kind or command.armor or ap)
    victims = [victim]
    if kind == "crash":
        if victim.stance.riding in _named(step, command.target):
            return  # They are hit with their vehicle.
        text = text or str(CRASH)
        victims += vehicles.aboard(step.fight, victim.id)
    dv, stun, rolled = _amount(step, text, command.amount, stun=kind == "electricity")
    for each in map(step.fighter, (f.id for f in victims)):
        belted = each.person and (each.stance.belted if belt is None else belt != "un")
        harm = Harm(
            dv=dv,
            stun=stun or (kind == "crash" and belted),
            ap=number(ap or 0, "AP", -MAX_RATING, MAX_RATING),
            faces=faces,
            electric=kind == "electricity",
            floors=kind == "electricity",
        )
        note = rolled
        if kind == "crash" and each.sheet.kind == "vehicle":
            note = "" if harm.code == f"{CRASH}P" else f"; {harm.code} is for those aboard{rolled}"
            harm = harm.but(dv=CRASH, stun=False, stays_physical=True)
        elif kind == "crash" and each.person:
            note += ", belted" if belted else ", unbelted"
        setting = f"{harm.code} {kind or 'damage'}{note}"
        _deal(step, each, harm, setting, (kind or "").capitalize(), soaked=soaked)
        _lingers(step, each.id, kind, harm)


def _named(step: Step, target: str) -> set[int]:
    """Return the ids of all the fighters whom a command's `target` names."""
    with suppress(RuleError):  # `party` is no fighter's name, and holds no vehicle.
        names = step.fight.names_in(target, step.view)
        return {f.id for name in names for f in step.fight.find_all(name, step.view)}
    return set()


def _armor(text: str | None) -> Faces | int:
    if text and re.fullmatch(r"-?[0-9]+", text):
        return number(text, "`armor`", 0, MAX_RATING)
    return _ARMOR.find(text or "impact")


def _amount(step: Step, text: str, typed: str, *, stun: bool) -> tuple[int, bool, str]:
    found = re.fullmatch(
        r"(.*?[0-9]) ?(?:m|metres?|meters?|boxes|box|dv)? ?(p|physical|s|stun)?", text
    )
    if found:
        stun = found[2].startswith("s") if found[2] else stun
        if dice := Sum.read(found[1]):
            faces = step.dice.roll(dice.count, dice.sides)
            return max(0, sum(faces) + dice.bonus), stun, f" ({dice}: {' '.join(map(str, faces))})"
        if re.fullmatch(r"[+-]?[0-9]+", found[1]):
            return number(found[1], "The amount", 1), stun, ""
    raise RuleError(
        f"{quote(typed)} is not an amount of damage. Give `3`, `3 stun`, `6P`, `8S(e)`, `1d6`, "
        "`6P fire` (or acid, cold), `fall 5` or `crash`."
    )


def _deal(
    step: Step, victim: Fighter, harm: Harm, setting: str, cause: str, *, soaked: bool
) -> None:
    if soaked:
        rolls = Rolls(step)
        blows.land(
            step,
            Blow(number=rolls.number, victim=victim.id, harm=harm, setting=setting, cause=cause),
            rolls,
        )
        return
    after, notes = blows.suffer(victim, harm.dv, harm)
    pools.mark_harm(step, after)
    step.emit(Did(who=victim.who, how=f"takes {setting}", veiled="takes damage", tone="harm"))
    for note in notes:
        step.emit(Then(who=victim.who, how=note))
    step.emit(Stands(after=Standing.of(after)))


def _lingers(step: Step, victim_id: int, kind: str | None, harm: Harm) -> None:
    """Fire burns until it is put out. Acid bites for two more turns, and ruins armor."""
    if kind not in ("fire", "acid") or not step.fight.open:
        return
    effects.add(step, READY_MADE[kind].but(on=victim_id, damage=harm.code))
    victim = step.fighter(victim_id)
    if kind == "acid" and any(victim.sheet.armor) and not victim.condition.armor_ruined:
        _soak_with_the_armor_as_it_was(step, victim)
        step.put(victim.with_condition(armor_ruined=True))
        step.emit(Then(who=victim.who, how="'s armor is ruined"))


def _soak_with_the_armor_as_it_was(step: Step, victim: Fighter) -> None:
    for decision in step.fight.waiting_for(victim.id):
        if isinstance(blow := decision.payload.about, Blow):
            harm = blow.harm.but(faces=victim.armor(blow.harm.faces))
            step.amend(decision, decision.payload.but(about=blow.but(harm=harm)))
