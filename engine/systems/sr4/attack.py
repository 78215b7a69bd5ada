"""`/attack`: one roll at one target; or suppressive fire, or a grenade."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from engine.core.commands import Attack
from engine.core.errors import RuleError
from engine.core.names import key
from engine.core.text import dotted, listing, number, plural
from engine.kit import attacks, ranges
from engine.kit.sheets import Bonus, named
from engine.systems.sr4 import areas, blows, budget, drones, modifiers, pools
from engine.systems.sr4.dice import Term, size
from engine.systems.sr4.gear import (
    BULLETS,
    MODES,
    RANGE_DICE,
    USUAL_BULLETS,
    Band,
    Harm,
    Mode,
    Weapon,
)
from engine.systems.sr4.modifiers import SITUATIONS, VISIBILITY, Mods
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.sheet import SPECIALISED
from engine.systems.sr4.state import Blow, Fight, Fighter, Step

SUPPRESSION = 20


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


@dataclass(frozen=True)
class _Move:
    """The options of an `/attack`, as values."""

    weapon: str | None
    mode: Mode | None
    suppress: bool
    rounds: int | None
    distance: int | Band | None
    edge: bool
    mods: Mods


def _read(step: Step, command: Attack) -> _Move:
    if command.times not in (None, 1):
        raise RuleError("A pass holds one attack, in one roll. For two bullets, give `rounds:2`.")
    distance = "0" if key(command.range or "") in ("melee", "meleerange") else command.range
    return _Move(
        weapon=command.weapon,
        mode=MODES.find(command.mode) if command.mode and not suppresses(command) else None,
        suppress=suppresses(command),
        rounds=number(command.rounds, "`rounds`", 1) if command.rounds else None,
        distance=ranges.read(distance, RANGE_DICE) if distance else None,
        edge=pools.wants_edge(command.pool),
        mods=modifiers.read(command.mods, content=step.fight.content),
    )


def attack(step: Step, actors: Sequence[Fighter], command: Attack) -> None:
    targets = attacks.targets(step, command.target, groups=True)
    shares, move = attacks.shares(actors, [target.id for target in targets]), _read(step, command)
    step.for_each(actors, lambda actor: _attack(step, actor, shares[actor.id], move))
    attacks.name_spared(step, len(actors), targets)


def _attack(step: Step, fighter: Fighter, ids: list[int], move: _Move) -> None:
    for aimed in _declare(step, fighter, ids, move):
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
    """Pay for an attack, and yield a shot for each weapon."""
    return _declare(step, fighter, ids, _read(step, command))


def _declare(step: Step, fighter: Fighter, ids: list[int], move: _Move) -> Iterator[Aimed]:
    mods = move.mods
    budget.check_able(fighter)
    budget.check_begun(step, fighter)
    if fighter.dropped and not move.weapon and not fighter.wielded:
        raise RuleError(
            f'{fighter.name} has dropped the {fighter.dropped[-1]}. `/action name:"pick up"` takes '
            "it, or name another `weapon`."
        )
    shots = _shots(step, fighter, move)
    if not fighter.person and any(shot.weapon.bare_hands for shot in shots):
        raise RuleError(f"{fighter.name} is a vehicle, and attacks only with a weapon.")
    first, targets = shots[0], list(map(step.fighter, ids))
    area = first.suppress or first.weapon.kind == "grenade"
    _check_targets(step, fighter, targets, area=area)
    if first.suppress and fighter.status != "up" and not targets:
        raise RuleError("A last burst leaves no fire behind. Name whom it catches as `target`.")
    if move.edge or mods.flags - {"unaware"} or mods.ammunition:
        step.typed_numbers_of(fighter)
    _check_mods(first.weapon, mods, area=area)
    fighter = budget.pay(step, fighter.id)
    target = next(iter(targets), None)
    for n, shot in enumerate(shots):
        terms = _terms(step, fighter, shot, mods, half=n if shots[1:] else None)
        named_cover = any(term.label.endswith("cover") for term in mods.terms)
        ranged = _range(step, fighter, shot.weapon, target, move.distance)
        terms += ranged[:1] if named_cover else ranged
        when = _circumstances(shot.weapon, ranged)
        terms += pools.named(fighter.sheet.bonuses("attack", when))
        reach, its_reach = _reach(fighter, shot.weapon, target)
        terms += [reach, *pools.last_die(fighter, [*terms, reach])]
        edge = move.edge and not n
        if not size(terms) and not edge:
            recoils = any(term.label == "recoil" and term.dice for term in terms)
            fewer = " Fewer `rounds` have less recoil." if recoils else ""
            # Edge before the roll goes to the first weapon only.
            alone = " `pool:1` rolls Edge alone." if fighter.edge and not n else ""
            raise RuleError(f"The modifiers leave {fighter.name} no dice.{fewer}{alone}")
        harm, setting = _use(step, fighter, shot, mods, fighter.sheet.bonuses("damage", when))
        blow = None
        if target and not area:
            blow = Blow(
                number=0,
                victim=target.id,
                harm=harm,
                attacker=fighter.who,
                setting=setting,
                melee=shot.weapon.melee,
                when=when,
                unaware="unaware" in mods.flags or fighter.stance.free_action == "unnoticed",
                defence=_on_the_defence(step, shot, target, mods, its_reach),
                barrier=mods.barrier,
            )
        yield Aimed(shot, terms, edge, harm, setting, blow)


def _circumstances(weapon: Weapon, ranged: list[Term]) -> tuple[str, ...]:
    if weapon.melee:
        return ("melee", "unarmed") if weapon.kind == "unarmed" else ("melee",)
    return "ranged", ranged[0].label


def _on_the_defence(
    step: Step, shot: Shot, target: Fighter, mods: Mods, reach: Term
) -> tuple[Term, ...]:
    typed = any(term.label == "target prone" for term in mods.defence)
    prone = shot.weapon.melee and target.stance.prone and not typed
    burst = Term("wide burst", 1 - shot.bullets, True)
    lying = step.fight.content[SITUATIONS].rows["target prone"].defence
    terms = (*mods.defence, burst, reach, Term("prone", lying * prone, True))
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
        raise attacks.no_target(step, fighter)
    for target in targets:
        attacks.check_target(fighter, target)


def mounted(fight: Fight, fighter: Fighter) -> tuple[Weapon, ...]:
    vehicle = fight.fighters.get(fighter.stance.riding or 0)
    return vehicle.sheet.weapons if vehicle else ()


def weapons_named(fight: Fight, fighter: Fighter, text: str | None) -> list[Weapon]:
    more = mounted(fight, fighter)
    if not text:
        return [fighter.weapon(None, more)]
    carried = [weapon.name for weapon in (*fighter.sheet.weapons, *more)]
    names = attacks.one_or_two(text, carried, lambda name: fighter.weapon(name, more).name)
    return [fighter.weapon(name, more) for name in names]


def _shots(step: Step, fighter: Fighter, move: _Move) -> list[Shot]:
    weapons, suppress = weapons_named(step.fight, fighter, move.weapon), move.suppress
    if len(weapons) > 1 and (suppress or any(w.kind == "grenade" for w in weapons)):
        raise RuleError("Suppressive fire and grenades take one weapon, not two.")
    shots = []
    for weapon in weapons:
        owner = holder(step.fight, fighter, weapon)
        bullets = _bullets(owner, weapon, move)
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


def _bullets(owner: Fighter, weapon: Weapon, move: _Move) -> int:
    if not weapon.modes:
        if move.mode or move.suppress or move.rounds:
            raise RuleError(f"The {weapon.name} has no `mode` or `rounds`. Leave them out.")
        return 1
    if move.suppress:
        if "FA" not in weapon.modes or move.rounds not in (None, SUPPRESSION):
            raise RuleError(f"Suppressive fire takes a gun with FA, and {SUPPRESSION} bullets.")
        return SUPPRESSION
    mode = move.mode or max(weapon.modes, key=BULLETS.__getitem__)
    if mode not in weapon.modes:
        raise RuleError(
            f"The {weapon.name} has no {mode} mode. It fires {listing(weapon.modes, 'or')}."
        )
    bullets = move.rounds or usual_bullets(owner, weapon, move.mode)
    if bullets > BULLETS[mode]:
        raise RuleError(
            f"The house rules allow {plural(BULLETS[mode], 'bullet')} a pass in {mode}, not "
            f"{bullets}."
        )
    return bullets


def _terms(step: Step, fighter: Fighter, shot: Shot, mods: Mods, half: int | None) -> list[Term]:
    """Two weapons split the pool before modifiers. The first gets an odd die."""
    weapon = shot.weapon
    skill = weapon.uses if shot.owner == fighter.id else "gunnery"
    terms = pools.skill(fighter, skill) if fighter.person else drones.attack(step.fight, fighter)
    content = step.fight.content
    special = fighter.sheet.specialisations.get(skill)
    typed = any(term.label == "specialisation" for term in mods.terms)
    if special and weapon.is_one_of(special) and not typed:
        terms.append(Term(special.title(), SPECIALISED))
    if half is not None:
        whole = size(terms)
        terms.append(Term("two weapons", (whole + 1 - half) // 2 - whole))
    seen = pools.visibility(step.fight, fighter, mods)
    if weapon.modes and half is None:
        laser = (weapon.laser or "laser" in mods.flags) and not any(
            step.fight.content[VISIBILITY].rows[n].haze for n in seen
        )
        smart = (weapon.smartgun and fighter.sheet.smartlink) or "smartlink" in mods.flags
        sight = "smartlink" if smart else "laser"
        terms.append(Term(sight, modifiers.sight_dice(sight, content) if smart or laser else 0))
    recoil = max(0, shot.bullets - 1 - weapon.compensation) * (1 + weapon.weapon_class.heavy)
    return [
        *terms,
        Term("aim", 2 * fighter.stance.aim, True),
        Term("recoil", 0 if shot.suppress else -recoil),
        *mods.terms,
        *pools.sight(fighter, seen, step.fight.content),
        *pools.hindrances(step.fight, fighter),
    ]


def _range(
    step: Step, fighter: Fighter, weapon: Weapon, target: Fighter | None, given: int | Band | None
) -> list[Term]:
    if weapon.melee:
        if given not in (None, "short", 0, 1):
            raise RuleError(f"The {weapon.name} is a melee weapon, and takes no `range`.")
        return []
    kind = weapon.weapon_class
    scale = fighter.sheet.attribute("strength") if kind.by_strength else 1
    bands = weapon.bands or [metres * scale for metres in kind.bands]
    reach = dict(zip(RANGE_DICE, bands, strict=True))
    known = fighter.stance.ranges.get(target.id if target else 0, "short")
    distance = known if given is None else given
    band = ranges.band_at(distance, reach, f"The {weapon.name}")
    if target and given is not None:
        now = step.fighter(fighter.id)
        step.put(now.with_stance(ranges=now.stance.ranges | {target.id: distance}))
    covered = bool(target and target.stance.cover)
    return [
        Term(f"{band} range", RANGE_DICE[band], True),
        Term("target's cover", step.fight.content[SITUATIONS].rows["cover"].dice * covered, True),
    ]


def _reach(fighter: Fighter, weapon: Weapon, target: Fighter | None) -> tuple[Term, Term]:
    """For the attack and for the defence. Only an NPC's pool changes, or else the attacker's."""
    longer = 0
    if weapon.melee and target and target.person:
        own = weapon.reach + fighter.sheet.reach
        longer = own - target.weapon().reach - target.sheet.reach
    on_defence = bool(target and target.npc and not fighter.npc)
    return Term("reach", 0 if on_defence else longer), Term("reach", -longer * on_defence)


def _use(
    step: Step, fighter: Fighter, shot: Shot, mods: Mods, bonuses: list[Bonus]
) -> tuple[Harm, str]:
    weapon, owner = shot.weapon, step.fighter(shot.owner)
    if weapon.ammo:
        step.put(owner := owner.with_loaded(weapon, owner.loaded(weapon) - shot.bullets))
    if weapon.kind != "grenade" and step.fighter(fighter.id).stance.weapon != weapon.name:
        step.put(step.fighter(fighter.id).with_stance(weapon=weapon.name))
    load = mods.ammunition or owner.condition.loads.get(weapon.name, weapon.loaded_with)
    harm = weapon.harm(fighter.sheet.attribute("strength"), load)
    adept = weapon.kind == "unarmed" and any(
        t.name == "Killing Hands" for t in fighter.sheet.traits
    )
    magical = harm.magical or adept or bool(fighter.sheet.force)
    harm = harm.but(dv=max(0, harm.dv + sum(by for _, by in bonuses)), magical=magical)
    if not step.watched:
        return harm, ""
    strength = fighter.sheet.sources("strength") if weapon.by_strength else []
    return harm, dotted(
        fighter.shown(weapon.name),
        harm.code + (f", AP {harm.ap:+}" if harm.ap else ""),
        not fighter.npc and named((*strength, *bonuses)),
        load != "regular" and load,
        plural(shot.bullets, "bullet")
        if shot.bullets > 1 or "BF" in weapon.modes or "FA" in weapon.modes
        else None,
        bool(weapon.ammo) and not fighter.npc and f"{owner.loaded(weapon)} left",
        any(term.label == "called shot" for term in mods.terms) and "called shot: the GM rules",
    )
