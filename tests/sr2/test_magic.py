import pytest

from engine.core.fighters import View
from engine.systems.sr2 import odds
from engine.systems.sr2.switches import Rules
from tests.more import reach

MAGE = "willpower 4, magic 6, sorcery 3, spell Power Dart 4, spell Manaball 8, spell Heal 4"


def cast(t, options, dice=None):
    return t(f"ann: /cast {options} drain_pool:0", dice)


@pytest.mark.stored
def test_a_power_dart(t):
    t.duel(MAGE, system="sr2-book")("gm: /init set who:Razor field:'stats' value:'sorcery 6'")
    t("gm: /damage target:Razor amount:1")
    said = cast(
        t, "spell:'Power Dart' target:Tank pool:6", "1 3 4 5 5 6 6 6 6 6   2 2 3 5 6   6 6 1 1"
    )
    details = t.press("gm", reach(said, "Details")).private
    assert ("TN 6" in details, "5 successes" in details, "resists at TN 4" in details) == (
        True,
    ) * 3
    assert (t.boxes("Tank"), t.boxes("Razor"), "Body" in said.public) == ((3, 0), (1, 0), False)


@pytest.mark.parametrize(
    ("spell", "force", "tn"), [("Fireball", 4, 5), ("Mana Bolt", 6, 3), ("Sleep", 2, 2)]
)
def test_the_drain_target_number(t, spell, force, tn):
    t.duel(f"spell {spell} {force}")
    assert f"resists at TN {tn} = drain" in cast(t, f"spell:'{spell}' target:Tank").public


@pytest.mark.parametrize(
    ("dice", "boxes"),
    [
        ("5 1 1 1   4 4 1 1 1", 0),
        ("5 1 1 1   4 1 1 1 1", 1),
        ("5 5 5 1   4 1 1 1 1", 3),
        ("2 2 2 2", 0),
    ],
)
def test_fewer_successes_do_nothing_a_tie_the_base_and_two_more_a_level(t, dice, boxes):
    t.duel(MAGE, "armor 9/9")
    cast(t, "spell:power target:Tank", f"{dice}   6 6 1 1")
    assert t.boxes("Tank") == (boxes, 0)


@pytest.mark.parametrize(
    ("system", "spell", "tank", "razor"),
    [
        ("sr2", "manaball force:4", 6, (0, 6)),
        ("sr2-book", "manaball force:4", 3, (0, 6)),
        ("sr2", "power", 1, (1, 0)),
        ("sr2-book", "power", 1, (0, 1)),
        ("sr2-book", "manaball force:7", 3, (6, 0)),
    ],
)
def test_the_switches_for_a_spells_level_and_its_drain(t, system, spell, tank, razor):
    t.duel(MAGE, system=system).dice.queue.extend([5] + [1] * 30)
    cast(t, f"spell:{spell} target:Tank")
    assert (t.boxes("Tank"), t.boxes("Razor")) == ((tank, 0), razor)


@pytest.mark.parametrize(
    ("system", "options", "words"),
    [
        ("sr2", "spell:manaball force:7", "capped by Magic"),
        ("sr2", "spell:power force:5", "knows Power Dart at Force 4"),
        ("sr2", "spell:power pool:7", "as many pool dice as Magic"),
        ("sr2", "spell:power pool:4 drain_pool:3", "has 2 in the Magic Pool"),
        ("sr2-book", "spell:power pool:4", "has 3 in the Magic Pool"),
        ("sr2", "spell:fireball", "no spell"),
    ],
)
def test_what_cannot_be_cast(t, system, options, words):
    t.duel(MAGE, system=system).refused(f"ann: /cast target:Tank {options}", words)


def test_magic_is_the_floor_of_essence(t):
    t.duel("essence 3.9, spell Sleep 6").refused(
        "ann: /cast spell:sleep target:Tank force:4", "Magic 3"
    )
    t.refused("gm: /cast spell:sleep target:Razor as:Tank", "no magician")


def test_an_area_spell_is_one_roll_read_against_each_target(t):
    t.duel(MAGE, system="sr2-book")("gm: /init add name:Cop stats:'willpower 5'", "1")
    cast(t, "spell:manaball force:4 target:Tank,Cop", "5 4 3 1   1 2 2   1 2 2 2 2   6 6 6 6")
    assert (t.boxes("Tank"), t.boxes("Cop"), t.boxes("Razor")) == ((6, 0), (3, 0), (0, 1))


def test_drain_waits_for_pool_dice_and_centering_adds_its_successes(t):
    t.duel(f"{MAGE}, centering 2")("ann: /cast spell:manaball force:4 target:Tank", "1 2 2 2")
    assert t.state["waiting"] == ["Razor"]
    t("ann: /soak pool:1", "1 1 1 1  2   2 1")
    assert t.boxes("Razor") == (0, 1)


def test_spell_defence_lends_dice_to_a_friend(t):
    t.duel(MAGE, "spell Mana Dart 3")("gm: /init add name:Cop side:ally stats:'body 3'", "1")
    t("ann: /action name:'spell defence' target:2")
    t("gm: /cast as:Tank spell:mana target:Cop", "3 1 1   1 1 1  3 3   6 6 6")
    assert t.boxes("Cop") == (0, 0)


@pytest.mark.parametrize(("system", "most"), [("sr2", 11), ("sr2-book", 3)])
def test_whether_combat_pool_may_go_on_spell_defence(t, system, most):
    t.duel(MAGE, "spell Mana Dart 3", system)(
        "gm: /cast as:Tank spell:mana target:Razor", "4 1 1   6 6 6"
    )
    t.refused(f"ann: /soak pool:{most + 1}", f"has {most}")


def test_each_sustained_spell_is_two_more(t):
    t.duel(f"{MAGE}, spell Armor 2 (physical, sustained, +2 L)")
    cast(t, "spell:armor", "4 1   6 6 6 6")
    t("gm: /pass to:Razor")
    assert "sustaining +2" in cast(t, "spell:armor target:Tank").public
    t("gm: /action name:'drop spell'")


def test_heal_mends_a_box_a_success_with_drain_at_the_wounds_level(t):
    t.duel(MAGE, "essence 4")("gm: /damage target:Tank amount:6")
    cast(t, "spell:heal target:Tank", "6 6 5 1   2 2 1 1")
    assert (t.boxes("Tank"), t.boxes("Razor")) == ((4, 0), (0, 1))


@pytest.mark.parametrize(
    ("system", "boxes"), [("sr2", [6, 3, 1, 0, 0]), ("sr2-book", [6, 6, 3, 3, 1])]
)
@pytest.mark.parametrize("successes", range(5))
def test_how_many_successes_take_a_level_off_serious_drain(t, system, boxes, successes):
    t.duel("willpower 4, spell Mana Bolt 4", system=system)
    drain = "2 " * successes + "1 " * (4 - successes)
    cast(t, "spell:mana target:Tank", f"1 2 2 2   {drain}")
    assert t.boxes("Razor") == (0, boxes[successes])


@pytest.mark.parametrize(
    ("staging", "chances"),
    [
        ("one", {"Light": 25 / 36, "Moderate": 10 / 36, "Serious": 1 / 36}),
        ("two", {"Moderate": 25 / 36, "Serious": 11 / 36}),
    ],
)
def test_the_odds_of_drain_follow_its_staging(t, staging, chances):
    t.duel("willpower 2, spell Mana Bolt 4")
    t("ann: /cast spell:mana target:Tank", "1 2 2 2")
    fight = t.fight.but(rules=Rules(drain_staging=staging))
    no_pool = odds.ways(fight, fight.decisions[0], View(gm=True))[0]
    assert {name: float(p) for name, p in no_pool.outcomes.items() if p} == pytest.approx(chances)
