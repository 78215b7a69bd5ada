"""`/forecast`: setting the fight up, running it in a worker process, and applying a change."""

import asyncio
import logging
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import engine
from engine.core.cards import Reply
from engine.core.commands import Add, Adjust, Call, Forecast
from engine.core.compendium import MAX_MODIFIERS
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.limits import MAX_FIGHTERS
from engine.core.text import quote
from engine.fight import Move, apply, balancing, forecast, forecast_worker
from engine.fight.forecast import Tally
from engine.services import access
from engine.services.library import characters, lookup, rosters
from engine.services.library.lookup import SavedOpponent
from engine.services.queues import Queue
from engine.services.ui import forecast_card
from engine.store import compendium
from engine.systems import game_of
from engine.table import CommandContext, Outcome, Table

__all__ = ["Forecasts", "adjust_roster"]

log = logging.getLogger(__name__)

Progress = Callable[[str], Awaitable[None]]
SECONDS = 30.0
MOST_WAITING = 5
_TO_START = 15.0
_PROGRESS_EVERY = 2.0
_LONGEST_REPORT = 2**20


class Forecasts:
    """Runs one forecast at a time. Its interaction must be deferred."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._queue = Queue("Your last forecast is still running. Wait for its result.")
        self.seconds = SECONDS

    async def make(self, call: Call, command: Forecast, progress: Progress | None = None) -> Reply:
        command.check_length()
        scene = await self._table.look(call)
        access.campaign_of(scene)
        access.check_gm(scene, "forecast a fight")
        roster = await _roster(scene, command)
        fight, with_party = await _staged(scene, roster)
        game = game_of(fight.system)
        before = balancing.commonest(game, fight)
        if command.more:
            fight = await asyncio.to_thread(_after, fight, Move(Adjust(more=command.more)))
        forecast.check(fight, command.fights)
        if len(self._queue) >= MOST_WAITING:
            raise RuleError("Several forecasts are waiting already. Try again in a minute.")
        async with self._queue.turn(call.user):
            tally = await self._in_a_worker(scene, fight, command.fights, progress)
        trial = forecast_card.Trial(
            kind=before,
            more=command.more,
            saved=roster.id if roster else 0,
            applies=roster is None or roster.kept.roster,
            counter=scene.fight.counter if scene.fight else 0,
        )
        card = forecast_card.card(fight, tally, command.fights, trial, with_party=with_party)
        return Reply(private=(card,))

    async def staged(self, call: Call) -> tuple[AnyEncounter, bool]:
        """Return the fight that a forecast here would play, and whether the party was added."""
        return await _staged(await self._table.look(call), None)

    async def _in_a_worker(
        self, scene: CommandContext, fight: AnyEncounter, fights: int, progress: Progress | None
    ) -> Tally:
        # Sheets hold copies of all else that the compendium has.
        campaign = access.campaign_of(scene).id
        found = await compendium.page(scene.sql, campaign, 0, MAX_MODIFIERS, offered=False)
        job = forecast_worker.pack(fight, list(found.values()), fights, fight.counter, self.seconds)
        worker = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", forecast_worker.__name__),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            limit=_LONGEST_REPORT,
            env={**os.environ, "PYTHONPATH": str(Path(engine.__file__).parents[1])},
        )
        assert worker.stdin is not None
        assert worker.stdout is not None
        tally, clock = Tally(), asyncio.get_running_loop().time
        told = clock()
        try:
            async with asyncio.timeout(self.seconds + _TO_START):
                worker.stdin.write(job)
                worker.stdin.close()
                async for line in worker.stdout:
                    tally = forecast_worker.read_report(line)
                    if progress and clock() - told > _PROGRESS_EVERY and tally.fights < fights:
                        await progress(forecast_card.progress(tally.fights, fights))
                        told = clock()
                if await worker.wait():
                    raise ChildProcessError(
                        f"The forecast's worker exited with {worker.returncode}."
                    )
        except TimeoutError:
            log.warning("A forecast's worker did not stop in time.")
        finally:
            with suppress(ProcessLookupError):
                worker.kill()
            await worker.wait()
        if not tally.fights:
            raise RuleError(
                f"That fight is too long to play out even once in {self.seconds:g} seconds. "
                "Try it with fewer fighters."
            )
        return tally


def _after(fight: AnyEncounter, *moves: Move) -> AnyEncounter:
    """Return the fight after moves that set it up, and that must start no NPC's turn."""
    staged = fight.but(rules=fight.rules.but(npc_turns="gm"))
    for move in moves:
        staged = apply(staged, move, Dice(FairSource())).fight
    return staged


async def _roster(scene: CommandContext, command: Forecast | Adjust) -> SavedOpponent | None:
    typed = command.roster if isinstance(command, Forecast) else None
    if not (command.saved or typed):
        return None
    found = await (lookup.find(scene, typed) if typed else lookup.at(scene, command.saved, "npc"))
    if not isinstance(found, SavedOpponent):
        raise RuleError(f"{quote(found.name)} is a player's character. Name a saved roster or NPC.")
    return found


async def _with_the_roster(scene: CommandContext, roster: SavedOpponent) -> AnyEncounter:
    in_play = scene.fight.system if scene.fight else characters.system_of(scene)
    system = in_play if game_of(in_play) is roster.game else roster.game.key
    empty = characters.between_fights(scene, {}, system).but(open=True, name=roster.name)
    add = Add(name="").but(name=roster.name)
    npcs = await rosters.saved_npcs(scene, roster.game, add)
    return await asyncio.to_thread(_after, empty, Move(add, saved=npcs))


async def _staged(scene: CommandContext, roster: SavedOpponent | None) -> tuple[AnyEncounter, bool]:
    """Return the fight to play out, and whether the party had to be brought into it."""
    if roster is None and scene.fight is None:
        raise RuleError("No fight is open. Open one with `/init start`, or name a saved `roster`.")
    fight = await _with_the_roster(scene, roster) if roster else access.fight_of(scene)
    if any(not f.npc or (f.side == "ally" and not roster) for f in fight.fighters.values()):
        return fight, False
    party = [
        replace(
            each.character, fighter=each.fighter.as_character(each.character.id), fighting_in=None
        )
        for each in await lookup.saved_characters(scene)
        if each.game is game_of(fight.system) and each.fighter.status != "dead"
    ]
    if not party or len(fight.fighters) + len(party) > MAX_FIGHTERS:
        return fight, False
    return await asyncio.to_thread(_after, fight, Move(Add(name="party"), characters=party)), True


async def adjust_roster(scene: CommandContext, command: Adjust) -> Outcome:
    """Save a roster with the change that a forecast has tried."""
    access.check_gm(scene, "change a roster")
    roster = await _roster(scene, command)
    assert roster is not None
    fight = await _with_the_roster(scene, roster)
    if balancing.heads(roster.game, balancing.commonest(roster.game, fight)) != command.ticket:
        raise Stale("That roster has changed since. Make a new forecast with `/forecast`.")
    changed = _after(fight, Move(Adjust(more=command.more)))
    return await rosters.save_as_roster(scene, changed, roster.name)
