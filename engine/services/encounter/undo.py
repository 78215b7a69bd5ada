"""Taking steps back, by restoring what they replaced."""

from collections.abc import Iterable
from dataclasses import replace

from engine.core.campaign import Character
from engine.core.cards import channel_link
from engine.core.commands import Undo
from engine.core.encounter import AnyEncounter
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import View
from engine.core.game import AnyGame
from engine.core.limits import UNDO_DEPTH
from engine.core.names import key
from engine.core.text import number, plural
from engine.core.trace import Trace
from engine.fight import selection
from engine.services import access
from engine.services.campaign import settings
from engine.services.events import OrdersUndone, Undone
from engine.services.library import characters, lookup
from engine.store import characters as stored_characters
from engine.store import log, snapshots
from engine.store.snapshots import Snapshot
from engine.systems import game_of
from engine.table import CommandContext, Outcome


async def undo(scene: CommandContext, command: Undo) -> Outcome:
    if (now := scene.latest) is None:
        raise RuleError(selection.NO_FIGHT)
    count = number(1 if command.steps is None else command.steps, "`steps`", 1, UNDO_DEPTH)
    if count > 1:
        access.check_gm(scene, "undo more than one step")
    found = await snapshots.to_merge(scene.sql, now.id, count)
    if not found:
        raise RuleError("There is nothing to undo in this fight. `/init end` closes it.")
    if len(found) < count:
        raise RuleError(f"Only {plural(len(found), 'step')} can be undone. Give fewer `steps`.")
    if command.steps is None:
        await _check_nothing_newer(scene, max(found))
    entries = [_lightened(entry) for i in found if (entry := await log.get(scene.sql, i))]
    if not scene.gm:
        _check_players_own(scene, entries[0])

    await _restore_characters(scene, game_of(now.system), found.values())
    restored = snapshots.merged(list(found.values())).restore(now)
    await _check_old_names(scene, now, restored)
    await snapshots.drop(scene.sql, now.id, min(found))
    await log.mark_undone(scene.sql, found, scene.call.user_name)
    table, gm = View(), View(gm=True)
    event = Undone(
        by=scene.call.user_name,
        table=_titles(entries, table),
        gm=_titles(entries, gm),
        steps=(sum(bool(entry.cards(table)) for entry in entries), len(entries)),
    )
    unseen = {e.user for e in entries if not e.cards(table)} - {scene.call.user}
    events = [
        event,
        *(
            OrdersUndone(who=f.who)
            for i, f in now.fighters.items()
            if f.owner in unseen and f.queue != restored.fighters.get(i, f).queue
        ),
    ]
    after = with_fresh_buttons(restored, now)
    others = await settings.keep_pools(scene, now, after)
    return Outcome(
        scene.campaign, events, now, after, undoable=False, trackers=others, undone=tuple(found)
    )


def _lightened(entry: log.Entry) -> log.Entry:
    """Drop what an undo does not read. Holding it for 200 steps makes for long collections."""
    return replace(entry, record=entry.record.but(events=(), trace=Trace(), plays=()))


async def _check_nothing_newer(scene: CommandContext, newest_step: int) -> None:
    """Refuse if the caller may mean a newer change that is no step and cannot be undone."""
    campaign = access.campaign_of(scene).id
    if entry := await log.last_outside_fights(scene.sql, campaign, scene.call.user, newest_step):
        raise RuleError(
            f"Your last change, `/{entry.record.command}`, was no step of a fight, so it cannot be "
            "undone: reverse it with another command. "
            "For the fight's last step, use `/undo steps:1`."
        )


async def _check_old_names(scene: CommandContext, now: AnyEncounter, then: AnyEncounter) -> None:
    """Refuse to take back a renaming if another character has since taken the old name."""
    for fighter in then.fighters.values():
        if fighter.character and now.fighters.get(fighter.id, fighter).name != fighter.name:
            for other in await lookup.saved_characters(scene):
                same = other.game.key == now.system and key(other.name) == key(fighter.name)
                if same and other.character.fighting_in != scene.call.channel:
                    raise RuleError(
                        f"That cannot be undone: another character is now called {other.name}. "
                        "Rename that one first."
                    )


def _check_players_own(scene: CommandContext, entry: log.Entry) -> None:
    if entry.user != scene.call.user or scene.fight is None:
        raise NotAllowed("The newest step is not yours, so only a GM can undo it.")
    if entry.record.reveals:
        raise NotAllowed("That step posted the report, so only a GM can undo it.")
    if entry.record.dice:
        raise NotAllowed("That step rolled dice, so only a GM can undo it.")


def _titles(entries: Iterable[log.Entry], view: View) -> tuple[str, ...]:
    """List each step's first card, and those of its others that tell of harm or of a roll."""
    told = (entry.cards(view) for entry in entries)
    return tuple(
        card.title
        for cards in told
        for n, card in enumerate(cards)
        if n == 0 or card.tag or card.tone == "harm"
    )


async def _restore_characters(
    scene: CommandContext, game: AnyGame, undone: Iterable[Snapshot]
) -> None:
    changes = [change for snapshot in undone for change in snapshot.character_changes(game)]
    if not changes:
        return
    known: dict[int, Character | None] = dict(await characters.saved(scene, game))
    for before, after in changes:
        current = known.get(after.id)
        if _as_saved(current) != _as_saved(after):
            channel = current.fighting_in if current else None
            how = f"joined the fight in {channel_link(channel)}" if channel else "changed"
            raise RuleError(
                f"That cannot be undone: {after.fighter.name} has {how} since. "
                "Use `/init start` or `/init join`, and `/init set` the numbers."
            )
        known[after.id] = before
    touched = {change.after.id: known[change.after.id] for change in changes}
    await characters.store(scene, game, [c for c in touched.values() if c])
    await stored_characters.delete(scene.sql, [i for i, c in touched.items() if c is None])


def _as_saved(character: Character | None) -> Character | None:
    """Leave out a roll that is open between fights, and a spirit that has departed."""
    if character is None or (character.fighter.departs and not character.fighting_in):
        return None
    return replace(character, fighter=character.fighter.as_character(character.id))


def with_fresh_buttons(restored: AnyEncounter, now: AnyEncounter) -> AnyEncounter:
    """Give new ids to what comes back, so that a button whose moment had passed stays dead."""
    offers = (fighter.offer for fighter in now.fighters.values())
    live = {now.moment, *offers, *(d.id for d in now.decisions)} if now.open else set()
    counter = now.counter

    def fresh(ticket: int) -> int:
        nonlocal counter
        if ticket and ticket not in live:
            counter += 1
            return counter
        return ticket

    moment = fresh(restored.moment)
    decisions = tuple(decision.but(id=fresh(decision.id)) for decision in restored.decisions)
    fighters = {i: f.but(offer=fresh(f.offer)) for i, f in restored.fighters.items()}
    for i, fighter in fighters.items():
        if fighter.queue and fighter.queue.not_at == restored.moment:
            fighters[i] = fighter.but(queue=fighter.queue.but(not_at=moment))
    return replace(restored, moment=moment, decisions=decisions, fighters=fighters, counter=counter)
