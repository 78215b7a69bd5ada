"""Implants, powers, drugs, spirits and drones."""

import pytest

from engine.systems import game_of
from engine.systems.sr2 import dice
from engine.systems.sr2.summoning import drain_of

SHAMAN = "conjuring 4, sorcery 4, charisma 4, willpower 4, magic 6"
DRONE = "drone, body 3, armor 6, pilot 2, weapon Gun (7S, SA, LMG, ammo 50)"


def read(text):
    return game_of("sr2").read_sheet(text).sheet


def rolled(t):
    """Return the dice and the target number of the last step's first test."""
    test = t.told(dice.Test)[0]
    return len(test.own) + len(test.pool), test.tn


@pytest.mark.parametrize(
    ("text", "reaction", "initiative_dice", "essence"),
    [
        ("wired reflexes 2", 7, 3, 3),
        ("increased reflexes 2", 3, 3, 6),
        ("increased reaction 2", 5, 1, 6),
        ("muscle replacement 3", 3, 1, 3),
        ("wired reflexes 1, smartlink, dermal plating 2", 5, 2, 2.5),
        ("wired reflexes 3, essence 2", 9, 4, 2),
    ],
)
def test_implants_and_powers(text, reaction, initiative_dice, essence):
    sheet = read(text)
    assert (sheet.reaction, sheet.initiative_dice) == (reaction, initiative_dice)
    assert sheet.essence == essence


def test_muscle_replacement_raises_the_combat_pool():
    sheet = read("muscle replacement 3")
    assert (sheet.strength, sheet.quickness, sheet.combat_pool) == (6, 6, (6 + 3 + 3) // 2)


def test_magic_follows_essence_and_none_is_death(t):
    assert read("sorcery 4, wired reflexes 1, smartlink").magic == 3
    t.duel()("gm: /init set who:Tank field:essence value:0")
    assert t.of("Tank")["status"] == "dead"


def test_improved_ability_adds_dice_and_the_card_names_it(t):
    said = t.duel("improved ability firearms 2")("ann: /attack target:Tank").public
    assert rolled(t) == (8, 4)
    assert "Improved Ability Firearms 2 +2" in said


def test_an_armor_buff_helps_the_wearer_and_not_their_target_number(t):
    t.duel()("ann: /effect add name:Ward modifier:'armor +2'")
    t("ann: /attack target:Tank")
    assert rolled(t) == (6, 4)
    t("gm: /damage target:Razor amount:9M resist:true")
    t("ann: /soak")
    assert rolled(t) == (3, 9 - 2)


def test_a_modifier_that_is_not_understood_is_refused(t):
    t.duel().refused("gm: /effect add name:Blessed target:Razor modifier:'luck +2'", '"luck"')


def test_pain_resistance_ignores_boxes(t):
    t.duel("pain resistance 3")("gm: /damage target:Razor amount:3")
    t("ann: /attack target:Tank")
    assert rolled(t) == (6, 4)


def test_the_armor_spell_gives_a_body_die_for_two_successes(t):
    t.duel(f"{SHAMAN}, spell Armor 4")("ann: /cast spell:Armor drain_pool:0", "4 4 4 1  6 6 6 6")
    t("gm: /damage target:Razor amount:4M resist:true")
    t("ann: /soak")
    assert rolled(t)[0] == 3 + 1


@pytest.mark.parametrize(
    ("force", "code"), [(2, "2L Stun"), (3, "3M Stun"), (6, "6M Stun"), (12, "12S"), (13, "13D")]
)
def test_conjuring_drain_goes_by_charisma(t, force, code):
    assert str(drain_of(t.duel("charisma 6").fighter("Razor"), force).code) == code


def test_each_success_is_a_service_and_the_spirit_is_built_from_its_force(t):
    t.duel(SHAMAN)("ann: /summon spirit:forest force:4 drain_pool:0", "4 5 6 1   3   4 4 1 1")
    spirit = t.fighter("Forest Spirit")
    sheet = spirit.sheet
    assert (sheet.body, sheet.quickness, sheet.strength, sheet.reaction) == (8, 2, 8, 2)
    assert (spirit.counters, t.boxes("Razor")) == ({"services": 3}, (0, 1))
    assert t.fight.turn.entries[spirit.id].total == 2 + 10 + 3


def test_karma_on_a_conjuring_adds_services_to_the_same_spirit(t):
    t.duel(SHAMAN)("ann: /summon spirit:forest force:4 drain_pool:0", "4 1 1 2   3   4 4 4 4")
    t("ann: /spend what:'reroll conjuring'", "5 5 1")
    assert (len(t.fight.fighters), t.fighter("Forest").counters) == (3, {"services": 3})


def test_a_gun_meets_a_spirit_with_willpower_and_twice_its_force_in_armor(t):
    t.duel("willpower 2")("gm: /init add name:Ghost stats:'lake spirit 3'")
    t.dice.queue.extend([5] * 20)
    t("ann: /attack target:Ghost")
    attack, resistance = t.told(dice.Test)
    assert (len(attack.own), resistance.tn) == (2, 9 - 2 * 3)


def test_a_critter_attacks_with_its_reaction(t):
    t.duel()("gm: /init add name:Cat stats:'critter, reaction 5, weapon Claws (6M, unarmed)'")
    t("gm: /attack as:Cat target:Tank")
    assert rolled(t) == (5, 4)


def test_a_rigged_drone_shoots_with_gunnery_and_the_control_pool(t):
    t.duel("gunnery 4, car 5, vehicle control rig 1")
    t(f"gm: /init add name:Bug owner:ann stats:'{DRONE}'")
    t("ann: /action name:'jump in'")
    t("gm: /pass to:Razor")
    combat_pool = t.of("Razor")["combat_pool"]
    t("ann: /attack target:Tank pool:3")
    assert (rolled(t), t.of("Razor")["combat_pool"]) == ((4 + 3, 4), combat_pool)


@pytest.mark.parametrize(("code", "boxes"), [("6D", 0), ("9L", 0), ("9S", 3)])
def test_a_vehicles_armor_stops_weak_weapons_and_the_level_falls_by_one(t, code, boxes):
    t.duel(f"weapon Gun ({code}, SA, heavy pistol)")(f"gm: /init add name:Bug stats:'{DRONE}'")
    t.dice.queue.extend([4] + [1] * 20)
    t("ann: /attack target:Bug")
    assert t.boxes("Bug") == (boxes, 0)


def test_cover_is_four_on_shots_until_it_is_left(t):
    t.duel()("ann: /action name:'take cover'")
    t("gm: /attack as:Tank target:Razor", "1 2 1 2")
    assert rolled(t) == (4, 8)
    t("ann: /action name:'leave cover'")
    t("gm: /attack as:Tank target:Razor", "1 2 1 2")
    assert rolled(t)[1] < 8


def test_karma_can_go_on_the_first_of_two_shots(t):
    t.duel(tank="body 1")("ann: /attack target:Tank times:2", "1 2 2 2 2 2   1 2 2 2 2 2")
    t("ann: /spend what:'reroll shot 1'", "4 1 1 1 1 1   1")
    assert t.boxes("Tank") == (3, 0)


def rigged(t, rigger=""):
    """Razor, with a Reaction and a Control Pool of 13, is up in the drone Bug."""
    t.duel(f"gunnery 4, car 5, vehicle control rig 1, {rigger}")
    t(f"gm: /init add name:Bug owner:ann stats:'{DRONE}'")
    t("ann: /action name:'jump in'")
    t("gm: /pass to:Razor")
    return t


def test_a_rigged_drone_aims_and_rolls_with_its_riggers_skills(t):
    rigged(t)("ann: /roll what:car")
    assert rolled(t) == (5, 4)
    t("ann: /action name:aim")
    t("ann: /attack target:Tank")
    assert rolled(t) == (4, 3)


def test_a_drone_by_itself_rolls_its_pilot(t):
    t.duel()(f"gm: /init add name:Bug stats:'{DRONE}'")
    t("gm: /roll what:gunnery as:Bug")
    assert rolled(t) == (2, 4)


def test_driving_and_gunnery_share_one_control_pool(t):
    rigged(t, "control pool 3")("ann: /roll what:car pool:2")
    t.refused("ann: /attack target:Tank pool:2", "1 Control Pool die")
    t("ann: /action name:'jump out'")
    t.refused("ann: /roll what:car pool:2 as:Razor", "1 in the Control Pool")
    t(f"gm: /init add name:Wasp owner:ann stats:'{DRONE}'")
    t("gm: /action name:'jump in' target:Wasp as:Razor")
    assert t.fighter("Wasp").pool == 1


def test_the_control_pool_follows_the_riggers_reaction(t):
    rigged(t)("gm: /effect add name:Haste target:Razor modifier:'reaction +2'")
    t("gm: /pass to:Razor")
    assert t.fighter("Bug").pool == 13 + 2


@pytest.mark.parametrize("line", ["/action name:interrupt", "/attack target:Tank"])
def test_a_rigger_takes_the_action_that_they_hold_in_a_drone(t, line):
    rigged(t)("ann: /action name:delay")
    t(f"ann: {line}")
    assert t.current == "Bug"


def test_a_riggers_initiative_counts_the_rig_the_vehicles_damage_and_dulled_pain(t):
    rigged(t, "pain resistance 3")("gm: /damage target:Razor amount:3")
    t("gm: /damage target:Bug amount:3")
    t("gm: /init set who:Razor field:'kept initiative' value:off")
    t.dice.queue.extend([1] * 9)
    assert "rig +2, vehicle's damage -2, rig +1D6" in t("gm: /pass to:turn").public
    assert t.fight.turn.entries[t.fighter("Razor").id].total == 3 + 2 - 2 + 1 + 1


def test_a_vehicle_does_only_what_a_machine_can(t):
    rigged(t).refused("ann: /attack target:Tank weapon:unarmed", "only with its weapons")
    t.refused("ann: /action name:'drop prone'", "vehicle")
    t("gm: /init add name:Van stats:'armor 3, weapon Ingram Valiant, vehicle'")
    t.refused("gm: /attack as:Van target:Tank", "rigger")


def test_stun_never_overflows_on_a_vehicle(t):
    rigged(t)("gm: /damage target:Bug amount:'12 stun'")
    assert t.boxes("Bug") == (0, 0)


def test_a_light_blade_does_nothing_to_a_vehicle_however_well_it_lands(t):
    t.duel("armed combat 6, weapon Pin (9L, melee)")(f"gm: /init add name:Bug stats:'{DRONE}'")
    t.dice.queue.extend([5] * 6 + [1] * 9)
    t("ann: /attack target:Bug weapon:Pin")
    assert t.boxes("Bug") == (0, 0)


@pytest.mark.parametrize(("distance", "tn"), [("short", 9 - 2), ("medium", 9)])
def test_armor_can_count_at_short_range_only(t, distance, tn):
    t.duel(tank="trait Ward (armor +2 short range)").dice.queue.extend([5] * 20)
    t(f"ann: /attack target:Tank range:{distance}")
    assert t.told(dice.Test)[1].tn == tn


def test_increase_reflexes_does_nothing_for_a_cybered_npc_and_does_not_say_why(t):
    t.duel(f"{SHAMAN}, spell Increase Reflexes +2 1")
    t("gm: /init set who:Tank field:stats value:'reaction 1, wired reflexes 1'")
    said = t("ann: /cast spell:Increase target:Tank drain_pool:0", "5  6 6 6 6")
    assert (t.fighter("Tank").sheet.initiative_dice, "cybered" in said.public) == (2, False)


def test_a_vehicle_takes_nothing_from_a_spell_that_stuns(t):
    t.duel(f"{SHAMAN}, spell Clap 4 (physical, damage M, stun, drain M)")
    t(f"gm: /init add name:Bug stats:'{DRONE}'")
    said = t("ann: /cast spell:Clap target:Bug drain_pool:0", "5 5 5 5  6 6 6 6")
    assert "Clap: no damage" in said.public


def test_an_implant_added_later_lowers_a_stated_magic(t):
    t.duel("magic 6, sorcery 4")("gm: /init set who:Razor field:stats value:smartlink")
    assert (t.fighter("Razor").sheet.magic, read("magic 6, smartlink").magic) == (5, 6)


def test_implants_lower_a_ready_made_samurais_essence():
    assert read("Street Samurai, muscle replacement 1").essence == 6 - 3 - 0.5 - 1


def test_dice_that_come_of_a_power_are_not_called_stated():
    parsed = game_of("sr2").read_sheet("increased reflexes 1, wired reflexes 1")
    assert (parsed.sheet.initiative_dice, list(parsed.warnings)) == (3, [])


def test_an_implant_goes_with_all_that_it_gave():
    game = game_of("sr2")
    base = game.fighter_type(id=1, name="A", sheet=read("spur, vehicle control rig 1"))
    sheet = game.read_sheet("no spur, no vehicle control rig", base).sheet
    assert (sheet.weapons, sheet.rigger, sheet.essence) == ((), False, 6)


def test_a_rank_that_does_not_exist_is_refused(t):
    t.duel().refused("gm: /init add name:Z stats:'boosted reflexes 4'", "ranks 1 to 3")
