"""A button's or menu's meaning, kept in its custom id so that it outlives the process."""

import re
from collections.abc import Sequence
from typing import get_args

import discord

from engine.core.cards import Button, Form, Menu, Option, Verb
from engine.render.markdown import clip, length

CUSTOM_ID = re.compile(
    rf"ff:(?P<verb>{'|'.join(get_args(Verb))}):(?P<ticket>[0-9]{{1,18}}):(?P<argument>.*)"
)
ROW, ROWS, OPTIONS, OPTION = 5, 5, 25, 100


def custom_id(button: Button | Menu | Form) -> str:
    return f"ff:{button.verb}:{button.ticket}:{button.argument}"


def options(offered: Sequence[Option]) -> list[discord.SelectOption]:
    return [
        discord.SelectOption(
            label=clip(option.label, OPTION),
            value=option.value,
            description=clip(option.about, OPTION) or None,
            default=option.chosen,
        )
        for option in offered
        if length(option.value) <= OPTION
    ][:OPTIONS]


def _select(menu: Menu, row: int) -> discord.ui.Select[discord.ui.View]:
    offered = options(menu.options)
    return discord.ui.Select(
        min_values=0 if menu.many else 1,
        max_values=max(1, len(offered) * menu.many),
        custom_id=custom_id(menu),
        placeholder=clip(menu.prompt, OPTION),
        options=offered,
        row=row,
    )


def view(menus: Sequence[Menu], rows: Sequence[Sequence[Button]]) -> discord.ui.View:
    built = discord.ui.View(timeout=None)
    for number, menu in enumerate(menus):
        if (select := _select(menu, number)).options:
            built.add_item(select)
    for number, row in enumerate(rows, start=len(menus)):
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
