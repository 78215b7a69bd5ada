"""Reading a submitted orders form."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.core.errors import RuleError, Stale
from engine.core.text import clean, listing
from engine.systems.mutant import form, order_text, orders
from engine.systems.mutant.order_text import Draft
from engine.systems.mutant.state import Band, Fighter, Order, Step

__all__ = ["Answers", "read"]


@dataclass(frozen=True)
class Answers:
    """A submitted form, as it applies to everyone that it was opened for."""

    picks: tuple[str, ...]
    lines: tuple[str, ...]
    targets: tuple[int, ...]
    band: Band | None
    new_targets: bool
    """The targets differ from those of the standing orders."""
    new_band: bool
    in_turn: bool
    """Each attack takes the next target. Otherwise each is given them all, to share out."""

    def drafts(self, step: Step, actor: Fighter) -> list[Draft | Order]:
        """Return one fighter's orders. Those that are kept unchanged are the orders themselves."""
        return self._with_range(actor, self._with_targets(step, self._actions(step, actor)))

    def _actions(self, step: Step, actor: Fighter) -> list[Draft | Order]:
        drafts, lines = list[Draft | Order](), list(self.lines)
        for pick in self.picks:
            if pick == "same":
                drafts += self._repeated(orders.of_last_round(actor))
            elif pick.startswith("keep|"):
                kept = form.standing(step, actor)[form.PLACES[int(pick.split("|")[1])]]
                drafts += (self._kept(order, retarget=self.new_targets) for order in kept)
            elif pick == "special" and lines:
                drafts.append(order_text.special(step, lines.pop(0)))
            else:
                drafts += order_text.from_form({"first": pick}, ())
        if lines:
            drafts += order_text.read(step, actor, "\n".join(lines))
        return drafts

    def _repeated(self, last: Sequence[Order]) -> list[Draft | Order]:
        """Repeat last round's orders, on the picked targets unless the form opened on those."""
        before, picked = {at.target for order in last for at in order.at}, set(self.targets)
        # A form opens on one of a fighter's last targets, or for a group on all their foes.
        as_opened = picked <= before if self.in_turn else picked >= before
        return [self._kept(order, retarget=self.new_targets and not as_opened) for order in last]

    def _kept(self, order: Order, *, retarget: bool) -> Draft | Order:
        """Return the order, or a draft of it without the targets or range that were changed."""
        if order.kind != "attack" or not (retarget or self.new_band):
            return order
        return Draft(
            "attack",
            style=order.style,
            weapon=order.weapon,
            mode=order.mode,
            targets=() if retarget else tuple(at.target for at in order.at),
            shots=(len(order.at),) if order.mode == "volley" else (),
            modifier=order.modifier,
            finish=order.finish,
        )

    def _with_targets(self, step: Step, drafts: Sequence[Draft | Order]) -> list[Draft | Order]:
        """Give the picked targets to the attacks that have none. A volley or spray takes all."""
        found, attacked, dealt = list(drafts), set[int](), False
        attacks = [(n, draft) for n, draft in enumerate(drafts) if draft.kind == "attack"]
        for turn, (n, draft) in enumerate(attacks):
            if isinstance(draft, Order):
                attacked.update(at.target for at in draft.at)
            elif draft.targets or not self.targets:
                attacked.update(draft.targets)
            else:
                one = self.in_turn and draft.mode not in ("volley", "spray")
                targets = (self.targets[turn % len(self.targets)],) if one else self.targets
                found[n], dealt = replace(draft, targets=targets), True
                attacked.update(targets)
        spared = [step.fighter(i).name for i in self.targets if i not in attacked]
        if spared and dealt and self.new_targets:
            raise RuleError(
                f"No attack is left for {listing(spared)}. "
                "Pick fewer targets, an attack for each, or a volley or spray."
            )
        return found

    def _with_range(self, actor: Fighter, drafts: list[Draft | Order]) -> list[Draft | Order]:
        """Give the range to the shots. Without any it goes to the blows, which may refuse it."""
        if self.band is None:
            return drafts
        shots, blows = dict[int, Draft](), dict[int, Draft]()
        for n, draft in enumerate(drafts):
            if isinstance(draft, Draft) and draft.kind == "attack":
                weapon = draft.weapon_of(actor)
                actor = actor.with_stance(weapon=weapon.name)
                (blows if weapon.melee else shots)[n] = draft
        ranged = shots or (blows if self.new_band else {})
        return [
            replace(ranged[n], bands=ranged[n].bands or (self.band,)) if n in ranged else draft
            for n, draft in enumerate(drafts)
        ]


def read(step: Step, actors: Sequence[Fighter], given: dict[str, str]) -> Answers:
    """Read the answers, and refuse a form whose standing orders have changed since it opened."""
    picks = _picks(step, actors, given)
    lines = [line.strip() for line in clean(given.get("words", "")).splitlines() if line.strip()]
    marks = {pick.split("|")[2] for pick in picks if pick.startswith("keep|")}
    if marks and marks != {form.fingerprint(step, actors)}:
        raise Stale("The orders changed while that form was open. Open a new one with `/declare`.")
    if not picks and not lines:
        raise RuleError("Pick an action, or type one. To withdraw orders: `/declare orders:none`.")
    shown, shown_band = form.opening_picks(step, actors)
    places = {fighter.id: n for n, fighter in enumerate(shown)}
    targets, bands = _targets_and_bands(step, actors[0], given)
    targets.sort(key=lambda i: places.get(i, len(places)))
    # A range that was picked beside the one that the form opened on replaces it.
    new_bands = [band for band in bands if band != shown_band]
    if len(new_bands) > 1:
        raise RuleError("Pick one range. For several, type: `shoot Ann long, shoot Bob short`.")
    # An earlier version's form may still be open. Its target and range changed no kept order.
    earlier = "target" in given or "range" in given
    changes = not (earlier and "same" in picks)
    return Answers(
        picks=tuple(picks),
        lines=tuple(lines),
        targets=tuple(targets),
        band=next(iter(new_bands or bands), None),
        new_targets=changes and bool(targets) and targets != list(places),
        new_band=changes and bool(new_bands),
        in_turn=len(actors) == 1 and not earlier,
    )


def _picks(step: Step, actors: Sequence[Fighter], given: dict[str, str]) -> list[str]:
    """Return the actions picked, the last menu's as it lists them: Discord promises no order."""
    last = given.get("third", "").splitlines()
    if len(last) > 1:
        menu = next(each for each in form.orders_form(step, actors).inputs if each.name == "third")
        places = {option.value: n for n, option in enumerate(menu.options)}
        last.sort(key=lambda pick: places.get(pick, len(places)))
    return [*(given[name] for name in ("first", "second") if given.get(name)), *last]


def _targets_and_bands(
    step: Step, actor: Fighter, given: dict[str, str]
) -> tuple[list[int], list[Band]]:
    picked = [pick.partition("|") for pick in given.get("targets", "").splitlines()]
    ids = {int(value) for kind, _, value in picked if kind == "at"}
    bands = [value for kind, _, value in picked if kind == "range"]
    # An earlier version's form has a menu for the target, by name, and one for the range.
    named = clean(given.get("target", ""))
    if "range" in given:
        bands.append(given["range"])
    if form.EVERYONE in (named, *(kind for kind, _, _ in picked)):
        ids.update(foe.id for foe in step.fight.foes(actor.side, step.view))
    elif named:
        ids.add(step.find(named).id)
    targets = [fighter.id for fighter in step.fight.visible(step.view) if fighter.id in ids]
    if len(targets) < len(ids):
        raise Stale("A target is no longer there. Open a new form with `/declare`.")
    return targets, [order_text.band(band) for band in bands]
