"""Saving a fight's NPCs, and adding what a GM has saved."""

from contextlib import suppress

from engine.core.commands import Add, SaveRoster
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.game import AnyGame, Reading
from engine.core.names import Names, key, stem, valid_name
from engine.fight.participants import Npc
from engine.services import access
from engine.services.library import lookup
from engine.services.library.saving import save_entries
from engine.store.library import LibraryEntry, Member
from engine.systems import game_of
from engine.table import CommandContext, Outcome


async def save_roster(scene: CommandContext, command: SaveRoster) -> Outcome:
    access.check_gm(scene, "save a roster")
    return await save_as_roster(scene, access.fight_of(scene), valid_name(command.name))


async def save_as_roster(scene: CommandContext, fight: AnyEncounter, name: str) -> Outcome:
    game, alike = game_of(fight.system), dict[object, list[Fighter]]()
    for npc in (fighter.with_buffs(()) for fighter in fight.fighters.values() if fighter.npc):
        several = len(game.muster(npc.sheet, 2)) > 1
        looks = (stem(npc.name), npc.sheet.model_dump_json(), npc.side, npc.hidden, npc.group)
        alike.setdefault(looks if several else npc.id, []).append(npc)
    if not alike:
        raise RuleError("A roster is this fight's NPCs, and it has none. `/init add` them first.")
    for other in await lookup.opponents_like(scene, name, game, most=1):
        if key(other.name) == key(name) and not other.kept.roster:
            raise RuleError(f"{other.name} is a saved NPC. Give the roster another `name`.")
    members = tuple(
        Member.of(first.name, first.sheet).but(
            name=stem(first.name) if others else first.name,
            count=1 + len(others),
            group=bool(first.group),
            side=first.side,
            hidden=first.hidden,
        )
        for first, *others in alike.values()
    )
    kept = LibraryEntry(name=name, members=members, roster=True)
    return await save_entries(scene, [(game.key, kept)], f"Saved the roster {name}")


async def saved_npcs(scene: CommandContext, game: AnyGame, command: Add) -> list[Npc]:
    """Return the saved NPCs that an `/init add` names, if any."""
    if command.stats:
        return []
    mine = [each.kept for each in await lookup.opponents_like(scene, command.name, game)]
    game = game.with_content(scene.content)
    names, typed = Names.of("saved NPC", ((kept.name, kept) for kept in mine)), key(command.name)
    kept = names.exact(command.name)
    stock = any(typed in key(ready.name) for ready in game.stock)
    if not kept and not stock and any(key(each.name).startswith(typed) for each in mine):
        kept = names.find(command.name)
    if not kept:
        return []
    if not kept.roster:
        return [_npc(game, kept.members[0], command.but(name=kept.name))]
    if command.count != 1 or command.group or command.side != "enemy" or command.owner:
        raise RuleError(
            f"{kept.name} is a roster, which has its own `count`, `group` and `side`, "
            "and no `owner`."
        )
    adds = (Add(**m.model_dump(exclude={"stats", "sheet"})) for m in kept.members)
    return [
        _npc(game, member, add.but(hidden=add.hidden or command.hidden))
        for member, add in zip(kept.members, adds, strict=True)
    ]


def _npc(game: AnyGame, member: Member, command: Add) -> Npc:
    """Return the NPC on its stored sheet, with the warnings that its sheet text would get."""
    sheet, warnings = game.armed(member.sheet_in(game)), tuple[str, ...]()
    with suppress(RuleError):
        warnings = game.read_sheet("\n".join(game.write_sheet(sheet))).warnings
    return Npc(command, Reading(sheet, (), warnings))
