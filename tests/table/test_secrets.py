import pytest

from engine.core.errors import NotAllowed, UnknownName
from tests.more import reach


@pytest.fixture
def t(t):
    t.duel(tank="armor 7/0, combat pool 77")
    t('gm: /init add name:Zzyzx stats:"firearms 2, reaction 1, weapon Xaser (7M)" hidden:true', "1")
    return t


def everything_a_player_reads(t):
    offered = [
        choice.label
        for command, option in (
            ("attack", "target"),
            ("status", "who"),
            ("attack", "as"),
            ("attack", "pool"),
            ("attack", "weapon"),
            ("init remove", "who"),
            ("pass", "to"),
        )
        for filled in ({}, {"as": "Tank"}, {"as": "Zzyzx"})
        for choice in t.ask("ann", "suggest", command, option, "", filled)
    ]
    asked = [
        t.ask("ann", "log"),
        t.ask("ann", "status", "Tank"),
        t.ask("ann", "show"),
        t.ask("ann", "help"),
    ]
    return "\n".join([t.tracker, *offered, *(said.private for said in asked)])


def test_a_player_learns_an_npcs_successes_and_health_but_no_numbers(t):
    said = t("ann: /attack target:Tank", "5 5 5 5 1 1  2 2 1 1 1")
    assert "Tank resists with 2 successes" in said.public
    assert "Tank is badly hurt" in said.public
    seen = said.public + said.private + everything_a_player_reads(t)
    for secret in ("armor -7", "TN 2", "2 2 1 1 1", "Physical 6", "77", "76", "Zzyzx", "Xaser"):
        assert secret not in seen
    assert "armor -7" in t.ask("gm", "log").private


def test_details_are_for_gms(t):
    ticket = reach(t("ann: /attack target:Tank", "5 1 1 1 1 1  2 2 1 1 1"), "Details").ticket
    assert "2 2 1 1 1" in t.ask("gm", "details", ticket).private
    with pytest.raises(NotAllowed):
        t.ask("ann", "details", ticket)


def test_a_hidden_fighter_acts_as_someone(t):
    t("ann: /pass")
    told = [
        t("gm: /pass"),
        t("gm: /action name:aim"),
        t("gm: /attack target:Razor", "5 5"),
        t("ann: /soak"),
        t("gm: /damage target:Zzyzx amount:1"),
        t("gm: /undo"),
    ]
    assert "Someone is up" in told[0].public
    assert "Someone shoots Razor" in told[2].public
    seen = "".join(said.public for said in told) + told[3].private + everything_a_player_reads(t)
    seen += t.refused("ann: /pass") + t.refused("ann: /action name:observe")
    assert "Zzyzx" not in seen
    assert "Xaser" not in seen


@pytest.mark.parametrize("typed", ["Zzyzx", "Zz", "Zzyzy"])
def test_naming_a_hidden_fighter_is_like_naming_nobody(t, typed):
    hidden = t.refused(f"ann: /attack target:{typed}")
    t("gm: /init remove who:Zzyzx")
    assert t.refused(f"ann: /attack target:{typed}") == hidden


def test_a_hidden_name_does_not_make_a_prefix_ambiguous(t):
    t("gm: /init add name:Tanker stats:Guard hidden:true")
    assert "Razor shoots Tank:" in t("ann: /attack target:Ta").public


def test_a_player_who_takes_a_hidden_fighters_name_learns_nothing(t):
    said = t("bob: /init join character:Zzyzx stats:Guard")
    assert "Zzyzx 2" not in said.public + said.private
    assert "Zzyzx 2" in t.state["fighters"]


@pytest.mark.parametrize(
    ("line", "discreet"),
    [
        ('/init add name:X stats:"body 9"', True),
        ("/init set who:Tank field:physical value:1", True),
        ("/damage target:Tank amount:3", True),
        ("/heal target:Tank amount:3", True),
        ("/attack as:Tank target:Razor pool:2", True),
        ("/attack as:Zzyzx target:Razor", True),
        ("/pass to:Zzyzx", True),
        ("/attack as:Tank target:Razor mods:smartlink", True),
        ("/roll as:Tank what:body tn:7", True),
        ("/attack as:Tank target:Razor mods:cover", False),
        ("/attack as:Tank target:Razor", False),
        ("/damage target:Razor amount:3", False),
    ],
)
def test_a_command_whose_options_hold_a_secret_is_answered_privately(t, line, discreet):
    assert t(f"gm: {line}").reply.discreet is discreet


def test_reveal(t):
    with pytest.raises(UnknownName):
        t.ask("ann", "status", "Zzyzx")
    assert "Zzyzx is revealed" in t("gm: /init reveal who:Zzyzx").public
    assert "Zzyzx 🟩 unhurt" in t.tracker


def test_open_table_shows_what_follows_but_not_what_came_before(t):
    t("gm: /damage target:Tank amount:2")
    t("gm: /campaign rules rule:open_table value:on")
    assert "Zzyzx" in t.tracker
    assert "armor -7" in t("ann: /attack target:Tank", "5 1 1 1 1 1  2 2 1 1 1").public
    assert "2 Physical boxes" not in t.ask("ann", "log").private


def test_a_private_roll_is_for_the_roller_and_the_gms(t):
    said = t("ann: /roll what:1d100 private:true", "83")
    assert (said.public, "1D100: 83" in said.private) == ("", True)
    assert ["1D100: 83" in t.ask(who, "log").private for who in ("ann", "gm", "bob")] == [
        True,
        True,
        False,
    ]


def test_secret_entries_take_no_room_on_a_players_page(t):
    page = t.ask("ann", "log").private
    for _ in range(20):
        t("gm: /damage target:Zzyzx amount:1")
    assert t.ask("ann", "log").private == page
    older = t.ask("gm", "log").button("Older").ticket
    assert "The fight begins" in t.ask("gm", "log", older).private


def test_numbering_leaves_no_gap_for_hidden_fighters(t):
    t("gm: /init add name:Guard count:2 hidden:true")
    assert "Guard 1 and Guard 2 join" in t("gm: /init add name:Guard count:2").public
    assert {f"Guard {n}" for n in (1, 2, 3, 4)} <= t.state["fighters"].keys()
    assert "Guard 3" not in t.tracker
