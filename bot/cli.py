"""The `firefight` command."""

import argparse
import asyncio
import io
import json
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import discord

from bot import doctor, forgetting, settings, sheet
from bot.lock import only_bot
from bot.run import run
from bot.settings import Settings, SettingsError
from engine.core import model
from engine.services import Engine, StoreError, back_up, restore
from engine.systems import keys

NEEDS_EXTRA = (
    "`firefight play` and `forecast` need the play extra. In the project's folder, run "
    "`make play`, or `pip install '.[play]'`; with a wheel, "
    "`pip install 'THE_FILE.whl[play]'`."
)


def _id(kind: str, text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and int(text) < 2**63):
        raise argparse.ArgumentTypeError(
            f"{text!r} is no {kind} id; use Discord's Copy {kind.title()} ID"
        )
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="firefight",
        description="A Discord bot that runs tabletop combat. Without a command, it runs the bot.",
    )
    parser.add_argument("--version", action="version", version=version("firefight"))
    commands = parser.add_subparsers(dest="command")
    play = commands.add_parser("play", help="try it on a simulated Discord, without a token")
    play.add_argument("--script", metavar="FILE", help="play a text file (- is standard input)")
    play.add_argument("--json", action="store_true", help="print a line of JSON for each step")
    play.add_argument("--seed", type=int, metavar="N", help="make the dice repeatable")
    games = keys()
    play.add_argument("--system", choices=games, help=f"the sample fight's game ({games[0]})")
    play.add_argument("--no-browser", action="store_true", help="only print the address")
    foresee = commands.add_parser("forecast", help="play a script, then forecast its open fight")
    foresee.add_argument("script", metavar="SCRIPT", help="a text file (- is standard input)")
    foresee.add_argument("--fights", type=int, default=1000, metavar="N", help="how many (1000)")
    foresee.add_argument("--seed", type=int, default=0, metavar="N", help="for other dice (0)")
    foresee.add_argument(
        "--seconds", type=float, default=600, metavar="S", help="stop after this long (600)"
    )
    foresee.add_argument("--json", action="store_true", help="print the shares as JSON")
    show = commands.add_parser("show", help="print a channel's fight from the database, as JSON")
    show.add_argument("channel", type=partial(_id, "channel"), metavar="CHANNEL_ID")
    read = commands.add_parser("sheet", help="show what an import understands of a file")
    read.add_argument("file", metavar="FILE", help="a character's file (- is standard input)")
    read.add_argument("--system", metavar="S", help="the game that it must be for")
    read.add_argument(
        "--compendium",
        action="append",
        default=[],
        metavar="LIST",
        help="read it as a campaign with this list of gear would; may be repeated",
    )
    read.add_argument("--json", action="store_true", help="print a list, an object a character")
    backup = commands.add_parser("backup", help="copy the database, even while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE", help="the copy; it must not exist yet")
    restoring = commands.add_parser("restore", help="go back to a backup, with the bot stopped")
    restoring.add_argument("file", type=Path, metavar="FILE", help="the backup; it stays as it is")
    commands.add_parser("doctor", help="check the set-up, and say what to do about any fault")
    forget = commands.add_parser("forget", help="erase one server's data, with the bot stopped")
    forget.add_argument("server", type=partial(_id, "server"), metavar="SERVER_ID")
    forget.add_argument("--yes", action="store_true", help="do not ask first")
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    args = parser.parse_args(argv)
    if args.command == "play" and args.json and not args.script:
        parser.error("--json goes with --script")
    if args.command == "play" and args.system and args.script:
        parser.error("--system picks a sample fight; a script starts its own")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    # The bot has no voice, so the libraries for it are not missing.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    model.speed_up()
    try:
        return asyncio.run(_dispatch(args))
    except (SettingsError, StoreError) as error:
        print(error, file=sys.stderr)
        return 1
    except (KeyboardInterrupt, BrokenPipeError):
        return 0


async def _dispatch(args: argparse.Namespace) -> int:
    if args.command in ("play", "forecast"):
        return await _play(args)
    if args.command == "sheet":
        return sheet.show(args.file, args.system, as_json=args.json, lists=args.compendium)
    if args.command == "doctor":
        return await doctor.examine()
    if args.command == "forget":
        return await forgetting.forget(_existing(), args.server, sure=args.yes)
    if args.command == "show":
        async with _reading() as engine:
            print(json.dumps(await engine.state(args.channel), indent=2))
    elif args.command == "backup":
        await back_up(_existing().database, args.file)
        print(f"Copied the database to {args.file}.")
    elif args.command == "restore":
        await _restore(args.file)
    else:
        await run(settings.load())
    return 0


async def _play(args: argparse.Namespace) -> int:
    if find_spec("simcord") is None:
        raise SettingsError(NEEDS_EXTRA)
    from bot.play import browser, forecasting, runner

    if args.command == "forecast":
        return await forecasting.forecast_file(
            args.script, fights=args.fights, seed=args.seed, seconds=args.seconds, as_json=args.json
        )
    if args.script:
        return await runner.play_file(args.script, as_json=args.json, seed=args.seed)
    await browser.serve(
        seed=args.seed, open_browser=not args.no_browser, game=args.system or keys()[0]
    )
    return 0


async def _restore(backup: Path) -> None:
    database = settings.load().database
    with only_bot(database):
        aside = await restore(backup, database)
    print(
        f"Restored {backup} as {database}." + (f" What was there is now {aside}." if aside else "")
    )


def _existing() -> Settings:
    """Return the settings, if their database exists."""
    chosen = settings.load()
    if not (path := chosen.database).is_file():
        raise StoreError(f"There is no database at {path}. Set FIREFIGHT_DATABASE to its file.")
    return chosen


@asynccontextmanager
async def _reading() -> AsyncIterator[Engine]:
    engine = await Engine.open(_existing().database, read_only=True)
    try:
        yield engine
    finally:
        await engine.close()
