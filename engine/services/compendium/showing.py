"""The compendium's cards, forms, export and autocomplete."""

import asyncio
from collections import Counter
from collections.abc import Collection, Sequence

from engine.core.cards import Button, Card, Choice, Form, Input, Menu, Option, Reply
from engine.core.compendium import KINDS, MAX_ENTRIES, MAX_MODIFIERS, Entry
from engine.core.errors import RuleError
from engine.core.text import dotted, listing, plural, shorten, some_of
from engine.render.exports import files_of_lines
from engine.services import access
from engine.services.library import previews
from engine.services.library.characters import system_of
from engine.sheets import Listing, unused_line
from engine.sheets.lists import write_list
from engine.store import compendium
from engine.systems import game_of, presets
from engine.table import CommandContext

__all__ = [
    "BUTTON",
    "choices",
    "counted",
    "export",
    "form",
    "listed",
    "preview",
    "replacing",
    "who_sees",
]

PAGE = 20
BUTTON = Button(label="Compendium", verb="compendium", ticket=0, argument="list")
_NOUNS = {"armor": ("piece of armor", "pieces of armor")}
Slots = Collection[tuple[str, str, str]]


def counted(counts: Counter[str]) -> str:
    return dotted(*(plural(counts[k], *_NOUNS.get(k, (k,))) for k in KINDS if counts[k]))


def who_sees(entries: Sequence[Entry]) -> str:
    if any(entry.offered for entry in entries):
        return "Players are offered a modifier, unless it is written `hidden modifier …`."
    if all(game_of(entry.game).has_stock(entry) for entry in entries):
        return "Players are offered it, as they were the stock one."
    return "Players are not offered it, and can use it only by its whole name."


def replacing(scene: CommandContext, entries: Sequence[Entry], existing: Slots) -> tuple[str, ...]:
    """Say what the entries replace, and if they are for another game than the one in play."""
    earlier = [e.name for e in entries if (e.game, e.kind, e.slot) in existing]
    stock = [e.name for e in entries if game_of(e.game).has_stock(e)]
    playing = game_of(system_of(scene)).key
    others = [presets()[game].title for game in {e.game for e in entries} if game != playing]
    return some_of(
        bool(earlier) and f"It replaces the compendium's {listing(earlier, most=6)}.",
        bool(stock) and f"It replaces the stock {listing(stock, most=6)} in new sheets.",
        bool(others)
        and f"⚠️ It is for {listing(sorted(others))}, which this channel is not playing.",
    )


def preview(
    scene: CommandContext, found: Listing, existing: Slots, armed: Sequence[str], ticket: int
) -> Reply:
    entries = found.entries
    lines = some_of(
        counted(Counter(entry.kind for entry in entries)),
        *replacing(scene, entries, existing),
        bool(armed) and f"It arms the saved {listing(armed, most=6)}.",
        unused_line(found.unused),
    )
    lists = {
        "Understood": [entry.text for entry in entries],
        "Assumed": found.assumed,
        previews.TO_CHECK: found.warnings,
    }
    sections, files = previews.sections(lists, most={"Understood": 5, "Assumed": 5})
    save = Button(label="Save", verb="compendium", ticket=ticket, argument="save", primary=True)
    card = Card(
        title=f"{plural(len(entries), 'entry', 'entries')} for the compendium",
        lines=lines,
        sections=sections,
        footer=previews.NOT_YET,
        buttons=(save,),
    )
    return Reply(private=(card,), files=files)


async def listed(scene: CommandContext, name: str = "", start: int = 0) -> Reply:
    """Show a page of the entries. A player is shown the modifiers that they are offered."""
    campaign = access.campaign_of(scene)
    if name and scene.gm:
        found = await compendium.matching(scene.sql, campaign.id, name, PAGE)
    else:
        most = PAGE + 1 if scene.gm else MAX_MODIFIERS
        found = await compendium.page(scene.sql, campaign.id, start, most, offered=not scene.gm)
    if not scene.gm:
        rules = tuple(_line(scene, entry) for entry in found.values())
        card = Card(title="House rules", lines=rules or ("The GM has named no modifiers.",))
        return Reply(private=(card,), in_place=True)
    shown, counts = (
        dict(list(found.items())[:PAGE]),
        await compendium.counts(scene.sql, campaign.id),
    )
    examples = (f"`{example}`" for example in game_of(system_of(scene)).entry_examples)
    empty = ("It is empty. Import a list of gear, or add entries like these:", *examples)
    lines = tuple(_line(scene, entry) for entry in shown.values()) or ("No entry has that name.",)
    options = (Option(label=e.name, value=str(row), about=e.kind) for row, e in shown.items())
    menu = Menu(
        prompt="Remove…", verb="compendium", ticket=0, argument="remove", options=tuple(options)
    )
    buttons = (
        *([BUTTON.but(label="More", ticket=start + PAGE)] if len(found) > PAGE else []),
        BUTTON.but(label="Add", argument="add"),
        BUTTON.but(label="Import", argument="import"),
        *([BUTTON.but(label="Export", argument="export")] if counts else []),
    )
    card = Card(
        title=f"{campaign.name}'s compendium",
        lines=lines if counts else empty,
        footer=dotted(counted(counts), f"room for {MAX_ENTRIES - counts.total():,} more"),
        menus=(menu,) if shown else (),
        buttons=buttons,
    )
    return Reply(private=(card,), in_place=True)


def _line(scene: CommandContext, entry: Entry) -> str:
    elsewhere = entry.game != game_of(system_of(scene)).key
    return dotted(shorten(entry.text, 180), elsewhere and presets()[entry.game].title)


def form(scene: CommandContext, kind: str) -> Reply:
    """Show the form that adds entries, or the one that imports a file."""
    access.campaign_of(scene)
    access.check_gm(scene, "change the compendium")
    example = next(iter(game_of(system_of(scene)).entry_examples), "")
    box = Input(name="text", label="Entries, one to a line", about=example, required=True)
    about = "Chummer's tables, a list of weapons, a GenesysRef book, a CSV or an export"
    file = Input(name="file", label="A list of gear", about=about, required=True, upload=True)
    inputs = (box if kind == "add" else file, previews.system_input(None))
    title = "Add to the compendium" if kind == "add" else "Import a list"
    return Reply(form=Form(title=title, verb="compendium", ticket=0, argument=kind, inputs=inputs))


async def export(scene: CommandContext) -> Reply:
    campaign = access.campaign_of(scene)
    access.check_gm(scene, "export the compendium")
    if not (entries := await compendium.of_campaign(scene.sql, campaign.id)):
        raise RuleError("The compendium is empty. `/compendium add` or `import` something first.")
    card = Card(
        title=f"{campaign.name}'s compendium", lines=("`/compendium import` reads it back.",)
    )
    lines = await asyncio.to_thread(lambda: list(write_list(entries)))
    files = files_of_lines(f"{campaign.name} compendium", "txt", lines)
    return Reply(private=(card,), files=files)


async def choices(scene: CommandContext, option: str, typed: str, most: int) -> list[Choice]:
    """Suggest entries to a GM: to remove or look up by name, or as text to change."""
    if not scene.gm:
        return []
    kind, _, rest = typed.partition(" ")
    name = (rest if kind.lower() in KINDS else typed).partition("(")[0]
    found = (
        await compendium.matching(scene.sql, access.campaign_of(scene).id, name, most)
    ).values()
    if option == "entry":
        # What is being typed comes first, or Enter would send a suggestion in its place.
        known = [entry.text for entry in found if typed] or game_of(system_of(scene)).entry_examples
        return [Choice(text) for text in dict.fromkeys((*some_of(rest and typed), *known))]
    names = Counter(entry.name for entry in found)
    return [
        Choice(f"{e.kind} {e.name}" if names[e.name] > 1 or name != typed else e.name, e.kind)
        for e in found
    ]
