"""The dice of a vehicle that acts by itself, or through a rigger who has jumped in."""

from engine.systems.sr4.dice import Term
from engine.systems.sr4.state import Fight, Fighter

__all__ = ["attack", "defence"]

JUMPED_IN = Term("jumped in", 2)


def _skill(rigger: Fighter, name: str) -> Term:
    sheet = rigger.sheet
    if name not in sheet.skills:
        return Term("untrained", -1)
    return Term(sheet.label(name.title(), name), sheet.skills[name] + sheet.bonus_dice.get(name, 0))


def attack(fight: Fight, drone: Fighter) -> list[Term]:
    sheet = drone.sheet
    if rigger := fight.operator_of(drone):
        return [Term("Sensor", sheet.sensor), _skill(rigger, "gunnery"), JUMPED_IN]
    return [Term("Pilot", sheet.pilot), Term("Targeting", sheet.targeting)]


def defence(fight: Fight, drone: Fighter, *, melee: bool) -> list[Term]:
    sheet, rigger = drone.sheet, fight.operator_of(drone)
    if rigger is None:
        return [Term("Pilot", sheet.pilot) if melee else Term("Response", sheet.response)]
    dodge = _skill(rigger, "dodge")
    full = [dodge._replace(label="full defence")] if drone.stance.full_defence else []
    return [Term("Response", sheet.response), *([dodge] if melee else []), *full, JUMPED_IN]
