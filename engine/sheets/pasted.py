"""Stat blocks as people post them: tidied into sheet text, and whatever is left is named."""

import re
from collections.abc import Iterator

from engine.core.errors import RuleError
from engine.core.names import key
from engine.core.text import clean, quote
from engine.kit.sheet_text import HEADING, MAX_ENTRIES, tidy
from engine.sheets.draft import Draft, NotASheet, check_count, words
from engine.systems import game_of

MAX_TEXT = 30_000
_SIGNS = {
    "sr2": r"quickness|\bqui\b|intelligence|[0-9] ?d6\b|\b[0-9]+[lmd]\b|combat pool"
    r"|armed combat|\bb q s\b",
    "sr4": r"agility|intuition|logic|\bedge\b|passes|\bip\b|\b[0-9]+p\b|\bap [-+]"
    r"|\bb a r s\b|\bagi\b|pistols|automatics",
    "genesys": r"brawn|cunning|presence|intellect\b|\bsoak|threshold"
    r"|\b(?:minion|rival|nemesis)\b|vigilance",
    "mutant": r"\bmst\b|\bavoid\b|\bparry\b|\b[ab][vp] (?:head|chest)|handguns|\bactions\b",
}
_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_OTHER_EDITION = re.compile(
    r"\blimits?:|\bacc(?:uracy)? [0-9]|\b(?:defen[cs]e|attack) rating|\bsr[356]\b"
)
_RATING = r"[0-9]+(?:[.,/][0-9]+)?(?: ?\([0-9]+\))?(?:\+[0-9]d6)?|-"
_FIRST_RATING = re.compile(
    r"(?i)\b(?:body|bod|brawn|mst)\b[*:| ]*[0-9]|^[^\w\n]*b\W+[qa]\W+[sr]\b", re.M
)
_RUN_ON = re.compile(
    r"(?i)(?<=[0-9)\]\"]) (?=(?:skills|talents|equipment|gear|weapons|armor) ?:"
    r"|(?:body|brawn|agility|cunning|presence|intellect|willpower|soak|wound|strain|m/r)\b)"
)
# The second branch passes over other words, or each of their letters would begin a new search.
_BRACKETED = re.compile(
    r"([A-Za-z][A-Za-z ]*?):? ([0-9]+) ?\((?:[A-Za-z][A-Za-z ]* )?[0-9]+\)|[A-Za-z][A-Za-z ]*"
)


def read(text: str, wanted: str | None, likely: str | None) -> list[Draft]:
    if len(text) > MAX_TEXT:
        raise NotASheet("That text is too long to be a stat block.")
    text = clean(_COLOURS.sub("", text))
    # Discord turns the line breaks in an option into spaces.
    if "\n" not in text:
        text = re.sub(r"^([^0-9]*[^0-9,; ]) (?=(?:Body|Brawn|MST):? ?[0-9])", r"\1\n", text)
        text = _RUN_ON.sub("\n", text)
    check_count(len(blocks := _blocks(text)))
    return [_block(block, wanted, likely) for block in blocks]


def _blocks(text: str) -> list[str]:
    """A rating that every sheet has once begins another character, with the title above it."""
    blocks: list[list[str]] = [[]]
    for paragraph in re.split(r"\n\s*\n", text):
        if len(found := [key(words(each)) for each in _FIRST_RATING.findall(paragraph)]) > 1:
            raise NotASheet(
                f"That text rates {found[0].rstrip('0123456789')} more than once. "
                "Put an empty line between characters."
            )
        if found and any(map(_FIRST_RATING.search, last := blocks[-1])):
            titled = not re.search("[0-9\n]", last[-1]) and _has_ratings(paragraph.split("\n")[0])
            blocks.append([last.pop()] if titled else [])
        blocks[-1].append(paragraph)
    return ["\n".join(block) for block in blocks]


def _base_skill(found: re.Match[str], draft: Draft) -> str:
    """After a skill, a number in brackets may be a pool, a specialisation or a bonus."""
    game, base = game_of(draft.game), f"{found[1]} {found[2]}"
    if not found[1] or not _understood(draft.game, base, sure=False):
        return found[0]
    fighter = game.fighter_type(id=1, name="Anyone", sheet=game.read_sheet(base).sheet)
    if not game.sheet_facts(fighter)["skills"]:
        return found[0]
    draft.warnings.append(f"{quote(found[0])} is read as {base}, without the number in brackets.")
    return base


def _block(text: str, wanted: str | None, likely: str | None) -> Draft:
    lines = list(_lines(text))
    if len(lines) > MAX_ENTRIES:
        raise NotASheet("That text has too many lines to be a stat block.")
    lowered = "\n".join(lines).lower()
    if _OTHER_EDITION.search(lowered):
        raise NotASheet("That stat block is for another edition of Shadowrun.")
    scores = {game: len(set(re.findall(signs, lowered))) for game, signs in _SIGNS.items()}
    game = max(scores, key=lambda each: (scores[each] + 2 * (each == wanted), each == likely))
    if not scores[game] and not (game := wanted or likely or ""):
        raise NotASheet("That is no character, or its game cannot be told. Name the `system`.")
    draft = Draft(game, "")
    rated = next((n for n, line in enumerate(lines) if _has_ratings(line)), 0)
    titles = [
        line
        for line in lines[:rated]
        if not HEADING.fullmatch(line) and not _understood(game, line)
    ]
    draft.name, above = _name(titles, draft), set(titles)
    entries = [
        _BRACKETED.sub(lambda found: _base_skill(found, draft), entry)
        for line in _rows([each for each in lines if each not in above])
        if (entry := _tidy(line))
    ]
    if not any(_understood(game, entry, sure=False) for entry in entries[:40]):
        raise NotASheet("That text holds no character: no rating in it could be read.")
    draft.entries += entries
    return draft


def _has_ratings(line: str) -> bool:
    header = len(line.split()) > 4 and all(
        len(word) <= 4 or word.lower() == "armor" for word in line.split()
    )
    known = (
        r"\b(?:bod|body|b|brawn|agility|quickness|initiative|soak|wounds|mst|actions|str\w*"
        r"|will\w*)\b:? ?[0-9]"
    )
    return header or bool(re.search(known, line, re.IGNORECASE))


def _understood(game: str, entry: str, *, sure: bool = True) -> bool:
    try:
        reading = game_of(game).read_sheet(entry)
    except RuleError:
        return False
    stock = any(each.name.lower() == entry.lower() for each in game_of(game).stock)
    return not sure or not (reading.warnings or stock)


def _name(titles: list[str], draft: Draft) -> str:
    """The last line above the ratings. A kind of opponent in brackets is an entry."""
    named = next((t for t in titles if t.lower().startswith("name:")), titles[-1] if titles else "")
    name = re.sub(r"(?i)^name: ?", "", named)
    if kind := re.search(r"(?i)[\[(](minion|rival|nemesis)s?[\])]", name):
        draft.entries.append(kind[1])
        name = name.replace(kind[0], "")
    return name.strip(" :")


def _lines(text: str) -> Iterator[str]:
    """Without Markdown, and with what a page's edge has broken joined up again."""
    text = re.sub(r"\*\*|__|^[ ]*(?:#+|>|[-*•](?= ))|^[-=|:' ]+$", "", text, flags=re.MULTILINE)
    text = re.sub(
        r"(?i)\b(wound|strain|m/r|initiative)\s+(threshold|defen[cs]e|passes)", r"\1 \2", text
    )
    text = re.sub(
        r"(?<=[a-zA-Z):]) *\n\s*(?=[0-9]+(?: ?/ ?[0-9]+)? *$)", " ", text, flags=re.MULTILINE
    )
    pending = ""
    for line in filter(None, (each.strip() for each in text.split("\n"))):
        pending = f"{pending} {line}".strip()
        if (
            len(re.findall(r"[(\[]", pending)) <= len(re.findall(r"[)\]]", pending))
            or len(pending) > 300
        ):
            yield (
                " ".join(pending.replace("|", " ").split()) if pending.startswith("|") else pending
            )
            pending = ""
    yield from filter(None, [pending])


def _rows(lines: list[str]) -> Iterator[str]:
    """A row of labels above a row of numbers is read as pairs."""
    skip = False
    for line, below in zip(lines, [*lines[1:], ""], strict=False):
        labels, values = line.split(), re.findall(_RATING, below, re.IGNORECASE)
        numbers = not re.sub(_RATING, "", below, flags=re.IGNORECASE).strip()
        if skip:
            skip = False
        elif numbers and len(values) == len(labels) > 2 and not re.search("[0-9]", line):
            skip = True
            # In Shadowrun 2's row, E is Essence; in Shadowrun 4's it is Edge.
            if "Q" in labels:
                labels = ["Essence" if name == "E" else name for name in labels]
            yield from (
                f"{name} {value}"
                for name, value in zip(labels, values, strict=True)
                if value != "-"
            )
        elif line.lower() not in (
            "skill rating",
            "skill rank",
            "attribute rating",
            "attribute value",
        ):
            yield line


def _tidy(line: str) -> str:
    if by_part := re.fullmatch(r"(?i)(body points|bp|armou?r|av): ?(head\b.*)", line):
        what = "bp" if by_part[1].lower().startswith("b") else "av"
        return ", ".join(f"{what} {part.strip()}" for part in by_part[2].split(","))
    return tidy(line)
