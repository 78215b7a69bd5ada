"""Settings, from the environment and from `.env` in the working folder."""

import io
import os
from dataclasses import dataclass, field
from pathlib import Path

from dotenv import dotenv_values

from engine.core.decoding import decode
from engine.core.text import clean, unquote, yes_or_no

_NAMES = {
    "DISCORD_TOKEN",
    "FIREFIGHT_BACKUPS",
    "FIREFIGHT_DATABASE",
    "FIREFIGHT_LOG",
    "FIREFIGHT_TRACKER_DELAY",
}


class SettingsError(Exception):
    """The message is written for the host."""


@dataclass(frozen=True)
class Settings:
    token: str = field(default="", repr=False)
    database: Path = Path("firefight.db")
    tracker_delay: float = 1.0
    """Seconds over which a burst of commands is merged into one tracker edit."""
    log: Path | None = None
    backups: Path | None = None
    """Where FIREFIGHT_BACKUPS puts them, or `off`."""

    @property
    def backup_folder(self) -> Path | None:
        """Return the folder for automatic backups, or None if they are off."""
        if self.backups is None:
            return Path(f"{self.database}-backups")
        return None if yes_or_no(str(self.backups)) is False else self.backups


def load() -> Settings:
    """The environment outranks the file."""
    values = _read(Path(".env")) | {name: value for name, value in os.environ.items() if value}
    token = unquote(clean(values.get("DISCORD_TOKEN", ""))).removeprefix("Bot ")
    delay = values.get("FIREFIGHT_TRACKER_DELAY")
    return Settings(
        token=token,
        database=_path(values.get("FIREFIGHT_DATABASE", "")) or Settings.database,
        backups=_path(values.get("FIREFIGHT_BACKUPS", "")),
        tracker_delay=_seconds(delay) if delay else Settings.tracker_delay,
        log=_path(values.get("FIREFIGHT_LOG", "")),
    )


def unknown_names() -> list[str]:
    """List the names in `.env` or the environment that look like misspelt settings."""
    ours = (name for name in os.environ if name.startswith("FIREFIGHT_"))
    return sorted({*_read(Path(".env")), *ours} - _NAMES)


def _path(text: str) -> Path | None:
    text = text.strip().strip("\u201c\u201d\u2018\u2019")
    try:
        return Path(text).expanduser() if text else None
    except RuntimeError:
        raise SettingsError(f"{text} names no user's home folder. For yours, write ~/…") from None


def _read(path: Path) -> dict[str, str]:
    if not path.is_file():
        return {}
    try:
        text = decode(path.read_bytes())
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"Cannot read {path}: {error}. Save it again as UTF-8.") from error
    values = dotenv_values(stream=io.StringIO(text, newline=None))
    return {name.upper(): value for name, value in values.items() if value}


def _seconds(text: str) -> float:
    try:
        seconds = float(clean(text).replace(",", "."))
    except ValueError:
        seconds = -1
    if not 0 <= seconds <= 60:
        raise SettingsError(f"FIREFIGHT_TRACKER_DELAY must be 0 to 60 seconds, not {text!r}.")
    return seconds
