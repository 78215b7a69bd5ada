"""Adding to the compendium, by typing or from a file, and removing from it."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine import sheets
from engine.core import effort
from engine.core.campaign import Campaign
from engine.core.cards import Reply
from engine.core.commands import AddEntry, Call, Command, RemoveEntry, SaveEntries
from engine.core.compendium import KINDS, MAX_ENTRIES, MAX_MODIFIERS, Entry
from engine.core.dice import Dice
from engine.core.errors import RuleError, Stale
from engine.core.names import Names, key
from engine.core.text import listing, quote, some_of, split
from engine.services import access
from engine.services.compendium import arming, showing
from engine.services.events import Announced
from engine.services.library.characters import system_of
from engine.services.queues import Queue
from engine.services.ui import replies
from engine.store import campaigns, compendium, documents, library
from engine.store.library import Pending
from engine.systems import find_system, game_of
from engine.table import CommandContext, Outcome, Table

__all__ = ["Compendium", "remove"]

_KIND = re.compile(rf"(?:hidden )?({'|'.join(KINDS)}|armour)s?\b:? ", re.IGNORECASE)
_SLOTS_A_POINT = 2
_SAVED = "That import is saved already, or a newer one has replaced it."


class Compendium:
    """Each call that stores entries may take a while, so its interaction must be deferred."""

    def __init__(self, table: Table, reading: Queue) -> None:
        self._table = table
        self._reading = reading

    async def _as_gm(self, call: Call) -> CommandContext:
        scene = await self._table.look(call)
        access.campaign_of(scene)
        access.check_gm(scene, "change the compendium")
        return scene

    async def add(self, call: Call, command: AddEntry) -> Reply:
        scene = await self._as_gm(call)
        game = game_of(find_system(command.system) if command.system else system_of(scene))
        texts = _apart(command.entry)
        async with self._reading.turn(call.user):
            read = await asyncio.to_thread(lambda: [game.read_entry(text) for text in texts])
            entries = [each.entry for each in read]
            if twice := [
                n for (_, n), k in Counter((e.kind, e.name) for e in entries).items() if k > 1
            ]:
                raise RuleError(f"{listing(twice)} is given twice. Leave one out.")
            lines = some_of(
                *(entry.text for entry in entries),
                *(f"Read as: {words}" for each in read for words in each.assumed),
                *(f"⚠️ {warning}" for each in read for warning in each.warnings),
                *showing.replacing(scene, entries, await _existing(scene)),
            )
            return await self._store(scene, command, entries, lines)

    async def preview(self, call: Call, raw: bytes, system: str | None = None) -> Reply:
        scene = await self._as_gm(call)
        wanted = game_of(find_system(system)).key if system else None
        likely = game_of(system_of(scene)).key
        async with self._reading.turn(call.user):
            listed = await asyncio.to_thread(sheets.read_list, raw, wanted, likely=likely)
            existing = await _existing(scene)
            _check_room(Counter(kind for _, kind, _ in existing | _slots(listed.entries)))
            armed = await arming.saved_npcs(scene, listed.entries)
        doc = await library.dumped(Pending(npc=True, sheets=(), entries=listed.entries))
        async with self._table.unlogged(call) as writing:
            ticket = await library.hold(writing.sql, access.campaign_of(writing).id, call.user, doc)
        names = [npc.name for npc in armed]
        return await effort.in_a_thread(showing.preview, scene, listed, existing, names, ticket)

    async def save(self, call: Call, command: SaveEntries) -> Reply:
        scene = await self._as_gm(call)
        doc = await library.held(scene.sql, access.campaign_of(scene).id, call.user, command.ticket)
        if doc is None:
            raise Stale(_SAVED)
        async with self._reading.turn(call.user):
            entries = (await asyncio.to_thread(documents.load, Pending, doc)).entries
            counts = showing.counted(Counter(entry.kind for entry in entries))
            return await self._store(scene, command, entries, (counts,))

    async def _store(
        self, seen: CommandContext, command: Command, entries: Sequence[Entry], lines: Sequence[str]
    ) -> Reply:
        """Store entries, and arm the sheets that wait for them, which is worked out beforehand."""
        armed, campaign = await arming.saved_npcs(seen, entries), access.campaign_of(seen).id

        async def work(scene: CommandContext, _: Dice) -> Outcome:
            access.check_gm(scene, "change the compendium")
            if access.campaign_of(scene).id != campaign:
                raise Stale("This channel has just changed its campaign. Try again.")
            ticket = command.ticket if isinstance(command, SaveEntries) else None
            if ticket and not await library.release(scene.sql, campaign, scene.call.user, ticket):
                raise Stale(_SAVED)
            # Counted first, since a draft cannot read its own writes.
            slots = await _existing(scene)
            effort.spend((len(slots) + len(entries)) // _SLOTS_A_POINT)
            _check_room(Counter(kind for _, kind, _ in slots | _slots(entries)))
            compendium.put(scene.sql, campaign, entries)
            names = await arming.store(scene, entries, armed)
            told = some_of(
                *lines, bool(names) and f"Now armed: {listing(names)}.", showing.who_sees(entries)
            )
            added = entries[0].name if len(entries) == 1 else f"{len(entries)} entries"
            rules = [entry.text.removeprefix("modifier ") for entry in entries if entry.offered]
            return await _changed(scene, f"Added {added} to the compendium", told, rules)

        in_time = replace(seen.call, received=self._table.clock())
        reply = await self._table.run(in_time, command, work, replies.reply)
        await self._table.look(seen.call)  # Reads the new content now, and not under the lock.
        return reply


def _apart(text: str) -> list[str]:
    """Part typed text into entries, each of which begins with its kind or shares the last one's."""
    entries: list[str] = []
    for part in split(text):
        if _KIND.match(part) or not entries:
            entries.append(part)
        elif entries[-1].endswith(")") and "(" in part and (kind := _KIND.match(entries[-1])):
            entries.append(f"{kind[0]}{part}")
        else:
            entries[-1] += f", {part}"
    return entries or [""]


def _slots(entries: Sequence[Entry]) -> set[tuple[str, str, str]]:
    return {(entry.game, entry.kind, entry.slot) for entry in entries}


async def _existing(scene: CommandContext) -> set[tuple[str, str, str]]:
    return await compendium.slots(scene.sql, access.campaign_of(scene).id)


def _check_room(counts: Counter[str]) -> None:
    for count, most, what in (
        (counts.total(), MAX_ENTRIES, "entries"),
        (counts["modifier"], MAX_MODIFIERS, "modifiers"),
    ):
        if count > most:
            raise RuleError(
                f"A compendium holds at most {most} {what}, and that would make {count}. "
                "`/compendium remove` some."
            )


async def _changed(
    scene: CommandContext, title: str, lines: Sequence[str], house_rules: Sequence[str]
) -> Outcome:
    """Count the change, and tell the GM of it. The table is told only of its house rules."""
    old = access.campaign_of(scene)
    campaign = Campaign(old.id, old.settings.but(compendium=old.settings.compendium + 1))
    await campaigns.save(scene.sql, campaign)
    events = [Announced(user=scene.call.user, private=True, title=title, lines=tuple(lines))]
    if house_rules:
        events.append(Announced(title="House rule for `mods`", lines=(listing(house_rules),)))
    return Outcome(campaign, events, discreet=True)


async def remove(scene: CommandContext, command: RemoveEntry) -> Outcome:
    campaign = access.campaign_of(scene).id
    access.check_gm(scene, "change the compendium")
    row = command.ticket or await _named(scene, command.name)
    if (entry := await compendium.get(scene.sql, campaign, row)) is None:
        raise Stale("That entry is gone already.")
    await compendium.delete(scene.sql, row)
    lines = (
        entry.text,
        "Sheets and effects that have it keep it. `/compendium add` brings it back.",
    )
    rules = some_of(entry.offered and f"{entry.name} is no longer a house rule")
    return await _changed(scene, f"Removed {entry.name} from the compendium", lines, rules)


async def _named(scene: CommandContext, typed: str) -> int:
    """Find an entry by its name, which may follow its kind, as in `armor Duster`."""
    kind = _KIND.match(typed)
    names = [typed, *([typed[kind.end() :]] if kind else [])]
    found: dict[int, Entry] = {}
    for name in names:
        found |= await compendium.matching(scene.sql, access.campaign_of(scene).id, name, 50)
    if not found:
        raise RuleError(f"The compendium has no {quote(typed)}. `/compendium list` shows it all.")
    in_play = game_of(system_of(scene)).key
    ranked = sorted(found.items(), key=lambda each: each[1].game == in_play)
    labels = {f"{entry.kind} {entry.name}": row for row, entry in ranked}
    by_label = Names.of("entry", labels.items(), any_word=True)
    same = [label for label in labels if key(label.partition(" ")[2]) == key(typed)]
    if len(same) > 1:
        raise RuleError(f"{quote(typed)} could be {listing(same, 'or')}. Which?")
    return labels[same[0]] if same else by_label.find(typed)
