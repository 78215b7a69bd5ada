"""An attack's rolls: skill, Avoid or Parry, MST or Automatic skill, and then each hit."""

from engine.core.dice import Sum
from engine.kit.sheets import named
from engine.systems.mutant import wounds
from engine.systems.mutant.dice import NAMED, Term, Test, of_effects, test
from engine.systems.mutant.events import Blow, Tested
from engine.systems.mutant.order_text import METRES
from engine.systems.mutant.sheet import Mode, Weapon
from engine.systems.mutant.state import Aimed, Fighter, Order, Step

FOLLOW_UPS: dict[Mode, int] = {"burst": 1, "full automatic": 2}
VOLLEY_STEP = -2
SPRAY = 3


def circumstances(weapon: Weapon, aimed: Aimed | None) -> tuple[str, ...]:
    if weapon.melee:
        return ("melee", "unarmed") if weapon.skill == "brawling" else ("melee",)
    return ("ranged", "short range") if aimed and aimed.band == "short" else ("ranged",)


def modifiers(step: Step, attacker: Fighter, order: Order, aimed: Aimed, bullet: int) -> list[Term]:
    weapon, rules = attacker.weapon(order.weapon), step.rules
    terms = [Term("hurt arm", attacker.arm_modifier(attacker.arms_for(weapon)) or 0)]
    if order.style != "ambush":
        table = rules.controlled_range if order.style == "controlled" else rules.uncontrolled_range
        penalty = int(table.split("/")[list(METRES).index(aimed.band)])
        covered = step.fighter(aimed.target).stance.covered and "cover" not in dict(order.named)
        cover = step.fight.content[NAMED].rows.get("cover", rules.cover_penalty)
        terms.append(Term(f"{aimed.band} range", 0 if weapon.melee else penalty))
        terms.append(Term("cover", int(cover) * covered))
    terms.append(Term(f"shot {bullet}", VOLLEY_STEP * bullet * (order.mode == "volley")))
    terms.append(Term("spray", -SPRAY * (order.mode == "spray")))
    terms.append(Term("as given", order.modifier))
    bonuses = attacker.sheet.bonuses("attack", circumstances(weapon, aimed))
    return [
        *terms,
        *(Term(*each) for each in bonuses),
        *order.named,
        *of_effects(step.fight.effects_on(attacker.id)),
    ]


def skill_terms(
    order: Order, name: str, rating: int, terms: list[Term], by: Fighter | None = None
) -> list[Term]:
    """Return a skill's terms. With `by`, what their traits and effects add to it stands apart."""
    sources = [Term(*each) for each in by.sheet.sources(name)] if by else []
    halved = Term("charging", rating // 2 - rating if order.style == "charge" else 0)
    return [
        Term(name.title(), rating - sum(each.value for each in sources)),
        *sources,
        halved,
        *terms,
    ]


def _test(step: Step, terms: list[Term]) -> Test:
    return test(step.dice, *terms[0], *terms[1:])


def is_aiming(fighter: Fighter) -> bool:
    """Their last action, or their last order so far, was to aim."""
    return any(order.kind == "aim" for order in (fighter.stance.done or fighter.stance.orders)[-1:])


def attack(step: Step, attacker: Fighter, order: Order, *, aimed: bool) -> None:
    weapon = attacker.weapon(order.weapon)
    for bullet, at in enumerate(order.at, start=1):
        target = step.fighter(at.target)
        if target.status == "dead":
            continue
        terms = modifiers(step, attacker, order, at, bullet)
        step.dice.next_attack(attacker.id)
        rating = attacker.sheet.skill(weapon.skill)
        first = _test(step, skill_terms(order, weapon.skill, rating, terms, attacker))
        several = target.who if len(order.at) > 1 else None
        step.emit(
            Tested(
                who=attacker.who, test=first, words=("hit", "miss"), at=several, versus=target.who
            )
        )
        if not first.passed or _defends(step, target, attacker, order):
            continue
        focus = test(step.dice, "MST", attacker.sheet.mst) if order.style == "focus" else None
        if focus:
            step.emit(
                Tested(
                    who=attacker.who,
                    test=focus,
                    words=("double damage", "half damage"),
                    versus=target.who,
                )
            )
        for _ in range(1 + _more_hits(step, attacker, order, terms)):
            _hit(step, attacker, weapon, at, focus, int(step.rules.aim_bonus) * aimed)


def defence(target: Fighter, weapon: Weapon, order: Order) -> tuple[str, int, list[Term]]:
    """Avoid against a missile; in close combat the better of Avoid and Parry."""
    sheet, arm = target.sheet, target.arm_modifier((target.hand,))
    if weapon.melee and arm is not None and sheet.parry + arm > sheet.avoid:
        return "Parry", sheet.parry, [Term("hurt arm", arm)]
    return "Avoid", sheet.avoid, [Term("spray", SPRAY * (order.mode == "spray"))]


def defence_terms(step: Step, target: Fighter, weapon: Weapon, order: Order) -> list[Term]:
    """Empty if they get no defence."""
    if target.status != "up" or (step.rules.defence_costs_action == "on" and not target.actions):
        return []
    name, rating, terms = defence(target, weapon, order)
    return [Term(name, rating), *terms, *of_effects(step.fight.effects_on(target.id))]


def _defends(step: Step, target: Fighter, attacker: Fighter, order: Order) -> bool:
    if not (terms := defence_terms(step, target, attacker.weapon(order.weapon), order)):
        return False
    if step.rules.defence_costs_action == "on":
        step.put(target.with_stance(defences=target.stance.defences + 1))
    rolled = _test(step, terms)
    words = ("parried" if rolled.name == "Parry" else "avoided", "fails")
    step.emit(Tested(who=target.who, test=rolled, words=words, named=True, versus=attacker.who))
    return rolled.passed


def _more_hits(step: Step, attacker: Fighter, order: Order, terms: list[Term]) -> int:
    """They stop at the first miss."""
    name, rating = attacker.sheet.automatic(attacker.weapon(order.weapon))
    for hits in range(most := FOLLOW_UPS.get(order.mode, 0)):
        rolled = _test(step, skill_terms(order, name, rating, terms))
        step.emit(
            Tested(
                who=attacker.who,
                test=rolled,
                words=("another hit", "no more"),
                versus=step.fighter(order.at[0].target).who,
            )
        )
        if not rolled.passed:
            return hits
    return most


def damage_dice(attacker: Fighter, weapon: Weapon, aimed: Aimed | None = None) -> Sum:
    sheet = attacker.sheet
    more = sheet.damage_bonus * weapon.melee + sheet.bonus("damage", circumstances(weapon, aimed))
    return weapon.damage.but(bonus=weapon.damage.bonus + more)


def focused(damage: int, passed: bool) -> int:
    return 2 * damage if passed else max(1, damage // 2)


def _hit(
    step: Step, attacker: Fighter, weapon: Weapon, at: Aimed, focus: Test | None, aim: int
) -> None:
    part, location = wounds.roll_location(step, melee=weapon.melee, bonus=aim)
    dice, target_id = damage_dice(attacker, weapon, at), at.target
    faces = step.dice.roll(dice.count, dice.sides)
    damage, changes = max(0, sum(faces) + dice.bonus), f"{dice.bonus:+}" if dice.bonus else ""
    if not attacker.npc and (helped := attacker.sheet.bonuses("damage", circumstances(weapon, at))):
        changes += f" ({named(helped)})"
    if focus:
        damage = focused(damage, focus.passed)
        changes += ", doubled" if focus.passed else ", halved"
    blow = Blow(
        part=part, location=location, dice=dice, faces=faces, changes=changes, damage=damage
    )
    wounds.land(step, target_id, blow, av=step.fighter(target_id).av(part), by=attacker)
