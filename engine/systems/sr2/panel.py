"""Play by tapping: the panels' settings, the actions at hand, and standing answers."""

from engine.core.cards import Choice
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
    pool_dial,
    word_for,
)
from engine.core.text import dotted
from engine.kit import common_actions
from engine.kit.actions import available
from engine.systems.sr2 import (
    actions,
    answers,
    budget,
    casting,
    choices,
    fire_modes,
    initiative,
    melee,
    modifiers,
    pool,
    resistance,
    shooting,
    summoning,
)
from engine.systems.sr2.gear import MODE_NAMES, Weapon
from engine.systems.sr2.sheet_reader import SPIRITS
from engine.systems.sr2.state import Decision, Fight, Fighter

STANDING_ANSWERS = {
    SPEND_NOTHING: "resist at once, with no pool",
    "half pool": "half of what is left, on each hit",
    "all pool": "all that is left",
    **{f"{n} pool": "on each hit, while it lasts" for n in range(1, 7)},
}
_NUMBERS = [Choice(number) for number in ("+1", "+2", "-1", "-2")]
_COUNTED_FOR_YOU = ("further target", "sustaining")
_FULL_AUTO = (3, 6, 10)
_USUAL_FORCE = 4


def standing_answer(fight: Fight, decision: Decision, name: str) -> Soak:
    most = answers.most_pool(fight, resistance.victim_of(fight, decision), decision.payload)
    share = name.split()[0]
    wanted = int(share) if share.isdigit() else {"half": (most + 1) // 2, "all": most}[share]
    return Soak(pool=str(min(wanted, most)))


def in_hand(fighter: Fighter) -> str:
    weapon = fighter.held
    return dotted(weapon.name, bool(weapon.modes[1:]) and fighter.mode(weapon))


def _mods(fight: Fight, fighter: Fighter, *kinds: modifiers.Kind) -> PanelField:
    table = fight.content[modifiers.MODIFIERS]
    rows = (r for r in table if r.kind in kinds and r.name not in _COUNTED_FOR_YOU)
    named = (Choice(row.name, choices.effect(row, fighter)) for row in rows)
    return dial("mods", "", [*choices.own_mods(fight), *named, *_NUMBERS], many=True)


def _modes(fighter: Fighter, gun: Weapon, command: Attack) -> PanelField:
    now = fire_modes.read_mode(gun, command.mode) if command.mode else fighter.mode(gun)
    picks = [Pick(m, {"mode": m, "rounds": ""}, MODE_NAMES[m]) for m in gun.modes if m != "FA"]
    picks += (
        Pick(f"FA, {n} rounds", {"mode": "FA", "rounds": str(n)}, MODE_NAMES["FA"])
        for n in _FULL_AUTO
        if "FA" in gun.modes and n <= fighter.loaded(gun)
    )
    return PanelField("mode", f"{now}, {command.rounds} rounds" if command.rounds else now, picks)


def dials(
    fight: Fight, fighter: Fighter, target: Fighter | None, command: Attack
) -> list[PanelField]:
    weapon = fighter.weapon(command.weapon)
    found = [dial("weapon", weapon.name, choices.weapons(fighter))]
    if weapon.melee:
        rating, mods = (
            melee.attack_rating(fighter, weapon, target),
            _mods(fight, fighter, "melee", "visibility"),
        )
    else:
        rating = shooting.rating_of(fight, fighter, weapon, target)
        mods = _mods(fight, fighter, "situation", "visibility")
        distance = command.range or fighter.stance.ranges.get(target.id if target else 0, "short")
        found += [
            _modes(fighter, weapon, command),
            dial("range", str(distance), choices.bands(fighter, weapon)),
        ]
    left = pool.left(fighter, pool.for_a_shot(fighter, rating.name, fight.rules), fight.rules)
    return [*found, pool_dial(command.pool, min(left, rating.pool_limit)), mods]


def spell_dials(fight: Fight, caster: Fighter, command: Cast) -> list[PanelField]:
    spells = caster.sheet.spells
    spell = next((spell for spell in spells if spell.name == command.spell), None)
    most = min((spell and spell.force) or caster.sheet.magic, caster.sheet.magic)

    def drain(force: int) -> str:
        if spell is None or spell.heals:
            return ""
        return f"drain {casting.drain_of(fight.rules, caster, spell, force, ()).code}"

    picks = [
        Pick(
            s.name,
            {
                "spell": s.name,
                "force": "",
                **({"target": caster.name} if s.heals or casting.is_buff(s) else {}),
            },
            "area" * s.area,
        )
        for s in spells
    ]
    area, force = bool(spell and spell.area), command.force or most
    forces = (Choice(str(n), drain(n)) for n in range(most, 0, -1))
    return [
        PanelField("spell", command.spell, picks),
        dial("force", dotted(str(force), drain(force)), forces),
        pool_dial(command.pool, pool.left(caster, "magic", fight.rules)),
        _mods(fight, caster, "visibility"),
        *[PanelField("target", "", (), many=True)] * area,
    ]


def _conjures(fighter: Fighter) -> bool:
    return bool(fighter.sheet.magic) and "conjuring" in fighter.sheet.skills


def summon_dials(fight: Fight, summoner: Fighter, command: Summon) -> list[PanelField]:
    if not _conjures(summoner):
        return []

    def drain(force: int) -> str:
        return f"drain {summoning.drain_of(summoner, force).code}"

    sheet = summoner.sheet
    force = command.force or min(sheet.charisma, sheet.magic, _USUAL_FORCE)
    left = min(pool.left(summoner, "magic", fight.rules), sheet.skills["conjuring"])
    forces = (Choice(str(n), drain(n)) for n in range(1, min(2 * sheet.magic, 24) + 1))
    return [
        dial("spirit", command.spirit, (Choice(each.name) for each in fight.content[SPIRITS])),
        dial("force", dotted(str(force), drain(force)), forces),
        pool_dial(command.pool, left),
    ]


def doable(fight: Fight, fighter: Fighter) -> list[AvailableAction]:
    stance, gun = initiative.acting(fight, fighter).stance, fighter.in_hand
    used, armed = stance.budget, gun is not None and not fighter.held.melee
    if stance.holding and fighter.id not in fight.turn.up:
        return [AvailableAction("interrupt", "take the held action now")]
    simple, whole = not budget.spent(used), not used.simple
    free, covered = simple or not used.free, actions.cover_of(fight, fighter) is not None
    able = {
        "aim": simple and armed and (fight.operator_of(fighter) or fighter).sheet.person,
        "reload": simple and gun is not None and gun.firearm and fighter.loaded(gun) < gun.ammo,
        "call shot": simple and armed and not stance.called_shot,
        "drop prone": free and not stance.prone and not fighter.sheet.vehicle,
        "stand up": simple and stance.prone,
        "delay": whole,
        "spell defence": free and pool.left(fighter, "magic", fight.rules) > 0,
        "drop spell": free and bool(stance.sustained),
        "take cover": simple and not covered,
        "leave cover": free and covered,
        "observe": simple,
        "use skill": whole,
    }
    return [
        *[ATTACK] * simple,
        *[CAST] * (whole and bool(fighter.sheet.spells)),
        *[SUMMON] * (whole and _conjures(fighter)),
        *available(actions.ACTIONS, able),
        *common_actions.available(
            actions.ACTIONS, fight, fighter, lambda a: free if a.cost == "Free" else simple
        ),
        *(
            AvailableAction("ready weapon", "Simple", weapon.name)
            for weapon in fighter.sheet.weapons
            if simple and weapon != fighter.held and weapon.name not in fighter.dropped
        ),
    ]


def attack_word(fight: Fight, fighter: Fighter, command: Attack) -> str:
    weapon = fighter.weapon(command.weapon)
    return word_for(melee=weapon.melee, thrown=weapon.weapon_class.skill == "throwing weapons")


def aid_methods(patient: Fighter) -> tuple[str, ...]:
    return ("first aid",) if patient.sheet.person and not patient.sheet.force else ()
