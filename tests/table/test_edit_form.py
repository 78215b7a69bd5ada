"""The edit form keeps others' changes, and asks before it drops anything."""

import pytest

from engine.core.errors import Stale
from engine.systems import GAMES
from tests.harness import Said

# By game: an entry as the first player's stock sheet has it, the player's change, and the GM's.
CHANGES = {
    "sr2": ("stealth 3", "stealth 5", "body 9"),
    "sr4": ("dodge 3", "dodge 5", "body 9"),
    "genesys": ("cool 1", "cool 3", "brawn 5"),
    "mutant": ("avoid 7", "avoid 9", "mst 15"),
}
every_game = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)


def opened(t, game):
    t(f"gm: /init start system:{game.key}")
    t("ann: /init join")
    return t.ask("ann", "edit_form").reply.form


def submit(t, form, text, who="ann"):
    return Said(t.wait(t.engine.editor.submit(t.call(who), form.ticket, form.argument, text)))


def entries(t):
    return t.ask("gm", "edit_form", "Ann").reply.form.inputs[0].text.splitlines()


@every_game
def test_a_plain_change_is_saved_at_once(t, game):
    form, (old, new, _) = opened(t, game), CHANGES[game.key]
    assert "changed sheet" in submit(t, form, form.inputs[0].text.replace(old, new)).public
    assert new in entries(t)


@every_game
def test_what_the_gm_changed_meanwhile_is_kept(t, game):
    form, (old, new, gms) = opened(t, game), CHANGES[game.key]
    t(f"gm: /init set who:Ann field:stats value:'{gms}'")
    t.restart()
    preview = submit(t, form, form.inputs[0].text.replace(old, new))
    assert (preview.public, old in entries(t)) == ("", True)
    assert f"{old} → {new}" in preview.private
    assert f"and kept\n{gms}" in preview.private
    t.tap("ann", preview, "Save")
    assert {new, gms} <= set(entries(t))
    with pytest.raises(Stale, match="saved already"):
        t.tap("ann", preview, "Save")
    t("gm: /undo")
    assert {old, gms} <= set(entries(t))


@every_game
@pytest.mark.parametrize("line", [0, -1], ids=["attribute", "weapon"])
def test_dropping_an_entry_asks_first(t, game, line):
    form = opened(t, game)
    whole = form.inputs[0].text.splitlines()
    preview = submit(t, form, "\n".join(entry for entry in whole if entry != whole[line]))
    assert whole[line] in preview.private
    assert entries(t) == whole
    t.tap("ann", preview, "Save")
    assert whole[line] not in entries(t)


def test_a_change_between_the_preview_and_save_is_previewed_again(t):
    form = opened(t, GAMES[0])
    preview = submit(t, form, form.inputs[0].text.replace("stealth 3\n", ""))
    t("gm: /character edit name:Ann stats:'weapon Katana'")
    t.tap("ann", t.tap("ann", preview, "Save"), "Save")
    assert [any(word in e for e in entries(t)) for word in ("Katana", "stealth")] == [True, False]


def test_a_form_whose_opening_is_not_on_record_is_previewed(t):
    form = opened(t, GAMES[0])
    t("gm: /init set who:Ann field:stats value:'body 9'")
    preview = submit(t, form.but(argument="character"), form.inputs[0].text)
    assert "body 9 → body 6" in preview.private
    assert "body 9" in entries(t)
