"""Wounds last."""

import pytest

THREAD = {"channel": 101}


@pytest.fixture
def t(t):
    t.duel()("ann: /attack target:Tank", "1 1 1 1 1 2")
    t("gm: /damage target:Razor amount:3")
    return t


@pytest.mark.parametrize(
    "leaving", [["/init remove who:Razor"], ["/init end", "/init start system:sr2-book"]]
)
def test_wounds_and_ammunition_follow_the_character(t, leaving):
    for line in leaving:
        t(f"gm: {line}")
    t("ann: /init join")
    assert (t.boxes("Razor"), t.of("Razor")["ammo"]) == ((3, 0), {"Ares Predator": 14})


def test_an_edit_in_the_fight_stays_on_the_character(t):
    t("gm: /init set who:Razor field:body value:9")
    t("gm: /init end")
    assert "Bod 9" in t.ask("ann", "status", None).private


def test_damage_heal_and_status_work_between_fights(t):
    t("gm: /init end")
    t("ann: /damage target:Razor amount:2M resist:true", "4 4 1")
    assert "Physical 4" in t.ask("bob", "status", "Razor").private
    t("gm: /heal target:party amount:3")
    assert "Physical 1" in t.ask("ann", "status", None).private


def test_a_character_is_in_one_fight_at_most(t):
    t("gm: /init start system:sr2", **THREAD)
    t.refused("ann: /init join character:Razor", "can be in only one", **THREAD)


def test_a_character_who_is_fighting_cannot_be_changed_from_elsewhere(t):
    t.refused("gm: /heal target:Razor", "Fighting elsewhere: Razor", **THREAD)


def test_another_channel_is_another_campaign(t):
    elsewhere = {"channel": 200, "home": 200}
    t("bob: /init start system:sr2", **elsewhere)
    t.refused("gm: /init add name:Guard", "Only a GM", **elsewhere)
    t.refused("ann: /init join character:Razor", "stats", **elsewhere)


def test_a_thread_has_its_channels_gms(t):
    t.refused("ann: /init start system:sr2", "Only a GM", **THREAD)


def test_the_dead_do_not_join(t):
    t("gm: /damage target:Razor amount:30")
    t("gm: /init remove who:Razor")
    t.refused("ann: /init join", "Razor is dead")


def test_a_gm_frees_a_character_whose_thread_is_gone(t):
    t.refused("ann: /init end of:Razor", "Only a GM", **THREAD)
    t("gm: /init end of:Razor", **THREAD)
    assert t.state is None
    assert "Physical 3" in t.ask("ann", "status", None, **THREAD).private


def test_guns_can_be_reloaded_between_fights(t):
    t("gm: /init end")
    t.refused("ann: /action name:aim", "needs a fight")
    t("ann: /action name:reload")
    assert "15/15" in t.ask("ann", "status", None).private


def test_a_character_who_had_to_be_numbered_is_found_again(t):
    t("gm: /init add name:Bob stats:Guard")
    t("bob: /init join stats:Cop")
    t('gm: /damage target:"Bob 2" amount:4')
    t("gm: /init end")
    t("gm: /init start system:sr2")
    t("bob: /init join stats:Cop")
    assert t.boxes("Bob 2") == (4, 0)
