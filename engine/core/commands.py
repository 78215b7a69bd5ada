"""What a user asked for. A slash command and a button that mean the same make the same one."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any, ClassVar

from pydantic import Field, field_validator

from engine.core.cards import HINT
from engine.core.errors import RuleError
from engine.core.fighters import Side
from engine.core.limits import MAX_TEXT
from engine.core.model import Frozen
from engine.core.server import Server
from engine.core.text import clean, unquote

_HINTED = re.compile(f"{HINT}[^,]*")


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
    defer: Callable[[], Awaitable[bool]] | None = field(default=None, compare=False)
    """Asks for more time to answer in, and tells whether it was given."""

    @property
    def place(self) -> int:
        """The channel or private thread whose members see what is posted."""
        return self.shown_in or self.channel


def typed(text: str) -> str:
    """An option's text. Discord sends a choice's whole label once the user edits it."""
    return unquote(clean(_HINTED.sub("", text)))


def option(
    about: str, default: object = None, *, name: str = "", free: bool = False, member: bool = False
) -> Any:
    """Declare a field as an option of the slash command. A default of `...` makes it required.

    Text is autocompleted unless it is `free`. `name` is what users see, if not the field's.
    For a `member`, users pick someone and the field gets their id, or 0 for a bot.
    """
    return Field(
        default, description=about, json_schema_extra={"name": name, "free": free, "member": member}
    )


_AS = option("Who does it: your fighter, or for a GM whoever is up", name="as")
_MODS = option("Named modifiers and numbers, like: cover, darkness, +1")
_POOL = option("Pool dice to add to the roll, or 1 for a point of Edge or a Story Point")
_STATS = option(
    "Ratings and gear, separated by commas; /help shows an example for this game", free=True
)
_DRAIN_POOL = option("Magic Pool dice against the drain (you are asked), or 1 for a point of Edge")
_QUEUE = option("Keep it in private, and do it when your turn comes")
_REPEAT = option("Queue it for each of your turns in that Combat Turn or round")
_OTHERWISE = option("For an order: whom instead, if the target is down by then; or anyone")
_SAY = option("A line of your own, for the card and the log", free=True)
_WHO = option("A fighter or a group", ...)


class Command(Frozen):
    slash: ClassVar[str]
    gm_only: ClassVar[bool] = False
    game_options: ClassVar[tuple[str, ...]] = ()
    """The options that only some games have a use for."""

    @field_validator("*")
    @classmethod
    def _plain(cls, value: object) -> object:
        return typed(value) if isinstance(value, str) else value

    def texts(self) -> list[str]:
        """Return the text options that were given."""
        return [value for value in vars(self).values() if isinstance(value, str)]

    def check_length(self) -> None:
        if any(len(text) > MAX_TEXT for text in self.texts()):
            raise RuleError(f"An option takes at most {MAX_TEXT} characters. Shorten it.")


class Start(Command):
    slash = "init start"
    system: str = option("The game", ...)
    name: str | None = option("What to call the fight", free=True)


class Join(Command):
    slash = "init join"
    character: str | None = option("Yours, a ready-made one, or a new name")
    stats: str | None = _STATS


class Add(Command):
    slash, gm_only = "init add", True
    name: str = option(
        "A ready-made or saved opponent, any name with stats, a character, or party", ...
    )
    stats: str | None = _STATS
    count: int = option("How many: they are numbered, or make one minion group", 1)
    group: bool = option("They share one initiative and act together", False)
    side: Side = option("Whose side they are on (enemy)", "enemy")
    hidden: bool = option("Players do not see them until you reveal them", False)
    owner: int | None = option("The member who runs it, as a companion", member=True)


class Begin(Command):
    slash, gm_only, game_options = "init roll", True, ("surprised",)
    surprised: str | None = option("Who is caught unawares: names, enemy or ally")
    once: bool = False
    """From a button, which must not roll a second time."""


class SetField(Command):
    slash = "init set"
    who: str = _WHO
    field: str = option("Initiative, boxes, a pool, ammunition, stats, away…", ...)
    value: str = option("A number, true or false, or sheet text", ...)


class Remove(Command):
    slash, gm_only = "init remove", True
    who: str = _WHO


class Reveal(Command):
    slash, gm_only = "init reveal", True
    who: str = option("A hidden fighter or group", ...)


class End(Command):
    slash, gm_only = "init end", True
    of: str | None = option("A fight in another channel or thread, or a character who is in it")


class Attack(Command):
    slash, game_options = "attack", ("mode", "rounds", "range", "pool", "mods", "times")
    target: str | None = option("Whom; a list, where the game allows several")
    weapon: str | None = option("With what (the last one used)")
    mode: str | None = option("Fire mode (the last one used)")
    rounds: str | None = option("How many rounds, in a mode that lets you choose", free=True)
    range: str | None = option("A band or metres (the last for this target)")
    pool: str | None = _POOL
    mods: str | None = _MODS
    times: int | None = option("Make the same attack this many times")
    actor: str | None = _AS
    queue: bool | None = _QUEUE
    repeat: bool | None = _REPEAT
    otherwise: str | None = _OTHERWISE
    say: str | None = _SAY


class Soak(Command):
    slash, game_options = "soak", ("pool", "mods")
    pool: str | None = option("Pool dice to add, or 1 for a point of Edge")
    mods: str | None = option("What changes the roll or the soak, like: -1")
    actor: str | None = option(
        "Who resists: your fighter, or for a GM whoever is waited for, or all", name="as"
    )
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
    target: str = option("Who takes it", ...)
    amount: str = option("In the game's notation, like: 3, 3 stun, 9M, 4 strain, 1d6", ...)
    resist: bool | None = option("The victim resists or soaks it first")
    armor: str | None = option("Which armor counts when it is resisted, or a rating")
    location: str | None = option("Where it lands, in games with hit locations")


class Heal(Command):
    slash, game_options = "heal", ("method", "time", "mods")
    target: str = option("A fighter, or party", ...)
    amount: str | None = option("What to heal, like: 3, 3 stun, 2 strain, all (all)")
    method: str | None = option("By the game's rules, like: medicine, rest")
    time: str | None = option("How long, like: 3 days")
    mods: str | None = option("What changes the healer's roll")
    actor: str | None = option("The healer: your fighter, or for a GM whoever is up", name="as")


class Pass(Command):
    slash = "pass"
    to: str | None = option("GM: jump to a fighter, the next phase or the next turn")
    ticket: int | None = None
    queue: bool | None = _QUEUE
    repeat: bool | None = _REPEAT


class SetTimer(Command):
    slash, gm_only = "init timer", True
    paused: bool = option("True stops the clock, and false gives the turn its whole time anew", ...)


class TimeUp(Command):
    """The turn's time has run out, and the bot passes it or plays it."""

    slash, gm_only = "timeout", True
    plays: bool = False


class Auto(Command):
    slash = "auto"
    who: str | None = option("Whose turn to play (whoever is up)")
    ticket: int | None = None
    npcs_only: bool = False
    """It only lets `npc_turns` take its course."""


class Forecast(Command):
    slash, gm_only = "forecast", True
    fights: int = option("How many times to play the fight out (1000)", 1000)
    roster: str | None = option("A saved roster or NPC, to set against the party (this fight)")
    more: int = 0
    """How many opponents to add first, or below 0 to take away."""
    saved: int = 0
    """The roster's id, from a button."""


class Adjust(Command):
    """Adds opponents of the commonest kind, or takes some away, as a forecast has tried."""

    slash, gm_only = "forecast", True
    more: int
    ticket: int | None = None
    """The fight's counter at the time of the forecast, or how many the roster held."""
    saved: int = 0


class Act(Command):
    slash = "action"
    name: str = option("What you do", ...)
    target: str | None = option("To whom, or with what")
    actor: str | None = _AS
    ticket: int | None = None
    queue: bool | None = _QUEUE
    repeat: bool | None = _REPEAT
    say: str | None = _SAY


class Cast(Command):
    slash = "cast"
    spell: str = option("One on your sheet", ...)
    target: str | None = option("On whom; for an area spell, everyone in it")
    force: int | None = option("How strong (as you know it)")
    pool: str | None = option("Magic Pool dice for the spell, or 1 for a point of Edge")
    drain_pool: str | None = _DRAIN_POOL
    mods: str | None = _MODS
    actor: str | None = _AS
    queue: bool | None = _QUEUE
    repeat: bool | None = _REPEAT
    otherwise: str | None = _OTHERWISE
    say: str | None = _SAY


class Summon(Command):
    slash = "summon"
    spirit: str = option("What kind", ...)
    force: int = option("How strong: up to twice your Magic", ...)
    pool: str | None = option("Magic Pool dice for the summoning, or 1 for a point of Edge")
    drain_pool: str | None = _DRAIN_POOL
    mods: str | None = _MODS
    actor: str | None = _AS


class Give(Command):
    slash = "give"
    what: str = option("A weapon, or armor", ...)
    to: str = option("Who gets it", ...)
    actor: str | None = option("Whose it is: your fighter's, or a fallen opponent's", name="as")


class Count(Command):
    slash = "counter"
    name: str = option("Like: nuyen, Good Karma, XP, services", ...)
    change: str | None = option("+5 or -5 changes it, and 5 sets it (it is only shown)", free=True)
    who: str | None = option("Characters, or party for what they share (yours)")


class Declare(Command):
    slash = "declare"
    orders: str | None = option(
        "Like: aim, attack Guard. Or same, or none. Leave it out for a form, or what is queued"
    )
    actor: str | None = option(
        "Whose: your fighter's, or for a GM an NPC, a group, or all enemies", name="as"
    )
    answers: dict[str, str] | None = None
    """From the form, which also gives the three fields below."""
    ticket: int | None = None
    fighter: int | None = None
    together: str = ""
    say: str | None = _SAY


class Spend(Command):
    slash = "spend"
    what: str = option(
        "Like: reroll, critical, story point, 2 advantage: I kick the door shut", ...
    )
    target: str | None = option("On whom")
    actor: str | None = option("Whose roll: yours, or for a GM the newest", name="as")
    ticket: int | None = None


class Roll(Command):
    slash, game_options = "roll", ("tn", "pool", "mods", "vs")
    what: str = option("A skill, an attribute, dice like 6 or yygpp, or a sum like 2d6+3", ...)
    tn: str | None = option("The target number or difficulty, like: 4, open, hard")
    pool: str | None = _POOL
    mods: str | None = _MODS
    vs: str | None = option("Who opposes it, and with what, like: Guard perception")
    private: bool = option("Only you and the GMs see it", False)
    actor: str | None = _AS


class AddEffect(Command):
    slash = "effect add"
    name: str = option("One of the game's, like smoke or a drug, or your own", ...)
    target: str | None = option("On whom (your fighter, or for a GM the whole scene)")
    modifier: str | None = option(
        "Written like mods, or changes like: reaction +1, armor +2", free=True
    )
    initiative: int | None = option("Extra initiative dice")
    duration: int | None = option("Combat Turns or rounds, counting this one (until removed)")
    damage: str | None = option("Resisted at the end of each Combat Turn or round", free=True)


class RemoveEffect(Command):
    slash = "effect remove"
    name: str = option("Which", ...)
    target: str | None = option("For whom (wherever it is)")


class StartContest(Command):
    slash = "contest start"
    kind: str = option("A run, foot chase, vehicle chase, ram, race or grapple", ...)
    actor: str | None = option(
        "Who runs, flees or attacks: your fighter, or for a GM whoever is up", name="who"
    )
    against: str | None = option("Who opposes them")
    threshold: int | None = option("GM: the net hits that decide it (6)")
    mods: str | None = option(
        "GM: what the first has for the whole contest, like: faster, better handling"
    )


class RollContest(Command):
    slash = "contest roll"
    mods: str | None = _MODS
    pool: str | None = option("1 for a point of Edge")
    helpers: str | None = option("Who lends a hand, on either side")
    actor: str | None = _AS


class EndContest(Command):
    slash = "contest end"
    actor: str | None = option("Anyone in it, if there are several", name="who")


Contest = StartContest | RollContest | EndContest


Queueable = Attack | Act | Cast | Pass


class Undo(Command):
    slash = "undo"
    steps: int | None = option("GM: how many steps (1)")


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
    name: str = option("Their name", ..., free=True)
    stats: str = option("Sheet text, or a ready-made one's name", ..., free=True)
    system: str | None = option("Its game, if not the one in play")
    npc: bool | None = option("GM: keep it as an opponent (yes, for a GM)")
    companion_of: str | None = option("The character whose drone, spirit or pet this is")


class EditCharacter(Command):
    slash = "character edit"
    stats: str = ""
    name: str | None = None
    rename: str | None = None
    player: int | None = None
    """The member whom a GM hands it to."""
    player_name: str = ""
    companion_of: str | None = None
    ticket: int | None = None
    kind: str = ""
    """With `ticket`, the sheet that a form was opened on."""


class SaveImport(Command):
    slash = "character import"
    ticket: int


class SaveRoster(Command):
    slash = "character roster"
    name: str = option("The roster's name", ..., free=True)


class AddEntry(Command):
    slash = "compendium add"
    entry: str = option("A weapon, armor, spell, trait or modifier, like: armor Duster (5/3)", ...)
    system: str | None = option("Its game, if not the one in play")


class RemoveEntry(Command):
    slash = "compendium remove"
    name: str = option("Which entry", ...)
    ticket: int | None = None


class SaveEntries(Command):
    slash = "compendium import"
    ticket: int


class CreateCampaign(Command):
    slash = "campaign create"
    name: str = option("Its name", ..., free=True)
    system: str | None = option("Its game")


class ImportCampaign(Command):
    slash = "campaign import"


class UseCampaign(Command):
    slash = "campaign use"
    name: str = option("Which one", ...)


class Note(Command):
    slash = "log note"
    text: str = option("The note", ..., free=True)
    private: bool = option("Only you and the GMs see it", False)
