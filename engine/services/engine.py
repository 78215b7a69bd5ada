"""The engine's front door: one call for each thing that a user can ask."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

from pydantic import JsonValue

from engine.core.cards import Card, Choice, Reply
from engine.core.commands import Appoint, Call, Command, End, SetRule, Start, Undo, typed
from engine.core.dice import Dice, FairSource, Source
from engine.services import (
    access,
    campaigns,
    characters,
    encounters,
    help,
    log,
    orders,
    queries,
    replies,
    suggestions,
)
from engine.services.trackers import Trackers
from engine.services.undo import undo
from engine.store import notes
from engine.store.database import Database
from engine.store.encounters import latest
from engine.table import Outcome, Scene, Table


class Engine:
    """Every call returns its answer or raises a `RuleError`."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._database = table.database
        self.clock = table.clock
        self.trackers = Trackers(table.database)

    @classmethod
    async def open(
        cls,
        path: Path,
        *,
        dice: Source | None = None,
        clock: Callable[[], float] = time.monotonic,
        read_only: bool = False,
    ) -> "Engine":
        database = await Database.open(path, read_only=read_only)
        return cls(Table(database, dice or FairSource(), clock))

    async def close(self) -> None:
        await self._database.close()

    async def run(self, call: Call, command: Command) -> Reply:
        """Carry a command out. When this returns, all that the reply shows is stored."""

        async def work(scene: Scene, dice: Dice) -> Outcome:
            match command:
                case Start():
                    return await encounters.start(scene, command)
                case Undo():
                    return await undo(scene, command)
                case SetRule():
                    return await campaigns.set_rule(scene, command)
                case Appoint():
                    return await campaigns.appoint(scene, command)
            return await encounters.take_step(scene, dice, command)

        command.check_length()
        if isinstance(command, End) and command.of:
            scene = await self._table.look(call)
            call = replace(call, channel=await characters.channel_fought_in(scene, command.of))
        return await self._table.run(call, command, work, replies.reply)

    async def show(self, call: Call) -> Reply:
        """Ask for the tracker anew. A GM also gets it privately, with the secrets."""
        scene = await self._table.look(call)
        fight = access.fight_of(scene)
        card = queries.tracker(fight, fight.view(call.user, gm=scene.gm))
        if card == queries.tracker(fight, fight.view()):
            card = Card(title="Bringing the tracker to the bottom")
        else:
            card = card.but(title=f"{card.title}: the GM's view", buttons=())
        return Reply(private=(card,), trackers=(fight.id,), repost=True)

    async def status(self, call: Call, who: str | None) -> Reply:
        scene = await self._table.look(call)
        return Reply(private=tuple(await queries.status(scene, typed(who or ""))))

    async def rules(self, call: Call, rule: str | None) -> Reply:
        return Reply(
            private=(campaigns.rules_card(await self._table.look(call), typed(rule or "")),)
        )

    async def log(self, call: Call, before: int | None = None) -> Reply:
        return Reply(private=(await log.page(await self._table.look(call), before),))

    async def details(self, call: Call, entry: int) -> Reply:
        return Reply(private=await log.details(await self._table.look(call), entry))

    async def orders_form(self, call: Call, actor: str | None) -> Reply:
        return orders.form(await self._table.look(call), typed(actor) if actor else None)

    async def nudge(self, call: Call) -> Reply:
        return orders.nudge(await self._table.look(call))

    async def help(self, call: Call) -> Reply:
        return Reply(private=(help.help_card(await self._table.look(call)),))

    async def suggest(
        self, call: Call, command: str, option: str, text: str, filled: Mapping[str, str]
    ) -> list[Choice]:
        scene = await self._table.look(call)
        filled = {name: typed(value) for name, value in filled.items()}
        return await suggestions.suggest(scene, command, option, typed(text), filled)

    async def state(self, channel: int) -> dict[str, JsonValue] | None:
        fight = await latest(self._database.reads, channel)
        return queries.state(fight) if fight and fight.open else None

    async def recall(self, name: str) -> str | None:
        return await notes.get(self._database.reads, name)

    async def remember(self, name: str, value: str) -> None:
        async with self._database.transaction() as sql:
            await notes.save(sql, name, value)
