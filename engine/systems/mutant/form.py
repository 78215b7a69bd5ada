"""The form that `/declare` opens. `form_answers` reads what comes back.

Discord allows five inputs, so the targets and the range share a menu, and the last menu of actions
takes several. A standing order is an option that points to it, so that no detail of it can be lost.
"""

from collections.abc import Iterable, Iterator, Sequence
from zlib import crc32

from engine.core.cards import Form, Input, Option
from engine.core.text import dotted, plural
from engine.systems.mutant import orders
from engine.systems.mutant.events import order_text
from engine.systems.mutant.order_text import METRES
from engine.systems.mutant.sheet import Weapon
from engine.systems.mutant.state import Band, Fighter, Order, Step

EVERYONE = "*"
PLACES = (slice(0, 1), slice(1, 2), slice(2, 3), slice(3, 4), slice(4, None))
"""Which of the standing orders each option that keeps some points to."""
_MOST_OPTIONS = 25
_MOST_TARGETS = _MOST_OPTIONS - len(METRES) - 1

_AIM = Option(label="Aim", value="aim", about="1 action; the next must be the attack")
_RELOAD = Option(label="Reload", value="reload", about="1 action")
_PLAIN = (
    Option(label="Move", value="move", about="1 action"),
    Option(label="Move with every action left", value="move|all actions", about="1 action each"),
    Option(label="Special action", value="special", about="1 action; say what in the box below"),
    Option(label="Switch hands", value="switch hands", about="1 action"),
    Option(label="Take cover", value="cover", about="all actions"),
    Option(label="Do nothing", value="wait"),
)


def standing(step: Step, actor: Fighter) -> tuple[Order, ...]:
    """Return the orders that the form opens on. In live play it opens on none."""
    return actor.stance.orders if step.rules.resolve == "report" else ()


def fingerprint(step: Step, actors: Sequence[Fighter]) -> str:
    """Sum up the standing orders, to tell whether they changed while a form was open."""
    given = [
        (actor.id, order.model_dump_json(exclude_defaults=True))
        for actor in actors
        for order in standing(step, actor)
    ]
    return f"{crc32(repr(given).encode()):x}"


def opening_picks(step: Step, actors: Sequence[Fighter]) -> tuple[list[Fighter], Band | None]:
    """Return the targets of the standing orders, and the range if all their shots have the same."""
    given = [(actor, order) for actor in actors for order in standing(step, actor)]
    seen = {fighter.id: fighter for fighter in step.fight.visible(step.view)}
    targets = dict.fromkeys(i for _, order in given for i, _ in order.at if i in seen)
    bands = {
        band
        for actor, order in given
        if any(gun.name == order.weapon and not gun.melee for gun in actor.sheet.weapons)
        for _, band in order.at
    }
    return [seen[i] for i in targets][:_MOST_TARGETS], bands.pop() if len(bands) == 1 else None


def _likely_targets(actors: Sequence[Fighter], foes: Sequence[Fighter]) -> list[Fighter]:
    """Return last round's first target who still stands, or else the first foe in sight."""
    last = (i for actor in actors for order in actor.stance.last_orders for i, _ in order.at)
    again = [foe for i in last for foe in foes if foe.id == i]
    return (again or [foe for foe in foes if not foe.hidden])[:1]


def ticks_mark(values: Iterable[str]) -> str:
    """Sum up the targets among the values of the first menu, to tell whether they were touched."""
    targets = sorted(value for value in values if not value.startswith("range|"))
    return f"{crc32(repr(targets).encode()):x}"


def opening_ticks(step: Step, actors: Sequence[Fighter]) -> list[str]:
    """Return the values that the first menu opens on: the standing orders', or else a guess."""
    return [option.value for option in _targets(step, actors).options if option.chosen]


def _targets(step: Step, actors: Sequence[Fighter]) -> Input:
    actor, alone = actors[0], len(actors) == 1
    others = [f for f in step.fight.visible(step.view) if f.status == "up" and f not in actors]
    foes = [fighter for fighter in others if fighter.side != actor.side]
    chosen, chosen_band = opening_picks(step, actors)
    # Beside an attack on someone who is gone, a guess would come back as a change of target.
    guess = not any(order.at for each in actors for order in standing(step, each))
    everyone = guess and not alone and len(foes) > 1
    if guess and not everyone:
        chosen = _likely_targets(actors, foes)
    listed = {fighter.id: fighter for fighter in (*chosen, *foes, *others)}
    last = actor.stance.ranges if alone else {}
    options = [
        Option(
            label=f.name,
            value=f"at|{f.id}",
            about=dotted(
                f.health,
                f.side == actor.side and "ally",
                f.id in last and f"last at {last[f.id]} range",
            ),
            chosen=f in chosen,
        )
        for f in list(listed.values())[:_MOST_TARGETS]
    ]
    if len(foes) > 1:
        about = "for a volley or spray, or shared out"
        options.append(Option(label="All foes", value=EVERYONE, about=about, chosen=everyone))
    options += (
        Option(label=f"At {band} range", value=f"range|{band}", chosen=band == chosen_band)
        for band in METRES
    )
    return Input(
        name="targets",
        label="Targets and range",
        about="Attacks take the targets in turn. Without a range, it is as last time, or short",
        options=tuple(options),
        many=True,
    )


def _attacks(weapon: Weapon, name: str, *, ambush: bool) -> Iterator[Option]:
    """`name` is empty where each of several fighters uses their own weapon."""
    first = weapon.modes[0] if name else ""
    held = f": {name}" if name else ""

    def option(label: str, how: str, about: str) -> Option:
        return Option(label=label + held, value=f"attack|{how}|{name}", about=about)

    yield option("Attack", first, "1 action")
    yield option("Attack with every action left", f"{first} all actions", "1 action each")
    if weapon.melee:
        yield option("Focused attack", "focus", "2 actions; MST doubles or halves the damage")
    else:
        yield option("Controlled attack", f"controlled {first}", "2 actions; less range penalty")
    for mode in weapon.modes[1:]:
        yield option(mode.capitalize(), mode, f"1 action; {orders.ROUNDS.get(mode, 2)} rounds")
    yield option("Charge", f"charge {first}", "1 action: move and attack at half skill")
    if ambush:
        yield option("Ambush", f"ambush {first}", "2 actions; no penalty on the surprised")


def _actions(step: Step, actors: Sequence[Fighter]) -> list[Option]:
    actor, alone, held = actors[0], len(actors) == 1, actors[0].weapon()
    ambush = any(foe.stance.surprised for foe in step.fight.foes(actor.side, step.view))
    offered = [_AIM, *_attacks(held, held.name if alone else "", ambush=ambush)]
    if held.ammo:
        offered.append(_RELOAD)
    offered += _PLAIN
    for spare in (w for w in actor.sheet.weapons if w != held and alone):
        offered += _attacks(spare, spare.name, ambush=ambush)
    return offered


def _kept(step: Step, actors: Sequence[Fighter]) -> list[Option]:
    """Offer the standing orders as they are, each already picked."""
    options, mark = [], fingerprint(step, actors)
    for n, place in enumerate(PLACES):
        texts = dict.fromkeys(
            "; ".join(order_text(orders.write(step.fight, o), step.view) for o in given)
            for actor in actors
            if (given := standing(step, actor)[place])
        )
        if label := " / ".join(texts):
            about = "as ordered" if len(actors) == 1 else "as each was ordered"
            options.append(
                Option(label=f"Keep: {label}", value=f"keep|{n}|{mark}", about=about, chosen=True)
            )
    return options


def _fitted(options: Iterable[Option]) -> tuple[Option, ...]:
    return tuple({option.value: option for option in options}.values())[:_MOST_OPTIONS]


def orders_form(step: Step, actors: Sequence[Fighter]) -> Form:
    """Build the form, with the standing orders picked."""
    orders.check_begun(step.fight)
    actor, alone = actors[0], len(actors) == 1
    actor.check_standing()
    offered, kept = _actions(step, actors), _kept(step, actors)
    # The fight may move on while the form is open, so the option carries what it opened on.
    again = f"same|{ticks_mark(opening_ticks(step, actors))}"
    same = [Option(label="The same as last round", value=again)] if actor.stance.last_orders else []
    left = actor.loaded(actor.weapon())
    inputs = (
        _targets(step, actors),
        Input(
            name="first",
            label="First",
            about=dotted(
                plural(actor.actions, "action"), left is not None and plural(left or 0, "round")
            ),
            options=_fitted((*kept[:1], *same, *offered)),
        ),
        Input(name="second", label="Then", options=_fitted((*kept[1:2], *offered))),
        Input(
            name="third",
            label="And then",
            about="Pick one or more. They follow in the order of this list",
            options=_fitted((*kept[2:], *offered)),
            many=True,
        ),
        Input(
            name="words",
            label="Special action, or more orders",
            about="A line for each special action, like: pull the lever. Typed orders work too",
        ),
    )
    whose = actor.name if alone else plural(len(actors), "NPC")
    title = f"Round {step.turn.number}: {whose}"
    return Form(title=title, verb="declare", ticket=step.turn.ticket, inputs=inputs)
