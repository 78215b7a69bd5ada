"""Finding and showing the sheets that a campaign keeps: characters, and a GM's opponents."""

from collections import Counter
from dataclasses import dataclass

from engine.core.campaign import Character
from engine.core.cards import Card, Choice, Form, Input, Reply, Section, channel_link
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.limits import MAX_TEXT
from engine.core.names import Names, key
from engine.core.text import dotted, listing, some_of
from engine.fight import counters
from engine.render.exports import files_of_lines
from engine.services import access
from engine.services.library import characters
from engine.sheets import own
from engine.sheets.draft import Membership
from engine.store import encounters, library
from engine.store.library import LibraryEntry, Member
from engine.systems import game_of, presets
from engine.table import CommandContext

_LISTED = 60
_NPC, _PLAYERS = " (NPC)", " (player)"


@dataclass(frozen=True)
class SavedCharacter:
    game: AnyGame
    character: Character
    fighter: Fighter
    """As they are now, even in mid-fight."""

    @property
    def name(self) -> str:
        return self.fighter.name

    @property
    def place(self) -> tuple[int, str]:
        return self.character.id, "character"


@dataclass(frozen=True)
class SavedOpponent:
    game: AnyGame
    id: int
    kept: LibraryEntry

    @property
    def name(self) -> str:
        return self.kept.name

    @property
    def place(self) -> tuple[int, str]:
        return self.id, "npc"


Item = SavedCharacter | SavedOpponent


async def saved_characters(scene: CommandContext) -> list[SavedCharacter]:
    saved = await characters.of_every_game(scene)
    now: dict[int | None, Fighter] = {}
    for channel in {c.fighting_in for _, c in saved if c.fighting_in}:
        if fight := await encounters.latest(scene.sql, channel):
            now |= {fighter.character: fighter for fighter in fight.fighters.values()}
    return [SavedCharacter(game, c, now.get(c.id, c.fighter)) for game, c in saved]


async def companions(scene: CommandContext, master: SavedCharacter) -> list[SavedCharacter]:
    saved = await saved_characters(scene)
    return [c for c in saved if c.game.key == master.game.key and c.fighter.master == master.name]


async def check_companions_at_hand(scene: CommandContext, master: SavedCharacter) -> None:
    """Refuse a change to a character that a companion in some other fight could not follow."""
    for each in await companions(scene, master):
        if (channel := each.character.fighting_in) and channel != master.character.fighting_in:
            raise RuleError(
                f"{master.name}'s companion {each.name} is in the fight in "
                f"{channel_link(channel)}. A GM must end it, or `/init remove` them."
            )


async def opponents(scene: CommandContext) -> list[SavedOpponent]:
    """List the saved NPCs for a GM, and none for a player."""
    found = await library.of_campaign(scene.sql, access.campaign_of(scene).id) if scene.gm else []
    return [SavedOpponent(game_of(each.game), each.id, each.kept) for each in found]


async def opponents_like(
    scene: CommandContext, typed: str, game: AnyGame | None = None, most: int = 25
) -> list[SavedOpponent]:
    """Do as `opponents` for a few: those whose names begin with the text, or else hold it."""
    if not scene.gm:
        return []
    campaign = access.campaign_of(scene).id
    found = await library.matching(scene.sql, campaign, typed, most, game.key if game else None)
    return [SavedOpponent(game_of(each.game), each.id, each.kept) for each in found]


async def everything(scene: CommandContext) -> list[Item]:
    access.campaign_of(scene)
    return [*await saved_characters(scene), *await opponents(scene)]


async def items_like(scene: CommandContext, typed: str, most: int = 25) -> list[Item]:
    """Return the characters, and the few saved NPCs that this text could mean."""
    access.campaign_of(scene)
    return [*await saved_characters(scene), *await opponents_like(scene, typed, most=most)]


def may_change(scene: CommandContext, item: Item) -> bool:
    return scene.gm or (isinstance(item, SavedCharacter) and item.fighter.owner == scene.call.user)


def _labelled(items: list[Item]) -> list[tuple[str, Item]]:
    """Tell apart an NPC and a character of one name, which a player could not be refused."""
    count = Counter((item.game.key, key(item.name)) for item in items)
    return [
        (item.name + (_NPC if isinstance(item, SavedOpponent) else _PLAYERS), item)
        if count[item.game.key, key(item.name)] > 1
        else (item.name, item)
        for item in items
    ]


async def find(scene: CommandContext, name: str | None, what: str | None = None) -> Item:
    """Find a sheet, preferring the game in play. Only its player or a GM may do `what`."""
    game = game_of(characters.system_of(scene))
    bare = (name or "").removesuffix(_NPC).removesuffix(_PLAYERS)
    items = await items_like(scene, bare)
    if bare and not any(key(item.name).startswith(key(bare)) for item in items):
        items = await items_like(scene, bare[:2], most=100)  # For a plural, or a misspelling.
    items.sort(key=lambda item: item.game is not game)
    if name:
        distinct = {key(label): (label, item) for label, item in reversed(_labelled(items))}
        found = Names.of("character called", distinct.values()).find(name)
    elif mine := [
        i for i in items if isinstance(i, SavedCharacter) and i.fighter.owner == scene.call.user
    ]:
        found = min(mine, key=lambda item: item.fighter.companion)
    else:
        raise RuleError("You have no character here. Give a `name`, or use `/character import`.")
    if what and not may_change(scene, found):
        raise NotAllowed(f"Only their player or a GM can {what} {found.name}.")
    return found


def fighter_of(game: AnyGame, member: Member) -> Fighter:
    fighter: Fighter = game.fighter_type(id=1, name=member.name, sheet=member.sheet_in(game))
    return fighter


def _fighters(item: Item) -> list[Fighter]:
    if isinstance(item, SavedCharacter):
        return [item.fighter]
    return [fighter_of(item.game, member) for member in item.kept.members]


def exported(item: Item) -> list[str]:
    if isinstance(item, SavedCharacter) or not item.kept.roster:
        return [own.write(item.game, fighter) for fighter in _fighters(item)]
    places = (Membership(item.name, m.count, m.group, m.side, m.hidden) for m in item.kept.members)
    return [own.write(item.game, *each) for each in zip(_fighters(item), places, strict=True)]


def members(kept: LibraryEntry) -> str:
    return listing(m.name + f" x{m.count}" * (m.count > 1) for m in kept.members)


async def show(scene: CommandContext, name: str | None) -> Reply:
    item = await find(scene, name)
    game, footer = item.game, presets()[item.game.key].title
    if isinstance(item, SavedOpponent) and item.kept.roster:
        return Reply(private=(Card(title=item.name, lines=(members(item.kept),), footer=footer),))
    [fighter] = _fighters(item)
    channel = item.character.fighting_in if isinstance(item, SavedCharacter) else None
    lines = some_of(
        *game.monitor(fighter),
        counters.line(fighter.counters),
        f"Fighting in {channel_link(channel)}" if channel else None,
    )
    sheet = Section(title="Sheet", lines=game.sheet_lines(fighter))
    return Reply(private=(Card(title=item.name, lines=lines, sections=(sheet,), footer=footer),))


def _about(scene: CommandContext, item: Item) -> str:
    title = presets()[item.game.key].title
    if isinstance(item, SavedOpponent):
        return dotted(f"roster: {members(item.kept)}" if item.kept.roster else "NPC", title)
    whose = item.fighter.master and f"{item.fighter.master}'s companion"
    return dotted(
        item.fighter.owner == scene.call.user and "yours", whose, item.fighter.health, title
    )


async def listed(scene: CommandContext) -> Reply:
    items, sections = await everything(scene), []
    for title, kind in (
        ("Characters", SavedCharacter),
        ("The GM's, unseen by players", SavedOpponent),
    ):
        lines = [f"{item.name} · {_about(scene, item)}" for item in items if isinstance(item, kind)]
        if more := len(lines[_LISTED:]):
            lines[_LISTED:] = [f"and {more} more, which `/character show` finds as you type"]
        sections += [Section(title=title, lines=tuple(lines))] if lines else []
    none = not items and "None yet. Use `/character import` or `/character create`."
    title = access.campaign_of(scene).name
    return Reply(private=(Card(title=title, lines=some_of(none), sections=tuple(sections)),))


async def choices(scene: CommandContext, *, own_only: bool, typed: str = "") -> list[Choice]:
    found = await items_like(scene, typed)
    items = [item for item in found if not own_only or may_change(scene, item)]
    return [Choice(label, _about(scene, item)) for label, item in _labelled(items)]


async def masters(scene: CommandContext) -> list[Choice]:
    """List what `companion_of` can take."""
    able = (c for c in await saved_characters(scene) if may_change(scene, c))
    return [Choice(c.name, _about(scene, c)) for c in able if not c.fighter.companion]


async def export(scene: CommandContext, name: str | None) -> Reply:
    item = await find(scene, name, "export")
    card = Card(title=f"{item.name}'s sheet", lines=("`/character import` reads it back.",))
    return Reply(private=(card,), files=files_of_lines(item.name, "txt", exported(item)))


def check_editable(item: Item) -> Fighter:
    if isinstance(item, SavedOpponent) and item.kept.roster:
        raise RuleError(f"{item.name} is a roster. Add it to a fight, change it, and save it anew.")
    return _fighters(item)[0]


async def form(scene: CommandContext, name: str | None) -> Reply:
    item = await find(scene, name, "edit")
    text = "\n".join(item.game.write_sheet(check_editable(item).sheet))
    if len(text) > MAX_TEXT:
        raise RuleError("That sheet is too long for a form. Give the changes as `stats`.")
    box = Input(name="stats", label="Sheet", about="Wounds are kept", text=text, required=True)
    ticket, kind = item.place
    return Reply(
        form=Form(title=item.name, verb="edit", ticket=ticket, argument=kind, inputs=(box,))
    )


async def at(scene: CommandContext, ticket: int, kind: str) -> Item:
    """Return the sheet that a button or form was made for."""
    rows = await library.get(scene.sql, access.campaign_of(scene).id, ticket)
    npcs = (SavedOpponent(game_of(each.game), each.id, each.kept) for each in rows)
    items: list[Item] = [*await saved_characters(scene), *npcs]
    for item in items:
        if item.place == (ticket, kind) and may_change(scene, item):
            return item
    raise RuleError("That sheet is gone, or is not yours.")
