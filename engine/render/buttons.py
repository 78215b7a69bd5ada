"""A button's or menu's meaning, kept in its custom id so that it outlives the process."""

import re
from collections.abc import Sequence
from functools import lru_cache
from secrets import token_hex
from typing import Any, get_args

import discord

from engine.core.cards import Button, Form, Menu, Option, Verb
from engine.render.markdown import clip, length

CUSTOM_ID = re.compile(
    rf"ff(?:-[0-9a-f]+)?:(?P<verb>{'|'.join(get_args(Verb))}):"
    r"(?P<ticket>[0-9]{1,18}):(?P<argument>.*)"
)
Component = dict[str, Any]
ROW, ROWS, OPTIONS, OPTION = 5, 5, 25, 100
_ROW, _BUTTON, _SELECT = (
    discord.ComponentType[n].value for n in ("action_row", "button", "select")
)
_BLUE, _GREY = discord.ButtonStyle.primary.value, discord.ButtonStyle.secondary.value


def custom_id(button: Button | Menu | Form) -> str:
    return f"ff:{button.verb}:{button.ticket}:{button.argument}"


def fresh_id(form: Form) -> str:
    """Make an id for one opening of a form. For an id it has met, iOS shows the old contents."""
    return custom_id(form).replace(":", f"-{token_hex(4)}:", 1)


def _fitting(offered: Sequence[Option]) -> list[Option]:
    """Keep the options that Discord takes. It refuses a whole message over a repeated value."""
    by_value: dict[str, Option] = {}
    for option in (each for each in offered if 0 < length(each.value) <= OPTION):
        first = by_value.setdefault(option.value, option)
        if option.chosen and not first.chosen:
            by_value[option.value] = first.but(chosen=True)
    return list(by_value.values())[:OPTIONS]


def _option(option: Option) -> discord.SelectOption:
    return discord.SelectOption(
        label=clip(option.label, OPTION),
        value=option.value,
        description=clip(option.about, OPTION) or None,
        default=option.chosen,
    )


@lru_cache(maxsize=256)
def _drawn(offered: tuple[Option, ...]) -> tuple[object, ...]:
    return tuple(option.to_dict() for option in options(offered))


def options(offered: Sequence[Option]) -> list[discord.SelectOption]:
    return [_option(option) for option in _fitting(offered)]


def _select(menu: Menu) -> Component:
    offered = list(_drawn(menu.options))
    return {
        "type": _SELECT,
        "custom_id": custom_id(menu),
        "placeholder": clip(menu.prompt, OPTION),
        "min_values": 0 if menu.many else 1,
        "max_values": len(offered) if menu.many else 1,
        "options": offered,
    }


def _button(button: Button) -> Component:
    return {
        "type": _BUTTON,
        "style": _BLUE if button.primary else _GREY,
        "label": button.label,
        "custom_id": custom_id(button),
    }


class _Controls(discord.ui.View):
    """Only drawn. Presses are matched by custom id, so it needs no items and is never kept."""

    def __init__(self, rows: list[Component]) -> None:
        super().__init__(timeout=None)
        self._drawn = rows
        self.stop()

    def to_components(self) -> list[Component]:
        return self._drawn


def view(menus: Sequence[Menu], rows: Sequence[Sequence[Button]]) -> discord.ui.View:
    return _Controls(components(menus, rows))


def components(menus: Sequence[Menu], rows: Sequence[Sequence[Button]]) -> list[Component]:
    """Draw the menus and the rows of buttons as Discord's JSON."""
    selects = [[select] for select in map(_select, menus) if select["options"]]
    drawn, used = [], set()
    for row in (*selects, *[map(_button, row) for row in rows]):
        # Controls with one id mean the same, and Discord takes each id once in a message.
        new = []
        for control in row:
            if control["custom_id"] not in used:
                used.add(control["custom_id"])
                new.append(control)
        if new:
            drawn.append({"type": _ROW, "components": new})
    return drawn
