import pytest

from engine.core.commands import Appoint
from engine.core.errors import RuleError


@pytest.fixture
def t(t):
    t("gm: /init start system:sr2")
    return t


def test_four_commands_are_all_that_a_first_fight_needs(t):
    t("ann: /init join")
    t("gm: /init add name:guard")
    t("gm: /init roll", "6 6 1")
    assert "Ann shoots Guard" in t("ann: /attack target:guard").public


def test_npcs_are_numbered_on_from_those_already_there(t):
    t("gm: /init add name:Guard count:2")
    t("gm: /init add name:Guard")
    t("gm: /init add name:Cop")
    t("gm: /init add name:Cop")
    assert list(t.state["fighters"]) == ["Guard 1", "Guard 2", "Guard 3", "Cop", "Cop 2"]


def test_typed_stats_owe_nothing_to_a_stock_fighter_of_that_name(t):
    t('gm: /init add name:Guard stats:"body 4"')
    assert t.of("Guard")["ammo"] == {}


@pytest.mark.parametrize(("stats", "told"), [("body 4", True), ("Guard, low-light", False)])
def test_the_gm_is_told_when_a_stock_name_did_not_bring_its_sheet(t, stats, told):
    said = t(f'gm: /init add name:Guard stats:"{stats}"')
    assert ("not the ready-made Guard" in said.private) is told


def test_two_players_can_take_the_same_stock_character(t):
    t("ann: /init join character:Mercenary")
    t("bob: /init join character:merc")
    assert list(t.state["fighters"]) == ["Mercenary", "Mercenary 2"]


@pytest.mark.parametrize("again", ["", "character:Razor stats:Guard", "character:Raz"])
def test_joining_twice_gives_one_fighter_and_a_message(t, again):
    t("ann: /init join character:Razor stats:Guard")
    t.refused(f"ann: /init join {again}", "already in this fight, as Razor")
    assert list(t.state["fighters"]) == ["Razor"]


def test_before_initiative_a_player_can_mend_their_sheet(t):
    t('ann: /init join character:Razor stats:"firearms 4, weapon Uzzi"')
    t('ann: /init join stats:"weapon Uzi III"')
    assert t.of("Razor")["ammo"] == {"Uzi III": 24}
    t("gm: /init roll")
    t.refused('ann: /init join stats:"firearms 9"', "already")


def test_nobody_takes_another_players_character(t):
    t("ann: /init join character:Razor stats:Guard")
    t.refused("bob: /init join character:razor", "someone else's")
    t.refused("bob: /init join character:razor stats:Cop", "someone else's")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("O’Connor", "O'Connor"),
        ("“o'connor”", "O'Connor"),
        ("„O'Connor“", "O'Connor"),
        ("zoe", "Zoë"),
        ("Al", "Al"),
        ("alb", "Albert"),
        ("Voss, Mara", "Voss, Mara"),
        ("Zoë ⋯ unhurt", "Zoë"),
    ],
)
def test_names_match_as_people_type_them(t, typed, meant):
    for name in ("O'Connor", "Zoë", "Al", "Albert", "Voss, Mara"):
        t(f'gm: /init add name:"{name}" stats:Guard')
    t(f'gm: /damage target:"{typed}" amount:1')
    assert t.boxes(meant) == (1, 0)


def test_an_ambiguous_name_lists_the_candidates(t):
    t("gm: /init add name:Guard count:2")
    t.refused("gm: /damage target:Gu amount:1", "Guard 1 or Guard 2")


def test_the_fighter_limit(t):
    t("gm: /init add name:Guard count:200")
    t.refused("gm: /init add name:Cop", "at most 200")
    t.refused("ann: /init join", "at most 200")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("gm: /init start system:sr2", "still open"),
        ("gm: /init add name:Gaurd", "Did you mean Guard"),
        ("gm: /init add name:Guard count:0", "1 to 200"),
        ("gm: /init add name:Guard count:1000000000", "1 to 200"),
        (f"gm: /init add name:{'x' * 81} stats:Guard", "at most 80"),
        ('gm: /init add name:" " stats:Guard', "will not do"),
        (f"gm: /init add name:X stats:{'x' * 4001}", "at most 4000"),
        ("gm: /init roll", "Nobody is in the fight"),
        ("gm: /pass", "/init roll"),
        ("ann: /attack target:X", "/init join"),
        ("gm: /campaign rules rule:turn_order value:chaos", "phases, countdown or default"),
        ("gm: /campaign rules rule:gravity value:on", "no rule"),
    ],
)
def test_refusals(t, line, words):
    t.refused(line, words)


@pytest.mark.parametrize(
    "line",
    [
        "/init start system:sr2",
        "/init add name:Guard",
        "/init roll",
        "/init set who:Ann field:physical value:0",
        "/init remove who:Ann",
        "/init reveal who:Ann",
        "/init end",
        "/heal target:Ann",
        "/undo steps:2",
        "/campaign rules rule:open_table value:on",
        "/campaign gm user:2 name:Ann",
    ],
)
def test_a_player_cannot_use_a_gms_command(t, line):
    t("ann: /init join")
    t.refused(f"ann: {line}", "Only a GM")


def test_gms_and_server_managers_appoint_gms(t):
    t.run("bob", Appoint(name="Ann", user=2), manager=True)
    t("ann: /init add name:Guard")
    t("ann: /campaign gm user:1 name:Gm remove:true")
    t.refused("gm: /init end", "Only a GM")
    with pytest.raises(RuleError, match="needs a GM"):
        t.run("ann", Appoint(name="Ann", user=2, remove=True))


@pytest.mark.parametrize(
    ("field", "value", "key", "expected"),
    [
        ("physical", 12, "damage", {"physical": 12, "stun": 0}),
        ("stun", 4, "damage", {"physical": 0, "stun": 4}),
        ("pool", 9, "combat_pool", 9),
        ("ammo", 3, "ammo", {"Browning Max-Power": 3}),
        ("Browning", 0, "ammo", {"Browning Max-Power": 0}),
        ("willpower", 8, "combat_pool", 6),
    ],
)
def test_the_gm_sets_any_number(t, field, value, key, expected):
    t("gm: /init add name:Guard")
    t(f"gm: /init set who:Guard field:{field} value:{value}")
    assert t.of("Guard")[key] == expected
