"""`/soak`: the choices that an incoming attack offers, and the GM's word on a blast."""

from collections.abc import Sequence

from engine.core.cards import Button, Card, bold
from engine.core.commands import Soak
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.core.panels import soak_all
from engine.core.text import dotted, plural
from engine.kit import blasts
from engine.systems.sr4 import areas, blows, budget, modifiers, pools
from engine.systems.sr4.dice import size
from engine.systems.sr4.events import hits
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import Blast, Blow, Decision, Fight, Question, Step, as_now

_LISTED = 6


def answer(step: Step, decision: Decision, command: Soak) -> None:
    blow = decision.payload.about
    if isinstance(blow, Blast):
        areas.explode(step, decision, command.choice or command.mods)
        return
    mods = modifiers.read(command.choice or command.mods, content=step.fight.content).only(
        "defence", "soak", "full defence", "edge on soak"
    )
    victim = step.fighter(blow.victim)
    defends = blows.defender(step.fight, victim, blow) is not None
    if "full defence" in mods.flags and not victim.stance.full_defence:
        if not blows.can_dodge(step.fight, victim, blow):
            raise RuleError(
                f"{victim.name} gets no defence against that, so full defence would not help."
            )
        budget.full_defence(step, victim.id)
    edge_on = "soak" if "edge on soak" in mods.flags else None
    if blow.direct and (edge_on or mods.soak):
        raise RuleError("A direct spell is not soaked. Edge and modifiers go on resisting it.")
    if pools.wants_edge(command.pool):
        edge_on = edge_on or ("defence" if defends else "soak")
    # One's own cover helps, where an attacker's word for it hinders.
    own = (t._replace(dice=abs(t.dice)) if t.label.endswith("cover") else t for t in mods.terms)
    plain = [*own, *pools.sight(victim, mods.visibility, step.fight.content)]
    chosen = blows.Answer(
        edge_on,
        [*mods.defence, *(plain if defends else ())],
        [*mods.soak, *(() if defends else plain)],
    )
    step.settle(decision)
    earlier = victim.stance.exchange
    kept = earlier.rolls if earlier and earlier.number == blow.number else {}
    if blow.attack:
        kept = {"attack": blow.attack}
    blows.resolve(step, blow, Rolls(step, kept, blow.number), chosen)


def ending(step: Step) -> None:
    """Grenades that are still in the air go off on target."""
    for blast in step.turn.grenades:
        step.ask(None, Question(about=blast))
    step.set_turn(step.turn.but(grenades=(), zones=(), closing=False))
    while step.fight.decisions:
        answer(step, step.fight.decisions[0], Soak())


def decision_card(fight: Fight, waiting: Sequence[Decision], view: View) -> Card:
    oldest = waiting[0]
    if isinstance(blast := oldest.payload.about, Blast):
        target = fight.fighters.get(blast.target or 0)
        thrower = view.name(as_now(fight, blast.thrower))
        at = f", thrown at {view.name(target)}" if target else ""
        return Card(
            title=f"{thrower}'s {blast.weapon.name} goes off{at}",
            lines=(f"GM: {blasts.HOW}",),
            tone="waiting",
            buttons=blasts.buttons(oldest.id, aimed=target is not None),
        )
    coming = [each for decision in waiting if isinstance(each := decision.payload.about, Blow)]
    victim = fight.fighters[blast.victim]
    known, defends = view.knows(victim), blows.defender(fight, victim, blast) is not None
    lines = [
        dotted(
            bold(b.harm.code) if known or b.attack else "Damage",
            hits(b.attack) if b.attack else None,
        )
        for b in coming[:_LISTED]
    ]
    word = "Defend" if defends and blast.melee else "Soak"
    buttons = [Button(label=word, verb="soak", ticket=oldest.id, primary=True)]
    if known:
        defence = size(blows.defence_terms(fight, victim, blast))
        soak = size(blows.soak_terms(victim, blast))
        lines.append(
            dotted(
                defends and f"Defence {plural(defence, 'die', 'dice')}",
                not blast.direct and f"Soak {plural(soak, 'die', 'dice')}",
                f"Edge {victim.edge}",
            )
        )
    if blows.can_dodge(fight, victim, blast) and not victim.stance.full_defence:
        lines.append(f"{word} uses your usual defence. Full defence adds Dodge for an action.")
        buttons.append(
            Button(label="Full defence", verb="choose", ticket=oldest.id, argument="full defence")
        )
    if known and victim.edge:
        if defends:
            buttons.append(
                Button(label="Edge on defence", verb="soak", ticket=oldest.id, argument="1")
            )
        if not blast.direct:
            buttons.append(
                Button(
                    label="Edge on soak", verb="choose", ticket=oldest.id, argument="edge on soak"
                )
            )
    if waiting[1:]:
        buttons.append(soak_all(fight, waiting))
    what = f"{len(waiting)} hits" if waiting[1:] else "an attack" if defends else "a hit"
    return Card(
        title=f"{view.name(victim)} must answer {what}",
        lines=tuple(lines),
        tone="waiting",
        buttons=tuple(buttons),
    )
