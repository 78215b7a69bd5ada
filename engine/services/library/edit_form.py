"""The edit form. It keeps what others changed meanwhile, and asks before it drops anything."""

import re
from collections.abc import Sequence

from engine.core import effort
from engine.core.cards import Button, Card, Reply, Section
from engine.core.commands import Call, EditCharacter, typed
from engine.core.errors import Stale
from engine.core.game import Reading
from engine.core.names import key
from engine.services import access
from engine.services.library import lookup
from engine.services.library.lookup import Item
from engine.services.ui.taps import Run
from engine.store import edits
from engine.store.edits import Edit
from engine.table import CommandContext, Table

Entries = Sequence[str]


class Editor:
    def __init__(self, table: Table, run: Run) -> None:
        self._table = table
        self._run = run

    async def open(self, call: Call, name: str) -> Reply:
        """Show the form, and keep the sheet as it is now to compare with later."""
        async with self._table.unlogged(call) as scene:
            form = (await lookup.form(scene, name)).form
            assert form is not None
            base = _entries(await lookup.at(scene, form.ticket, form.argument))
            held = await _hold(scene, Edit(ticket=form.ticket, kind=form.argument, base=base))
        return Reply(form=form.but(argument=f"{form.argument} {held}"))

    async def submit(self, call: Call, ticket: int, argument: str, text: str) -> Reply:
        kind, _, number = argument.partition(" ")
        scene, held = await self._table.look(call), int(number or 0)
        # Without a record of the form's opening, it is not known what the user saw.
        opened = await _held(scene, held)
        edit = Edit(ticket=ticket, kind=kind, base=opened.base if opened else (), text=typed(text))
        return await self._apply(scene, held, edit, confirmed=False)

    async def save(self, call: Call, held: int) -> Reply:
        scene = await self._table.look(call)
        if (edit := await _held(scene, held)) is None:
            raise Stale("That edit is saved already, or a newer one has replaced it.")
        return await self._apply(scene, held, edit, confirmed=True)

    async def _apply(
        self, scene: CommandContext, held: int, edit: Edit, *, confirmed: bool
    ) -> Reply:
        """Save the edit if it holds no surprise, or else show what it would do."""
        command = EditCharacter(ticket=edit.ticket, kind=edit.kind, stats=edit.text)
        command.check_length()
        item = await lookup.at(scene, edit.ticket, edit.kind)
        game, now = item.game.with_content(scene.content), _entries(item)
        # It may be the first use of a large compendium.
        reading = await effort.in_a_thread(game.read_sheet, edit.text)
        wanted = game.write_sheet(reading.sheet)
        defaults = _new_defaults(item, now, reading)
        if edit.base == now and (confirmed or not (defaults or _only_in(now, wanted))):

            async def unchanged(scene: CommandContext) -> None:
                if _entries(await lookup.at(scene, edit.ticket, edit.kind)) != now:
                    raise Stale("The sheet was changed just then. Open the form again.")
                await edits.drop(scene.sql, held, scene.call.user)

            return await self._run(scene.call, command, unchanged)
        merged = _merged(edit.base or now, wanted, now)
        async with self._table.unlogged(scene.call) as writing:
            held = await _hold(writing, edit.but(base=now, text="\n".join(merged)))
        kept = [entry for entry in now if entry in merged and entry not in (edit.base or now)]
        sections = {
            "⚠️ This removes": _only_in(now, merged),
            "It changes": _changes(now, merged),
            "It adds": _only_in(merged, now),
            "Left out, so assumed": defaults,
            "Changed while the form was open, and kept": kept,
            "⚠️ Check these": reading.warnings,
        }
        return Reply(private=(_preview(item.name, held, sections),))


async def _hold(scene: CommandContext, edit: Edit) -> int:
    return await edits.hold(scene.sql, access.campaign_of(scene).id, scene.call.user, edit)


async def _held(scene: CommandContext, held: int) -> Edit | None:
    return await edits.get(scene.sql, held, access.campaign_of(scene).id, scene.call.user)


def _entries(item: Item) -> tuple[str, ...]:
    return tuple(item.game.write_sheet(lookup.check_editable(item).sheet))


def _label(entry: str) -> str:
    """Return what an entry is about: `body` of `body 5`, or a weapon without its details."""
    return key(entry.partition(" (")[0] if " (" in entry else re.sub(r" \S*[0-9]$", "", entry))


def _only_in(entries: Entries, others: Entries) -> list[str]:
    labels = set(map(_label, others))
    return [entry for entry in entries if _label(entry) not in labels]


def _changes(before: Entries, after: Entries) -> list[str]:
    was = {_label(entry): entry for entry in before if entry not in after}
    return [f"{was[_label(e)]} → {e}" for e in after if e not in before and _label(e) in was]


def _new_defaults(item: Item, now: Entries, reading: Reading) -> list[str]:
    """List what the edited text leaves to a default, and the present sheet does not."""
    already = item.game.read_sheet("\n".join(now)).assumed
    return [default for default in reading.assumed if default not in already]


def _merged(base: Entries, wanted: Entries, now: Entries) -> list[str]:
    """Apply the user's changes to the sheet as it now is. Where both changed one, theirs wins."""
    if base == now:
        return list(wanted)
    changed = {_label(entry): entry for entry in wanted if entry not in base}
    removed = set(map(_label, _only_in(base, wanted)))
    kept = [changed.pop(_label(entry), entry) for entry in now if _label(entry) not in removed]
    return [*kept, *changed.values()]


def _preview(name: str, held: int, sections: dict[str, Entries]) -> Card:
    shown = (Section(title=title, lines=tuple(lines)) for title, lines in sections.items() if lines)
    return Card(
        title=f"Save these changes to {name}?",
        sections=tuple(shown),
        footer="Nothing is saved until you press Save.",
        tone="waiting",
        buttons=(Button(label="Save", verb="keep", ticket=held, primary=True),),
    )
