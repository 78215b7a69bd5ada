"""The talents that the rules ask for by name, apart from Parry and Reflect."""

from collections.abc import Collection, Mapping

from engine.core.errors import RuleError
from engine.core.model import remembered
from engine.core.notes import First
from engine.core.panels import SPEND_NOTHING
from engine.systems.genesys import harm
from engine.systems.genesys.dice import Term, term
from engine.systems.genesys.gear import UNARMED, Weapon
from engine.systems.genesys.state import Fighter, Step

__all__ = [
    "can_pay",
    "circumstances",
    "dodge",
    "evasion",
    "has_spare",
    "pay",
    "standing_answers",
    "use",
]

_MOST_DODGES = 5


def circumstances(weapon: Weapon, others: Collection[str]) -> tuple[str, ...]:
    """Return all that is true of an attack with this weapon."""
    return (*_of_the_weapon(weapon), *others)


@remembered
def _of_the_weapon(weapon: Weapon) -> tuple[str, ...]:
    family = weapon.skill.split()[0]
    true = {
        "melee": weapon.melee,
        "ranged": not weapon.melee,
        "unarmed": weapon == UNARMED or family == "brawl",
        "brawl or melee": family in ("brawl", "melee"),
        "small arms": family == "ranged",
    }
    return tuple(name for name, holds in true.items() if holds)


def standing_answers(fighter: Fighter) -> Mapping[str, str]:
    sheet = fighter.sheet
    ranks = range(1, min(sheet.bonus("dodge"), _MOST_DODGES) + 1)
    answers = {
        f"dodge {n}": f"{n} strain on each attack at you, for as many upgrades" for n in ranks
    }
    if sheet.bonus("parry") or sheet.bonus("reflect"):
        answers["parry"] = "or reflect, whenever it lessens a hit and you can pay"
    return answers and {SPEND_NOTHING: "use no talent by itself", **answers}


def can_pay(fighter: Fighter, strain: int) -> bool:
    """Tell whether they can choose to suffer that much strain, and stay on their feet."""
    willing = fighter.kind != "minion" and not fighter.has("no strain")
    return willing and harm.suffered(fighter, strain, as_strain=True).status == "up"


def pay(step: Step, fighter_id: int, strain: int) -> None:
    fighter = step.fighter(fighter_id)
    if not can_pay(fighter, strain):
        raise RuleError(f"{fighter.name} cannot pay {strain} strain and stay in the fight.")
    step.put(harm.suffered(fighter, strain, as_strain=True))


def has_spare(fighter: Fighter, talent: str, this_round: int) -> bool:
    """Tell whether they have a talent that works once a round, and have yet to use it."""
    return fighter.sheet.bonus(talent) > 0 and fighter.stance.talents_used.get(talent) != this_round


def use(step: Step, fighter_id: int, talent: str) -> Fighter:
    fighter = step.fighter(fighter_id)
    used = fighter.stance.talents_used | {talent: step.turn.round}
    step.put(fighter := fighter.with_stance(talents_used=used))
    return fighter


def evasion(target: Fighter, *, melee: bool) -> list[Term]:
    name = "defensive stance" if melee else "side step"
    effect = target.effect(name)
    return term(name.title(), "upgrade difficulty", effect.amount if effect else 0)


def dodge(step: Step, target_id: int) -> list[Term]:
    """Pay for a standing Dodge, and return its upgrades."""
    target = step.fighter(target_id)
    wanted = (
        int((target.standing or "").removeprefix("dodge "))
        if "dodge" in (target.standing or "")
        else 0
    )
    strain = min(wanted, target.sheet.bonus("dodge"))
    if strain < 1 or not can_pay(target, strain):
        return []
    pay(step, target_id, strain)
    step.emit(First(who=target.who, how=f"pays {strain} strain to dodge"))
    return term("Dodge", "upgrade difficulty", strain)
