"""Melee: an opposed test that the defender can win."""

import re
from collections.abc import Sequence

from engine.core.commands import Attack, Soak
from engine.core.errors import RuleError
from engine.core.text import dotted, some_of
from engine.kit import attacks
from engine.kit.sheets import named
from engine.systems.sr2 import actions, budget, modifiers, pool, resistance, skills
from engine.systems.sr2.budget import Deed
from engine.systems.sr2.damage import DamageCode
from engine.systems.sr2.dice import Term
from engine.systems.sr2.events.harm import Resisted
from engine.systems.sr2.events.rolls import Side, Tested
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.gear import Weapon
from engine.systems.sr2.modifiers import Mods, Visibility
from engine.systems.sr2.skills import Rating
from engine.systems.sr2.state import Fight, Fighter, Hit, Step

BASE = Term(label="base", value=4, plain_to_see=True)
MOST_FOR_NUMBERS = 4
KINDS: tuple[modifiers.Kind, ...] = ("melee", "visibility", "vision", "karma")


def guard(fighter: Fighter) -> Weapon:
    """What they defend with."""
    return fighter.held if fighter.held.melee else fighter.sheet.bare_hands


def rating(fighter: Fighter, weapon: Weapon) -> Rating:
    """Without the weapon's skill, Unarmed Combat."""
    if fighter.sheet.vehicle and weapon == fighter.sheet.bare_hands:
        return Rating("melee", 0, 0)
    own = fighter.sheet.skill_for(weapon)
    return skills.of_weapon(fighter.sheet, own if own in fighter.sheet.skills else "unarmed combat")


def _circumstances(weapon: Weapon) -> tuple[str, ...]:
    return ("melee", "unarmed") if weapon.of_the_body else ("melee",)


def attack_rating(fighter: Fighter, weapon: Weapon, target: Fighter | None) -> Rating:
    own = rating(fighter, weapon)
    return skills.in_an_attack(own, fighter, weapon, target, _circumstances(weapon))


def guard_rating(defender: Fighter) -> Rating:
    """Return the dice of a defence, which is as much an attack as the blow that it meets."""
    weapon = guard(defender)
    return skills.in_an_attack(
        rating(defender, weapon), defender, weapon, None, _circumstances(weapon)
    )


def _reach(fighter: Fighter, weapon: Weapon) -> int:
    return weapon.reach + (fighter.sheet.metatype == "troll")


def _terms(
    fighter: Fighter, weapon: Weapon, own: Rating, foe: Fighter, theirs: Weapon, mods: Mods
) -> list[Term]:
    """Visibility counts half, but for full darkness."""
    eyes = fighter.sheet.eyes
    seen = ((r.name, r.seen_with(eyes)) for r in mods.rows if isinstance(r, Visibility))
    found = [
        Term(label="reach", value=_reach(foe, theirs) - _reach(fighter, weapon), plain_to_see=True),
        Term(
            label="opponent prone",
            value=mods.value("opponent prone") * foe.stance.prone,
            plain_to_see=True,
        ),
        *(Term(label=name, value=n if name == "full darkness" else n // 2) for name, n in seen),
        *mods.numbers,
        *skills.wound_terms(fighter),
        *own.terms,
    ]
    return [BASE, *(term for term in found if term.value)]


def _numbers(mods: Mods, friends: int) -> int:
    """What the attacker's TN gets for being outnumbered. The defender's gets the opposite."""
    net = mods.count("foes in melee") - (mods.count("friends in melee") or friends)
    return max(-MOST_FOR_NUMBERS, min(MOST_FOR_NUMBERS, net))


def _named(**values: int) -> list[Term]:
    return [
        Term(label=name.replace("_", " "), value=n, plain_to_see=True)
        for name, n in values.items()
        if n
    ]


def defence_terms(fight: Fight, defender: Fighter, hit: Hit) -> list[Term]:
    assert hit.attacker is not None
    assert hit.weapon is not None
    given = modifiers.in_fight(fight, hit.note, KINDS)
    seen: dict[modifiers.Row, int] = {
        r: n for r, n in given.rows.items() if isinstance(r, Visibility)
    }
    shared = Mods(seen, table=given.table)
    mods = modifiers.with_effects(shared, fight.effects_on(defender.id))
    attacker = fight.fighters.get(hit.attacker.id, defender.with_stance(prone=False))
    return [
        *_terms(defender, guard(defender), guard_rating(defender), attacker, hit.weapon, mods),
        *_named(
            numbers=-_numbers(given, hit.friends),
            superior_position=given.value("superior position") * given.count("inferior position"),
        ),
    ]


def attack(
    step: Step, attacker: Fighter, targets: Sequence[Fighter], command: Attack, friends: int = 0
) -> None:
    """Strike for one Complex Action, with +2 for each further target.

    `friends` strike at the same target together, and count unless `mods` gives their number.
    """
    weapon = attacker.weapon(command.weapon)
    if command.mode or command.rounds or command.range or command.times not in (None, 1):
        raise RuleError(
            f"{weapon.name} is melee: one Complex Action, with no `mode`, `rounds`, `range` or "
            "`times`."
        )
    budget.check_turn(step, attacker)
    budget.check_ready(step, attacker)
    pools = attacks.each(command.pool, "pool", len(targets), str)
    drawn = attacker.stance.weapon in (None, weapon.name) or weapon.kind == "unarmed"
    deeds = [
        *([] if drawn else [actions.deed("ready weapon", attacker, None)]),
        Deed("melee attack", "Complex"),
    ]
    attacker, ruling = budget.pay(step, attacker, deeds)
    step.put(
        attacker.with_stance(
            aim=0,
            called_shot=False,
            weapon=attacker.stance.weapon
            if weapon == attacker.sheet.bare_hands and attacker.sheet.weapons
            else weapon.name,
        )
    )
    wasted = attacker.stance.called_shot and "no called shot in melee"
    given = modifiers.typed_in(step, command.mods, KINDS)
    if command.pool:
        step.typed_numbers_of(attacker)
    tests = Tests(step)
    for n, target in enumerate(targets):
        attacker, target, tests.shot = (
            step.fighter(attacker.id),
            step.fighter(target.id),
            n and n + 1,
        )
        if attacker.status != "up":
            break
        skill, mods = (
            attack_rating(attacker, weapon, target),
            modifiers.with_effects(given, step.fight.effects_on(attacker.id)),
        )
        attacker, pool_dice = pool.spend_on_test(attacker, pools[n], skill.pool_limit, skill.name)
        step.put(attacker)
        terms = [
            *_terms(attacker, weapon, skill, target, guard(target), mods),
            *_named(
                numbers=_numbers(given, friends),
                superior_position=given.value("superior position")
                * given.count("superior position"),
                further_target=given.value("further target") * n,
                opponent_prone=given.value("opponent prone")
                * given.count("opponent prone")
                * (not target.stance.prone),
            ),
        ]
        step.dice.next_attack(attacker.id)
        test = tests.roll(
            "attack",
            attacker.id,
            terms,
            skill.dice,
            pool_dice,
            given.total("karma"),
            because=skill.because,
        )
        step.emit(
            Tested(
                title="{} strikes at {}",
                named=(attacker.who, target.who),
                lines=(
                    dotted(attacker.shown(weapon.name), wasted, ruling and f"GM's call: {ruling}"),
                ),
                secret_lines=some_of(_power(attacker, weapon)),
                sides=(Side(who=attacker.who, test=test),),
            )
        )
        hit = swing(attacker, weapon, command, test.successes)
        engage(step, target, hit.but(friends=friends, note=given.stock_rows()), tests)
    tests.offer()


def swing(attacker: Fighter, weapon: Weapon, command: Attack, successes: int) -> Hit:
    return Hit(
        kind="melee",
        attacker=attacker.who,
        successes=successes,
        code=code_of(attacker, weapon),
        armor="impact",
        name=attacker.shown(weapon.name),
        weapon=weapon,
        note=command.mods or "",
    )


def defence_dice(defender: Fighter) -> int:
    return guard_rating(defender).dice * (defender.status == "up")


def wins(attack: int, defence: int) -> bool:
    """A tie goes to the attacker, unless both miss."""
    return attack >= max(1, defence)


def code_of(fighter: Fighter, weapon: Weapon) -> DamageCode:
    code = weapon.code(fighter.sheet.strength)
    return code.but(
        power=max(1, code.power + fighter.sheet.bonus("damage", _circumstances(weapon)))
    )


def _power(fighter: Fighter, weapon: Weapon) -> str:
    """Say what traits and effects add to a blow's Power, if anything."""
    strength = fighter.sheet.sources("strength") if weapon.by_strength else []
    found = named((*strength, *fighter.sheet.bonuses("damage", _circumstances(weapon))))
    return found and f"Power {code_of(fighter, weapon).power} ({found})"


def engage(step: Step, defender: Fighter, hit: Hit, tests: Tests) -> None:
    hit = tests.note(defender.id, hit)
    if not tests.kept("defence", defender.id) and resistance.must_wait(step, defender, hit):
        step.ask(defender, hit)
    else:
        defend(step, defender, hit, tests, Soak())


def defend(step: Step, defender: Fighter, hit: Hit, tests: Tests, command: Soak) -> None:
    """On full defence the pool is kept for resistance, where it can make a clean miss."""
    assert hit.attacker is not None
    assert hit.weapon is not None
    text, count = re.subn(r"(?i)full defen[cs]e", "", command.choice or command.mods or "")
    full = bool(count) or hit.can_miss
    tests.hits[-1] = (defender.id, tests.hits[-1][1].but(can_miss=full))
    weapon, given = guard(defender), modifiers.typed_in(step, text, modifiers.ONLY_KARMA)
    skill, test = guard_rating(defender), tests.kept("defence", defender.id)
    if test is None:
        defender, pool_dice = pool.spend_on_test(
            defender, None if full else command.pool, skill.pool_limit, skill.name
        )
        step.put(defender)
        terms = [*defence_terms(step.fight, defender, hit), *given.numbers]
        own = defence_dice(defender)
        test = tests.roll(
            "defence",
            defender.id,
            terms,
            own,
            pool_dice,
            given.total("karma"),
            because=skill.because,
        )
    attacker, net = step.fight.fighters.get(hit.attacker.id), hit.successes - test.successes
    won = wins(hit.successes, test.successes)
    counters = net < 0 and not full and attacker is not None and attacker.status != "dead"
    verdict = (
        "{} wins the exchange"
        if won or counters
        else "{} fends it off"
        if net
        else "{} and the attacker both miss"
    )
    step.emit(
        Tested(
            title="{}: {} against {}".format(
                verdict, *sorted((hit.successes, test.successes), reverse=True)
            ),
            named=(hit.attacker if won else defender.who, defender.who),
            lines=(
                dotted(
                    f"{defender.name}'s defence" if not defender.hidden else "Defence",
                    defender.shown(weapon.name),
                    full and "full defence",
                    won and not net and "a tie goes to the attacker",
                ),
            ),
            sides=(Side(who=defender.who, test=test),),
        )
    )
    if won:
        left = step.fighter(defender.id).pool
        saved = pool.read(command.pool or ("all" if command.choice else None), left) * full
        strength = attacker.sheet.strength if attacker else 0
        _wound(
            step,
            defender.id,
            blow(hit, hit.weapon, hit.code, net, strength).but(can_miss=full),
            tests,
            saved,
        )
    elif counters and attacker:
        back = blow(hit, weapon, code_of(defender, weapon), -net, defender.sheet.strength)
        _wound(step, attacker.id, back.but(attacker=defender.who, successes=test.successes), tests)


def blow(hit: Hit, weapon: Weapon, code: DamageCode, net: int, strength: int) -> Hit:
    return hit.but(
        kind="blow",
        code=code.but(level=code.level.raised(net // 2)),
        armor="half impact" if weapon.halves_armor else "impact",
        knockdown=strength,
        weapon=weapon,
        can_miss=False,
    )


def _wound(step: Step, loser: int, hit: Hit, tests: Tests, pool_dice: int = 0) -> None:
    step.emit(
        Resisted(resistance=resistance.resist(step, step.fighter(loser), hit, tests, pool_dice))
    )
