"""Discord's rate limits: one over all requests, and a bucket for each route in each channel."""

import time
from dataclasses import dataclass, field

from aiohttp import web
from aiohttp.typedefs import Handler

from benchmarks.standin.responses import too_many


@dataclass
class _Window:
    ends: float = 0
    left: int = 0

    def take(self, size: int, seconds: float) -> bool:
        if (now := time.monotonic()) >= self.ends:
            self.ends, self.left = now + seconds, size
        if not self.left:
            return False
        self.left -= 1
        return True

    @property
    def wait(self) -> float:
        return max(round(self.ends - time.monotonic() + 0.001, 3), 0.001)


@dataclass
class Limits:
    a_second: int = 50
    bucket: int = 5
    bucket_seconds: float = 5
    exceeded: int = 0
    """How many 429s the bot has provoked."""
    _overall: _Window = field(default_factory=_Window)
    _buckets: dict[tuple[str, str], _Window] = field(default_factory=dict)

    async def apply(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if not self._overall.take(self.a_second, 1):
            self.exceeded += 1
            return too_many(self._overall.wait, everywhere=True)
        if "channel" not in request.match_info:
            return await handler(request)
        route = request.match_info.handler.__name__
        window = self._buckets.setdefault((route, request.match_info["channel"]), _Window())
        if window.take(self.bucket, self.bucket_seconds):
            response = await handler(request)
        else:
            self.exceeded += 1
            response = too_many(window.wait)
        response.headers.update(
            {
                "X-RateLimit-Bucket": route,
                "X-RateLimit-Limit": str(self.bucket),
                "X-RateLimit-Remaining": str(window.left),
                "X-RateLimit-Reset-After": str(window.wait),
            }
        )
        return response
