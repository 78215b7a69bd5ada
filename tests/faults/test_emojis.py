"""Uploading the dice as emojis: once, in the background, and whatever Discord answers."""

import logging
from pathlib import Path

import discord
import pytest

from benchmarks.standin.limits import Limits
from benchmarks.standin.process import until
from benchmarks.standin.responses import error, too_many
from benchmarks.standin.server import StandIn
from benchmarks.standin.world import HOST, TOKEN
from bot import emojis
from engine.core.cards import icon
from engine.render.emojis import register, with_emojis
from engine.systems.genesys.icons import icons

UPLOAD = "POST /applications/*/emojis"
NAMES = [each.name for each in icons()]


class Ready(discord.Client):
    async def wait_until_ready(self):
        """Do without the gateway."""


@pytest.fixture
async def application(monkeypatch):
    monkeypatch.setattr(emojis, "PAUSE", 0)
    monkeypatch.setattr(emojis, "RETRIES", (0, 0))
    async with StandIn.running(Limits(a_second=1000)) as stand_in:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://{HOST}:{stand_in.port}")
        async with Ready(intents=discord.Intents(guilds=True)) as client:
            await client.login(TOKEN)
            yield stand_in, client
    register(())


def has(stand_in, names):
    stand_in.rest.emojis += [{"id": str(n), "name": name} for n, name in enumerate(names, 1)]


async def test_they_are_uploaded_once(application):
    stand_in, client = application
    for _ in range(2):
        await emojis.upload(client)
    assert [each["name"] for each in stand_in.rest.emojis] == NAMES
    assert stand_in.served(f"{UPLOAD} *") == 53
    assert with_emojis(icon("✓")) == f"<:{NAMES[0]}:{stand_in.rest.emojis[0]['id']}>"


async def test_only_a_changed_picture_is_uploaded_and_the_old_one_stays(application):
    stand_in, client = application
    has(stand_in, ["success_000000", *NAMES[1:]])
    await emojis.upload(client)
    assert stand_in.served(f"{UPLOAD} *") == 1
    assert len(stand_in.rest.emojis) == 54
    assert with_emojis(icon("✓")).startswith(f"<:{NAMES[0]}:")


@pytest.mark.parametrize("pattern", [UPLOAD, "GET /applications/*/emojis"])
@pytest.mark.parametrize(("status", "code"), [(400, 30008), (403, 50001), (404, 0)])
async def test_a_refusal_is_not_repeated_and_leaves_unicode(
    application, caplog, pattern, status, code
):
    stand_in, client = application
    has(stand_in, NAMES[:-1])
    refusal = stand_in.fail(pattern, lambda _: error(status, code))
    await emojis.upload(client)
    assert (refusal.hits, with_emojis(icon("✓"))) == (1, "✓")
    assert [each.levelno for each in caplog.records if each.name == "bot.emojis"] == [
        logging.WARNING
    ]


@pytest.mark.parametrize("failure", [lambda _: error(503), lambda _: too_many(0.01)])
async def test_a_passing_failure_is_outlasted(application, failure):
    stand_in, client = application
    has(stand_in, NAMES[2:])
    stand_in.fail(UPLOAD, failure, times=2)
    await emojis.upload(client)
    assert stand_in.served(f"{UPLOAD} 201") == 2
    assert with_emojis(icon("✓")).startswith("<:success_")


async def test_the_bot_plays_while_it_uploads_and_then_uses_them(host):
    has(host.discord, NAMES[1:])
    held = host.discord.hold(UPLOAD)
    await host.start()
    await until(lambda: held.hits)
    channel = host.channel()
    await host.say(channel, "init start", system="genesys")
    assert "🟨" in (await host.say(channel, "roll", what="y")).public
    held.lift()
    await until(lambda: "Uploaded 1 of the 53 emojis" in host.bot.output)
    assert "<:yellow_" in (await host.say(channel, "roll", what="y")).public
    assert await host.bot.stop() == 0


async def test_a_later_start_uploads_nothing_and_loads_no_library_for_it(host):
    has(host.discord, NAMES)
    await host.start()
    await until(lambda: host.discord.served("GET /applications/*/emojis 200"))
    await host.say(host.channel(), "init start", system="genesys")
    loaded = Path(f"/proc/{host.bot.pid}/maps").read_text()  # noqa: ASYNC240
    assert host.discord.served(f"{UPLOAD} *") == 0
    assert ("/PIL/" in loaded, "/markupsafe/" in loaded) == (False, False)
