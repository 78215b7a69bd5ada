"""Play by tapping: the panel's settings, and the actions at hand."""

from engine.core.commands import Attack
from engine.core.panels import ATTACK, AvailableAction, PanelField, dial, point_dial, word_for
from engine.kit import common_actions
from engine.kit.actions import available
from engine.systems.genesys import actions, attack, budget, choices, distance, story, talents
from engine.systems.genesys.manoeuvres import MOST_AIMS
from engine.systems.genesys.state import Budget, Fight, Fighter


def in_hand(fighter: Fighter) -> str:
    return " + ".join(weapon.name for weapon in attack.weapons_named(fighter, None))


def dials(
    fight: Fight, fighter: Fighter, target: Fighter | None, command: Attack
) -> list[PanelField]:
    weapons = attack.weapons_named(fighter, command.weapon)
    known = distance.between(fighter, target) if target else None
    band = known.band if known else "engaged" if weapons[0].range == "engaged" else "short"
    mode = command.mode or fighter.stance.modes.get(weapons[0].name, "normal")
    held = " + ".join(weapon.name for weapon in weapons)
    named = choices.mods("attack", fight.content)
    mods = [choice for choice in named if choice.value != "story point"]
    return [
        dial("weapon", held, choices.weapons(fighter)),
        dial("mode", mode, choices.modes(weapons[0])),
        dial("range", command.range or band, choices.bands(weapons[0])),
        point_dial(command.pool, "Story Point", story.points(fight)[fighter.side == "enemy"]),
        dial("mods", "", mods, many=True),
    ]


def doable(fight: Fight, fighter: Fighter) -> list[AvailableAction]:
    if fighter.id not in fight.turn.active:
        fighter = fighter.with_stance(budget=Budget())
    stance, acts = fighter.stance, budget.has_action(fighter)
    free = budget.free_manoeuvres(fighter) > 0
    moves = budget.may_manoeuvre(fighter) and (free or budget.can_strain(fighter) or acts)
    aimed = stance.aims >= MOST_AIMS and not stance.aims_at_location
    guarding = fighter.id in fight.turn.active and fighter.effect("guarded stance")
    unprepared = (w.rating("prepare") > stance.prepared.get(w.name, 0) for w in fighter.in_hand)
    able = {
        **dict.fromkeys(
            ("manoeuvre", "move", "move away", "engage", "assist", "painkiller"), moves
        ),
        "aim": moves and not aimed and not fighter.has("no boost"),
        "guarded stance": moves and not guarding,
        "disengage": moves and bool(distance.in_melee_with(fight, fighter, fight.view())),
        "take cover": moves and not stance.cover,
        "drop prone": moves and not stance.prone,
        "stand up": stance.prone
        and (moves or talents.has_spare(fighter, "jump up", fight.turn.round)),
        "reload": moves and any(map(fighter.needs_reloading, fighter.sheet.weapons)),
        "prepare": moves and any(unprepared),
        "put out fire": acts and fighter.effect("burning") is not None,
        **{
            name: moves
            and fighter.sheet.bonus(name) > 0
            and talents.can_pay(fighter, fighter.sheet.bonus(name))
            for name in ("side step", "defensive stance")
        },
        "second wind": fighter.sheet.bonus("second wind") > 0 < fighter.condition.strain
        and "second wind" not in stance.talents_used,
        "escape": acts and fighter.effect("ensnared") is not None,
    }
    price = f"{budget.STRAIN} strain" if budget.can_strain(fighter) else "the action"
    cost = "manoeuvre" if free else f"manoeuvre ({price})"
    shared = common_actions.available(actions.ACTIONS, fight, fighter, lambda _: moves)
    listed = [*available(actions.ACTIONS, able), *shared]
    quick = talents.has_spare(fighter, "quick draw", fight.turn.round)
    return [
        *([ATTACK] if acts else []),
        *(action._replace(about=action.about.replace("manoeuvre", cost)) for action in listed),
        *(
            AvailableAction("ready", "free, with Quick Draw" if quick else cost, weapon.name)
            for weapon in fighter.sheet.weapons
            if (moves or quick)
            and weapon.name not in fighter.dropped
            and weapon not in fighter.in_hand
            and fighter.usable(weapon)
        ),
    ]


def attack_word(fight: Fight, fighter: Fighter, command: Attack) -> str:
    return word_for(melee=attack.weapons_named(fighter, command.weapon)[0].melee)


def aid_methods(patient: Fighter) -> tuple[str, ...]:
    return ("medicine",) if patient.condition.wounds else ()
