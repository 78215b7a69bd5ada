import re

import pytest

from engine import sheets
from engine.services.library.importing import preview
from tests.harness import text

KIND = re.compile("minion|rival|nemesis", re.IGNORECASE)
SHEETS = [("brawn 3", 12), ("strain 13", 13), ("rival, willpower 4", 14), ("minion", 12)]


def exported(stats):
    return f"Firefight character, format 1\nname: Ord\nsystem: genesys\n{stats}\n".encode()


def check_kept(t, strain):
    shown = t.ask("ann", "character", "Ord").private
    assert f"Strain {strain}" in shown
    [file] = t.ask("ann", "export_character", "Ord").reply.files
    form = t.ask("ann", "edit_form", "Ord").reply.form
    assert not KIND.search(f"{shown} {file.data.decode()} {form}")


@pytest.fixture(autouse=True)
def campaign(t):
    t("gm: /campaign create name:X system:genesys")


@pytest.mark.parametrize(("stats", "strain"), SHEETS)
@pytest.mark.parametrize("command", ["character create name:Ord", "init join character:Ord"])
@pytest.mark.stored
def test_a_players_sheet_has_strain_and_no_kind(t, command, stats, strain):
    t("gm: /init start system:genesys")
    said = t(f'ann: /{command} stats:"{stats}"').private
    assert f"Strain {strain}" in said
    assert not KIND.search(said)
    check_kept(t, strain)


@pytest.mark.parametrize(("stats", "strain"), SHEETS)
@pytest.mark.stored
def test_an_import_is_previewed_and_kept_as_a_players(t, stats, strain):
    said = t.ask("ann", "preview_import", exported(stats))
    assert f"Strain {strain}" in said.private
    assert not KIND.search(said.private)
    t.tap("ann", said, "Save")
    check_kept(t, strain)


@pytest.mark.stored
def test_an_edit_cannot_give_a_player_a_kind(t):
    t('ann: /character create name:Ord stats:"brawn 3"')
    assert "so that is left out" in t("ann: /character edit name:Ord stats:rival").private
    check_kept(t, 12)


@pytest.mark.stored
def test_an_npc_keeps_its_kind(t):
    assert "Rival" in t('gm: /character create name:Ord stats:"brawn 3"').private
    assert "Nemesis" in t.ask("gm", "preview_import", exported("strain 13")).private


@pytest.mark.stored
def test_a_preview_for_nobody_goes_by_the_sheet():
    player, npc = (text([preview(sheets.read(exported(s)))]) for s in ("brawn 3", "rival"))
    assert ("Strain 12" in player, "Rival" in player, "Rival" in npc) == (True, False, True)
