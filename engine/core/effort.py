"""A count of a command's work, so that one that turns out large can start again off the loop."""

import asyncio
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar, TypeVarTuple

__all__ = ["ALL", "TooMuch", "giving_way", "in_a_thread", "limited_to", "spend"]

T = TypeVar("T")
Args = TypeVarTuple("Args")
ALL = 10**9
_left: ContextVar[list[int] | None] = ContextVar("effort", default=None)
_QUICK_SWITCH, _USUAL_SWITCH = 0.0005, sys.getswitchinterval()
_heavy: set[object] = set()


class TooMuch(Exception):
    """The work has passed its limit."""


def spend(points: int) -> None:
    """Count work. A point is about one changed fighter, or 500 bytes of stored JSON."""
    if (left := _left.get()) is not None:
        left[0] -= points
        if left[0] < 0:
            raise TooMuch


@contextmanager
def limited_to(points: int | None) -> Iterator[None]:
    token = _left.set(None if points is None else [points])
    try:
        yield
    finally:
        _left.reset(token)


@contextmanager
def giving_way() -> Iterator[None]:
    """Make threads hand the loop back quickly, each time that another table needs it."""
    _heavy.add(job := object())
    sys.setswitchinterval(_QUICK_SWITCH)
    try:
        yield
    finally:
        _heavy.remove(job)
        sys.setswitchinterval(_QUICK_SWITCH if _heavy else _USUAL_SWITCH)


async def in_a_thread(work: Callable[[*Args], T], *args: *Args) -> T:
    """Do heavy work off the loop, giving way to the other tables."""
    with giving_way():
        return await asyncio.to_thread(work, *args)
