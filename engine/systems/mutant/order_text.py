"""Orders as people type them: `aim, burst at Guard 2 at long range, move to the door`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from engine.core.errors import RuleError, UnknownName
from engine.core.limits import MAX_LIST, MAX_RATING
from engine.core.names import key
from engine.core.ranges import FARTHEST, read_band
from engine.core.text import number, quote, shorten, split
from engine.systems.mutant.sheet import MODE_SPELLINGS, Mode
from engine.systems.mutant.state import Band, Fighter, Kind, Step, Style

METRES: dict[Band, int] = {"short": 10, "medium": 30, "long": 100, "extreme": FARTHEST}
STYLES: dict[Style, str] = {
    "uncontrolled": "uncontrolled",
    "controlled": "controlled|control|careful(?:ly)?",
    "charge": "charge|charging",
    "focus": "focus(?:s?ed|s?ing)?",
    "ambush": "ambush",
}
_MODES: dict[Mode, str] = {
    mode: "|".join(sorted((mode, *spellings), key=len, reverse=True))
    for mode, spellings in MODE_SPELLINGS.items()
}
_ATTACKS = r"attacks?|shoot|shots?|fire|hit|strike|stab|slash|melee|finish(?: off)?"
_FILLER = r"at|on|an?|the|with|using|against|and|range|of|in|from|\+|&"
_OTHERS: dict[Kind, str] = {
    "cover": r"(?:take |taking )?cover",
    "wait": r"wait|(?:do )?nothing|pass|hold",
    "aim": r"(?:accurate )?aim(?:ing)?",
    "switch hands": r"(?:switch|change|swap) hands?",
    "reload": r"reload",
    "move": r"move(?:ment)?|run|walk|go|advance|retreat",
    "special": r"special(?: action)?:?|do:?",
}
_MARK = "\ue010"
# `Guard 7` is not Guard, but `Guard 3 shots` is.
_NAME_ENDS = rf"(?![\w{_MARK}]| [0-9]+\b(?! ?(?:shots?|rounds?|m|times)\b))"
_WITH = rf"(?:with|using) (?:the |my |an? )?([^\W\d][^|{_MARK}]*?)(?= *(?:\||$|{_MARK}|at |on ))"


@dataclass(frozen=True)
class Draft:
    """An order as given, before the fighter's defaults are filled in."""

    kind: Kind
    style: Style = "uncontrolled"
    weapon: str | None = None
    mode: Mode | None = None
    targets: tuple[int, ...] = ()
    bands: tuple[Band, ...] = ()
    shots: tuple[int, ...] = ()
    modifier: int = 0
    finish: bool = False
    distance: int | None = None
    words: str = ""
    aimed: bool = False
    times: int | None = 1
    """None for as often as the actions allow."""


@dataclass
class _Words:
    """Text from which phrases are taken out as they are understood."""

    text: str
    names: list[Fighter] = field(default_factory=list)

    def take(self, pattern: str) -> re.Match[str] | None:
        found = re.search(rf"(?<![\w{_MARK}-])(?:{pattern})(?![\w{_MARK}-])", self.text, re.I)
        if found:
            self.text = f"{self.text[: found.start()]} | {self.text[found.end() :]}"
        return found


def band(text: str) -> Band:
    return read_band(text, METRES)


def read(step: Step, actor: Fighter, text: str) -> list[Draft]:
    """Whole names are set aside first, since they may hold commas, numbers or any of our words."""
    named = sorted(step.fight.visible(step.view), key=lambda fighter: -len(fighter.name))
    marked = text
    for n, fighter in enumerate(named):
        whole = rf"(?<![\w{_MARK}]){re.escape(fighter.name)}{_NAME_ENDS}"
        marked = re.sub(whole, f"{_MARK}{n}{_MARK}", marked, flags=re.IGNORECASE)
    drafts: list[Draft] = []
    for entry in split(re.sub(r"(?i) (?:and )?then |\. ", ", ", marked)):
        entry = re.sub(r"(?i)^(?:then|[0-9]+[.)]) |\.$", "", entry)
        only_names = re.fullmatch(rf"(?:and )?{_MARK}([0-9]+){_MARK}", entry)
        if only_names and drafts and drafts[-1].kind == "attack":
            targets = (*drafts[-1].targets, named[int(only_names[1])].id)
            drafts[-1] = replace(drafts[-1], targets=targets)
        else:
            drafts.append(_entry(step, actor, _Words(entry, named)))
    if not 0 < len(drafts) <= MAX_LIST:
        raise RuleError(f"Give 1 to {MAX_LIST} orders, like `aim, attack Guard, move`.")
    return drafts


def _unmarked(words: _Words, text: str) -> str:
    return re.sub(f"{_MARK}([0-9]+){_MARK}", lambda n: words.names[int(n[1])].name, text).strip()


def _times(words: _Words) -> int | None:
    if words.take("with all actions|all actions|until done"):
        return None
    found = words.take(r"x ?([0-9]+)|([0-9]+) ?(?:x|times)|(twice)|(thrice|three times)")
    if not found:
        return 1
    return 2 if found[3] else 3 if found[4] else number(found[1] or found[2], "Times", 1, MAX_LIST)


def _entry(step: Step, actor: Fighter, words: _Words) -> Draft:
    typed = _unmarked(words, words.text)
    attacks = re.search(rf"(?i)\band (?:{_ATTACKS})\b", words.text)
    for kind, pattern in _OTHERS.items():
        found = re.fullmatch(rf"(?:{pattern})(?: (.*))?", words.text, re.IGNORECASE | re.DOTALL)
        if found and not (kind == "aim" and attacks):
            if kind == "move" and attacks:
                raise RuleError(
                    f"{quote(typed)} is two orders. Put a comma between them, or `charge`."
                )
            return other(kind, _unmarked(words, found[1] or ""))
    return attack(step, actor, words, typed)


def other(kind: Kind, rest: str) -> Draft:
    words = _Words(rest)
    times = _times(words) if kind in ("move", "special") else 1
    rest = " ".join(words.text.replace("|", " ").split())
    if kind == "reload":
        return Draft(kind, weapon=re.sub(r"(?i)^(the|my) ", "", rest) or None)
    far = (
        re.match(r"([0-9]+) ?(?:m|metres?|meters?|squares?)?\b ?(.*)", rest)
        if kind == "move"
        else None
    )
    if far:
        return Draft(
            kind, distance=number(far[1], "A move", 1), words=shorten(far[2], 150), times=times
        )
    return Draft(kind, words=shorten(rest, 150) if kind in ("move", "special") else "", times=times)


def manner(words: _Words, draft: Draft) -> Draft:
    """Takes out how an attack is made: its style, mode, aim and modifiers."""
    styles = [style for style, pattern in STYLES.items() if words.take(pattern)]
    modes = [mode for mode, pattern in _MODES.items() if words.take(pattern)]
    if len(styles) > 1 or len(modes) > 1:
        raise RuleError(f"An attack is made one way, not {' and '.join(styles + modes)}.")
    modifier = draft.modifier
    while found := words.take(r"[+-][0-9]+"):
        modifier += number(found[0], "A modifier", -MAX_RATING, MAX_RATING)
    return replace(
        draft,
        style=styles[0] if styles else draft.style,
        mode=modes[0] if modes else draft.mode,
        modifier=modifier,
        aimed=bool(words.take("(?:accurate )?aim(?:ed|ing)?")) or draft.aimed,
        finish=bool(words.take("finish(?: off)?")) or draft.finish,
    )


def with_options(draft: Draft, text: str | None, option: str) -> Draft:
    """`mode` and `mods` of `/attack` both take any of an attack's words."""
    words = _Words(re.sub(r"(^|, ?)([0-9])", r"\1+\2", text or ""))
    draft = manner(words, draft)
    words.take("attack")
    if left := re.sub(r"[|,; ]+", " ", words.text).strip():
        raise UnknownName(
            f"`{option}` does not know {quote(left)}. It takes a mode, controlled, aim, charge, "
            "focus, ambush, finish, or a number like -2."
        )
    return draft


def attack(step: Step, actor: Fighter, words: _Words, typed: str) -> Draft:
    weapon = None
    for carried in sorted(actor.sheet.weapons, key=lambda each: -len(each.name)):
        if weapon is None and words.take(re.escape(carried.name)):
            weapon = carried.name
    if words.take("unarmed|punch|kick"):
        weapon = "Unarmed"
    before = words.text
    draft = manner(words, Draft("attack", times=_times(words)))
    shots = words.take(r"([0-9]+) ?(?:shots?|rounds?|bullets?)")
    is_attack = words.text != before or weapon is not None
    while words.take(_ATTACKS):
        is_attack = True
    if not is_attack:
        raise UnknownName(
            f"{quote(typed)} is no order. Use attack, aim, move, reload, take cover or wait; "
            "for anything else, `special: set the bomb`."
        )
    bands = []
    while found := words.take("short|medium|long|extreme|[0-9]+ ?(?:m|metres?|meters?)"):
        bands.append(band(found[0]))
    if draft.mode == "volley" and not shots:
        shots = re.search(r"(?:^|\|) *(?:of )?([0-9]+)\b", words.text)
        words.text = words.text.replace(shots[0], " | ", 1) if shots else words.text
    if named := words.take(_WITH):
        weapon = weapon or named[1]
    while words.take(_FILLER):
        pass
    return replace(
        draft,
        weapon=weapon,
        targets=_targets(step, words),
        bands=tuple(bands),
        shots=(number(shots[1], "The shots in a volley"),) if shots else (),
    )


def _targets(step: Step, words: _Words) -> tuple[int, ...]:
    found = []
    for part in re.findall(f"{_MARK}[0-9]+{_MARK}|[^|{_MARK}()]+", words.text):
        if part.startswith(_MARK):
            found.append(words.names[int(part.strip(_MARK))].id)
        elif key(part):
            found += (fighter.id for fighter in step.find_all(part.strip()))
    return tuple(found)


def from_form(answers: dict[str, str], targets: Sequence[int]) -> list[Draft]:
    """Each menu's value is the order's kind, its manner and its weapon: `attack|burst|Pistol`."""
    drafts = []
    for name in ("first", "second", "third"):
        kind, how, weapon = (*answers.get(name, "").split("|", 2), "", "")[:3]
        if kind == "attack":
            words = _Words(how)
            bands = (band(answers["range"]),) if "range" in answers else ()
            draft = Draft("attack", times=_times(words), targets=tuple(targets), bands=bands)
            drafts.append(replace(manner(words, draft), weapon=weapon or None))
        elif known := next((each for each in _OTHERS if each == kind), None):
            drafts.append(Draft(known, weapon=weapon or None))
    return drafts
