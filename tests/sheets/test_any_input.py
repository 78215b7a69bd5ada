"""Whatever comes in gives a sheet or a refusal."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import sheets
from engine.core.decoding import decode
from engine.core.errors import RuleError
from engine.sheets import own
from engine.systems import GAMES
from tests.sheets.samples import READABLE, content, needs_samples

quick = settings(max_examples=150, deadline=None, derandomize=True)
ODD = [None, True, -1, 10**30, 1.5, "", "x", "(", "9M", "1/0", [], {}, [[]], {"value": None}]
WORDS = "body 5 ( ) , \n : agility brawn 9M 5P 3D6 weapon armor / - soak minion mst 9999 skills"


def check(raw):
    try:
        found = sheets.read(raw)
    except RuleError as refusal:
        found = str(refusal)
    assert found


def places(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ()
    for key in keys:
        yield node, key
        yield from places(node[key])


@quick
@given(
    st.binary() | st.lists(st.sampled_from(WORDS.split(" "))).map(lambda w: " ".join(w).encode())
)
def test_any_bytes_or_words(raw):
    check(raw)


@needs_samples
@quick
@given(st.data())
def test_a_real_file_with_odd_values(data):
    name = data.draw(st.sampled_from(READABLE))
    text, random = (
        decode(content(name)).lstrip("\ufeff"),
        data.draw(st.randoms(use_true_random=True)),
    )
    if name.endswith("json"):
        spots = list(places(tree := json.loads(text)))
        for node, key in random.sample(spots, len(spots) // 25):
            node[key] = random.choice(ODD)
        text = json.dumps(tree)
    else:
        value = r"(?<=>)[^<\n]+(?=</)" if name.endswith("chum") else r"\w+"
        text = re.sub(
            value, lambda m: str(random.choice(ODD)) if random.random() < 0.04 else m[0], text
        )
    check(text.encode())


@pytest.mark.parametrize(
    ("raw", "cause"),
    [
        (b"", "empty"),
        (b" " * (sheets.MAX_FILE + 1), "8 MB"),
        (b"[" * 100_000, "nested"),
        (b"<character>" + b"<a>" * 100_000 + b"</a>" * 100_000 + b"</character>", "nested"),
        (b'<!DOCTYPE c [<!ENTITY a "b">]><character>&a;</character>', "entities"),
        (b'{"hello": 1}', "no character"),
        (b"Milk, eggs and flour", "no character"),
        (b"Firefight character, format 2\nsystem: sr2", "newer"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(raw, cause):
    with pytest.raises(RuleError, match=cause):
        sheets.read(raw)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_every_ready_made_sheet_survives_export(game):
    for stock in game.stock:
        fighter = game.fighter_type(id=1, name=stock.name, sheet=game.read_sheet(stock.name).sheet)
        [again] = sheets.read(own.write(game, fighter).encode())
        assert again.fighter == fighter


@quick
@given(st.sampled_from(GAMES), st.randoms(use_true_random=True))
def test_our_own_export_with_odd_values(game, random):
    sheet = game.read_sheet(random.choice(game.stock).name).sheet
    fighter = game.fighter_type(id=1, name="Vic", sheet=sheet)
    text = f"{own.write(game, fighter)}condition: {fighter.condition.model_dump_json()}"
    check(
        re.sub(
            r"\w+", lambda m: str(random.choice(ODD)) if random.random() < 0.02 else m[0], text
        ).encode()
    )
