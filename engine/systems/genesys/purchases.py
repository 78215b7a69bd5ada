"""What leftover symbols can buy.

Each purchase first checks that it is possible and returns a plan, so the menu offers exactly what
`/spend` would accept.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.model import Frozen
from engine.core.names import key
from engine.core.notes import Then
from engine.core.text import quote
from engine.kit import tables
from engine.systems.genesys import budget, harm
from engine.systems.genesys.dice import Symbol
from engine.systems.genesys.events import Hurt
from engine.systems.genesys.gear import DESTROYED, UNARMED, WEAR, Armor, Weapon
from engine.systems.genesys.state import MAX_DEFENCE, Balance, Effect, Fight, Fighter, Step, Strike

On = Literal["roller", "target", "friend"]
SEES_ALL = View(gm=True)


@dataclass(frozen=True)
class Sale:
    fight: Fight
    holder: Fighter
    balance: Balance
    others: tuple[Fighter, ...] = ()
    """Whom the buyer named."""
    words: str = ""
    wanted: int = 1
    """How many purchases were asked for."""
    view: View = SEES_ALL
    """The buyer's. A fighter whom they do not see is never picked for them."""

    def seen(self, fighter_id: int | None) -> Fighter | None:
        fighter = self.fight.fighters.get(fighter_id or 0)
        return fighter if fighter and self.view.sees(fighter) else None

    @property
    def named(self) -> Fighter | None:
        if len(self.others) > 1:
            raise RuleError("That is for one fighter. Name one `target`.")
        return next(iter(self.others), None)

    @property
    def target(self) -> Fighter:
        target = self.named or self.seen(self.balance.target)
        if target is None:
            raise RuleError("That check has no target here. Name one with `target`.")
        return target

    @property
    def friend(self) -> Fighter:
        if self.named and self.named.side != self.holder.side:
            raise RuleError(f"That is for {self.holder.name} or an ally, not {self.named.name}.")
        return self.named or self.holder

    @property
    def strike(self) -> Strike:
        if self.balance.strike is None:
            raise RuleError("That is bought on an attack, and the last check was not one.")
        return self.balance.strike


class Plan(NamedTuple):
    cost: int
    about: str
    do: Callable[[Step], object]
    on: Fighter | None = None
    covers: int = 1
    """How many of the wanted purchases it makes, each at that cost."""
    hits: tuple[int, ...] = ()


class Purchase(NamedTuple):
    name: str
    symbol: Symbol
    plan: Callable[[Sale], Plan]
    on: On = "roller"
    aliases: tuple[str, ...] = ()


class _Row(Frozen):
    name: str
    aliases: tuple[str, ...] = ()
    cost: int
    symbol: Symbol
    about: str
    on: On = "roller"
    effect: str | None = None
    does: str | None = None


class _Table(Frozen):
    spends: tuple[_Row, ...]


Deed = Callable[[Step], object]


def useless(fighter: Fighter, state: str = "") -> RuleError:
    """Build the refusal for a purchase that the fighter's state would make worthless."""
    return RuleError(f"{fighter.name} {state or f'is {fighter.health}'}, so that would do nothing.")


def check_new(fight: Fight, fighter: Fighter, effect: Effect) -> None:
    """Refuse an effect that would add nothing to what the fighter already has."""
    rule = effect.rule
    if harm.afflicted(fight, fighter, effect).stance.effects == fighter.stance.effects:
        raise useless(fighter, f"already has {quote(effect.name)} for as long")
    if "boost" in rule.dice and fighter.has("no boost"):
        raise useless(fighter, "gets no boost dice")
    if effect.name == "opening" and fighter.has("immobilised"):
        raise useless(fighter, "is immobilised")
    raises = rule.melee_defence or rule.ranged_defence
    if raises and fighter.defence(melee=bool(rule.melee_defence)) >= MAX_DEFENCE:
        raise useless(fighter, f"has the most defence, {MAX_DEFENCE}")


def _becomes(fighter: Fighter) -> Deed:
    """The roller's balance has been charged meanwhile, and stays as it is."""

    def do(step: Step) -> None:
        now = step.fighter(fighter.id)
        step.put(fighter.with_stance(balance=now.stance.balance).but(offer=now.offer))

    return do


def _recover(sale: Sale) -> Deed:
    holder = sale.holder
    if not holder.has_strain:
        raise RuleError(f"A {holder.kind} takes strain as wounds, and cannot recover it.")
    if holder.condition.strain < sale.wanted:
        raise RuleError(f"{holder.name} does not have that much strain.")
    rested = holder.with_condition(strain=holder.condition.strain - sale.wanted)

    def do(step: Step) -> None:
        _becomes(rested)(step)
        step.emit(Hurt.of(rested))

    return do


def _suffer(sale: Sale) -> Deed:
    if harm.suffered(sale.holder, sale.wanted, as_strain=True) == sale.holder:
        raise useless(sale.holder)
    return lambda step: harm.land(step, sale.holder.id, sale.wanted, as_strain=True)


def _boost_next(sale: Sale) -> Deed:
    holder = sale.holder
    if not sale.fight.open:
        raise RuleError("Between fights there is no next to act. Give the `boost` to someone.")
    others = (f for f in sale.fight.visible(sale.view) if f.id != holder.id)
    if not any(f.side == holder.side and f.status == "up" for f in others):
        raise useless(holder, "has no ally standing")
    boost = (holder.side, holder.id)
    return lambda step: step.set_turn(step.turn.but(boosts=(*step.turn.boosts, boost)))


def _manoeuvre(sale: Sale) -> Deed:
    if sale.holder.id not in sale.fight.turn.active:
        raise RuleError(
            f"A free manoeuvre is taken in {sale.holder.name}'s turn, which is not now."
        )
    if sale.holder.status != "up":
        raise useless(sale.holder)
    return _becomes(budget.gain_manoeuvre(sale.holder))


def _disarm(sale: Sale) -> Deed:
    if not sale.target.in_hand:
        raise RuleError(f"{sale.target.name} is holding no weapon.")
    return _becomes(sale.target.disarmed())


def _hamper(sale: Sale) -> Deed:
    balance, target = sale.balance, sale.target
    if not balance.harm or target.id != balance.target:
        raise RuleError("Hampering takes the place of a hit's damage, and there is none.")
    before, after = balance.harm
    if target.condition != after or len(balance.hits) > 1 or balance.hits[0].bought:
        raise RuleError(f"More has happened to {target.name} since that hit. A GM can `/undo`.")

    def do(step: Step) -> None:
        spared = step.fighter(target.id).but(condition=before)
        others = tuple(hit for hit in spared.stance.parryable if hit.balance != balance.number)
        step.put(spared := spared.with_stance(parryable=others))
        hits = (balance.hits[0].but(dealt=0),)
        step.put(step.fighter(sale.holder.id).with_balance(harm=None, hits=hits))
        step.emit(Hurt.of(spared))

    return do


def item_of(fighter: Fighter, words: str) -> Weapon | Armor:
    """What they hold, unless the words say `armor`."""
    worn = [fighter.sheet.armor] if fighter.sheet.armor else []
    if words and key(words) not in ("armor", "armour", "weapon"):
        raise RuleError("Say `weapon` or `armor` after the colon, or nothing.")
    wear, held = fighter.condition.wear, fighter.stance.held
    weapons = fighter.sheet.weapons
    in_hand = weapons[:1] if held is None else [w for w in weapons if w.name in held]
    found = [
        *([] if key(words).startswith("armo") else in_hand),
        *([] if words == "weapon" else worn),
    ]
    if item := next((item for item in found if wear.get(item.name, 0) < DESTROYED), None):
        return item
    raise RuleError(f"{fighter.name} has no such item to damage.")


def wear_down(owner: Fighter, item: Weapon | Armor, steps: int) -> Deed:
    def do(step: Step) -> None:
        now = step.fighter(owner.id)
        wear = min(DESTROYED, now.condition.wear.get(item.name, 0) + steps)
        step.put(now.with_condition(wear=now.condition.wear | {item.name: wear}))
        verb = "is" if wear == DESTROYED else "has"
        step.emit(Then(who=owner.who, how=f"'s {item.name} {verb} {WEAR[wear]}"))

    return do


def _destroy(sale: Sale) -> Deed:
    if not any(hit.dealt and hit.target == sale.target.id for hit in sale.balance.hits):
        raise RuleError("Destroying an item needs a hit that did damage.")
    return wear_down(sale.target, item_of(sale.target, sale.words), DESTROYED)


def _lose_benefit(sale: Sale) -> Deed:
    holder = sale.holder
    if holder.stance.cover:
        return _becomes(holder.with_stance(cover=False))
    if holder.effect("guarded stance"):
        return _becomes(holder.without("guarded stance"))
    if holder.stance.aims:
        return _becomes(holder.with_stance(aims=0))
    raise RuleError(f"{holder.name} has no cover, guarded stance or aim to lose.")


def _fall(sale: Sale) -> Deed:
    if sale.holder.status != "up":
        raise useless(sale.holder)
    if not sale.fight.open:
        raise RuleError("Lying prone lasts only for a fight, and none is open.")
    if sale.holder.stance.prone:
        raise RuleError(f"{sale.holder.name} is already prone.")
    return _becomes(sale.holder.with_stance(prone=True, aims=0))


def _empty(sale: Sale) -> Deed:
    holder, weapon = sale.holder, sale.strike.weapon
    if weapon.melee or holder.loaded(weapon) == 0:
        raise RuleError(f"The {weapon.name} has no ammunition to run out of.")
    return _becomes(holder.with_condition(ammo=holder.condition.ammo | {weapon.name: 0}))


def _wear(sale: Sale) -> Deed:
    weapon = sale.strike.weapon
    if weapon == UNARMED or sale.holder.condition.wear.get(weapon.name) == DESTROYED:
        raise RuleError("That attack has no weapon left to damage.")
    return wear_down(sale.holder, weapon, 1)


_DEEDS: dict[str | None, Callable[[Sale], Deed]] = {
    None: lambda sale: lambda step: None,
    "recover": _recover,
    "suffer": _suffer,
    "boost next": _boost_next,
    "manoeuvre": _manoeuvre,
    "disarm": _disarm,
    "hamper": _hamper,
    "destroy": _destroy,
    "lose benefit": _lose_benefit,
    "fall": _fall,
    "empty": _empty,
    "wear": _wear,
}
_FOR_THE_LIVING = ("recover", "suffer", "disarm", "lose benefit")


def _plan(row: _Row, sale: Sale) -> Plan:
    on = sale.target if row.on == "target" else sale.friend if row.on == "friend" else None
    if row.on == "roller" and sale.named and sale.named.id != sale.holder.id:
        raise RuleError(f"`{row.name}` takes no `target`. Leave it out.")
    affected = on or sale.holder
    if affected.status == "dead" and row.does in _FOR_THE_LIVING:
        raise useless(affected)
    if row.effect is None:
        covers = sale.wanted if row.does in ("recover", "suffer") else 1
        about = row.about.replace("1", str(covers), 1) if covers > 1 else row.about
        return Plan(row.cost, about, _DEEDS[row.does](sale), on, covers)
    if affected.status != "up":
        raise useless(affected)
    check_new(sale.fight, affected, effect := Effect(name=row.effect))
    return Plan(row.cost, row.about, lambda step: harm.afflict(step, affected.id, effect), on)


TABLE = tuple(
    Purchase(row.name, row.symbol, partial(_plan, row), row.on, row.aliases)
    for row in tables.load("genesys", "spends", _Table).spends
)
