"""What is shown, as data.

A card's text is plain, and the renderer escapes all of it. The only markup is `code spans` and
the marks below, none of which survives `text.clean`, so users' text always stays text.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO
from tempfile import TemporaryFile
from typing import Literal
from weakref import finalize

from pydantic import Field

from engine.core.charts import Chart
from engine.core.model import Copyable, Frozen
from engine.core.results import StepNote

BOLD, USER, CHANNEL, TIME, END = "\ue000", "\ue001", "\ue002", "\ue003", "\ue004"
ROLE, LINK, STRIKE, ICON = "\ue005", "\ue006", "\ue007", "\ue008"
MORE_LABEL = "More…"
"""The label of the button that holds those for which a card has no room."""
HINT = " ⋯ "
"""Sets a choice's hint off from its value."""

Tone = Literal["plain", "turn", "waiting", "harm", "good"]
Verb = Literal[
    "pass",
    "soak",
    "soakall",
    "details",
    "log",
    "act",
    "spend",
    "choose",
    "declare",
    "nudge",
    "save",
    "edit",
    "import",
    "erase",
    "unnote",
    "keep",
    "restore",
    "panel",
    "dial",
    "fire",
    "again",
    "actions",
    "do",
    "ways",
    "answer",
    "resolve",
    "same",
    "join",
    "begin",
    "screen",
    "mine",
    "set",
    "add",
    "reveal",
    "fix",
    "compendium",
    "loot",
    "give",
    "count",
    "auto",
    "end",
    "forecast",
    "adjust",
    "queue",
    "orders",
    "say",
    "timer",
    "help",
    "odds",
    "aid",
    "roll",
    "contest",
]


def bold(text: str) -> str:
    return f"{BOLD}{text}{BOLD}" if text else ""


def struck(text: str) -> str:
    return f"{STRIKE}{text}{STRIKE}" if text else ""


def icon(text: str) -> str:
    """Mark Unicode that Discord may show as an emoji of ours. Elsewhere it stays as it is."""
    return f"{ICON}{text}{ICON}"


def user_link(user: int) -> str:
    """Use it sparingly: in an embed, a client that has not met the user shows the bare id."""
    return f"{USER}{user}{END}"


def channel_link(channel: int) -> str:
    return f"{CHANNEL}{channel}{END}"


def timestamp(seconds: int) -> str:
    return f"{TIME}{seconds}{END}"


def countdown(seconds: int) -> str:
    """Mark a time that Discord shows as `in 3 hours`, and keeps current."""
    return f"{TIME}{seconds} R{END}"


class Button(Frozen):
    label: str
    verb: Verb
    ticket: int
    """The id of the moment, decision or log entry that the button belongs to."""
    argument: str = ""
    primary: bool = False


class Option(Frozen):
    label: str
    value: str
    about: str = ""
    chosen: bool = False


class Menu(Frozen):
    """Picking an option is like pressing a button, with the option's value besides."""

    prompt: str
    verb: Verb
    ticket: int
    argument: str = ""
    options: tuple[Option, ...]
    """The most wanted come first, since a long menu loses its tail."""
    many: bool = False
    """Any number can be picked, or none. Their values come a line each."""


class Input(Frozen):
    """A menu if it has options, else a box for text."""

    name: str
    label: str
    about: str = ""
    options: tuple[Option, ...] = ()
    text: str = ""
    required: bool = False
    many: bool = False
    upload: bool = False
    """It takes a file."""
    one_line: bool = False


class Form(Frozen):
    title: str
    verb: Verb
    ticket: int
    argument: str = ""
    inputs: tuple[Input, ...]


class Section(Frozen):
    title: str
    lines: tuple[str, ...]


class Tag(Frozen):
    """Ties a card in the log to what it tells, so that a later result can be seen to replace it."""

    step: int = 0
    """On a card of a Fix: the entry that was played again."""
    tests: tuple[int, ...] = ()
    """The places of its tests among those of the step."""
    rolls: tuple[int, ...] = ()
    """The `Feat.key` of each roll on it."""
    outcome: bool = False
    """It tells what came of the tests, which any of their rolls can change."""


class Card(Frozen):
    title: str
    lines: tuple[str, ...] = ()
    sections: tuple[Section, ...] = ()
    footer: str = ""
    """Shown as it stands, without marks."""
    tone: Tone = "plain"
    buttons: tuple[Button, ...] = ()
    menus: tuple[Menu, ...] = ()
    tag: Tag | None = None
    links_commands: bool = False
    """Each command that stands alone in a code span is shown as a mention that can be tapped."""
    chart: Chart | None = Field(default=None, exclude_if=lambda chart: chart is None)
    """Drawn as a picture when the card is laid out."""
    asks: tuple[int, ...] = Field(default=(), exclude_if=lambda users: not users)
    """The users whom it asks. It shares no message with earlier controls, and takes their pings."""


@dataclass(frozen=True)
class Choice:
    """One line of an autocomplete list."""

    value: str
    hint: str = ""

    @property
    def label(self) -> str:
        """A comma would end the hint when the label is read back."""
        return f"{self.value}{HINT}{self.hint.replace(',', ';')}" if self.hint else self.value


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    description: str = ""
    """A picture's alt text."""

    def stream(self) -> BufferedIOBase:
        return BytesIO(self.data)


class SpooledFile:
    """A file that waits on the disk, and is removed with the last reference to it."""

    def __init__(self, name: str, pieces: Iterable[bytes]) -> None:
        self.name = name
        self._file = TemporaryFile()  # noqa: SIM115
        finalize(self, self._file.close)
        self._file.writelines(pieces)

    @property
    def data(self) -> bytes:
        return self.stream().read()

    def stream(self) -> BufferedIOBase:
        """Return the file at its start, to be read but not closed."""
        self._file.seek(0)
        return self._file


@dataclass(frozen=True)
class Reply(Copyable):
    public: tuple[Card, ...] = ()
    private: tuple[Card, ...] = ()
    pings: tuple[int, ...] = ()
    discreet: bool = False
    """The command's options hold a secret, so the public part must not hang from it."""
    trackers: tuple[int, ...] = ()
    """The encounters whose trackers are now behind."""
    repost: bool = False
    """Those trackers move to the bottom of their channels."""
    form: Form | None = None
    """Shown in place of any message."""
    files: tuple[File | SpooledFile, ...] = ()
    """For the caller alone."""
    in_place: bool = False
    """If a private message's control was used, the private part takes that message's place."""
    stored: bool = False
    """The command changed something."""
    because: str = ""
    """What the pings are for, besides what the cards ask."""
    report: str = ""
    """The text of a file for the table, which goes with the first public message."""
    step: StepNote | None = None
    kept_as: int = 0
    """Its id in the outbox, from which it is posted unless it is reported as delivered."""
