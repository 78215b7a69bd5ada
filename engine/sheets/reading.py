"""From bytes to sheets: the size, the encoding, the format, and then the game's own reader."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count

from pydantic import ValidationError

from engine.core.decoding import decode
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.limits import MAX_NAME
from engine.core.names import key, valid_name
from engine.core.step import Step
from engine.core.text import quote
from engine.sheets import chummer, genesys, own, pasted, sr2
from engine.sheets.draft import Draft, Imported, NotASheet, at, check_count, rows, words
from engine.systems import game_of, presets

MAX_FILE = 8 * 1024 * 1024
MAX_DEPTH = 60
_MOST_SHEET_TEXT = 2_000_000
_MOST_EXTRAS = 70
_MOST_TRIMMED = 10
# A terminal's colour codes, in one or two bytes a character. They would not pass for text.
_COLOURS = re.compile(rb"\x1b(\0?)\[\1(?:[0-9;]\1){0,40}m\1")
_STRINGS = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?')


def check_size(size: int) -> None:
    if size > MAX_FILE:
        raise NotASheet(f"That file has {size / 2**20:.1f} MB, and the most is 8 MB.")


def read(raw: bytes, wanted: str | None = None, *, likely: str | None = None) -> list[Imported]:
    """`wanted` is the game that it must be. `likely` serves for text that could be any."""
    check_size(len(raw))
    try:
        text = decode(_COLOURS.sub(b"", raw)).lstrip("\ufeff \t\r\n")
    except UnicodeError:
        raise NotASheet("That file is not text, or is cut short.") from None
    found, skipped, trimmed = [], [], count()
    drafts = _drafts(text, wanted, likely)
    if sum(len("\n".join((*d.entries, *d.extras))) for d in drafts) > _MOST_SHEET_TEXT:
        raise NotASheet("That file holds too much for one import. Split it into smaller files.")
    for draft in drafts:
        if wanted and draft.game != wanted:
            titles = (presets()[game].title for game in (draft.game, wanted))
            raise NotASheet("That is a sheet for {}, not for {}.".format(*titles))
        try:
            found.append(_finish(draft, trimmed))
        except RuleError as error:
            if len(drafts) == 1:
                raise
            skipped.append(f"{quote(draft.name)} is skipped: {error}")
    if not found:
        raise NotASheet(f"That file holds no character. {' '.join(skipped[:1])}".strip())
    found[0] = replace(found[0], warnings=(*found[0].warnings, *skipped))
    return found


def _drafts(text: str, wanted: str | None, likely: str | None) -> list[Draft]:
    if not text or "\0" in text:
        raise NotASheet("That file is empty." if not text else "That file is not text.")
    text = re.sub(r"(?m)^```\w*[ \r]*$", "", text)
    if start := re.search(r"^[ \t]*<(?:\?xml|!doctype|[a-z]+[ >])", text[:2000], re.I | re.M):
        return [chummer.read(text[start.start() :].lstrip())]
    if start := re.search(
        r'^[ \t]*(?:\{\s*(?:"|\}|\Z)|\[\s*(?:[\[{"\]0-9]|\Z))', text[:2000], re.M
    ):
        return _from_json(_parsed(text[start.start() :]))
    return own.read(text) or pasted.read(text, wanted, likely)


def _parsed(text: str) -> object:
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", _STRINGS.sub("", text)):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise NotASheet("That file is nested too deeply to be a character.")
    try:
        return json.loads(text, strict=False)
    except ValueError as error:
        raise NotASheet(f"That JSON is cut short or damaged: {error}.") from None


def _from_json(data: object) -> list[Draft]:
    entries = rows(data) or [data]
    check_count(len(entries))
    if drafts := [draft for entry in entries if (draft := _entry(entry))]:
        if len(drafts) < len(entries):
            drafts[0].warnings.append(f"{len(entries) - len(drafts)} entries are no characters.")
        return drafts
    weapons = 2 * sum(at(entry, "damage") is not None for entry in entries) > len(entries)
    raise NotASheet(
        "That is a list of weapons, not of characters."
        if weapons
        else "That JSON holds no character in a format that the bot knows."
    )


def _entry(data: object) -> Draft | None:
    system = at(data, "_stats", "systemId") or at(data, "flags", "exportSource", "system")
    if system not in (None, "genesys", "sr2e"):
        raise NotASheet(f"That is a Foundry export for another system or edition: {quote(system)}.")
    if at(data, "system", "characteristics"):
        return genesys.foundry(data)
    if at(data, "system", "quickness"):
        return sr2.foundry(data)
    if at(data, "characteristics", "brawn") is not None:
        return genesys.adversary(data)
    return sr2.generator(data) if at(data, "edition") and at(data, "attributes") else None


def _finish(draft: Draft, trimmed: Iterator[int]) -> Imported:
    game = game_of(draft.game)
    if not draft.entries:
        raise NotASheet("It has no ratings.")
    reading, warnings = _read_sheet(game, draft, trimmed)
    name = valid_name(draft.name[:MAX_NAME]) if key(draft.name[:MAX_NAME]) else "Unnamed"
    fighter = game.fighter_type(id=1, name=name, sheet=reading.sheet)
    fighter = _with_condition(game, fighter, draft, warnings)
    return Imported(
        game.key,
        fighter,
        bool(key(words(draft.name))),
        reading.assumed,
        (*warnings, *reading.warnings),
    )


def _read_sheet(game: AnyGame, draft: Draft, trimmed: Iterator[int]) -> tuple[Reading, list[str]]:
    """Read the entries and as many extras as the game takes, and return the warnings too.

    Trimming a sheet to the game's limits reads it again for each extra, so only the first few
    sheets of a file get that; `trimmed` counts them.
    """
    try:
        return game.read_sheet("\n".join((*draft.entries, *draft.extras))), list(draft.warnings)
    except RuleError:
        if not draft.extras:
            raise
    game.read_sheet("\n".join(draft.entries))
    try:
        return _without_refused(game, draft, together=False)
    except RuleError:
        if next(trimmed) >= _MOST_TRIMMED:
            raise
    return _without_refused(game, draft, together=True)


def _without_refused(game: AnyGame, draft: Draft, *, together: bool) -> tuple[Reading, list[str]]:
    """Leave out the extras that the game refuses: alone, or together with those before them."""
    entries, warnings = list(draft.entries), list(draft.warnings)
    for extra in draft.extras[:_MOST_EXTRAS]:
        try:
            # One rating stays, since text without any is refused.
            game.read_sheet("\n".join((*(entries if together else entries[:1]), extra)))
            entries.append(extra)
        except RuleError as error:
            warnings.append(f"{quote(extra)} is skipped: {error}")
    if more := len(draft.extras[_MOST_EXTRAS:]):
        warnings.append(f"{more} more entries are skipped.")
    return game.read_sheet("\n".join(entries)), warnings


# A GM can give more than the sheet holds, so these alone may be negative.
_SPENT = {"fired", "edge_spent", "karma_spent"}


def _with_condition(game: AnyGame, fighter: Fighter, draft: Draft, warnings: list[str]) -> Fighter:
    if draft.condition is not None:
        with suppress(ValidationError, LookupError, RuleError, ArithmeticError):
            hurt = fighter.but(
                condition=type(fighter.condition).model_validate_json(draft.condition)
            )
            negative = re.search(r":-", hurt.condition.model_dump_json(exclude=_SPENT))
            if game.monitor(hurt) and not negative and not re.search("[0-9]{5}", draft.condition):
                return hurt
        warnings.append("The condition could not be read, so the character starts unhurt.")
    fight: AnyEncounter = Encounter(
        0, game.key, "", game.rules_type(), {1: fighter.but(owner=1)}, game.turn_type(), open=False
    )
    step = Step(fight, Dice(FairSource()), 1, gm=True)
    for field, taken in draft.taken.items():
        try:
            if taken:
                game.set_field(step, step.fighter(1), field, str(taken))
        except RuleError as error:
            warnings.append(f"The {field} damage is skipped: {error}")
    return step.fighter(1).but(owner=None)
