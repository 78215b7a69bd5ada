"""`/attack`: one roll at one target; or suppressive fire, or a grenade."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from engine.core.commands import Attack
from engine.core.errors import RuleError
from engine.core.names import key
from engine.core.text import dotted, listing, number, plural
from engine.kit import ranges
from engine.systems.sr4 import areas, blows, budget, modifiers, pools
from engine.systems.sr4.dice import Term, size
from engine.systems.sr4.gear import (
    BULLETS,
    MODES,
    RANGE_DICE,
    UNARMED,
    USUAL_BULLETS,
    Harm,
    Mode,
    Weapon,
)
from engine.systems.sr4.modifiers import TABLE, Mods
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import Blow, Fight, Fighter, Step

SUPPRESSION = 20
SMARTLINK, LASER = 2, 1


@dataclass(frozen=True)
class Shot:
    """One weapon's part of an attack."""

    weapon: Weapon
    owner: int
    """The attacker, or the vehicle that it is mounted on."""
    bullets: int
    suppress: bool


@dataclass(frozen=True)
class Aimed:
    """A shot that is paid for, and not yet rolled."""

    shot: Shot
    terms: list[Term]
    edge: bool
    harm: Harm
    setting: str
    blow: Blow | None
    """None for fire at an area."""


def attack(step: Step, actors: Sequence[Fighter], command: Attack) -> None:
    names = step.fight.names_in(command.target, step.view) if command.target else []
    targets = [fighter.id for name in names for fighter in step.find_all(name)]
    shares = dict(zip((actor.id for actor in actors), cycle([i] for i in targets), strict=False))
    step.for_each(
        actors, lambda f: _attack(step, f, shares.get(f.id, []) if actors[1:] else targets, command)
    )


def _attack(step: Step, fighter: Fighter, ids: list[int], command: Attack) -> None:
    for aimed in declare(step, fighter, ids, command):
        step.dice.next_attack(fighter.id)
        rolls = Rolls(step)
        roll = rolls.roll("attack", fighter, aimed.terms, edge=aimed.edge)
        if aimed.blow:
            blows.land(step, aimed.blow.but(number=rolls.number, attack=roll), rolls)
        elif aimed.shot.suppress:
            zone = areas.zone(fighter, roll.hits, aimed.harm)
            areas.suppress(step, zone, rolls, aimed.setting, *ids)
        else:
            target = step.fighter(ids[0]) if ids else None
            areas.throw(step, fighter, aimed.shot.weapon, target, rolls, aimed.setting)


def declare(step: Step, fighter: Fighter, ids: list[int], command: Attack) -> Iterator[Aimed]:
    """One for each weapon."""
    if command.times not in (None, 1):
        raise RuleError("A pass holds one attack, in one roll. For two bullets, give `rounds:2`.")
    mods = modifiers.read(command.mods)
    budget.check_able(fighter)
    budget.check_begun(step, fighter)
    shots = _shots(step, fighter, command)
    first, targets = shots[0], list(map(step.fighter, ids))
    area = first.suppress or first.weapon.kind == "grenade"
    _check_targets(step, fighter, targets, area=area)
    if first.suppress and fighter.status != "up" and not targets:
        raise RuleError("A last burst leaves no fire behind. Name whom it catches as `target`.")
    if command.pool or mods.flags - {"unaware"} or mods.ammunition:
        step.typed_numbers_of(fighter)
    _check_mods(first.weapon, mods, area=area)
    fighter = budget.pay(step, fighter.id)
    target = next(iter(targets), None)
    for n, shot in enumerate(shots):
        terms = _terms(step, fighter, shot, mods, half=n if shots[1:] else None)
        named_cover = any(term.label.endswith("cover") for term in mods.terms)
        ranged = _range(step, fighter, shot.weapon, target, command.range)
        terms += ranged[:1] if named_cover else ranged
        reach, its_reach = _reach(fighter, shot.weapon, target)
        terms += [reach, *pools.last_die(fighter, [*terms, reach])]
        edge = pools.wants_edge(command.pool) and not n
        if not size(terms) and not edge:
            recoils = any(term.label == "recoil" and term.dice for term in terms)
            fewer = " Fewer `rounds` have less recoil." if recoils else ""
            # Edge before the roll goes to the first weapon only.
            alone = " `pool:1` rolls Edge alone." if fighter.edge and not n else ""
            raise RuleError(f"The modifiers leave {fighter.name} no dice.{fewer}{alone}")
        harm, setting = _use(step, fighter, shot, mods)
        blow = None
        if target and not area:
            blow = Blow(
                number=0,
                victim=target.id,
                harm=harm,
                attacker=fighter.who,
                setting=setting,
                melee=shot.weapon.melee,
                unaware="unaware" in mods.flags or fighter.stance.free_action == "unnoticed",
                defence=_on_the_defence(shot, target, mods, its_reach),
                barrier=mods.barrier,
            )
        yield Aimed(shot, terms, edge, harm, setting, blow)


def _on_the_defence(shot: Shot, target: Fighter, mods: Mods, reach: Term) -> tuple[Term, ...]:
    named = any(term.label == "target prone" for term in mods.defence)
    prone = shot.weapon.melee and target.stance.prone and not named
    burst = Term("wide burst", 1 - shot.bullets, True)
    terms = (*mods.defence, burst, reach, Term("prone", -2 * prone, True))
    return tuple(term for term in terms if term.dice)


def _check_mods(weapon: Weapon, mods: Mods, *, area: bool) -> None:
    mods.only(
        *(() if area else ("defence", "unaware", "barrier")),
        *(("laser", "smartlink", "ammunition") if weapon.modes else ()),
    )
    close = [term.label for term in mods.terms if term.label in ("charging", "friends in melee")]
    if close and not weapon.melee:
        raise RuleError(f"`{close[0]}` is for melee, and the {weapon.name} is no melee weapon.")


def _check_targets(step: Step, fighter: Fighter, targets: list[Fighter], *, area: bool) -> None:
    if len(targets) > 1 and not area:
        raise RuleError(
            "The house rules allow one target a pass. Name one, or use `mode:suppress`."
        )
    if not targets and not area:
        foes = (f.name for f in step.fight.foes(fighter.side, step.view))
        raise RuleError(f"Name a `target`: {listing(foes, 'or') or 'no foe is standing'}.")
    for target in targets:
        if target.id == fighter.id or target.status == "dead":
            raise RuleError(
                f"{target.name} is {'the attacker' if target.id == fighter.id else 'dead'}."
            )


def mounted(fight: Fight, fighter: Fighter) -> tuple[Weapon, ...]:
    vehicle = fight.fighters.get(fighter.stance.riding or 0)
    return vehicle.sheet.weapons if vehicle else ()


def weapons_named(fight: Fight, fighter: Fighter, text: str | None) -> list[Weapon]:
    more = mounted(fight, fighter)
    whole = not text or any(key(w.name) == key(text) for w in (*fighter.sheet.weapons, *more))
    names = [text] if whole or text is None else re.split(r" ?[,+&] ?| and ", text)
    weapons = [fighter.weapon(name, more) for name in names]
    if len(weapons) == 2 and weapons[0] == weapons[1] != UNARMED:
        twin = [w for w in fighter.sheet.weapons if w.name == f"{weapons[0].name} 2"]
        if not twin:
            raise RuleError(f"{fighter.name} has only one {weapons[0].name}.")
        weapons[1] = twin[0]
    return weapons


def _shots(step: Step, fighter: Fighter, command: Attack) -> list[Shot]:
    weapons, suppress = weapons_named(step.fight, fighter, command.weapon), suppresses(command)
    if len(weapons) > 2 or (
        weapons[1:] and (suppress or any(w.kind == "grenade" for w in weapons))
    ):
        raise RuleError("Two weapons at most, and neither for suppression nor as a grenade.")
    shots = []
    for weapon in weapons:
        owner = holder(step.fight, fighter, weapon)
        bullets = _bullets(owner, weapon, command)
        if weapon.ammo and (left := owner.loaded(weapon)) < bullets:
            has = f"has {plural(left, 'round')} left, not {bullets}" if left else "is empty"
            fewer = f" `rounds:{left}` fires what is left." if left and not suppress else ""
            raise RuleError(f"The {weapon.name} {has}.{fewer} `/action name:reload` is an action.")
        shots.append(Shot(weapon, owner.id, bullets, suppress))
    return shots


def holder(fight: Fight, fighter: Fighter, weapon: Weapon) -> Fighter:
    """Return whose ammunition a weapon uses: the fighter's, or their vehicle's."""
    vehicle = fight.fighters.get(fighter.stance.riding or 0)
    return vehicle if vehicle and weapon in vehicle.sheet.weapons else fighter


def suppresses(command: Attack) -> bool:
    return key(command.mode or "").startswith("supp")


def usual_bullets(owner: Fighter, weapon: Weapon, mode: str | None) -> int:
    """Count the bullets fired without `rounds`: the mode's usual number, or all that are left.

    Without a mode, a gun fires in its slowest.
    """
    slowest: Mode = min(weapon.modes, key=BULLETS.__getitem__) if weapon.modes else "SS"
    usual = USUAL_BULLETS[MODES.find(mode) if mode else slowest]
    return min(usual, owner.loaded(weapon) or usual)


def _bullets(owner: Fighter, weapon: Weapon, command: Attack) -> int:
    if not weapon.modes:
        if command.mode or command.rounds:
            raise RuleError(f"The {weapon.name} has no `mode` or `rounds`. Leave them out.")
        return 1
    if suppresses(command):
        if "FA" not in weapon.modes or command.rounds not in (None, str(SUPPRESSION)):
            raise RuleError(f"Suppressive fire takes a gun with FA, and {SUPPRESSION} bullets.")
        return SUPPRESSION
    mode = MODES.find(command.mode) if command.mode else max(weapon.modes, key=BULLETS.__getitem__)
    if mode not in weapon.modes:
        raise RuleError(
            f"The {weapon.name} has no {mode} mode. It fires {listing(weapon.modes, 'or')}."
        )
    bullets = number(command.rounds or usual_bullets(owner, weapon, command.mode), "`rounds`", 1)
    if bullets > BULLETS[mode]:
        raise RuleError(
            f"The house rules allow {plural(BULLETS[mode], 'bullet')} a pass in {mode}, not "
            f"{bullets}."
        )
    return bullets


def _terms(step: Step, fighter: Fighter, shot: Shot, mods: Mods, half: int | None) -> list[Term]:
    """Two weapons split the pool before modifiers. The first gets an odd die."""
    weapon = shot.weapon
    terms = pools.skill(fighter, weapon.uses if shot.owner == fighter.id else "gunnery")
    if half is not None:
        whole = size(terms)
        terms.append(Term("two weapons", (whole + 1 - half) // 2 - whole))
    seen = pools.visibility(step.fight, fighter, mods)
    if weapon.modes and half is None:
        laser = (weapon.laser or "laser" in mods.flags) and not any(
            TABLE.visibility[n].haze for n in seen
        )
        smart = (weapon.smartgun and fighter.sheet.smartlink) or "smartlink" in mods.flags
        terms.append(Term("smartlink", SMARTLINK) if smart else Term("laser", LASER * laser))
    recoil = max(0, shot.bullets - 1 - weapon.compensation) * (1 + weapon.weapon_class.heavy)
    return [
        *terms,
        Term("aim", 2 * fighter.stance.aim, True),
        Term("recoil", 0 if shot.suppress else -recoil),
        *mods.terms,
        *pools.sight(fighter, seen),
        *pools.hindrances(step.fight, fighter),
    ]


def _range(
    step: Step, fighter: Fighter, weapon: Weapon, target: Fighter | None, text: str | None
) -> list[Term]:
    if weapon.melee:
        if text and key(text) not in ("short", "melee", "0", "1"):
            raise RuleError(f"The {weapon.name} is a melee weapon, and takes no `range`.")
        return []
    kind = weapon.weapon_class
    scale = fighter.sheet.attribute("strength") if kind.by_strength else 1
    reach = {band: metres * scale for band, metres in zip(RANGE_DICE, kind.bands, strict=True)}
    known = fighter.stance.ranges.get(target.id if target else 0, "short")
    distance = ranges.read(text, RANGE_DICE) if text else known
    band = ranges.band_at(distance, reach, f"The {weapon.name}")
    if target and text:
        now = step.fighter(fighter.id)
        step.put(now.with_stance(ranges=now.stance.ranges | {target.id: distance}))
    covered = bool(target and target.stance.cover)
    return [
        Term(f"{band} range", RANGE_DICE[band], True),
        Term("target's cover", -2 * covered, True),
    ]


def _reach(fighter: Fighter, weapon: Weapon, target: Fighter | None) -> tuple[Term, Term]:
    """For the attack and for the defence. Only an NPC's pool changes, or else the attacker's."""
    longer = 0
    if weapon.melee and target and target.person:
        own = weapon.reach + (fighter.sheet.metatype == "troll")
        longer = own - target.weapon().reach - (target.sheet.metatype == "troll")
    on_defence = bool(target and target.npc and not fighter.npc)
    return Term("reach", 0 if on_defence else longer), Term("reach", -longer * on_defence)


def _use(step: Step, fighter: Fighter, shot: Shot, mods: Mods) -> tuple[Harm, str]:
    weapon, owner = shot.weapon, step.fighter(shot.owner)
    if weapon.ammo:
        step.put(owner := owner.with_loaded(weapon, owner.loaded(weapon) - shot.bullets))
    if weapon.kind != "grenade":
        step.put(step.fighter(fighter.id).with_stance(weapon=weapon.name))
    load = mods.ammunition or owner.condition.loads.get(weapon.name, weapon.loaded_with)
    harm = weapon.harm(fighter.sheet.attribute("strength"), load)
    return harm, dotted(
        fighter.shown(weapon.name),
        harm.code + (f", AP {harm.ap:+}" if harm.ap else ""),
        load != "regular" and load,
        plural(shot.bullets, "bullet")
        if shot.bullets > 1 or "BF" in weapon.modes or "FA" in weapon.modes
        else None,
        bool(weapon.ammo) and not fighter.npc and f"{owner.loaded(weapon)} left",
        any(term.label == "called shot" for term in mods.terms) and "called shot: the GM rules",
    )
