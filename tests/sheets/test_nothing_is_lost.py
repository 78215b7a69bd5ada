"""Whatever bears on a fight is on the sheet, or is named. The raw file says what there is."""

import json
import re
from xml.etree import ElementTree

import pytest

from engine import sheets
from engine.systems import game_of
from tests.sheets.samples import READABLE, content, needs_samples

pytestmark = needs_samples

FILES = [*(n for n in READABLE if not n.startswith("text")), "compendium/genesysref-pack.json"]
TAGS = {
    *("weapon", "armor", "armormod", "quality", "power", "critterpower", "cyberware", "spell"),
    *("spirit", "focus", "vehicle", "martialart", "metamagic"),
}
LISTS = ("weapons", "talents", "abilities", "spells", "cyberware", "bioware", "powers", "foci")
IDLE = ("contact", "lifestyle", "tradition", "archetype", "career", "gear")


def plain(text):
    return re.sub(r"[\W_]", "", text.lower())


def in_xml(raw):
    for node in ElementTree.fromstring(raw).iter():
        trained = node.tag == "skill" and node.findtext("rating") != "0"
        if node.tag in TAGS or (trained and node.findtext("knowledge") != "True"):
            yield node.findtext("name") or ""
        if trained and node.findtext("knowledge") != "True":
            yield node.findtext("spec") or ""


def in_json(character):
    for item in character.get("items", ()):
        data = item["system"]
        idle = item["type"] == "skill" and (
            not (data.get("rank") or data.get("rating")) or data.get("category") == "knowledge"
        )
        if item["type"] not in IDLE and not idle:
            yield item["name"]
    for each in (each for group in LISTS for each in character.get(group) or ()):
        yield each if isinstance(each, str) else each.get("name") or each["Name"]
        for quality in (isinstance(each, dict) and each.get("qualities")) or ():
            yield quality if isinstance(quality, str) else quality["name"]


def names_by_character(name):
    if name.endswith("chum"):
        return [list(in_xml(content(name)))]
    data = json.loads(content(name).decode("utf-8-sig", "replace"))
    listed = data if isinstance(data, list) else data.get("adversary", [data])
    return [list(in_json(character)) for character in listed]


@pytest.mark.parametrize("name", FILES)
def test_every_name_is_on_the_sheet_or_in_a_warning(name):
    expected = names_by_character(name)
    assert any(expected)
    for names, found in zip(expected, sheets.read(content(name)), strict=True):
        shown = plain(" ".join((*game_of(found.game).sheet_lines(found.fighter), *found.warnings)))
        # A count before a stock weapon's name, or its plural, is no part of the name.
        wanted = (plain(re.sub("^[0-9]+ ", "", each)).removesuffix("s") for each in names)
        # A trait that the bot runs has its rank without the word, and a spell its attribute.
        lost = (each for each in wanted if each[:50] not in shown)
        lost = (each for each in lost if each.replace("rating", "") not in shown)
        assert [each for each in lost if each != "increaseattribute"] == []
