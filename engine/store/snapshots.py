"""What each step replaced, so that undo can put it back."""

from collections.abc import Iterable, Sequence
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
from engine.store.sql import Sql, zipped
from engine.systems import game_of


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


def push(
    sql: Sql,
    entry: int,
    before: AnyEncounter,
    after: AnyEncounter,
    changed: Iterable[int],
    changes: Sequence[CharacterChange],
) -> None:
    """A `Snapshot`, with its largest parts written straight to JSON."""
    game, old = game_of(before.system), before.fighters
    fighters = (f'"{i}":{documents.dump(old[i]) if i in old else "null"}' for i in changed)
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
    header = documents.dump(encounters.header(before))
    data = f'{{"header":{header},"fighters":{{{",".join(fighters)}}},{to_json(rest).decode()[1:]}'
    sql.later(
        "INSERT INTO snapshots VALUES (?, ?, ?)", before.id, entry, zipped(documents.wrap(data))
    )
    sql.later(
        "DELETE FROM snapshots WHERE encounter = ?1 AND entry <= (SELECT entry FROM snapshots "
        "WHERE encounter = ?1 ORDER BY entry DESC LIMIT 1 OFFSET ?2)",
        before.id,
        UNDO_DEPTH,
    )


async def newest(sql: Sql, encounter: int, count: int) -> dict[int, Snapshot]:
    """By log entry, newest first."""
    rows = await sql.rows(
        "SELECT entry, doc FROM snapshots WHERE encounter = ? ORDER BY entry DESC LIMIT ?",
        encounter,
        count,
    )
    return {row["entry"]: documents.load(Snapshot, row["doc"]) for row in rows}


async def drop(sql: Sql, encounter: int, from_entry: int = 0) -> None:
    await sql.run("DELETE FROM snapshots WHERE encounter = ? AND entry >= ?", encounter, from_entry)


async def drop_all(sql: Sql, campaign: int) -> None:
    await sql.run(
        "DELETE FROM snapshots WHERE encounter IN (SELECT id FROM encounters WHERE campaign = ?)",
        campaign,
    )
