"""What an attack's symbols can buy through its weapon: criticals, more hits, active qualities."""

from collections.abc import Callable
from functools import partial

from engine.core.errors import RuleError
from engine.core.notes import Then
from engine.core.text import listing, plural
from engine.systems.genesys import distance, harm, strike
from engine.systems.genesys.gear import UNARMED, Armor, Quality, Weapon
from engine.systems.genesys.purchases import (
    Plan,
    Purchase,
    Sale,
    check_new,
    item_of,
    useless,
    wear_down,
)
from engine.systems.genesys.state import Effect, Fighter, Step

COST = 2
ON_A_MISS = 3
ONLY_A_TRIUMPH = 999


def _weapon(sale: Sale, name: str) -> Weapon:
    second = sale.strike.second
    return second if second and second.name == name else sale.strike.weapon


def _having(sale: Sale, quality: Quality) -> Weapon:
    weapons = filter(None, (sale.strike.weapon, sale.strike.second))
    if weapon := next((weapon for weapon in weapons if weapon.rating(quality)), None):
        return weapon
    raise RuleError(f"The {sale.strike.weapon.name} has no {quality.title()} quality.")


def _need_a_hit(sale: Sale, what: str) -> None:
    if sale.strike and not sale.balance.hits:
        raise RuleError(f"{what} needs a hit, and that attack missed.")


def _free_hit(sale: Sale, name: str, fits: Callable[[int], object]) -> tuple[int, Fighter, Weapon]:
    """The first hit that fits and has not had this bought on it."""
    hits = sale.balance.hits
    fitting = [
        n
        for n, hit in enumerate(hits)
        if fits(n)
        and sale.seen(hit.target)
        and (sale.named or sale.holder).id in (hit.target, sale.holder.id)
    ]
    if not fitting:
        raise RuleError(f"No hit of that attack can take {name.title()}.")
    for n in fitting:
        if name not in hits[n].bought:
            return n, sale.fight.fighters[hits[n].target], _weapon(sale, hits[n].weapon)
    more = " For +10, buy it several times in one go: `critical x2`." if name == "critical" else ""
    raise RuleError(f"{name.title()} has already been bought on that hit.{more}")


def _mark(step: Step, sale: Sale, name: str, index: int | None = None) -> None:
    """Note a purchase on a hit, or on the attack as a whole."""
    holder = step.fighter(sale.holder.id)
    balance = holder.stance.balance
    assert balance is not None
    if index is None:
        step.put(holder.with_balance(bought=(*balance.bought, name)))
        return
    hits = list(balance.hits)
    hits[index] = hits[index].but(bought=(*hits[index].bought, name))
    step.put(holder.with_balance(hits=tuple(hits)))


def _critical(sale: Sale) -> Plan:
    _need_a_hit(sale, "A critical")
    hits = sale.balance.hits
    if not any(hit.dealt for hit in hits):
        raise RuleError("A critical needs at least 1 damage past soak, and that hit did none.")
    index, victim, weapon = _free_hit(sale, "critical", lambda n: hits[n].dealt)
    minion, extra = victim.kind == "minion", 10 * (sale.wanted - 1)
    if victim.status == "dead" or (minion and not victim.alive):
        raise RuleError(f"{victim.name} is {victim.health}, so a critical would do nothing.")
    if minion and extra:
        raise RuleError("A critical removes one minion, however often it is bought on the hit.")

    def do(step: Step) -> None:
        _mark(step, sale, "critical", index)
        source = harm.Source(sale.holder.id, weapon)
        harm.critical(step, victim.id, sale.holder.shown(weapon.name), source, extra=extra)

    about = (
        "One more minion falls" if minion else f"A critical injury{f' at +{extra}' * bool(extra)}"
    )
    return Plan(weapon.crit or ONLY_A_TRIUMPH, about, do, victim, covers=sale.wanted)


def _check_worth_hitting(target: Fighter) -> None:
    if target.status == "dead" or (target.kind == "minion" and not target.alive):
        raise useless(target)


def _another_hit(sale: Sale, name: str, weapon: Weapon, target: Fighter) -> Plan:
    _check_worth_hitting(target)
    damage = strike.base_damage(sale.holder, weapon) + sale.balance.successes

    def do(step: Step) -> None:
        _mark(step, sale, name)
        strike.hit(step, sale.holder.id, target.id, weapon)

    return Plan(COST, f"Another hit, for {damage} damage", do, target, hits=(target.id,))


def _same_target(sale: Sale, what: str) -> Fighter:
    if sale.target.id != sale.balance.target:
        raise RuleError(f"{what} is for the attack's own target.")
    return sale.target


def _auto_fire(sale: Sale) -> Plan:
    weapon = _having(sale, "auto-fire")
    if not sale.strike.auto_fire:
        raise RuleError("Auto-fire is declared before the roll, with `mode:auto-fire`.")
    _need_a_hit(sale, "Auto-fire")
    if sale.target.id not in sale.strike.targets:
        raise RuleError(f"{sale.target.name} was not named as a target before the roll.")
    return _another_hit(sale, "auto-fire", weapon, sale.target)


def _linked(sale: Sale) -> Plan:
    weapon = _having(sale, "linked")
    _need_a_hit(sale, "Linked")
    if sale.balance.bought.count("linked") >= (most := weapon.rating("linked")):
        raise RuleError(f"Linked {most} gives at most {plural(most, 'more hit')}.")
    return _another_hit(sale, "linked", weapon, _same_target(sale, "Linked"))


def _second_weapon(sale: Sale) -> Plan:
    if (weapon := sale.strike.second) is None:
        raise RuleError("That attack was made with one weapon.")
    _need_a_hit(sale, "The second weapon")
    if "second weapon" in sale.balance.bought:
        raise RuleError("The second weapon has already hit.")
    return _another_hit(sale, "second weapon", weapon, _same_target(sale, "The second weapon"))


def _blast(sale: Sale) -> Plan:
    """It catches whoever is known to be engaged with the target, and anyone who is named."""
    weapon, balance = _having(sale, "blast"), sale.balance
    if "blast" in balance.bought:
        raise RuleError("Blast has already been bought on that attack.")
    target, hit = sale.fight.fighters.get(balance.target or 0), bool(balance.hits)
    near = distance.engaged_with(sale.fight, target) if target else []
    caught = {
        f.id: f.alive if f.size > 1 else 1 for f in (*near, *sale.others) if f.status != "dead"
    }
    if target:
        standing = min(target.alive, balance.crowd - hit) if target.size > 1 else int(not hit)
        caught = {target.id: standing} | {i: n for i, n in caught.items() if i != target.id}
    caught = {i: times for i, times in caught.items() if times}
    if not any(map(sale.seen, caught)):
        raise RuleError(
            "Nobody else is known to be engaged with the target. Name them as `target`."
        )
    damage = weapon.rating("blast") + (balance.successes if hit else 0)

    def do(step: Step) -> None:
        _mark(step, sale, "blast")
        for i, times in caught.items():
            harm.land(
                step,
                i,
                damage,
                soak=harm.soak_against(step.fighter(i), harm.pierce_of(weapon)),
                as_strain=strike.stuns(sale.strike, weapon),
                times=times,
            )

    table = sale.fight.view()
    seen = (f.name for f in map(sale.fight.fighters.__getitem__, caught) if table.sees(f))
    about = f"{damage} damage to {listing(seen) or 'those near'}"
    return Plan(COST if hit else ON_A_MISS, about, do, hits=tuple(caught))


def _on_a_hit(quality: Quality, sale: Sale) -> Plan:
    _having(sale, quality)
    _need_a_hit(sale, quality.title())
    hits = sale.balance.hits
    index, victim, weapon = _free_hit(
        sale, quality, lambda n: _weapon(sale, hits[n].weapon).rating(quality)
    )
    if victim.status == "dead" or (victim.status == "out" and quality != "burn"):
        raise useless(victim)
    _check_worth_hitting(victim)
    plan = _ON_A_HIT[quality](sale, victim, weapon)

    def do(step: Step) -> None:
        _mark(step, sale, quality, index)
        plan.do(step)

    return plan._replace(do=do, on=victim)


def _lasting(quality: Quality, name: str, sale: Sale, victim: Fighter, weapon: Weapon) -> Plan:
    fire = strike.base_damage(sale.holder, weapon) if quality == "burn" else 0
    effect = Effect(name=name, turns=weapon.rating(quality), amount=fire)
    check_new(sale.fight, victim, effect)
    about = f"{name.capitalize()} for {plural(effect.turns, 'round')}"
    about += f": {fire} damage each" if fire else ""
    return Plan(COST, about, lambda step: harm.afflict(step, victim.id, effect))


def _knockdown(sale: Sale, victim: Fighter, weapon: Weapon) -> Plan:
    if victim.stance.prone:
        raise RuleError(f"{victim.name} is already prone.")
    return Plan(
        COST + max(0, victim.sheet.silhouette - 1),
        "Knocked prone",
        lambda step: step.put(step.fighter(victim.id).with_stance(prone=True, aims=0)),
    )


def _stun(sale: Sale, victim: Fighter, weapon: Weapon) -> Plan:
    strain = weapon.rating("stun")
    return Plan(
        COST,
        f"{strain} strain, not soaked",
        lambda step: harm.land(step, victim.id, strain, as_strain=True),
    )


_ON_A_HIT: dict[Quality, Callable[[Sale, Fighter, Weapon], Plan]] = {
    "burn": partial(_lasting, "burn", "burning"),
    "concussive": partial(_lasting, "concussive", "staggered"),
    "disorient": partial(_lasting, "disorient", "disoriented"),
    "ensnare": partial(_lasting, "ensnare", "ensnared"),
    "knockdown": _knockdown,
    "stun": _stun,
}


def _sunder(sale: Sale) -> Plan:
    _having(sale, "sunder")
    target = _same_target(sale, "Sunder")
    item = item_of(target, sale.words)
    if item.reinforced if isinstance(item, Armor) else item.rating("reinforced"):
        raise RuleError(f"{target.name}'s {item.name} is Reinforced, and ignores Sunder.")
    kind = "armor" if isinstance(item, Armor) else "weapon"
    return Plan(1, f"Their {kind} is one step worse", wear_down(target, item, 1), target)


def _guided(sale: Sale) -> Plan:
    weapon = _having(sale, "guided")
    if sale.balance.hits or "guided" in sale.balance.bought:
        raise RuleError("Guided is bought once, on a miss.")
    _check_worth_hitting(target := _same_target(sale, "Guided"))
    again = sale.strike.but(weapon=weapon, second=None, auto_fire=False)

    def do(step: Step) -> None:
        _mark(step, sale, "guided")
        holder = step.fighter(sale.holder.id)
        step.put(holder.with_stance(guided=(*holder.stance.guided, again)))

    return Plan(ON_A_MISS, "It attacks again when the round ends", do, target)


def _repeat(sale: Sale) -> Plan:
    if not sale.balance.may_repeat:
        raise RuleError("Only a critical injury that leaves the target wide open allows that.")
    target, weapon = _same_target(sale, "The repeat"), sale.strike.weapon
    _check_worth_hitting(target)
    if (left := sale.holder.loaded(weapon)) == 0 and weapon != UNARMED:
        raise RuleError(f"The {weapon.name} is out of ammunition.")

    def do(step: Step) -> None:
        holder = step.fighter(sale.holder.id)
        if left:
            step.put(holder.with_condition(ammo=holder.condition.ammo | {weapon.name: left - 1}))
        if any(sale.balance.symbols.values()):
            step.emit(Then(who=holder.who, how="leaves the rest unspent"))
        strike.repeat(step, holder.id)

    return Plan(0, "Free, with the same pool; spend the rest first", do, target)


ALL = (
    Purchase("critical", "advantage", _critical, "target", ("crit", "critical injury")),
    Purchase("repeat attack", "advantage", _repeat, "target", ("repeat", "attack again")),
    Purchase("auto-fire", "advantage", _auto_fire, "target", ("auto",)),
    Purchase("linked", "advantage", _linked, "target"),
    Purchase("second weapon", "advantage", _second_weapon, "target", ("second hit", "off hand")),
    Purchase("blast", "advantage", _blast, "target"),
    *(Purchase(name, "advantage", partial(_on_a_hit, name), "target") for name in _ON_A_HIT),
    Purchase("sunder", "advantage", _sunder, "target"),
    Purchase("guided", "advantage", _guided, "target"),
)
