"""What can happen, and how each reader is told.

Every die is shown. An NPC's skills, AV and BP are not.
"""

from collections.abc import Iterable
from itertools import groupby

from engine.core.cards import Card, bold
from engine.core.dice import Sum
from engine.core.events import Event, Feat, Grade, RollEvent, Wounding
from engine.core.fighters import View, Who
from engine.core.model import Frozen
from engine.core.notes import Spoke
from engine.core.text import dotted, listing, plural, some_of
from engine.systems.mutant.body import Part
from engine.systems.mutant.dice import Test
from engine.systems.mutant.orders import Written


def score(initiative: tuple[int, ...]) -> str:
    return "".join(f"({n})" if index else str(n) for index, n in enumerate(initiative))


def order_text(order: Written, view: View) -> str:
    names = listing(view.names(order.targets)) or "someone who has left"
    second = listing((who.name for who in order.otherwise if view.sees(who)), "or", most=3)
    return order.text.replace("{}", names, 1) + (second and f", or else {second}")


def in_a_line(orders: Iterable[str]) -> str:
    """Join the texts of orders, with a count in place of any that repeat."""
    runs = ((text, len(list(run))) for text, run in groupby(orders))
    return "; ".join(f"{text} x{count}" if count > 1 else text for text, count in runs)


def test_line(test: Test, words: tuple[str, str], *, known: bool) -> str:
    """`Handguns 7 vs 11: hit (14, medium range -3)`."""
    base, *rest = test.terms
    flag = {1: " ⚑ natural 1", 20: " ⚑ natural 20"}.get(test.face, "")
    working = ", ".join((str(base.value), *(f"{t.label} {t.value:+}" for t in rest)))
    needed = f" vs {test.needed}" if known else ""
    result = f"{test.name} {bold(str(test.face))}{needed}: {words[not test.passed]}{flag}"
    return result + (f" ({working})" if known and rest else "")


class Place(Frozen):
    who: Who
    score: tuple[int, ...]


class InitiativeRolled(Event):
    places: tuple[Place, ...]

    def tell(self, view: View) -> Card | None:
        lines = [f"`{score(p.score)}` {p.who.name}" for p in self.places if view.sees(p.who)]
        return Card(title="Initiative", lines=tuple(lines)) if lines else None


class Plan(Frozen):
    who: Who
    orders: tuple[Written, ...]
    used: int
    actions: int
    open: bool
    new: bool
    line: str = ""


class Declared(Event):
    """Orders are for their owner and the GMs, unless they are given in the open."""

    plans: tuple[Plan, ...]
    spared: tuple[Who, ...] = ()
    """Those who were picked in the form, and whom no order attacks."""

    def tell(self, view: View) -> Card | None:
        seen = [plan for plan in self.plans if view.sees(plan.who)]
        shown = [plan for plan in seen if plan.open or view.controls(plan.who)]
        if not shown:
            new = [plan.who.name for plan in seen if plan.new and not plan.who.npc]
            return Card(title=f"Orders are in for {listing(new)}") if new else None
        names = listing((plan.who.name for plan in shown), most=4)
        if len(shown) > 1 or not view.controls(shown[0].who):
            texts = (in_a_line(order_text(o, view) for o in plan.orders) for plan in shown)
            pairs = zip(shown, texts, strict=True)
            lines = [f"{bold(plan.who.name)}: {text or 'none'}" for plan, text in pairs]
        else:
            lines = [f"▸ {order_text(order, view)}" for order in shown[0].orders] or ["None"]
        if len(shown) == 1 and view.controls(shown[0].who):
            plan = shown[0]
            over = ": the GM's call" if plan.used > plan.actions else ""
            if plan.orders and plan.orders[-1].text == "aim":
                lines.append("⚠️ The aim is wasted unless an attack follows.")
            lines += some_of(plan.line and f"💬 {plan.line}")
            lines.append(f"{plan.used} of {plural(plan.actions, 'action')}{over}")
        spared = [who.name for who in self.spared if view.sees(who)]
        if spared and all(view.controls(plan.who) for plan in self.plans):
            lines.append(f"⚠️ No attack is aimed at {listing(spared, 'or', most=4)}.")
        return Card(title=f"Orders for {names}", lines=tuple(lines))


class Report(Event):
    in_full = True
    round: int

    def tell(self, view: View) -> Card:
        return Card(title=f"📜 Combat report, round {self.round}", tone="turn")


class Turn(Event):
    """Heads what one fighter does."""

    who: Who
    score: tuple[int, ...]
    attacks: bool

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return Card(title="Someone", tone="harm") if self.attacks else None
        title = dotted(self.who.name, score(self.score))
        return Card(title=title, tone="harm" if self.attacks else "plain")


class SpokeInTurn(Spoke):
    aside = "after"

    def tell(self, view: View) -> Card | None:
        return super().tell(view) if view.sees(self.who) else None


class Carried(Event):
    """An order as it is carried out, or the reason that it is not."""

    aside = "after"
    who: Who
    order: Written
    attack: bool = False
    note: str = ""
    secret_note: str = ""

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who) and not self.attack:
            return None
        # What follows the target names the weapon, which would tell who is hiding.
        veiled = self.order.but(text=self.order.text.partition(" (")[0])
        text = order_text(self.order if view.sees(self.who) else veiled, view)
        note = (view.knows(self.who) and self.secret_note) or self.note
        return Card(title=dotted(f"▸ {bold(text[:1].upper() + text[1:])}", note))


def _feat(who: Who, test: Test) -> Feat:
    grade: Grade = "perfect" if test.face == 1 else "passed" if test.passed else "failed"
    return Feat(who, -test.face, f"{test.face} on the d20 for {test.name}", grade)


class Tested(Event):
    aside = "after"
    who: Who
    test: Test
    words: tuple[str, str]
    named: bool = False
    at: Who | None = None
    versus: Who

    def feats(self) -> list[Feat]:
        return [_feat(self.who, self.test)]

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who) and not view.sees(self.versus):
            return None
        line = test_line(self.test, self.words, known=view.knows(self.who))
        whose = f"{view.name(self.who)}'s " if self.named else ""
        at = f"At {view.name(self.at)}: " if self.at else ""
        return Card(title=f"{at}{whose}{line}")


class Blow(Frozen):
    """One hit's dice, from where it lands to what gets through."""

    part: Part
    location: tuple[int, int] | None = None
    """The d20, and what aiming added."""
    dice: Sum | None = None
    faces: tuple[int, ...] = ()
    changes: str = ""
    damage: int
    av: int = 0
    armor: int | None = None
    taken: int = 0


class Wounded(Event):
    aside = "after"
    who: Who
    blow: Blow
    bp: tuple[int, int]
    effects: tuple[str, ...]
    by: Who | None = None

    def woundings(self) -> list[Wounding]:
        return [Wounding(self.by, self.who.id, self.blow.taken)]

    def tell(self, view: View) -> Card | None:
        if not view.sees(self.who):
            return None
        blow, known = self.blow, view.knows(self.who)
        face, bonus = blow.location or (0, 0)
        stopped = blow.damage - blow.taken
        rolls = dotted(
            blow.location is not None and f"location {face}" + (f"+{bonus}" if bonus else ""),
            blow.dice is not None
            and f"{str(blow.dice).lower()}: {'+'.join(map(str, blow.faces))}{blow.changes}",
            blow.armor is not None and f"armor {blow.armor}{self._armor(stopped, known)}",
        )
        mark = "🩸" if blow.taken else "🛡️"
        left = f", {self.bp[0]}/{self.bp[1]} BP left" if known else ""
        return Card(
            title=f"{mark} {self.who.name}'s {bold(blow.part)}: {self._outcome(known)}{left}",
            lines=some_of(
                (known or self.by is not None) and rolls,
                *(bold(f"{self.who.name}{effect}") for effect in self.effects),
            ),
        )

    def _outcome(self, known: bool) -> str:
        """Say what got through, without a number that would give an NPC's AV away."""
        blow = self.blow
        if not blow.taken:
            return "stopped by armor" if blow.damage else "no damage"
        if not known and self.by is None:
            return "hit"
        if not known and blow.taken < blow.damage:
            return f"less than {blow.damage} damage"
        return f"{blow.taken} damage"

    def _armor(self, stopped: int, known: bool) -> str:
        if known:
            return f" vs AV {self.blow.av}: stops {stopped}"
        return ": stops " + ("nothing" if not stopped else "some" if self.blow.taken else "it all")


class Rolled(RollEvent):
    who: Who | None
    test: Test

    def feats(self) -> list[Feat]:
        return [_feat(self.who, self.test)] if self.who and not self.private else []

    def tell(self, view: View) -> Card | None:
        if self.kept_from(view):
            return None
        who, words = self.who, ("success", "failure")
        title = f"{view.name(who)} rolls {self.test.name}" if who else self.test.name
        line = test_line(self.test, words, known=who is None or view.knows(who))
        return Card(title=f"{title}: {words[not self.test.passed]}", lines=(line,))
