"""A hidden fighter who does nothing changes nothing that the table sees."""

from contextlib import closing

import pytest

from engine.core.errors import RuleError
from tests.mutant.conftest import Mutant

REPORT = [
    "ann: nudge",
    "gm: /declare as:Thug orders:wait",
    "ann: nudge",
    "bob: /declare orders:wait",
    "gm: nudge",
    "ann: /declare orders:wait",
    "ann: nudge",
    "gm: /pass",
]


def seen(t, line):
    """Play a line, and return what the table and a player who gave it can tell."""
    who, _, what = line.partition(": ")
    try:
        said = t.ask(who, "nudge") if what == "nudge" else t(line)
    except RuleError as refusal:
        return str(refusal)
    return said.public, said.reply.pings, who != "gm" and said.private, t.tracker


@pytest.mark.parametrize("auto_pass", ["off", "on"])
@pytest.mark.parametrize("dice", ["9 5 2", "5 2 9"], ids=["players first", "opponents first"])
@pytest.mark.parametrize("hidden", ["10", "1"])
def test_a_round_of_orders_looks_the_same(tmp_path, auto_pass, dice, hidden):
    def play(name, sniper):
        with closing(Mutant(tmp_path / name)) as t:
            t("gm: /init start system:mutant")
            t(f"gm: /campaign rules rule:auto_pass value:{auto_pass}")
            t("ann: /init join character:Kara stats:'actions 3'")
            t("bob: /init join character:Bob stats:'actions 3'")
            t("gm: /init add name:Thug stats:'actions 3'")
            if sniper:
                t("gm: /init add name:Sniper stats:'actions 3' hidden:true")
            begun = t("gm: /init roll", f"{dice} {sniper}")
            return [begun.public, *(seen(t, line) for line in REPORT)]

    assert play("with.db", hidden) == play("without.db", "")


@pytest.mark.parametrize("auto_pass", ["off", "on"])
def test_a_hidden_member_of_a_group_does_not_show_in_live_play(tmp_path, auto_pass):
    def play(name, change):
        with closing(Mutant(tmp_path / name)) as t:
            t("gm: /init start system:mutant")
            t("gm: /campaign rules rule:resolve value:live")
            t(f"gm: /campaign rules rule:auto_pass value:{auto_pass}")
            t("ann: /init join character:Kara stats:'actions 3'")
            t("gm: /init add name:Guard count:2 group:true")
            t(change)
            begun = t("gm: /init roll", "1 9")
            lines = ("ann: /action name:move", "ann: /pass", "gm: /action name:wait")
            return [begun.public, *(seen(t, line) for line in lines)]

    hidden = play("with.db", 'gm: /init set who:"Guard 1" field:hidden value:true')
    assert hidden == play("without.db", 'gm: /init remove who:"Guard 1"')


def test_a_second_roll_off_against_the_hidden_is_not_shown(t):
    t("gm: /init start system:mutant")
    for options in ("name:A", "name:B", "name:Sniper hidden:true"):
        t(f"gm: /init add {options} stats:'actions 3'")
    said = t("gm: /init roll", "7 7 7   8 5 5   2 9").public
    assert said.split("\n")[1:3] == ["`7(8)` A", "`7(5)` B"]
    assert "(2)" not in t.tracker + t("gm: /pass").public


@pytest.mark.parametrize(
    "line",
    [
        'gm: /declare as:Thug orders:"special: wave to the snipers"',
        'gm: /declare as:Thug orders:"special: wave, slowly to sniper #2"',
        'gm: /action as:Thug name:move target:"next to Sniper"',
    ],
)
def test_a_gms_words_do_not_name_the_hidden(t, line):
    t.duel()("gm: /init add name:Sniper count:2 stats:'actions 3' hidden:true", "1 3")
    told = t(line).public + t.tracker + t("gm: /pass").public
    assert ("sniper" in told.lower(), "Someone" in told) == (False, True)


def test_an_attack_that_is_not_made_does_not_show_the_hidden(t):
    t.duel()("gm: /init add name:Sniper stats:Guard hidden:true", "4")
    t('gm: /declare as:Sniper orders:"attack Kara"')
    t.hurt("head", 3)
    assert "Someone" not in t("gm: /pass", "").public


def test_a_spray_lists_nobody_beside_those_in_sight(t):
    t.duel()("gm: /init add name:Sniper stats:Guard hidden:true", "4")
    assert (
        "attack Kara (Gun, spray)" in t('gm: /declare as:Thug orders:"spray Sniper, Kara"').public
    )
