"""Ranged attacks."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import product

from engine.core.commands import Attack
from engine.core.dice import check_count
from engine.core.errors import RuleError
from engine.core.limits import MAX_ATTACKS
from engine.core.text import number
from engine.kit import attacks
from engine.kit.sheets import named
from engine.systems.sr2 import (
    actions,
    budget,
    fire_modes,
    grenades,
    initiative,
    melee,
    modifiers,
    pool,
    ranges,
    skills,
)
from engine.systems.sr2.budget import Deed
from engine.systems.sr2.dice import Term
from engine.systems.sr2.events.shots import Fired, Held, Shot
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.fire_modes import Recoil
from engine.systems.sr2.gear import MODES, Mode, Weapon
from engine.systems.sr2.modifiers import Mods
from engine.systems.sr2.resistance import land
from engine.systems.sr2.skills import Rating
from engine.systems.sr2.state import Fight, Fighter, Hit, Step


@dataclass(frozen=True)
class Aim:
    """One shot's share of the command's lists."""

    target: Fighter
    range: int | str | None
    """Metres, or a band."""
    pool: str | None
    rounds: int | None
    walked: bool = False
    """Full auto comes to this target from another, within the same action."""


@dataclass(frozen=True)
class Firing:
    """The options of an `/attack` that all of its shots share, as values."""

    weapon: str | None
    mode: Mode | None
    mods: Mods

    @classmethod
    def read(cls, step: Step, command: Attack) -> "Firing":
        mode = MODES.find(command.mode) if command.mode else None
        return cls(command.weapon, mode, modifiers.typed_in(step, command.mods))

    def gun_and_mode(self, shooter: Fighter) -> tuple[Weapon, Mode]:
        gun = shooter.weapon(self.weapon)
        return gun, fire_modes.read_mode(gun, self.mode) if self.mode else shooter.mode(gun)


@dataclass(frozen=True)
class Declared:
    """A shot that is paid for, and not yet rolled."""

    shooter: Fighter
    gun: Weapon
    mode: Mode
    rounds: int
    hit: Hit
    terms: list[Term]
    recoil: Recoil
    dice: int
    pool_dice: int
    karma: int
    changes: list[str]
    ruling: str | None
    because: str = ""
    power: str = ""


def attack(step: Step, shooters: Sequence[Fighter], command: Attack) -> None:
    if not (targets := attacks.targets(step, command.target)):
        raise attacks.no_target(step, shooters[0])
    shooters = [initiative.acting(step.fight, shooter) for shooter in shooters]
    for shooter in shooters:
        _check_armed(shooter, command)
    for shooter, target in product(shooters, targets):
        attacks.check_target(shooter, target)
    shooters = [initiative.ready(step, shooter) for shooter in shooters]
    brawlers = [shooter for shooter in shooters if shooter.weapon(command.weapon).melee]
    gunners = [shooter for shooter in shooters if shooter not in brawlers]
    if brawlers and len(shooters) == 1:
        melee.attack(step, brawlers[0], targets, command)
    elif brawlers:
        _brawl(step, brawlers, targets, command)
    if gunners:
        _shoot(step, gunners, targets, command)
    if len(gunners) != 1:  # A lone shooter fires at every target.
        attacks.name_spared(step, max(len(brawlers), len(gunners)), targets)


def _check_armed(attacker: Fighter, command: Attack) -> None:
    """Refuse to punch in place of a gun that was dropped, or with what has no fists."""
    sheet = attacker.sheet
    if attacker.dropped and not command.weapon and not attacker.wielded:
        raise RuleError(
            f'{attacker.name} has dropped the {attacker.dropped[-1]}. `/action name:"pick up"` '
            "takes it, or name another `weapon`."
        )
    if not sheet.weapons and (sheet.vehicle or sheet.force):
        raise RuleError(
            f"{attacker.name} has no attack of its own. The GM says what else it can do."
        )
    if sheet.vehicle and not (sheet.pilot or sheet.skills or attacker.operator):
        raise RuleError(f"{attacker.name} has no `pilot` rating, so a rigger must jump in first.")
    if sheet.vehicle and attacker.weapon(command.weapon) == sheet.bare_hands:
        raise RuleError(f"{attacker.name} is a vehicle, and attacks only with its weapons.")


def _brawl(step: Step, group: Sequence[Fighter], targets: list[Fighter], command: Attack) -> None:
    """Have each member strike at one target. Those who share one count as friends."""
    pools = attacks.each(command.pool, "pool", len(targets), str)
    for n, member in enumerate(group):
        at = n % len(targets)
        friends, own = len(group[at :: len(targets)]) - 1, command.but(pool=pools[at])
        melee.attack(step, step.fighter(member.id), [targets[at]], own, friends)


def _shoot(step: Step, shooters: list[Fighter], targets: list[Fighter], command: Attack) -> None:
    shots: list[Shot] = []
    held: list[Held] = []
    firing = Firing.read(step, command)
    for shooter, aims in _plans(step, _shares(shooters, targets, command, firing), firing, held):
        tests = None
        for n, aim in enumerate(aims, start=1):
            if step.fighter(aim.target.id).status != aim.target.status:
                held.append(Held(shooter=shooter.who, why=None))
                continue
            tests = tests or Tests(step)
            tests.shot = n if n > 1 else 0
            shots.append(_fire(step, step.fighter(shooter.id), aim, firing, tests))
        if tests:
            tests.offer()
    step.emit(Fired(shots=tuple(shots), held=tuple(held)))


def _shares(
    shooters: Sequence[Fighter], targets: list[Fighter], command: Attack, firing: Firing
) -> list[tuple[Fighter, list[Aim]]]:
    """Deal out the shots. In a group, each member shoots at one target."""
    if len(shooters) > 1:
        dealt = attacks.shares(shooters, aims_of(command.but(times=None), targets))
        return [(shooter, dealt[shooter.id] * _times(command, 1)) for shooter in shooters]
    walks = firing.gun_and_mode(shooters[0])[1] == "FA" and len(targets) > 1
    first, *rest = aims_of(command, targets)
    return [(shooters[0], [first, *[replace(aim, walked=walks) for aim in rest]])]


def _plans(
    step: Step, shares: list[tuple[Fighter, list[Aim]]], firing: Firing, held: list[Held]
) -> list[tuple[Fighter, list[Aim]]]:
    """Check every shot before any is rolled, so that no refusal depends on the dice."""
    plans, refusals = [], []
    for shooter, aims in shares:
        try:
            budget.check_turn(step, shooter)
            budget.check_ready(step, shooter)
            trial = shooter
            # A lone shot is checked when it is declared, which is still before any die.
            for aim in aims if len(shares) > 1 or len(aims) > 1 else ():
                trial = prepare(step, trial, aim, firing).shooter
            plans.append((shooter, aims))
        except RuleError as refusal:
            refusals.append(refusal)
            held.append(Held(shooter=shooter.who, why=str(refusal)))
    if not plans:
        raise refusals[0]
    return plans


def _times(command: Attack, default: int) -> int:
    return number(default if command.times is None else command.times, "`times`", 1, MAX_ATTACKS)


def aims_of(command: Attack, targets: list[Fighter]) -> list[Aim]:
    count = _times(command, len(targets))
    if len(targets) not in (1, count):
        raise RuleError("Each listed target gets one shot. Leave `times` out, or name one target.")
    columns = zip(
        targets * (count // len(targets)),
        attacks.each(command.range, "range", count, ranges.read),
        attacks.each(command.pool, "pool", count, str),
        attacks.each(command.rounds, "rounds", count, lambda n: number(n, "`rounds`", 1)),
        strict=True,
    )
    return [Aim(*row) for row in columns]


def prepare(step: Step, shooter: Fighter, aim: Aim, firing: Firing) -> Declared:
    """Work a shot out and pay for it, without rolling it."""
    mods = modifiers.against(firing.mods, step.fight.effects_on(aim.target.id))
    mods = modifiers.with_effects(mods, step.fight.effects_on(shooter.id), shoots=True)
    gun, mode = firing.gun_and_mode(shooter)
    shooter = _walk(shooter, gun, mods) if aim.walked else shooter
    rounds = fire_modes.rounds_fired(gun, mode, shooter.loaded(gun) if gun.ammo else 1, aim.rounds)
    changes = _changes(shooter, gun, mode, mods)
    if any(deed.name != "call shot" for deed in changes):
        shooter = shooter.with_stance(aim=0)
    if aim.pool or any(row.kind not in ("situation", "visibility") for row in mods.rows):
        step.typed_numbers_of(shooter)
    _imply(mods, shooter, aim.target)
    ruling = _check_mode(step, shooter, gun, mode, mods)

    distance = shooter.stance.ranges.get(aim.target.id, "short") if aim.range is None else aim.range
    gyro = max(gun.gyro, mods.gyro)
    recoil = fire_modes.recoil(gun, mode, shooter.stance.recoil, rounds, mods.compensation + gyro)
    magnification = max(gun.magnification, mods.total("magnification"))
    base = ranges.base_term(gun, shooter.sheet.strength, distance, magnification)
    unaided = ranges.base_term(gun, shooter.sheet.strength, distance, 0) if magnification else base
    near = unaided.label.startswith("short")
    when = ("ranged", "short range") if near else ("ranged",)
    rating = rating_of(step.fight, shooter, gun, aim.target, when)
    rigger = step.fight.operator_of(shooter)
    terms = [
        base,
        *_sight(shooter, gun, mods),
        *_aiming(shooter, aim.target),
        *mods.terms(shooter.sheet.eyes),
        *_steadied(gun, gyro, recoil, mods),
        *([Term(label="recoil", value=recoil.modifier)] if recoil.modifier else []),
        *skills.wound_terms(shooter),
        *(
            term.but(label="rigger's wounds")
            for term in (skills.wound_terms(rigger) if rigger else ())
        ),
        *rating.terms,
    ]
    fire = [] if aim.walked else [Deed(f"fire {mode}", "Complex" if mode == "FA" else "Simple")]
    shooter, overspent = budget.pay(step, shooter, [*changes, *fire])
    shooter, pool_dice = pool.spend_on_shot(
        shooter, aim.pool, rating.pool_limit, rating.name, step.rules
    )
    check_count(rating.dice + pool_dice)
    shooter = _after_firing(shooter, gun, mode, rounds, aim.target, distance)
    told = [f"{deed.name} ({deed.cost})" for deed in changes]
    return Declared(
        shooter,
        gun,
        mode,
        rounds,
        _hit(step, shooter, gun, rounds, mods, shooter.sheet.bonus("damage", when), near=near),
        terms,
        recoil,
        rating.dice,
        pool_dice,
        mods.total("karma"),
        told,
        overspent or ruling,
        rating.because,
        named(shooter.sheet.bonuses("damage", when)),
    )


def rating_of(
    fight: Fight, shooter: Fighter, gun: Weapon, target: Fighter | None, when: Collection[str] = ()
) -> Rating:
    """Return the dice of a shot. A rigged vehicle has its rigger's Gunnery."""
    gunner = fight.operator_of(shooter) or shooter
    rating = skills.of_weapon(gunner.sheet, shooter.sheet.skill_for(gun))
    return skills.in_an_attack(rating, gunner, gun, target, when)


def _walk(shooter: Fighter, gun: Weapon, mods: Mods) -> Fighter:
    """A round is lost for each metre between targets, unless it is a smartgun. They add recoil."""
    lost = 0 if shooter.sheet.has_smartgun(gun) else min(mods.total("walk"), shooter.loaded(gun))
    shooter = shooter.with_loaded(gun, shooter.loaded(gun) - lost)
    return shooter.with_stance(recoil=shooter.stance.recoil + lost)


def _hit(
    step: Step, shooter: Fighter, gun: Weapon, rounds: int, mods: Mods, bonus: int, *, near: bool
) -> Hit:
    """The shot as it will land, but for its successes."""
    if (special := mods.of("ammunition")) and not gun.firearm:
        raise RuleError(f"The {gun.name} takes no special ammunition.")
    loaded = mods.table.find(shooter.condition.loads.get(gun.name, gun.loaded_with))
    load, base = next(iter(special), loaded), gun.code(shooter.sheet.strength)
    base = base.but(
        power=max(1, base.power + load.value + bonus),
        track="stun" if load.stuns else base.track,
        flechette=base.flechette or load.flechette,
    )
    code = fire_modes.damage(base, rounds, step.rules)
    return Hit(
        kind="shot",
        attacker=shooter.who,
        successes=0,
        code=code.but(level=code.level.raised(mods.count("called shot"))),
        armor=load.faces or gun.weapon_class.faces,
        can_miss=True,
        shreds=base.flechette and not gun.damage.flechette,
        knockdown=code.power if load.floors else 0,
        near=near,
        burst=code.power - base.power,
        gunfire=(gun.firearm or "crossbow" in gun.name.lower()) and not gun.magical,
    )


def _changes(shooter: Fighter, gun: Weapon, mode: Mode, mods: Mods) -> list[Deed]:
    """What the shot needs first. A fighter starts with any gun in hand, in any mode."""
    stance = shooter.stance
    needed = {
        "ready weapon": stance.weapon not in (None, gun.name)
        and not mods.count("two guns")
        and gun.weapon_class.skill != "throwing weapons"
        and not gun.of_the_body,
        "change mode": stance.modes.get(gun.name, mode) != mode,
        "call shot": mods.count("called shot") and not stance.called_shot,
    }
    return [actions.deed(name, shooter, gun) for name, due in needed.items() if due]


def _imply(mods: Mods, shooter: Fighter, target: Fighter) -> None:
    """Add the rows that follow from what the shooter has already done in this action."""
    if shooter.stance.called_shot:
        mods.rows[mods.table.find("called shot")] = 1
    earlier = set(shooter.stance.budget.targets) - {target.id}
    if further := max(len(earlier), mods.count("further target")):
        mods.rows[mods.table.find("further target")] = further


def _check_mode(step: Step, shooter: Fighter, gun: Weapon, mode: Mode, mods: Mods) -> str | None:
    if mode == "FA" and mods.count("called shot"):
        raise RuleError("A shot cannot be called on full auto. Use another `mode`.")
    if mode != "SS" or gun.name not in shooter.stance.budget.single_shots:
        return None
    if not step.overrules:
        raise RuleError(
            f"The {gun.name} is SS: it fires once an action. Do something else, or `/pass`."
        )
    return "a second single shot"


def _sight(shooter: Fighter, gun: Weapon, mods: Mods) -> list[Term]:
    """Sights do not stack, and none helps with two guns."""
    fitted = [mods.table.find(sight) for sight in (shooter.sheet.sight, gun.sight) if sight]
    usable = [
        sight
        for sight in fitted + mods.of("sight")
        if not (sight.name == "laser sight" and mods.washes_out_laser)
    ]
    if not usable or mods.count("two guns") or not gun.firearm:
        return []
    best = min(usable, key=lambda sight: sight.value)
    return [Term(label=best.name, value=best.value)]


def _steadied(gun: Weapon, gyro: int, recoil: Recoil, mods: Mods) -> list[Term]:
    """Take what recoil has left of a gyro mount's rating off the shooter's movement."""
    relief = min(gyro, recoil.compensation - recoil.rounds, mods.movement)
    return [Term(label="gyro mount", value=-relief)] if relief > 0 and gun.firearm else []


def _aiming(shooter: Fighter, target: Fighter) -> list[Term]:
    stance = shooter.stance
    held = stance.aim and stance.aim_at in (None, target.id)
    return [Term(label="aim", value=-stance.aim, plain_to_see=True)] if held else []


def _after_firing(
    shooter: Fighter, gun: Weapon, mode: Mode, rounds: int, target: Fighter, distance: int | str
) -> Fighter:
    stance, used = shooter.stance, shooter.stance.budget
    shooter = shooter.with_loaded(gun, shooter.loaded(gun) - rounds) if gun.ammo else shooter
    return shooter.with_stance(
        budget=used.but(
            targets=tuple(dict.fromkeys((*used.targets, target.id))),
            single_shots=(*used.single_shots, gun.name) if mode == "SS" else used.single_shots,
        ),
        recoil=stance.recoil + rounds * gun.firearm,
        weapon=stance.weapon if gun.weapon_class.skill == "throwing weapons" else gun.name,
        modes=stance.modes | {gun.name: mode},
        ranges=stance.ranges | {target.id: distance},
        aim=0,
        aim_at=None,
        called_shot=False,
    )


def _fire(step: Step, shooter: Fighter, aim: Aim, firing: Firing, tests: Tests) -> Shot:
    shot = prepare(step, shooter, aim, firing)
    step.put(shot.shooter)
    step.dice.next_attack(shooter.id)
    resistance, target = None, step.fighter(aim.target.id)
    test = tests.roll(
        "attack",
        shooter.id,
        shot.terms,
        shot.dice,
        shot.pool_dice,
        shot.karma,
        because=shot.because,
    )
    if shot.gun.blast_falloff:
        grenade = grenades.thrown(step, shooter, shot.gun, target, test.successes)
        grenades.lands(step, grenade.but(code=shot.hit.code), tests)
    elif test.successes:
        resistance = land(step, target, shot.hit.but(successes=test.successes), tests)
    else:
        tests.note(target.id, shot.hit)
    return Shot(
        grenade=bool(shot.gun.blast_falloff),
        shooter=shooter.who,
        target=aim.target.who,
        weapon=shot.gun.name,
        mode=shot.mode,
        rounds=shot.rounds,
        loaded=shot.shooter.loaded(shot.gun) if shot.gun.ammo else -1,
        power=shot.power,
        code=shot.hit.code,
        recoil=shot.recoil,
        test=test,
        resistance=resistance,
        changes=tuple(shot.changes),
        ruling=shot.ruling,
    )
