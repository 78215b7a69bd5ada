"""The manoeuvres. Each changes the fighter, and returns what to tell of it."""

from engine.core.errors import RuleError
from engine.core.text import number, plural
from engine.systems.genesys import budget, distance, harm, talents
from engine.systems.genesys.gear import WEAR, Weapon
from engine.systems.genesys.state import Effect, Fighter, Step

MOST_AIMS = 2


def pay(step: Step, fighter_id: int, only_if_free: str = "") -> Fighter:
    """Any manoeuvre but aiming spoils an aim."""
    budget.manoeuvre(step, fighter_id, only_if_free=only_if_free)
    step.put(fighter := step.fighter(fighter_id).with_stance(aims=0))
    return fighter


def _as_an_incidental(step: Step, fighter: Fighter, talent: str) -> bool:
    """Use a talent that saves a manoeuvre once a round, if they still can."""
    if not talents.has_spare(fighter, talent, step.turn.round):
        return False
    if step.turn.round:
        budget.take_turn(step, fighter.id)
    talents.use(step, fighter.id, talent)
    return True


def evade(step: Step, fighter: Fighter, talent: str, typed: str) -> str:
    """Take a Side Step or a Defensive Stance, for the strain that is typed, or all the ranks."""
    if (ranks := fighter.sheet.bonus(talent)) < 1:
        raise RuleError(
            f"{fighter.name} has no {talent.title()}. A sheet says so with `{talent} 1`."
        )
    strain = number(typed or ranks, "`target`, the strain to pay,", 1, ranks)
    pay(step, fighter.id)
    talents.pay(step, fighter.id, strain)
    harm.afflict(step, fighter.id, Effect(name=talent, amount=strain))
    attacks = "shots" if talent == "side step" else "blows"
    return f"pays {strain} strain for {talent.title()}: {attacks} at them are upgraded as often"


def refuse_idle(step: Step, fighter: Fighter, why: str) -> None:
    """Refuse a player a manoeuvre that does nothing. For a GM it is only noted."""
    budget.overrule(step, fighter, why, "makes a manoeuvre that changes nothing")


def aim(step: Step, fighter_id: int, *, at_location: bool) -> str:
    budget.manoeuvre(step, fighter_id)
    fighter = step.fighter(fighter_id)
    stance = fighter.stance
    aims = 1 + (stance.aims if stance.aims_at_location == at_location else 0)
    if aims > MOST_AIMS:
        raise RuleError(f"{fighter.name} has aimed twice. A third aim adds nothing.")
    step.put(fighter.with_stance(aims=aims, aims_at_location=at_location))
    again = " again" if aims > 1 else ""
    if at_location:
        return f"aims at a spot{again}: {MOST_AIMS + 1 - aims} setback on the next attack"
    return f"aims{again}: {aims} boost on the next attack"


def assist(step: Step, fighter: Fighter, ally: Fighter) -> str:
    if ally.id == fighter.id or ally.side != fighter.side:
        raise RuleError(f"{fighter.name} can assist only someone else on the same side.")
    if ally.status == "dead":
        refuse_idle(step, fighter, f"{ally.name} is {ally.health}, and has no action to assist.")
    effect = Effect(name="assist", amount=fighter.id)
    if effect in ally.stance.effects:
        raise RuleError(f"{fighter.name} is already assisting {ally.name}.")
    pay(step, fighter.id)
    harm.afflict(step, ally.id, effect)
    return "assists {}: 1 boost on their next action"


def change_posture(step: Step, fighter: Fighter, *, prone: bool) -> str:
    if fighter.stance.prone == prone:
        raise RuleError(f"{fighter.name} is already {'prone' if prone else 'standing'}.")
    if not prone and _as_an_incidental(step, fighter, "jump up"):
        step.put(step.fighter(fighter.id).with_stance(prone=False))
        return "stands up with Jump Up, for no manoeuvre"
    step.put(pay(step, fighter.id).with_stance(prone=prone))
    return "drops prone: harder to shoot, easier to strike" if prone else "stands up"


def guard(step: Step, fighter: Fighter) -> str:
    pay(step, fighter.id)
    if step.fighter(fighter.id).effect("guarded stance"):
        raise RuleError(f"{fighter.name} is already in a guarded stance. It does not stack.")
    harm.afflict(step, fighter.id, Effect(name="guarded stance"))
    return "takes a guarded stance: melee defence 1, and 1 setback on attacks, until the next turn"


def take_cover(step: Step, fighter: Fighter) -> str:
    if fighter.stance.cover:
        raise RuleError(f"{fighter.name} is already in cover.")
    step.put(pay(step, fighter.id).with_stance(cover=True))
    return "takes cover: ranged defence 1 until they move"


def move(
    step: Step, fighter: Fighter, other: Fighter | None, by: int, only_if_free: str = ""
) -> str:
    """One manoeuvre toward (-1) or away from (1) another. It leaves cover and every melee."""
    if other and other.id == fighter.id:
        raise RuleError("`target` is whom to move toward or away from. Name someone else.")
    now = (distance.between(fighter, other) or distance.at("short")) if other else None
    if other and now and not 0 <= now.moves + by <= distance.MOVES["extreme"]:
        there = "engaged with" if by < 0 else "at extreme range from"
        raise RuleError(f"{fighter.name} is already {there} {other.name}.")
    step.put(pay(step, fighter.id, only_if_free).with_stance(cover=False))
    for near in distance.engaged_with(step.fight, fighter):
        distance.place(step, fighter.id, near.id, distance.at("short"))
    if not other or not now:
        return "moves"
    distance.place(step, fighter.id, other.id, then := distance.moved(now, by))
    if "engaged" in (now.band, then.band):
        return "engages {}" if by < 0 else "disengages from {}"
    half = "" if then == distance.at(then.band) else ", half way to the next band"
    return f"moves {'toward' if by < 0 else 'away from'} {{}}: {then.band} range{half}"


def _unusable(fighter: Fighter, weapon: Weapon) -> str:
    state = WEAR[fighter.condition.wear[weapon.name]]
    return f"The {weapon.name} cannot be used until the GM mends it: {state}."


def check_usable(fighter: Fighter, weapon: Weapon) -> None:
    if not fighter.usable(weapon):
        raise RuleError(_unusable(fighter, weapon))


def ready(step: Step, fighter: Fighter, weapon: Weapon, only_if_free: str = "") -> str:
    """A second one-handed weapon can join the first; anything else takes its place."""
    check_usable(fighter, weapon)
    if weapon.name in (fighter.stance.held or ()):
        raise RuleError(f"{fighter.name} is already holding the {weapon.name}.")
    if weapon in fighter.in_hand:
        return _keep_in_hand(step, fighter, weapon)
    kept = [w.name for w in fighter.in_hand if not (w.two_handed or weapon.two_handed)]
    held = (*(name for name in kept[-1:] if name != weapon.name), weapon.name)
    lying = weapon.name in fighter.dropped
    quick = not lying and _as_an_incidental(step, fighter, "quick draw")
    fighter = step.fighter(fighter.id) if quick else pay(step, fighter.id, only_if_free)
    step.put(fighter.wielding(weapon.name).with_stance(held=held))
    return f"{'picks up' if lying else 'readies'} the {weapon.name}" + " with Quick Draw" * quick


def _keep_in_hand(step: Step, fighter: Fighter, weapon: Weapon) -> str:
    """Ready the weapon that a fighter starts with, which takes no manoeuvre."""
    budget.check_up(fighter)
    if step.turn.round and not fighter.effect("opening"):
        budget.take_turn(step, fighter.id)
    names = (weapon.name,)
    step.put(step.fighter(fighter.id).with_stance(held=names, last_weapons=names))
    return f"readies the {weapon.name}: it was in hand, so that takes no manoeuvre"


def prepare(step: Step, fighter: Fighter, weapon: Weapon, only_if_free: str = "") -> str:
    if not fighter.usable(weapon):
        refuse_idle(step, fighter, _unusable(fighter, weapon))
    done, needed = fighter.stance.prepared.get(weapon.name, 0) + 1, weapon.rating("prepare")
    if done > needed:
        raise RuleError(f"The {weapon.name} needs no {'more ' if needed else ''}preparing.")
    fighter = pay(step, fighter.id, only_if_free)
    step.put(fighter.with_stance(prepared=fighter.stance.prepared | {weapon.name: done}))
    more = f": {plural(needed - done, 'manoeuvre')} to go" if done < needed else ""
    return f"prepares the {weapon.name}{more}"


def reload(step: Step, fighter: Fighter, weapon: Weapon) -> str:
    if not fighter.needs_reloading(weapon):
        refuse_idle(step, fighter, f"The {weapon.name} needs no reloading.")
    fighter = pay(step, fighter.id)
    ammo = {name: left for name, left in fighter.condition.ammo.items() if name != weapon.name}
    step.put(fighter.with_condition(ammo=ammo))
    return f"reloads the {weapon.name}"
