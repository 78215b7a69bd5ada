"""Shares drawn as bars of text."""

__all__ = ["bar"]

_EIGHTHS = " ▏▎▍▌▋▊▉"


def bar(share: float, width: int = 10) -> str:
    """Draw a share from 0 to 1 in that many characters. Any share above 0 shows."""
    whole, part = divmod(max(share > 0, round(share * width * 8)), 8)
    return ("█" * whole + _EIGHTHS[part]).ljust(width)[:width]
