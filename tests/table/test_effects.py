"""`/effect`, in every game."""

import pytest

from engine.systems import game_of, presets

# By game: a check, a modifier, what the card then says, and an amount of damage.
WORDS = {
    "sr2": ("body", "+2", "cursed +2", "9M"),
    "sr4": ("body", "-2", "cursed -2", "9P"),
    "genesys": ("cool", "2 setback", "cursed +2 black", "9"),
    "mutant": ("mst", "-2", "cursed -2", "9 left leg"),
}


@pytest.fixture(params=presets())
def words(request, t):
    t(f"gm: /init start system:{request.param}")
    t("ann: /init join")
    t("bob: /init join")
    return WORDS[game_of(request.param).key]


def test_it_changes_its_fighters_rolls_for_its_duration(t, words):
    what, modifier, shown, _ = words
    t("gm: /init roll")
    t.refused("ann: /effect add name:blessed target:scene", "Only a GM")
    t.refused("ann: /effect add name:cursed target:Bob", "Bob")
    t.refused("gm: /effect add name:cursed modifier:gibberish")
    t(f'gm: /effect add name:cursed target:Ann modifier:"{modifier}" duration:2')
    assert shown not in t(f"bob: /roll what:{what}").public
    seen = []
    for _ in range(3):
        seen.append((shown in t(f"ann: /roll what:{what}").public, "cursed" in t.tracker))
        t("gm: /pass to:turn")
    assert seen == [(True, True), (True, True), (False, False)]


def test_one_on_the_scene_lasts_until_it_is_removed(t, words):
    what, modifier, shown, _ = words
    t(f'gm: /effect add name:cursed modifier:"{modifier}"')
    t("gm: /init roll")
    t.restart()
    assert shown in t(f"bob: /roll what:{what}").public
    t("gm: /effect remove name:cur")
    assert shown not in t(f"bob: /roll what:{what}").public


def test_it_adds_initiative_dice(t, words):
    def thrown():
        t.dice.queue.extend([2, 3, 4, 5] * 20)
        t("gm: /init roll")
        used = 80 - len(t.dice.queue)
        t.dice.queue.clear()
        t("gm: /undo")
        return used

    t("gm: /init remove who:Bob")
    plain = thrown()
    t("gm: /effect add name:quick target:Ann initiative:2")
    assert thrown() == plain + 2


def test_it_deals_damage_when_the_round_ends(t, words):
    t("gm: /init roll")
    t("gm: /init set who:Ann field:away value:true")
    t.refused("gm: /effect add name:gas damage:lots")
    t(f'gm: /effect add name:gas target:Ann damage:"{words[3]}"')
    t.dice.queue.extend([2] * 80)
    t("gm: /pass to:turn")
    assert sum(t.of("Ann")["damage"].values()) > 0 == sum(t.of("Bob")["damage"].values())
