"""Damage from outside an attack, and healing by amount."""

import re

from engine.core.commands import Damage, Heal
from engine.core.dice import Sum
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import number, quote
from engine.systems.sr2.damage import DamageCode, Level, Track, split_track
from engine.systems.sr2.events.harm import Damaged, Harm, Healed, Resisted, Threatened
from engine.systems.sr2.exchange import TEAM_SPENT, Tests
from engine.systems.sr2.gear import Faces
from engine.systems.sr2.resistance import land
from engine.systems.sr2.state import Fighter, Hit, Step, Wound

FALL = "fall"
_SAYS_FALL = re.compile(r"\(?\b(?:from )?(?:a )?(?:falls?|falling)\b\)?:?", re.IGNORECASE)
ARMOR: Names[Faces] = Names("kind of armor")
ARMOR.add("ballistic", "ballistic", ["true", "yes"])
ARMOR.add("impact", "impact")
ARMOR.add(FALL, "impact", ["falling"])
ARMOR.add("half impact", "half impact")
ARMOR.add("none", "none", ["false", "no"])


def damage(step: Step, victim: Fighter, command: Damage) -> None:
    if command.armor and command.resist is False:
        raise RuleError("`armor` counts only when the damage is resisted. Leave one of them out.")
    falls = bool(_SAYS_FALL.search(f"{command.amount} {command.armor or ''}"))
    if falls:
        command = _fall(command)
    if command.resist or command.armor:
        code, name = DamageCode.read(command.amount), FALL if falls else ""
        hit = Hit(attacker=None, successes=0, code=code, armor=_armor(command.armor), name=name)
        tests = Tests(step)
        if resistance := land(step, victim, hit, tests):
            step.emit(Resisted(resistance=resistance))
        else:
            step.emit(Threatened(victim=victim.who, code=code))
        tests.offer()
        return
    boxes, track, working = _amount(step, command.amount)
    boxes = 0 if victim.sheet.vehicle and track == "stun" else boxes
    victim = victim.with_monitor(victim.monitor.hurt(boxes, track))
    coded = DamageCode.parse(command.amount)
    step.put(
        victim.with_stance(last_wound=Wound(coded.level, coded.power // 2)) if coded else victim
    )
    step.emit(Damaged(boxes=boxes, track=track, working=working, after=Harm.of(victim)))


def _fall(command: Damage) -> Damage:
    """Take the word out of the amount, and resist with Impact unless the command says otherwise."""
    amount = " ".join(_SAYS_FALL.sub("", command.amount).split())
    # `5m` is a damage code anywhere else, but here it may well be the height.
    height = re.fullmatch(r"[0-9]+ ?m", amount)
    if height or not (DamageCode.parse(amount) or (amount and command.resist is False)):
        raise RuleError(
            "A fall takes a damage code, which the GM judges from the height. "
            "Write its level as a capital, like `6M fall`."
        )
    armor = None if command.resist is False else command.armor or FALL
    return command.but(amount=amount, armor=armor)


def _armor(text: str | None) -> Faces | int:
    if text and re.fullmatch(r"-?[0-9]+", text):
        return number(text, "`armor`", 0, MAX_RATING)
    return ARMOR.find(text or "ballistic")


def _amount(step: Step, text: str) -> tuple[int, Track, str]:
    """Boxes, their track, and how the number came about."""
    rest, named = split_track(text)
    track = named or "physical"
    if code := DamageCode.parse(text):
        return code.level.boxes, track, str(code)
    if level := Level.read(rest):
        return level.boxes, track, level.word
    if dice := Sum.read(rest):
        faces = step.dice.roll(dice.count, dice.sides)
        return max(0, sum(faces) + dice.bonus), track, f"{dice}: {' '.join(map(str, faces))}"
    if (boxes := _boxes(rest)) is not None:
        return boxes, track, ""
    raise RuleError(
        f"{quote(text)} is not an amount of damage. Give boxes (`3`, `3 stun`), "
        "a damage code with a level of L, M, S or D (`9M`), or dice (`1d6`)."
    )


def _boxes(text: str) -> int | None:
    found = re.fullmatch(r"([+-]?[0-9]+) ?(?:box(?:es)?)?", text, re.IGNORECASE)
    return number(found[1], "The number of boxes", 1) if found else None


def heal(step: Step, patient: Fighter, command: Heal) -> None:
    """A number is Physical boxes unless it says Stun. `all` is both tracks unless it names one."""
    if (command.amount or "").lower() == "karma":
        step.put(patient.with_condition(karma_spent=0))
        if not patient.npc and command.target.lower() == "party":
            step.set_pool(TEAM_SPENT, 0)
        step.emit(Did(who=patient.who, how="has all their Karma again", tone="good"))
        return
    rest, track = split_track(command.amount or "")
    before = after = patient.monitor
    if rest.lower() in ("", "all"):
        tracks: tuple[Track, ...] = (track,) if track else ("physical", "stun")
        for each in tracks:
            after = after.healed(after.boxes(each), each)
    elif boxes := (level.boxes if (level := Level.read(rest)) else _boxes(rest)):
        after = after.healed(boxes, track or "physical")
    else:
        raise RuleError(
            f"{quote(command.amount)} is not an amount to heal. Give `3`, `3 stun` or `all`."
        )
    patient = patient.with_monitor(after)
    step.put(patient)
    step.emit(Healed(before=before, after=Harm.of(patient)))
