"""A campaign's characters."""

from collections.abc import Iterable
from typing import Generic

from engine.core.campaign import Character
from engine.core.encounter import Effect, F
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.model import Frozen
from engine.store import documents
from engine.store.documents import Document
from engine.store.sql import Sql


class StoredCharacter(Frozen, Generic[F]):
    fighter: F
    encounter: int
    fighting_in: int | None
    effects: tuple[Effect, ...] = ()


def _model(game: AnyGame) -> type[StoredCharacter[Fighter]]:
    return StoredCharacter[game.fighter_type]  # type: ignore[name-defined]


def _stored(game: AnyGame, character: Character) -> Frozen:
    return _model(game)(
        fighter=character.fighter,
        encounter=character.encounter,
        fighting_in=character.fighting_in,
        effects=character.effects,
    )


def _character(character_id: int, stored: StoredCharacter[Fighter]) -> Character:
    return Character(
        character_id, stored.fighter, stored.encounter, stored.fighting_in, stored.effects
    )


def pack(game: AnyGame, character: Character) -> Document:
    return documents.pack(_stored(game, character))


def unpack(game: AnyGame, character_id: int, document: Document) -> Character:
    return _character(character_id, documents.unpack(_model(game), document))


async def of_campaign(sql: Sql, campaign: int, game: AnyGame) -> dict[int, Character]:
    """The most recently played come first."""
    rows = await sql.rows(
        "SELECT id, doc FROM characters WHERE campaign = ? AND game = ?", campaign, game.key
    )
    found = [_character(row["id"], documents.load(_model(game), row["doc"])) for row in rows]
    return {c.id: c for c in sorted(found, key=lambda c: (-c.encounter, -c.id))}


async def games(sql: Sql, campaign: int) -> set[str]:
    """Return the keys of the games that the campaign has characters of."""
    rows = await sql.rows("SELECT DISTINCT game FROM characters WHERE campaign = ?", campaign)
    return {row[0] for row in rows}


async def next_id(sql: Sql) -> int:
    row = await sql.row("SELECT seq FROM sqlite_sequence WHERE name = 'characters'")
    return int(row["seq"]) + 1 if row else 1


async def save(
    sql: Sql, guild: int, campaign: int, game: AnyGame, characters: Iterable[Character]
) -> None:
    await sql.run_many(
        "INSERT INTO characters VALUES (?, ?, ?, ?, ?) "
        "ON CONFLICT (id) DO UPDATE SET doc = excluded.doc",
        ((c.id, guild, campaign, game.key, documents.dump(_stored(game, c))) for c in characters),
    )


async def delete(sql: Sql, character_ids: Iterable[int]) -> None:
    await sql.run_many("DELETE FROM characters WHERE id = ?", ((i,) for i in character_ids))
