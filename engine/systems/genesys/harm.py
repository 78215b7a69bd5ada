"""Soak, wounds, strain and critical injuries."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.core.notes import Then
from engine.kit.sheets import Bonus, named
from engine.systems.genesys import story
from engine.systems.genesys.effects import CRITICALS, TABLE, Critical, critical_at
from engine.systems.genesys.events import Hurt, Injured
from engine.systems.genesys.gear import Weapon
from engine.systems.genesys.state import (
    Budget,
    Effect,
    Fight,
    Fighter,
    Injury,
    Limb,
    Step,
    WhichLimb,
)

BLEEDING_STEP = 5
BREACH = 10


class Source(NamedTuple):
    attacker: int | None = None
    weapon: Weapon | None = None


NOBODY = Source()


def soak_against(victim: Fighter, pierce: int) -> int:
    """Reinforced armor keeps its own soak."""
    if not pierce:
        return victim.soak
    kept = victim.armor.soak if victim.armor and victim.armor.reinforced else 0
    return max(victim.soak - pierce, min(kept, victim.soak))


def pierce_of(weapon: Weapon) -> int:
    return weapon.rating("pierce") + BREACH * weapon.rating("breach")


def past_soak(amount: int, soak: int) -> int:
    return max(0, amount - soak)


def after_resolve(victim: Fighter, amount: int, as_strain: bool) -> int:
    """Lessen strain that was not chosen by the ranks in Resolve, though never below 1."""
    return max(min(1, amount), amount - victim.sheet.bonus("resolve")) if as_strain else amount


def suffered(victim: Fighter, amount: int, *, as_strain: bool) -> Fighter:
    """Minions and rivals take strain as wounds. Wounds stop at twice the threshold."""
    condition = victim.condition
    if as_strain and victim.has_strain:
        return victim.with_condition(strain=condition.strain + amount)
    most = max(2 * victim.threshold, condition.wounds, 1)
    return victim.with_condition(wounds=min(condition.wounds + amount, most))


def land(
    step: Step,
    victim_id: int,
    amount: int,
    *,
    soak: int | None = None,
    as_strain: bool = False,
    source: Source = NOBODY,
    times: int = 1,
    because: Sequence[Bonus] = (),
) -> int:
    """Returns what got past soak. `times` is for minions who each take it and each soak it."""
    before = step.fighter(victim_id)
    through = past_soak(amount, soak or 0)
    dealt = after_resolve(before, through, as_strain) * times
    after = suffered(before, dealt, as_strain=as_strain)
    step.put(after if after.status == "up" else after.with_stance(cover=False, aims=0))
    track = "strain" if as_strain and before.has_strain else "wound" if dealt == 1 else "wounds"
    each = f", {times} times" if times > 1 else ""
    helped = named((*before.sheet.sources("soak", "brawn"), *because))
    soaked = "" if soak is None else f" - soak {soak}" + f" ({helped})" * bool(helped)
    resolved = f" - Resolve {through - dealt // times}" if dealt != through * times else ""
    working = f"{amount}{soaked}{resolved}{each} = {dealt} {track}" if soaked or resolved else ""
    step.emit(Hurt.of(after, working, unharmed=soak is not None and not dealt))
    _past_the_threshold(step, before, after, source)
    return dealt


def _past_the_threshold(step: Step, before: Fighter, after: Fighter, source: Source) -> None:
    if before.kind == "minion":
        return
    was, now = (max(0, f.condition.wounds - f.threshold) for f in (before, after))
    if now and not was:
        critical(step, before.id, "over the wound threshold", source)
    if before.has("bleeding"):
        bleeding = next(row for row in CRITICALS if "bleeding" in row.lasting.states)
        for _ in range(now // BLEEDING_STEP - was // BLEEDING_STEP):
            critical(step, before.id, "from bleeding", reroll=bleeding)


def critical(
    step: Step,
    victim_id: int,
    cause: str,
    source: Source = NOBODY,
    *,
    extra: int = 0,
    reroll: Critical | None = None,
) -> None:
    victim = step.fighter(victim_id)
    if victim.status == "dead":
        return
    if victim.kind == "minion":
        _remove_minion(step, victim)
        return
    bonuses = {
        "earlier injuries": 10 * len(victim.condition.injuries),
        "Vicious": 10 * source.weapon.rating("vicious") if source.weapon else 0,
        "extra": extra,
    }
    talents = [(victim, each) for each in victim.sheet.bonuses("criticals suffered")]
    if attacker := step.fight.fighters.get(source.attacker or 0):
        when = ("melee" if source.weapon and source.weapon.melee else "ranged",)
        talents += [(attacker, each) for each in attacker.sheet.bonuses("criticals dealt", when)]
    for holder, (name, by) in talents:
        label = "for a talent" if holder.npc else name
        bonuses[label] = bonuses.get(label, 0) + by
    row = reroll
    while row is None or row == reroll:
        [face] = step.dice.roll(1, 100)
        row = critical_at(face + sum(bonuses.values()))
    part = _random_characteristic(step, row)
    counted = tuple((label, n) for label, n in bonuses.items() if n)
    step.emit(
        Injured(who=victim.who, name=row.name, face=face, bonuses=counted, cause=cause, part=part)
    )
    _suffer(step, victim_id, row, part, source)


def _remove_minion(step: Step, group: Fighter) -> None:
    """Deal one minion's threshold + 1 wounds, or one fewer where that would drop two."""
    each = group.sheet.wound_threshold
    drops_two = each > 0 and group.alive > 1 and group.wounds_to_next_loss == 1
    step.emit(Then(who=group.who, how="loses a minion to the critical"))
    land(step, group.id, each if drops_two else each + 1)


def inflict(step: Step, victim_id: int, row: Critical) -> None:
    """An injury of the GM's choosing."""
    _suffer(step, victim_id, row, _random_characteristic(step, row), NOBODY)


def _random_characteristic(step: Step, row: Critical) -> str | None:
    if row.does not in ("weaken", "scar"):
        return None
    return TABLE.characteristics[step.dice.roll(1, 10)[0] - 1]


def _suffer(step: Step, victim_id: int, row: Critical, part: str | None, source: Source) -> None:
    victim = step.fighter(victim_id)
    if row.does == "kill":
        step.put(victim := victim.with_condition(dead=True))
        step.emit(Hurt.of(victim))
        return
    # What is left of this round, and all of the next.
    injury = Injury(name=row.name, part=part, rounds_left=2 if row.does == "doom" else None)
    victim = victim.with_condition(injuries=(*victim.condition.injuries, injury))
    step.put(victim)
    _consequence(step, victim, injury, source)
    if row.effect:
        afflict(step, victim_id, Effect(name=row.effect))
    if row.strain:
        land(step, victim_id, row.strain, as_strain=True)


def _consequence(step: Step, victim: Fighter, injury: Injury, source: Source) -> None:
    match injury.row.does:
        case "drop":
            step.put(victim.disarmed())
        case "prone":
            step.put(victim.with_stance(prone=True, aims=0))
        case "story point":
            story.lose(step, victim.side)
        case "scar":
            step.put(victim.with_condition(scars=(*victim.condition.scars, injury.part)))
        case "repeat" if source.attacker:
            step.put(step.fighter(source.attacker).with_balance(may_repeat=True))
        case "break limb" | "lose limb" if step.fight.open:
            step.ask(None, WhichLimb(victim=victim.id, injury=injury.name))


def name_limb(step: Step, victim: Fighter, limb: Limb, injury: str | None = None) -> bool:
    """For their oldest injury to a limb that has none yet, or else their newest."""
    injuries = list(victim.condition.injuries)
    found = [
        n
        for n, each in enumerate(injuries)
        if each.row.does in ("break limb", "lose limb") and injury in (None, each.name)
    ]
    if not found:
        return False
    index = next((n for n in found if not injuries[n].part), found[-1])
    old, scars = injuries[index], list(victim.condition.scars)
    if old.row.does == "lose limb":
        scars = [*(scar for scar in scars if scar != old.part), limb]
    injuries[index] = old.but(part=limb)
    step.put(victim.with_condition(injuries=tuple(injuries), scars=tuple(scars)))
    question = WhichLimb(victim=victim.id, injury=old.name)
    asked = [decision for decision in step.fight.decisions if decision.payload == question]
    if asked and injury is None:
        step.settle(asked[0])
    return True


def afflict(step: Step, fighter_id: int, effect: Effect) -> None:
    step.put(afflicted(step.fight, step.fighter(fighter_id), effect))


def afflicted(fight: Fight, fighter: Fighter, effect: Effect) -> Fighter:
    """Add an effect. Dice for one roll add up; of two that last for a time, the longer stays."""
    lasts = effect.rule.lasts
    if lasts == "turns" and fighter.id in fight.turn.active and fighter.stance.budget != Budget():
        # A turn that is under way does not count.
        effect = effect.but(turns=effect.turns + 1)
    if lasts not in ("check", "action") and (old := fighter.effect(effect.name)):
        effect = effect.but(
            turns=max(old.turns, effect.turns), amount=max(old.amount, effect.amount)
        )
        if effect == old:
            return fighter
        fighter = fighter.without(effect.name)
    return fighter.with_stance(effects=(*fighter.stance.effects, effect))
