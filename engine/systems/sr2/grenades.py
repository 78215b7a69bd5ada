"""Scatter, and a blast that waits for the GM to place its victims."""

from engine.core.notes import Did
from engine.core.text import plural
from engine.kit.blasts import AS_IT_LANDED, placed
from engine.systems.sr2 import resistance
from engine.systems.sr2.events.harm import Resisted, Threatened
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.gear import Weapon
from engine.systems.sr2.state import Decision, Fighter, Hit, Step


def thrown(step: Step, thrower: Fighter, weapon: Weapon, target: Fighter, successes: int) -> Hit:
    count, _ = weapon.weapon_class.scatter
    return Hit(
        kind="grenade",
        attacker=thrower.who,
        successes=successes,
        code=weapon.damage,
        armor=step.rules.blast_armor,
        name=weapon.name,
        weapon=weapon,
        target=target.id,
        scatter=sum(step.dice.roll(count, 6)),
    )


def off_target(hit: Hit) -> int:
    assert hit.weapon is not None
    return max(0, hit.scatter - hit.successes * hit.weapon.weapon_class.scatter[1])


def lands(step: Step, hit: Hit, tests: Tests) -> None:
    metres = off_target(hit)
    where = f"{plural(metres, 'metre')} from its target" if metres else "on target"
    hit = hit.but(note=f"It lands {where} (scatter {hit.scatter} m).")
    step.ask(None, tests.note(hit.target or 0, hit))


def explode(step: Step, decision: Decision, text: str | None) -> None:
    """Unless the GM places anyone, it catches its target at the distance that it scattered."""
    grenade = resistance.with_attacker_now(step.fight, decision.payload)
    assert grenade.weapon is not None
    text = None if text == AS_IT_LANDED else text
    victims = placed(step, text, grenade.target)
    if not text:
        victims = [(victim, off_target(grenade)) for victim, _ in victims]
    step.settle(decision)
    if not victims and grenade.attacker:
        step.emit(Did(who=grenade.attacker, how=f"'s {grenade.name} catches nobody"))
    for victim, metres in victims:
        power = grenade.code.power - grenade.weapon.blast_falloff * metres
        if power <= 0 or victim.status == "dead":
            step.emit(Did(who=victim.who, how="is out of the blast's reach"))
            continue
        hit, tests = (
            grenade.but(
                kind="blast", code=grenade.code.but(power=power), weapon=None, gunfire=True
            ),
            Tests(step),
        )
        if result := resistance.land(step, step.fighter(victim.id), hit, tests):
            step.emit(Resisted(resistance=result))
        else:
            step.emit(Threatened(victim=victim.who, code=hit.code))
        tests.offer()
