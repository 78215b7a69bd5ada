"""The engine's front door: one call for each thing that a user can ask."""

import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from engine.core import commands, effort
from engine.core.cards import Card, Choice, File, Reply
from engine.core.commands import Auto, Call, Command, End, typed
from engine.core.dice import Dice, FairSource, Source
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.services import access
from engine.services.campaign import deletion, export, settings
from engine.services.campaign.restore import CampaignImports
from engine.services.campaign.servers import Servers
from engine.services.compendium import changes, showing
from engine.services.encounter import fix, forecasts, lifecycle, remote_end
from engine.services.encounter.timers import Timers
from engine.services.encounter.trackers import Posted, Trackers
from engine.services.encounter.undo import undo
from engine.services.history import exports, log
from engine.services.history.notes import write as write_note
from engine.services.library import importing, lookup, renaming, rosters, saving
from engine.services.library.edit_form import Editor
from engine.services.queues import STILL_READING, Queue
from engine.services.ui import autocomplete, help, long_replies, orders_form, status
from engine.services.ui.taps import Guard, Taps
from engine.sheets import check_size
from engine.store import erasures, library, notes
from engine.store.database import Database
from engine.store.encounters import latest, venues
from engine.store.sql import StoreError
from engine.systems import find_system, game_of
from engine.table import CommandContext, Outcome, Table

# The commands that are no step of a fight.
SERVICES: dict[type[Command], Callable[[CommandContext, Any], Awaitable[Outcome]]] = {
    commands.Start: lifecycle.start,
    commands.Undo: undo,
    commands.SetRule: settings.set_rule,
    commands.Appoint: settings.appoint,
    commands.CreateCampaign: settings.create,
    commands.UseCampaign: settings.use,
    commands.CreateCharacter: saving.create,
    commands.EditCharacter: renaming.edit,
    commands.RemoveEntry: changes.remove,
    commands.SaveImport: importing.save_import,
    commands.SaveRoster: rosters.save_roster,
    commands.Note: write_note,
}


def _sets_the_timer(scene: CommandContext, command: commands.SetRule) -> bool:
    return settings.switches(scene).find(command.rule).name == "turn_timer"


class Engine:
    """Every call returns its answer or raises a `RuleError`."""

    check_size = staticmethod(check_size)

    def __init__(self, table: Table, now: Callable[[], float] = time.time) -> None:
        self._table = table
        self._database = table.database
        self.clock = table.clock
        self.trackers = Trackers(table.database, table.recent, table.committed)
        self.timers = Timers(table, now)
        self.taps = Taps(table, self.run)
        self.servers = Servers(table)
        self.imports = CampaignImports(table)
        self._exports = Queue("Your last export is still being written. Wait for it to arrive.")
        self._reading = Queue(STILL_READING)
        self.compendium = changes.Compendium(table, self._reading)
        self.forecasts = forecasts.Forecasts(table)
        self.editor = Editor(table, self.run)

    @classmethod
    async def open(
        cls,
        path: Path,
        *,
        dice: Source | None = None,
        clock: Callable[[], float] = time.monotonic,
        read_only: bool = False,
        now: Callable[[], float] = time.time,
    ) -> "Engine":
        """Open the database. `clock` measures how long things take, and `now` is Unix time."""
        database = await Database.open(path, read_only=read_only)
        return cls(Table(database, dice or FairSource(), clock), now)

    def forget_idle_fights(self) -> None:
        """Drop idle fights from memory. They are read again when they are next played."""
        self._table.recent.forget_idle()

    async def close(self) -> None:
        with suppress(StoreError):
            await self.trackers.save()
        await self._database.close()

    async def run(self, call: Call, command: Command, guard: Guard | None = None) -> Reply:
        """Carry a command out. When this returns, all that the reply shows is stored."""
        command.check_length()
        if isinstance(command, End) and command.of:
            return await self._end_elsewhere(call, command.of)
        if isinstance(command, commands.Start):
            with suppress(RuleError):
                await effort.in_a_thread(game_of, find_system(command.system))
        if isinstance(command, commands.AddEntry):
            return await self.compendium.add(call, command)
        if isinstance(command, commands.SaveEntries):
            return await self.compendium.save(call, command)
        reply = await self._run_here(call, command, guard)
        if isinstance(command, commands.SetRule):
            return await self._with_npc_turns(call, reply)
        return reply

    async def _with_npc_turns(self, call: Call, reply: Reply) -> Reply:
        """After a change of rules, let NPCs who now play themselves do so, in a step of its own."""
        fight = (await self._table.look(call)).fight
        if fight is None or fight.rules.npc_turns != "auto":
            return reply
        try:
            then = await self._run_here(replace(call, id=-call.id), Auto(npcs_only=True), None)
        except RuleError:
            return reply
        trackers = tuple(dict.fromkeys((*reply.trackers, *then.trackers)))
        public, private = (*reply.public, *then.public), (*reply.private, *then.private)
        return replace(then, public=public, private=private, trackers=trackers)

    async def _run_here(self, call: Call, command: Command, guard: Guard | None) -> Reply:
        async def work(scene: CommandContext, dice: Dice) -> Outcome:
            if guard:
                await guard(scene)
            outcome = await carry_out(scene, dice)
            # Following reads each open fight under the lock, so only the one rule does it.
            if isinstance(command, commands.SetRule) and _sets_the_timer(scene, command):
                await self.timers.follow_rules(scene.sql, outcome.trackers)
            return await self.timers.keep(scene, command, outcome, dice.entry)

        async def carry_out(scene: CommandContext, dice: Dice) -> Outcome:
            if isinstance(command, commands.Fix):
                return await fix.fix(scene, dice, command)
            if isinstance(command, commands.Adjust) and command.saved:
                return await forecasts.adjust_roster(scene, command)
            if service := SERVICES.get(type(command)):
                return await service(scene, command)
            return await lifecycle.take_step(scene, dice, command)

        return await self._table.run(call, command, work, long_replies.reply)

    async def _end_elsewhere(self, call: Call, name: str) -> Reply:
        there, encounter = await remote_end.call_at(await self._table.look(call), name)

        async def still_open(scene: CommandContext) -> None:
            if scene.fight is None or scene.fight.id != encounter:
                raise Stale("That fight has just ended.")

        reply = await self._run_here(there, End(of=name), still_open)
        if there.place in (call.place, call.home):
            return reply
        # The people here may not be those who could see that fight.
        report = (File("report.txt", reply.report.encode()),) if reply.report else ()
        private, files = (*reply.public, *reply.private), (*report, *reply.files)
        return replace(reply, public=(), report="", private=private, files=files)

    async def end_fights_in(self, channel: int, at: int) -> list[int]:
        """End the fights of a deleted channel and its threads. Returns trackers that changed."""
        changed: list[int] = []
        for venue in await venues(self._database.reads, channel=channel):
            reply = await self.run(remote_end.own_call(venue, at, self.clock()), End())
            tracker = await self.trackers.get(venue.encounter)
            await self.trackers.note(venue.encounter, Posted(revision=tracker.revision))
            changed += (each for each in reply.trackers if each != venue.encounter)
        return changed

    async def show(self, call: Call) -> Reply:
        """Ask for the tracker anew. A GM also gets it privately, with the secrets."""
        scene = await self._table.look(call)
        fight = access.fight_of(scene)
        card = status.tracker(fight, fight.view(call.user, gm=scene.gm))
        if card == status.tracker(fight, fight.view()):
            card = Card(title="Bringing the tracker to the bottom")
        else:
            card = card.but(title=f"{card.title}: the GM's view", buttons=(), menus=())
        return Reply(private=(card,), trackers=(fight.id,), repost=True)

    async def status(self, call: Call, who: str | None) -> Reply:
        scene = await self._table.look(call)
        return Reply(private=tuple(await status.status(scene, typed(who or ""))))

    async def rules(self, call: Call, rule: str | None) -> Reply:
        return Reply(
            private=(settings.rules_card(await self._table.look(call), typed(rule or "")),)
        )

    async def log(
        self, call: Call, before: int | None = None, fight: int | str | None = None
    ) -> Reply:
        """Show a page of the log. `fight` is an encounter's id, or its name as typed."""
        wanted = typed(fight) if isinstance(fight, str) else fight
        return await self._read(call, lambda scene: log.page(scene, before, wanted))

    async def search(self, call: Call, text: str) -> Reply:
        return await self._read(call, lambda scene: log.search(scene, typed(text)))

    async def recap(self, call: Call, fight: str | None = None) -> Reply:
        return await self._read(call, lambda scene: log.recap_of(scene, typed(fight or "")))

    async def _read(self, call: Call, card: Callable[[CommandContext], Awaitable[Card]]) -> Reply:
        return Reply(private=(await self._table.read(call, card),))

    async def export_log(self, call: Call, kind: str) -> Reply:
        async with self._exports.turn(call.user):
            return await exports.of_log(await self._table.look(call), typed(kind))

    async def export_campaign(self, call: Call) -> Reply:
        async with self._exports.turn(call.user):
            return await export.of_campaign(await self._table.look(call))

    async def character(self, call: Call, name: str | None = None) -> Reply:
        return await lookup.show(await self._table.look(call), typed(name or ""))

    async def characters(self, call: Call) -> Reply:
        return await self._table.read(call, lookup.listed)

    async def export_character(self, call: Call, name: str | None = None) -> Reply:
        return await lookup.export(await self._table.look(call), typed(name or ""))

    async def edit_form(self, call: Call, name: str | None = None) -> Reply:
        return await self.editor.open(call, typed(name or ""))

    async def import_form(
        self,
        call: Call,
        name: str | None = None,
        system: str | None = None,
        npc: bool | None = None,
    ) -> Reply:
        scene = await self._table.look(call)
        return Reply(form=importing.form(scene, typed(name or ""), typed(system or ""), npc))

    async def preview_import(
        self,
        call: Call,
        raw: bytes,
        name: str | None = None,
        system: str | None = None,
        npc: bool | None = None,
    ) -> Reply:
        scene = await self._table.look(call)
        async with self._reading.turn(call.user):
            pending, card, files = await importing.read_import(
                scene, raw, typed(name or ""), typed(system or ""), npc
            )
        doc = await library.dumped(pending)
        async with self._table.unlogged(call) as scene:
            ticket = await library.hold(scene.sql, access.campaign_of(scene).id, call.user, doc)
        return Reply(private=(importing.offering(card, ticket),), files=files)

    async def preview_list(self, call: Call, raw: bytes, system: str | None = None) -> Reply:
        return await self.compendium.preview(call, raw, typed(system or ""))

    async def entries(self, call: Call, name: str | None = None, start: int = 0) -> Reply:
        """Show the compendium from that entry on, or what it has of that name."""
        return await showing.listed(await self._table.look(call), typed(name or ""), start)

    async def entry_form(self, call: Call, kind: str) -> Reply:
        return showing.form(await self._table.look(call), kind)

    async def export_entries(self, call: Call) -> Reply:
        async with self._exports.turn(call.user):
            return await showing.export(await self._table.look(call))

    async def ask_to_delete(self, call: Call, name: str) -> Reply:
        return Reply(private=(await deletion.ask_sheet(await self._table.look(call), typed(name)),))

    async def ask_to_forget(self, call: Call) -> Reply:
        return Reply(private=(await deletion.ask_player(await self._table.look(call)),))

    async def ask_to_delete_campaign(self, call: Call) -> Reply:
        return Reply(private=(await deletion.ask_campaign(await self._table.look(call)),))

    async def ask_to_delete_note(self, call: Call, which: int | str = "") -> Reply:
        """Ask before deleting a note. `which` is the note's entry, or words of it."""
        wanted = typed(which) if isinstance(which, str) else which
        return await self._read(call, lambda scene: deletion.ask_note(scene, wanted))

    async def erase(
        self, call: Call, ticket: int, kind: str, progress: deletion.Progress | None = None
    ) -> Reply:
        async with self._table.unlogged(call) as scene:
            gms = scene.campaign.settings.gms if scene.campaign else ()
            if kind == "campaign" and any(map(self._exports.is_waiting, gms)):
                raise RuleError("An export is being written. Press again once it has arrived.")
            others = await erasures.waiting(scene.sql)
            card = await deletion.begin(scene, ticket, kind)
            begun = [i for i in await erasures.waiting(scene.sql) if i not in others]
        for erasure_id in begun:
            await deletion.finish(self._table, erasure_id, progress)
        await self._database.scrub()
        return Reply(private=(card,), stored=True)

    async def finish_erasures(self) -> None:
        """See through the erasures that a stop cut short."""
        for erasure_id in await erasures.waiting(self._database.reads):
            await deletion.finish(self._table, erasure_id)
            await self._database.scrub()

    async def back_up(self, path: Path) -> None:
        await self._database.back_up(path)

    async def details(self, call: Call, entry: int) -> Reply:
        async def told(scene: CommandContext) -> Reply:
            return long_replies.in_private(await log.details(scene, entry))

        return await self._table.read(call, told)

    async def orders_form(self, call: Call, actor: str | None) -> Reply:
        return orders_form.form(await self._table.look(call), typed(actor) if actor else None)

    async def nudge(self, call: Call) -> Reply:
        return orders_form.nudge(await self._table.look(call))

    async def help(self, call: Call, topic: str = "") -> Reply:
        card = help.help_card(await self._table.look(call), topic)
        return Reply(private=(card,), in_place=bool(topic))

    async def suggest(
        self, call: Call, command: str, option: str, text: str, filled: Mapping[str, str]
    ) -> list[Choice]:
        filled = {name: typed(value) for name, value in filled.items()}
        return await self._table.read(
            replace(call, defer=None),  # Discord gives an autocomplete no more time.
            lambda scene: autocomplete.suggest(scene, command, option, typed(text), filled),
        )

    async def fight_in(self, call: Call) -> AnyEncounter | None:
        """Return the open fight where the call is made."""
        return (await self._table.look(call)).fight

    async def state(self, channel: int) -> dict[str, JsonValue] | None:
        fight = await latest(self._database.reads, channel)
        return status.state(fight) if fight and fight.open else None

    async def recall(self, name: str) -> str | None:
        return await notes.get(self._database.reads, name)

    async def remember(self, name: str, value: str) -> None:
        async with self._database.transaction() as sql:
            await notes.save(sql, name, value)
