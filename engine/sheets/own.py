"""Our own export: a few headed lines, and then sheet text."""

import json
import re
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.limits import MAX_COUNT, MAX_COUNTERS, MAX_FIGHTERS
from engine.core.names import valid_name
from engine.core.text import flag, number, quote
from engine.sheets.draft import Draft, Membership, NotASheet, check_count, words
from engine.systems import find_system, game_of

VERSION = 1
_TOP = re.compile(
    r"^[^\S\n]*+Firefight character,? format ([0-9]{1,4})[^\S\n]*+$", re.IGNORECASE | re.MULTILINE
)
_HEADED = re.compile(
    r"(name|system|condition|counters|roster|count|group|side|hidden)\s*:\s*(.*)", re.IGNORECASE
)
_COUNTERS: TypeAdapter[dict[str, int]] = TypeAdapter(
    Annotated[dict[str, Annotated[int, Field(ge=0, le=MAX_COUNT)]], Field(max_length=MAX_COUNTERS)]
)


def write(game: AnyGame, fighter: Fighter, membership: Membership | None = None) -> str:
    lines = [
        f"Firefight character, format {VERSION}",
        f"name: {fighter.name}",
        f"system: {game.key}",
    ]
    if membership:
        lines += (f"{field}: {value}" for field, value in vars(membership).items())
    if (condition := fighter.condition.model_dump_json(exclude_defaults=True)) != "{}":
        lines.append(f"condition: {condition}")
    if fighter.counters:
        lines.append(f"counters: {json.dumps(fighter.counters, ensure_ascii=False)}")
    return "\n".join((*lines, *game.write_sheet(fighter.sheet), ""))


def read(text: str) -> list[Draft]:
    """Return the characters of such an export, and none for any other text."""
    _, *parts = _TOP.split(text)
    check_count(len(parts) // 2)
    drafts = []
    for version, body in zip(parts[::2], parts[1::2], strict=True):
        if int(version) > VERSION:
            raise NotASheet("That was exported by a newer Firefight. Upgrade Firefight to read it.")
        lines = [line.strip() for line in body.splitlines() if line.strip()]
        head = {found[1].lower(): found[2] for line in lines if (found := _HEADED.fullmatch(line))}
        if "system" not in head:
            raise NotASheet("That export is cut short: it names no system.")
        entries = [line for line in lines if not _HEADED.fullmatch(line)]
        game = game_of(find_system(words(head["system"]))).key
        draft = Draft(game, head.get("name", ""), entries, condition=head.get("condition"))
        draft.membership = _membership(head) if "roster" in head else None
        try:
            draft.counters = _counters(head.get("counters", "{}"))
        except (ValidationError, RuleError):
            draft.warnings.append("The counters could not be read, and are left out.")
        drafts.append(draft)
    return drafts


def _counters(text: str) -> dict[str, int]:
    return {valid_name(words(name)): n for name, n in _COUNTERS.validate_json(text).items() if n}


def _membership(head: dict[str, str]) -> Membership:
    side = head.get("side", "enemy").lower()
    if side not in ("enemy", "ally"):
        raise NotASheet(f"A roster's `side` is enemy or ally, not {quote(side)}.")
    return Membership(
        roster=valid_name(head["roster"]),
        count=number(head.get("count", 1), "A roster's `count`", 1, MAX_FIGHTERS),
        group=flag(head.get("group", "no"), "group"),
        side="ally" if side == "ally" else "enemy",
        hidden=flag(head.get("hidden", "no"), "hidden"),
    )
