import json

import pytest

from bot.play import runner, script
from bot.play.script import Click, Faces, Malformed, Pick, Slash, Thread
from engine.fight import steps as apply

FIGHT = """\
# A comment, and a blank line.

gm: /init start system:sr2
ann: /init join character:Razor stats:"body 5, firearms 6, weapon Ares Predator"
gm: /init add name:Tank stats:"body 5, armor 5/3"
dice: 6 1
gm: /init roll
dice: 3 4 4 2 5 5   2 3 3 4 6   1 2
ann: /attack target:Tank range:short
ann: /attack target:Nobody
ann: /attack colour:red
ann: /undo steps:many
ann: /dance
ann: click Soak
ann: click PASS
gm: /init end
"""


def test_json_gives_one_line_for_each_command_or_click(firefight):
    code, out, err = firefight("play", "--script", "-", "--json", stdin=FIGHT.encode())
    steps = [json.loads(line) for line in out.splitlines()]
    assert (code, err) == (0, "")
    assert [step["ok"] for step in steps] == [True] * 5 + [False] * 5 + [True] * 2
    assert (steps[0]["state"]["round"], steps[0]["state"]["current"]) == (0, None)
    shot = steps[4]
    assert set(shot) == {"ok", "public", "private", "dice_left", "state"}
    assert (shot["dice_left"], shot["private"]) == (2, "")
    assert "Razor shoots Tank: Serious wound" in shot["public"]
    assert "Tank 🟥 badly hurt" in shot["public"]
    assert shot["state"] | {"fighters": None} == {
        "system": "sr2",
        "round": 1,
        "current": "Razor",
        "waiting": [],
        "fighters": None,
    }
    tank = {"damage": {"physical": 6, "stun": 0}, "status": "up", "ammo": {}}
    assert tank.items() <= shot["state"]["fighters"]["Tank"].items()
    assert all(step["private"] and not step["public"] for step in steps[5:10])
    assert (steps[-2]["state"]["current"], steps[-1]["state"]) == ("Tank", None)


def test_a_file_from_windows_plays_as_text_and_leaves_nothing_behind(firefight, tmp_path):
    (tmp_path / "fight.txt").write_bytes(FIGHT.replace("\n", "\r\n").encode("utf-16"))
    code, out, _ = firefight("play", "--script", "fight.txt")
    assert (code, [path.name for path in tmp_path.iterdir()]) == (0, ["fight.txt"])
    assert "> ann: click PASS\n  @gm Tank is up\n  Tank is up" in out


async def play(tmp_path, capsys, text, seed=None):
    (path := tmp_path / "script.txt").write_text(text, encoding="utf-8")
    return await runner.play_file(str(path), as_json=True, seed=seed), *capsys.readouterr()


async def test_a_seed_repeats_its_dice(tmp_path, capsys):
    runs = [await play(tmp_path, capsys, "a: /roll what:50", seed) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] != runs[2]


@pytest.mark.parametrize("lines", ["a: /help\nnonsense", "dice: 7\na: /roll what:1"])
async def test_a_malformed_line_exits_2_and_is_named(tmp_path, capsys, lines):
    code, _, err = await play(tmp_path, capsys, lines)
    assert (code, err.startswith("line 2: ")) == (2, True)


async def test_a_crash_exits_1(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(apply, "STEPS", dict.fromkeys(apply.STEPS))
    code, _, err = await play(tmp_path, capsys, "a: /roll what:1")
    assert (code, "TypeError" in err) == (1, True)


@pytest.mark.parametrize(
    ("line", "parsed"),
    [
        ("dice:", Faces(())),
        ("dice: 1  100 # why", Faces((1, 100))),
        ("Mary Ann: click Soak all", Click("Mary Ann", "Soak all")),
        ("a: pick Dead Man's Trigger # now", Pick("a", "Dead Man's Trigger")),
        ("a: pick 'Guard #1'", Pick("a", "Guard #1")),
        ("thread: 'Back alley' gm ann", Thread("Back alley", ("gm", "ann"))),
        ("thread:", Thread()),
        ("a: /status who:'Guard #1' # it's him", Slash("a", "status", {"who": "Guard #1"})),
        ("a: /status who:“Guard 1”", Slash("a", "status", {"who": "Guard 1"})),
        ('a: /status who:"Al “Latch” Voss"', Slash("a", "status", {"who": "Al “Latch” Voss"})),
    ],
)
def test_lines(line, parsed):
    assert script.parse(line) == parsed


@pytest.mark.parametrize(
    "line",
    [
        "dice: 0",
        "dice: x",
        "a: hello",
        ": /help",
        "a: /",
        'a: /roll what:"3',
        "a: /status who:Guard 1",
        "a: /roll tn:1 tn:2",
    ],
)
def test_malformed_lines(line):
    with pytest.raises(Malformed):
        script.parse(line)
