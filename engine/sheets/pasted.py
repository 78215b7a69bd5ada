"""Notes and stat blocks as people keep them: tidied into sheet text, with all the rest named."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from engine.core.errors import RuleError
from engine.core.limits import MAX_NAME
from engine.core.text import plural, quote, split
from engine.kit.tidying import tidy
from engine.sheets import blocks, markup, tables
from engine.sheets.blocks import Block
from engine.sheets.draft import Draft, NotASheet, check_count
from engine.sheets.markup import Line
from engine.sheets.vocabulary import (
    FIRST_RATING,
    Section,
    has_ratings,
    idle_label,
    is_rating,
    section_of,
)
from engine.systems import find_system, game_of

MAX_TEXT = 1_000_000
MAX_BLOCK = 60_000
MAX_LINES = 1000
_SIGNS = {
    "sr2": r"quickness|\bqui\b|intelligence|[0-9] ?d6\b|\b[0-9]+[lmd]\b|combat pool"
    r"|armed combat|\bb q s\b",
    "sr4": r"agility|intuition|logic|\bedge\b|passes|\bip\b|\b[0-9]+p\b|\bap [-+]"
    r"|\bb a r s\b|\bagi\b|pistols|automatics",
    "genesys": r"brawn|cunning|presence|intellect\b|\bsoak|threshold"
    r"|\b(?:minion|rival|nemesis)\b|vigilance",
    "mutant": r"\bmst\b|\bavoid\b|\bparry\b|\b[ab][vp] (?:head|chest)|handguns|\bactions\b",
}
_OTHER_EDITION = re.compile(
    r"\blimits?:|\bacc(?:uracy)? [0-9]|\b(?:defen[cs]e|attack) rating|\bsr[356]\b"
)
_RUN_ON = re.compile(
    r"(?i)(?<=[0-9)\]\"]) (?=(?:skills|talents|equipment|gear|weapons|armor) ?:"
    r"|(?:body|brawn|agility|cunning|presence|intellect|willpower|soak|wound|strain|m/r)\b)"
)
# The second branch passes over other words, or each of their letters would begin a new search.
_BRACKETED = re.compile(
    r"([A-Za-z][A-Za-z ]*?):? ([0-9]+) ?\((?:[A-Za-z][A-Za-z ]* )?[0-9]+\)|[A-Za-z][A-Za-z ]*"
)
# Dice drawn after a skill's rank: in symbols, in letters, or as Discord's own emojis.
_DICE = (
    r"(?:[^\w\s()\[\],;.:+/'\"-]|:\w{1,20}:|\[[A-Z]{1,2}\]){1,12}"
    r"|[YGPA]{1,8}|(?:[0-9] ?[YGyg] ?){1,2}"
)
_DRAWN_DICE = re.compile(
    rf"(?<=[0-9]) ?(?:[(\[] ?(?:{_DICE}) ?[)\]]|(?:[-:=] ?)?(?:{_DICE})(?=[,;]|$))"
)
_NEXT_LABEL = re.compile(r"[,;|.] ?(?=([A-Za-z ]{3,30}): )")
_TOTAL_ARMOR = re.compile(r"(?i)armou?r:? ?[0-9]+ ?/ ?[0-9]+")
_OUT_OF = re.compile(r"(?i)\b(wounds|strain|karma pool|edge):? ?([0-9]{1,2}) ?/ ?([0-9]{1,2})\b")
_DASHED = re.compile(r"[^:(\[,]{1,60} - [0-9]+[LMSDP]\b")
_SENSES = re.compile(r"(?i)[(\[:,] ?(?:w/ ?|with )?(low-light|thermographic|smartlink)")
_KINDS = r"minion|rival|nemesis|human|elf|dwarf|ork|troll"


def read(text: str, wanted: str | None, likely: str | None) -> list[Draft]:
    if len(text) > MAX_TEXT:
        raise NotASheet("That text is too long to be a list of stat blocks. Split it into files.")
    if grid := tables.delimited(text, blocks.is_a_roster):
        check_count(len(grid.rows))
        found = blocks.of_rows(grid)
    elif _is_a_nameless_table(text):
        raise NotASheet("That table names no character. Give it a column `name`.")
    else:
        # Discord turns the line breaks in an option into spaces.
        if "\n" not in text.strip():
            text = re.sub(r"^([^0-9]*[^0-9,; ]) (?=(?:Body|Brawn|MST):? ?[0-9])", r"\1\n", text)
            text = _RUN_ON.sub("\n", text)
        found = blocks.of_notes(markup.lines(text))
        check_count(len(found))
    if len(found) > 1 or grid:
        # One of many may have too few words to tell its game by, so they all do.
        likely = game_by_signs(text[:MAX_BLOCK], wanted, likely)
    drafts = [_draft(block, wanted, likely) for block in found]
    if not any(draft.entries for draft in drafts):
        raise NotASheet("That text holds no character: no rating in it could be read.")
    return drafts


def _is_a_nameless_table(text: str) -> bool:
    head, _, rest = text.partition("\n")
    ratings = sum(is_rating(tables.heading(cell.strip('"'))) for cell in re.split("[,;]", head))
    return ratings > 2 and bool(re.search(r'[0-9]"?[,;]"?[0-9]', rest.partition("\n")[0]))


def game_by_signs(text: str, wanted: str | None, likely: str | None) -> str | None:
    """Tell a text's game by the words that only that game has."""
    scores = {game: len(set(re.findall(signs, text.lower()))) for game, signs in _SIGNS.items()}
    game = max(scores, key=lambda each: (scores[each] + 2 * (each == wanted), each == likely))
    return game if scores[game] else wanted or likely


def _draft(block: Block, wanted: str | None, likely: str | None) -> Draft:
    if len(block.lines) > MAX_LINES or sum(len(line.text) for line in block.lines) > MAX_BLOCK:
        raise NotASheet("That text is too long, or has too many lines, to be a stat block.")
    draft = Draft("", "", warnings=block.warnings, unused=block.unused)
    parts = list(_in_sections(block.lines, draft))
    used = "\n".join(
        line.text
        for section, line in parts
        if section not in ("remarks", "idle") and not _is_prose(line.text)
    )
    if _OTHER_EDITION.search(used.lower()):
        raise NotASheet("That stat block is for another edition of Shadowrun.")
    draft.game = _stated_game(used) or game_by_signs(used, wanted, likely) or ""
    if not draft.game:
        raise NotASheet("That is no character, or its game cannot be told. Name the `system`.")
    titles = _take_name(block.lines, draft)
    prose, by_line = [], []
    for section, line in (part for part in parts if part[1] not in titles):
        if section == "idle":
            draft.warnings += (
                f"{quote(entry)} is left out, since it stands among what has no bearing on a fight."
                for entry in _fighting(split(line.text), draft.game)
            )
        elif section in ("plain", "weapons") and _is_prose(line.text):
            prose.append(line.text)
        elif (
            line.level
            and section == "plain"
            and not re.search("[0-9]", line.text)
            and not _reads(draft.game, line.text)
        ):
            draft.unused.append(line.text)
        else:
            by_line.append(list(_entries(section, line.text, draft)))
    draft.entries += _with_armor_once(by_line, draft)
    if "karma pool" in used.lower():
        draft.entries = [re.sub("(?i)^karma(?=:? [0-9])", "good karma", e) for e in draft.entries]
    if prose:
        more = f" and {plural(len(prose) - 1, 'more line')}" if len(prose) > 1 else ""
        draft.warnings.append(f"{quote(prose[0])}{more} of prose was not read for numbers.")
    rated = (entry for entry in draft.entries if not entry.startswith(("note ", "talent ")))
    if not any(_reads(draft.game, entry) for entry, _ in zip(rated, range(60), strict=False)):
        draft.entries = []
    return draft


def _fighting(entries: Iterable[str], game: str) -> list[str]:
    """Return the entries that give the game a number, and leave no doubt about it."""
    rated = (each for each in entries if len(each) < 2 * MAX_NAME and re.search("[0-9]", each))
    return [each for each in islice(rated, 10) if _reads(game, each, cleanly=True)]


def _with_armor_once(by_line: Sequence[list[str]], draft: Draft) -> Iterator[str]:
    """Yield the entries. A stated total of armor already holds the pieces on other lines."""
    stated = next((line for line in by_line if any(map(_TOTAL_ARMOR.fullmatch, line))), None)
    total = next(filter(_TOTAL_ARMOR.fullmatch, stated or ()), "")
    for line in by_line:
        for entry in line:
            piece = re.search(r"(?i)helm|shield|[0-9] ?/ ?\+?[0-9]|armou?r|coat|suit|vest", entry)
            if total and piece and line is not stated and _adds_armor(entry, total, draft.game):
                draft.warnings.append(f"{quote(total)} is taken to hold {quote(entry)}.")
                draft.note(entry)
            else:
                yield entry


def _adds_armor(entry: str, total: str, game: str) -> bool:
    """Tell whether a piece would add to the total. One that is higher by itself replaces it."""
    with suppress(RuleError):
        texts = (f"{total}, {entry}", total, entry)
        both, *alone = (vars(game_of(game).read_sheet(text).sheet).get("armor") for text in texts)
        return both not in alone
    return False


def _stated_game(text: str) -> str | None:
    with suppress(RuleError):
        if found := re.search(r"(?im)^(?:system|game): (.*)", text):
            return game_of(find_system(found[1])).key
    return None


def _label(line: Line) -> tuple[Section | None, str]:
    """Return the section that a line opens, if any, and what follows its label."""
    label, colon, rest = line.text.partition(":")
    section, rest = section_of(label), rest.strip()
    # `Firearms: 5` and `Armor: Head 3` are entries, and so may be a bare `Knowledge` in a list.
    rated = re.match("[+-]?[0-9]", rest) or (rest and re.fullmatch("(?i)armou?r", label))
    stands_out = colon or line.level or line.apart or label.isupper() or section == "plain"
    return (section, rest) if section and stands_out and not rated else (None, line.text)


def _in_sections(lines: Sequence[Line], draft: Draft) -> Iterator[tuple[Section, Line]]:
    """Yield each line with the section that it is in, and name the idle sections."""
    headed: Section = "plain"
    labelled: Section | None = None
    level, rated, listing, above_list, running = 0, False, False, False, False
    for line in (part for each in lines for part in _by_label(each)):
        section, text = _label(line)
        if line.level or (line.apart and not listing) or not running:
            labelled = None
        if section and not text and line.level:
            headed, level = section, line.level
        elif section:
            labelled = section
        elif line.level and line.level <= level:
            headed, level = "plain", 0
        elif not rated and FIRST_RATING.search(text):
            headed, labelled = "plain", None
        elif _is_a_rating(text) and (labelled or headed == "idle"):
            labelled = "plain"
        rated = rated or bool(FIRST_RATING.search(text))
        # A label with nothing after it stands above a list. Any other holds for its own line.
        above_list = not text if section else above_list
        running = above_list or text.endswith(",")
        listing = bool(section) and not text
        if (here := labelled or headed) == "idle":
            draft.unused += [line.text.partition(":")[0].lower()] if section else []
        if text:
            yield here, Line(text, line.level) if section else line


def _by_label(line: Line) -> Iterator[Line]:
    """Part an idle section's line where another section's label follows."""
    if _label(line)[0] == "idle":
        for found in _NEXT_LABEL.finditer(line.text):
            if section_of(found[1]) not in (None, "idle"):
                yield replace(line, text=line.text[: found.start()])
                yield Line(line.text[found.end() :])
                return
    yield line


def _is_a_rating(text: str) -> bool:
    """Tell whether a line is plainly a rating, whatever section it seems to be in."""
    found = re.match(r"([A-Za-z/ ]{3,30}?):? [0-9]", text)
    return bool(found and (is_rating(found[1].lower()) or found[1].lower() in ("armor", "armour")))


def _is_prose(text: str) -> bool:
    words, parts = text.split(), split(text)
    wordy = len(words) >= 8 and len(words) > 4 * len(parts) and len(re.findall("[0-9]+", text)) < 3
    coded = _DASHED.match(text) or re.search(r"[(\[][^)\]]*[0-9]", text[:600])
    return wordy and not has_ratings(text) and not coded


def _entries(section: Section, text: str, draft: Draft) -> Iterator[str]:
    if section == "remarks" or (section == "pools" and draft.game != "sr2"):
        draft.note(text)
        return
    if re.match(r"(?i)(?:system|game):", text):
        return
    if (
        (idle := idle_label(text))
        and not has_ratings(text)
        and not re.search("[,;|] ?[A-Za-z ]+: ", text)
        and not _fighting(split(text.replace("|", ","))[1:], draft.game)
    ):
        draft.unused.append(idle)
        return
    if section in ("features", "spells"):
        yield from _features(text, "spell" if section == "spells" else "talent")
        # An implant lists these among its parts, as in `Cybereyes (low-light, smartlink)`.
        yield from _SENSES.findall(text) if section == "features" and "sr" in draft.game else ()
        return
    if re.search(r"(?i)[(\[](?:[0-9]+ )?(?:astral|matrix)", text):
        draft.unused.append("astral and Matrix values")
    for entry in split(_tidy(text, draft).replace("|", ",")):
        if idle := idle_label(entry):
            draft.unused.append(idle)
        elif section == "pools":
            yield re.sub(r"(?i)^(\w+)(?: pool)?(?=:? [0-9])", r"\1 pool", entry)
        elif section == "weapons" and _is_a_bare_name(entry, draft.game):
            yield f"weapon {entry}"
        else:
            yield _BRACKETED.sub(lambda found: _base_skill(found, draft), entry)


def _is_a_bare_name(entry: str, game: str) -> bool:
    plain = not re.search(r"(?i)[(\[:]|^weapon |^none$|^[^a-z]", entry) and len(entry.split()) < 6
    return plain and not _reads(game, entry, cleanly=True)


def _features(text: str, heading: str) -> Iterator[str]:
    """Yield the names in a line of talents or the like, without what describes them."""
    named = re.match(r"([^:(,]{1,60}(?:\([^()]{1,30}\))?)(?::| -) (?![0-9]{1,2}\b.{0,20}$)", text)
    for entry in [named[1]] if named else split(text):
        name = entry.rstrip(".")
        if not re.search(r"(?i)\bcrit|\b[0-9]+[LMSDP]\b|\bdrain\b|\bstr\b", name):
            name = re.sub(r" ?[(\[][^\n]{40,}", "", name)
        if name.lower() not in ("none", "-", "n/a") and re.search(r"[^\W\d]", name):
            yield f"{heading} {tidy(name)[: 4 * MAX_NAME]}"


def _tidy(line: str, draft: Draft) -> str:
    if by_part := re.fullmatch(r"(?i)(body points|bp|armou?r|av): ?(head\b.*)", line):
        what = "bp" if by_part[1].lower().startswith("b") else "av"
        return ", ".join(f"{what} {part.strip()}" for part in by_part[2].split(","))
    line = re.sub(r"(?<=[0-9]),(?=[0-9]{3}\b)", "", line)
    line = re.sub(r"(?<=[)\]]),? (?:and|or) (?=[A-Za-z][^,;()]{0,60}[(\[])", ", ", line)
    if _DASHED.match(line):
        line = line.replace(" - ", ": ", 1).replace(" - ", ", ")
    line = _OUT_OF.sub(lambda found: _maximum(found, draft), line)
    return tidy(_DRAWN_DICE.sub("", line) if draft.game == "genesys" else line)


def _maximum(found: re.Match[str], draft: Draft) -> str:
    """Read `Wounds 3/12` as the larger number. The other may be what is used, or what is left."""
    entry = f"{found[1]} {max(int(found[2]), int(found[3]))}"
    if int(found[2]) and found[2] != found[3]:
        draft.warnings.append(f"{quote(found[0])} is read as {entry}, with none of it used.")
    return entry


def _base_skill(found: re.Match[str], draft: Draft) -> str:
    """Leave out a number in brackets after a skill, which may be a pool or a bonus."""
    game, base = game_of(draft.game), f"{found[1]} {found[2]}"
    specialised = draft.game == "sr4" and re.search(r"\([A-Za-z]", found[0])
    if not found[1] or specialised or not _reads(draft.game, base):
        return found[0]
    fighter = game.fighter_type(id=1, name="Anyone", sheet=game.read_sheet(base).sheet)
    if not game.sheet_facts(fighter)["skills"]:
        return found[0]
    draft.warnings.append(f"{quote(found[0])} is read as {base}, without the number in brackets.")
    return base


def _reads(game: str, entry: str, *, cleanly: bool = False) -> bool:
    """Tell whether the game makes anything of an entry; or with `cleanly`, all of it."""
    try:
        reading = game_of(game).read_sheet(entry)
    except RuleError:
        return False
    return not cleanly or not reading.warnings


def _take_name(lines: Sequence[Line], draft: Draft) -> list[Line]:
    """Find the name, and return the lines that are titles rather than entries."""
    above = lines[: next((n for n, line in enumerate(lines) if has_ratings(line.text)), 0)]
    stock = {each.name.lower() for each in game_of(draft.game).stock}
    titles = [
        line
        for line in above[:40]
        if not (section_of(line.text) or re.search(": ", line.text) or _is_prose(line.text))
        and (
            line.level
            or line.text.lower() in stock
            or not _reads(draft.game, line.text, cleanly=True)
        )
    ]
    said = [line for line in lines if re.match(r"(?i)(?:character )?name:", line.text)]
    own = [line for line in titles if line.text.lower() not in stock] or titles
    title = next(iter(said), None) or blocks.name_heading(above, lines) or next(reversed(own), None)
    if title is None:
        aliases = (re.match(r"(?i)(?:street name|alias|handle): (.+)", line.text) for line in lines)
        draft.name = next((found[1] for found in aliases if found), "")
        return []
    name = re.sub(
        r"(?i)^(?:character(?: name| sheet)?|name|npc): ?| (?:- )?character sheet$", "", title.text
    )
    if kind := re.search(
        r"(?i) ?[\[(](minion|rival|nemesis)s?[\])]| - (minion|rival|nemesis)$", name
    ):
        draft.entries.append(kind[1] or kind[2])
        name = name.replace(kind[0], "")
    if draft.game in ("sr2", "sr4"):
        draft.entries += re.findall(r"(?i)\((?:\w+ )?(elf|dwarf|ork|troll)[,)]", name)[:1]
    draft.name = name.strip(" :")
    others = [line for line in titles if line is not title]
    for line in others:
        draft.entries += (
            re.findall(rf"(?i)\b(?:{_KINDS})\b", line.text)[:1]
            if above.index(line) > lines.index(title)
            else []
        )
        if not line.level and len(re.findall("[0-9]+", line.text)) > 1:
            draft.warnings.append(f"{quote(line.text)} was not understood, and is left out.")
        else:
            draft.unused.append(line.text)
    return [title, *others]
