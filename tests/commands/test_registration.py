import re

import discord
import pytest
from jsonschema import ValidationError
from simcord import HttpLogEntry

from tests.discord_limits import check_request, needs_schema

CONTRACT = {
    "init start": "system name",
    "init join": "character stats",
    "init add": "name stats count group side hidden",
    "init roll": "surprised",
    "init set": "who field value",
    "init show": "",
    "init remove": "who",
    "init reveal": "who",
    "init end": "",
    "attack": "target weapon mode rounds range pool mods times as",
    "soak": "pool mods as",
    "damage": "target amount resist armor location",
    "pass": "to",
    "action": "name target as",
    "heal": "target amount method time",
    "spend": "what",
    "cast": "spell target force pool drain_pool",
    **dict.fromkeys(
        ("effect add", "effect remove", "contest start", "contest roll", "contest end"), ""
    ),
    "declare": "orders as",
    "status": "who",
    "roll": "what tn pool mods vs private as",
    "odds": "target weapon mode rounds range pool mods times as what tn vs",
    "screen": "",
    "undo": "steps",
    **{
        f"character {verb}": ""
        for verb in ("create", "import", "edit", "show", "list", "export", "delete")
    },
    **{f"campaign {verb}": "" for verb in ("create", "use", "export", "delete")},
    **{f"log {verb}": "" for verb in ("show", "recap", "export")},
    "log search": "text",
    "log note": "text",
    "campaign rules": "rule value",
    "campaign gm": "user remove",
    "help": "",
}


def syncs(server):
    return [r for r in server.env.http_requests if r.method == "PUT" and "commands" in r.path]


def characters(node):
    own = len(node["name"]) + len(str(node.get("description", node.get("value"))))
    return own + sum(map(characters, (*node.get("options", ()), *node.get("choices", ()))))


def check_options(node):
    assert re.fullmatch(r"[a-z_]{1,32}", node["name"])
    assert 1 < len(node["description"]) <= 100
    options = node.get("options", [])
    required = [option.get("required", False) for option in options]
    assert len(options) <= 25
    assert required == sorted(required, reverse=True)
    for option in options:
        check_options(option)


async def test_the_public_names_are_all_there(server):
    tree = server.simulator.bot.tree.walk_commands()
    commands = {c.qualified_name: c for c in tree if isinstance(c, discord.app_commands.Command)}
    for name, options in CONTRACT.items():
        assert set(options.split()) <= {option.display_name for option in commands[name].parameters}


async def test_registration_keeps_discords_limits(server):
    [sync] = syncs(server)
    for command in sync.json:
        check_options(command)
        assert characters(command) <= 8000


async def test_no_privileged_intent_is_asked_for(server):
    assert server.simulator.bot.intents == discord.Intents(guilds=True)


async def test_unchanged_commands_are_not_synced_again(server):
    await server.restart()
    assert len(syncs(server)) == 1
    assert (await server("ann: /help")).ok


@needs_schema
async def test_requests_are_held_to_discords_schema(duel):
    for request in duel.env.http_requests:
        check_request(request)
    too_long = HttpLogEntry("POST", "/channels/1/messages", {}, {"content": "x" * 4001}, None)
    with pytest.raises(ValidationError):
        check_request(too_long)


async def test_commands_are_for_servers_that_installed_the_bot(server):
    [sync] = syncs(server)
    assert {(*c["contexts"], "and", *c["integration_types"]) for c in sync.json} == {(0, "and", 0)}


async def test_every_text_option_states_its_length(server):
    def options(node):
        for option in node.get("options", ()):
            yield from (option, *options(option))

    [sync] = syncs(server)
    typed = [o for c in sync.json for o in options(c) if o["type"] == 3 and not o.get("choices")]
    assert {option.get("max_length") for option in typed} == {4000, 6000}
