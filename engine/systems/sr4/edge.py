"""`/spend`: every use of Edge but the one before a roll, which is `pool:1`."""

import re

from engine.core import effects
from engine.core.cards import Card, Menu, Option
from engine.core.commands import Spend
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import plural, shorten
from engine.systems.sr4 import (
    areas,
    blows,
    budget,
    casting,
    contests,
    dice,
    healing,
    initiative,
    pools,
)
from engine.systems.sr4 import rolls as plain
from engine.systems.sr4.dice import EdgeUse, Roll
from engine.systems.sr4.events import Standing, Stands, feats
from engine.systems.sr4.exchanges import helps, open_exchange
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.sheet import MOST_PASSES
from engine.systems.sr4.state import (
    Aid,
    Blow,
    Casting,
    Contest,
    Exchange,
    Fight,
    Fighter,
    Health,
    Step,
    Zone,
)

AFTER: dict[str, EdgeUse] = {"reroll": "reroll", "edge dice": "dice", "cancel glitch": "glitch"}
USES = {
    "reroll": (
        "roll the misses again",
        ["reroll misses", "reroll failures", "second chance", "edge"],
    ),
    "edge dice": (
        "add Edge dice, whose sixes roll again",
        ["add dice", "dice", "extra dice", "push"],
    ),
    "cancel glitch": ("it counts as no glitch", ["glitch", "negate glitch"]),
    "go first": ("in this pass if it has not begun, else in your next", ["first", "seize"]),
    "extra pass": ("one more pass in this Combat Turn", ["pass", "buy pass"]),
    "initiative": ("Edge dice on your next initiative roll", []),
    "dead man's trigger": (
        "one last action when you are down, even without Edge",
        ["trigger", "dmt", "last action"],
    ),
}
_SEVERITY = {"up": 0, "out": 1, "dead": 2}
_NAMES: Names[str] = Names("use of Edge")
for _name, (_, _aliases) in USES.items():
    _NAMES.add(_name, _name, _aliases)


def spend(step: Step, holder: Fighter | None, command: Spend) -> None:
    if command.target:
        raise RuleError("Edge is for oneself, so it takes no `target`. A GM names whose with `as`.")
    fighter = holder or _default(step)
    if not step.view.controls(fighter):
        raise NotAllowed(f"Only their player or a GM can spend {step.view.name(fighter)}'s Edge.")
    text = re.sub(r"^edge:? (?!dice)(?:to |on )?", "", command.what.lower())
    text = text.replace("summoning", "spell")
    role = re.search(r" (?:on |the )?(attack|defen[cs]e|soak|evasion|spell|drain)$", text)
    use = _NAMES.find(text[: role.start()] if role else text)
    if use in AFTER:
        _after_the_roll(step, fighter, AFTER[use], role[1].replace("nse", "nce") if role else None)
    elif not step.fight.open:
        raise RuleError("That use of Edge needs a fight.")
    elif use == "dead man's trigger":
        _trigger(step, fighter)
    else:
        how, changes = _on_the_turn(step, fighter, use)
        step.put(fighter := pools.pay_edge(step, fighter.id).with_stance(**changes))
        step.emit(
            Did(who=fighter.who, how=f"spends Edge {how}", secret_lines=(f"{fighter.edge} left",))
        )
        if use == "go first":
            initiative.reconsider(step)


def _default(step: Step) -> Fighter:
    """The caller's own fighter; for a GM, whoever is up."""
    up = [step.fighter(i) for i in step.turn.up] if step.gm else []
    if found := up or step.fight.owned_by(step.user):
        return found[0]
    raise RuleError("Whose Edge? Name a fighter with `as`, or `/init join` first.")


def _trigger(step: Step, fighter: Fighter) -> None:
    """Give one last action. It always works, and costs a point only of those who have one."""
    if not fighter.can_trigger:
        raise RuleError("Dead Man's Trigger is for someone who has just gone down, and works once.")
    cost = f"1 Edge spent, {fighter.edge - 1} left" if fighter.edge else "It needs no Edge."
    if fighter.edge:
        pools.pay_edge(step, fighter.id)
    pools.close_test(step, fighter.id)
    step.put(step.fighter(fighter.id).with_stance(free_action="last", triggered=True))
    how = "uses Dead Man's Trigger: one last action, now"
    way = "Take it with `/attack` or `/action`."
    step.emit(Did(who=fighter.who, how=how, lines=(way,), secret_lines=(cost,)))


def _on_the_turn(step: Step, fighter: Fighter, use: str) -> tuple[str, dict[str, object]]:
    stance = fighter.stance
    budget.check_able(fighter.with_stance(free_action=None))
    field, how = {
        "go first": ("goes_first", "to go first"),
        "extra pass": ("extra_pass", "on one more pass in this Combat Turn"),
        "initiative": ("edge_on_initiative", "on the next initiative roll"),
    }[use]
    if getattr(stance, field):
        raise RuleError(f"{fighter.name} has already spent Edge {how}.")
    if use == "extra pass" and (not step.turn.number or fighter.passes >= MOST_PASSES):
        raise RuleError(f"A pass is bought during a Combat Turn, and {MOST_PASSES} is the most.")
    bought = fighter.with_stance(**{field: True})
    if use == "extra pass" and not initiative.has_a_pass_left(step.fight, bought):
        raise RuleError(f"Pass {bought.passes} of this Combat Turn is already over.")
    if use == "extra pass" and not initiative.can_act(fighter):
        raise RuleError(f"{fighter.name} is away or has no initiative left, so a pass is no use.")
    if use == "initiative" and stance.fixed == "kept":
        raise RuleError(f"The GM has set {fighter.name}'s initiative, so it is not rolled.")
    if use == "go first" and fighter.id in step.turn.up:
        how += " in their next pass"
    return how, {field: True}


def _after_the_roll(step: Step, fighter: Fighter, use: EdgeUse, wanted: str | None) -> None:
    if not fighter.edge:
        raise RuleError(f"{fighter.name} has no Edge left. The GM refreshes it.")
    if (exchange := open_exchange(step.fight, fighter)) is None:
        raise Stale(
            f"{fighter.name} has no roll that is still open: "
            "it closes when anyone in it rolls again, is hurt or is healed, "
            "or when the fight moves past it."
        )
    own = [
        role
        for role, roll in exchange.rolls.items()
        if roll.by == fighter.id and wanted in (None, role)
    ]
    if not (roles := [role for role in own if helps(step.fight, exchange, role, use)]):
        spent = any(exchange.rolls[role].edge for role in own)
        raise RuleError(
            "A test takes one point of Edge, and that one has had it."
            if spent
            else "That could not improve the result of that roll, so no Edge is spent."
        )
    role = roles[0 if isinstance(exchange.what, Casting) else -1]
    pools.pay_edge(step, fighter.id)
    better = dice.with_edge(step.dice, exchange.rolls[role], use, fighter.sheet.attribute("edge"))
    if _backfires(step.fight, exchange, role, better):
        better = better.but(waived=better.hits - exchange.rolls[role].hits)
    several = exchange.what.outcomes if isinstance(exchange.what, Casting) else ()
    for outcome in filter(None, (exchange.outcome, *several)):
        victim = step.fighter(outcome.victim).with_condition(health=outcome.before)
        step.put(victim.with_stance(prone=outcome.was_prone))
    effects.count(step)
    step.rework(exchange.number, feats(fighter.who, exchange.rolls[role]))
    _anew(step, exchange, role, Rolls(step, exchange.rolls | {role: better}, exchange.number))


def _backfires(fight: Fight, exchange: Exchange, role: str, better: Roll) -> bool:
    """Tell whether more hits would leave the victim in a state that is worse for the spender.

    One hit can move the damage between Stun and Physical, and either track may be nearly full.
    """
    what, outcome = exchange.what, exchange.outcome
    if isinstance(what, Casting) and role == "spell":
        before = {each.victim: each.before for each in what.outcomes}
        dealt = (b for b in what.blows if what.answers[b.victim] and b.victim != what.caster)
        return any(
            _worsening(fight, b, what.answers[b.victim] | {"attack": better}, before[b.victim]) < 0
            for b in dealt
        )
    if not isinstance(what, Blow) or outcome is None:
        return False
    change = _worsening(fight, what, exchange.rolls | {role: better}, outcome.before)
    return change < 0 if role == "attack" else change > 0


def _worsening(fight: Fight, blow: Blow, rolls: dict[str, Roll], before: Health) -> int:
    """Return how much worse than now the victim would stand after these rolls."""
    boxes, stun = blows.damage_at(fight, blow, {name: roll.hits for name, roll in rolls.items()})
    victim = fight.fighters[blow.victim]
    anew = blows.hurt(victim.with_condition(health=before), boxes, stun=stun)
    return _SEVERITY[anew.status] - _SEVERITY[victim.status]


def _blow_anew(step: Step, blow: Blow, role: str, rolls: Rolls, *, resolved: bool) -> None:
    for decision in step.fight.waiting_for(blow.victim):
        if decision.payload.about.number == blow.number:
            step.settle(decision)
    if role == "evasion" and areas.evade_anew(step, blow, rolls):
        rolls.made.pop("soak", None)
        rolls.remember(blow)
        if resolved:
            step.emit(Stands(after=Standing.of(step.fighter(blow.victim))))
    elif resolved:
        blows.resolve(step, blow, rolls, blows.Answer())
    else:
        blows.land(step, blow, rolls)


def _anew(step: Step, exchange: Exchange, role: str, rolls: Rolls) -> None:
    what = exchange.what
    if isinstance(what, Blow):
        blow = what.but(attack=rolls.made.get("attack"))
        _blow_anew(step, blow, role, rolls, resolved=exchange.outcome is not None)
    elif isinstance(what, Casting):
        casting.anew(step, what, rolls)
    elif isinstance(what, Aid):
        healing.give(step, what, rolls)
    elif isinstance(what, Contest):
        contests.tally(step, what, rolls)
    elif isinstance(what, Zone):
        areas.suppress_anew(step, rolls)
    elif what == initiative.INITIATIVE:
        initiative.rerolled(step, rolls)
    else:
        plain.tell(step, what, rolls)


def options(fight: Fight, fighter: Fighter) -> list[Option]:
    found = []
    exchange = open_exchange(fight, fighter) if fighter.edge else None
    own = (
        {role: roll for role, roll in exchange.rolls.items() if roll.by == fighter.id}
        if exchange
        else {}
    )
    for role, roll in own.items():
        summons = role == "spell" and exchange and "spirit" in exchange.rolls
        which = f" {'summoning' if summons else role}" if len(own) > 1 else ""
        misses = sum(face < 5 for face in roll.faces)
        about = {
            "reroll": plural(misses, "die", "dice"),
            "edge dice": f"{fighter.sheet.attribute('edge')} more",
        }
        found += [
            Option(
                label=f"{name.capitalize()}{which and f':{which}'}",
                value=name + which,
                about=about.get(name, ""),
            )
            for name, use in AFTER.items()
            if exchange and helps(fight, exchange, role, use)
        ]
    if fighter.can_trigger and fight.open:
        found.append(Option(label="Dead Man's Trigger", value="trigger", about="one last action"))
    return found


def offer_card(fight: Fight, holder: Fighter) -> Card | None:
    exchange = holder.stance.exchange
    private = exchange and getattr(exchange.what, "private", False)
    if private or not (found := options(fight, holder)):
        return None
    cost = f"spend 1 Edge of {holder.edge}" if holder.edge else "one last action"
    prompt = f"{shorten(holder.name, 40)}: {cost}"
    return Card(
        title="",
        menus=(Menu(prompt=prompt, verb="spend", ticket=holder.offer, options=tuple(found)),),
    )
