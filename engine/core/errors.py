"""Refusals. Each is written for players, names the cause and the way out, and changes nothing."""


class RuleError(Exception):
    """The command cannot be carried out as given."""


class UnknownName(RuleError):
    """Nothing has that name."""


class AmbiguousName(RuleError):
    """Several things could be meant."""


class NotAllowed(RuleError):
    """This user may not do that."""


class Stale(RuleError):
    """A button's moment has passed, or the command was already carried out."""


class TooLate(RuleError):
    """The command could no longer be answered, so it was dropped."""
