"""Writing out target numbers, dice and condition monitors."""

from collections.abc import Sequence

from engine.core.cards import bold
from engine.core.events import Feat, grade
from engine.core.fighters import Who
from engine.core.model import remembered
from engine.core.text import dotted, plural
from engine.systems.sr2.damage import BOXES, Level, Monitor
from engine.systems.sr2.dice import LOWEST_TN, Term, Test, target_number
from engine.systems.sr2.fire_modes import Recoil

DISASTER = "💥 All 1s: a disaster, for the GM to rule on"


def successes(count: int) -> str:
    return plural(count, "success", "successes")


def ruling_line(ruling: str | None) -> str | None:
    return ruling and f"GM's call: {ruling}"


def tn_line(terms: Sequence[Term]) -> str:
    base, *rest = terms
    if not rest and base.label == "base":
        return f"TN {target_number(terms)}"
    parts = [f"{base.label} {base.value}", *(f"{term.label} {term.value:+}" for term in rest)]
    floor = f" (never below {LOWEST_TN})" if sum(t.value for t in terms) < LOWEST_TN else ""
    return f"TN {target_number(terms)} = {', '.join(parts)}{floor}"


def recoil_line(recoil: Recoil) -> str | None:
    """Only when the modifier is not simply the rounds."""
    if recoil.modifier == recoil.rounds and not (recoil.rounds and recoil.compensation):
        return None
    compensation = f" - {recoil.compensation} compensation" if recoil.compensation else ""
    doubled = ", doubled" if recoil.doubled and recoil.modifier else ""
    return f"Recoil {recoil.modifier} = {plural(recoil.rounds, 'round')}{compensation}{doubled}"


def scene_line(terms: Sequence[Term]) -> str:
    """What anyone could see of an NPC's target number."""
    base, *rest = terms
    return dotted(
        f"{base.label} range" if base.plain_to_see else None,
        *(f"{term.label} {term.value:+}" for term in rest if term.plain_to_see),
    )


def feats(who: Who | None, test: Test) -> list[Feat]:
    """Of equal successes, the one with fewer dice is the better."""
    dice = len(test.own + test.pool)
    words = f"{successes(test.successes)} on {plural(dice, 'die', 'dice')}"
    score = test.successes - dice / 1000
    return [Feat(who, score, words, grade(test.successes, dice))] if who and test.terms else []


@remembered
def dice_line(test: Test) -> str:
    """Highest first, with the dice that count in bold."""
    enough = test.tn if test.terms else test.highest

    def faces(totals: Sequence[int]) -> str:
        ranked = list(map(str, sorted(totals, reverse=True)))
        count = len([total for total in totals if total >= enough])
        return " ".join([bold(" ".join(ranked[:count])), *ranked[count:]]).strip()

    pool = f" + pool {faces(test.pool)}" if test.pool else ""
    result = successes(test.successes) if test.terms else str(test.highest)
    bought = f" + {test.bought} bought" if test.bought else ""
    extra = f" ({test.extra} for Karma)" if test.extra else ""
    because = f" ({test.because})" if test.because else ""
    return f"{faces(test.own)}{extra}{pool}{bought} → {result}{because}"


def tracks(monitor: Monitor) -> tuple[str, str]:
    return _track("🟥", "Physical", monitor.physical), _track("🟨", "Stun", monitor.stun)


def _track(mark: str, name: str, filled: int) -> str:
    boxes = (mark * min(filled, BOXES)).ljust(BOXES, "⬜")
    return f"{boxes[:5]} {boxes[5:]} {name} {filled}"


def wound_summary(monitor: Monitor, modifier: int | None = None) -> str:
    modifier = monitor.modifier if modifier is None else modifier
    physical, stun = Level.of_track(monitor.physical), Level.of_track(monitor.stun)
    return dotted(
        f"{physical.word} wound" if physical else None,
        f"{stun.word} stun" if stun else None,
        f"overflow {monitor.physical - BOXES}" if monitor.physical > BOXES else None,
        f"+{modifier} TN" if modifier and not monitor.out else None,
    )
