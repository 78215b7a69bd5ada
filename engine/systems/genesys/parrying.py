"""Parry and Reflect: a hit that has landed is worked out anew, with less damage."""

from engine.core.cards import Button, Card
from engine.core.commands import Act
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.events import Event, Wounding
from engine.core.fighters import View, Who
from engine.core.names import key
from engine.systems.genesys import harm, story, talents
from engine.systems.genesys.events import Hurt
from engine.systems.genesys.gear import Weapon
from engine.systems.genesys.state import Bearing, Condition, Fighter, Parryable, Step

__all__ = ["COST", "Parried", "ParryOffered", "bearing", "offer", "ruling", "talent_against"]

COST, BASE = 3, 2
_MOST_OPEN = 10
_TRACKS = ("wounds", "strain")


class ParryOffered(Event):
    who: Who
    talent: str
    saves: int
    round: int
    ordinal: int = 1

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        argument = f"parry {self.who.id} {self.round} {self.ordinal}"
        label = self.talent.title() + (f" hit {self.ordinal}" if self.ordinal > 1 else "")
        button = Button(label=label, verb="act", ticket=0, argument=argument, primary=True)
        price = (
            f"{COST} strain takes {self.saves} off the damage."
            if view.knows(self.who)
            else "For the GM."
        )
        title = f"{self.who.name} can {self.talent}"
        return Card(title=title, lines=(price,), tone="waiting", buttons=(button,))


class Parried(Event):
    who: Who
    attacker: Who | None
    talent: str
    working: str
    dealt: int

    def woundings(self) -> list[Wounding]:
        return [Wounding(self.attacker, self.who.id, self.dealt)]

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        title = f"{self.who.name} {'parries' if self.talent == 'parry' else 'reflects'} the hit"
        return Card(title=title, lines=(self.working,) if view.knows(self.who) else (), tone="good")


def bearing(fighter: Fighter) -> Bearing:
    stance = {name: getattr(fighter.stance, name) for name in ("prone", "cover", "held", "effects")}
    return Bearing(condition=fighter.condition, dropped=fighter.dropped, **stance)


def talent_against(victim: Fighter, weapon: Weapon) -> str:
    """Return the talent with which they could meet a hit of this weapon, if any."""
    talent = "parry" if weapon.melee else "reflect"
    armed = any(each.melee for each in victim.in_hand)
    return talent if armed and victim.sheet.bonus(talent) > 0 and victim.status == "up" else ""


def _saves(victim: Fighter, hit: Parryable) -> int:
    return min(BASE + victim.sheet.bonus(hit.talent), harm.past_soak(hit.amount, hit.soak))


def _after_parrying(victim: Fighter, hit: Parryable) -> tuple[Fighter, Fighter]:
    """Return the victim as before the hit, and with only what a parry leaves of it."""
    before = victim.but(condition=hit.before.condition)
    dealt = harm.past_soak(hit.amount, hit.soak) - _saves(victim, hit)
    return before, harm.suffered(
        before, harm.after_resolve(before, dealt, hit.as_strain), as_strain=hit.as_strain
    )


def offer(step: Step, victim_id: int, hit: Parryable) -> None:
    """Keep a hit for its victim to parry, or parry it at once if that is their standing answer."""
    victim = step.fighter(victim_id)
    if not _saves(victim, hit) or not talents.can_pay(_after_parrying(victim, hit)[1], COST):
        return
    step.put(victim := victim.with_stance(parryable=(*victim.stance.parryable, hit)[-_MOST_OPEN:]))
    if victim.standing == "parry":
        _parry(step, victim, hit, at_once=True)
    else:
        saves = _saves(victim, hit)
        step.emit(
            ParryOffered(
                who=victim.who,
                talent=hit.talent,
                saves=saves,
                round=step.turn.round,
                ordinal=hit.ordinal,
            )
        )


def ruling(step: Step, command: Act) -> bool:
    """Take `parry` or `reflect`. A button adds the victim's id, the round and the hit's ordinal."""
    name, *numbers = command.name.split() or [""]
    if key(name) not in ("parry", "reflect") or not all(n.isdecimal() for n in numbers):
        return False
    named = command.actor or command.target
    able = [step.find(named)] if named else step.fight.visible(step.view)
    hits = [
        (fighter, hit)
        for fighter in able
        for hit in fighter.stance.parryable
        if numbers[:1] in ([], [str(fighter.id)]) and numbers[2:] in ([], [str(hit.ordinal)])
    ]
    if not hits or (numbers[1:] and int(numbers[1]) < step.turn.round - 1):
        raise Stale("There is no hit that can still be parried or reflected.")
    if not (own := [(fighter, hit) for fighter, hit in hits if step.view.controls(fighter)]):
        raise NotAllowed("Only their player or a GM can answer that hit.")
    victim, hit = max(own, key=lambda each: each[1].number)
    step.involve(*step.acting([victim]))
    _parry(step, victim, hit, at_once=False)
    return True


def _parry(step: Step, victim: Fighter, hit: Parryable, *, at_once: bool) -> None:
    before, lessened = _after_parrying(victim, hit)
    dealt, was, now = lessened.harm - before.harm, hit.after, victim.condition
    caused_a_critical = (was.injuries, was.dead) != (
        before.condition.injuries,
        before.condition.dead,
    )
    bought = _bought_on(step, hit)
    if now.wounds < was.wounds or (caused_a_critical and now != was) or (bought and not dealt):
        raise RuleError("More has come of that hit since, so it stands. A GM can `/undo`.")
    if victim.status != "up" and victim.but(condition=was).status == "up":
        raise RuleError(f"{victim.name} has fallen since that hit, so it stands.")
    # What has happened since the hit stays.
    since = {track: getattr(now, track) - getattr(was, track) for track in _TRACKS}
    tracks = {track: max(0, getattr(before.condition, track) + n) for track, n in since.items()}
    step.put(
        _taken_back(step, victim, hit) if caused_a_critical else victim.with_condition(**tracks)
    )
    if victim.status != "up":
        step.put(step.fighter(victim.id).with_stance(cover=hit.before.cover))
    if not at_once:
        step.rework(hit.number, (), hit.attacker)
    step.put(harm.suffered(step.fighter(victim.id), dealt, as_strain=hit.as_strain))
    talents.pay(step, victim.id, COST)
    step.put(_closed(step.fighter(victim.id), hit, now))
    _tell_the_attacker(step, hit, dealt)
    attacker, off = step.fight.fighters.get(hit.attacker), BASE + victim.sheet.bonus(hit.talent)
    working = f"{hit.amount} - {hit.talent} {off} - soak {hit.soak} = {dealt}, for {COST} strain"
    who = attacker.who if attacker and not at_once else None
    step.emit(
        Parried(
            who=victim.who,
            attacker=who,
            talent=hit.talent,
            working=working,
            dealt=dealt * (not at_once),
        )
    )
    step.emit(Hurt.of(step.fighter(victim.id)))


def _closed(victim: Fighter, parried: Parryable, old: Condition) -> Fighter:
    """Close a parried hit. Later ones that are open now land on what the parry has left."""

    def moved(condition: Condition) -> Condition:
        by = {track: getattr(victim.condition, track) - getattr(old, track) for track in _TRACKS}
        return condition.but(**{t: max(0, getattr(condition, t) + n) for t, n in by.items()})

    hits = (
        hit.but(
            before=hit.before.but(condition=moved(hit.before.condition)), after=moved(hit.after)
        )
        if hit.number > parried.number
        else hit
        for hit in victim.stance.parryable
        if hit != parried
    )
    return victim.with_stance(parryable=tuple(hits))


def _taken_back(step: Step, victim: Fighter, hit: Parryable) -> Fighter:
    """Return the victim without the hit, and without the critical for passing the threshold."""
    for decision in step.fight.waiting_for(None):
        if decision.payload.victim == victim.id and decision.id > hit.number:
            step.settle(decision)
    if hit.points_moved:
        story.lose(step, "enemy" if victim.side == "ally" else "ally")
    stance = {name: getattr(hit.before, name) for name in ("prone", "cover", "held", "effects")}
    return victim.but(condition=hit.before.condition, dropped=hit.before.dropped).with_stance(
        **stance
    )


def _bought_on(step: Step, hit: Parryable) -> bool:
    """Tell whether the attacker has bought a critical on it, which needed damage."""
    attacker = step.fight.fighters.get(hit.attacker)
    balance = attacker.stance.balance if attacker else None
    return (
        balance is not None
        and balance.number == hit.balance
        and "critical" in balance.hits[hit.place].bought
    )


def _tell_the_attacker(step: Step, hit: Parryable, dealt: int) -> None:
    attacker = step.fight.fighters.get(hit.attacker)
    if attacker and (balance := attacker.stance.balance) and balance.number == hit.balance:
        hits = (h.but(dealt=dealt) if n == hit.place else h for n, h in enumerate(balance.hits))
        repeats = balance.may_repeat and hit.after.injuries == hit.before.condition.injuries
        step.put(attacker.with_balance(hits=tuple(hits), harm=None, may_repeat=repeats))
