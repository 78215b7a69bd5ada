"""`firefight doctor`: check what the bot needs, and say what to do. It changes nothing."""

import asyncio
import os
import platform
import sqlite3
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path

import discord

from bot import logs, settings
from bot.backups import DAY, Backups
from bot.connecting import CUT_OFF, check_token, explain
from bot.permissions import invite_link
from bot.settings import Settings, SettingsError
from engine.core.text import plural
from engine.services import StoreError, check_sqlite, is_outdated, verify

__all__ = ["examine"]

_PATIENCE = 20
_RESTORE = "Stop the bot, and use `firefight restore` with the newest good backup."


class _Advice(Exception):
    """The bot will run, but its host should know this."""


async def examine() -> int:
    """Print a line for each check, and return 1 if any found a problem."""
    print(f"ok       Python {platform.python_version()}")
    sound = [await _report("SQLite", _sqlite)]
    try:
        chosen = settings.load()
    except SettingsError as error:
        print(f"PROBLEM  Settings: {error}")
        return 1
    checks = {"Settings": _settings, "Database": _database, "Backups": _backups, "Token": _token}
    for name, check in checks.items():
        sound.append(await _report(name, check, chosen))
    print("\nFirefight is ready to run." if all(sound) else "\nMend each PROBLEM, then ask again.")
    return 0 if all(sound) else 1


async def _report(name: str, check: Callable[..., Awaitable[str]], *arguments: object) -> bool:
    try:
        print(f"ok       {name}: {await check(*arguments)}")
    except _Advice as advice:
        print(f"note     {name}: {advice}")
    except (SettingsError, StoreError, OSError) as error:
        print(f"PROBLEM  {name}: {error}")
        return False
    return True


async def _sqlite() -> str:
    check_sqlite()
    return f"{sqlite3.sqlite_version}, with FTS5"


def _check_writable(path: Path, setting: str, *, made_with_parents: bool = False) -> None:
    if path.is_dir():
        raise SettingsError(f"{path} is a folder, and {setting} must name a file.")
    folder = path.resolve().parent
    while made_with_parents and not folder.exists():
        folder = folder.parent
    writable = folder.is_dir() and os.access(path if path.exists() else folder, os.W_OK)
    if not writable:
        raise SettingsError(f"{path} cannot be written. Check its folder, or change {setting}.")


async def _settings(chosen: Settings) -> str:
    if chosen.log:
        _check_writable(chosen.log, "FIREFIGHT_LOG")
    if strays := settings.unknown_names():
        raise _Advice(f"Firefight has no setting {', '.join(strays)}. Check the spelling.")
    return "all are understood"


def _is_empty(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


async def _database(chosen: Settings) -> str:
    path = chosen.database
    _check_writable(path, "FIREFIGHT_DATABASE")
    if await asyncio.to_thread(_is_empty, path):
        folder = chosen.backup_folder
        if copies := Backups(path, folder).existing() if folder else {}:
            raise StoreError(
                f"{path} is missing or empty, though it has backups. To get it back, use "
                f"`firefight restore {copies[max(copies)]}`."
            )
        raise _Advice(f"There is none at {path} yet. The bot makes one when it starts.")
    try:
        await verify(path)
    except StoreError as error:
        raise StoreError(f"{error} {_RESTORE}" if "damaged" in str(error) else error) from error
    if await is_outdated(path):
        return f"{path} is whole, and will be upgraded when the bot starts"
    return f"{path} is whole"


async def _backups(chosen: Settings) -> str:
    if (folder := chosen.backup_folder) is None:
        raise _Advice("They are off. Unset FIREFIGHT_BACKUPS, or use `firefight backup` yourself.")
    _check_writable(folder / "a backup", "FIREFIGHT_BACKUPS", made_with_parents=True)
    if not (copies := Backups(chosen.database, folder).existing()):
        raise _Advice(f"There is none in {folder} yet. The bot makes one when it starts.")
    newest = max(copies)
    try:
        await verify(copies[newest])
    except StoreError as error:
        raise StoreError(f"Delete {copies[newest]}, and restart the bot. {error}") from error
    if (age := datetime.now(UTC) - newest) > 2 * DAY:
        raise _Advice(f"The newest is {age.days} days old. If the bot has been on, read its log.")
    return f"{plural(len(copies), 'copy', 'copies')} in {folder}, and the newest is whole"


async def _token(chosen: Settings) -> str:
    """Ask Discord whose the token is. That opens no gateway session, so it is safe at any time."""
    check_token(chosen.token)
    try:
        async with asyncio.timeout(_PATIENCE), discord.Client(intents=discord.Intents()) as client:
            await client.login(chosen.token)
            application = client.application
    except CUT_OFF as error:
        raise SettingsError(logs.redact(explain(error), chosen.token)) from error
    assert application is not None
    if application.bot_public:
        raise _Advice(
            "It works, but anyone can invite this bot. In Discord's portal, set Install Link to "
            "None on the Installation page, and then turn Public Bot off on the Bot page."
        )
    return f"it is {application.name}'s. Invite the bot with {invite_link(application.id)}"
