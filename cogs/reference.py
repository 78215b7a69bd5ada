"""The command reference, made from the commands. `python -m cogs.reference` writes it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from discord import AppCommandOptionType, app_commands

from cogs import COGS

__all__ = ["PAGE", "commands", "page"]

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
Slash = app_commands.Command[Any, ..., Any]

_INTRODUCTION = """\
# Commands

This page lists every command with its options. In Discord, `/help` explains them by topic.

An option in **bold** is required. Words in brackets at the end of a description say what happens
if you leave the option out. Where a game has no use for an option, the bot says so.

<!-- Written by `python -m cogs.reference`. To change it, change the commands and run that. -->
"""
_KINDS = {
    AppCommandOptionType.string: "text",
    AppCommandOptionType.integer: "a number",
    AppCommandOptionType.boolean: "true or false",
    AppCommandOptionType.user: "a member",
    AppCommandOptionType.attachment: "a file",
}


def commands() -> list[Slash]:
    """List every command that can be typed, by name."""
    found = (command for cog in COGS for command in cog().walk_app_commands())
    leaves = [command for command in found if isinstance(command, app_commands.Command)]
    return sorted(leaves, key=lambda command: command.qualified_name)


def page() -> str:
    """Return the reference as Markdown."""
    return "\n".join((_INTRODUCTION, *_index(), *(x for c in commands() for x in _entry(c)), ""))


def _index() -> Iterator[str]:
    yield from ("| Command | What it does |", "|---|---|")
    for command in commands():
        name = command.qualified_name
        link = f"[`/{name}`](#{name.replace(' ', '-')})" if command.parameters else f"`/{name}`"
        yield f"| {link} | {_cell(command.description)} |"


def _entry(command: Slash) -> Iterator[str]:
    if not command.parameters:
        return
    yield from ("", f"## /{command.qualified_name}", "", f"{command.description}.", "")
    yield from ("| Option | Takes | Meaning |", "|---|---|---|")
    for option in command.parameters:
        name = f"**`{option.display_name}`**" if option.required else f"`{option.display_name}`"
        choices = ", ".join(f"`{choice.name}`" for choice in option.choices)
        yield f"| {name} | {choices or _KINDS[option.type]} | {_cell(option.description)} |"


def _cell(text: str) -> str:
    return text.replace("|", "\\|")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
