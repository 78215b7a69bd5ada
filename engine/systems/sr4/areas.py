"""Suppressive fire and grenades."""

from engine.core.commands import Act
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names, key
from engine.core.notes import Did
from engine.core.text import plural, some_of
from engine.kit.blasts import placed
from engine.systems.sr4 import blows, pools
from engine.systems.sr4.events import Rolled, Side, hits
from engine.systems.sr4.gear import Harm, Weapon
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import (
    Blast,
    Blow,
    Decision,
    Evasion,
    Fight,
    Fighter,
    Question,
    Step,
    Test,
    Zone,
    as_now,
)

FLAT_RADIUS = 10
"""How far a blast reaches that does not weaken."""
BLAST = "The blast"


def zone(shooter: Fighter, threshold: int, harm: Harm) -> Zone:
    return Zone(shooter=shooter.who, hits=threshold, harm=harm)


def live_zones(fight: Fight) -> list[Zone]:
    """The fire stops when the shooter drops."""
    return [each for each in fight.turn.zones if fight.fighters[each.shooter.id].status == "up"]


def suppress(step: Step, new: Zone, rolls: Rolls, setting: str = "", *caught_in_it: int) -> None:
    others = (each for each in step.turn.zones if each.shooter.id != new.shooter.id)
    step.set_turn(step.turn.but(zones=(*others, new)))
    shooter = step.fighter(new.shooter.id)
    lasts = "Until their next action, whoever is in the open there must roll."
    step.emit(
        Rolled(
            title=f"{{}} lays suppressive fire: threshold {new.hits}",
            named=(shooter.who,),
            sides=(Side(who=shooter.who, roll=rolls.made["attack"]),),
            lines=some_of(setting or new.harm.code, shooter.status == "up" and lasts),
            zone=shooter.status == "up",
        )
    )
    rolls.remember(new.but(evasions=()))
    for fighter_id in dict.fromkeys(caught_in_it):
        _evade(step, step.fighter(fighter_id), new)


def suppress_anew(step: Step, rolls: Rolls) -> None:
    """Raise the threshold after Edge, and judge again everyone who has rolled against it."""
    attack = rolls.made["attack"]
    old = next(each for each in step.turn.zones if each.shooter.id == attack.by)
    new = old.but(hits=attack.hits)
    suppress(step, new, rolls)
    for evasion in old.evasions:
        victim = step.fight.fighters.get(evasion.roll.by)
        if victim is None or victim.status == "dead":
            continue
        if evasion.roll.hits < old.hits:
            _raise_threshold(step, victim, evasion.number, new.hits)
        else:
            _judge(step, new, Rolls(step, {"evasion": evasion.roll}, evasion.number))


def _raise_threshold(step: Step, victim: Fighter, number: int, threshold: int) -> None:
    """Make one who is already hit need the new threshold, should they spend Edge in turn."""
    for decision in step.fight.waiting_for(victim.id):
        if isinstance(blow := decision.payload.about, Blow) and blow.number == number:
            step.amend(decision, Question(about=blow.but(threshold=threshold)))
    exchange = victim.stance.exchange
    if exchange and exchange.number == number:
        raised = exchange.but(what=exchange.what.but(threshold=threshold))
        step.put(victim.with_stance(exchange=raised))


def caught(step: Step, fighter: Fighter, shooter: str | None) -> None:
    """Reaction + Edge against the shooter's hits. Who falls short soaks the weapon's base DV."""
    zones = [each for each in live_zones(step.fight) if each.shooter.id != fighter.id]
    if not zones:
        raise RuleError(f"There is no suppressive fire for {fighter.name} to be caught in.")
    named = Names.of("shooter", ((step.view.name(step.fighter(z.shooter.id)), z) for z in zones))
    fire = (
        named.find(shooter)
        if shooter and not named.exact(shooter)
        else named.exact(shooter or "") or zones[-1]
    )
    _evade(step, fighter, fire)


def _evade(step: Step, fighter: Fighter, fire: Zone) -> None:
    if fighter.stance.cover or fighter.status == "dead":
        step.emit(Did(who=fighter.who, how="is out of the line of fire"))
        return
    rolls, able = Rolls(step), fighter.person and fighter.status == "up"
    terms = [pools.attribute(fighter, "reaction"), pools.attribute(fighter, "edge")]
    rolls.roll("evasion", fighter, [*terms, *pools.hindrances(step.fight, fighter)] if able else [])
    evasion = Evasion(number=rolls.number, roll=rolls.made["evasion"])
    zones = (
        each.but(evasions=(*each.evasions, evasion)) if each.shooter == fire.shooter else each
        for each in step.turn.zones
    )
    step.set_turn(step.turn.but(zones=tuple(zones)))
    _judge(step, fire, rolls)


def _judge(step: Step, fire: Zone, rolls: Rolls) -> None:
    cause = "Suppressive fire"
    blow = Blow(
        number=rolls.number,
        victim=rolls.made["evasion"].by,
        harm=fire.harm,
        threshold=fire.hits,
        cause=cause,
        setting=f"{cause} · {fire.harm.code}",
    )
    if gets_clear(step, blow, rolls):
        rolls.remember(blow)
    else:
        blows.land(step, blow, rolls)


def evade_anew(step: Step, blow: Blow, rolls: Rolls) -> bool:
    """Keep an evasion that Edge has changed, and tell whether it now gets clear."""
    new = Evasion(number=blow.number, roll=rolls.made["evasion"])
    zones = (
        each.but(evasions=tuple(new if e.number == new.number else e for e in each.evasions))
        for each in step.turn.zones
    )
    step.set_turn(step.turn.but(zones=tuple(zones)))
    return gets_clear(step, blow, rolls)


def gets_clear(step: Step, blow: Blow, rolls: Rolls) -> bool:
    roll, who = rolls.made["evasion"], step.fighter(blow.victim).who
    safe = roll.hits >= blow.threshold
    title = f"{{}} {'gets clear of' if safe else 'is hit by'} the suppressive fire"
    side = Side(who=who, roll=roll, label=f"Needs {blow.threshold}", needed=blow.threshold)
    step.emit(Rolled(title=title, named=(who,), sides=(side,)))
    return safe


def throw(
    step: Step, thrower: Fighter, weapon: Weapon, target: Fighter | None, rolls: Rolls, setting: str
) -> None:
    blast = Blast(
        thrower=thrower.who,
        weapon=weapon,
        target=target.id if target else None,
        number=rolls.number,
    )
    step.set_turn(step.turn.but(grenades=(*step.turn.grenades, blast)))
    roll = rolls.made.pop("attack")
    step.emit(
        Rolled(
            title=f"{{}} throws a grenade{' at {}' * bool(target)}: {hits(roll)}",
            named=(thrower.who, *([target.who] if target else [])),
            sides=(Side(who=thrower.who, roll=roll),),
            lines=(setting, "It goes off when the Combat Turn ends. The GM rules on scatter."),
        )
    )
    rolls.made["test"] = roll
    rolls.remember(Test(name="Throwing Weapons"))


def ruling(step: Step, command: Act) -> bool:
    if key(command.name) != "blast":
        return False
    if not step.gm:
        raise NotAllowed("Only a GM can say who is caught in a blast.")
    if not (waiting := step.fight.waiting_for(None)):
        raise RuleError("No grenade has gone off. They do so when the Combat Turn ends.")
    explode(step, waiting[0], command.target)
    return True


def explode(step: Step, decision: Decision, text: str | None) -> None:
    """Unless the GM says who is how far off, it goes off at its target's feet."""
    blast = decision.payload.about
    assert isinstance(blast, Blast)
    victims, weapon = placed(step, text, blast.target), blast.weapon
    step.settle(decision)
    thrower = step.fight.fighters.get(blast.thrower.id)
    if thrower and thrower.stance.last_test == blast.number:
        pools.close_test(step, thrower.id)
    name = step.fight.view().name(as_now(step.fight, blast.thrower))
    caught_any = "" if victims else ", and catches nobody"
    step.emit(
        Did(
            who=blast.thrower.but(hidden=False, name=name),
            how=f"'s {weapon.name} goes off{caught_any}",
            tone="harm",
        )
    )
    for victim, metres in victims:
        harm = weapon.harm(0)
        dv = harm.dv - weapon.falloff * metres if weapon.falloff or metres <= FLAT_RADIUS else 0
        if dv <= 0 or victim.status == "dead":
            step.emit(Did(who=victim.who, how="is out of its reach"))
            continue
        rolls, harm = Rolls(step), harm.but(dv=dv)
        setting = f"{plural(metres, 'metre')} from the blast · {harm.code}, AP {harm.ap:+}"
        blows.land(
            step,
            Blow(number=rolls.number, victim=victim.id, harm=harm, setting=setting, cause=BLAST),
            rolls,
        )
