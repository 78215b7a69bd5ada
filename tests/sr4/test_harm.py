import pytest

from tests.sr4.conftest import hits


@pytest.mark.parametrize(
    ("amount", "boxes", "status"),
    [
        ("9 stun", (0, 9), "up"),
        ("10S", (0, 10), "out"),
        ("13 stun", (3, 10), "out"),
        ("13", (13, 0), "out"),
        ("14P", (14, 0), "dead"),
    ],
)
def test_full_tracks_and_overflow(t, amount, boxes, status):
    t.duel()(f'gm: /damage target:Guard amount:"{amount}"', "")
    assert (t.boxes("Guard"), t.of("Guard")["status"]) == (boxes, status)


@pytest.mark.parametrize(("stabilised", "boxes"), [(1, 12), (2, 10)])
def test_the_dying_lose_a_box_every_body_turns_until_stabilised(t, stabilised, boxes):
    t.duel("first aid 2")("gm: /damage target:Guard amount:10")
    t("ann: /heal target:Guard method:stabilise", hits(stabilised, 5))
    for _ in range(6):
        t("gm: /pass to:turn")
    assert t.boxes("Guard") == (boxes, 0)


@pytest.mark.parametrize(("rolled", "left"), [(2, 6), (3, 5), (5, 4)])
def test_first_aid_heals_the_hits_above_two_up_to_the_skill_once(t, rolled, left):
    t.duel("first aid 2")("gm: /damage target:Guard amount:6")
    t("ann: /heal target:Guard method:first", hits(rolled, 5))
    assert t.boxes("Guard") == (left, 0)
    t.refused("ann: /heal target:Guard method:first", "works once")


def test_rest_heals_stun_by_the_hour_and_physical_by_the_day(t):
    t.duel(guard="willpower 2")("gm: /damage target:Guard amount:3S")
    t("gm: /damage target:Guard amount:3")
    t('gm: /heal target:Guard time:"1 hour"', hits(2, 5))
    t('gm: /heal target:Guard time:"2 days"', hits(1, 5) + hits(1, 6) + hits(1, 6))
    assert t.boxes("Guard") == (1, 0)


@pytest.mark.parametrize(
    ("amount", "boxes"),
    [
        ("fall 7", (6, 0)),
        ("7 m fall", (6, 0)),
        ("6P cold", (5, 0)),
        ("crash", (11, 0)),
        ("crash belted", (1, 10)),
        ("crash 6", (5, 0)),
    ],
)
def test_special_damage_is_soaked_with_body_and_full_impact(t, amount, boxes):
    t.duel(guard="armor 6/2")(f'gm: /damage target:Guard amount:"{amount}"', hits(1, 5))
    assert t.boxes("Guard") == boxes


@pytest.mark.stored
def test_electricity_floors_and_costs_two_dice_until_a_rest(t):
    t.duel()('gm: /damage target:Guard amount:"5S(e)"', hits(3, 3))
    assert (t.of("Guard")["prone"], t.counts("gm: /roll what:automatics as:Guard")) == (True, [4])
    t("gm: /heal target:Guard method:rest")
    assert t.counts("gm: /roll what:automatics as:Guard") == [6]


def test_acid_bites_for_two_more_turns_and_ruins_armor(t):
    t.duel(guard="armor 2/2")('gm: /damage target:Guard amount:"3P acid"', hits(1, 5))
    for dice in (hits(1, 3), hits(1, 3), ""):
        t("gm: /pass to:turn", dice)
    assert t.boxes("Guard") == (6, 0)


def test_fire_burns_until_it_is_put_out(t):
    t.duel()("gm: /effect add name:fire target:Guard damage:2P")
    for _ in range(3):
        t("gm: /pass to:turn", hits(0, 3))
    t('ann: /action name:"put out fire" target:Guard')
    t("gm: /pass to:turn", "")
    assert t.boxes("Guard") == (6, 0)


def test_a_crash_hurts_the_vehicle_the_belted_and_the_unbelted(t):
    t("gm: /init start system:sr4")
    for name, stats in (("Car", "Car"), ("A", "body 6"), ("B", "body 6")):
        t(f"gm: /init add name:{name} stats:'{stats}'")
    t("gm: /action name:drive target:Car as:A")
    t("gm: /action name:buckle as:A")
    t("gm: /init set who:B field:riding value:Car")
    t("gm: /damage target:Car amount:crash", hits(4, 16) + hits(3, 6) + hits(3, 6))
    assert [t.boxes(name) for name in ("Car", "A", "B")] == [(8, 0), (0, 9), (9, 0)]


@pytest.mark.stored
def test_a_driver_defends_the_vehicle_and_fires_its_guns(t):
    t.duel(guard="reaction 5, gunnery 4")("gm: /init add name:Van stats:'Van, weapon AK-97'", "")
    t("gm: /init set who:Guard field:driving value:Van")
    assert t.counts("ann: /attack target:Van") == [6, 5, 24]
    assert t.counts("gm: /attack as:Guard weapon:AK target:Razor") == [7]
    assert (t.boxes("Van"), t.of("Van")["ammo"]) == ((0, 0), {"AK-97": 37})


@pytest.fixture
def drivers(t):
    t("gm: /init start system:sr4")
    t("ann: /init join character:Alice stats:'pilot ground craft 3, edge 2'")
    t("gm: /init add name:Bob stats:'pilot ground craft 3, passes 2'")
    return t


def test_the_sources_chase(drivers):
    t = drivers
    t('gm: /contest start kind:vehicle who:Bob against:Alice mods:"faster, better handling"')
    t("gm: /contest roll", hits(5, 10) + hits(1, 6))
    assert "Bob leads Alice by 4 of 6" in t.tracker
    assert "Bob gets away" in t("gm: /contest roll", hits(4, 10) + hits(2, 6)).public
    assert "🏁" not in t.tracker


def test_helpers_add_their_hits_as_dice_up_to_the_leaders_skill(drivers):
    t = drivers
    t("gm: /init add name:Cy stats:'pilot ground craft 3' side:ally")
    t("gm: /contest start kind:vehicle who:Bob against:Alice")
    t("ann: /contest roll helpers:Cy,Cy", hits(0, 6) + hits(5, 6) + hits(2, 9))
    t("ann: /spend what:reroll", hits(3, 7))
    assert "Alice leads Bob by 5" in t.tracker


def test_turning_to_ram_abandons_the_chase_and_a_race_keeps_two_tallies(drivers):
    t = drivers
    t("gm: /contest start kind:vehicle who:Bob against:Alice")
    assert "abandoned" in t("gm: /contest start kind:race who:Bob against:Alice threshold:7").public
    t("gm: /contest roll", hits(4, 6) + hits(5, 6))
    assert t.fight.turn.contests[0].hits == (4, 5)
    assert "Alice wins" in t("gm: /contest roll", hits(1, 6) + hits(2, 6)).public


def test_a_driver_with_another_pass_adds_hits_unopposed(drivers):
    t = drivers.begin(Alice=9, Bob=5)
    t("gm: /contest start kind:vehicle who:Bob against:Alice")
    t("ann: /contest roll", hits(1, 6) + hits(1, 6))
    t.refused("ann: /attack target:Bob", "one action")
    t("ann: /pass")
    t("gm: /pass")
    t("gm: /contest roll", hits(2, 6))
    assert "Bob leads Alice by 2" in t.tracker


@pytest.mark.parametrize(
    ("first", "second", "pools"),
    [("dwarf", "human", [4, 6]), ("troll", "dwarf", [8, 4]), ("troll", "troll", [6, 6])],
)
@pytest.mark.stored
def test_dwarves_and_trolls_in_a_foot_chase(t, first, second, pools):
    t.duel(f"{first}, running 3", f"{second}, running 3")
    t("ann: /contest start kind:chase against:Guard")
    assert t.counts("ann: /contest roll") == pools


def test_a_run_and_a_grapple(t):
    t.duel("running 3, unarmed combat 3")("gm: /contest start kind:run threshold:3")
    assert "Razor gets there" in t("gm: /contest roll", hits(3, 6)).public
    t("gm: /contest start kind:grapple against:Guard")
    t("gm: /contest roll", hits(1, 6) + hits(2, 2))
    assert "Guard holds Razor by 1" in t("ann: /contest end").public


@pytest.mark.parametrize(("threshold", "told"), [(1, "1 hit decides it"), (2, "2 hits decide it")])
def test_a_contest_tells_its_threshold(t, threshold, told):
    assert told in t.duel()(f"gm: /contest start kind:run threshold:{threshold}").public


def test_a_rest_of_one_test_with_one_hit_is_told_in_the_singular(t):
    t.duel("body 1, willpower 1")("gm: /damage target:Razor amount:1S")
    assert "2 dice an hour: 1 hit\n" in t("gm: /heal target:Razor method:rest", hits(1, 2)).public
