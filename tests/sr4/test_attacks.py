import pytest

from engine.systems.sr4.sheet_text import STOCK, read
from engine.systems.sr4.weapon_text import write
from tests.sr4.conftest import hits

SHOOT, BACK = "ann: /attack target:Guard", "gm: /attack as:Guard target:Razor"


@pytest.mark.parametrize(
    ("faces", "result"),
    [
        ("1 1 1 5 6", "2 hits, glitch"),
        ("1 1 5 6", "2 hits, glitch"),
        ("1 5 6 4", "2 hits\n"),
        ("1 1 1 2 3 4", "0 hits, CRITICAL GLITCH"),
    ],
)
def test_hits_and_glitches(t, faces, result):
    assert result in t.duel()(f"bob: /roll what:{len(faces.split())}", faces).public


@pytest.mark.parametrize(
    ("razor", "options", "dice"),
    [
        ("agility 6, pistols 6, smartlink, weapon Ares Predator IV", "", 14),
        ("agility 6, pistols 6, weapon Ares Predator IV", "", 12),
        ("weapon Colt Manhunter", "", 3),
        ("pistols 3, weapon Colt Manhunter", "mods:rain", 4),
        ("agility 7", "range:medium", 8),
        ("agility 7", "range:80", 6),
        ("agility 7", "range:extreme", 4),
        ("agility 7", 'mods:"cover, called shot, +2, −2"', 6),
        ("", "mods:darkness", 2),
        ("elf", "mods:darkness", 4),
        ("troll", "mods:smoke", 6),
        ("armor 7/2", "", 4),
        ("armor 6/6", "", 6),
        ("agility 9, weapon Ingram Smartgun X", "rounds:6", 9),
        ("agility 9, strength 6, heavy weapons 3, weapon Ingram White Knight", "rounds:8", 8),
    ],
)
@pytest.mark.stored
def test_the_attack_pool(t, razor, options, dice):
    assert t.duel(razor).counts(f"{SHOOT} {options}")[0] == dice


@pytest.mark.parametrize(("rounds", "less"), [(1, 0), (2, 1), (3, 2), (6, 5), (10, 9)])
@pytest.mark.stored
def test_each_bullet_past_the_first_costs_both_sides_a_die(t, rounds, less):
    t.duel("agility 9", "reaction 12")
    assert t.counts(f"{SHOOT} rounds:{rounds}")[:2] == [12 - less, 12 - less]
    assert (t.of("Razor")["ammo"], t.boxes("Guard")) == ({"Gun": 40 - rounds}, (6, 0))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"{SHOOT} rounds:11", "10 bullets"),
        (f"{SHOOT} rounds:3 mode:SA", "2 bullets"),
        (f"{SHOOT} times:2", "one attack"),
        (f"{SHOOT},Cop", "one target"),
        (f"{SHOOT} range:151", "reaches 150"),
        (f"{SHOOT} mods:-6", "no dice"),
        ("ann: /action name:delay", "no delaying"),
    ],
)
def test_what_the_house_rules_forbid(t, line, words):
    t.duel()("gm: /init add name:Cop", "2 " * 7)
    t.refused(line, words)


def test_a_tie_misses(t):
    t.duel()(SHOOT, hits(2, 6) + hits(2, 3))
    assert t.boxes("Guard") == (0, 0)


@pytest.mark.parametrize(
    ("armor", "mods", "soak", "soaked", "boxes"),
    [
        ("armor 6/2", "+0", 9, 2, (5, 0)),
        ("armor 7/2", "+0", 10, 2, (0, 5)),
        ("armor 7/2", "APDS", 6, 2, (5, 0)),
        ("armor 2/2", "APDS", 3, 0, (7, 0)),
        ("armor 7/2", "EX", 9, 0, (8, 0)),
        ("armor 7/2", "explosive", 10, 0, (8, 0)),
        ("armor 7/2", "flechette", 10, 0, (9, 0)),
        ("armor 7/2", "gel", 7, 0, (0, 6)),
        ("armor 7/2", "stick-n-shock", 5, 0, (0, 8)),
        ("armor 6/2", "+0", 9, 8, (0, 1)),
        ("armor 2/2", "through average", 9, 1, (6, 0)),
    ],
)
def test_armor_ammunition_conversion_and_the_least_stun(t, armor, mods, soak, soaked, boxes):
    t.duel(guard=f"strength 5, {armor}")
    t(f'{SHOOT} mods:"{mods}"', hits(3, 6) + hits(1, 3) + hits(soaked, soak))
    assert t.boxes("Guard") == boxes


@pytest.mark.parametrize(
    ("rule", "soaked", "boxes"), [("stun_conversion", 2, (4, 0)), ("minimum_stun", 6, (0, 0))]
)
def test_conversion_and_the_least_stun_can_be_switched_off(t, rule, soaked, boxes):
    t.duel(guard="armor 6/6")(f"gm: /campaign rules rule:{rule} value:off")
    t(SHOOT, hits(1, 6) + hits(0, 3) + hits(soaked, 9))
    assert t.boxes("Guard") == boxes


def test_quick_npcs_roll_defence_and_soak_together(t):
    t.duel(guard="armor 2/2")("gm: /campaign rules rule:quick_npcs value:on")
    t(SHOOT, hits(2, 6) + hits(3, 8))
    assert t.boxes("Guard") == (4, 0)


def test_a_barrier_stops_what_does_not_beat_it_and_can_be_holed(t):
    t.duel()(f'{SHOOT} mods:"through heavy"', hits(1, 6) + hits(0, 3))
    t('gm: /init add name:Door stats:"barrier average"', "")
    t("gm: /attack target:Door", hits(1, 6) + hits(2, 8))
    assert (t.boxes("Guard"), "Door 💥 holed" in t.tracker) == ((0, 0), True)


@pytest.mark.parametrize(
    ("mods", "soaked", "prone"),
    [("+0", 3, False), ("+0", 2, True), ("gel", 3, True), ("gel", 4, False)],
)
def test_knockdown_above_body_and_two_less_for_gel(t, mods, soaked, prone):
    t.duel(guard="armor 2/0")(f"{SHOOT} mods:{mods}", hits(1, 6) + hits(0, 3) + hits(soaked, 5))
    assert t.of("Guard")["prone"] == prone


@pytest.mark.stored
def test_an_unaware_target_rolls_no_defence(t):
    assert t.duel().counts(f"{SHOOT} mods:unaware") == [6, 3]


@pytest.mark.stored
def test_an_aim_takes_a_pass_for_two_dice(t):
    t.duel()("ann: /action name:aim")
    t.refused(SHOOT, "one action")
    t("ann: /action name:speak")
    t("gm: /pass to:turn")
    assert t.counts(SHOOT)[0] == 8


@pytest.mark.stored
def test_two_weapons_split_the_pool_before_modifiers(t):
    t.duel("pistols 6, weapon Colt America L36, weapon Colt America L36")
    assert t.counts(
        f'{SHOOT} weapon:"L36 + L36 2" mods:cover'.replace("L36 +", "Colt America L36 +")
    ) == [3, 3, 3, 2]


@pytest.mark.parametrize(
    ("razor", "guard", "pools"),
    [
        ("blades 4, weapon Katana", "dodge 2", [7, 4]),
        ("troll, blades 4, weapon Katana", "unarmed combat 3", [7, 4]),
        ("blades 4, weapon Knife", "blades 5, weapon Combat axe", [7, 10]),
        ("blades 4, weapon Knife", "", [7, 2]),
    ],
)
@pytest.mark.stored
def test_melee_is_opposed_by_skill_and_reach_changes_the_npcs_pool(t, razor, guard, pools):
    assert t.duel(razor, guard).counts(SHOOT)[:2] == pools


def test_a_blade_adds_half_strength_rounded_up(t):
    t.duel("strength 5, blades 3, weapon Katana", "armor 9/3, strength 6")
    t(SHOOT, hits(1, 6) + "2 " + hits(0, 5))
    assert t.boxes("Guard") == (7, 0)


@pytest.mark.stored
def test_an_attack_on_a_player_offers_full_defence_before_any_defence_die(t):
    t.duel("dodge 4")("ann: /pass")
    said = t(BACK, hits(3, 6))
    assert t.state["waiting"] == ["Razor"]
    t.dice.queue.extend(map(int, hits(3, 7).split()))
    assert "miss" in t.press("ann", said.button("Full defence")).public
    assert "spends this action on full defence" in t("gm: /pass").public
    t(BACK, hits(1, 6))
    assert t.counts("ann: /soak") == [7]
    t("gm: /pass")
    assert (t.current, t.fight.fighters[1].stance.full_defence) == ("Razor", False)


@pytest.mark.stored
def test_full_defence_in_ones_own_turn_costs_that_action_and_adds_dodge_in_melee(t):
    t.duel("dodge 4")('ann: /action name:"full defence"')
    t.refused(SHOOT, "one action")
    t(f"{BACK} weapon:unarmed", "5 2")
    assert t.counts("ann: /soak") == [11]


@pytest.mark.stored
def test_wounds_count_on_attack_and_defence_but_not_on_soak(t):
    t.duel(guard="reaction 5")
    for who, amount in (("Razor", "5"), ("Razor", "3 stun"), ("Guard", "3")):
        t(f'gm: /damage target:{who} amount:"{amount}"')
    assert t.counts(SHOOT) == [4, 4, 3]


def test_suppressive_fire_is_a_zone_until_the_shooters_next_action(t):
    t.duel()("ann: /attack mode:suppress", hits(2, 6))
    t("gm: /action name:caught as:Guard", hits(2, 4))
    t("gm: /action name:caught as:Guard", hits(1, 4) + hits(1, 3))
    assert (t.boxes("Guard"), t.of("Razor")["ammo"]) == ((4, 0), {"Gun": 20})
    t("gm: /pass to:turn")
    t.refused("gm: /action name:caught as:Guard", "no suppressive fire")


def test_a_grenade_goes_off_when_the_turn_ends_and_waits_for_the_gm(t):
    t.duel("weapon High explosive grenade", "armor 6/4")(SHOOT, "5 2")
    t("ann: /pass")
    t.refused("gm: /action name:blast target:Guard@1", "Combat Turn ends")
    assert "goes off" in t("gm: /pass").public
    t.refused("ann: /action name:blast target:nobody", "Only a GM")
    t('gm: /action name:blast target:"Guard@2, Razor@5"', hits(1, 5))
    assert (t.boxes("Guard"), t.boxes("Razor"), t.fight.decisions) == ((5, 0), (0, 0), ())


def test_players_learn_no_pool_or_boxes_of_an_npc(t):
    t.duel("agility 9", "body 37, reaction 1, automatics 61, armor 23/23")
    seen = t(SHOOT, hits(9, 12) + "2 " + hits(9, 60)).public + t(BACK).public + t.tracker
    assert [n for n in ("37", "61", "Armor", "60", "27") if n in seen] == []


@pytest.mark.parametrize(
    ("text", "armor"),
    [
        ("armor 8/6, armor 6/8", (8, 8)),
        ("armor 8/6, +2/+2", (10, 8)),
        ("armor jacket, helmet", (9, 8)),
    ],
)
def test_the_best_piece_counts_and_helmets_add(text, armor):
    assert read(text).sheet.armor == armor


def test_monitors_are_sized_by_attribute():
    sheet = read("body 11, willpower 4").sheet
    assert (sheet.physical_boxes, sheet.stun_boxes) == (14, 10)


@pytest.mark.parametrize("stock", list(STOCK), ids=lambda stock: stock.name)
def test_the_stock_is_understood(stock):
    reading = read(stock.stats)
    assert reading.warnings == ()
    for weapon in reading.sheet.weapons:
        assert read(f"weapon {write(weapon)}").sheet.weapons == (weapon,)


@pytest.mark.parametrize(
    ("mods", "dice"),
    [
        ("cover -2", 8),
        ("called shot -4", 6),
        ("cover x2", 6),
        ("+2 -1", 11),
        ("darkness, full darkness", 4),
    ],
)
@pytest.mark.stored
def test_modifiers_as_people_type_them(t, mods, dice):
    assert t.duel("agility 7").counts(f'{SHOOT} mods:"{mods}"')[0] == dice


@pytest.mark.stored
def test_cover_counts_once_and_helps_whoever_has_it(t):
    t.duel()("gm: /init set who:Guard field:cover value:true")
    assert t.counts(f"{SHOOT} mods:cover")[0] == 4
    t("gm: /heal target:Guard")
    t(BACK, hits(1, 6))
    assert t.counts("ann: /soak mods:cover")[0] == 5


def test_edge_can_get_one_clear_of_suppression_which_ends_when_the_shooter_drops(t):
    t.duel()("gm: /attack as:Guard mode:suppress target:Razor", hits(2, 6) + hits(1, 5))
    t("ann: /spend what:reroll", hits(1, 4))
    assert (t.state["waiting"], t.boxes("Razor")) == ([], (0, 0))
    t("gm: /damage target:Guard amount:10")
    t.refused("ann: /action name:caught", "no suppressive fire")
