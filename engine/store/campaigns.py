"""Campaigns, and the channels that belong to them."""

from engine.core.campaign import Campaign, Settings
from engine.store import documents
from engine.store.sql import Sql


async def create(sql: Sql, guild: int, channel: int, settings: Settings) -> Campaign:
    campaign = await sql.insert(
        "INSERT INTO campaigns (guild, doc) VALUES (?, ?)", guild, documents.dump(settings)
    )
    await bind(sql, guild, channel, campaign)
    return Campaign(campaign, settings)


async def of_guild(sql: Sql, guild: int) -> list[Campaign]:
    rows = await sql.rows("SELECT id, doc FROM campaigns WHERE guild = ?", guild)
    return [Campaign(row["id"], documents.load(Settings, row["doc"])) for row in rows]


async def bind(sql: Sql, guild: int, channel: int, campaign: int) -> None:
    """The campaign takes over the rolls that were made in the channel while it had none."""
    await sql.run("INSERT OR REPLACE INTO channels VALUES (?, ?, ?)", guild, channel, campaign)
    await sql.run(
        "UPDATE log SET campaign = ? WHERE guild = ? AND home = ? AND campaign IS NULL",
        campaign,
        guild,
        channel,
    )


async def save(sql: Sql, campaign: Campaign) -> None:
    doc = documents.dump(campaign.settings)
    await sql.run("UPDATE campaigns SET doc = ? WHERE id = ?", doc, campaign.id)


async def is_being_erased(sql: Sql, campaign: int) -> bool:
    return await sql.row("SELECT 1 FROM campaigns WHERE id = ? AND guild > 0", campaign) is None
