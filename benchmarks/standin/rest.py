"""The HTTP routes that the bot uses."""

import json
import re
import time
from base64 import b64decode

from aiohttp import web

from benchmarks.standin import payloads
from benchmarks.standin.gateway import Gateway
from benchmarks.standin.responses import error, ok
from benchmarks.standin.world import APPLICATION, Channel, Interaction, Json, snowflake

_MESSAGE, _CHOICES = 4, 8
_PIN_NOTICE = 6
_MOST_EMOJIS, _LARGEST_EMOJI = 2000, 256 * 1024
_PAYLOAD = re.compile(rb'name="payload_json".*?\r\n\r\n([^\r]*)', re.DOTALL)


class Rest:
    def __init__(self, gateway: Gateway) -> None:
        self.gateway = gateway
        self.channels: dict[int, Channel] = {}
        self.interactions: dict[str, Interaction] = {}
        """By token."""
        self.commands: list[Json] = []
        self.emojis: list[Json] = []
        self._nonces: dict[str | None, Json] = {}

    def routes(self) -> list[web.RouteDef]:
        messages = "/channels/{channel}/messages"
        return [
            web.get("/users/@me", self.user),
            web.get("/oauth2/applications/@me", self.application),
            web.get("/gateway/bot", self.shards),
            web.get("/applications/{application}/commands", self.registered),
            web.put("/applications/{application}/commands", self.register),
            web.get("/applications/{application}/emojis", self.list_emojis),
            web.post("/applications/{application}/emojis", self.create_emoji),
            web.post("/interactions/{id}/{token}/callback", self.answer),
            web.post("/webhooks/{application}/{token}", self.follow_up),
            web.patch("/webhooks/{application}/{token}/messages/@original", self.edit_answer),
            web.get(messages, self.history),
            web.post(messages, self.post),
            web.patch(messages + "/{message}", self.edit),
            web.delete(messages + "/{message}", self.delete),
            web.put(messages + "/pins/{message}", self.pin),
            web.delete(messages + "/pins/{message}", self.pin),
        ]

    async def user(self, _: web.Request) -> web.Response:
        return ok(payloads.user(APPLICATION))

    async def application(self, _: web.Request) -> web.Response:
        return ok(payloads.application())

    async def shards(self, _: web.Request) -> web.Response:
        gateway = self.gateway
        left = 1000 - gateway.logins
        limit = {"total": 1000, "remaining": left, "reset_after": 0, "max_concurrency": 1}
        return ok({"url": gateway.url, "shards": gateway.shards, "session_start_limit": limit})

    async def registered(self, _: web.Request) -> web.Response:
        return ok(self.commands)

    async def register(self, request: web.Request) -> web.Response:
        self.commands = [
            command | {"id": str(number), "application_id": str(APPLICATION)}
            for number, command in enumerate(await request.json(), start=1)
        ]
        return ok(self.commands)

    async def list_emojis(self, _: web.Request) -> web.Response:
        return ok({"items": self.emojis})

    async def create_emoji(self, request: web.Request) -> web.Response:
        sent = await request.json()
        name, (kind, _, image) = sent["name"], sent["image"].partition(";base64,")
        if len(self.emojis) >= _MOST_EMOJIS:
            return error(400, 30008, "Maximum number of emojis reached")
        if (
            not re.fullmatch("[A-Za-z0-9_]{2,32}", name)
            or any(emoji["name"] == name for emoji in self.emojis)
            or not kind.startswith("data:image/")
            or len(b64decode(image)) > _LARGEST_EMOJI
        ):
            return error(400, 50035, "Invalid Form Body")
        self.emojis.append({"id": str(snowflake()), "name": name})
        return ok(self.emojis[-1], 201)

    async def answer(self, request: web.Request) -> web.Response:
        interaction, sent = self.interactions[request.match_info["token"]], await _sent(request)
        interaction.attempts += 1
        interaction.attempted.set()
        if interaction.latency is not None:
            return error(400, 40060, "Interaction has already been acknowledged")
        if interaction.expired:
            return error(404, 10062, "Unknown interaction")
        interaction.latency = time.perf_counter() - interaction.sent
        interaction.first_answer = sent
        resource = {"type": sent["type"]}
        if sent["type"] == _MESSAGE:
            resource["message"] = payloads.message(interaction.channel, sent["data"])
            interaction.messages.append(resource["message"])
        elif sent["type"] == _CHOICES:
            interaction.choices = sent["data"]["choices"]
        return ok({"interaction": {"id": str(interaction.id)}, "resource": resource})

    async def follow_up(self, request: web.Request) -> web.Response:
        interaction = self.interactions[request.match_info["token"]]
        if interaction.latency is None:
            return error(404, 10015, "Unknown Webhook")
        sent = await _sent(request)
        if request.content_type != "application/json":
            interaction.uploads.append(len(await request.read()))
        interaction.messages.append(payloads.message(interaction.channel, sent))
        return ok(interaction.messages[-1])

    async def edit_answer(self, request: web.Request) -> web.Response:
        interaction = self.interactions[request.match_info["token"]]
        return ok(payloads.message(interaction.channel, await _sent(request)))

    async def history(self, request: web.Request) -> web.Response:
        channel = self.channels[int(request.match_info["channel"])]
        return ok([*reversed(channel.messages.values())][: int(request.query["limit"])])

    async def post(self, request: web.Request) -> web.Response:
        channel = self.channels[int(request.match_info["channel"])]
        granted = channel.permissions
        if not (granted.send_messages_in_threads if channel.parent else granted.send_messages):
            return error(403, 50013, "Missing Permissions")
        sent = await _sent(request)
        if sent.get("attachments") and not granted.attach_files:
            return error(403, 50013, "Missing Permissions")
        channel.archived = False
        if sent.get("enforce_nonce") and sent["nonce"] in self._nonces:
            return ok(self._nonces[sent["nonce"]])
        message = self._nonces[sent.get("nonce")] = payloads.message(channel, sent)
        channel.messages[int(message["id"])] = message
        return ok(message)

    async def edit(self, request: web.Request) -> web.Response:
        channel, number = self._place(request)
        sent = await request.json()
        if (refusal := _untouchable(channel, number)) is not None:
            return refusal
        channel.messages[number] |= sent
        return ok(channel.messages[number])

    async def delete(self, request: web.Request) -> web.Response:
        channel, number = self._place(request)
        if (refusal := _untouchable(channel, number)) is not None:
            return refusal
        del channel.messages[number]
        return web.Response(status=204)

    async def pin(self, request: web.Request) -> web.Response:
        channel, number = self._place(request)
        if (refusal := _untouchable(channel, number)) is not None:
            return refusal
        if not channel.permissions.pin_messages:
            return error(403, 50013, "Missing Permissions")
        channel.messages[number]["pinned"] = request.method == "PUT"
        if request.method == "PUT":
            notice = payloads.message(channel, {}) | {"type": _PIN_NOTICE}
            channel.messages[int(notice["id"])] = notice
        return web.Response(status=204)

    def _place(self, request: web.Request) -> tuple[Channel, int]:
        return self.channels[int(request.match_info["channel"])], int(request.match_info["message"])


async def _sent(request: web.Request) -> Json:
    """Read a request's JSON, which is the first part of a form if files come with it."""
    body = await request.read()
    form = request.content_type != "application/json" and _PAYLOAD.search(body)
    sent: Json = json.loads(form[1] if form else body)
    return sent


def _untouchable(channel: Channel, message: int) -> web.Response | None:
    if not channel.permissions.view_channel:
        return error(403, 50001, "Missing Access")
    if channel.archived:
        return error(400, 50083, "Thread is archived")
    return None if message in channel.messages else error(404, 10008, "Unknown Message")
