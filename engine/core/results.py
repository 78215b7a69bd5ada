"""Which earlier results a step makes untrue, so that their messages can be marked."""

from typing import NamedTuple

__all__ = ["StepNote"]


class StepNote(NamedTuple):
    entry: int
    tests: tuple[int, ...] = ()
    """The numbers of the tests that it rolled for."""
    undone: tuple[int, ...] = ()
    """The entries that it took back."""
    fixed_from: int = 0
    """From this entry on, it told the results anew."""
    reworked: int = 0
    """The test that it worked out anew."""
