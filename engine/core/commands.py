"""What a user asked for. A slash command and a button that mean the same make the same one."""

import re
from dataclasses import dataclass, field
from typing import ClassVar

from pydantic import field_validator

from engine.core.cards import HINT
from engine.core.errors import RuleError
from engine.core.fighters import Side
from engine.core.limits import MAX_TEXT
from engine.core.model import Frozen
from engine.core.server import Server
from engine.core.text import clean, unquote


@dataclass(frozen=True)
class Call:
    """Who is asking, and where."""

    id: int
    guild: int
    channel: int
    home: int
    """The channel whose campaign this is: a thread's parent, else the channel itself."""
    user: int
    user_name: str
    manager: bool
    at: int
    """Unix time by Discord's clock, since the host's may be wrong."""
    received: float
    """By the table's monotonic clock."""
    shown_in: int | None = None
    """For a public thread, its parent: whoever can read that can read the thread."""
    server: Server = field(default_factory=Server, compare=False)

    @property
    def place(self) -> int:
        """The channel or private thread whose members see what is posted."""
        return self.shown_in or self.channel


def typed(text: str) -> str:
    """An option's text. Discord sends a choice's whole label once the user edits it."""
    return unquote(clean(re.sub(f"{HINT}[^,]*", "", text)))


class Command(Frozen):
    slash: ClassVar[str]
    gm_only: ClassVar[bool] = False
    game_options: ClassVar[tuple[str, ...]] = ()
    """The options that only some games have a use for."""

    @field_validator("*")
    @classmethod
    def _plain(cls, value: object) -> object:
        return typed(value) if isinstance(value, str) else value

    def check_length(self) -> None:
        if any(isinstance(value, str) and len(value) > MAX_TEXT for _, value in self):
            raise RuleError(f"An option takes at most {MAX_TEXT} characters. Shorten it.")


class Start(Command):
    slash = "init start"
    system: str
    name: str | None = None


class Join(Command):
    slash = "init join"
    character: str | None = None
    stats: str | None = None


class Add(Command):
    slash, gm_only = "init add", True
    name: str
    stats: str | None = None
    count: int = 1
    group: bool = False
    side: Side = "enemy"
    hidden: bool = False


class Begin(Command):
    slash, gm_only, game_options = "init roll", True, ("surprised",)
    surprised: str | None = None
    once: bool = False
    """From a button, which must not roll a second time."""


class SetField(Command):
    slash = "init set"
    who: str
    field: str
    value: str


class Remove(Command):
    slash, gm_only = "init remove", True
    who: str


class Reveal(Command):
    slash, gm_only = "init reveal", True
    who: str


class End(Command):
    slash, gm_only = "init end", True
    of: str | None = None
    """A fight in another channel, which may be deleted, or a character in it."""


class Attack(Command):
    slash, game_options = "attack", ("mode", "rounds", "range", "pool", "mods", "times")
    target: str | None = None
    weapon: str | None = None
    mode: str | None = None
    rounds: str | None = None
    range: str | None = None
    pool: str | None = None
    mods: str | None = None
    times: int | None = None
    actor: str | None = None


class Soak(Command):
    slash, game_options = "soak", ("pool", "mods")
    pool: str | None = None
    mods: str | None = None
    actor: str | None = None
    ticket: int | None = None
    choice: str | None = None
    """Which of the decision's buttons was pressed."""
    everything: bool = False
    """Also answers the fighter's decisions that are older than the ticket's."""
    newest: int = 0
    """The newest of anyone's decisions when Soak all was offered."""
    everyone: bool = False
    """The GM's Resolve all: every fighter's, up to the ticket's."""


class Damage(Command):
    slash, game_options = "damage", ("resist", "armor", "location")
    target: str
    amount: str
    resist: bool | None = None
    armor: str | None = None
    location: str | None = None


class Heal(Command):
    slash, game_options = "heal", ("method", "time", "mods")
    target: str
    amount: str | None = None
    method: str | None = None
    time: str | None = None
    mods: str | None = None
    actor: str | None = None


class Pass(Command):
    slash = "pass"
    to: str | None = None
    ticket: int | None = None


class Act(Command):
    slash = "action"
    name: str
    target: str | None = None
    actor: str | None = None
    ticket: int | None = None


class Cast(Command):
    slash = "cast"
    spell: str
    target: str | None = None
    force: int | None = None
    pool: str | None = None
    drain_pool: str | None = None
    mods: str | None = None
    actor: str | None = None


class Declare(Command):
    slash = "declare"
    orders: str | None = None
    actor: str | None = None
    answers: dict[str, str] | None = None
    """From the form, which also gives the three fields below."""
    ticket: int | None = None
    fighter: int | None = None
    together: str = ""


class Spend(Command):
    slash = "spend"
    what: str
    target: str | None = None
    actor: str | None = None
    ticket: int | None = None


class Roll(Command):
    slash, game_options = "roll", ("tn", "pool", "mods", "vs")
    what: str
    tn: str | None = None
    pool: str | None = None
    mods: str | None = None
    vs: str | None = None
    private: bool = False
    actor: str | None = None


class AddEffect(Command):
    slash, gm_only = "effect add", True
    name: str
    target: str | None = None
    modifier: str | None = None
    initiative: int | None = None
    duration: int | None = None
    damage: str | None = None


class RemoveEffect(Command):
    slash, gm_only = "effect remove", True
    name: str
    target: str | None = None


class StartContest(Command):
    slash = "contest start"
    kind: str
    actor: str | None = None
    against: str | None = None
    threshold: int | None = None
    mods: str | None = None


class RollContest(Command):
    slash = "contest roll"
    mods: str | None = None
    pool: str | None = None
    helpers: str | None = None
    actor: str | None = None


class EndContest(Command):
    slash = "contest end"
    actor: str | None = None


Contest = StartContest | RollContest | EndContest


class Undo(Command):
    slash = "undo"
    steps: int | None = None


class Fix(Command):
    """The GM has a result worked out anew, with the dice that it rolled."""

    slash, gm_only = "fix", True
    entry: int
    answers: dict[str, str]


class SetRule(Command):
    slash = "campaign rules"
    rule: str
    value: str


class Appoint(Command):
    slash = "campaign gm"
    user: int
    name: str
    is_bot: bool = False
    remove: bool = False


class CreateCharacter(Command):
    slash = "character create"
    name: str
    stats: str
    system: str | None = None
    npc: bool | None = None


class EditCharacter(Command):
    slash = "character edit"
    stats: str
    name: str | None = None
    ticket: int | None = None
    kind: str = ""
    """With `ticket`, the sheet that a form was opened on."""


class SaveImport(Command):
    slash = "character import"
    ticket: int


class SaveRoster(Command):
    slash = "character roster"
    name: str


class CreateCampaign(Command):
    slash = "campaign create"
    name: str
    system: str | None = None


class ImportCampaign(Command):
    slash = "campaign import"


class UseCampaign(Command):
    slash = "campaign use"
    name: str


class Note(Command):
    slash = "log note"
    text: str
    private: bool = False
