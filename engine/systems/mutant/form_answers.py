"""Reading a submitted orders form."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice

from engine.core.errors import RuleError, Stale, UnknownName
from engine.core.text import clean, listing
from engine.systems.mutant import form, order_text, orders
from engine.systems.mutant.order_text import Draft, NoOrder
from engine.systems.mutant.state import Aimed, Band, Fighter, Order, Step

__all__ = ["Answers", "read"]

_AT_SEVERAL = ("volley", "spray")


@dataclass(frozen=True)
class Answers:
    """A submitted form, as it applies to everyone that it was opened for."""

    picks: tuple[str, ...]
    lines: tuple[str, ...]
    targets: tuple[int, ...]
    band: Band | None
    new_targets: bool
    """The targets differ from those that the form opened on."""
    new_band: bool
    in_turn: bool
    """Each attack takes the next target. Otherwise each is given them all, to share out."""
    unclaimed: tuple[int, ...]
    """The targets that no kept or repeated attack is aimed at."""
    expected: tuple[int, ...]
    """The targets to name if nobody attacks them, which leaves out the form's own guess."""

    def drafts(self, step: Step, actor: Fighter) -> list[Draft | Order]:
        """Return one fighter's orders. Those that are kept unchanged are the orders themselves."""
        drafts = self._with_targets(actor, self._actions(step, actor))
        self._check_targets_used(step, drafts)
        return self._with_range(actor, drafts)

    def _actions(self, step: Step, actor: Fighter) -> list[Draft | Order]:
        drafts, lines = list[Draft | Order](), list(self.lines)
        for pick in self.picks:
            if _keeps(pick):
                drafts += map(self._kept, _kept_orders(step, actor, pick))
            elif pick == "special" and lines:
                drafts.append(order_text.special(step, lines.pop(0)))
            else:
                drafts += order_text.from_form({"first": pick}, ())
        if lines:
            drafts += _typed(step, actor, lines)
        return drafts

    def _kept(self, order: Order) -> Draft | Order:
        """Return the order, or a draft without targets if none of its own is still picked."""
        freed = self.new_targets and not any(at.target in self.targets for at in order.at)
        return _as_draft(order, ()) if order.kind == "attack" and freed else order

    def _with_targets(self, actor: Fighter, drafts: Sequence[Draft | Order]) -> list[Draft | Order]:
        """Give the attacks without a target those that no other has, then all of them in turn."""
        found = list(drafts)
        attacks = [(n, draft) for n, draft in enumerate(drafts) if draft.kind == "attack"]
        named = {i for _, draft in attacks for i in _targets_of(draft)}
        waiting = [i for i in self.unclaimed if i not in named]
        for turn, (n, draft) in enumerate(attacks):
            if isinstance(draft, Order) or draft.targets or not self.targets:
                continue
            if self.in_turn and draft.mode not in _AT_SEVERAL:
                targets = tuple(waiting[:1]) or (self.targets[turn % len(self.targets)],)
            else:
                targets = self.unclaimed if self.new_targets and self.unclaimed else self.targets
            found[n] = replace(draft, targets=targets)
            waiting = [i for i in waiting if i not in targets]
        for n, draft in attacks:
            if self.new_targets and isinstance(draft, Order) and draft.mode in _AT_SEVERAL:
                found[n] = spread = self._spread(actor, draft, waiting)
                waiting = [i for i in waiting if i not in _targets_of(spread)]
        return found

    def _spread(self, actor: Fighter, order: Order, newcomers: Sequence[int]) -> Order:
        """Return a kept volley or spray without its unpicked targets, and with the newcomers."""
        kept = [at for at in order.at if at.target in self.targets]
        added = [Aimed(i, self.band or actor.stance.ranges.get(i, "short")) for i in newcomers]
        if order.mode == "spray":
            return order.but(at=(*kept, *added))
        shots = len(order.at)
        if len(kept) + len(added) > shots:
            return order.but(at=tuple(islice(cycle(dict.fromkeys(kept + added)), shots)))
        return order.but(at=(*kept, *islice(cycle(added or kept), shots - len(kept))))

    def _check_targets_used(self, step: Step, drafts: Sequence[Draft | Order]) -> None:
        """Refuse one fighter more new targets than their attacks can take."""
        attacks = [draft for draft in drafts if draft.kind == "attack"]
        attacked = {i for draft in attacks for i in _targets_of(draft)}
        spared = [step.fighter(i).name for i in self.targets if i not in attacked]
        if spared and self.in_turn and self.new_targets and attacked & set(self.targets):
            raise RuleError(
                f"No attack is left for {listing(spared)}. "
                "Pick fewer targets, an attack for each, or a volley or spray."
            )

    def _with_range(self, actor: Fighter, drafts: list[Draft | Order]) -> list[Draft | Order]:
        """Give the range to the shots. Without any it goes to the blows, which may refuse it."""
        if self.band is None:
            return drafts
        if self.new_band:
            drafts = [
                _as_draft(each, _targets_of(each))
                if isinstance(each, Order) and each.kind == "attack"
                else each
                for each in drafts
            ]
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


def _keeps(pick: str) -> bool:
    return pick.partition("|")[0] in ("same", "keep")


def _kept_orders(step: Step, actor: Fighter, pick: str) -> Sequence[Order]:
    """Return the standing orders that a pick keeps, or last round's that it repeats."""
    if pick.startswith("same"):
        return orders.of_last_round(actor)
    return form.standing(step, actor)[form.PLACES[int(pick.split("|")[1])]]


def _targets_of(attack: Draft | Order) -> tuple[int, ...]:
    return attack.targets if isinstance(attack, Draft) else tuple(at.target for at in attack.at)


def _as_draft(order: Order, targets: tuple[int, ...]) -> Draft:
    """Return the same attack on these targets, with no range."""
    return Draft(
        "attack",
        style=order.style,
        weapon=order.weapon,
        mode=order.mode,
        targets=targets,
        shots=(len(order.at),) if order.mode == "volley" else (),
        modifier=order.modifier,
        named=order.named,
        finish=order.finish,
    )


def _typed(step: Step, actor: Fighter, lines: Sequence[str]) -> list[Draft]:
    """Read the lines as orders. One that does not begin with an order is a special action."""
    marked = (line if _begins_an_order(step, actor, line) else f"special: {line}" for line in lines)
    try:
        return order_text.read(step, actor, "\n".join(marked))
    except (NoOrder, UnknownName) as error:
        # `kick the door open` cannot be told from an attack on a misspelt name.
        way = "If it is a special action, pick Special action in a menu, or begin with `special:`."
        raise type(error)(f"{error} {way}") from None


def _begins_an_order(step: Step, actor: Fighter, line: str) -> bool:
    try:
        order_text.read(step, actor, re.split(r"(?i)[,;]| and | then ", line)[0])
    except RuleError as error:
        return not isinstance(error, NoOrder)
    return True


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
    touched = _touched(step, actors, given, picks)
    claimed = {
        at.target
        for actor in actors
        for pick in filter(_keeps, picks)
        # One who has no orders to repeat is refused later, by name.
        if actor.stance.last_orders or pick.startswith("keep|")
        for order in _kept_orders(step, actor, pick)
        for at in order.at
    }
    return Answers(
        picks=tuple(picks),
        lines=tuple(lines),
        targets=tuple(targets),
        band=next(iter(new_bands or bands), None),
        new_targets=changes and bool(targets) and touched,
        new_band=changes and bool(new_bands),
        in_turn=len(actors) == 1 and not earlier,
        unclaimed=tuple(i for i in targets if i not in claimed),
        expected=tuple(targets) if not earlier and (touched or shown) else (),
    )


def _touched(
    step: Step, actors: Sequence[Fighter], given: dict[str, str], picks: Sequence[str]
) -> bool:
    """Tell whether the picked targets differ from those that the form opened on."""
    if "target" in given:
        return True
    carried = (pick.partition("|")[2] for pick in picks if pick.startswith("same|"))
    opened = next(carried, None) or form.ticks_mark(form.opening_ticks(step, actors))
    return form.ticks_mark(given.get("targets", "").splitlines()) != opened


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
