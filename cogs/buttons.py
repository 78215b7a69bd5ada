"""Every button, menu and form: its custom id says what it means, so it works after a restart."""

import re
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any, Self, cast

import discord

from cogs.base import Cog, Question, ask, ask_slowly, content_of, run, show_progress, uploaded
from engine.core.cards import Reply, Verb
from engine.core.commands import (
    Act,
    Add,
    AddEntry,
    Adjust,
    Auto,
    Begin,
    Call,
    Command,
    Declare,
    Fix,
    Forecast,
    Pass,
    RemoveEntry,
    Reveal,
    SaveEntries,
    SaveImport,
    SetTimer,
    Soak,
    Spend,
)
from engine.core.text import yes_or_no
from engine.render.buttons import CUSTOM_ID
from engine.render.forms import answers
from engine.services import Engine


class Pressed(discord.ui.DynamicItem[discord.ui.Item[Any]], template=CUSTOM_ID):
    def __init__(self, item: discord.ui.Item[Any], match: re.Match[str]) -> None:
        super().__init__(item)
        self._match = match

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction, item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(item, match)

    async def callback(self, interaction: discord.Interaction) -> None:
        ticket, kind = int(self._match["ticket"]), self._match["argument"]
        progress = partial(show_progress, interaction)
        slow: dict[str, Question] = {
            "erase": lambda engine, call: engine.erase(call, ticket, kind, progress),
            "restore": lambda engine, call: engine.imports.save(call, ticket, progress),
            "forecast": lambda engine, call: engine.forecasts.make(
                call, _forecast(ticket, kind), progress
            ),
        }
        if question := slow.get(self._match["verb"]):
            await ask_slowly(interaction, question)
        elif (verb := self._match["verb"]) == "odds" or (
            verb == "compendium" and kind in ("save", "export")
        ):
            await ask_slowly(interaction, self._question)
        else:
            await ask(interaction, self._question)

    async def _question(self, engine: Engine, call: Call) -> Reply:
        verb, ticket = cast(Verb, self._match["verb"]), int(self._match["ticket"])
        picked = "\n".join(self.item.values) if isinstance(self.item, discord.ui.Select) else ""
        return await press(engine, call, verb, ticket, self._match["argument"], picked)


async def press(
    engine: Engine, call: Call, verb: Verb, ticket: int, argument: str, picked: str
) -> Reply:
    match verb:
        case "details":
            return await engine.details(call, ticket)
        case "log":
            fight = picked or argument
            return await engine.log(call, ticket or None, int(fight) if fight else None)
        case "declare":
            return await engine.orders_form(call, picked or None)
        case "nudge":
            return await engine.nudge(call)
        case "keep":
            return await engine.editor.save(call, ticket)
        case "unnote":
            return await engine.ask_to_delete_note(call, int(picked))
        case "erase":
            return await engine.erase(call, ticket, argument)
        case "restore":
            return await engine.imports.save(call, ticket)
        case "forecast":
            return await engine.forecasts.make(call, _forecast(ticket, argument))
        case "compendium":
            return await _compendium(engine, call, ticket, argument, picked)
    if tap := _tap(engine, call, verb, ticket, argument, picked):
        return await tap()
    return await engine.run(call, _command(verb, ticket, argument, picked))


def _forecast(saved: int, argument: str) -> Forecast:
    more, fights = map(int, argument.split())
    return Forecast(fights=fights, more=more, saved=saved)


def _adjust(ticket: int, argument: str) -> Adjust:
    more, saved = map(int, argument.split())
    return Adjust(more=more, ticket=ticket, saved=saved)


async def _compendium(engine: Engine, call: Call, ticket: int, what: str, picked: str) -> Reply:
    match what:
        case "save":
            return await engine.run(call, SaveEntries(ticket=ticket))
        case "remove":
            return await engine.run(call, RemoveEntry(name="", ticket=int(picked)))
        case "export":
            return await engine.export_entries(call)
        case "list":
            return await engine.entries(call, None, ticket)
    return await engine.entry_form(call, what)


def _tap(
    engine: Engine, call: Call, verb: Verb, ticket: int, argument: str, picked: str
) -> Callable[[], Awaitable[Reply]] | None:
    """The controls that open a private panel, or are on one."""
    taps, (pool, _, choice) = engine.taps, picked.partition("|")
    field, _, value = argument.partition(" ")
    calls: dict[Verb, Callable[[], Awaitable[Reply]]] = {
        "panel": lambda: taps.panel(call, argument),
        "dial": lambda: taps.dial(call, ticket, argument, picked),
        "fire": lambda: taps.fire(call, ticket, twice=bool(argument)),
        "queue": lambda: taps.fire(call, ticket, twice=bool(argument), queue=True),
        "say": lambda: taps.say(call, ticket, None),
        "orders": lambda: taps.orders(call, ticket, f"{argument} {picked}".strip()),
        "timer": lambda: taps.from_the_screen(call, SetTimer(paused=bool(argument))),
        "again": lambda: taps.again(call, ticket),
        "actions": lambda: taps.actions(call, argument),
        "do": lambda: taps.do(call, ticket, picked or argument),
        "help": lambda: engine.help(call, picked),
        "aid": lambda: taps.aid(call, ticket, argument, picked),
        "roll": lambda: taps.roll(call, ticket, None),
        "contest": lambda: taps.contest(call, ticket, argument, picked),
        "odds": lambda: taps.all_odds(call, ticket, argument),
        "ways": lambda: taps.ways(call, ticket or None),
        "answer": lambda: taps.run(
            call, Soak(ticket=ticket, pool=pool or None, choice=choice or None)
        ),
        "resolve": lambda: taps.run(call, Soak(ticket=ticket, everyone=True)),
        "join": lambda: taps.join_as(call, ticket) if ticket else taps.join(call, picked),
        "begin": lambda: taps.run(call, Begin(once=True)),
        "screen": lambda: taps.screen(call, ticket),
        "add": lambda: taps.from_the_screen(call, Add(name=picked)),
        "reveal": lambda: taps.from_the_screen(call, Reveal(who=picked)),
        "mine": lambda: taps.mine(call, int(picked or ticket)),
        "loot": lambda: taps.loot(call, ticket, picked),
        "give": lambda: taps.give(call, ticket, picked),
        "count": lambda: taps.count(call, ticket, {}),
        "auto": lambda: taps.run(call, Auto(ticket=ticket)),
        "adjust": lambda: taps.run(call, _adjust(ticket, argument)),
        "end": lambda: taps.end(call, ticket),
        "set": lambda: taps.set_field(call, ticket, field, picked or value),
        "fix": lambda: taps.fix_form(call, ticket),
    }
    return calls.get(verb)


def _command(verb: Verb, ticket: int, argument: str, picked: str) -> Command:
    match verb:
        case "pass":
            return Pass(ticket=ticket)
        case "soak":
            return Soak(ticket=ticket, pool=argument or None)
        case "soakall":
            return Soak(ticket=ticket, everything=True, newest=int(argument or 0))
        case "choose":
            return Soak(ticket=ticket, choice=argument)
        case "act":
            return Act(ticket=ticket or None, name=argument, actor=picked or None)
        case "spend":
            return Spend(ticket=ticket, what=picked or argument)
        case "same":
            return Declare(ticket=ticket, orders="same")
        case "save":
            return SaveImport(ticket=ticket)
    raise AssertionError(f"{verb} is a form's verb")


class Forms(Cog):
    @Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        data = dict(interaction.data or {})
        match = CUSTOM_ID.fullmatch(str(data.get("custom_id")))
        if interaction.type is not discord.InteractionType.modal_submit or not match:
            return
        ticket, argument, given = int(match["ticket"]), match["argument"], answers(data)
        if match["verb"] == "import":
            await ask_slowly(interaction, partial(_import, interaction, given, ""))
        elif match["verb"] == "compendium":
            await ask_slowly(interaction, partial(_import, interaction, given, argument))
        elif match["verb"] == "fix":
            await run(interaction, Fix(entry=ticket, answers=given))
        elif match["verb"] == "count":
            await ask(interaction, lambda engine, call: engine.taps.count(call, ticket, given))
        elif match["verb"] == "roll":
            await ask(interaction, lambda engine, call: engine.taps.roll(call, ticket, given))
        elif match["verb"] == "say":
            await ask(interaction, lambda engine, call: engine.taps.say(call, ticket, given))
        elif match["verb"] == "edit":
            text = given.get("stats", "")
            await ask(
                interaction, lambda engine, call: engine.editor.submit(call, ticket, argument, text)
            )
        else:
            await run(interaction, submitted(ticket, argument, given))


async def _import(
    interaction: discord.Interaction, given: dict[str, str], kind: str, engine: Engine, call: Call
) -> Reply:
    """Take in the form of a character's import, or either of the compendium's two."""
    text, system = given.get("text"), given.get("system")
    if kind == "add":
        return await engine.run(call, AddEntry(entry=text or "", system=system))
    raw = await content_of(engine, uploaded(interaction, given.get("file")), text)
    if kind == "import":
        return await engine.preview_list(call, raw, system)
    npc = yes_or_no(given.get("npc", ""))
    return await engine.preview_import(call, raw, given.get("name"), system, npc)


def submitted(ticket: int, argument: str, given: dict[str, str]) -> Command:
    fighter, _, together = argument.partition(" ")
    return Declare(ticket=ticket, fighter=int(fighter), together=together, answers=given)
