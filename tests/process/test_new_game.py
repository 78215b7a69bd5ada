"""The game on the page about adding one is registered and played, as it stands there."""

import re
from pathlib import Path

import pytest

from bot.play import script
from bot.play.simulator import Simulator
from engine import systems

PAGE = (Path(__file__).parents[2] / "docs" / "new-game.md").read_text(encoding="utf-8")
FIGHT = """
gm: /init start system:knockout
ann: click Join
gm: /init add name:Champ stats:8
gm: /init add name:Lurker stats:8 hidden:true
gm: click Roll initiative
ann: click Attack
dice: 5
ann: click Fire
gm: /undo
dice: 6
ann: click Attack Champ
ann: click Pass
dice: 2
gm: /attack target:ann
gm: /pass
gm: /pass
dice: 2
ann: click Attack again
"""


@pytest.fixture
def knockout(monkeypatch):
    names = {"__name__": __name__}
    exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], names)
    monkeypatch.setattr(systems, "GAMES", [*systems.GAMES, names["Knockout"]()])


async def test_it_plays_through_the_real_cogs(knockout):
    async with Simulator.running() as simulator:
        public = ""
        for line in filter(None, map(script.parse, FIGHT.splitlines())):
            if result := await simulator.play(line):
                assert result.ok, result.private
                public += result.public
        state = await simulator.bot.engine.state(simulator.channel.id)
        for line in ("ann: /roll what:grit", "ann: /odds target:Champ", "ann: /cast spell:Zap"):
            assert not (await simulator.play(script.parse(line))).ok
    assert state["round"] == 2
    assert state["fighters"]["Champ"] == {"status": "out", "damage": {"taken": 8}}
    assert state["fighters"]["ann"]["damage"] == {"taken": 2}
    assert ("Someone is up" in public, "Lurker" in public) == (True, False)


def test_what_the_page_points_to_exists():
    root = Path(systems.__file__).parent
    files = re.findall(r"`(\w+/\w+\.py)`", PAGE)
    assert files
    assert [name for name in files if not (root / name).is_file()] == []
