from collections import Counter
from fractions import Fraction

import pytest

from engine.systems.genesys import dice, pool_text
from engine.systems.genesys.dice import FACES, Term, build, result_of


def odds(pool, wanted):
    """By every combination of faces, through the function that reads a real roll."""
    ways = Counter({"": 1})
    for die in build([Term(label="", dice=pool_text.read(pool))]).dice:
        more = Counter()
        for symbols, n in ways.items():
            for face in FACES[die]:
                more["".join(sorted(symbols + face))] += n
        ways = more
    return Fraction(sum(n for s, n in ways.items() if wanted(result_of(s))), ways.total())


def test_published_odds():
    assert odds("b", lambda r: r.passed) == Fraction(1, 3)
    assert odds("b", lambda r: r.advantages > 0) == Fraction(1, 2)
    assert odds("b", lambda r: r.passed and r.advantages > 0) == Fraction(1, 6)
    assert odds("yr", lambda r: r.passed) == Fraction(25, 72)
    assert odds("ggpp", lambda r: r.passed) == Fraction(891, 2048)
    assert round(float(odds("yyyppp", lambda r: r.passed and r.advantages > 0)), 6) == 0.115641
    assert round(float(odds("yyyppp", lambda r: r.passed and r.triumphs)), 6) == 0.154733


@pytest.mark.stored
def test_a_triumph_and_a_despair_fail_and_both_remain(t):
    assert "yr: failure with 1 Triumph and 1 Despair" in t("ann: /roll what:yr", "12 12").public


@pytest.mark.stored
def test_dice_are_rolled_yellow_green_blue_red_purple_black(t):
    said = t("ann: /roll what:kprbgy", "12 4 4 8 3 5").public
    assert "🟨★ 🟩✓✓ 🟦✓▲ 🟥✗▼ 🟪✗✗ ⬛▼" in said
    assert "✓ 1 success · ★ 1 Triumph · ▼ 1 threat" in said


@pytest.mark.parametrize(
    ("rating", "ranks", "pool"), [(4, 2, "yygg"), (2, 4, "yygg"), (4, 0, "gggg")]
)
def test_the_higher_rating_gives_dice_and_the_lower_upgrades_them(rating, ranks, pool):
    assert build([Term(label="", dice=dice.skill_dice(rating, ranks))]).short == pool


@pytest.mark.parametrize(
    ("what", "mods", "pool"),
    [
        ("b", "upgrade", "gb"),
        ("b", "upgrade 2", "yb"),
        ("yg", "2 upgrades", "yyg"),
        ("ypp", "upgrade difficulty x3", "yrrp"),
        ("yyr", "downgrade, downgrade difficulty", "ygp"),
        ("gp", "downgrade twice", "gp"),
        ("gp", "remove difficulty, upgrade difficulty", "gr"),
        ("gpkk", "remove setback", "gpk"),
        ("gpk", "-2 setback, +1, 2 boost", "gbbpp"),
        ("gpp", "−1, darkness, bk", "gbpkkk"),
    ],
)
@pytest.mark.stored
def test_modifiers_come_in_the_order_add_upgrade_downgrade_remove(t, what, mods, pool):
    t("gm: /init start system:genesys")
    assert t.pool(f'ann: /roll what:{what} mods:"{mods}"') == pool


@pytest.mark.parametrize(
    "typed",
    [
        "yygbpp",
        "YYGBPP",
        "2y 1g 1b 2p",
        "2y1g1b2p",
        "y2 g1 b1 p2",
        "yy g b vs pp",
        "2 yellow, 1 green, 1 blue, 2 purple",
        "2 proficiency + ability + boost vs 2 difficulty dice",
        "yyg b average",
        "yygb vs average difficulty",
        "yyabdd",
        "yyabpp",
        "🟨🟨🟩🟦🟪🟪",
    ],
)
@pytest.mark.stored
def test_pools_as_people_type_them(t, typed):
    assert t.pool(f'ann: /roll what:"{typed}"') == "yygbpp"


@pytest.mark.stored
def test_type_letters_without_a_p(t):
    assert t.pool("ann: /roll what:AACDS") == "ggrpk"


@pytest.mark.stored
def test_a_p_among_type_letters_is_refused_with_both_readings(t):
    t.refused("ann: /roll what:PAADD", "`yggpp`", "`ggppp`")


@pytest.mark.parametrize(
    ("what", "words"),
    [("yygx", "letter x"), ("yy 2 3 g", "no pool"), ("201y", "200"), ("stelth", "stealth")],
)
def test_what_is_no_pool_is_refused_with_the_reason(t, what, words):
    t.duel().refused(f'ann: /roll what:"{what}"', words)


@pytest.mark.parametrize(
    "options",
    ["what:stealth tn:hard", "what:stealth tn:3", "what:stealth tn:ppp", 'what:"steal hard"'],
)
@pytest.mark.stored
def test_a_skill_with_a_difficulty(t, options):
    assert t.duel("stealth 2").pool(f"ann: /roll {options}") == "yygppp"


@pytest.mark.parametrize("vs", ["Thug", "Thug perception", "thug's Perception", "ygg"])
@pytest.mark.stored
def test_an_opponents_greens_turn_purple_and_yellows_red(t, vs):
    t.duel("stealth 2", "rival, cunning 3, perception 1")
    assert t.pool(f'ann: /roll what:stealth vs:"{vs}"') == "yygrpp"


@pytest.mark.stored
def test_a_roll_does_not_use_the_action(t):
    t.duel()("ann: /roll what:cool")
    assert t.pool("ann: /attack target:Thug") == "yggp"


def test_a_private_roll_shows_the_table_nothing(t):
    said = t.duel()("ann: /roll what:cool private:true", "8 8")
    assert (said.public, "4 advantage" in said.private) == ("", True)
