"""Renaming, handing over and house rules, where they meet the rest of the bot."""

import pytest

from engine.core.errors import RuleError
from engine.systems import game_of
from tests.more import reach

WORSE = {"sr2": "+3", "sr4": "-3", "genesys": "(3 setback)"}


@pytest.mark.parametrize("system", WORSE)
def test_an_effect_keeps_a_removed_modifier_that_was_named_by_its_start(t, system):
    t(f"gm: /init start system:{system}")
    t(f'gm: /compendium add entry:"modifier gale force {WORSE[system]}"')
    t("gm: /effect add name:Storm modifier:gale")
    t('gm: /compendium remove name:"gale force"')
    assert t.fight.effects[0].mods == WORSE[system].strip("()")


def test_fix_does_not_play_an_old_step_by_a_newer_compendium(t):
    t.duel()
    shot = t("ann: /attack target:Tank")
    t('gm: /compendium add entry:"modifier cover +9"')
    with pytest.raises(RuleError, match="past a change to the compendium"):
        t.press("gm", reach(shot, "Fix"))


def test_a_second_entry_shares_the_kind_of_the_first(t):
    t("gm: /campaign create name:C system:sr2")
    said = t('gm: /compendium add entry:"weapon A1 (9M, SA, shotgun), B1 (10S, SA, sniper)"')
    assert "weapon B1 (10S, SA, sniper rifle" in said.private
    t.refused('gm: /compendium add entry:"weapon D (9M), weapon D (5L)"', "D is given twice")


def test_the_gm_is_asked_whether_a_shared_name_means_the_npc(t):
    t("gm: /campaign create name:C system:sr4")
    t('gm: /character create name:Boss stats:"body 7"')
    t('ann: /character create name:Boss stats:"body 2"')
    t.refused('gm: /character edit name:Boss stats:"body 9"', "Boss (NPC)", "Boss (player)")
    t('gm: /character edit name:"Boss (NPC)" stats:"body 9, note Secret lich"')
    t("gm: /init start system:sr4")
    t("ann: /init join character:Boss")
    [boss] = t.fight.fighters.values()
    assert (boss.sheet.body, boss.sheet.notes) == (2, ())


def test_handing_over_warns_of_notes_and_stores_no_members_name(t):
    t("gm: /campaign create name:C system:sr4")
    t('gm: /character create name:Spy stats:"body 4, note Works for Aztechnology"')
    said = t("gm: /character edit name:Spy player:2 player_name:Zelda")
    assert "Players can now read these notes\nWorks for Aztechnology" in said.private
    assert "Aztechnology" not in said.public
    assert not t.query("SELECT 1 FROM log WHERE instr(unzipped(doc), 'Zelda')")


def test_undo_does_not_give_two_characters_one_name(t):
    t("gm: /init start system:sr4")
    t('ann: /init join character:Razor stats:"body 4"')
    t("ann: /character edit rename:Blade")
    t('bob: /character create name:Razor stats:"body 2"')
    t.refused("gm: /undo", "another character is now called Razor")


def test_the_recap_has_one_line_for_a_renamed_character(t):
    t("gm: /init start system:sr2")
    t('ann: /init join character:Razor stats:"body 5"')
    t("gm: /damage target:Razor amount:M")
    t("ann: /character edit rename:Blade")
    t("gm: /damage target:Blade amount:L")
    recap = t("gm: /init end").public
    assert "Blade: took 4" in recap
    assert "Razor" not in recap


def test_armor_that_the_gm_sets_is_the_total_with_hardened_armor(t):
    t("gm: /init start system:sr4")
    t('gm: /init add name:Drake stats:"body 4, hardened armor 8"')
    t("gm: /init set who:Drake field:armor value:10/9")
    [drake] = t.fight.fighters.values()
    assert drake.sheet.total_armor == (10, 9)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("body 8, armor 8/8, hardened armor 8", "add up to 16"),
        ("automatics 3 (SMGs, assault rifles)", "and not assault rifles"),
        ("pistols (revolvers) 4, pistols (tasers) 4", "has tasers, and not revolvers"),
        ("firearms 4 (pistols)", "A group has no specialisation"),
    ],
)
def test_an_sr4_sheet_names_what_it_cannot_hold(text, warning):
    assert warning in " ".join(game_of("sr4").read_sheet(text).warnings)


def test_a_skill_outranks_its_group_and_a_specialisation_can_be_taken_off(t):
    t("gm: /init start system:sr4")
    t('ann: /init join character:Moth stats:"pistols (revolvers) 4, firearms group 3"')
    t('ann: /character edit stats:"no revolvers"')
    [moth] = t.fight.fighters.values()
    assert (moth.sheet.skills["pistols"], moth.sheet.skills["longarms"]) == (4, 3)
    assert moth.sheet.specialisations == {}
