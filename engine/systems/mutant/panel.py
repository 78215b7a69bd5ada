"""Play by tapping: the panel's settings, and the orders at hand."""

from engine.core.commands import Attack
from engine.core.panels import ATTACK, AvailableAction, PanelField, Pick, dial, word_for
from engine.kit.actions import available
from engine.systems.mutant import choices, orders
from engine.systems.mutant.state import Fight, Fighter


def in_hand(fighter: Fighter) -> str:
    return fighter.weapon().name


def dials(
    fight: Fight, fighter: Fighter, target: Fighter | None, command: Attack
) -> list[PanelField]:
    fighter = orders.remembering(fighter, fighter.stance.orders)
    weapon = fighter.weapon(command.weapon)
    mode = command.mode or fighter.stance.modes.get(weapon.name, weapon.modes[0])
    modes = [
        Pick(choice.value, {"mode": choice.value, "rounds": ""}, choice.hint)
        for choice in choices.modes(weapon)
        if choice.value != "volley"
    ]
    if "volley" in weapon.modes:
        modes += (
            Pick(f"volley of {n}", {"mode": "volley", "rounds": str(n)}) for n in orders.VOLLEY
        )
    band = command.range or fighter.stance.ranges.get(target.id if target else 0, "short")
    bands = choices.bands(fight)
    if weapon.melee:
        # A blow has no range to choose, but one that was typed can be taken back.
        band, bands = command.range or "short", bands[:1] if command.range else []
    idle = "controlled" if weapon.melee else "focus"
    return [
        dial("weapon", weapon.name, choices.weapons(fighter)),
        PanelField("mode", f"{mode} of {command.rounds}" if command.rounds else mode, modes),
        dial("range", band, bands),
        dial(
            "mods", "", (mod for mod in choices.mods(fight.content) if mod.value != idle), many=True
        ),
        *[PanelField("target", "", (), many=True)] * (mode in ("volley", "spray")),
    ]


def doable(fight: Fight, fighter: Fighter) -> list[AvailableAction]:
    given = fighter.stance.done or fighter.stance.orders
    left, weapon = fighter.actions - orders.total(given, fighter), fighter.weapon()
    if left <= 0 or (given and given[-1].kind == "aim"):
        return [ATTACK] * (left > 0)
    able = {
        "aim": left > 1,
        "move": True,
        "reload": (fighter.loaded(weapon) or 0) < (weapon.ammo or 0),
        "take cover": not given,
        "switch hands": fighter.arm_modifier((fighter.hand,)) != 0,
        "wait": True,
    }
    return [ATTACK, *available(choices.ACTIONS, able)]


def attack_word(fight: Fight, fighter: Fighter, command: Attack) -> str:
    return word_for(melee=fighter.weapon(command.weapon).melee)
