"""Discord's objects, with the fields that discord.py reads."""

from collections.abc import Mapping

from benchmarks.standin.world import APPLICATION, Channel, Json, snowflake

COMMAND, COMPONENT, AUTOCOMPLETE = 2, 3, 4
_OPTION_TYPES = {str: 3, int: 4, bool: 5}
_LONG_AGO = "2020-01-01T00:00:00+00:00"


def user(number: int) -> Json:
    return {"id": str(number), "username": f"user{number}", "discriminator": "0", "avatar": None}


def application() -> Json:
    return {
        "id": str(APPLICATION),
        "name": "Firefight",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
    }


def guild(number: int) -> Json:
    return {"id": str(number), "name": "Table", "member_count": 1}


def message(channel: Channel, sent: Json) -> Json:
    return {
        "id": str(snowflake(channel.backdate)),
        "channel_id": str(channel.id),
        "author": user(APPLICATION),
        "type": 0,
        "content": sent.get("content") or "",
        "embeds": sent.get("embeds") or [],
        "components": sent.get("components") or [],
        "flags": sent.get("flags") or 0,
        "pinned": False,
    }


def command(name: str, options: Mapping[str, object], focused: str | None = None) -> Json:
    given: list[Json] = [
        {"name": key, "type": _OPTION_TYPES[type(value)], "value": value, "focused": key == focused}
        for key, value in options.items()
    ]
    top, _, sub = name.partition(" ")
    if sub:
        given = [{"name": sub, "type": 1, "options": given}]
    return {"id": "1", "name": top, "type": 1, "options": given}


def button(shown: Json, label: str) -> Json:
    buttons = (item for row in shown["components"] for item in row["components"])
    [found] = [item for item in buttons if label in item.get("label", "")]
    return {"custom_id": found["custom_id"], "component_type": 2}


def interaction(number: int, kind: int, channel: Channel, member: int, data: Json) -> Json:
    return {
        "id": str(number),
        "application_id": str(APPLICATION),
        "type": kind,
        "token": f"interaction-token-{number}",
        "version": 1,
        "guild_id": str(channel.guild),
        "channel": channel_of(channel),
        "member": {"user": user(member), "roles": [], "flags": 0, "permissions": "0"},
        "app_permissions": str(channel.permissions.value),
        "attachment_size_limit": 10 * 2**20,
        "data": data,
    }


def channel_of(channel: Channel) -> Json:
    common = {"id": str(channel.id), "guild_id": str(channel.guild), "name": "combat"}
    if channel.voice:
        return common | {"type": 2, "position": 0, "bitrate": 64000, "user_limit": 0}
    if channel.parent is None:
        return common | {"type": 0, "position": 0}
    return common | {
        "type": 11,
        "parent_id": str(channel.parent),
        "owner_id": "1",
        "message_count": 0,
        "member_count": 0,
        "thread_metadata": {
            "archived": channel.archived,
            "auto_archive_duration": 60,
            "archive_timestamp": _LONG_AGO,
        },
    }
