"""How a fighter plays by itself. A weapon's worth is a rough count of the wounds that it deals."""

from collections.abc import Iterator, Sequence

from engine.core.commands import Command
from engine.core.panels import SPEND_NOTHING
from engine.kit import tactics
from engine.systems.genesys import attack_pool, budget, checks, distance, strike, talents
from engine.systems.genesys.gear import BANDS, UNARMED, Band, Weapon
from engine.systems.genesys.qualities import COST
from engine.systems.genesys.state import Balance, Fight, Fighter

__all__ = ["can_harm", "moves", "usual_answer"]

_LUCKY_HIT = 0.1
_FOR_EACH_MANOEUVRE = 0.7


def _band(fighter: Fighter, weapon: Weapon, foe: Fighter) -> Band:
    known = distance.between(fighter, foe)
    return known.band if known else "engaged" if weapon.range == "engaged" else "short"


def _needs(fighter: Fighter, weapon: Weapon, foe: Fighter) -> Iterator[tuple[str, str]]:
    """Yield the manoeuvres that must come before an attack, each with its target."""
    stance, name, band = fighter.stance, weapon.name, _band(fighter, weapon, foe)
    at_hand = weapon is UNARMED or stance.held is None or name in stance.held
    if name in fighter.dropped or not at_hand:
        yield "ready", name
    if fighter.loaded(weapon) == 0:
        yield "reload", name
    if BANDS.index(band) > BANDS.index(weapon.range):
        yield "move", foe.name
    elif band == "engaged" and weapon.skill == "gunnery":
        yield "move away", foe.name
    if stance.prepared.get(name, 0) < weapon.rating("prepare"):
        yield "prepare", name


def _worth(fighter: Fighter, weapon: Weapon, foe: Fighter) -> float:
    one_armed = any("arm" in scar.split() for scar in fighter.condition.scars)
    if not fighter.usable(weapon) or (weapon.two_handed and one_armed):
        return 0
    skill = checks.trained_as(fighter, weapon.skill, two_handed=weapon.two_handed)
    low, high = sorted((fighter.characteristic(fighter.sheet.governs(skill)), fighter.rank(skill)))
    past_soak = strike.base_damage(fighter, weapon) - strike.soak_of(foe, weapon)
    if past_soak + 2 * high <= 0:
        return 0
    band = min(_band(fighter, weapon, foe), weapon.range, key=BANDS.index)
    purple = attack_pool.BY_RANGE.get(
        band, attack_pool.MELEE + (not weapon.melee) * weapon.two_handed
    )
    net = 0.625 * high + 0.2 * low - 0.5 * purple
    hits = min(0.95, max(0.05, 0.35 + 0.25 * net))
    waits = _FOR_EACH_MANOEUVRE ** sum(1 for _ in _needs(fighter, weapon, foe))
    return hits * max(_LUCKY_HIT, past_soak + max(1, net)) * waits


def _options(fight: Fight, fighter: Fighter, foe: Fighter) -> Iterator[tuple[float, Weapon]]:
    for weapon in (*fighter.sheet.weapons, UNARMED):
        if fighter.stance.ready_in.get(weapon.name, 0) <= fight.turn.round:
            yield _worth(fighter, weapon, foe), weapon


def can_harm(fight: Fight, fighter: Fighter, foe: Fighter) -> bool:
    return any(_worth(fighter, weapon, foe) for weapon in (*fighter.sheet.weapons, UNARMED))


def usual_answer(fighter: Fighter) -> str:
    return "parry" if "parry" in talents.standing_answers(fighter) else SPEND_NOTHING


def _purchases(fight: Fight, fighter: Fighter, balance: Balance) -> Iterator[str]:
    """Yield what the attack's advantage should buy, best first."""
    advantage, triumph = (balance.symbols.get(each, 0) for each in ("advantage", "triumph"))
    if not (advantage or triumph) or balance.strike is None:
        return
    weapon, target = balance.strike.weapon, fight.fighters.get(balance.target or 0)
    if target and target.status == "up" and balance.hits:
        open_to_it = any(hit.dealt and "critical" not in hit.bought for hit in balance.hits)
        if open_to_it and (triumph or (weapon.crit and advantage >= weapon.crit)):
            yield "critical"
        if (triumph or advantage >= COST) and len(balance.hits) <= weapon.rating("linked"):
            yield "linked"
    if strain := min(advantage, fighter.condition.strain):
        yield f"recover strain x{strain}"
    friends = (
        f for f in fight.visible(fight.view()) if f.side == fighter.side and f.status == "up"
    )
    if advantage and not any(giver == fighter.id for _, giver in fight.turn.boosts):
        yield from ("boost next ally" for friend in friends if friend.id != fighter.id)


def _may_pay(fighter: Fighter) -> bool:
    """Tell whether they can make a manoeuvre without strain that would drop them."""
    if not budget.may_manoeuvre(fighter):
        return False
    costs_strain = budget.free_manoeuvres(fighter) < 1 and budget.can_strain(fighter)
    return not costs_strain or talents.can_pay(fighter, budget.STRAIN)


def moves(fight: Fight, fighter: Fighter, foes: Sequence[Fighter]) -> Iterator[Command]:
    if fighter.id not in fight.turn.active:
        yield tactics.act(fighter, "claim")
        return
    if (balance := fighter.stance.balance) and balance.number > fight.moment:
        yield from (tactics.spend(fighter, each) for each in _purchases(fight, fighter, balance))
    if not budget.has_action(fighter):
        return
    found = tactics.best(foes, lambda foe: _options(fight, fighter, foe))
    free = budget.may_manoeuvre(fighter) and budget.free_manoeuvres(fighter) > 0
    need = next(_needs(fighter, found[1], found[0]), None) if found else None
    if need:
        if _may_pay(fighter):
            yield tactics.act(fighter, *need)
    elif free and fighter.stance.prone:
        yield tactics.act(fighter, "stand up")
    elif found:
        aims = free and not fighter.stance.aims and not fighter.has("no boost")
        foe, weapon = found
        yield tactics.attack(fighter, foe, weapon=weapon.name, mods="aim" if aims else None)
