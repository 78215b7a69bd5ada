"""Play by tapping: the panel's settings, and the actions at hand."""

from engine.core.commands import Attack
from engine.core.panels import ATTACK, AvailableAction, PanelField, dial, point_dial
from engine.systems.genesys import actions, attack, budget, choices, distance, story
from engine.systems.genesys.manoeuvres import MOST_AIMS
from engine.systems.genesys.state import Budget, Fight, Fighter

_WITH_SOMEONE = ("move", "move away", "engage", "assist", "painkiller")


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
    mods = [choice for choice in choices.mods("attack") if choice.value != "story point"]
    return [
        dial("weapon", held, choices.from_sheet("weapon", fighter, None)),
        dial("mode", mode, choices.from_sheet("mode", fighter, command.weapon)),
        dial("range", command.range or band, choices.from_sheet("range", fighter, command.weapon)),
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
        **dict.fromkeys(("manoeuvre", *_WITH_SOMEONE), moves),
        "aim": moves and not aimed and not fighter.has("no boost"),
        "guarded stance": moves and not guarding,
        "disengage": moves and bool(distance.in_melee_with(fight, fighter, fight.view())),
        "take cover": moves and not stance.cover,
        "drop prone": moves and not stance.prone,
        "stand up": moves and stance.prone,
        "reload": moves and any(map(fighter.needs_reloading, fighter.sheet.weapons)),
        "prepare": moves and any(unprepared),
        "put out fire": acts and fighter.effect("burning") is not None,
        "escape": acts and fighter.effect("ensnared") is not None,
    }
    price = (
        ""
        if free
        else f" ({budget.STRAIN} strain)"
        if budget.can_strain(fighter)
        else " (the action)"
    )
    listed = (action for action in actions.ALL if able.get(action.name))
    return [
        *[ATTACK] * acts,
        *(
            AvailableAction(
                a.name,
                a.about.replace("manoeuvre", f"manoeuvre{price}"),
                asks=a.name in _WITH_SOMEONE,
            )
            for a in listed
        ),
        *(
            AvailableAction("ready", f"manoeuvre{price}", weapon.name)
            for weapon in fighter.sheet.weapons
            if moves and weapon not in fighter.in_hand and fighter.usable(weapon)
        ),
    ]
