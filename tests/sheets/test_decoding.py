"""Bytes become the text that was saved, or a refusal."""

import codecs
import random

import pytest

from engine import sheets
from engine.core.decoding import decode
from engine.core.errors import RuleError

SAVED = {
    "utf-8": (b"", "utf-8"),
    "utf-8 with a mark": (codecs.BOM_UTF8, "utf-8"),
    "utf-16-le with a mark": (codecs.BOM_UTF16_LE, "utf-16-le"),
    "utf-16-be with a mark": (codecs.BOM_UTF16_BE, "utf-16-be"),
    "utf-16-le": (b"", "utf-16-le"),
    "utf-16-be": (b"", "utf-16-be"),
    "windows-1252": (b"", "cp1252"),
}
TEXTS = (
    "",
    "body 5",
    "Zoë: body 5\n",
    "Müller – “Razor”, body 5",
    "DISCORD_TOKEN=abc.def\r\n# café\r\n",
    "gm: /init add name:Åsa stats:Guard\n",
    '<?xml version="1.0" encoding="utf-8"?><name>Zoë</name>',
    "body 5, quickness 4\n" * 5000 + "Zoë",
)
each_way = pytest.mark.parametrize(("mark", "encoding"), SAVED.values(), ids=SAVED)


@each_way
@pytest.mark.parametrize("text", TEXTS, ids=range(len(TEXTS)))
def test_text_comes_back_as_it_was_saved(text, mark, encoding):
    assert decode(mark + text.encode(encoding)) == text


@pytest.mark.parametrize("name", ["剃刀", "Иван", "Razor 🔪"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le", "utf-16-be"])
def test_names_in_other_scripts(name, encoding):
    assert decode(f"{name}\nbody 5".encode(encoding)) == f"{name}\nbody 5"


@each_way
def test_one_accent_at_the_end_of_the_largest_file(mark, encoding):
    text = "body 5, quickness 4\n" * (sheets.MAX_FILE // 40) + "Zoë"
    same = decode(mark + text.encode(encoding)) == text
    assert same


@each_way
@pytest.mark.parametrize("end", ["", "\n"])
def test_a_stat_block_in_a_terminals_colours(end, mark, encoding):
    text = f"\x1b[1mRazor\x1b[0m\nbody \x1b[1;32m5\x1b[0m, quickness 4{end}"
    assert sheets.read(mark + text.encode(encoding)) == sheets.read(b"Razor\nbody 5, quickness 4")


@pytest.mark.parametrize(
    "raw",
    [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", random.Random(1).randbytes(5000), b"\xff\xfeb\0o\0d\0y"],
    ids=["picture", "noise", "cut short"],
)
def test_bytes_that_are_no_text(raw):
    with pytest.raises(UnicodeError, match="not text"):
        decode(raw)
    with pytest.raises(RuleError, match="not text"):
        sheets.read(raw)
