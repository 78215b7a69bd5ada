"""`/help` and the reference, against the commands that there are."""

import re

import pytest

from cogs import reference
from engine.services.ui.help_topics import TOPICS

NAMES = {command.qualified_name for command in reference.commands()}


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys", "mutant"])
async def test_the_topics_link_every_command(server, system):
    read = (await server(f"gm: /init start system:{system}\nann: /help")).private
    assert len(read.splitlines()) == 3, "a title, the next step and the menu"
    for topic in TOPICS.values():
        read += (await server(f"ann: pick {topic.title}")).private
    assert set(re.findall(r"</([a-z ]+):[0-9]+>", read)) == NAMES - {"help"}


def test_the_topics_name_no_other_command():
    text = " ".join(line for topic in TOPICS.values() for line in topic.lines)
    assert set(re.findall(r"`/([^`]+)`", text)) <= NAMES


def test_the_reference_is_up_to_date():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.page(), "run `python -m cogs.reference`"
    assert "| **`system`** | text | The game |" in written
