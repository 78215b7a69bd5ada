"""The form that `/declare` opens, and the orders that autocomplete offers."""

from collections.abc import Iterator, Sequence

from engine.core.cards import Form, Input, Option
from engine.core.text import dotted, plural
from engine.systems.mutant import orders
from engine.systems.mutant.events import order_text
from engine.systems.mutant.order_text import METRES
from engine.systems.mutant.sheet import Weapon
from engine.systems.mutant.state import Fighter, Step

_PLAIN = (
    Option(label="Aim", value="aim", about="1 action; the next must be the attack"),
    Option(label="Move", value="move", about="1 action"),
    Option(label="Take cover", value="cover", about="all actions"),
    Option(label="Special action", value="special", about="1 action; tell the GM what"),
    Option(label="Do nothing", value="wait"),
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


def orders_form(step: Step, actors: Sequence[Fighter]) -> Form:
    orders.check_begun(step.fight)
    actor, alone = actors[0], len(actors) == 1
    actor.check_standing()
    others = [f for f in step.fight.visible(step.view) if f.status == "up" and f not in actors]
    foes = [fighter for fighter in others if fighter.side != actor.side]
    ambush, held = any(foe.stance.surprised for foe in foes), actor.weapon()
    offered = [*_attacks(held, held.name if alone else "", ambush=ambush), *_PLAIN]
    offered += [Option(label="Reload", value="reload", about="1 action")] if held.ammo else []
    for spare in (w for w in actor.sheet.weapons if w != held and alone):
        offered += _attacks(spare, spare.name, ambush=ambush)
    same = (
        [Option(label="The same as last round", value="same")] if actor.stance.last_orders else []
    )
    last = next((o.at[0].target for o in actor.stance.last_orders if o.at), None)
    chosen = next((foe for foe in foes if foe.id == last), next(iter(foes), None))
    everyone = Option(
        label="All of them",
        value="*",
        about="for a volley or spray, or shared out",
        chosen=not alone,
    )
    targets = [
        *([everyone] if len(foes) > 1 else []),
        *(
            Option(
                label=f.name,
                value=f.name,
                about=f.health,
                chosen=f is chosen and (alone or len(foes) == 1),
            )
            for f in foes or others
        ),
    ]
    standing = "; ".join(
        order_text(orders.write(step.fight, o), step.view) for o in actor.stance.orders
    )
    left = actor.loaded(held)
    about = dotted(plural(actor.actions, "action"), left is not None and plural(left or 0, "round"))
    inputs = [
        Input(
            name="first",
            label="First",
            about=f"{about}. Replaces: {standing}" if standing and alone else about,
            options=(*same, *offered),
            required=True,
        ),
        Input(name="second", label="Then", options=tuple(offered)),
        Input(name="third", label="And then", options=tuple(offered)),
    ]
    if targets:
        bands = tuple(Option(label=band.capitalize(), value=band) for band in METRES)
        inputs.insert(0, Input(name="target", label="Target", options=tuple(targets)))
        inputs.append(
            Input(name="range", label="Range", about="As last time, or short", options=bands)
        )
    whose = actor.name if alone else plural(len(actors), "NPC")
    title = f"Round {step.turn.number}: {whose}"
    return Form(title=title, verb="declare", ticket=step.turn.ticket, inputs=tuple(inputs))
