import pytest

from tests.sr4.conftest import hits


@pytest.fixture
def road(t):
    t("gm: /init start system:sr4")
    t("gm: /init add name:Car")
    t("ann: /init join character:Alice stats:'body 6, edge 0'")
    t("gm: /init add name:Guard stats:'body 3'")
    return t


def side(t):
    return next(f.side for f in t.fight.fighters.values() if f.name == "Car")


@pytest.mark.parametrize("target", ["Car", "Car, Alice", "Alice, Car"])
def test_a_crash_hits_each_occupant_once(road, target):
    road("gm: /init set who:Alice field:driving value:Car")
    road(f'gm: /damage target:"{target}" amount:crash', hits(4, 16) + hits(3, 6))
    assert (road.boxes("Car"), road.boxes("Alice")) == ((8, 0), (9, 0))


@pytest.mark.parametrize("target", ["Alice", "party"])
def test_an_occupant_can_be_hit_alone(road, target):
    road("gm: /init set who:Alice field:driving value:Car")
    road(f"gm: /damage target:{target} amount:crash", hits(3, 6))
    assert (road.boxes("Car"), road.boxes("Alice")) == ((0, 0), (9, 0))


@pytest.mark.parametrize(
    ("amount", "boxes"),
    [("crash 6", (1, 0)), ("crash 18", (13, 0)), ("crash 9S", (0, 4)), ("crash belted", (0, 7))],
)
def test_a_vehicle_takes_12p_whatever_its_armor_and_its_occupants(road, amount, boxes):
    road("gm: /init set who:Car field:armor value:12/12")
    road("gm: /init set who:Alice field:riding value:Car")
    road(f'gm: /damage target:Car amount:"{amount}"', hits(4, 22) + hits(5, 6))
    assert (road.boxes("Car"), road.boxes("Alice")) == ((8, 0), boxes)


@pytest.mark.parametrize(
    "line",
    ["ann: /action name:board target:Car", "gm: /init set who:Alice field:driving value:Car"],
)
def test_a_vehicle_with_a_player_aboard_is_no_foe(road, line):
    road(line)
    road.begin(Alice=9, Guard=5)
    assert "Car 🟩 intact · ally" in road.tracker
    assert "Attack Guard" in road("gm: /pass to:turn").labels
    assert "Car" not in road.refused("ann: /attack", "Guard")
    road("gm: /damage target:Guard amount:10")
    assert "No foe in sight is standing" in road("ann: /pass").public


@pytest.mark.stored
def test_a_vehicle_changes_sides_as_people_board_and_leave(road):
    for line, expected in (
        ("gm: /action name:drive target:Car as:Guard", "enemy"),
        ("ann: /action name:board target:Car", "ally"),
        ("ann: /action name:'get out'", "enemy"),
        ("gm: /undo", "ally"),
        ("gm: /init set who:Guard field:riding value:none", "ally"),
        ("ann: /action name:'get out'", "ally"),
        ("gm: /action name:board target:Car as:Guard", "enemy"),
        ("ann: /action name:drive target:Car", "ally"),
        ("gm: /init remove who:Alice", "enemy"),
    ):
        road(line)
        assert side(road) == expected, line


def test_a_hidden_rider_does_not_change_a_vehicles_side(road):
    road("gm: /init set who:Car field:side value:ally")
    road("gm: /init set who:Guard field:hidden value:true")
    road("gm: /init set who:Guard field:riding value:Car")
    assert side(road) == "ally"


def test_attack_again_spares_a_vehicle_that_one_has_since_boarded(road):
    road.begin(Alice=9, Guard=5)("ann: /attack target:Car")
    road("gm: /init set who:Alice field:riding value:Car")
    assert "Attack Guard" in road("gm: /pass to:turn").labels


def test_a_removed_vehicle_leaves_its_riders_on_foot(road):
    road("ann: /action name:drive target:Car")
    road("ann: /action name:buckle")
    road("gm: /init remove who:Car")
    road("gm: /damage target:Alice amount:crash", hits(5, 6))
    assert (road.boxes("Alice"), road.of("Alice")["prone"]) == ((7, 0), True)
