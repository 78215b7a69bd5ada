"""The labels that buttons used to have, so that a script written for them still plays."""

import re

__all__ = ["holds", "is_called", "stands_for_buttons"]

# A label's first word as a script may have it, and what may stand there now.
_RENAMED = {"fire": ("strike", "throw"), "soak": ("defend",)}
# The labels that became More, each with the verb in that button's custom id.
_NOW_MORE = {"actions": "actions", "odds and more": "ways"}


def _words(label: str | None) -> list[str]:
    """Return a label's words, without case or emoji."""
    return re.findall(r"\w+", (label or "").casefold())


def is_called(wanted: str, label: str | None, custom_id: str | None) -> bool:
    """Tell whether a button has the wanted label, or once had it."""
    old, now = _words(wanted), _words(label)
    if now == ["more"] and (verb := _NOW_MORE.get(" ".join(old))):
        return (custom_id or "").startswith(f"ff:{verb}:")
    renamed = bool(old and now) and now[0] in _RENAMED.get(old[0], ()) and old[1:] == now[1:]
    return old == now or renamed


def holds(wanted: str, label: str | None, custom_id: str | None) -> bool:
    """Tell whether this is a More button that leads to the wanted one."""
    name = " ".join(_words(wanted))
    held = re.findall(r"([a-z]+):[0-9]+", (custom_id or "").split(":", 3)[-1])
    return _words(label) == ["more"] and (name in held or name == "resolve all")


def stands_for_buttons(custom_id: str) -> bool:
    """Tell whether a menu lists what would be buttons if there were room for them."""
    return custom_id.startswith("ff:mine:")
