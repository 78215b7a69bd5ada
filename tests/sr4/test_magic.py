"""Spells and spirits. The mage casts, summons and resists drain with 6 dice each."""

import pytest

from engine.systems import game_of
from tests.sr4.conftest import hits

SPELLS = ["Manabolt", "Stunball", "Powerbolt", "Flamethrower", "Heal", "Armor"]
MAGE = f"magic 4, spellcasting 2, summoning 2, hermetic, spell {', spell '.join(SPELLS)}"
RESISTED = hits(6, 6)


def next_turn(t):
    t("gm: /pass to:turn")


def test_a_direct_spell_deals_force_and_net_hits_through_any_armor(t):
    t.duel(MAGE, "armor 12/12, strength 9")
    t("ann: /cast spell:Manabolt target:Guard", hits(3, 6) + hits(1, 3) + hits(1, 6))
    assert t.boxes("Guard") == (4 + 2, 0)
    assert t.boxes("Razor") == (0, 4 // 2 - 1)


def test_a_tie_resists_a_spell(t):
    t.duel(MAGE)("ann: /cast spell:Manabolt target:Guard", hits(2, 6) + hits(2, 3) + RESISTED)
    assert t.boxes("Guard") == (0, 0)


@pytest.mark.parametrize(("spell", "dice"), [("Manabolt", 2 + 3), ("Powerbolt", 5 + 3)])
def test_willpower_resists_mana_and_body_the_rest_with_counterspelling(t, spell, dice):
    t.duel(MAGE, "body 5, willpower 2, magic 3, counterspelling 3")
    t(f"ann: /cast spell:{spell} target:Guard", hits(1, 6) + hits(0, dice) + RESISTED)
    assert t.boxes("Guard") == (5, 0)


def test_an_indirect_spell_is_dodged_and_soaked_with_full_armor(t):
    t.duel(MAGE, "armor 6/4")
    dice = hits(3, 6) + hits(1, 3) + hits(2, 3 + 4) + hits(0, 6)
    t("ann: /cast spell:Flamethrower target:Guard", dice)
    assert t.boxes("Guard") == (4 + 2 - 2, 0)
    assert t.boxes("Razor") == (0, 2 + 3)


def test_an_area_spell_is_one_roll_against_each(t):
    t.duel(MAGE)("gm: /init add name:Cop stats:'willpower 2'")
    dice = hits(3, 6) + hits(1, 3) + hits(0, 2) + RESISTED
    t("ann: /cast spell:Stunball target:'Guard, Cop'", dice)
    assert (t.boxes("Guard"), t.boxes("Cop")) == ((0, 6), (0, 7))


def test_overcasting_makes_the_drain_physical_and_stops_at_twice_magic(t):
    t.duel(MAGE).refused("ann: /cast spell:Manabolt target:Guard force:9", "twice Magic")
    t("ann: /cast spell:Manabolt target:Guard force:8", hits(1, 6) + hits(1, 3) + hits(1, 6))
    assert t.boxes("Razor") == (3, 0)


def test_heal_mends_a_box_a_hit_once_and_drains_by_the_wound(t):
    t.duel(MAGE, "essence 3.5")("gm: /damage target:Guard amount:5")
    t("ann: /cast spell:Heal target:Guard", hits(3, 6 - 2) + hits(0, 6))
    assert (t.boxes("Guard"), t.boxes("Razor")) == ((2, 0), (0, 5 - 2))
    next_turn(t)
    t.refused("ann: /cast spell:Heal target:Guard", "has had Heal")


def test_a_sustained_spell_costs_two_dice_until_it_is_dropped(t):
    t.duel(MAGE)("ann: /cast spell:Armor", hits(3, 6) + RESISTED)
    assert t.fighter("Razor").sheet.armor == (3, 3)
    t("ann: /roll what:automatics", hits(1, 6 - 2))
    t("ann: /action name:'drop spell'")
    t("ann: /roll what:automatics", hits(1, 6))
    assert t.fighter("Razor").sheet.armor == (0, 0)


def test_a_spell_ends_when_its_caster_falls(t):
    t.duel(MAGE)("ann: /cast spell:Armor target:Guard", hits(2, 6) + RESISTED)
    t("gm: /damage target:Razor amount:10S")
    assert t.fighter("Guard").sheet.armor == (0, 0)
    assert "✨" not in t.tracker


def test_a_mage_who_counterspells_guards_their_side(t):
    t.duel(MAGE)("gm: /init add name:Witch stats:'magic 3, counterspelling 4'")
    t("gm: /action name:counterspell as:Witch")
    t("ann: /cast spell:Manabolt target:Guard", hits(2, 6) + hits(2, 3 + 4) + RESISTED)
    assert t.boxes("Guard") == (0, 0)


def test_edge_on_a_spell_judges_the_target_again_and_keeps_the_drain(t):
    t.duel(MAGE)("ann: /cast spell:Manabolt target:Guard", hits(1, 6) + hits(1, 3) + hits(1, 6))
    t("ann: /spend what:'reroll spell'", hits(2, 5))
    assert (t.boxes("Guard"), t.boxes("Razor")) == ((6, 0), (0, 1))


def test_each_net_hit_is_a_service_and_the_drain_is_twice_the_spirits_hits(t):
    t.duel(MAGE)
    t.dice.queue.extend(map(int, (hits(5, 6) + hits(2, 4) + hits(1, 6)).split()))
    t("ann: /summon spirit:fire force:4")
    spirit = t.fighter("Fire Spirit")
    assert (spirit.counters, spirit.owner) == ({"services": 3}, t.fighter("Razor").owner)
    assert t.boxes("Razor") == (0, 2 * 2 - 1)
    ratings = [spirit.sheet.attribute(n) for n in ("body", "agility", "reaction", "strength")]
    assert (ratings, spirit.sheet.initiative, spirit.sheet.passes) == ([5, 6, 7, 2], 11, 2)


def test_a_failed_summoning_still_drains_at_least_two(t):
    t.duel(MAGE)("ann: /summon spirit:air force:1", hits(0, 6) + hits(0, 1) + hits(0, 6))
    assert (len(t.fight.fighters), t.boxes("Razor")) == (2, (0, 2))


def test_a_summoning_above_the_cap_or_without_magic_is_refused(t):
    t.duel(MAGE).refused("ann: /summon spirit:air force:9", "twice Magic", "Magic 4")
    t.refused("gm: /summon spirit:air force:2 as:Guard", "no magician")


@pytest.mark.parametrize(("net", "harmed"), [(1, False), (2, True)])
def test_a_spirit_is_immune_to_what_does_not_beat_twice_its_force(t, net, harmed):
    t.duel()("gm: /init add name:Ghost stats:'water spirit 3'")
    t.dice.queue.extend([5] * net + [2] * 60)
    t("ann: /attack target:Ghost")
    assert any(t.boxes("Ghost")) == harmed


def test_a_drone_shoots_with_its_pilot_and_a_rigger_with_sensor_and_gunnery(t):
    t.duel("rigger, gunnery 5")
    drone = "drone, body 3, pilot 3, targeting 1, sensor 2, weapon Gun (5P, SA, SMG, ammo 9)"
    t(f"gm: /init add name:Bug owner:ann stats:'{drone}'")
    t("gm: /attack as:Bug target:Guard", hits(0, 3 + 1))
    t("ann: /action name:'jump in'")
    next_turn(t)
    assert t.current == "Bug"
    t("ann: /attack target:Guard", hits(0, 2 + 5 + 2))


def test_a_drug_gives_a_pass_and_takes_its_toll_when_it_ends(t):
    t.duel("drug Kamikaze")("ann: /action name:'take drug'")
    sheet = t.fighter("Razor").sheet
    assert (sheet.body, sheet.attribute("strength"), sheet.passes) == (4, 5, 2)
    t("ann: /effect remove name:Kamikaze")
    assert (t.boxes("Razor"), t.fighter("Razor").sheet.body) == ((0, 6), 3)


def test_cyberware_lowers_essence_and_magic_follows():
    sheet = game_of("sr4").read_sheet("wired reflexes 1, muscle toner 2, spell Manabolt").sheet
    assert (sheet.essence, sheet.magic, sheet.passes) == (3.6, 3, 2)
    assert (sheet.attribute("reaction"), sheet.attribute("agility")) == (4, 5)


def test_a_stated_total_already_holds_its_implant():
    sheet = game_of("sr4").read_sheet("reaction 4 (6), passes 3, wired reflexes 2").sheet
    assert (sheet.attribute("reaction"), sheet.passes) == (6, 3)


def rigged(t):
    """Razor is up in the drone Bug."""
    t.duel("rigger, gunnery 5, dodge 4, perception 2, pilot ground craft 3")
    drone = "drone, body 3, pilot 3, targeting 1, sensor 2, weapon Gun (5P, SA, SMG, ammo 9)"
    t(f"gm: /init add name:Bug owner:ann stats:'{drone}'")
    t("ann: /action name:'jump in'")
    next_turn(t)
    return t


def test_a_rigged_drone_rolls_its_riggers_skills(t):
    rigged(t)("ann: /roll what:gunnery", hits(0, 2 + 5 + 2))
    t("ann: /roll what:perception", hits(0, 3 + 2))


def test_edge_meant_for_a_drones_shot_does_not_go_on_the_riggers_older_roll(t):
    rigged(t)("ann: /roll what:perception", hits(0, 5))
    t.refused("ann: /attack target:Guard pool:1", "vehicle's rolls")
    t("ann: /attack target:Guard", hits(0, 9))
    t.refused("ann: /spend what:reroll", "no roll")


def test_a_drone_does_only_what_a_machine_can(t):
    rigged(t).refused("ann: /attack target:Guard weapon:unarmed", "only with a weapon")
    t.refused("ann: /action name:'drop prone'", "vehicle")
    t("ann: /action name:'jump out'")
    t.refused("gm: /action name:'full defence' as:Bug", "no Dodge")


def test_a_rigger_at_the_wheel_defends_the_vehicle_as_jumped_in(t):
    rigged(t)("gm: /init set who:Razor field:driving value:Bug")
    t("ann: /action name:'full defence'")
    t("gm: /attack as:Guard target:Bug", hits(1, 6) + hits(1, 3 + 4 + 2))


def test_a_barrier_resists_a_direct_spell_with_its_rating(t):
    t.duel(MAGE)("gm: /init add name:Door stats:'barrier 8'")
    said = t("ann: /cast spell:Powerbolt target:Door", hits(2, 6) + hits(2, 8) + RESISTED)
    assert "Powerbolt at Door: resisted" in said.public


def test_edge_does_not_bring_back_a_spell_that_was_ended(t):
    t.duel(f"{MAGE}, spell Invisibility")
    t("ann: /cast spell:Invisibility", hits(1, 6) + RESISTED)
    t("gm: /effect remove name:Invisibility")
    t.refused("ann: /spend what:reroll", "no roll")


def test_edge_names_a_summoning_as_one(t):
    said = t.duel(MAGE)("ann: /summon spirit:man force:2", hits(1, 6) + hits(1, 2) + RESISTED)
    assert "reroll summoning" in said.offered
    t("ann: /spend what:'reroll summoning'")


@pytest.mark.parametrize(
    ("condition", "how", "dice"),
    [
        ("short range", "range:short", 3 + 2),
        ("short range", "range:medium mods:+2", 3),
        ("unarmed", "weapon:unarmed", 3 + 2),
        ("unarmed", "", 3),
    ],
)
def test_armor_can_have_any_condition(t, condition, how, dice):
    t.duel("unarmed combat 3", f"trait Ward (armor +2 {condition}), reaction 1, dodge 2")
    defence = 3 if "unarmed" in how else 1
    t(f"ann: /attack target:Guard {how}", hits(1, 6) + hits(0, defence) + hits(0, dice))


def test_implants_lower_the_magic_of_a_ready_made_mage_but_not_one_stated_with_them():
    read = game_of("sr4").read_sheet
    assert read("Combat Mage, wired reflexes 1").sheet.magic == 5 - 2
    assert read("Combat Mage, wired reflexes 1, magic 4").sheet.magic == 4


def test_edge_can_undo_the_drain_that_dropped_a_mage_under_their_own_spell(t):
    t.duel(f"{MAGE}, pain tolerance 9")("gm: /damage target:Razor amount:'6 stun'")
    t("ann: /cast spell:Armor", hits(3, 6) + hits(0, 6))
    assert t.of("Razor")["status"] == "out"
    t("ann: /spend what:'reroll drain'", hits(6, 6))
    assert (t.boxes("Razor"), t.fighter("Razor").sheet.armor) == ((0, 6), (3, 3))


def test_edge_can_undo_the_shock_that_dropped_a_mage_and_their_armor_still_counts(t):
    t.duel(f"{MAGE}, pain tolerance 9")("ann: /cast spell:Armor", hits(3, 6) + RESISTED)
    t("gm: /damage target:Razor amount:'10S(e)'")
    t("ann: /soak", hits(0, 3 + 3))
    t("ann: /spend what:reroll", hits(6, 6))
    assert (t.boxes("Razor"), t.fighter("Razor").sustained) == ((0, 4), ("Armor",))


def test_edge_on_an_area_spell_reaches_all_its_targets_or_none(t):
    t.duel(MAGE)("gm: /init add name:Cop")
    t("gm: /campaign rules rule:npc_soak value:ask")
    t("ann: /cast spell:Stunball target:'Guard, Cop'", hits(1, 6) + RESISTED)
    t("ann: /spend what:reroll", hits(1, 5))
    assert [each.payload.about.attack.hits for each in t.fight.decisions] == [2, 2]
    t("gm: /soak as:Guard")
    t("gm: /soak as:Cop")
    t("gm: /cast as:Razor spell:Stunball target:'Guard, Cop'", hits(1, 6) + RESISTED)
    t("gm: /soak as:Guard")
    t.refused("ann: /spend what:reroll", "no roll")
