"""From bytes to sheets: the format, and then the game's own reader."""

import re
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError

from engine.core.content import PACKAGED, Content
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.limits import MAX_NAME
from engine.core.names import key, valid_name
from engine.core.step import Step
from engine.core.text import listing, plural, quote
from engine.sheets import files, own, pasted
from engine.sheets.draft import Draft, Imported, NotASheet, at, check_count, rows, words
from engine.systems import game_of, presets

_MOST_SHEET_TEXT = 2_000_000
_MOST_NAMED_APART = 3


def read(
    raw: bytes, wanted: str | None = None, *, likely: str | None = None, content: Content = PACKAGED
) -> list[Imported]:
    """Read a file's characters. `wanted` is the game that they must be for.

    `likely` serves for text that could be any game's, and `content` holds a campaign's own gear.
    """
    found, skipped = [], []
    drafts = _drafts(files.text_of(raw), wanted, likely)
    if sum(len("\n".join((*d.entries, *d.extras))) for d in drafts) > _MOST_SHEET_TEXT:
        raise NotASheet("That file holds too much for one import. Split it into smaller files.")
    for draft in drafts:
        if wanted and draft.game != wanted:
            titles = (presets()[game].title for game in (draft.game, wanted))
            raise NotASheet("That is a sheet for {}, not for {}.".format(*titles))
        try:
            found.append(_finish(draft, content))
        except RuleError as error:
            if len(drafts) == 1:
                raise
            skipped += [*draft.warnings, f"{quote(draft.name)} is skipped: {error}"]
    if not found:
        raise NotASheet(f"That file holds no character. {' '.join(skipped[:1])}".strip())
    found[0] = replace(found[0], warnings=(*found[0].warnings, *skipped))
    return found


def _drafts(text: str, wanted: str | None, likely: str | None) -> list[Draft]:
    if xml := files.xml_in(text):
        from engine.sheets import chummer  # It loads its game.

        return [chummer.read(xml)]
    if (data := files.json_in(text)) is not None:
        return _from_json(data)
    if text.startswith("Firefight compendium"):
        raise NotASheet("That is a compendium, not a character. A GM can `/compendium import` it.")
    return own.read(text) or pasted.read(text, wanted, likely)


def _from_json(data: object) -> list[Draft]:
    entries = rows(data) or rows(at(data, "adversary") or at(data, "adversaries")) or [data]
    check_count(len(entries))
    drafts = [_entry(entry) for entry in entries]
    if found := [draft for draft in drafts if draft]:
        if others := [entry for entry, draft in zip(entries, drafts, strict=True) if not draft]:
            names = listing(filter(None, (words(at(entry, "name")) for entry in others)))
            which = f": {names}" if names else ""
            count = plural(len(others), "entry is", "entries are")
            found[0].warnings.append(f"{count} no characters{which}.")
        return found
    weapons = 2 * sum(at(entry, "damage") is not None for entry in entries) > len(entries)
    if weapons or at(data, "gear") or at(data, "talent"):
        what = "a list of weapons" if weapons else "a book of gear"
        raise NotASheet(f"That is {what}, not of characters. A GM can `/compendium import` it.")
    raise NotASheet("That JSON holds no character in a format that the bot knows.")


def _entry(data: object) -> Draft | None:
    # These load their games.
    from engine.sheets import adversaries, genesys_foundry, sr2_foundry, sr2_generator

    system = at(data, "_stats", "systemId") or at(data, "flags", "exportSource", "system")
    if system not in (None, "genesys", "sr2e"):
        raise NotASheet(f"That is a Foundry export for another system or edition: {quote(system)}.")
    if at(data, "system", "characteristics"):
        return genesys_foundry.foundry(data)
    if at(data, "system", "quickness"):
        return sr2_foundry.foundry(data)
    if any(at(data, "characteristics", name) is not None for name in ("brawn", "cunning")):
        return adversaries.adversary(data)
    return sr2_generator.generator(data) if at(data, "edition") and at(data, "attributes") else None


def _finish(draft: Draft, content: Content) -> Imported:
    game = game_of(draft.game).with_content(content)
    if not draft.entries:
        raise NotASheet("It has no ratings.")
    reading = game.import_sheet((*draft.entries, *draft.extras))
    name = valid_name(draft.name[:MAX_NAME]) if key(draft.name[:MAX_NAME]) else "Unnamed"
    warnings = [*draft.warnings, *_warnings(reading)]
    fighter = game.fighter_type(id=1, name=name, sheet=reading.sheet, counters=draft.counters)
    fighter = _with_condition(game, fighter, draft, warnings)
    return Imported(
        game.key,
        fighter,
        bool(key(words(draft.name))),
        reading.assumed,
        tuple(dict.fromkeys(warnings)),
        tuple(dict.fromkeys(draft.unused)),
        draft.membership,
    )


def _warnings(reading: Reading) -> list[str]:
    """Return a reading's warnings, with many entries that meant nothing in one of them."""
    warnings = list(reading.warnings)
    unread = {entry: told for entry, told in reading.unread.items() if "Did you mean" not in told}
    if len(unread) > _MOST_NAMED_APART:
        said = set(unread.values())
        warnings = [warning for warning in warnings if warning not in said]
        warnings.append(f"Not understood, and left out: {listing(map(quote, unread), most=80)}.")
    awaited = getattr(reading.sheet, "awaited", ())
    if unnamed := [name for name in awaited if not any(quote(name) in w for w in warnings)]:
        warnings.append(
            f"The file gives no numbers for {listing(map(quote, unnamed), most=20)}. A GM can "
            "`/compendium import` a list of weapons, which arms this sheet too."
        )
    return warnings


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
            warnings.append(f"The file's {field} of {taken} is skipped: {error}")
    return step.fighter(1).but(owner=None)
