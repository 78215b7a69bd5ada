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
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.fight import outcome
from engine.render import commands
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


def _button(
    label: str, pressed: Callable[[discord.Interaction], Awaitable[None]]
) -> discord.ui.Button[discord.ui.View]:
    button: discord.ui.Button[discord.ui.View] = discord.ui.Button(label=label)
    button.callback = pressed  # type: ignore[method-assign,assignment]
    return button


async def set_up(simulator: Simulator, game: str) -> None:
    """Open a game's sample, with a card that says what to press beside the player's turn."""
    simulator.member(PLAYER)
    # The browser's look-alike would show a command's mention as its raw markup.
    commands.register(())
    *lines, roll = (files("data") / game / "sample.txt").read_text(encoding="utf-8").splitlines()
    for line in lines:
        await _stage(simulator, line)
    fight = await simulator.bot.engine.fight_in(simulator.onlooker)
    assert fight is not None
    if game_of(fight.system).by_post(fight):
        # The call for orders fills the screen, and would push the card out of sight.
        await _stage(simulator, roll)
        await _welcome(simulator, fight)
    else:
        await _welcome(simulator, fight)
        await _stage(simulator, roll)


async def _stage(simulator: Simulator, line: str) -> None:
    if (result := await _play(simulator, line)) and not result.ok:
        raise Crash(f"The sample fight was refused at {line!r}: {result.private}")


async def _welcome(simulator: Simulator, fight: AnyEncounter) -> None:
    [hero] = (fighter.name for fighter in fight.fighters.values() if not fighter.npc)
    how = "The blue button is always the next step: Attack, then Fire, and then Pass."
    if game_of(fight.system).by_post(fight):
        how = "Press Attack and add an order for each of your three actions. Then the round plays."
    lines = (
        f"Your friend and your foes play themselves. {how}",
        "More… has first aid and free rolls.",
        'If a press seems to do nothing, scroll down or press "jump to latest".',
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
        self._offered: tuple[int, int] | None = None
        self._to_resolve: tuple[int, int] | None = None
        """The fight and round that the player wants played with the orders as they stand."""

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
        return fallen or await self._see_to_short_orders(fight)

    async def _see_to_short_orders(self, fight: AnyEncounter) -> bool:
        """A round in which the player has actions left waits for a GM, so offer to resolve it."""
        game = game_of(fight.system)
        now = fight.id, game.round(fight)
        if self._to_resolve == now:
            self._to_resolve = None
            await _play(self._simulator, "GM: /pass to:turn")
            return True
        if not game.by_post(fight) or game.up(fight) or self._offered == now:
            return False

        async def resolve(interaction: discord.Interaction) -> None:
            await interaction.response.edit_message(view=None)
            self._to_resolve = now

        self._offered, view = now, discord.ui.View(timeout=None)
        view.add_item(_button("Play the round", resolve))
        how = "Press Attack again to use them, or play the round with the orders that you gave."
        card = Card(title="You have actions left", lines=(how,), tone="waiting")
        await _post(self._simulator, card, view)
        return True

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
            view.add_item(_button(label, partial(choose, game)))
        card = Card(title=title, lines=("The recap is above. Try another game?",), tone="good")
        await _post(self._simulator, card, view)
