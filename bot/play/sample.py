"""The sample fight, and the stand-in GM who ends it and offers the next."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.resources import files

import discord

from bot.play import script
from bot.play.simulator import Crash, Result, Simulator
from engine.core.cards import Card
from engine.core.errors import RuleError
from engine.fight import outcome
from engine.render.messages import single
from engine.systems import GAMES, game_of, presets

__all__ = ["PLAYER", "Host", "set_up"]

PLAYER = "You"
_LOOKS_EVERY = 0.4
_MOST_PUSHES = 5
_ENDINGS = {"won": "🏆 You won", "lost": "☠️ You lost"}


async def _play(simulator: Simulator, line: str) -> Result | None:
    parsed = script.parse(line)
    return await simulator.when_free(partial(simulator.play, parsed)) if parsed else None


async def _post(simulator: Simulator, card: Card, view: discord.ui.View | None = None) -> None:
    message, channel = single(card), simulator.bot.get_partial_messageable(simulator.channel.id)
    await channel.send(embeds=message.embeds, view=view or message.view())


async def set_up(simulator: Simulator, game: str) -> None:
    """Open a game's sample, with a card that says what to press just before the player's turn."""
    simulator.member(PLAYER)
    *lines, roll = (files("data") / game / "sample.txt").read_text(encoding="utf-8").splitlines()
    for line in (*lines, roll):
        if line is roll:
            await _welcome(simulator)
        if (result := await _play(simulator, line)) and not result.ok:
            raise Crash(f"The sample fight was refused at {line!r}: {result.private}")


async def _welcome(simulator: Simulator) -> None:
    fight = await simulator.bot.engine.fight_in(simulator.onlooker)
    assert fight is not None
    [hero] = (fighter.name for fighter in fight.fighters.values() if not fighter.npc)
    how = "The blue button is always the next step: Attack, then Fire, and then Pass."
    if game_of(fight.system).by_post(fight):
        how = "Press Attack and add an order for each of your three actions. Then the round plays."
    lines = (
        f"Your friend and your foes play themselves. {how}",
        'To take the GM\'s seat, choose GM under "Viewing as".',
    )
    await _post(
        simulator, Card(title=f"👋 You are {hero}, and you go first", lines=lines, tone="good")
    )


class Host:
    """Does the little that is left for the GM, so that a player never has to change seats."""

    def __init__(self, simulator: Simulator) -> None:
        self._simulator = simulator
        self._wanted: str | None = None
        self._ended: set[int] = set()
        self._pushes = 0

    async def run(self, redraw: Callable[[], Awaitable[None]]) -> None:
        while True:
            if await self.look():
                await self._simulator.when_free(redraw)
            await asyncio.sleep(_LOOKS_EVERY)

    async def look(self) -> bool:
        """Do what is due, and tell whether anything was."""
        simulator = self._simulator
        fight = await simulator.bot.engine.fight_in(simulator.onlooker)
        if game := self._wanted:
            self._wanted, self._pushes = None, 0
            if fight:
                await _play(simulator, "GM: /init end")
            await self._forget_the_hero()
            await set_up(simulator, game)
            return True
        # Whoever has brought an ended fight back is running it themselves.
        if not fight or fight.id in self._ended or not game_of(fight.system).round(fight):
            return False
        if (result := outcome(fight)) or self._pushes == _MOST_PUSHES:
            self._ended.add(fight.id)
            await _play(simulator, "GM: /init end")
            await self._offer_another(_ENDINGS.get(result or "", "Nobody won"), fight.system)
            return True
        players = [fighter for fighter in fight.fighters.values() if not fighter.npc]
        if fallen := bool(players) and all(fighter.status != "up" for fighter in players):
            self._pushes += 1
            await _play(simulator, "GM: /auto")
        return fallen

    async def _forget_the_hero(self) -> None:
        """Characters keep their wounds, and each sample should begin with a fresh one."""
        simulator, engine = self._simulator, self._simulator.bot.engine
        call = replace(simulator.onlooker, user=simulator.member(PLAYER).id)
        with suppress(RuleError):
            [button] = (await engine.ask_to_delete(call, "")).private[0].buttons
            await engine.erase(call, button.ticket, button.argument)

    async def _offer_another(self, title: str, played: str) -> None:
        async def choose(game: str, interaction: discord.Interaction) -> None:
            await interaction.response.edit_message(view=None)
            self._wanted = game

        view = discord.ui.View(timeout=None)
        for game in (each.key for each in GAMES):
            label = "Play again" if game == played else presets()[game].title.partition(",")[0]
            button: discord.ui.Button[discord.ui.View] = discord.ui.Button(label=label)
            button.callback = partial(choose, game)  # type: ignore[method-assign]
            view.add_item(button)
        card = Card(title=title, lines=("The recap is above. Try another game?",), tone="good")
        await _post(self._simulator, card, view)
