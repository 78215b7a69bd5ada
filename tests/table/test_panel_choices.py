"""A panel keeps what was chosen, or says what it changed."""

import pytest

from engine.services.ui.controls import CAST_BUTTON
from engine.systems import GAMES
from tests.more import reach

every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)


def fight(t, system, stats=None):
    t(f"gm: /init start system:{system}")
    t("ann: /init join" + (f" stats:'{stats}'" if stats else ""))
    for name in ("Left", "Right"):
        t(f"gm: /init add name:{name} stats:Guard")
    t("gm: /init roll")
    if system != "mutant":
        t("gm: /pass to:Ann")


def pick(t, said, value):
    menu = next(menu for menu in said.menus if any(o.value == value for o in menu.options))
    return t.press("ann", menu, value)


@every_game
def test_a_chosen_range_outlasts_a_change_of_target(t, game):
    fight(t, game.key)
    panel = pick(
        t, pick(t, t.press("ann", reach(t.pinned, "Attack")), "range=medium"), "target=Right"
    )
    assert "attacks Right" in panel.private
    assert "Range: medium" in panel.private


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys"])
def test_the_range_of_another_target_is_announced(t, system):
    fight(t, system)
    t("gm: /init set who:Left field:stats value:'body 30, soak 30'")
    t("gm: /attack as:Ann target:Left range:medium")
    panel = pick(t, t.press("ann", reach(t.pinned, "Attack")), "target=Right")
    assert "Range changed too: medium → short" in panel.private


def test_another_weapon_keeps_what_fits_and_names_the_rest(t):
    fight(t, "sr2", "firearms 6, armed combat 6, weapon Ares Predator, weapon Katana")
    panel = pick(t, t.press("ann", reach(t.pinned, "Attack")), "pool=2 pool")
    mods = next(menu for menu in panel.menus if menu.many)
    panel = pick(t, t.press("ann", mods, "partial cover\nmist"), "weapon=Katana")
    assert "Modifiers changed too: partial cover, mist → mist" in panel.private
    assert "Strike + 2 pool" in panel.labels


@pytest.mark.parametrize("first", ["Heal", "Mana Bolt"])
def test_a_combat_spell_after_heal_is_aimed_at_a_foe(t, first):
    fight(t, "sr2", f"sorcery 5, spell {first} 4, spell Heal 4, spell Mana Bolt 4")
    panel = pick(t, t.press("ann", CAST_BUTTON), "spell=Heal")
    assert "casts Heal on Ann" in panel.private
    panel = pick(t, panel, "spell=Mana Bolt")
    assert "casts Mana Bolt on Left" in panel.private
    assert "Target changed too: Ann → Left" in panel.private


def test_a_spell_for_one_after_an_area_spell_keeps_one_target(t):
    fight(t, "sr2", "sorcery 5, spell Sleep 4, spell Mana Bolt 4")
    panel = t.press("ann", CAST_BUTTON)
    targets = next(menu for menu in panel.menus if menu.argument == "target")
    panel = pick(t, t.press("ann", targets, "Left\nRight"), "spell=Mana Bolt")
    assert "Target changed too: Left, Right → Left" in panel.private


def test_attack_again_says_before_and_after_that_it_drops_cover(t):
    shot = t.duel()("ann: /attack target:Tank mods:'partial cover'", "1 2 2 2 2 2")
    assert "without partial cover" in shot.public
    assert "Not carried over from last time: partial cover" in t.tap("ann", shot, "Attack").private
    again = t.tap("ann", shot, "Attack again")
    assert "without last time's partial cover" in again.private
    assert "cover" not in again.public
