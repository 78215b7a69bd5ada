"""A button's meaning, kept in its custom id so that it outlives the process."""

import re
from collections.abc import Sequence
from typing import get_args

import discord

from engine.core.cards import Button, Verb

CUSTOM_ID = re.compile(
    rf"ff:(?P<verb>{'|'.join(get_args(Verb))}):(?P<ticket>[0-9]{{1,18}}):(?P<argument>.*)"
)
ROW, ROWS = 5, 5


def custom_id(button: Button) -> str:
    return f"ff:{button.verb}:{button.ticket}:{button.argument}"


def view(rows: Sequence[Sequence[Button]]) -> discord.ui.View:
    built = discord.ui.View(timeout=None)
    for number, row in enumerate(rows):
        for button in row:
            style = discord.ButtonStyle.primary if button.primary else discord.ButtonStyle.secondary
            built.add_item(
                discord.ui.Button(
                    label=button.label, custom_id=custom_id(button), style=style, row=number
                )
            )
    # A stopped view is not kept in discord.py's memory; presses are matched by custom id.
    built.stop()
    return built
