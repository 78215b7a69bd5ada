"""Buffs, companions, things and counters in every game, and where they meet the rest."""

import re

import pytest

from engine import sheets
from engine.core.commands import Attack, Fix
from engine.core.errors import RuleError, Stale
from engine.systems import game_of
from tests.harness import USERS
from tests.more import reach

GAMES = ("sr2", "sr4", "genesys", "mutant")
SHADOWRUNS = ("sr2", "sr4")
RELIC = {
    "sr2": "Relic (9M, SA, heavy pistol, ammo 15)",
    "sr4": "Relic (5P, SA, heavy pistol, ammo 15)",
    "genesys": "Relic (ranged light, damage 6, crit 3, medium)",
    "mutant": "Relic (1d6, handguns, ammo 15)",
}
ARMOR = {
    "sr2": lambda sheet: sheet.armor.ballistic,
    "sr4": lambda sheet: sheet.armor[0],
    "genesys": lambda sheet: sheet.soak,
    "mutant": lambda sheet: sheet.av["chest"],
}
FELL = {"sr2": "D", "sr4": "20", "genesys": "40", "mutant": "40 head"}


def named(t, name):
    return t.fight.called(name)


def weapons(t, name):
    return [weapon.name for weapon in named(t, name).sheet.weapons]


def begin(t, system, ann=""):
    stock = game_of(system).stock
    hero, foe = (next(s.name for s in stock if s.player == player) for player in (True, False))
    t(f"gm: /init start system:{system}")
    t(f"ann: /init join character:Ann stats:'{ann or hero}'")
    t(f"bob: /init join character:Bob stats:'{hero}'")
    t(f"gm: /init add name:Foe stats:'{foe}, weapon {RELIC[system]}'")


def summon(t, system):
    """Have Ann's shaman call a spirit that owes services, without drain."""
    spirit = {"sr2": "6 6 1 1 1 1  6 6 6 6 6 6", "sr4": "6 6 " + "2 " * 10 + "6 " * 10}[system]
    t("ann: /summon spirit:fire force:2 drain_pool:0", spirit)
    return next(fighter for fighter in t.fight.fighters.values() if fighter.summoned)


@pytest.mark.parametrize("system", GAMES)
def test_a_buff_counts_until_it_ends_and_survives_a_restart(t, system):
    begin(t, system)
    armor = ARMOR[system]
    plain = armor(named(t, "Ann").sheet)
    t("gm: /init roll")
    t("ann: /effect add name:Ward modifier:'armor +2' duration:1")
    t.restart()
    assert armor(named(t, "Ann").sheet) == plain + 2
    t("gm: /pass to:turn")
    t("gm: /pass to:turn")
    assert armor(named(t, "Ann").sheet) == plain
    t("gm: /undo steps:2")
    assert armor(named(t, "Ann").sheet) == plain + 2
    t("gm: /init end")
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    assert armor(named(t, "Ann").sheet) == plain


@pytest.mark.parametrize("system", GAMES)
def test_a_buff_from_before_a_fight_carries_into_it(t, system):
    begin(t, system)
    plain = ARMOR[system](named(t, "Ann").sheet)
    t("gm: /init end")
    t("ann: /effect add name:Ward modifier:'armor +2'")
    t(f"gm: /init start system:{system}")
    t("gm: /init add name:party")
    assert list(t.state["fighters"]) == ["Ann", "Bob"]
    assert ARMOR[system](named(t, "Ann").sheet) == plain + 2


def test_a_condition_limits_a_change_and_the_odds_count_it(t):
    t.duel("armed combat 4, weapon Katana, weapon Ares Predator")
    t("ann: /effect add name:Fury modifier:'attack +2 in melee'")

    def odds(weapon):
        command = Attack(target="Tank", weapon=weapon)
        return str(t.wait(t.engine.taps.odds(t.call("ann"), command)))

    assert ("6 dice" in odds("Katana"), "6 dice" in odds("Ares")) == (True, True)


def test_fix_plays_a_buff_and_a_gift_again(t):
    t.duel(f"weapon Ares Predator, weapon {RELIC['sr2']}")
    shot = t("ann: /attack target:Tank", "1 2 2 2 2 2")
    t("ann: /effect add name:Ward modifier:'body +2'")
    t("ann: /give what:Relic to:Tank")
    t.run("gm", Fix(entry=reach(shot, "Fix").ticket, answers={"other": "+1"}))
    assert (named(t, "Razor").sheet.body, weapons(t, "Tank")[-1]) == (5, "Relic")


@pytest.mark.parametrize("system", GAMES)
def test_a_companion_is_its_players_to_run_and_comes_back_with_them(t, system):
    begin(t, system)
    foe = next(stock.name for stock in game_of(system).stock if not stock.player)
    t(f"gm: /init add name:Rex stats:'{foe}' owner:ann")
    rex = named(t, "Rex")
    assert (rex.owner, rex.master, rex.side) == (USERS["ann"], "Ann", "ally")
    t("gm: /init end")
    t.restart()
    t(f"gm: /init start system:{system}")
    t("gm: /init add name:Ann")
    assert list(t.state["fighters"]) == ["Ann", "Rex"]


def test_a_companions_turn_pings_its_player(t):
    t.duel()("gm: /init add name:Rex stats:Hellhound owner:ann")
    assert t("gm: /pass to:Rex").reply.pings == (USERS["ann"],)


@pytest.mark.parametrize("system", SHADOWRUNS)
def test_a_spirit_serves_a_fight_for_each_service_and_then_departs(t, system):
    begin(t, system, "Urban Shaman")
    spirit = summon(t, system).name
    for left in (1, 0):
        t("gm: /init roll")
        t(f"gm: /attack as:'{spirit}' target:Foe")
        t(f"gm: /attack as:'{spirit}' target:Foe")
        assert named(t, spirit).counters == {"services": left}
        t("gm: /init end")
        t(f"gm: /init start system:{system}")
        t("gm: /init add name:party")
        t("gm: /init add name:Foe stats:'body 40'")
    assert named(t, spirit) is None
    assert spirit not in t.ask("ann", "characters").private


@pytest.mark.parametrize("system", SHADOWRUNS)
def test_undo_sends_a_spirit_back_for_good(t, system):
    begin(t, system, "Urban Shaman")
    spirit = summon(t, system).name
    t("gm: /undo")
    t("gm: /init end")
    assert spirit not in t.ask("ann", "characters").private


@pytest.mark.parametrize("system", SHADOWRUNS)
def test_a_hidden_summoners_spirit_is_hidden_too(t, system):
    begin(t, system)
    t("gm: /init add name:Zzyzx stats:'Urban Shaman' hidden:true")
    t.dice.queue.extend([6] * 10 + [2] * 40)
    said = t("gm: /summon spirit:fire force:1 as:Zzyzx").public + t.tracker
    assert [f.hidden for f in t.fight.fighters.values() if f.summoned] == [True]
    assert "Zzyzx" not in said
    assert "Fire Spirit" not in said


@pytest.mark.parametrize("system", GAMES)
def test_giving_moves_a_weapon_and_refuses_what_is_not_held(t, system):
    begin(t, system)
    t.refused("ann: /give what:Relic to:Bob", 'holds no "Relic"')
    t.refused("ann: /give what:Relic to:Ann as:Foe", "Foe")
    t("gm: /give what:Relic to:Ann as:Foe")
    t("ann: /give what:Relic to:Bob")
    assert ["Relic" in weapons(t, name) for name in ("Foe", "Ann", "Bob")] == [False, False, True]
    t("ann: /undo")
    assert "Relic" in weapons(t, "Ann")


def test_a_gun_changes_hands_with_its_ammunition(t):
    t.duel(f"weapon {RELIC['sr2']}")("ann: /attack target:Tank", "1 2 2 2 2 2")
    t("ann: /give what:Relic to:Tank")
    assert t.of("Tank")["ammo"]["Relic"] == 14


@pytest.mark.parametrize("system", GAMES)
def test_loot_is_taken_once_and_kept(t, system):
    begin(t, system)
    t(f"gm: /init add name:Zzyzx stats:'weapon X{RELIC[system]}' hidden:true")
    for name in ("Foe", "Zzyzx"):
        t(f"gm: /damage target:{name} amount:'{FELL[system]}'")
    ended = t("gm: /init end")
    assert "XRelic" not in ended.public
    t.tap("ann", ended, "Relic")
    with pytest.raises(Stale, match="taken already"):
        t.tap("bob", ended, "Relic")
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    assert "Relic" in weapons(t, "Ann")


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys"])
def test_a_dropped_weapon_can_be_picked_up_by_another(t, system):
    begin(t, system)
    t("gm: /init roll")
    t("gm: /action name:'drop weapon' target:Relic as:Foe")
    t("gm: /action name:'pick up' target:Relic as:Ann")
    assert ("Relic" in weapons(t, "Foe"), "Relic" in weapons(t, "Ann")) == (False, True)


@pytest.mark.parametrize("system", GAMES)
def test_counters_are_kept_and_shown(t, system):
    begin(t, system)
    t("ann: /counter name:nuyen change:5,000")
    t("ann: /counter name:nuyen change:-500")
    t("gm: /counter name:XP change:+3 who:party")
    t.refused("ann: /counter name:nuyen change:lots", "no whole number")
    t.refused("ann: /counter name:nuyen change:-9000", "4,500")
    t.refused("bob: /counter name:nuyen change:0 who:Ann", "Ann")
    recap = t("gm: /init end").public
    assert ("Ann: nuyen 4,500" in recap, "Party: XP 3" in recap) == (True, True)
    t.restart()
    t("ann: /counter name:nuyen change:+1")
    assert "nuyen 4,501" in t.ask("ann", "status", None).private


@pytest.mark.parametrize(
    ("system", "skill", "first", "again", "then"),
    [("sr2", "stealth", "4 1 2", "4 4", "3 successes"), ("sr4", "body", "5 2 2", "5 5", "3 hits")],
)
def test_a_roll_between_fights_can_be_rerolled(t, system, skill, first, again, then):
    t(f"gm: /campaign create name:C system:{system}")
    t(f"ann: /character create name:Ann stats:'{skill} 3'")
    t(f"ann: /roll what:{skill}", first)
    t.restart()
    assert then in t("ann: /spend what:reroll", again).public


def test_only_the_gm_rolls_for_a_saved_npc(t):
    t("gm: /campaign create name:C system:sr2")
    t("gm: /character create name:Johnson stats:'negotiation 2'")
    assert "2 successes" in t("gm: /roll what:negotiation as:Johnson", "4 5").public
    with pytest.raises(RuleError) as refusal:
        t("ann: /roll what:negotiation as:John")
    assert "Johnson" not in str(refusal.value)


def masters(t):
    """Return who is listed as whose companion."""
    return dict(
        re.findall(r"(\w+) · (?:yours · )?(\w+)'s companion", t.ask("gm", "characters").private)
    )


def suggested(t, who, command, option, filled=None):
    return [choice.value for choice in t.ask(who, "suggest", command, option, "", filled or {})]


def test_undoing_a_new_name_reaches_a_companion_who_is_in_no_fight(t):
    t.duel()("ann: /character create name:Rex stats:Hellhound companion_of:Razor")
    t("ann: /character edit rename:Blade")
    assert masters(t) == {"Rex": "Blade"}
    t("gm: /undo steps:1")
    assert masters(t) == {"Rex": "Razor"}


def test_a_companion_who_fights_alone_keeps_its_master(t):
    t.duel()("gm: /init add name:Rex stats:Hellhound owner:ann")
    t("gm: /init remove who:Razor")
    t.refused("ann: /character edit name:Razor rename:Blade", "Rex is in the fight")
    t.refused(f"gm: /character edit name:Razor player:{USERS['bob']}", "Rex is in the fight")
    t("gm: /init add name:Cat stats:Hellhound owner:ann")
    assert masters(t) == {"Rex": "Razor", "Cat": "Razor"}


def test_nobody_is_their_own_companion(t):
    t.duel().refused("ann: /character edit rename:Blade companion_of:Razor", "their own")


def test_a_deleted_characters_companions_pass_to_no_namesake(t):
    begin(t, "sr2", "Urban Shaman")
    spirit = summon(t, "sr2").name
    t("gm: /init add name:Rex stats:Hellhound owner:ann")
    t("gm: /init end")
    asked = t.ask("ann", "ask_to_delete", "Ann")
    assert "Rex" in asked.private
    t.press("ann", asked.button("Delete for good"))
    listed = t.ask("gm", "characters").private
    assert (masters(t), "Rex" in listed, spirit in listed) == ({}, True, False)


def test_companion_of_suggests_only_characters(t):
    t.duel()("ann: /character create name:Rex stats:Hellhound companion_of:Razor")
    assert suggested(t, "ann", "character edit", "companion_of") == ["Razor", "nobody"]


def test_loot_is_suggested_after_the_fight_and_follows_a_new_name(t):
    begin(t, "sr2")
    t("gm: /damage target:Foe amount:D")
    ended = t("gm: /init end")
    assert "Foe" in suggested(t, "ann", "give", "as")
    assert "Relic" in suggested(t, "ann", "give", "what", {"as": "Foe"})
    t("ann: /character edit rename:Anna")
    assert "Anna takes the Relic" in t.tap("ann", ended, "Relic").public


def test_a_counter_does_not_hide_a_field_of_the_game(t):
    begin(t, "genesys")
    t("ann: /counter name:wounds change:5")
    t("gm: /init set who:Ann field:wounds value:2")
    assert (named(t, "Ann").harm, named(t, "Ann").counters) == (2, {"wounds": 5})


def test_an_export_carries_counters(t):
    t.duel()("ann: /counter name:'Good Karma' change:7")
    [file] = t.ask("ann", "export_character", "Razor").reply.files
    [read] = sheets.read(file.data)
    assert (read.fighter.counters, read.warnings) == ({"Good Karma": 7}, ())
    [spoilt] = sheets.read(file.data.replace(b": 7}", b": -7}"))
    assert (spoilt.fighter.counters, "counters" in spoilt.warnings[0]) == ({}, True)


def test_a_fall_is_told_when_an_effect_ends(t):
    begin(t, "genesys", "wounds 10")
    t("ann: /effect add name:Rage modifier:'wounds +5'")
    t("gm: /damage target:Ann amount:12")
    assert "Ann is now unconscious" in t("ann: /effect remove name:Rage").public


def test_an_effect_named_for_a_carried_drug_is_that_drug(t):
    begin(t, "mutant", "avoid 5, drug Rush (avoid +2, crash 1)")
    t("ann: /effect add name:Rush")
    assert named(t, "Ann").sheet.avoid == 7
    assert "Ann takes 1" in t("gm: /init end").public


def test_a_companion_can_be_a_rival_or_a_minion_group(t):
    begin(t, "genesys")
    t("gm: /init add name:Rex stats:rival owner:ann")
    t("gm: /init add name:Pups stats:minion count:3 owner:ann")
    t.restart()
    assert (named(t, "Rex").kind, named(t, "Pups").alive) == ("rival", 3)


def test_autocomplete_offers_a_talents_standing_answers(t):
    begin(t, "genesys", "Dodge 1")
    assert "standing" in suggested(t, "ann", "init set", "field", {"who": "Ann"})
    assert "dodge 1" in suggested(
        t, "ann", "init set", "value", {"who": "Ann", "field": "standing"}
    )


def test_an_effect_on_the_scene_stays_behind_when_a_character_leaves(t):
    begin(t, "genesys", "agility 3")
    t("gm: /effect add name:Fog modifier:'agility -1'")
    t("ann: /effect add name:Rage modifier:'brawn +1'")
    t("gm: /init remove who:Ann")
    assert "Brawn 3 · Agility 3" in t.ask("ann", "character", "Ann").private


def test_threat_buys_no_fall_between_fights(t):
    t("gm: /campaign create name:C system:genesys")
    t("ann: /character create name:Ann stats:'brawn 1'")
    t("ann: /roll what:brawn mods:'2 difficulty'", "1 7 7")
    t.refused("gm: /spend what:'fall prone' as:Ann", "only for a fight")


def test_giving_and_counting_by_tapping(t):
    begin(t, "sr2", f"weapon {RELIC['sr2']}")
    mine = t.tap("ann", t.pinned, "My fighter")
    t.tap("ann", t.tap("ann", mine, "Relic"), "Bob")
    form = t.tap("ann", mine, "Counters").reply.form
    t.wait(t.engine.taps.count(t.call("ann"), form.ticket, {"name": "XP", "change": "+2"}))
    assert (weapons(t, "Bob")[-1], named(t, "Ann").counters) == ("Relic", {"XP": 2})


def test_the_recap_takes_a_parried_hit_from_its_own_attacker(t):
    t("gm: /init start system:genesys")
    t("ann: /init join character:Vale stats:'soak 4, wounds 30, Parry 2, weapon Sword'")
    t("gm: /init add name:Guard stats:'rival, brawn 3, melee 2, weapon Sword' count:2 group:true")
    t("gm: /init roll")
    hits = t("gm: /attack as:Guard target:Vale", "4 4 1 1 1 1  4 4 4 1 1 1")
    t.tap("ann", hits, "Parry")
    recap = t.ask("gm", "recap").private
    assert ("Guard 1: unhurt · dealt 2" in recap, "Guard 2: unhurt · dealt 8" in recap) == (
        True,
        True,
    )
