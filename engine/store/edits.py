"""Open edit forms, and edits that wait for their Save button."""

from engine.core.model import Frozen
from engine.store import documents
from engine.store.sql import Sql


class Edit(Frozen):
    ticket: int
    kind: str
    """With `ticket`, which sheet it is."""
    base: tuple[str, ...]
    """The sheet's entries as the user was last shown them."""
    text: str = ""
    """What they want it to be, once the form has come back."""


async def hold(sql: Sql, campaign: int, user: int, edit: Edit) -> int:
    """Keep an edit in place of the user's last one, and return its id."""
    statement = "INSERT OR REPLACE INTO edits (campaign, user, doc) VALUES (?, ?, ?)"
    return await sql.insert(statement, campaign, user, documents.dump(edit))


async def get(sql: Sql, edit_id: int, campaign: int, user: int) -> Edit | None:
    query = "SELECT doc FROM edits WHERE id = ? AND campaign = ? AND user = ?"
    row = await sql.row(query, edit_id, campaign, user)
    return documents.load(Edit, row["doc"]) if row else None


async def drop(sql: Sql, edit_id: int, user: int) -> None:
    await sql.run("DELETE FROM edits WHERE id = ? AND user = ?", edit_id, user)
