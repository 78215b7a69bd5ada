import asyncio
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import aiohttp
import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot import settings
from bot.run import run
from bot.settings import Settings, SettingsError
from bot.stalls import StallWatch

ROOT = Path(__file__).parents[2]


def test_without_a_token_it_gives_instructions(firefight, tmp_path):
    code, _, err = firefight()
    assert (code, "Traceback" in err, list(tmp_path.iterdir())) == (1, False, [])
    assert "DISCORD_TOKEN=" in err
    assert "firefight play" in err


async def test_a_wrong_token_gets_instructions(tmp_path, monkeypatch):
    async def unauthorized(_):
        return web.json_response({"message": "401: Unauthorized", "code": 0}, status=401)

    app = web.Application()
    app.router.add_get("/users/@me", unauthorized)
    async with TestServer(app, host="127.0.0.1") as stand_in:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{stand_in.port}")
        with pytest.raises(SettingsError, match="did not accept DISCORD_TOKEN") as error:
            await run(Settings(token="not.the.token", database=tmp_path / "a.db"))
    assert "not.the.token" not in str(error.value)


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("DISCORD_TOKEN", "FIREFIGHT_DATABASE", "FIREFIGHT_TRACKER_DELAY"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / ".env"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "line", ["DISCORD_TOKEN=a.b-c", "discord_token = “a.b-c” ", 'DISCORD_TOKEN="Bot a.b-c"']
)
def test_the_env_file_as_people_save_it(dotenv, line, encoding):
    dotenv.write_bytes(f"{line}\r\n\r\nFIREFIGHT_DATABASE=é.db\r\n".encode(encoding))
    assert settings.load() == Settings(token="a.b-c", database=Path("é.db"))


def test_the_environment_outranks_the_file(dotenv, monkeypatch):
    dotenv.write_text("DISCORD_TOKEN=file")
    monkeypatch.setenv("DISCORD_TOKEN", "environment")
    assert settings.load().token == "environment"


def test_a_bad_delay_is_named(dotenv):
    dotenv.write_text("FIREFIGHT_TRACKER_DELAY=soon")
    with pytest.raises(SettingsError, match="FIREFIGHT_TRACKER_DELAY"):
        settings.load()


def test_show_prints_the_state_while_the_database_is_in_use(firefight, t):
    t.duel()("gm: /damage target:Tank amount:3")
    code, out, _ = firefight("show", "100", FIREFIGHT_DATABASE=str(t.path))
    assert (code, json.loads(out)) == (0, t.state)
    assert firefight("show", "5", FIREFIGHT_DATABASE=str(t.path))[:2] == (0, "null\n")


def test_show_makes_no_database(firefight, tmp_path):
    code, _, err = firefight("show", "100")
    assert (code, "FIREFIGHT_DATABASE" in err, list(tmp_path.iterdir())) == (1, True, [])


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
async def test_play_serves_a_page_on_loopback_and_stops_cleanly(tmp_path):
    command = (sys.executable, "-m", "bot", "play", "--no-browser")
    process = await asyncio.create_subprocess_exec(*command, stdout=subprocess.PIPE, cwd=tmp_path)
    try:
        printed = await asyncio.wait_for(process.stdout.readuntil(b"Ctrl+C"), 120)
        [url] = [word for word in printed.decode().split() if word.startswith("http://127.0.0.1:")]
        async with aiohttp.ClientSession() as session, session.get(url) as page:
            assert "Viewing as" in await page.text()
    finally:
        process.send_signal(signal.SIGINT)
    assert await process.wait() == 0


def test_a_wheel_holds_everything_and_plays_from_another_folder(firefight, tmp_path):
    """It is built from just what the Dockerfile is given."""
    source, rules = tmp_path / "source", (ROOT / ".dockerignore").read_text().splitlines()
    given = [rule[1:] for rule in rules if rule.startswith("!")]
    for package in (name for name in given if (ROOT / name).is_dir()):
        shutil.copytree(
            ROOT / package, source / package, ignore=shutil.ignore_patterns("__pycache__")
        )
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in (name for name in given if (ROOT / name).is_file()):
        shutil.copy(ROOT / name, source)
    build = [
        sys.executable,
        "-m",
        "build",
        "--wheel",
        "--no-isolation",
        "--outdir",
        tmp_path,
        source,
    ]
    subprocess.run(build, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert wanted <= set(wheel.namelist())
        wheel.extractall(tmp_path / "site")
    script = b"gm: /init start system:sr2\ngm: /init add name:Guard"
    code, out, _ = firefight(
        "play", "--script", "-", stdin=script, PYTHONPATH=str(tmp_path / "site")
    )
    assert (code, "Guard joins" in out) == (0, True)


def test_the_image_runs_without_root_and_keeps_its_data_in_a_volume():
    lines = (ROOT / "Dockerfile").read_text().splitlines()
    steps = dict(line.split(" ", 1) for line in lines if line[:1].isupper())
    compose, rules = ((ROOT / name).read_text() for name in ("compose.yaml", ".dockerignore"))
    assert steps["USER"] != "root"
    assert f"-o {steps['USER']} {steps['WORKDIR']}" in steps["RUN"], "the user owns the folder"
    assert steps["VOLUME"] == steps["WORKDIR"]
    assert f"- data:{steps['VOLUME']}\n" in compose
    assert steps["ENTRYPOINT"] == '["firefight"]', "in this form, the bot itself gets SIGTERM"
    assert ("\n*\n" in rules, ".env" in rules) == (True, False)


def test_what_is_read_just_after_a_stall_is_dated_from_its_start():
    times = iter([0, 0.1, 5, 5.05, 5.2])
    watch = StallWatch(lambda: next(times))
    assert [watch.arrival() for _ in range(4)] == [0.1, 0.1, 0.1, 5.2]


def test_a_script_is_forecast(firefight):
    script = b"gm: /init start system:sr4\nann: /init join\ngm: /init add name:Guard count:2\n"
    args = ("forecast", "-", "--fights", "30", "--seed", "4")
    code, out, _ = firefight(*args, "--json", stdin=script)
    facts = json.loads(out)
    assert (code, facts["fights"], list(facts["fighters"])) == (0, 30, ["ann"])
    assert facts["players_win"] + facts["opponents_win"] + facts["undecided"] == pytest.approx(1)
    assert f"{facts['players_win']:.0%}" in firefight(*args, stdin=script)[1]
    code, _, err = firefight(*args, stdin=b"gm: /init start system:sr4\n")
    assert (code, "No opponent is standing" in err) == (1, True)
