"""The host's log: standard error, and a file if one is set."""

import logging
import re
import sys
from logging.handlers import RotatingFileHandler

from bot.settings import Settings, SettingsError

FILE_SIZE = 5_000_000
# An interaction's own token lets anyone post as the bot for 15 minutes.
_IN_ADDRESS = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")


def redact(text: str, token: str) -> str:
    return _IN_ADDRESS.sub(r"\1[token]", text.replace(token, "[token]"))


class _Redacting(logging.Formatter):
    """Errors from the network can quote a request, with its headers."""

    def __init__(self, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return redact(super().format(record), self._token)


def set_up(settings: Settings) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler(sys.stderr)]
    if settings.log:
        try:
            file = RotatingFileHandler(
                settings.log, maxBytes=FILE_SIZE, backupCount=1, encoding="utf-8"
            )
        except OSError as error:
            raise SettingsError(
                f"Cannot write to {settings.log}: {error.strerror}. Check FIREFIGHT_LOG."
            ) from error
        handlers.append(file)
    for handler in handlers:
        handler.setFormatter(_Redacting(settings.token))
    logging.basicConfig(level=logging.INFO, handlers=handlers)
