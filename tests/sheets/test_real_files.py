import re

import pytest

from bot.sheet import facts
from engine import sheets
from engine.core.decoding import decode
from engine.core.errors import RuleError
from engine.sheets import own
from engine.systems import game_of
from tests.sheets.samples import EXPECTED, READABLE, content, needs_samples

pytestmark = needs_samples


def flat(found):
    read = facts(found[0])
    melee, ranged = read.get("defence", (0, 0))
    taken = {f"{track}_damage": n for track, n in read["damage"].items()} | read["damage"]
    extra = {"entries": len(found), "defense_melee": melee, "defense_ranged": ranged}
    return read["skills"] | read["attributes"] | taken | extra | read


def check_weapon(read, expected):
    name = expected["name"].replace(":", "")
    weapon = next((each for each in read["weapons"] if each["name"] == name), None)
    if weapon is None:
        assert any(name in warning for warning in read["warnings"])
        return
    for field in expected.keys() & weapon.keys() - {"name"}:
        value = str(expected[field]).lower()
        if by := re.fullmatch(r"\(str\+?([0-9]*)\)(.)", value):
            value = f"{read['strength'] + int(by[1] or 0)}{by[2]}"
        assert str(weapon[field]).lower() == value, field


@pytest.mark.parametrize("name", READABLE)
def test_a_file_gives_its_values(name):
    read = flat(sheets.read(content(name)))
    for field, value in EXPECTED[name].items():
        if field in ("first_weapon", "first_gun") and value:
            check_weapon(read, value)
        elif field != "note" and value is not None:
            assert read[field] == value, field


@pytest.mark.parametrize(
    ("name", "cause"),
    [("refuse/davis-jones.chum5", "another edition"), ("refuse/weapon-list.json", "weapons")],
)
def test_a_refusal_names_its_cause(name, cause):
    with pytest.raises(RuleError, match=cause):
        sheets.read(content(name))


@pytest.mark.parametrize("name", READABLE)
def test_however_it_was_saved_it_is_the_same_sheet(name):
    text = decode(content(name)).lstrip("\ufeff").replace("\r\n", "\n")
    saved = [text.encode("utf-16"), text.encode("utf-8-sig"), text.replace("\n", "\r\n").encode()]
    if text.encode("cp1252", "ignore").decode("cp1252") == text:
        saved.append(("\n\n" + text).encode("cp1252"))
    clean = sheets.read(content(name))
    assert all(sheets.read(raw) == clean for raw in saved)


@pytest.mark.parametrize("name", READABLE)
def test_an_import_survives_our_own_export(name):
    for found in sheets.read(content(name)):
        [again] = sheets.read(own.write(game_of(found.game), found.fighter).encode())
        assert again.fighter == found.fighter


@pytest.mark.parametrize("name", [name for name in READABLE if not name.startswith("text")])
def test_half_a_file_is_refused(name):
    with pytest.raises(RuleError, match="cut short"):
        sheets.read(content(name)[: len(content(name)) // 4 * 2])


@pytest.mark.parametrize("name", {name.split("/")[0]: name for name in reversed(READABLE)}.values())
def test_a_character_of_each_format_fights(t, name):
    game = sheets.read(content(name))[0].game
    t(f"gm: /init start system:{game}")
    t.press("gm", t.ask("gm", "preview_import", content(name)).button("Save"))
    imported = sheets.read(content(name))[0].fighter
    t(f"gm: /init add name:'{imported.name}'")
    t(f"gm: /init add name:Dummy stats:'{game_of(game).stock[0].name}'")
    t("gm: /init roll")
    assert next(iter(t.fight.fighters.values())).sheet == imported.sheet
    said = t(f"gm: /attack as:'{imported.name}' target:Dummy")
    assert imported.name in said.public
    assert "Dummy" in said.public


@pytest.mark.parametrize("name", [name for name in READABLE if name.endswith("json")])
def test_the_case_of_a_type_is_nothing(name):
    text = re.sub(rb'"type": ?"\w+"', lambda found: found[0].upper(), content(name))
    assert sheets.read(text)[0].fighter == sheets.read(content(name))[0].fighter
