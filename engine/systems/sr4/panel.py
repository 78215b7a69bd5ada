"""Play by tapping: the panel's settings, the actions at hand, and standing answers."""

from collections.abc import Callable

from engine.core.cards import Button, Choice
from engine.core.commands import Attack, Cast, Soak, Summon
from engine.core.panels import (
    ATTACK,
    CAST,
    SPEND_NOTHING,
    SUMMON,
    AvailableAction,
    PanelField,
    Pick,
    dial,
    point_dial,
    word_for,
)
from engine.core.text import dotted, plural, some_of
from engine.kit import common_actions
from engine.kit.actions import available
from engine.systems.sr4 import actions, areas, attack, blows, casting, choices
from engine.systems.sr4.gear import BULLETS, Weapon
from engine.systems.sr4.sheet_reader import SPIRITS
from engine.systems.sr4.state import Blow, Decision, Fight, Fighter

STANDING_ANSWERS = {
    SPEND_NOTHING: "defend and soak at once",
    "full defence": "whenever it helps; it costs an action",
}
_USUAL_FORCE = 4
_NOT_FOR_SHOTS = ("faster", "better handling", "charging", "friends in melee", "superior position")
_NOT_FOR_MELEE = ("faster", "better handling", "in melee", "target in melee", "moving vehicle")


def standing_answer(fight: Fight, decision: Decision, name: str) -> Soak:
    blow = decision.payload.about
    defends = isinstance(blow, Blow) and blows.can_dodge(fight, fight.fighters[blow.victim], blow)
    return Soak(choice=name if defends else None)


def in_hand(fighter: Fighter) -> str:
    return fighter.weapon().name


def _bullets(owner: Fighter, weapon: Weapon, command: Attack) -> PanelField:
    most = max((BULLETS[mode] for mode in weapon.modes), default=0)
    most = min(most, owner.loaded(weapon) or most)
    picks = [
        Pick(
            plural(n, "bullet"),
            {"mode": "", "rounds": str(n)},
            f"defence {1 - n}; recoil counts" if n > 1 else "",
        )
        for n in range(1, most + 1)
    ]
    if "FA" in weapon.modes:
        picks.append(Pick("suppress", {"mode": "suppress", "rounds": ""}, "20 bullets"))
    if attack.suppresses(command):
        return PanelField("mode", "suppress", picks)
    count = command.rounds or str(attack.usual_bullets(owner, weapon, command.mode))
    return PanelField("mode", "1 bullet" if count == "1" else f"{count} bullets", picks)


def dials(
    fight: Fight, fighter: Fighter, target: Fighter | None, command: Attack
) -> list[PanelField]:
    weapon = attack.weapons_named(fight, fighter, command.weapon)[0]
    distance = command.range or fighter.stance.ranges.get(target.id if target else 0, "short")
    idle = _NOT_FOR_MELEE if weapon.melee else _NOT_FOR_SHOTS
    named = choices.mods(fighter, attacks=False, defence=True, content=fight.content)
    mods = [c for c in named if c.value not in idle]
    return [
        dial("weapon", command.weapon or weapon.name, choices.weapons(fight, fighter)),
        _bullets(attack.holder(fight, fighter, weapon), weapon, command),
        dial("range", str(distance), choices.bands(weapon)),
        point_dial(command.pool, "Edge", fighter.edge),
        dial("mods", "", [*mods, Choice("unaware", "no defence")], many=True),
    ]


def _forces(magic: int, now: int, about: Callable[[int], str]) -> PanelField:
    usual_first = (*range(magic, 0, -1), *range(magic + 1, 2 * magic + 1))
    return dial(
        "force", dotted(str(now), about(now)), (Choice(str(n), about(n)) for n in usual_first)
    )


def spell_dials(fight: Fight, caster: Fighter, command: Cast) -> list[PanelField]:
    spells, magic = caster.sheet.spells, caster.sheet.magic
    spell = next((each for each in spells if each.name == command.spell), None)

    def drain(force: int) -> str:
        if spell is None or spell.heals:
            return ""
        return f"drain {casting.drain_value(spell, force)}{'P' if force > magic else 'S'}"

    picks = [
        Pick(
            each.name,
            {"spell": each.name, "force": "", **({} if each.attack else {"target": caster.name})},
            dotted(each.attack, each.area and "area", each.sustained and "sustained"),
        )
        for each in spells
    ]
    named = choices.mods(caster, attacks=False, content=fight.content)
    return [
        PanelField("spell", command.spell, picks),
        _forces(magic, command.force or magic, drain),
        point_dial(command.pool, "Edge", caster.edge),
        dial("mods", "", [each for each in named if each.value not in _NOT_FOR_SHOTS], many=True),
        *(
            [PanelField("target", "", (), many=True)]
            if spell and spell.area and spell.attack
            else []
        ),
    ]


def _summons(fighter: Fighter) -> bool:
    return bool(fighter.sheet.magic) and "summoning" in fighter.sheet.skills


def summon_dials(fight: Fight, summoner: Fighter, command: Summon) -> list[PanelField]:
    if not _summons(summoner):
        return []
    magic = summoner.sheet.magic
    force = command.force or min(magic, _USUAL_FORCE)
    return [
        dial("spirit", command.spirit, (Choice(each.name) for each in fight.content[SPIRITS])),
        _forces(magic, force, lambda n: "Physical drain" if n > magic else "Stun drain"),
        point_dial(command.pool, "Edge", summoner.edge),
    ]


def doable(fight: Fight, fighter: Fighter) -> list[AvailableAction]:
    stance, weapon = fighter.stance, fighter.weapon()
    acts = not stance.acted or bool(stance.free_action)
    burning = any(e.on == fighter.id and e.name.lower() == "fire" for e in fight.effects)
    vehicles = any(f.sheet.kind == "vehicle" and not f.hidden for f in fight.fighters.values())
    able = {
        "aim": acts and stance.aim < actions.MOST_AIMS,
        "full defence": acts and not stance.full_defence,
        "reload": acts and bool(weapon.modes) and fighter.loaded(weapon) < weapon.ammo,
        "take cover": acts and not stance.cover,
        "move": acts,
        "stand up": acts and stance.prone,
        "drop prone": acts and not stance.prone,
        "caught": any(zone.shooter.id != fighter.id for zone in areas.live_zones(fight)),
        "put out fire": acts and burning,
        "board": acts and vehicles and stance.riding is None,
        "drive": acts and vehicles and not stance.driving,
        "get out": acts and stance.riding is not None,
        "buckle up": acts and stance.riding is not None and not stance.belted,
        "counterspell": "counterspelling" in fighter.sheet.skills and not stance.counterspells,
        "drop spell": bool(fighter.sustained),
        "other": acts,
    }
    if not fighter.person:
        own = ("aim", "reload", "take cover", "move", "other")
        able = {
            name: able[name] for name in some_of(*own, bool(fighter.operator) and "full defence")
        }
    panels = {ATTACK: True, CAST: bool(fighter.sheet.spells), SUMMON: _summons(fighter)}
    return [
        *(panel for panel, has in panels.items() if has and acts),
        *available(actions.ACTIONS, able),
        *common_actions.available(actions.ACTIONS, fight, fighter, lambda _: acts),
    ]


def attack_word(fight: Fight, fighter: Fighter, command: Attack) -> str:
    weapon = attack.weapons_named(fight, fighter, command.weapon)[0]
    return word_for(melee=weapon.melee, thrown=weapon.weapon_class.skill == "throwing weapons")


def aid_methods(patient: Fighter) -> tuple[str, ...]:
    if not patient.person or patient.sheet.force:
        return ()
    return ("first aid",) if patient.status == "up" else ("stabilise", "first aid")


def turn_buttons(fight: Fight, fighter: Fighter) -> list[Button]:
    """Offer this pass's exchange of a contest, or to a driver who is in none, a chase."""
    stance, turn = fighter.stance, fight.turn
    if fighter.id not in turn.up or (stance.acted and not stance.free_action):
        return []
    button = Button(label="Start a chase", verb="contest", ticket=fight.moment)
    contest = next((each for each in turn.contests if fighter.id in each.sides), None)
    if contest is None:
        followed = any(foe.stance.driving for foe in fight.foes(fighter.side, fight.view()))
        return [button.but(argument=f"flee {fighter.id}")] if stance.driving and followed else []
    if contest.rolled_in == (turn.number, turn.initiative_pass):
        return []
    label = f"Roll the {contest.what.split()[-1]}"
    return [button.but(label=label, argument=f"roll {fighter.id}", primary=True)]
