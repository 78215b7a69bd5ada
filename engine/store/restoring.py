"""Holding an export's files until they are saved, and building a campaign from their rows."""

import zlib
from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.core.campaign import Character, Settings
from engine.core.cards import Card
from engine.core.commands import CreateCampaign, UseCampaign
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.model import Frozen
from engine.core.names import key
from engine.store import characters, compendium, documents, log
from engine.store.exported import Entry, Line, read_fighter
from engine.store.log import Record
from engine.store.sql import Sql, zipped
from engine.systems import game_of

__all__ = ["UNFINISHED", "Builder", "Upload", "drop", "held", "hold", "text_of", "unfinished"]

UNFINISHED = -1
"""The server of a campaign that is being built, which no command can reach."""


class Upload(Frozen):
    """What one file of an export holds."""

    source: tuple[int, int] | None
    """The server and campaign that it was exported from, if its rows say."""
    part: int
    parts: int
    """Both are 0 if neither its rows nor its name tell."""
    digest: int
    first: tuple[int, int]
    """Its first row's table and id, by which the files are put in order."""
    entries: tuple[int, int] | None
    """Its first and last log entry."""
    counts: dict[str, int]
    settings: Settings | None = None
    characters: tuple[str, ...] = ()
    open_fights: tuple[str, ...] = ()


async def held(sql: Sql, guild: int, user: int) -> dict[int, Upload]:
    rows = await sql.rows("SELECT id, doc FROM uploads WHERE guild = ? AND user = ?", guild, user)
    return {row["id"]: documents.load(Upload, row["doc"]) for row in rows}


async def hold(sql: Sql, guild: int, user: int, at: int, upload: Upload, packed: bytes) -> int:
    statement = "INSERT INTO uploads (guild, user, at, doc, data) VALUES (?, ?, ?, ?, ?)"
    return await sql.insert(statement, guild, user, at, documents.dump(upload), packed)


def drop(sql: Sql, uploads: Sequence[int]) -> None:
    for upload in uploads:
        sql.later("DELETE FROM uploads WHERE id = ?", upload)


async def older_than(sql: Sql, at: int) -> list[int]:
    return [row[0] for row in await sql.rows("SELECT id FROM uploads WHERE at < ?", at)]


async def packed_of(sql: Sql, upload: int) -> bytes | None:
    row = await sql.row("SELECT data FROM uploads WHERE id = ?", upload)
    return bytes(row[0]) if row else None


def text_of(packed: bytes) -> str:
    return zlib.decompress(packed).decode()


async def unfinished(sql: Sql) -> list[int]:
    return [r[0] for r in await sql.rows("SELECT id FROM campaigns WHERE guild = ?", UNFINISHED)]


async def _reserve(sql: Sql, table: str, count: int) -> int:
    """Set ids aside for rows that are added bit by bit, and return the first."""
    row = await sql.row("SELECT seq FROM sqlite_sequence WHERE name = ?", table)
    last = int(row[0]) if row else 0
    sql.later("DELETE FROM sqlite_sequence WHERE name = ?", table)
    sql.later("INSERT INTO sqlite_sequence VALUES (?, ?)", table, last + count)
    return last + 1


@dataclass
class _Fight:
    id: int
    game: AnyGame
    channel: int
    open: bool


@dataclass
class Builder:
    """Adds an export's rows to a new campaign. No id in them reaches the database as it is."""

    guild: int
    home: int
    campaign: int = 0
    _next: dict[str, int] = field(default_factory=dict)
    _first_entry: int = 0
    _entries: "array[int]" = field(default_factory=lambda: array("q"))
    """The old ids of the log's entries so far, in order."""
    _channels: set[int] = field(default_factory=set)
    _begun: set[int] = field(default_factory=set)
    """The channels in which the campaign had arrived by the entry at hand."""
    _fights: dict[int, _Fight] = field(default_factory=dict)
    _characters: dict[int, tuple[AnyGame, Character]] = field(default_factory=dict)
    _in_a_fight: dict[int, Fighter] = field(default_factory=dict)

    async def begin(self, sql: Sql, settings: Settings, counts: dict[str, int]) -> None:
        statement = "INSERT INTO campaigns (guild, doc) VALUES (?, ?)"
        self.campaign = await sql.insert(statement, UNFINISHED, documents.dump(settings))
        for table in ("characters", "encounters", "log"):
            self._next[table] = await _reserve(sql, table, counts.get(table, 0))
        self._first_entry = self._next["log"]

    def _new_id(self, table: str) -> int:
        self._next[table] += 1
        return self._next[table] - 1

    def add(self, sql: Sql, line: Line, value: Any) -> None:
        if isinstance(line, Entry):
            self._add_entry(sql, line, value)
        elif line.table == "channels":
            self._channels.add(line.channel)
        elif line.table == "characters":
            self._characters[line.id] = game_of(line.game), value
        elif line.table == "library":
            statement = "INSERT OR REPLACE INTO library (campaign, game, key, doc) VALUES (?,?,?,?)"
            sql.later(statement, self.campaign, line.game, key(value.name), documents.dump(value))
        elif line.table == "compendium":
            compendium.put(sql, self.campaign, [value])
        elif line.table == "encounters":
            self._add_fight(sql, line, value)
        elif line.table == "fighters" and (fight := self._fights.get(line.encounter or 0)):
            fighter = read_fighter(fight.game, line)
            if fight.open and fighter.character:
                self._in_a_fight[fighter.character] = fighter

    def _add_fight(self, sql: Sql, line: Line, header: Frozen) -> None:
        """Keep a fight for the log's sake. It has no channel, so it can never be played again."""
        fight = _Fight(self._new_id("encounters"), game_of(line.system), line.channel, line.open)
        self._fights[line.id] = fight
        sql.later(
            "INSERT INTO encounters (id, guild, channel, campaign, system, open, counter, "
            "revision, doc) VALUES (?, ?, 0, ?, ?, 0, 0, 1, ?)",
            fight.id,
            self.guild,
            self.campaign,
            line.system,
            documents.dump(header.but(open=False)),
        )

    def _add_entry(self, sql: Sql, line: Entry, record: Record) -> None:
        fight, entry = self._fights.get(line.encounter or 0), self._new_id("log")
        self._entries.append(line.id)
        if fight or record.command in (CreateCampaign.slash, UseCampaign.slash):
            self._begun.add(line.home)
        early = line.before_campaign
        place = line.place or (fight.channel if fight else line.home)
        if self._channels == {place}:
            place = self.home
        record = self._renumbered(record)
        sql.later(
            "INSERT INTO log (id, interaction, guild, home, campaign, encounter, user, at, "
            "for_table, for_user, undone_by, doc, place, before_campaign, replaces) "
            "VALUES (?1, -?1, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            entry,
            self.guild,
            self.home,
            self.campaign,
            fight.id if fight else None,
            line.user,
            line.at,
            bool(record.table),
            bool(record.own),
            line.undone_by,
            zipped(documents.dump(record)),
            place,
            line.home not in self._begun if early is None else early,
            record.trace.replaces,
        )
        log.index(sql, entry, record)

    def _entry(self, old: int) -> int:
        """Return an earlier entry's new id, or 0 if the export does not have it."""
        place = bisect_left(self._entries, old)
        known = place < len(self._entries) and self._entries[place] == old
        return self._first_entry + place if known else 0

    def _renumbered(self, record: Record) -> Record:
        """Point a Fix's record at the new ids of the entries that it played again."""

        def card(old: Card) -> Card:
            return old.but(tag=old.tag.but(step=self._entry(old.tag.step))) if old.tag else old

        trace = record.trace
        replayed = tuple((self._entry(entry), each) for entry, each in trace.replayed)
        audiences = {"table": record.table, "own": record.own, "gm": record.gm}
        return record.but(
            trace=trace.but(replayed=replayed, fixed=self._entry(trace.fixed)),
            plays=tuple(play.but(entry=self._entry(play.entry)) for play in record.plays),
            **{name: tuple(map(card, cards)) for name, cards in audiences.items() if cards},
        )

    async def finish(self, sql: Sql) -> None:
        """Add the characters, as they stood at the export, and bring the campaign to its server.

        It changes nothing in the builder, since a large command is begun again.
        """
        numbered = enumerate(self._characters.items(), start=self._next["characters"])
        for new, (old, (game, character)) in numbered:
            now = self._in_a_fight.get(old)
            fighter = now if isinstance(now, game.fighter_type) else character.fighter
            fight = self._fights.get(character.encounter)
            if fighter.departs:
                continue
            lasting = fighter.as_character(new)
            effects = tuple(effect.but(on=new) for effect in character.effects)
            if now:
                lasting = lasting.with_buffs(()).holding_spells(())
            saved = Character(new, lasting, fight.id if fight else 0, None, effects)
            await characters.save(sql, self.guild, self.campaign, game, [saved])
        sql.later("UPDATE campaigns SET guild = ? WHERE id = ?", self.guild, self.campaign)
