"""Play by tapping: one call for each control that is more than a command."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from engine.core.cards import Card, Reply
from engine.core.commands import (
    Act,
    Attack,
    Call,
    Cast,
    Command,
    Count,
    Declare,
    End,
    Give,
    Heal,
    Join,
    Roll,
    SetField,
    Summon,
)
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.fighters import Fighter, View
from engine.fight import last_attack, selection, steps
from engine.services import access
from engine.services.encounter import between, fix
from engine.services.library import lookup
from engine.services.ui import action_list, attack_panel, checks, odds, orders_form, screens, things
from engine.store import panels as stored
from engine.store.panels import Panel
from engine.systems import game_of
from engine.table import CommandContext, Table

ODDS_PATIENCE = 1.2
Guard = Callable[[CommandContext], Awaitable[None]]
"""Runs in the command's transaction, and refuses a control whose moment has passed."""
Run = Callable[[Call, Command, Guard | None], Awaitable[Reply]]


def _seen(scene: CommandContext) -> tuple[AnyEncounter, View]:
    fight = access.fight_of(scene)
    return fight, fight.view(scene.call.user, gm=scene.gm)


def _shown(card: Card) -> Reply:
    return Reply(private=(card,), in_place=True)


def _acting(fight: AnyEncounter, view: View, ticket: int) -> tuple[str, list[Fighter]]:
    """Return whom a control of the turn stands for, if that turn is still under way."""
    game, step = game_of(fight.system), steps.dry_run(fight, view)
    if fight.moment > ticket:
        raise Stale(selection.TURN_PASSED)
    return (name := selection.acting(game, step)), selection.actors(game, step, name)


def _still(read: Callable[[CommandContext], object], found: object) -> Guard:
    """Make a guard that refuses if what was read outside the transaction has changed."""

    async def guard(scene: CommandContext) -> None:
        if read(scene) != found:
            raise Stale("The fight moved on just then. Look at it, and press again.")

    return guard


class Taps:
    def __init__(self, table: Table, run: Run) -> None:
        self._table = table
        self._run = run

    async def run(self, call: Call, command: Command, guard: Guard | None = None) -> Reply:
        """Run a command, and replace the private panel that gave it."""
        return replace(await self._run(call, command, guard), in_place=True)

    # The attack panel

    async def attack(self, call: Call, command: Attack) -> Reply:
        """Make an attack, or open the panel if it needs a target and names none."""
        if command.target:
            return await self._run(call, command, None)
        command.check_length()
        if command.weapon or command.mode:
            fight, view = _seen(await self._table.look(call))
            if not attack_panel.refusal(fight, view, command):
                return await self._run(call, command, None)
        options = {name: str(value) for name, value in command if value is not None}
        return await self._open(call, Panel(kind="attack", options=options))

    async def panel(self, call: Call, kind: str) -> Reply:
        return await self._open(
            call, Panel.model_validate({"kind": kind or "attack", "options": {}})
        )

    async def _open(self, call: Call, given: Panel) -> Reply:
        async with self._table.unlogged(call) as scene:
            fight, view = _seen(scene)
            panel = attack_panel.opened(fight, view, given)
            ticket = await stored.create(scene.sql, fight.id, call.user, panel)
        return await _drawn(fight, view, ticket, panel)

    async def dial(self, call: Call, ticket: int, name: str, picked: str) -> Reply:
        async with self._table.unlogged(call) as scene:
            fight, view = _seen(scene)
            listed = name if name in ("target", "mods") else ""
            panel = attack_panel.turned(fight, view, await _panel(scene, ticket), listed, picked)
            await stored.save(scene.sql, ticket, panel)
        return await _drawn(fight, view, ticket, panel)

    async def say(self, call: Call, ticket: int, given: Mapping[str, str] | None) -> Reply:
        """Show the form for a panel's line, or take what it was given."""
        if given is None:
            panel = await _panel(await self._table.look(call), ticket)
            return Reply(form=attack_panel.say_form(ticket, panel))
        async with self._table.unlogged(call) as scene:
            fight, view = _seen(scene)
            panel = attack_panel.saying(await _panel(scene, ticket), given.get("say", ""))
            await stored.save(scene.sql, ticket, panel)
        return await _drawn(fight, view, ticket, panel)

    async def orders(self, call: Call, fighter: int, words: str) -> Reply:
        """Show a fighter's queued orders, or change them."""
        if words:
            return await self.run(call, Declare(orders=words, fighter=fighter))
        scene = await self._table.look(call)
        found = things.present(*_seen(scene), fighter)
        return replace(orders_form.form(scene, found.name), in_place=True)

    async def fire(self, call: Call, ticket: int, *, twice: bool, queue: bool = False) -> Reply:
        panel = await _panel(await self._table.look(call), ticket)

        async def use_up(scene: CommandContext) -> None:
            if await _panel(scene, ticket) != panel:
                raise Stale("The panel changed just then. Look at it, and press again.")
            await stored.delete(scene.sql, ticket)

        command = attack_panel.command_of(panel)
        command = command.but(queue=True) if queue else command
        twice &= isinstance(command, Attack)
        return await self.run(call, command.but(times=2) if twice else command, use_up)

    async def again(self, call: Call, ticket: int) -> Reply:
        """Repeat the last attack. `ticket` is the fight's counter when the button was made."""

        def repeated(scene: CommandContext) -> Attack:
            fight, view = _seen(scene)
            name, actors = _acting(fight, view, ticket)
            if any(f.last_attack and f.last_attack.number > ticket for f in actors):
                raise Stale("That attack has been made. Use the buttons under its result.")
            command = last_attack.again(game_of(fight.system), fight, actors[0], view)
            return command.but(actor=name) if len(actors) > 1 else command

        command = repeated(scene := await self._table.look(call))
        try:
            reply = await self.run(call, command, _still(repeated, command))
        except RuleError as refusal:
            if type(refusal) is RuleError:
                raise RuleError(f"{refusal} Attack and More show what else can be done.") from None
            raise
        if mods := last_attack.left_out(_acting(*_seen(scene), ticket)[1][0]):
            lines = ("Attack opens a panel to choose them, and the GM's Fix adds them afterwards.",)
            notice = Card(title=f"That was without last time's {mods}", lines=lines)
            return replace(reply, private=(*reply.private, notice))
        return reply

    # Other actions

    async def actions(self, call: Call, folded: str = "") -> Reply:
        """List what the caller can do. `folded` names the buttons that a More holds."""
        scene = await self._table.look(call)
        fight = scene.fight if folded else access.fight_of(scene)
        view = fight.view(call.user, gm=scene.gm) if fight else View(user=call.user, gm=scene.gm)
        return Reply(private=action_list.more_cards(fight, view, folded), in_place=not folded)

    async def do(self, call: Call, ticket: int, picked: str) -> Reply:
        """Take the action `name>target`, where `?` asks whom. `ticket` is as for `again`."""
        name, _, target = picked.partition(">")

        def doer(scene: CommandContext) -> str:
            fight, view = _seen(scene)
            actor, members = _acting(fight, view, ticket)
            if any(f.last_action[0] > ticket and f.last_action[1] == name for f in members):
                raise Stale("That has been done. To do it once more, press More under its result.")
            return actor

        actor = doer(scene := await self._table.look(call))
        if target == "?":
            return _shown(action_list.whom_card(*_seen(scene), ticket, name))
        return await self.run(
            call, Act(name=name, target=target or None, actor=actor), _still(doer, actor)
        )

    async def aid(self, call: Call, healer: int, counter: str, picked: str) -> Reply:
        """Ask whom to give first aid, or give it to `patient>method`."""
        fight, view = _seen(await self._table.look(call))
        found = things.present(fight, view, healer)
        if not picked:
            return _shown(checks.aid_card(fight, view, found))
        patient, _, method = picked.partition(">")
        target = things.present(fight, view, int(patient)).name
        unmoved = _still(lambda scene: str(access.fight_of(scene).counter), counter)
        return await self.run(call, Heal(target=target, method=method, actor=found.name), unmoved)

    async def roll(self, call: Call, fighter: int, given: Mapping[str, str] | None) -> Reply:
        """Show the form for a free roll, or make the roll that it was given."""
        scene = await self._table.look(call)
        found = things.present(*_seen(scene), fighter) if fighter else None
        if given is None:
            return Reply(form=await checks.roll_form(scene, found))
        return await self._run(call, checks.roll_command(found, given), None)

    async def contest(self, call: Call, moment: int, argument: str, pursuer: str) -> Reply:
        """Roll an exchange for `roll ID`, or begin a chase for `flee ID`."""
        what, _, fighter = argument.partition(" ")

        def contestant(scene: CommandContext) -> Fighter:
            fight, view = _seen(scene)
            found = things.present(fight, view, int(fighter))
            checks.check_contest_is_offered(fight, found, moment, argument)
            selection.check_control(steps.dry_run(fight, view), [found])
            return found

        found = contestant(scene := await self._table.look(call))
        if what == "flee" and not pursuer:
            return _shown(checks.pursuer_card(*_seen(scene), found, argument))
        command = checks.contest_command(found, pursuer)
        return await self.run(call, command, _still(contestant, found))

    # Odds

    async def odds(
        self, call: Call, command: Attack | Roll | Cast | Summon, *, full: bool = False
    ) -> Reply:
        command.check_length()
        scene = await self._table.look(call)
        if isinstance(command, Attack):
            fight = access.fight_of(scene)
        else:
            fight = scene.fight or (await between.gathered(scene, command))[0]
        view = fight.view(call.user, gm=scene.gm)
        if isinstance(command, Attack) and not command.target:
            if any(view.gm or d.answerer == call.user for d in fight.decisions if d.fighter):
                return await self.ways(call, None)
            raise RuleError("Name a `target` for an attack's odds, or `what` for a roll's.")
        return _shown(await asyncio.to_thread(odds.card, fight, view, command, full=full))

    async def all_odds(self, call: Call, ticket: int, question: str) -> Reply:
        """Show in full, in a new message, the odds of a hit, a panel, or a question to `/odds`."""
        if question == odds.OF_A_HIT:
            reply = await self.ways(call, ticket, full=True)
        elif ticket:
            scene = await self._table.look(call)
            command = attack_panel.asked_of(*_seen(scene), await _panel(scene, ticket))
            reply = await self.odds(call, command, full=True)
        else:
            reply = await self.odds(call, odds.question_in(question), full=True)
        return replace(reply, in_place=False)

    async def ways(self, call: Call, ticket: int | None, *, full: bool = False) -> Reply:
        fight, view = _seen(await self._table.look(call))
        decision = odds.oldest_hit(fight, view, ticket)
        return _shown(await asyncio.to_thread(odds.ways_card, fight, view, decision, full=full))

    # Screens

    async def screen(self, call: Call, page: int = 0) -> Reply:
        return _shown(await screens.screen(await self._table.look(call), page))

    async def from_the_screen(self, call: Call, command: Command) -> Reply:
        """Run a command from the GM's screen, which stays open and shows what came of it."""
        reply = await self.run(call, command)
        return replace(reply, private=(await self.screen(call)).private)

    async def mine(self, call: Call, fighter: int = 0) -> Reply:
        return _shown(screens.own_fighter(await self._table.look(call), fighter))

    async def loot(self, call: Call, fight: int, picked: str) -> Reply:
        def taking(scene: CommandContext) -> Command:
            return between.loot(scene, fight, picked)

        command = taking(await self._table.look(call))
        return await self._run(call, command, _still(taking, command))

    async def give(self, call: Call, giver: int, picked: str) -> Reply:
        """Give `taker>thing`, where a taker of `?` asks to whom."""
        fight, view = _seen(await self._table.look(call))
        (taker, _, thing), found = picked.partition(">"), things.present(fight, view, giver)
        if taker == "?":
            return _shown(things.whom_card(fight, view, found, thing))
        to = things.present(fight, view, int(taker))
        return await self.run(call, Give(what=thing, to=to.name, actor=found.name))

    async def count(self, call: Call, fighter: int, given: Mapping[str, str]) -> Reply:
        """Show the form for a fighter's counters, or take what it was given."""
        found = things.present(*_seen(await self._table.look(call)), fighter)
        if not given:
            return Reply(form=things.counter_form(found))
        count = Count(name=given.get("name", ""), change=given.get("change"), who=found.name)
        return await self._run(call, count, None)

    async def end(self, call: Call, fight: int) -> Reply:
        async def still_open(scene: CommandContext) -> None:
            if scene.fight is None or scene.fight.id != fight:
                raise Stale("That fight has ended already.")

        return await self._run(call, End(), still_open)

    async def set_field(self, call: Call, fighter: int, field: str, value: str) -> Reply:
        found = things.present(*_seen(await self._table.look(call)), fighter)
        return await self.run(call, SetField(who=found.name, field=field, value=value))

    async def join(self, call: Call, character: str) -> Reply:
        """Join the fight. Once it has begun the tracker has no menu, so this shows one."""
        scene = await self._table.look(call)
        fight = access.fight_of(scene)
        if not character and game_of(fight.system).round(fight) and not fight.owned_by(call.user):
            return _shown(await screens.whom_to_join_as(scene))
        return await self.run(call, Join(character=character or None))

    async def join_as(self, call: Call, character: int) -> Reply:
        """Join with the saved character that a button was made for."""
        item = await lookup.at(await self._table.look(call), character, "character")
        return await self.run(call, Join(character=item.name))

    async def fix_form(self, call: Call, entry: int) -> Reply:
        return Reply(form=await fix.form(await self._table.look(call), entry))


async def _panel(scene: CommandContext, ticket: int) -> Panel:
    fight = scene.fight
    if panel := fight and await stored.get(scene.sql, ticket, fight.id, scene.call.user):
        return panel
    raise Stale("That panel has been used, or replaced by a newer one. Press Attack for another.")


async def _drawn(fight: AnyEncounter, view: View, ticket: int, panel: Panel) -> Reply:
    """Draw the panel, without its odds if they would use up Discord's three seconds."""
    try:
        async with asyncio.timeout(ODDS_PATIENCE):
            return _shown(await asyncio.to_thread(attack_panel.card, fight, view, ticket, panel))
    except TimeoutError:
        return _shown(attack_panel.card(fight, view, ticket, panel, with_odds=False))
