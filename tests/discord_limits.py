"""Discord's limits and request schema, stated apart from the code that must keep them."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

SCHEMA = Path(__file__).parents[2] / "shared" / "discord-openapi.json"
needs_schema = pytest.mark.skipif(
    not SCHEMA.is_file(), reason="Discord's request schema is not at ../shared/discord-openapi.json"
)


def units(text):
    return len((text or "").encode("utf-16-le")) // 2


def check_message(message):
    assert message.content or message.embeds
    assert units(message.content) <= 2000
    assert len(message.embeds) <= 10
    total = 0
    for embed in message.embeds:
        assert embed.title or embed.description or embed.fields
        assert units(embed.title) <= 256
        assert units(embed.description) <= 4096
        assert len(embed.fields) <= 25
        total += units(embed.title) + units(embed.description) + units(embed.footer.text)
        for field in embed.fields:
            assert 0 < units(field.name) <= 256
            assert 0 < units(field.value) <= 1024
            total += units(field.name) + units(field.value)
    assert total <= 6000
    assert len(message.rows) + len(message.menus) <= 5
    for row in message.view().to_components()[: len(message.menus)]:
        [select] = row["components"]
        values = [option["value"] for option in select["options"]]
        assert 0 < len(set(values)) == len(values) <= 25
        texts = [select["placeholder"], select["custom_id"]]
        texts += (o.get(k) for o in select["options"] for k in ("label", "value", "description"))
        assert max(map(units, texts)) <= 100
    assert all(0 < len(row) <= 5 for row in message.rows)
    buttons = [button for row in message.rows for button in row]
    assert all(units(button.label) <= 80 for button in buttons)
    assert len({(b.verb, b.ticket, b.argument) for b in buttons}) == len(buttons)


@cache
def _spec():
    return json.loads(SCHEMA.read_text(encoding="utf-8"))


@cache
def _validator(template, method):
    body = _spec()["paths"][template][method]["requestBody"]["content"]["application/json"]
    return Draft202012Validator(body["schema"] | {"components": _spec()["components"]})


def check_request(request):
    method = request.method.lower()
    templates = [
        template
        for template, methods in _spec()["paths"].items()
        if method in methods and re.fullmatch(re.sub(r"{\w+}", "[^/]+", template), request.path)
    ]
    assert templates, f"Discord has no {request.method} {request.path}"
    if request.json is None:
        return
    body = json.loads(json.dumps(request.json))
    if isinstance(body, dict):
        # discord.py sends these ids as integers, which Discord accepts.
        mentions = body.get("data", body).get("allowed_mentions") or {}
        if "users" in mentions:
            mentions["users"] = [str(user) for user in mentions["users"]]
        for attachment in body.get("data", body).get("attachments") or ():
            attachment["id"] = str(attachment["id"])
    _validator(templates[0], method).validate(body)
