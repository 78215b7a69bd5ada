"""`/campaign export`, read a page at a time and written off the event loop."""

import asyncio
from sqlite3 import Row

from engine.core.cards import Card, Reply
from engine.core.errors import RuleError
from engine.render import exports
from engine.render.parts import LineParts
from engine.services import access
from engine.services.history import readers
from engine.services.library import lookup
from engine.store import campaigns, custody
from engine.table import CommandContext


async def of_campaign(scene: CommandContext) -> Reply:
    access.check_gm(scene, "export the campaign")
    campaign = access.campaign_of(scene)
    places, user = (await readers.reader(scene)).places, scene.call.user

    def may_read(row: Row) -> bool:
        """Leave out what was private before there was a campaign, which no GM may read."""
        seen = row["user"] == user or (row["for_table"] and row["place"] in places)
        return bool(seen or not row["before_campaign"])

    data, sheets = LineParts(exports.MAX_BYTES), LineParts(exports.MAX_BYTES)
    async for table, rows in custody.pages(scene.sql, campaign.id):
        allowed = list(filter(may_read, rows)) if table == "log" else rows
        await asyncio.to_thread(data.add, custody.as_json_lines({table: allowed}))
    if await campaigns.is_being_erased(scene.sql, campaign.id):
        raise RuleError("The campaign was deleted before its export was complete.")
    items = await lookup.everything(scene)
    await asyncio.to_thread(sheets.add, (text for item in items for text in lookup.exported(item)))
    lines = (
        "It holds secrets, and players' ids.",
        "`/campaign import` restores it from the `jsonl` file, or from each of its parts in turn.",
    )
    rows_files = await asyncio.to_thread(data.files, campaign.name, "jsonl", numbered=True)
    files = rows_files + sheets.files(f"{campaign.name} sheets", "txt")
    return Reply(private=(Card(title=f"All of {campaign.name}", lines=lines),), files=files)
