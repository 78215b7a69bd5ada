"""A simulated server with the real bot in it. This is the only module that imports simcord."""

import logging
import re
import tempfile
from collections.abc import AsyncIterator, Awaitable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import discord
import simcord
from discord import app_commands

from bot.client import Firefight
from bot.play import transcript
from bot.play.dice import ScriptedDice
from bot.play.script import Click, Faces, Malformed, Slash
from engine.services import Engine


class Crash(Exception):
    """The bot failed, or did not answer."""


class _BadOption(Exception):
    """Discord's client would not have sent this."""


@dataclass(frozen=True)
class Result:
    ok: bool
    public: str
    private: str


class _Errors(logging.Handler):
    """What a button's callback raises, and a message that Discord refuses, are only logged."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.logged: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR or "Invalid Form Body" in record.getMessage():
            self.logged.append(self.format(record))


class Simulator:
    def __init__(self, env: simcord.Env, bot: Firefight, dice: ScriptedDice) -> None:
        self.env = env
        self.dice = dice
        env.backend.bot_user.name = "Firefight"
        self.guild = env.create_guild("Firefight (simulated)")
        self.channel = self.guild.create_text_channel("combat")
        self.members: dict[str, simcord.MemberActor] = {}
        self.errors = _Errors()
        self._refused = False
        self._watch(bot)

    @classmethod
    @asynccontextmanager
    async def running(cls, seed: int | None = None) -> AsyncIterator["Simulator"]:
        """With a throwaway database, and a stopped clock so that no command is too late."""
        async with AsyncExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="firefight-"))
            dice = ScriptedDice(seed)
            engine = await Engine.open(Path(folder, "play.db"), dice=dice, clock=lambda: 0.0)
            stack.push_async_callback(engine.close)
            bot = Firefight(engine, tracker_delay=0)
            env = await stack.enter_async_context(simcord.run(bot, settle_timeout=60))
            simulator = cls(env, bot, dice)
            logging.getLogger().addHandler(simulator.errors)
            stack.callback(logging.getLogger().removeHandler, simulator.errors)
            yield simulator

    def _watch(self, bot: Firefight) -> None:
        async def on_refusal(interaction: discord.Interaction) -> None:
            self._refused = True

        self.bot = bot
        bot.add_listener(on_refusal)

    async def restart(self) -> None:
        """A new bot, which knows only what the database holds."""
        bot = Firefight(self.bot.engine, tracker_delay=0)
        await self.env.restart_bot(bot)
        self._watch(bot)

    def member(self, name: str) -> simcord.MemberActor:
        if name.casefold() not in self.members:
            self.members[name.casefold()] = self.guild.add_member(self.env.create_user(name))
        return self.members[name.casefold()]

    async def play(self, line: Faces | Slash | Click) -> Result | None:
        if isinstance(line, Faces):
            self.dice.queue.clear()
            self.dice.queue.extend(line.faces)
            return None
        try:
            return await self.watch(
                self._slash(line) if isinstance(line, Slash) else self._click(line)
            )
        except (_BadOption, simcord.OptionError) as error:
            return Result(False, "", str(error))

    async def watch(self, interaction: Awaitable[simcord.InteractionResult]) -> Result:
        """Carry an interaction out, and report what it showed."""
        await self.env.settle(idle=0.001)
        start, queued = len(self.env.http_requests), list(self.dice.queue)
        self._refused = False
        answered = (await interaction).acknowledged
        if self.dice.fault:
            raise Malformed(self.dice.fault)
        if failures := [*self.errors.logged, *map(repr, self.env.errors)]:
            raise Crash("\n".join(failures))
        if not answered:
            raise Crash("The bot did not answer.")
        if self._refused:
            self.dice.queue.clear()
            self.dice.queue.extend(queued)
        public, private = transcript.texts(sent.json for sent in self.env.http_requests[start:])
        return Result(not self._refused, public, private)

    async def _slash(self, line: Slash) -> simcord.InteractionResult:
        commands = {
            command.qualified_name: command
            for command in self.bot.tree.walk_commands()
            if isinstance(command, app_commands.Command)
        }
        if line.command not in commands:
            raise _BadOption(
                f"There is no command /{line.command}. Options are written NAME:VALUE."
            )
        kinds = {option.display_name: option.type for option in commands[line.command].parameters}
        options = {
            name: self._value(name, text, kinds.get(name)) for name, text in line.options.items()
        }
        return await self.member(line.member).slash(self.channel, line.command, **options)

    def _value(self, name: str, text: str, kind: discord.AppCommandOptionType | None) -> object:
        match kind:
            case discord.AppCommandOptionType.integer:
                if not re.fullmatch(r"[+-]?[0-9]{1,15}", text):
                    raise _BadOption(f"{name} must be a whole number, not {text!r}.")
                return int(text)
            case discord.AppCommandOptionType.boolean:
                if text.lower() not in ("true", "false"):
                    raise _BadOption(f"{name} must be true or false, not {text!r}.")
                return text.lower() == "true"
            case discord.AppCommandOptionType.attachment:
                raise _BadOption(f"A script cannot attach a {name}. Paste its `text` instead.")
            case discord.AppCommandOptionType.user:
                return self.member(text.removeprefix("@"))
        return text

    async def _click(self, line: Click) -> simcord.InteractionResult:
        member = self.member(line.member)
        for message in reversed(self.channel.history(viewer=member)):
            rows = (row for row in message.components if isinstance(row, discord.ActionRow))
            for button in (child for row in rows for child in row.children):
                if isinstance(button, discord.Button) and _bare(button.label) == _bare(line.label):
                    return await member.click(message, custom_id=button.custom_id)
        raise _BadOption(f"{line.member} can see no button labelled {line.label!r}.")

    @asynccontextmanager
    async def preview(self) -> AsyncIterator["simcord.Preview"]:
        """Serves the channel on loopback, with a switch between its members."""
        viewers = list(self.members.values())
        async with self.env.preview(self.channel, viewers=viewers, layout="channel") as preview:
            yield preview


def _bare(label: str | None) -> list[str]:
    """A label's words, without case or emoji."""
    return re.findall(r"\w+", (label or "").casefold())
