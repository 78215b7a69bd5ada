"""A simulated server with the real bot in it. This is the only module that imports simcord."""

import asyncio
import logging
import re
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import discord
import simcord
from discord import app_commands

from bot.client import Firefight
from bot.play import labels, transcript
from bot.play.dice import ScriptedDice
from bot.play.script import Click, Faces, Line, Malformed, Pick, Slash, Thread, Wait
from engine.core.commands import Call
from engine.services import Engine

T = TypeVar("T")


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
        self._thread: simcord.ChannelHandle | None = None
        self.members: dict[str, simcord.MemberActor] = {}
        self.errors = _Errors()
        self._refused = False
        bot.engine.timers.clock = lambda: env.backend.clock.now().timestamp()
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

    @property
    def here(self) -> simcord.ChannelHandle:
        """Where the next line is typed: the channel, or one of its private threads."""
        return self._thread or self.channel

    @property
    def onlooker(self) -> Call:
        """Make the call of one who is no member, for reading how things stand here."""
        return Call(0, self.guild.id, self.here.id, self.channel.id, 0, "", False, 0, 0.0)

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

    async def play(self, line: Line) -> Result | None:
        if isinstance(line, Faces):
            self.dice.queue.clear()
            self.dice.queue.extend(line.faces)
            return None
        if isinstance(line, Thread):
            await self._go_to(line)
            return None
        if isinstance(line, Wait):
            return await self._wait(line.seconds)
        try:
            return await self.watch(self._interact(line))
        except (_BadOption, simcord.OptionError) as error:
            return Result(False, "", str(error))

    async def _wait(self, seconds: int) -> Result:
        await self.env.settle(idle=0.001)
        start = len(self.env.http_requests)
        await self.pass_time(seconds)
        await self.env.settle(idle=0.001)
        self._check()
        return Result(True, *transcript.texts(each.json for each in self.env.http_requests[start:]))

    async def pass_time(self, seconds: float) -> bool:
        """Move the clock on, doing each thing when it falls due. False if nothing did."""
        timers, backend = self.bot.engine.timers, self.env.backend
        end, done = timers.clock() + seconds, False
        while (due := await timers.next_due()) is not None and due <= end:
            backend.advance_clock(max(0, due - timers.clock()))
            if not await self.bot.timekeeper.tick():
                break
            done = True
        backend.advance_clock(max(0, end - timers.clock()))
        return done

    def _check(self) -> None:
        if self.dice.fault:
            raise Malformed(self.dice.fault)
        if failures := [*self.errors.logged, *map(repr, self.env.errors)]:
            raise Crash("\n".join(failures))

    async def _go_to(self, line: Thread) -> None:
        """Open the thread if it is new, and add the members who are named."""
        if not line.name:
            self._thread = None
            return
        backend = self.env.backend
        if all(thread.name != line.name for thread in self.channel.threads):
            private = discord.ChannelType.private_thread.value
            backend.create_thread(self.channel.id, line.name, backend.bot_user.id, type=private)
        self._thread = next(each for each in self.channel.threads if each.name == line.name)
        for name in line.members:
            backend.add_thread_member(self.here.id, self.member(name).id)
        await self.env.settle(idle=0.001)

    async def _interact(self, line: Slash | Click | Pick) -> simcord.InteractionResult:
        inside = self.env.backend.get_channel(self.here.id).thread_members
        if self._thread and self.member(line.member).id not in inside:
            raise _BadOption(f"{line.member} is not in the thread {self.here.name}.")
        if isinstance(line, Slash):
            return await self._slash(line)
        return await (self._click(line) if isinstance(line, Click) else self._pick(line))

    async def watch(self, interaction: Awaitable[simcord.InteractionResult]) -> Result:
        """Carry an interaction out, and report what it showed."""
        await self.env.settle(idle=0.001)
        start, queued = len(self.env.http_requests), list(self.dice.queue)
        self._refused = False
        answered = (await interaction).acknowledged
        self._check()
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
        return await self.member(line.member).slash(self.here, line.command, **options)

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
                return _attachment(Path(text))
            case discord.AppCommandOptionType.user:
                return self.member(text.removeprefix("@"))
        return text

    def _controls(self, name: str) -> Iterator[tuple[discord.Message, discord.Component]]:
        """Yield the buttons and menus that a member can see here, newest first."""
        for message in reversed(self.here.history(viewer=self.member(name))):
            rows = (row for row in message.components if isinstance(row, discord.ActionRow))
            yield from ((message, child) for row in rows for child in row.children)

    async def _click(self, line: Click, *, unfold: bool = True) -> simcord.InteractionResult:
        for message, button in self._controls(line.member):
            if isinstance(button, discord.Button):
                if labels.is_called(line.label, button.label, button.custom_id):
                    return await self.member(line.member).click(message, custom_id=button.custom_id)
                if unfold and labels.holds(line.label, button.label, button.custom_id):
                    await self.member(line.member).click(message, custom_id=button.custom_id)
                    return await self._click(line, unfold=False)
            elif (
                isinstance(button, discord.SelectMenu)
                and labels.stands_for_buttons(button.custom_id)
                and _option(button, line.label)
            ):
                return await self._pick(Pick(line.member, line.label))
        raise _BadOption(f"{line.member} can see no button labelled {line.label!r}.")

    async def _pick(self, line: Pick) -> simcord.InteractionResult:
        for message, menu in self._controls(line.member):
            if isinstance(menu, discord.SelectMenu) and (option := _option(menu, line.label)):
                values = [option.value]
                if menu.min_values == 0:  # In a list, a tap ticks or unticks one option.
                    values = [o.value for o in menu.options if o.default != (o is option)]
                member = self.member(line.member)
                return await member.select(message, values, custom_id=menu.custom_id)
        raise _BadOption(f"{line.member} can see no menu with the option {line.label!r}.")

    async def when_free(self, operation: Callable[[], Awaitable[T]]) -> T:
        """Wait for a visitor's click to be dealt with, since simcord does one thing at a time."""
        while True:
            try:
                return await operation()
            except simcord.SetupError as error:
                if "overlaps" not in str(error):
                    raise
            await asyncio.sleep(0.05)

    @asynccontextmanager
    async def preview(self) -> AsyncIterator["simcord.Preview"]:
        """Serves the channel on loopback, with a switch between its members."""
        viewers = list(self.members.values())
        async with self.env.preview(self.channel, viewers=viewers, layout="channel") as preview:
            yield preview


def _option(menu: discord.SelectMenu, label: str) -> discord.SelectOption | None:
    """Find an option by its label, or by the part after the colon in `Range: long`."""
    whole = [(option.label, option) for option in menu.options]
    tails = [(option.label.partition(": ")[2], option) for option in menu.options]
    return next((option for text, option in whole + tails if _signed(text) == _signed(label)), None)


def _signed(label: str) -> list[str]:
    """Return a label's words without case or emoji, keeping +1 and -1 apart."""
    return re.findall(r"[+-](?=[0-9])|\w+", label.casefold()) or [label]


def _attachment(path: Path) -> tuple[str, bytes]:
    try:
        return path.name, path.read_bytes()
    except OSError as error:
        raise _BadOption(f"Cannot attach {path}: {error.strerror}.") from None
