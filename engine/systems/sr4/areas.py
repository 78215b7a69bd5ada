"""Suppressive fire and grenades."""

from engine.core.blasts import placed
from engine.core.commands import Act
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names, key
from engine.core.notes import Did
from engine.core.text import plural
from engine.systems.sr4 import blows, pools
from engine.systems.sr4.events import Rolled, Side, hits
from engine.systems.sr4.gear import Harm, Weapon
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import Blast, Blow, Decision, Fight, Fighter, Step, Test, Zone

FLAT_RADIUS = 10
"""How far a blast reaches that does not weaken."""


def zone(shooter: Fighter, threshold: int, harm: Harm) -> Zone:
    return Zone(shooter=shooter.who, hits=threshold, harm=harm)


def live_zones(fight: Fight) -> list[Zone]:
    """The fire stops when the shooter drops."""
    return [each for each in fight.turn.zones if fight.fighters[each.shooter.id].status == "up"]


def suppress(step: Step, new: Zone, rolls: Rolls, setting: str = "", *caught_in_it: int) -> None:
    others = (each for each in step.turn.zones if each.shooter.id != new.shooter.id)
    step.set_turn(step.turn.but(zones=(*others, new)))
    step.emit(
        Rolled(
            title=f"{{}} lays suppressive fire: threshold {new.hits}",
            named=(new.shooter,),
            sides=(Side(who=new.shooter, roll=rolls.made["attack"]),),
            lines=(
                setting or new.harm.code,
                "Until their next action, whoever is in the open there must roll.",
            ),
            zone=True,
        )
    )
    rolls.remember(new, *caught_in_it)


def caught(step: Step, fighter: Fighter, shooter: str | None) -> None:
    """Reaction + Edge against the shooter's hits. Who falls short soaks the weapon's base DV."""
    zones = [each for each in live_zones(step.fight) if each.shooter.id != fighter.id]
    if not zones:
        raise RuleError(f"There is no suppressive fire for {fighter.name} to be caught in.")
    named = Names.of("shooter", ((step.view.name(z.shooter), z) for z in zones))
    fire = (
        named.find(shooter)
        if shooter and not named.exact(shooter)
        else named.exact(shooter or "") or zones[-1]
    )
    if fighter.stance.cover or fighter.status == "dead":
        step.emit(Did(who=fighter.who, how="is out of the line of fire"))
        return
    rolls, able = Rolls(step), fighter.person and fighter.status == "up"
    terms = [pools.attribute(fighter, "reaction"), pools.attribute(fighter, "edge")]
    rolls.roll("evasion", fighter, [*terms, *pools.hindrances(step.fight, fighter)] if able else [])
    cause = "Suppressive fire"
    blow = Blow(number=rolls.number, victim=fighter.id, harm=fire.harm, threshold=fire.hits)
    if not gets_clear(step, blow, rolls):
        blows.land(step, blow.but(cause=cause, setting=f"{cause} · {fire.harm.code}"), rolls)


def gets_clear(step: Step, blow: Blow, rolls: Rolls) -> bool:
    roll, who = rolls.made["evasion"], step.fighter(blow.victim).who
    safe = roll.hits >= blow.threshold
    title = f"{{}} {'gets clear of' if safe else 'is hit by'} the suppressive fire"
    side = Side(who=who, roll=roll, label=f"Needs {blow.threshold}")
    step.emit(Rolled(title=title, named=(who,), sides=(side,)))
    return safe


def throw(
    step: Step, thrower: Fighter, weapon: Weapon, target: Fighter | None, rolls: Rolls, setting: str
) -> None:
    blast = Blast(thrower=thrower.who, weapon=weapon, target=target.id if target else None)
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
    caught_any = "" if victims else ", and catches nobody"
    step.emit(
        Did(
            who=blast.thrower.but(hidden=False, name=step.fight.view().name(blast.thrower)),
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
            Blow(
                number=rolls.number, victim=victim.id, harm=harm, setting=setting, cause="The blast"
            ),
            rolls,
        )
