"""What each step replaced, so that undo can put it back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from pydantic import Field
from pydantic_core import to_json

from engine.core.campaign import Character, CharacterChange
from engine.core.encounter import AnyEncounter, filled
from engine.core.game import AnyGame
from engine.core.limits import UNDO_DEPTH
from engine.core.model import Frozen
from engine.store import characters, documents, encounters
from engine.store.documents import Document
from engine.store.sql import Sql
from engine.systems import game_of

_NEWEST = "SELECT entry, doc FROM snapshots WHERE encounter = ? ORDER BY entry DESC LIMIT ?"
_PUSH = """
    INSERT INTO snapshots SELECT id, ?2, zipped(?4 || '"header":' || doc || ',"fighters":{' || (
        SELECT coalesce(group_concat('"' || value || '":' || coalesce(f.doc, 'null')), '')
        FROM json_each(?3) LEFT JOIN fighters f ON f.encounter = ?1 AND f.id = value
    ) || '}' || ?5)
    FROM encounters WHERE id = ?1
"""


class Snapshot(Frozen):
    """Holds whole documents, so each is upgraded like the row that it came from."""

    header: Document
    fighters: dict[int, Document | None]
    """Only those that the step changed; None for one that it added."""
    characters: dict[int, tuple[Document | None, Document]]
    """Before and after."""
    pools: dict[str, int] = Field(default_factory=dict)
    """What the step added to each. Other fights draw on them too, so undo takes back only that."""

    def restore(self, fight: AnyEncounter) -> AnyEncounter:
        model = game_of(fight.system).fighter_type
        old = {i: documents.unpack(model, doc) if doc else None for i, doc in self.fighters.items()}
        fighters = sorted({**fight.fighters, **old}.items())
        pools = {name: fight.pools.get(name, 0) - added for name, added in self.pools.items()}
        return replace(
            fight,
            pools=filled({**fight.pools, **pools}),
            fighters={i: fighter for i, fighter in fighters if fighter},
            **dict(documents.unpack(encounters.header_type(fight.system), self.header)),
        )

    def character_changes(self, game: AnyGame) -> list[CharacterChange]:
        def read(character_id: int, document: Document) -> Character:
            return characters.unpack(game, character_id, document)

        return [
            CharacterChange(read(i, before) if before else None, read(i, after))
            for i, (before, after) in self.characters.items()
        ]


def merged(newest_first: Sequence[Snapshot]) -> Snapshot:
    """Return one snapshot that restores the fight as all of these would, one after another."""
    fighters, pools = dict[int, Document | None](), Counter[str]()
    for snapshot in newest_first:
        fighters |= snapshot.fighters
        pools.update(snapshot.pools)
    return newest_first[-1].but(fighters=fighters, pools=dict(pools), characters={})


def push(
    sql: Sql,
    entry: int,
    before: AnyEncounter,
    after: AnyEncounter,
    changed: Sequence[int],
    changes: Sequence[CharacterChange],
) -> None:
    """Must come before the step is saved, since it copies the rows as they stand."""
    opening, closing = documents.wrap(f"{{%s,{_rest(before, after, changes)}").split("%s", 1)
    sql.later(_PUSH, before.id, entry, to_json(changed).decode(), opening, closing)
    sql.later(
        "DELETE FROM snapshots WHERE encounter = ?1 AND entry <= (SELECT entry FROM snapshots "
        "WHERE encounter = ?1 ORDER BY entry DESC LIMIT 1 OFFSET ?2)",
        before.id,
        UNDO_DEPTH,
    )


def _rest(before: AnyEncounter, after: AnyEncounter, changes: Sequence[CharacterChange]) -> str:
    """Write the end of a snapshot's JSON: the fields that are no copies of rows."""
    if not changes and before.pools == after.pools:
        return '"characters":{},"pools":{}}'
    game = game_of(before.system)
    rest = {
        "characters": {
            new.id: (characters.pack(game, was) if was else None, characters.pack(game, new))
            for was, new in changes
        },
        "pools": {
            name: added
            for name in {**before.pools, **after.pools}
            if (added := after.pools.get(name, 0) - before.pools.get(name, 0))
        },
    }
    return to_json(rest).decode()[1:]


async def newest(sql: Sql, encounter: int, count: int) -> dict[int, Snapshot]:
    """By log entry, newest first."""
    rows = await sql.rows(_NEWEST, encounter, count)
    return {row["entry"]: documents.load(Snapshot, row["doc"]) for row in rows}


async def to_merge(sql: Sql, encounter: int, count: int) -> dict[int, Snapshot]:
    """As `newest`, without what `merged` would drop, which can be millions of objects."""
    found, seen = dict[int, Snapshot](), set[int]()
    for entry, doc in reversed(await sql.rows(_NEWEST, encounter, count)):
        snapshot = documents.load(Snapshot, doc)
        fighters = {i: each for i, each in snapshot.fighters.items() if i not in seen}
        found[entry] = snapshot.but(fighters=fighters, header={} if found else snapshot.header)
        seen.update(fighters)
    return dict(reversed(found.items()))


async def drop(sql: Sql, encounter: int, from_entry: int = 0) -> None:
    await sql.run("DELETE FROM snapshots WHERE encounter = ? AND entry >= ?", encounter, from_entry)


async def drop_all(sql: Sql, campaign: int) -> None:
    await sql.run(
        "DELETE FROM snapshots WHERE encounter IN (SELECT id FROM encounters WHERE campaign = ?)",
        campaign,
    )
