"""HTTP responses as discord.py expects them."""

import json

from aiohttp import web


def ok(body: object, status: int = 200) -> web.Response:
    # discord.py parses JSON only if the type has no charset, and retries a 429 only with a Via.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


def error(status: int, code: int = 0, message: str = "Refused") -> web.Response:
    return ok({"message": message, "code": code}, status)


def too_many(retry_after: float, *, code: int = 0, everywhere: bool = False) -> web.Response:
    body = {"message": "Slow down", "code": code, "retry_after": retry_after, "global": everywhere}
    return ok(body, 429)
