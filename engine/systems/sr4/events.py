"""What can happen, and how each reader is told. Of an NPC, players get only hits and a word."""

import re
from collections.abc import Iterable, Sequence

from engine.core.cards import Button, Card, bold
from engine.core.events import Event, Feat, RollEvent, Wounding, grade
from engine.core.fighters import View, Who
from engine.core.limits import MAX_NUMBER
from engine.core.model import Frozen
from engine.core.text import dotted, plural, some_of
from engine.systems.sr4.dice import Roll, Term, size
from engine.systems.sr4.state import Fighter

_EDGE = {
    "before": "with Edge",
    "dice": "Edge dice added",
    "reroll": "misses rerolled with Edge",
    "glitch": "glitch cancelled with Edge",
}


def hits(roll: Roll) -> str:
    glitch = ", CRITICAL GLITCH" if roll.critical else ", glitch" if roll.glitch else ""
    return plural(roll.hits, "hit") + glitch


def _parts(terms: Iterable[Term]) -> str:
    return ", ".join(
        re.sub(r"( \(.* [+-][0-9]+\))?$", rf" {t.dice}\1", t.label, count=1)
        if t.label[:1].isupper() and t.dice > 0 and not t.plain_to_see
        else f"{t.label} {t.dice:+}"
        for t in terms
        if t.dice
    )


def pool_line(terms: Sequence[Term]) -> str:
    return " = ".join(some_of(plural(size(terms), "die", "dice"), _parts(terms)))


def roll_lines(label: str, roll: Roll, *, known: bool) -> tuple[str, ...]:
    edge = f" ({_EDGE[roll.edge]})" if roll.edge else ""
    rolled = plural(roll.hits + roll.waived, "hit")
    stands = some_of(
        roll.waived > 0 and f"Edge gave {rolled}, which would do worse: the earlier result stands."
    )
    if not known:
        parts = _parts(term for term in roll.terms if term.plain_to_see)
        return (f"{label}: {hits(roll)}{edge}" + (f" ({parts})" if parts else ""), *stands)
    faces = sorted(roll.faces + roll.again, reverse=True)
    good, bad = (" ".join(str(f) for f in faces if (f >= 5) == wanted) for wanted in (True, False))
    return (
        f"{label}: {pool_line(roll.terms)}",
        f"{bold(good)} {bad} → {hits(roll)}{edge}".strip(),
        *stands,
    )


def feats(who: Who | None, roll: Roll | None, needed: int = 1) -> list[Feat]:
    """Rank a roll for the recap. It passed if it had the hits that it needed."""
    if who is None or roll is None:
        return []
    words = f"{plural(roll.hits, 'hit')} on {plural(len(roll.faces), 'die', 'dice')}"
    score = roll.hits - roll.glitch / 2 - len(roll.faces) / 1000
    return [Feat(who, score, words, grade(roll.hits, len(roll.faces), needed))]


class Standing(Frozen):
    who: Who
    health: str
    boxes: str

    @classmethod
    def of(cls, fighter: Fighter) -> "Standing":
        return cls(who=fighter.who, health=fighter.health, boxes=totals(fighter))

    def lines(self, view: View) -> tuple[str, ...]:
        seen = view.sees(self.who)
        return some_of(
            seen and f"{self.who.name} is {bold(self.health)}", view.knows(self.who) and self.boxes
        )


def totals(fighter: Fighter) -> str:
    boxes, sheet = fighter.boxes, fighter.sheet
    return dotted(
        f"Physical {boxes.physical}/{sheet.physical_boxes}",
        fighter.person and f"Stun {boxes.stun}/{sheet.stun_boxes}",
        fighter.person
        and fighter.status == "up"
        and bool(fighter.wounds)
        and f"wounds {fighter.wounds}",
    )


class Struck(Event):
    """An attack or other harm, as far as it has been worked out."""

    attacker: Who | None
    victim: Who
    setting: str
    result: str
    """`miss`, `waits`, `stopped`, or the boxes dealt."""
    veiled: str
    attack: Roll | None = None
    defence: Roll | None = None
    soak: Roll | None = None
    sum: str = ""
    notes: tuple[str, ...] = ()
    after: Standing | None = None
    anew: bool = False
    cause: str = ""
    spell: str = ""

    def woundings(self) -> list[Wounding]:
        boxes = re.match("[0-9]+", self.result)
        return [Wounding(self.attacker, self.victim.id, int(boxes[0]) if boxes else 0)]

    def feats(self) -> list[Feat]:
        missed = self.attack is not None and self.result == "miss"
        return feats(self.attacker, self.attack, MAX_NUMBER if missed else 1)

    def tests_told(self) -> int:
        return 1

    def tell(self, view: View) -> Card | None:
        by = self.attacker
        if not view.sees(self.victim) and (self.spell or not (by and view.sees(by))):
            return None
        victim, known = view.name(self.victim), view.knows(self.victim)
        title = f"{view.name(by)} attacks {victim}" if by else victim
        if self.spell and by:
            title = f"{view.name(by)}'s {self.spell if view.sees(by) else 'spell'} at {victim}"
        result = self.result if known else self.veiled
        lines = [*some_of(self.setting if by is not None or known else self.cause)]
        if self.attack and by:
            lines += roll_lines("Attack", self.attack, known=view.knows(by))
        if self.defence:
            lines += roll_lines(
                "Defence" if self.soak or not self.sum or self.spell else "Defence and soak",
                self.defence,
                known=known,
            )
        if self.soak:
            lines += roll_lines("Soak", self.soak, known=known)
        lines += some_of(known and self.sum, *(f"{victim} {note}" for note in self.notes))
        return Card(
            title=f"{'With Edge: ' * self.anew}{title}" + (f": {result}" if result else ""),
            lines=(*lines, *(self.after.lines(view) if self.after else ())),
            tone="harm" if self.after else "plain",
        )


class Stands(Event):
    aside = "after"
    after: Standing

    def tell(self, view: View) -> Card | None:
        first, *rest = self.after.lines(view) or ("",)
        return Card(title=first, lines=tuple(rest)) if first else None


class Side(Frozen):
    who: Who | None
    roll: Roll
    label: str = ""
    needed: int = 1
    ranked: bool = True
    """It may be a recap's best or worst roll."""


class Rolled(RollEvent):
    """One or more rolls under a title, in which `{}` stands for each side's name in turn."""

    title: str
    sides: tuple[Side, ...]
    named: tuple[Who, ...] = ()
    lines: tuple[str, ...] = ()
    zone: bool = False
    quiet: bool = False
    """Whoever cannot see the first named is told nothing."""
    secret_lines: tuple[str, ...] = ()
    """They hold the first named's numbers."""

    def feats(self) -> list[Feat]:
        seen = not self.private and not any(who.hidden for who in self.named)
        return [
            feat
            for side in self.sides
            if seen and side.ranked
            for feat in feats(side.who, side.roll, side.needed)
        ]

    def tests_told(self) -> int:
        return 1

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view) or (self.quiet and not view.sees(self.named[0])):
            return None
        title = view.fill(self.title, self.named)
        lines = [*self.secret_lines] if all(map(view.knows, self.named[:1])) else []
        for side in self.sides:
            label = side.label or (view.name(side.who) if side.who and self.sides[1:] else "Pool")
            lines += roll_lines(label, side.roll, known=side.who is None or view.knows(side.who))
        how = ("Caught in the fire, on the tracker, makes that roll.",) if self.zone else ()
        return Card(title=title, lines=(*lines, *self.lines, *how))


CAUGHT = Button(label="Caught in the fire", verb="act", ticket=0, argument="caught")


class Place(Frozen):
    who: Who
    score: int
    passes: int
    roll: Roll | None


class InitiativeRolled(Event):
    title: str
    places: tuple[Place, ...]

    def tell(self, view: View) -> Card | None:
        lines = [
            dotted(
                f"`{place.score:>2}` {place.who.name}",
                view.knows(place.who) and (hits(place.roll) if place.roll else "as set"),
                view.knows(place.who) and plural(place.passes, "pass", "passes"),
            )
            for place in self.places
            if view.sees(place.who)
        ]
        return Card(title=self.title, lines=tuple(lines)) if lines else None
