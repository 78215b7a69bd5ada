"""The tests of one attack, spell or roll, kept so that Karma can work it out anew."""

from collections.abc import Iterable

from engine.core.errors import RuleError
from engine.core.text import plural
from engine.systems.sr2.damage import Monitor
from engine.systems.sr2.dice import Term, Test, success_test
from engine.systems.sr2.state import Exchange, Fight, Fighter, Hit, Step

TEAM_AT_FIRST = 2
TEAM_GIVEN, TEAM_SPENT, TEAM_BURNT = "team given", "team spent", "team burnt"


def team_karma(fight: Fight) -> int:
    pool = fight.pools.get
    return max(0, TEAM_AT_FIRST + pool(TEAM_GIVEN, 0) - pool(TEAM_SPENT, 0) - pool(TEAM_BURNT, 0))


def payer(fight: Fight, roller: Fighter) -> Fighter:
    """Return whose Karma goes on a fighter's rolls: a vehicle's rigger, or their own."""
    return fight.operator_of(roller) or roller


def on_the_team(fighter: Fighter) -> bool:
    return not fighter.npc and fighter.sheet.person


def pay_karma(
    step: Step, fighter_id: int, cost: int, *, team: bool = False, burn: bool = False
) -> None:
    fighter = payer(step.fight, step.fighter(fighter_id))
    if team and not on_the_team(fighter):
        raise RuleError("The team's Karma is for player characters.")
    if cost > (left := team_karma(step.fight) if team else fighter.karma):
        hint = "" if team or not on_the_team(fighter) else " Add `team` to draw on the team's."
        whose = "the team" if team else fighter.name
        raise RuleError(f"That costs {cost} Karma, and {whose} has {left}.{hint}")
    if team:
        name = TEAM_BURNT if burn else TEAM_SPENT
        step.set_pool(name, step.pool(name) + cost)
    elif burn:
        step.put(fighter.with_condition(karma_burnt=fighter.condition.karma_burnt + cost))
    else:
        step.put(fighter.with_condition(karma_spent=fighter.condition.karma_spent + cost))


def check_extra_dice(count: int, rating: int) -> None:
    if count > rating:
        raise RuleError(f"Karma buys dice up to the rating: {plural(rating, 'die', 'dice')} here.")


class Tests:
    """Each test has a role and a roller. One that was made before is kept."""

    def __init__(self, step: Step, earlier: Exchange | None = None) -> None:
        self._step = step
        self.number = step.begin_test(earlier.number if earlier else 0)
        self.made = dict(earlier.tests) if earlier else {}
        self.hits: list[tuple[int, Hit]] = []
        self.shot = 0
        """The attack under way, as `Hit.shot` counts. Each has tests of its own."""
        self._before: dict[int, Monitor] = {}

    def kept(self, role: str, fighter_id: int) -> Test | None:
        return self.made.get(self._key(role, fighter_id))

    def _key(self, role: str, fighter_id: int) -> str:
        return f"{fighter_id} {role} {self.shot}" if self.shot else f"{fighter_id} {role}"

    def note(self, victim_id: int, hit: Hit) -> Hit:
        """Record a hit as part of this exchange, and return it marked so."""
        self.hits.append((victim_id, hit := hit.but(number=self.number, shot=self.shot)))
        return hit

    def keep(self, role: str, fighter_id: int, test: Test) -> Test:
        self.made[self._key(role, fighter_id)] = test
        self._step.put(self._step.fighter(fighter_id).with_stance(last_test=self.number))
        return test

    def roll(
        self,
        role: str,
        fighter_id: int,
        terms: Iterable[Term],
        own: int,
        pool: int = 0,
        karma: int = 0,
        hardest: int = 0,
        because: str = "",
    ) -> Test:
        if kept := self.kept(role, fighter_id):
            return kept
        if karma:
            check_extra_dice(karma, own)
            pay_karma(self._step, fighter_id, karma)
        dice = self._step.dice.of(f"{fighter_id} {role}")
        test = success_test(dice, terms, own + karma, pool, hardest)
        return self.keep(role, fighter_id, test.but(extra=karma, because=because))

    def change(self, fighter_id: int, monitor: Monitor) -> Fighter:
        fighter = self._step.fighter(fighter_id)
        self._before.setdefault(fighter_id, fighter.monitor)
        self._step.put(fighter := fighter.with_monitor(monitor))
        return fighter

    def offer(self, name: str = "", *, private: bool = False) -> None:
        """Whoever rolled in it may spend Karma on it, until anyone in it rolls again."""
        step = self._step
        if not step.watched:
            return
        rollers = {int(role.split()[0]) for role in self.made}
        parties = (rollers | {victim for victim, _ in self.hits}) & step.fight.fighters.keys()
        if not step.fight.open:  # A saved NPC is there for this one roll.
            parties = {i for i in parties if not step.fighter(i).npc}
        # The unhurt are listed too, so that harm or healing from elsewhere closes the exchange.
        before = {i: step.fighter(i).monitor for i in sorted(parties)} | self._before
        exchange = Exchange(
            number=self.number,
            name=name,
            private=private,
            tests=self.made,
            hits=tuple(self.hits),
            monitors={i: (old, step.fighter(i).monitor) for i, old in before.items()},
            last_tests={i: step.fighter(i).stance.last_test for i in sorted(parties)},
        )
        for fighter in (step.fighter(i) for i in sorted(rollers & parties)):
            owner = payer(step.fight, fighter)
            able = bool(owner.karma or (on_the_team(owner) and team_karma(step.fight)))
            ticket = step.new_id() if able and not fighter.npc and not private else 0
            step.put(fighter.with_stance(exchange=exchange if able else None).but(offer=ticket))
