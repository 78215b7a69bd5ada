"""Where an attack's dice come from, apart from the attacker's skill and condition."""

from collections.abc import Iterator

from engine.core.errors import RuleError
from engine.systems.genesys import distance, talents
from engine.systems.genesys.dice import Term, build, term
from engine.systems.genesys.gear import BANDS, MINOR, MODERATE, Band, Weapon
from engine.systems.genesys.modifiers import Mods, cover_defence, house_rule
from engine.systems.genesys.state import Fight, Fighter, Strike

MELEE = 2
BY_RANGE: dict[Band, int] = {"short": 1, "medium": 2, "long": 3, "extreme": 4}


def range_difficulty(weapon: Weapon, band: Band) -> tuple[int, str]:
    if BANDS.index(band) > BANDS.index(weapon.range):
        reach = "an engaged target" if weapon.range == "engaged" else f"{weapon.range} range"
        raise RuleError(
            f"The {weapon.name} reaches {reach}, and this is {band} range. "
            "Move closer with `/action`, or correct it with `range`."
        )
    if band != "engaged":
        return BY_RANGE[band], f"{band} range"
    if weapon.melee:
        return MELEE, "melee"
    if weapon.skill == "gunnery":
        raise RuleError(
            f"Gunnery cannot be used while engaged. Disengage to fire the {weapon.name}."
        )
    return (3, "engaged, two-handed") if weapon.two_handed else (2, "engaged, one-handed")


def against(
    fight: Fight, attacker: Fighter, strike: Strike, target: Fighter, band: Band, mods: Mods
) -> list[Term]:
    weapons = filter(None, (strike.weapon, strike.second))
    purple, why = max(range_difficulty(weapon, band) for weapon in weapons)
    melee = strike.weapon.melee
    larger = target.sheet.silhouette - attacker.sheet.silhouette
    content, covered = fight.content, "cover" in mods.situations
    defence = target.defence(melee=melee, cover=covered, covers=cover_defence(content))
    terms = [
        *term(why, "difficulty", purple),
        *term("much larger target", "difficulty", -(larger >= 2)),
        *term("much smaller target", "difficulty", int(larger <= -2)),
        *term(f"{'melee' if melee else 'ranged'} defence", "setback", defence),
        *term("Adversary", "upgrade difficulty", target.sheet.adversary),
        *talents.evasion(target, melee=melee),
    ]
    if target.stance.prone or "prone target" in mods.situations:
        shot_at = house_rule("prone target", "prone target", "setback", content)
        terms += term("prone target", "boost") if melee else shot_at
    near = distance.engaged_with(fight, target)
    friends = (f for f in near if f.side == attacker.side and f.id != attacker.id and not f.hidden)
    if not melee and ("ally in melee" in mods.situations or any(f.status == "up" for f in friends)):
        terms += house_rule("ally in melee", "into an ally's melee", "upgrade difficulty", content)
    return terms


def bonus(attacker: Fighter, name: str, by: int) -> Term:
    """Make boost dice of a trait's or an effect's bonus to attacks, or setback of a penalty."""
    veiled = "a talent" if attacker.npc else None
    return Term(label=name, dice={"boost" if by > 0 else "setback": abs(by)}, veiled=veiled)


def hardness(terms: list[Term]) -> tuple[int, ...]:
    dice = build(terms).dice
    return dice.count("difficulty") + dice.count("challenge"), dice.count("challenge"), len(dice)


def own(attacker: Fighter, strike: Strike) -> Iterator[Term]:
    weapon, stance = strike.weapon, attacker.stance
    if stance.aims_at_location and stance.aims:
        yield from term("aim at a location", "setback", 3 - stance.aims)
    else:
        yield from term("aim", "boost", stance.aims)
    yield from term("Auto-fire", "difficulty", int(strike.auto_fire))
    yield from term("two weapons", "difficulty", int(strike.second is not None))
    yield from term("Accurate", "boost", weapon.rating("accurate"))
    yield from term("Inaccurate", "setback", weapon.rating("inaccurate"))
    too_weak = weapon.rating("cumbersome") - attacker.characteristic("brawn")
    too_clumsy = weapon.rating("unwieldy") - attacker.characteristic("agility")
    yield from term("Cumbersome", "difficulty", max(0, too_weak))
    yield from term("Unwieldy", "difficulty", max(0, too_clumsy))
    yield from term("Superior", "advantage", weapon.rating("superior"))
    yield from term("Inferior", "threat", weapon.rating("inferior"))
    wear = attacker.condition.wear.get(weapon.name, 0)
    yield from term("minor damage", "setback", int(wear == MINOR))
    yield from term("moderate damage", "difficulty", int(wear == MODERATE))
