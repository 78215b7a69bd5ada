"""Orders as people type them: `aim, burst at Guard 2 at long range, move to the door`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from engine.core.content import Table
from engine.core.errors import RuleError, UnknownName
from engine.core.limits import MAX_LIST, MAX_NAME, MAX_RATING
from engine.core.names import key
from engine.core.text import number, quote, shorten, split
from engine.kit import attacks
from engine.kit.ranges import FARTHEST, read_band
from engine.systems.mutant.dice import NAMED, Term
from engine.systems.mutant.sheet import MODE_SPELLINGS, Mode, Weapon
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
_ATTACKS = r"attacks?|shoot|shots?|fire|hit|strike|stab|slash|cut|melee|finish(?: off)?"
_BLOWS = "stab|slash|melee|cut"
_SHOTS = "shoot|shots?|fire"
_FILLER = r"i|at|on|an?|the|with|using|against|and|range|of|in|from|\+|&"
_OTHERS: dict[Kind, str] = {
    "cover": r"(?:take |taking )?cover",
    "wait": r"wait|(?:do )?nothing|pass|hold",
    "aim": r"(?:accurate )?aim(?:ing)?",
    "switch hands": r"(?:switch|change|swap) hands?",
    "reload": r"reload",
    "move": r"move(?:ment)?|run|walk|go|advance|retreat",
    "special": r"special(?: action)?:?|do:?",
}
_ANY_ATTACK = "|".join((_ATTACKS, *STYLES.values(), *_MODES.values()))
_NEXT_ORDER = rf"(?i) and (?=(?:{_ANY_ATTACK}|move|reload|take cover|aim)\b)"
_OTHERWISE = r"(?i)^(?:otherwise|or else):? |(?<!:) (?:otherwise|or else):? "
_KINDS = "Use attack, aim, move, reload, take cover or wait; or else `special: set the bomb`."
_BAND = r"(?i)\b(?:short|medium|long|extreme|[0-9]+ ?m)\b"
_MARK = "\ue010"
# `Guard 7` is not Guard, but `Guard 3 shots` is.
_NAME_ENDS = rf"(?![\w{_MARK}]| [0-9]+\b(?! ?(?:shots?|rounds?|m|times)\b))"
_WITH = (
    rf"(?:with|using) (?:the |my |an? )?([^\W\d][^|{_MARK}]{{0,{2 * MAX_NAME}}}?)"
    rf"(?= *(?:\||$|{_MARK}|at |on ))"
)


class NoOrder(RuleError):
    """The words name nothing that a fighter can do."""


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
    melee: bool | None = None
    """What kind of weapon the verb calls for."""
    times: int | None = 1
    """None for as often as the actions allow."""
    named: tuple[Term, ...] = ()
    otherwise: tuple[int, ...] = ()

    def weapon_of(self, actor: Fighter) -> Weapon:
        """Return the weapon named, or else the one in hand unless the attack needs another kind."""
        weapon = actor.weapon(self.weapon)
        if self.weapon:
            return weapon
        fires = self.mode not in (None, "single") or self.style == "controlled"
        melee = True if self.style == "focus" else False if fires else self.melee
        if melee not in (None, weapon.melee):
            weapon = next((w for w in actor.sheet.weapons if w.melee == melee), weapon)
        if self.melee not in (None, weapon.melee):
            raise RuleError(f"{actor.name} has no such weapon. Say `attack`, or `punch`.")
        return weapon


@dataclass
class _Words:
    """Text from which phrases are taken out as they are understood."""

    text: str
    names: list[Fighter] = field(default_factory=list)

    def take(self, pattern: str, start: int = 0) -> re.Match[str] | None:
        phrase = re.compile(rf"(?<![\w{_MARK}-])(?:{pattern})(?![\w{_MARK}-])", re.I)
        found = phrase.search(self.text, start)
        if found:
            self.text = f"{self.text[: found.start()]} | {self.text[found.end() :]}"
        return found

    def take_each(self, pattern: str) -> Iterator[re.Match[str]]:
        """Take out one match after another, without searching the same words again."""
        start = 0
        while found := self.take(pattern, start):
            yield found
            # One step back, since the `+` of `+at` stands alone once `at` is gone.
            start = max(0, found.start() - 1)


def is_our_word(name: str) -> bool:
    """Tell whether a name means something in an attack's order already."""
    return bool(re.fullmatch(f"{_ANY_ATTACK}|{_FILLER}|aim(?:ed|ing)?|{'|'.join(METRES)}", name))


def band(text: str) -> Band:
    return read_band(text, METRES)


def read(step: Step, actor: Fighter, text: str) -> list[Draft]:
    """Whole names are set aside first, since they may hold commas, numbers or any of our words."""
    named = sorted(step.fight.visible(step.view), key=lambda fighter: -len(fighter.name))
    marked = re.sub(
        r"(?i)\b(\w+) ([0-9]+) (?:and|&) ([0-9]+)\b(?! ?(?:shot|round|time))",
        r"\1 \2 and \1 \3",
        text,
    )
    marked = re.sub(r"(?i)\b(go|do)( an?)? (?=full|burst|auto|spray|volley|charge)|!", "", marked)
    for n, fighter in enumerate(named):
        spelt = re.sub(r"\\ (?=[0-9]+$)", " #?", re.escape(fighter.name))
        whole = rf"(?<![\w{_MARK}]){spelt}{_NAME_ENDS}"
        marked = re.sub(whole, f"{_MARK}{n}{_MARK}", marked, flags=re.IGNORECASE)
    drafts: list[Draft] = []
    for entry in split(re.sub(_NEXT_ORDER, ", ", re.sub(r"(?i) (?:and )?then |\. ", ", ", marked))):
        entry = re.sub(r"(?i)^(?:then|i|[0-9]+[.)]) |\.$", "", entry)
        first, *second = re.split(_OTHERWISE, entry, maxsplit=1)
        if first:
            _add(step, actor, _Words(first, named), drafts)
        if second:
            _add_second_choice(step, actor, _unmarked(_Words("", named), second[0]), drafts)
        if len(drafts) > MAX_LIST:
            break
    if not 0 < len(drafts) <= MAX_LIST:
        raise RuleError(f"Give 1 to {MAX_LIST} orders, like `aim, attack Guard, move`.")
    return drafts


def _add_second_choice(step: Step, actor: Fighter, whom: str, drafts: list[Draft]) -> None:
    if not drafts or drafts[-1].kind != "attack":
        raise RuleError("`otherwise` follows an attack, like `attack Guard otherwise Cultist`.")
    names = re.sub(r"(?i) or ", ", ", re.sub(rf"(?i)^(?:{_ATTACKS}) (?:at )?", "", whom))
    drafts[-1] = replace(drafts[-1], otherwise=attacks.second_choices(step, actor, names))


def _add(step: Step, actor: Fighter, words: _Words, drafts: list[Draft]) -> None:
    """An entry is a new order, or carries the last one on: more targets, or more words."""
    last, typed = drafts[-1] if drafts else Draft("wait"), _unmarked(words, words.text)
    if last.kind == "attack" and re.match(f"(?i)(?:and )?{_MARK}", words.text):
        more = attack(step, actor, _Words(f"attack {words.text}", words.names), typed)
        drafts[-1] = replace(
            last, targets=last.targets + more.targets, bands=last.bands + more.bands
        )
        return
    try:
        draft = _entry(step, actor, words)
    except NoOrder:
        if last.kind != "special":
            raise
        said = f"{last.words}, {step.for_the_table(typed)}"
        drafts[-1] = replace(last, words=shorten(said, 150))
        return
    if draft.kind == "attack" and not draft.targets:
        draft = replace(draft, targets=last.targets)
    drafts.append(draft)


def _unmarked(words: _Words, text: str) -> str:
    """Put back the names that were set aside."""
    return re.sub(f"{_MARK}([0-9]+){_MARK}", lambda n: words.names[int(n[1])].name, text).strip()


def _times(words: _Words) -> int | None:
    if words.take("with all actions|all actions|until done"):
        return None
    found = words.take(r"x ?([0-9]+)|([0-9]+) ?(?:x|times)|(twice|two times)|(thrice|three times)")
    if not found:
        return 1
    return 2 if found[3] else 3 if found[4] else number(found[1] or found[2], "Times", 1, MAX_LIST)


def _entry(step: Step, actor: Fighter, words: _Words) -> Draft:
    typed = _unmarked(words, words.text)
    for kind, pattern in _OTHERS.items():
        if found := re.fullmatch(
            rf"(?:{pattern})(?: (.*))?", words.text, re.IGNORECASE | re.DOTALL
        ):
            rest = found[1] or ""
            where = kind == "cover" and re.match(r"(?i)(?:behind|in|under|at|by)\b", rest)
            if rest and kind in ("cover", "wait", "switch hands") and not where:
                raise NoOrder(f"{quote(typed)} is no order: {kind} takes nothing more. {_KINDS}")
            aimed_at = re.findall(f"{_MARK}([0-9]+){_MARK}", rest) if kind == "aim" else []
            targets = tuple(words.names[int(n)].id for n in aimed_at)
            rest = _unmarked(words, rest)
            if kind in ("move", "special"):  # Their words end up in the report.
                rest = step.for_the_table(rest)
            return replace(other(kind, rest), targets=targets)
    if re.match(r"(?i)(?:draw|ready|switch to)\b", words.text):
        raise RuleError(
            "Changing weapons is free: name it in the attack, like `stab Guard with knife`."
        )
    return attack(step, actor, words, typed)


def other(kind: Kind, rest: str) -> Draft:
    words = _Words(rest)
    times = _times(words) if kind in ("move", "special") else 1
    rest = " ".join(words.text.replace("|", " ").split())
    if kind == "reload":
        return Draft(kind, weapon=re.sub(r"(?i)^(the|my) ", "", rest) or None)
    far = (
        re.match(r"([0-9]+) ?(?:m|metres?|meters?|squares?)?(?: |$)(.*)", rest)
        if kind == "move"
        else None
    )
    if far:
        return Draft(
            kind, distance=number(far[1], "A move", 1), words=shorten(far[2], 150), times=times
        )
    return Draft(kind, words=shorten(rest, 150) if kind in ("move", "special") else "", times=times)


def special(step: Step, text: str) -> Draft:
    """Make a special action of free words."""
    words = re.sub(r"(?i)^special(?: action)?: *", "", text)
    return Draft("special", words=shorten(step.for_the_table(words), 150))


def manner(words: _Words, draft: Draft) -> Draft:
    """Takes out how an attack is made: its style, mode, aim and modifiers."""
    styles = [style for style, pattern in STYLES.items() if words.take(pattern)]
    modes = [mode for mode, pattern in _MODES.items() if words.take(pattern)]
    if len(styles) > 1 or len(modes) > 1:
        raise RuleError(f"An attack is made one way, not {' and '.join(styles + modes)}.")
    modifier = draft.modifier
    for found in words.take_each(r"[+-][0-9]+"):
        modifier += number(found[0], "A modifier", -MAX_RATING, MAX_RATING)
    return replace(
        draft,
        style=styles[0] if styles else draft.style,
        mode=modes[0] if modes else draft.mode,
        modifier=modifier,
        aimed=bool(words.take("(?:accurate )?aim(?:ed|ing)?")) or draft.aimed,
        finish=bool(words.take("finish(?: off)?")) or draft.finish,
    )


def _named(words: _Words, draft: Draft, named: Table[str]) -> Draft:
    """Take out the campaign's own modifiers."""
    text = words.text.lower()
    names = sorted((name for name in named.rows if name in text), key=len, reverse=True)
    found = (Term(name, int(named.rows[name])) for name in names if words.take(re.escape(name)))
    return replace(draft, named=(*draft.named, *found))


def with_options(draft: Draft, text: str | None, option: str, named: Table[str] = NAMED) -> Draft:
    """`mode` and `mods` of `/attack` both take any of an attack's words."""
    if not text:
        return draft
    words = _Words(re.sub(r"(^|, ?)([0-9])", r"\1+\2", text))
    draft = manner(words, _named(words, draft, named))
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
    named_ones = _named(words, Draft("attack"), step.fight.content[NAMED])
    before = words.text
    draft = manner(words, replace(named_ones, times=_times(words)))
    shots = [found[1] for found in words.take_each(r"([0-9]+) ?(?:shots?|rounds?|bullets?)")]
    is_attack = words.text != before or weapon is not None
    blow, shot = (re.search(rf"(?i)\b(?:{verbs})\b", before) for verbs in (_BLOWS, _SHOTS))
    for _ in words.take_each(_ATTACKS):
        is_attack = True
    if not is_attack:
        raise NoOrder(f"{quote(typed)} is no order. {_KINDS}")
    bands = []
    for found in words.take_each(
        "point[ -]blank|short|medium|long|extreme|[0-9]+ ?(?:m|metres?|meters?)"
    ):
        bands.append(band("short" if found[0].lower().startswith("point") else found[0]))
        head, tail = words.text[: found.start()], words.text[found.start() :]
        if len(bands) == 1 and _MARK in head and _MARK in tail and not re.search(_BAND, tail):
            raise RuleError("Give a range for each target, or one for all after the last.")
    counted = re.search(r"(?:^|\|) *(?:of )?([0-9]+)\b", words.text)
    if draft.mode == "volley" and not shots and counted:
        shots, words.text = [counted[1]], words.text.replace(counted[0], " | ", 1)
    if named := words.take(_WITH):
        weapon = weapon or named[1]
    for _ in words.take_each(_FILLER):
        pass
    return replace(
        draft,
        weapon=weapon,
        targets=_targets(step, actor, words),
        bands=tuple(bands),
        shots=tuple(number(n, "The shots in a volley") for n in shots),
        melee=True if blow else False if shot else None,
    )


def _targets(step: Step, actor: Fighter, words: _Words) -> tuple[int, ...]:
    found = []
    for part in re.findall(f"{_MARK}[0-9]+{_MARK}|[^|{_MARK}()]+", words.text):
        if part.startswith(_MARK):
            found.append(words.names[int(part.strip(_MARK))].id)
        elif key(part):
            everyone = key(part) in ("all", "everyone")
            foes = step.fight.foes(actor.side, step.view) if everyone else []
            named = foes or step.fight.family(part, step.view) or step.find_all(part.strip())
            found += (fighter.id for fighter in named)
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
            drafts.append(Draft(known, weapon=weapon or None, times=_times(_Words(how))))
    return drafts
