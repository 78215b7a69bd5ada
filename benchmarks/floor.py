"""A bare discord.py bot, written the usual way: one durable commit and one embed a command."""

import asyncio
import os

import aiosqlite
import discord
from discord import app_commands


async def serve() -> None:
    client = discord.Client(intents=discord.Intents(guilds=True), max_messages=None)
    tree = app_commands.CommandTree(client)
    async with aiosqlite.connect(os.environ["FIREFIGHT_DATABASE"], isolation_level=None) as sql:
        await sql.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "CREATE TABLE log (interaction INTEGER PRIMARY KEY, text TEXT);"
        )

        async def reply(interaction: discord.Interaction, text: str) -> None:
            await sql.execute_fetchall("INSERT INTO log VALUES (?, ?)", (interaction.id, text))
            await interaction.response.send_message(embed=discord.Embed(description=text))

        @tree.command()
        @app_commands.rename(actor="as")
        async def attack(interaction: discord.Interaction, target: str, actor: str) -> None:
            await reply(interaction, f"{actor} shoots {target}")

        @tree.command(name="pass")
        async def pass_turn(interaction: discord.Interaction) -> None:
            await reply(interaction, "The next fighter is up")

        await client.start(os.environ["DISCORD_TOKEN"])


def main() -> int:
    asyncio.run(serve())
    return 0
