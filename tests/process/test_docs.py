"""The manual's examples are run, and its tables are held to the product."""

import re
import shlex
from pathlib import Path

import pytest
from discord import app_commands

from bot.play import script
from bot.play.simulator import Simulator
from cogs import COGS
from engine.systems import presets, rules_of
from engine.systems.sr2 import modifiers, sheet_text

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))}
TEXT = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
EXAMPLES = [
    pytest.param(lines, output, id=page)
    for page, text in TEXT.items()
    for lines, output in re.findall(r"```script\n(.*?)```(?:\s+```output\n(.*?)\n```)?", text, re.S)
]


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
                shown += result.public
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


def test_the_sheet_text_is_all_understood():
    [whole] = re.findall(r"```sheet\n(.*?)```", TEXT["sr2.md"], re.S)
    base = sheet_text.read("firearms 3, weapon Uzi III").sheet
    for text in (whole, *first_column(section("sr2.md", "Sheet text"))):
        reading = sheet_text.read(text, base)
        assert reading.warnings == (), text


def test_the_modifier_tables_are_the_games():
    text = section("sr2.md", "The shooter's target number")
    for name, value in re.findall(r"^\| `([^`]+)`[^|]*\| ([+-]\d)", text, re.MULTILINE):
        row, _ = modifiers.named(name)
        assert int(value) == getattr(row, "normal", row.value), name


def test_every_switch_is_listed_with_its_starting_values():
    for name in type(rules_of("sr2", {})).model_fields:
        values = dict.fromkeys(getattr(rules_of(system, {}), name) for system in presets())
        row = "".join(f"| `{cell}` " for cell in (name, *values))
        assert row in TEXT["sr2.md"] + TEXT["gm.md"]


def test_every_ready_made_fighter_is_listed():
    listed = " ".join(section("sr2.md", "Ready-made fighters").split())
    assert [stock.name for stock in sheet_text.STOCK if stock.name not in listed] == []
