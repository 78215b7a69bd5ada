"""The text that a run of the bot's requests put on people's screens."""

from collections.abc import Iterable, Iterator
from typing import Any

_EPHEMERAL = 64
# An answer that redraws the message that was pressed. Only private panels are redrawn so.
_REDRAW = 7


def texts(bodies: Iterable[Any]) -> tuple[str, str]:
    """What everyone saw, and what the caller alone saw."""
    seen: dict[bool, list[str]] = {False: [], True: []}
    for body in bodies:
        message = body.get("data", body) if isinstance(body, dict) else {}
        if "custom_id" in message:
            seen[True].append(_form(message))
        elif _only_clears_a_pick(body):
            continue
        elif text := "\n".join(part for part in _parts(message) if part):
            private = body.get("type") == _REDRAW or message.get("flags", 0) & _EPHEMERAL
            seen[bool(private)].append(text)
    return "\n\n".join(seen[False]), "\n\n".join(seen[True])


def _only_clears_a_pick(body: Any) -> bool:
    return isinstance(body, dict) and body.get("type") == _REDRAW and "embeds" not in body["data"]


def _parts(message: dict[str, Any]) -> Iterator[str | None]:
    yield message.get("content")
    for embed in message.get("embeds") or ():
        yield embed.get("title")
        yield embed.get("description")
        for field in embed.get("fields", ()):
            yield from (field["name"], field["value"])
        yield embed.get("footer", {}).get("text")
    for attachment in message.get("attachments") or ():
        if words := attachment.get("description"):
            yield f"[Picture: {words}]"
    for row in message.get("components") or ():
        yield " ".join(map(_control, row["components"]))


def _control(control: dict[str, Any]) -> str:
    if "options" not in control:
        return f"[{control['label']}]"
    return f"[{control['placeholder']} ▾ {' | '.join(o['label'] for o in control['options'])}]"


def _form(form: dict[str, Any]) -> str:
    lines = [form["title"]]
    for row in form["components"]:
        offered = " | ".join(option["label"] for option in row["component"].get("options", ()))
        lines.append(f"[{row['label']}: {offered or row['component'].get('value') or '…'}]")
    return "\n".join(lines)
