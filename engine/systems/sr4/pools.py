"""A fighter's dice for a test, and keeping its rolls for Edge."""

from collections.abc import Iterable
from zlib import crc32

from engine.core.content import PACKAGED, Content
from engine.core.errors import RuleError
from engine.core.model import remembered
from engine.core.text import number
from engine.kit.sheets import Bonus
from engine.systems.sr4 import dice, modifiers, vehicles
from engine.systems.sr4.dice import Roll, Term
from engine.systems.sr4.modifiers import VISIBILITY, Mods
from engine.systems.sr4.sheet import Sheet
from engine.systems.sr4.state import (
    Aid,
    Blow,
    Casting,
    Contest,
    Exchange,
    Fight,
    Fighter,
    Outcome,
    Step,
    Test,
    Zone,
)


def attribute(fighter: Fighter, name: str) -> Term:
    return _attribute(fighter.sheet, name)


@remembered
def _attribute(sheet: Sheet, name: str) -> Term:
    return Term(sheet.label(name.title(), name), sheet.attribute(name))


def skill(fighter: Fighter, name: str, linked: str | None = None) -> list[Term]:
    """Attribute + skill; untrained, the attribute - 1."""
    return list(_skill(fighter.sheet, name, linked))


@remembered
def _skill(sheet: Sheet, name: str, linked: str | None) -> tuple[Term, ...]:
    rating = sheet.skills.get(name, 0)
    trained = (
        Term(name.title(), rating) if rating else Term("untrained", 0 if sheet.critter else -1)
    )
    return (
        _attribute(sheet, linked or sheet.linked(name)),
        trained,
        Term("bonus", sheet.bonus_dice.get(name, 0) - sum(by for _, by in sheet.sources(name))),
        *named(sheet.sources(name)),
    )


def named(bonuses: Iterable[Bonus]) -> list[Term]:
    return [Term(name.lower(), by) for name, by in bonuses]


def _effects_on(fight: Fight, fighter: Fighter) -> list[Mods]:
    effects = fight.effects_on(fighter.id)
    return [modifiers.read(each.mods, each.name, content=fight.content) for each in effects]


def hindrances(fight: Fight, fighter: Fighter) -> list[Term]:
    """What counts on everything that they do. Soaking is not something that they do."""
    own = {
        "wounds": fighter.wounds,
        "rigger's wounds": rigger.wounds if (rigger := fight.operator_of(fighter)) else 0,
        "sustaining": -2 * len(fighter.sustained),
        "encumbered": -2 * fighter.sheet.encumbered,
        "shocked": -2 * fighter.boxes.shocked,
    }
    laid = [term for mods in _effects_on(fight, fighter) for term in mods.terms]
    return [Term(label, by) for label, by in own.items() if by] + laid


def last_die(fighter: Fighter, terms: Iterable[Term]) -> list[Term]:
    """Return the term that brings a last action up to one die: Dead Man's Trigger always works."""
    short = 1 - sum(term.dice for term in terms)
    last = fighter.stance.free_action == "last"
    return [Term("last action", short)] if last and short > 0 else []


def visibility(fight: Fight, fighter: Fighter, mods: Mods) -> list[str]:
    laid = _effects_on(fight, fighter)
    return list(dict.fromkeys((*mods.visibility, *(n for each in laid for n in each.visibility))))


def sight(fighter: Fighter, names: list[str], content: Content = PACKAGED) -> list[Term]:
    """The worst of the light, and the worst of the haze."""
    rows = content[VISIBILITY].rows
    terms = sorted((Term(n, rows[n].seen_by(fighter.sheet)) for n in names), key=lambda t: -t.dice)
    return list({rows[term.label].haze: term for term in terms}.values())


def wants_edge(pool: str | None) -> bool:
    if pool and pool.lower() == "edge":
        return True
    return bool(number(pool or 0, "`pool`, the points of Edge on one test,", 0, 1))


def pay_edge(step: Step, fighter_id: int) -> Fighter:
    fighter = step.fighter(fighter_id)
    if not fighter.person:
        raise RuleError(f"No Edge can be spent on a {fighter.sheet.kind}'s rolls.")
    if not fighter.edge:
        raise RuleError(f"{fighter.name} has no Edge left. The GM refreshes it.")
    step.put(fighter := fighter.with_condition(edge_spent=fighter.condition.edge_spent + 1))
    return fighter


def basis(fight: Fight, parties: Iterable[int]) -> int:
    """Sum up all that a test between these fighters would be worked out from, but for its dice."""
    rules = fight.rules
    facts: list[object] = [rules.stun_conversion, rules.minimum_stun, rules.quick_npcs]
    for fighter in (fight.fighters[i] for i in sorted(parties)):
        stance = fighter.stance
        # A spell stops counting when its caster falls, and Edge may yet undo that fall.
        sheet = fighter.sheet.before_traits().but(buffs=())
        facts += (sheet.model_dump_json(), fighter.boxes.model_dump_json())
        facts += (e.changes for e in fight.effects if e.changes and e.on in (None, fighter.id))
        facts += (stance.prone, stance.riding)
        if not fighter.person:
            crew = vehicles.aboard(fight, fighter.id)
            facts += (f.id for f in crew if f.stance.driving and f.status == "up")
    return crc32(repr(facts).encode())


def close_test(step: Step, fighter_id: int) -> None:
    """Put a fighter's last test beyond Edge, for everyone who was in it."""
    number = step.new_id()
    step.put(step.fighter(fighter_id).with_stance(last_test=number, exchange=None))


def mark_harm(step: Step, after: Fighter) -> None:
    """Store boxes that were marked without a roll, and offer a player who drops their trigger."""
    dropped = step.fighter(after.id).status == "up" and after.status != "up"
    step.put(after.with_stance(triggered=False) if dropped else after)
    if dropped and step.fight.open and not after.npc:
        close_test(step, after.id)
        offer = step.new_id()
        step.put(step.fighter(after.id).but(offer=offer))


class Rolls:
    """The rolls of one test, by role. Those that were made before are kept."""

    def __init__(self, step: Step, kept: dict[str, Roll] | None = None, number: int = 0) -> None:
        self._step = step
        self.made = dict(kept or {})
        self.number = step.begin_test(number)
        self._rollers: set[int] = set()

    def roll(self, role: str, fighter: Fighter, terms: list[Term], *, edge: bool = False) -> Roll:
        if role not in self.made:
            extra = pay_edge(self._step, fighter.id).sheet.attribute("edge") if edge else 0
            self.made[role] = dice.roll(
                self._step.dice.of(f"{fighter.id} {role}"), fighter.id, terms, extra
            )
            self._rollers.add(fighter.id)
        return self.made[role]

    def remember(
        self,
        what: Blow | Test | Aid | Contest | Zone | Casting,
        *others: int,
        outcome: Outcome | None = None,
    ) -> None:
        """Whoever has just rolled, or has not rolled since, may spend Edge on it."""
        step = self._step
        if not step.watched:
            return
        parties = {*others, *(roll.by for roll in self.made.values())} & step.fight.fighters.keys()
        if not step.fight.open:  # A saved NPC is there for this one roll.
            parties = {i for i in parties if not step.fighter(i).npc}
        for i in self._rollers:
            step.put(step.fighter(i).with_stance(last_test=self.number))
        marks = {i: step.fighter(i).stance.last_test for i in sorted(parties)}
        stood = basis(step.fight, parties | ({outcome.victim} if outcome else set()))
        for fighter in (step.fighter(i) for i, last in marks.items() if last == self.number):
            if isinstance(what, Casting) and fighter.id != what.caster:
                continue  # A target has their own blow to spend Edge on.
            if isinstance(what, Blow) and what.in_an_area and fighter.id != what.victim:
                continue  # Edge on the spell must reach all its targets.
            rest = {i: last for i, last in marks.items() if i != fighter.id}
            exchange = Exchange(
                number=self.number,
                what=what,
                rolls=self.made,
                others=rest,
                outcome=outcome,
                basis=stood,
            )
            offer = (
                step.new_id() if (fighter.edge or fighter.can_trigger) and not fighter.npc else 0
            )
            step.put(
                fighter.with_stance(exchange=exchange if fighter.edge else None).but(offer=offer)
            )
