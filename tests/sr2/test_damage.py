import pytest

from engine.systems.sr2.damage import DamageCode, Level, Monitor, clean_miss, stage
from engine.systems.sr2.dice import Test as SuccessTest

L, M, S, D = Level


@pytest.mark.parametrize(
    ("attack", "resistance", "level"),
    [(5, 5, M), (5, 7, L), (5, 9, None), (7, 3, D), (6, 8, L), (2, 1, M), (1, 2, M), (20, 0, D)],
)
def test_staging_compares_first_and_moves_once(attack, resistance, level):
    assert stage(M, attack, resistance) == level


@pytest.mark.parametrize(("attack", "pool", "missed"), [(3, 4, True), (3, 3, False), (6, 1, False)])
def test_a_clean_miss_needs_more_pool_successes_than_the_attack_has(attack, pool, missed):
    assert clean_miss(attack, pool) is missed


@pytest.mark.parametrize(("had", "level", "has"), [(3, L, 4), (3, M, 6), (3, S, 9), (1, S, 7)])
def test_boxes_add_up(had, level, has):
    assert Monitor(physical=had).hurt(level.boxes, "physical").physical == has


@pytest.mark.parametrize(
    ("physical", "stun", "modifier"),
    [(0, 0, 0), (2, 0, 1), (3, 0, 2), (5, 0, 2), (0, 6, 3), (9, 0, 3), (1, 4, 3), (7, 8, 6)],
)
def test_the_two_tracks_modifiers_add(physical, stun, modifier):
    assert Monitor(physical=physical, stun=stun).modifier == modifier


@pytest.mark.parametrize(
    ("text", "written"),
    [("9m", "9M"), ("10S stun", "10S Stun"), ("9S(f)", "9S(f)"), ("6 L (Stun)", "6L Stun")],
)
def test_damage_codes(text, written):
    assert str(DamageCode.read(text)) == written


@pytest.mark.parametrize(
    ("amount", "dice", "boxes"),
    [
        ("3", "", (3, 0)),
        ("3 stun", "", (0, 3)),
        ("9M", "", (3, 0)),
        ("4S stun", "", (0, 6)),
        ("light", "", (1, 0)),
        ("1d6+1", "4", (5, 0)),
        ("13 stun", "", (3, 10)),
    ],
)
def test_damage_lands_as_given(t, amount, dice, boxes):
    t.duel()(f'gm: /damage target:Tank amount:"{amount}"', dice)
    assert t.boxes("Tank") == boxes


@pytest.mark.parametrize(
    ("amount", "status"),
    [("9", "up"), ("10", "out"), ("15", "out"), ("16", "dead"), ("10 stun", "out")],
)
def test_body_5_survives_five_boxes_of_overflow(t, amount, status):
    t.duel()(f'gm: /damage target:Tank amount:"{amount}"')
    assert t.of("Tank")["status"] == status


def test_physical_never_overflows_into_stun(t):
    t.duel()("gm: /damage target:Tank amount:12")
    assert t.boxes("Tank") == (12, 0)


@pytest.mark.parametrize(
    ("armor", "tn"),
    [("", 3), ("armor:impact", 5), ("armor:none", 8), ("armor:2", 6), ("armor:half", 7)],
)
def test_resisted_damage_faces_the_named_armor(t, armor, tn):
    t.duel(tank="armor 5/3")(f"gm: /damage target:Tank amount:8S resist:true {armor}")
    assert t.told(SuccessTest)[0].tn == tn


def test_two_successes_take_resisted_damage_down_a_level(t):
    t.duel()("gm: /damage target:Tank amount:4S resist:true", "4 4 4 1 1")
    assert t.boxes("Tank") == (3, 0)


def test_damage_from_outside_an_attack_cannot_miss_cleanly(t):
    t.duel()("ann: /damage target:Razor amount:4S resist:true", "")
    t("ann: /soak pool:1", "1 1 1 5")
    assert t.boxes("Razor") == (6, 0)


@pytest.mark.parametrize(
    ("amount", "boxes"),
    [
        ("amount:2", (4, 5)),
        ('amount:"2 stun"', (6, 3)),
        ("amount:99", (0, 5)),
        ("", (0, 0)),
        ('amount:"all stun"', (6, 0)),
    ],
)
def test_healing_by_amount(t, amount, boxes):
    t.duel()("gm: /damage target:Razor amount:6")
    t('gm: /damage target:Razor amount:"5 stun"')
    t(f"gm: /heal target:Razor {amount}")
    assert t.boxes("Razor") == boxes


def test_party_heals_the_players_and_not_the_opponents(t):
    t.duel()("gm: /damage target:Razor amount:3")
    t("gm: /damage target:Tank amount:3")
    t("gm: /heal target:party")
    assert (t.boxes("Razor"), t.boxes("Tank")) == ((0, 0), (3, 0))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("gm: /damage target:Tank amount:9X", '"9X"'),
        ("gm: /damage target:Tank amount:6P", "L, M, S or D"),
        ("gm: /damage target:Tank amount:-3", "from 1"),
        ("gm: /damage target:Tank amount:3 resist:true", "not a damage code"),
        ("gm: /damage target:Tank amount:9M resist:false armor:impact", "`armor`"),
        ("gm: /damage target:Tank amount:3 location:head", "`location`"),
        ("ann: /damage target:Tank amount:3", "Only a GM"),
        ("gm: /heal target:Tank amount:lots", '"lots"'),
    ],
)
def test_refusals(t, line, words):
    t.duel().refused(line, words)


def test_damage_takes_a_list_of_victims(t):
    t.duel()('gm: /damage target:"Razor, Tank" amount:2')
    assert (t.boxes("Razor"), t.boxes("Tank")) == ((2, 0), (2, 0))


def test_a_signed_number_is_not_taken_for_a_total(t):
    t.duel().refused("gm: /init set who:Razor field:physical value:+1", "new total")


@pytest.mark.parametrize(
    ("options", "tn"),
    [
        ("amount:'9M fall'", 6),
        ("amount:'Fall 9M' resist:true", 6),
        ("amount:9M armor:fall", 6),
        ("amount:'9M fall' armor:none", 9),
    ],
)
def test_a_fall_is_resisted_against_impact(t, options, tn):
    t.duel("body 2, armor 5/3")
    assert f"resist at TN {tn}" in t(f"gm: /damage target:Razor {options}", "").public
    assert "resists a fall of 9M: Moderate wound" in t("ann: /soak", "2 2").public


def test_a_fall_can_go_unresisted(t):
    t.duel()("gm: /damage target:Razor amount:'9M fall' resist:false", "")
    assert t.boxes("Razor") == (3, 0)


@pytest.mark.parametrize("amount", ["fall", "fall 5m", "fall 5 metres", "3 fall"])
def test_a_height_is_not_taken_for_the_damage_of_a_fall(t, amount):
    t.duel().refused(f"gm: /damage target:Razor amount:'{amount}'", "`6M fall`")


@pytest.mark.parametrize(("option", "offered"), [("amount", "6M fall"), ("armor", "fall")])
@pytest.mark.stored
def test_a_fall_is_offered(t, option, offered):
    choices = t.duel().ask("gm", "suggest", "damage", option, "fa", {})
    assert offered in [choice.value for choice in choices]
