"""Automatic backups: a week of days, and a month of weeks."""

import asyncio
import filecmp
import logging
import re
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from engine.services import StoreError, back_up, is_outdated, verify

__all__ = ["DAY", "Backups"]

log = logging.getLogger(__name__)

DAY = timedelta(days=1)
_ALL_KEPT, _WEEKS_KEPT = 7 * DAY, 31 * DAY
_STAMP = "%Y-%m-%d-%H%M%S"


class Backups:
    """The copies of one database in one folder. A failure is logged, and never raised."""

    def __init__(
        self, database: Path, folder: Path, now: Callable[[], datetime] = lambda: datetime.now(UTC)
    ) -> None:
        self._database = database
        self._folder = folder
        self._now = now

    def existing(self) -> dict[datetime, Path]:
        """Map the time of each copy to its file, oldest first. Other files are left alone."""
        ours = re.compile(rf"{re.escape(self._database.stem)}-(\d{{4}}-\d\d-\d\d-\d{{6}})\.db")
        named = ((ours.fullmatch(path.name), path) for path in sorted(self._folder.glob("*.db")))
        return {
            datetime.strptime(found[1], _STAMP).replace(tzinfo=UTC): path
            for found, path in named
            if found
        }

    async def before_upgrade(self) -> None:
        """Make a copy if opening the database is about to migrate it."""
        try:
            outdated = await is_outdated(self._database)
        except StoreError:
            return  # There is none yet, or opening it will say what is wrong.
        if outdated:
            earlier = await asyncio.to_thread(self.existing)
            await self._make()
            await asyncio.to_thread(self._drop_repeat, earlier)

    def _drop_repeat(self, earlier: dict[datetime, Path]) -> None:
        """An upgrade that fails at every restart must not fill the disk with equal copies."""
        with suppress(OSError):
            old, new = list(earlier.values())[-1:], list(self.existing().values())[-1:]
            if old and new != old and filecmp.cmp(old[0], new[0], shallow=False):
                old[0].unlink()

    async def daily(self) -> None:
        """Make a copy if the newest is a day old."""
        now = self._now()
        # One dated in the future, by a clock that was wrong, must not stop them.
        if not any(now - DAY < made <= now for made in await asyncio.to_thread(self.existing)):
            await self._make()

    async def _make(self) -> None:
        path = self._folder / f"{self._database.stem}-{self._now():{_STAMP}}.db"
        draft = self._folder / f"{self._database.stem}.unfinished"
        try:
            await asyncio.to_thread(self._folder.mkdir, mode=0o700, parents=True, exist_ok=True)
            await asyncio.to_thread(draft.unlink, missing_ok=True)
            try:
                await back_up(self._database, draft)
                await verify(draft)
                await asyncio.to_thread(draft.replace, path)
            finally:
                await asyncio.to_thread(draft.unlink, missing_ok=True)
            await asyncio.to_thread(self._prune)
        except (OSError, StoreError) as error:
            log.warning("The backup in %s failed, and play goes on: %s", self._folder, error)
        else:
            log.info("Backed the database up as %s", path)

    def _prune(self) -> None:
        copies = self.existing()
        for made in copies.keys() - _worth_keeping(copies, self._now()):
            copies[made].unlink()


def _worth_keeping(times: Collection[datetime], now: datetime) -> set[datetime]:
    """Return every time within the last week, and the first of each week within the last month."""
    first_of_week: dict[tuple[int, int], datetime] = {}
    for made in sorted(made for made in times if now - made < _WEEKS_KEPT):
        first_of_week.setdefault(made.isocalendar()[:2], made)
    return {*first_of_week.values(), *(made for made in times if now - made < _ALL_KEPT)}
