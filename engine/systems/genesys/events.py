"""What can happen in Genesys, and how each reader is told.

Pools are public. An NPC's soak, wounds, strain and thresholds are not.
"""

from engine.core.cards import Button, Card, bold, icon
from engine.core.events import Event, Feat, RollEvent, Wounding
from engine.core.fighters import Side, View, Who
from engine.core.limits import MAX_NUMBER
from engine.core.mentions import as_words
from engine.core.model import Frozen
from engine.core.text import dotted, some_of
from engine.systems.genesys import working
from engine.systems.genesys.dice import Check
from engine.systems.genesys.effects import CRITICALS
from engine.systems.genesys.state import Fighter

SIDES: dict[Side, str] = {"ally": "PC", "enemy": "NPC"}
DOWN_MARK = "💀"


def _feat(who: Who, check: Check) -> Feat:
    result = check.result
    score = result.successes + result.triumphs - result.despairs + result.advantages / 2
    # The words identify a roll in stored fights, so they hold no marks of icons.
    words = as_words(working.result_line(result))
    return Feat(who, score, words, "passed" if result.passed else "failed")


class Spent(Event):
    who: Who
    price: str
    what: str
    about: str
    on: Who | None = None
    hits: tuple[int, ...] = ()
    """The fighters on whom it lands a hit of its own."""

    def woundings(self) -> list[Wounding]:
        """What is bought on a hit may hurt its target further."""
        if self.hits or not self.on:
            return [Wounding(self.who, i, MAX_NUMBER) for i in self.hits]
        return [Wounding(self.who, self.on.id, MAX_NUMBER, hit=False)]

    def tell(self, view: View) -> Card:
        on = f" on {self.on.name}" if self.on and view.sees(self.on) else ""
        title = (
            f"{view.name(self.who)}'s {self.price}: {self.what}"
            if self.price
            else self.what.capitalize()
        )
        return Card(title=title + on, lines=some_of(self.about))


class Hurt(Event):
    """Where a fighter stands after harm or healing."""

    aside = "after"
    who: Who
    health: str
    down: bool
    totals: str
    sum: str = ""
    unharmed: bool = False

    @classmethod
    def of(cls, fighter: Fighter, sum: str = "", *, unharmed: bool = False) -> "Hurt":
        return cls(
            who=fighter.who,
            health=fighter.health,
            down=fighter.status != "up",
            totals=working.totals(fighter),
            sum=sum,
            unharmed=unharmed,
        )

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        stands = "soaks it all" if self.unharmed else f"is {bold(self.health)}"
        title = f"{DOWN_MARK + ' ' if self.down else ''}{self.who.name} {stands}"
        if not view.knows(self.who):
            return Card(title=title)
        if not self.sum:
            return Card(title=title, lines=(self.totals,))
        return Card(title=self.sum, lines=(title, self.totals))


class Attacked(Event):
    who: Who
    target: Who
    setting: str
    check: Check
    damage: int | None
    """None for a miss."""
    base: int
    stun: bool
    dealt: int = 0
    """What came through soak."""
    because: str = ""
    """What traits and effects add to `base`."""

    def woundings(self) -> list[Wounding]:
        return [Wounding(self.who, self.target.id, self.dealt)]

    def feats(self) -> list[Feat]:
        return [_feat(self.who, self.check)]

    def tell(self, view: View) -> Card:
        who, target, result = view.name(self.who), view.name(self.target), self.check.result
        lines = some_of(
            view.sees(self.who) and self.setting,
            *working.check_lines(self.check, known=view.knows(self.who)),
        )
        if self.damage is None:
            return Card(title=f"{who} misses {target}", lines=lines)
        successes = f"{result.successes} {icon('✓')}"
        kind = "stun damage" if self.stun else "damage"
        because = f" ({self.because})" if self.because and view.knows(self.who) else ""
        return Card(
            title=f"{who} hits {target}: {self.damage} {kind}",
            lines=(*lines, f"Damage {self.damage} = weapon {self.base}{because} + {successes}"),
            tone="harm",
        )


class Checked(RollEvent):
    who: Who | None
    what: str
    other: Who | None = None
    check: Check

    def feats(self) -> list[Feat]:
        return [_feat(self.who, self.check)] if self.who and not self.private else []

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view):
            return None
        result, what = self.check.result, self.what
        if self.other:
            what = what.replace("{}", view.name(self.other), 1)
        title = f"{view.name(self.who)} rolls {what}" if self.who else what
        known = all(view.knows(who) for who in (self.who, self.other) if who)
        return Card(
            title=f"{title}: {working.outcome(self.check)}",
            lines=working.check_lines(self.check, known=known),
            tone="good" if result.passed else "plain",
        )


class Injured(Event):
    who: Who
    name: str
    face: int
    bonuses: tuple[tuple[str, int], ...]
    cause: str
    part: str | None

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        row = CRITICALS.rows[self.name]
        added = "".join(f" {'-' if n < 0 else '+'} {abs(n)} {label}" for label, n in self.bonuses)
        total = max(1, self.face + sum(n for _, n in self.bonuses))
        lasts = row.lasting.dice or row.lasting.states or row.does in ("weaken", "break limb")
        return Card(
            title=f"Critical injury to {self.who.name}: {self.name}",
            lines=some_of(
                bold(row.text + (f": {self.part.title()}" if self.part else "")),
                dotted(
                    self.cause,
                    row.severity > 0 and f"severity {row.severity}",
                    bool(lasts) and "until healed",
                ),
                f"d100: {self.face}{added}" + (f" = {total}" if added else ""),
            ),
            tone="harm",
        )


class Rolled(Frozen):
    who: Who
    side: Side
    skill: str
    successes: int
    advantages: int
    check: Check | None
    """None if the GM set it."""


class InitiativeRolled(Event):
    rolls: tuple[Rolled, ...]
    late: bool

    def tell(self, view: View) -> Card | None:
        lines = [
            dotted(
                f"{score(roll.successes, roll.advantages)} {SIDES[roll.side]} slot",
                f"{roll.who.name}'s {roll.skill.title()}" if roll.check else roll.who.name,
                working.drawn_pool(roll.check) if roll.check else "set by the GM",
            )
            for roll in self.rolls
            if view.sees(roll.who)
        ]
        title = "Initiative, from the next round" if self.late else "Initiative"
        return Card(title=title, lines=tuple(lines)) if lines else None


def score(successes: int, advantages: int) -> str:
    return f"`{successes}✓ {advantages}▲`"


class RoundEnded(Event):
    log_only = True
    number: int

    def tell(self, view: View) -> Card:
        return Card(title=f"Round {self.number} ends")


class StoryPoints(Event):
    how: str
    points: tuple[int, int]
    lines: tuple[str, ...] = ()
    on: Who | None = None
    upgraded: str = ""
    """What of theirs the point upgrades."""

    def tell(self, view: View) -> Card:
        name = self.on.name if self.on and view.sees(self.on) else ""
        staked = name and f"{name}'s {self.upgraded} is upgraded."
        return Card(title=self.how, lines=some_of(staked, *self.lines, story_line(*self.points)))


class StoryPointsPassed(Event):
    aside = "after"
    points: tuple[int, int]

    def tell(self, view: View) -> Card:
        return Card(title=story_line(*self.points))


def story_line(players: int, gm: int) -> str:
    return f"Story Points: players {players} · GM {gm}"


class RecoveryOffered(Event):
    def tell(self, view: View) -> Card:
        return Card(
            title="Catch your breath",
            lines=("Once each: a Simple Discipline or Cool check. A success removes 1 strain.",),
            tone="good",
            buttons=(
                Button(
                    label="Recover strain", verb="act", ticket=0, argument="recover", primary=True
                ),
            ),
        )
