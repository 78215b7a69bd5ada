"""The manual's examples are run, and its tables are held to the product."""

import re
import shlex
from pathlib import Path

import pytest
from discord import app_commands

from bot.play import script
from bot.play.browser import set_up_sample
from bot.play.simulator import Simulator
from cogs import COGS
from engine.systems import GAMES, rules_of
from engine.systems.sr2 import modifiers

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
TEXT = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
EXAMPLES = [
    pytest.param(lines, output, id=page)
    for page, text in TEXT.items()
    for lines, output in re.findall(r"```script\n(.*?)```(?:\s+```output\n(.*?)\n```)?", text, re.S)
]
# A sheet that each entry in a game's table can change.
BASES = {
    "sr2": "firearms 3, weapon Uzi III",
    "sr4": "body 9, weapon Knife",
    "genesys": "minion, weapon Sword",
    "mutant": "Operative, weapon Pistol",
}


def section(page, heading):
    return TEXT[page].split(f"## {heading}\n")[1].split("\n## ")[0]


def first_column(text):
    cells = re.findall(r"^\| (`.*?) \|", text, re.MULTILINE)
    return [entry for cell in cells for entry in re.findall("`(.*?)`", cell)]


@pytest.mark.parametrize(("lines", "output"), EXAMPLES)
async def test_a_script_plays_as_shown(lines, output):
    shown = ""
    async with Simulator.running(seed=0) as simulator:
        for line in lines.splitlines():
            if (parsed := script.parse(line)) and (result := await simulator.play(parsed)):
                assert result.ok != line.endswith("# refused"), f"{line}: {result.private}"
                shown += result.public + result.private
        assert not simulator.dice.queue
    assert output in shown


@pytest.mark.parametrize("page", PAGES)
def test_every_command_that_is_named_exists_with_those_options(page):
    tops = [command for cog in COGS for command in cog().walk_app_commands()]
    known = {
        command.qualified_name: {option.display_name for option in command.parameters}
        for command in tops
        if isinstance(command, app_commands.Command)
    }
    for named in re.findall(r"`/([a-z][^`]*)`", TEXT[page]):
        line = script.parse(f"gm: /{shlex.join(shlex.split(named))}")
        assert line.options.keys() <= known[line.command], named


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", TEXT[page]):
        path = PAGES[page].parent / target
        assert path.exists(), target
        if anchor:
            headings = re.findall("^## (.*)", TEXT[path.name], re.MULTILINE)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_the_sheet_text_is_all_understood(game):
    page = f"{game.key}.md"
    [whole] = re.findall(r"```sheet\n(.*?)```", TEXT[page], re.S)
    reading = game.read_sheet(whole)
    assert reading.warnings == ()
    base = game.fighter_type(id=1, name="Base", sheet=game.read_sheet(BASES[game.key]).sheet)
    for text in first_column(section(page, "Sheet text")):
        assert game.read_sheet(text, base).warnings == (), text


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_the_compendiums_examples_are_all_understood(game):
    title = game.presets[game.key].title.partition(",")[0]
    [row] = re.findall(rf"^\| {title} \|(.*)", section("compendium.md", "Entries"), re.MULTILINE)
    for text in re.findall("`(.*?)`", row):
        assert game.read_entry(text).warnings == (), text


def test_the_modifier_tables_are_the_games():
    text = section("sr2.md", "The shooter's target number")
    for name, value in re.findall(r"^\| `([^`]+)`[^|]*\| ([+-]\d)", text, re.MULTILINE):
        row, _ = modifiers.named(name)
        assert int(value) == getattr(row, "normal", row.value), name


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_every_switch_is_listed_with_its_starting_values(game):
    for name in (switch.name for switch in game.rules_type.switches()):
        values = dict.fromkeys(getattr(rules_of(system, {}), name) for system in game.presets)
        row = "".join(f"| `{cell}` " for cell in (name, *values))
        assert row in TEXT[f"{game.key}.md"] + TEXT["gm.md"]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
def test_every_ready_made_fighter_is_listed(game):
    listed = " ".join(section(f"{game.key}.md", "Ready-made fighters").split())
    assert [stock.name for stock in game.stock if stock.name not in listed] == []


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
async def test_every_game_has_a_sample_fight(game):
    async with Simulator.running(seed=0) as simulator:
        await set_up_sample(simulator, game.key)
        assert (await simulator.bot.engine.state(simulator.channel.id))["round"] == 1
