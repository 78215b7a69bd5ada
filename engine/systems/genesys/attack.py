"""`/attack`: what is declared, what it costs, and the manoeuvres that it needs first."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from engine.core.commands import Attack
from engine.core.errors import RuleError
from engine.core.names import Names
from engine.core.notes import First
from engine.core.text import dotted, listing, plural, quote
from engine.kit import attacks
from engine.systems.genesys import (
    attack_pool,
    budget,
    checks,
    distance,
    manoeuvres,
    modifiers,
    strike,
    talents,
)
from engine.systems.genesys.gear import UNARMED, Band, Weapon
from engine.systems.genesys.modifiers import Mods
from engine.systems.genesys.state import Fighter, Limb, Step, Strike

MODES: Names[str] = Names("mode")
MODES.add("normal", "normal", ["single", "wounds", "ss", "sa"])
MODES.add("auto-fire", "auto-fire", ["auto", "fa", "full auto"])
MODES.add("stun", "stun", ["strain", "stun setting"])


class _Move(NamedTuple):
    weapon: str | None
    mode: str | None
    mods: Mods


def modes_of(weapon: Weapon) -> list[str]:
    able = {"auto-fire": weapon.rating("auto-fire"), "stun": weapon.rating("stun setting")}
    return ["normal", *(mode for mode, has in able.items() if has)]


def attack(step: Step, actors: Sequence[Fighter], command: Attack) -> None:
    """A group shares the targets out. Members who cannot attack are passed over."""
    if not (targets := attacks.targets(step, command.target)):
        raise attacks.no_target(step, actors[0])
    bands = attacks.each(command.range, "range", len(targets), distance.read)
    shares = attacks.shares(actors, list(zip((t.id for t in targets), bands, strict=True)))
    mode = MODES.find(command.mode) if command.mode else None
    mods = modifiers.read(command.mods, modifiers.ATTACK, command.pool, step.fight.content)
    move = _Move(command.weapon, mode, mods)

    def one(actor: Fighter) -> None:
        with suppress(budget.Dropped):
            _attack(step, actor.id, dict(shares[actor.id]), move)

    step.for_each(actors, one)
    attacks.name_spared(step, len(actors), targets)


def weapons_named(fighter: Fighter, text: str | None) -> list[Weapon]:
    carried = {weapon.name: weapon for weapon in (UNARMED, *fighter.sheet.weapons)}
    if not text:
        last = [carried[name] for name in fighter.stance.last_weapons if name in carried]
        return last or [next(iter(fighter.sheet.weapons), UNARMED)]
    names = attacks.one_or_two(text, carried, lambda name: fighter.weapon(name).name)
    return [fighter.weapon(name) for name in names]


def _declare(fighter: Fighter, targets: Sequence[int], move: _Move) -> Strike:
    weapons = weapons_named(fighter, move.weapon)
    weapon, second = weapons[0], next(iter(weapons[1:]), None)
    if second and (weapon.two_handed or second.two_handed):
        raise RuleError("To attack with two weapons, both must be one-handed.")
    if (second or weapon.two_handed) and any("arm" in s.split() for s in fighter.condition.scars):
        raise RuleError(f"{fighter.name} has lost an arm. Use one one-handed weapon.")
    if move.mode and move.mode not in modes_of(weapon):
        has = listing(modes_of(weapon), "or")
        raise RuleError(f"The {weapon.name} has no mode {quote(move.mode)}: only {has}.")
    mode = move.mode or fighter.stance.modes.get(weapon.name, "normal")
    auto_fire = mode == "auto-fire" and mode in modes_of(weapon)
    if len(targets) > 1 and not auto_fire:
        raise RuleError("An attack has one target, unless its `mode` is auto-fire.")
    return Strike(
        weapon=weapon,
        second=second,
        targets=tuple(targets),
        auto_fire=auto_fire,
        stun=mode == "stun",
    )


def _attack(step: Step, i: int, aimed: dict[int, Band | None], move: _Move) -> None:
    for target in map(step.fighter, aimed):
        attacks.check_target(step.fighter(i), target)
    declared, mods = _declare(step.fighter(i), list(aimed), move), move.mods
    weapons = list(filter(None, (declared.weapon, declared.second)))
    with budget.action(step, i):
        for weapon in weapons:
            _make_ready(step, step.fighter(i), weapon, weapons)
        bands = {t: _close_in(step, i, t, weapons, band) for t, band in aimed.items()}
        _aim(step, i, mods)
        fighter = step.fighter(i)
        each = [
            attack_pool.against(step.fight, fighter, declared, step.fighter(t), band, mods)
            for t, band in bands.items()
        ]
        hardest = max(each, key=attack_pool.hardness) if len(each) > 1 else each[0]
        skills = [checks.trained_as(fighter, w.skill, two_handed=w.two_handed) for w in weapons]
        arms: list[Limb] = ["weapon arm"]
        if declared.second or declared.weapon.two_handed:
            arms.append("other arm")
        first = step.fighter(declared.targets[0])
        true = {
            "short range": bands[first.id] in ("engaged", "short"),
            "first strike": not first.stance.has_had_a_turn,
        }
        when = tuple(name for name, holds in true.items() if holds)
        boosts = fighter.sheet.bonuses("attack", talents.circumstances(declared.weapon, when))
        terms = [
            *hardest,
            *talents.dodge(step, first.id),
            *attack_pool.own(fighter, declared),
            *(attack_pool.bonus(fighter, name, by) for name, by in boosts),
        ]
        step.dice.next_attack(i)
        check = checks.make(step, i, skills, terms, mods, arms)
        step.put(fighter := _after_use(step, step.fighter(i), declared, weapons))
        strike.resolve(step, i, declared, check, _setting(fighter, declared, weapons), when)
        checks.settle(step, i)


def _aim(step: Step, i: int, mods: Mods) -> None:
    try:
        for situation in mods.situations:
            if situation in ("aim", "aim at location"):
                manoeuvres.aim(step, i, at_location=situation != "aim")
    except budget.Dropped:
        name = step.fighter(i).name
        raise RuleError(f"The strain for that aim would put {name} out. Aim less.") from None


def _make_ready(step: Step, fighter: Fighter, weapon: Weapon, both: Sequence[Weapon]) -> None:
    """What the weapon needs is done unasked while that costs nothing."""
    manoeuvres.check_usable(fighter, weapon)
    name, i = weapon.name, fighter.id
    if fighter.loaded(weapon) == 0:
        raise RuleError(f"The {name} is out of ammunition. `/action name:reload` is a manoeuvre.")
    if (due := fighter.stance.ready_in.get(name, 0)) > step.turn.round:
        budget.overrule(
            step,
            fighter,
            f"The {name} is slow-firing, and is ready in round {due}.",
            f"fires the {name} too soon",
        )

    def needs(action: str) -> str:
        return (
            f"The {name} needs a manoeuvre first, and {fighter.name} has no free one. "
            f"Pay for it with `/action name:{action}`."
        )

    first = "prepare"
    if weapon == UNARMED:
        return
    if fighter.stance.held is None and name not in fighter.dropped:
        step.put(fighter.with_stance(held=tuple(each.name for each in both)))
    elif name not in (fighter.stance.held or ()):
        first = "ready"
        told = manoeuvres.ready(step, fighter, weapon, needs("ready"))
        step.emit(First(who=fighter.who, how=told))
    while step.fighter(i).stance.prepared.get(name, 0) < weapon.rating("prepare"):
        told = manoeuvres.prepare(step, step.fighter(i), weapon, needs(first))
        step.emit(First(who=fighter.who, how=told))


def _close_in(
    step: Step, i: int, target_id: int, weapons: list[Weapon], given: Band | None
) -> Band:
    """Where no range is known, a shot is at short range and a blow is engaged."""
    fighter, target = step.fighter(i), step.fighter(target_id)
    known = distance.between(fighter, target)
    close = any(weapon.range == "engaged" for weapon in weapons)
    if given and (known is None or known.band != given):
        distance.place(step, i, target_id, distance.at(given))
    elif not given and close and known is None:
        step.put(fighter.with_stance(cover=False))
        distance.place(step, i, target_id, distance.at("engaged"))
    elif not given and close and known == distance.at("short"):
        refusal = (
            f"{target.name} is at short range, and {fighter.name} has no free manoeuvre to engage. "
            "Pay for it with `/action name:engage`."
        )
        told = manoeuvres.move(step, fighter, target, -1, refusal)
        step.emit(First(who=fighter.who, how=told, other=target.who))
    return (distance.between(step.fighter(i), target) or distance.at("short")).band


def _after_use(step: Step, fighter: Fighter, declared: Strike, weapons: list[Weapon]) -> Fighter:
    stance, names = fighter.stance, tuple(weapon.name for weapon in weapons)
    mode = "auto-fire" if declared.auto_fire else "stun" if declared.stun else "normal"
    ammo = {w.name: left - 1 for w in weapons if (left := fighter.loaded(w))}
    slow = {w.name: step.turn.round + n + 1 for w in weapons if (n := w.rating("slow-firing"))}
    return fighter.with_condition(ammo=fighter.condition.ammo | ammo).with_stance(
        aims=0,
        last_weapons=names,
        modes=stance.modes | {names[0]: mode},
        prepared={name: done for name, done in stance.prepared.items() if name not in names},
        ready_in=stance.ready_in | slow,
    )


def _setting(fighter: Fighter, declared: Strike, weapons: list[Weapon]) -> str:
    left = fighter.loaded(declared.weapon)
    return dotted(
        listing(weapon.name for weapon in weapons),
        declared.auto_fire and "auto-fire",
        left is not None and not fighter.npc and f"{plural(left or 0, 'shot')} left",
    )
