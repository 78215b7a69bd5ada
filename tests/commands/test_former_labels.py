"""A script that names a button by its former label, or one now under More, still plays."""

import pytest

BLADES = """
gm: /init start system:sr2
ann: /init join character:Razor stats:"reaction 13, armed combat 6, body 9, weapon Katana"
gm: /init add name:Tank stats:"body 20, armed combat 3, weapon Knife"
gm: /init roll
"""


async def test_fire_presses_strike(server):
    assert "[Strike]" in (await server(f"{BLADES}ann: click Attack")).private
    assert "Razor strikes at Tank" in (await server("ann: click Fire")).public


@pytest.mark.parametrize(
    "line", ["ann: click Soak", "ann: click Soak + 2 pool", "gm: click Resolve all"]
)
async def test_a_blow_is_answered_by_the_old_labels(server, line):
    assert "[Defend]" in (await server(f"{BLADES}gm: /attack as:Tank target:Razor")).public
    assert (await server(line)).ok
    assert "Razor's defence" in (await server("gm: /log show")).private


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("gm: click Details", "/attack, by ann"),
        ("gm: click Fix", "Fix, keeping the dice"),
        ("ann: click Actions", "What Razor can do"),
    ],
)
async def test_what_is_under_more_is_reached(duel, line, words):
    assert words in (await duel(f"ann: /attack target:Tank\n{line}")).private
