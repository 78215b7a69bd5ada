"""A fight in memory, played by script lines through `engine.fight.apply`."""

from contextlib import closing
from dataclasses import replace

import pytest

from bot.play.dice import ScriptedDice
from engine.core import commands
from engine.core.campaign import Campaign, Settings
from engine.core.dice import Dice
from engine.core.encounter import Encounter
from engine.core.errors import RuleError
from engine.core.events import tell
from engine.core.fighters import View
from engine.core.model import Frozen
from engine.fight import Move, apply
from engine.services.ui import replies, status
from engine.systems import game_of, rules_of
from engine.table import Outcome, Receipt
from tests.harness import USERS, Said, Table, text


def _within(value):
    yield value
    if isinstance(value, Frozen):
        value = [each for _, each in value]
    for each in value if isinstance(value, list | tuple) else ():
        yield from _within(each)


class Arena(Table):
    """It plays and looks as the harness does, but has no database, log, undo or campaign."""

    fight = None

    def __init__(self, seed=0):
        self.dice, self.switches, self.result, self.steps = ScriptedDice(seed), {}, None, 0

    def run(self, who, command):
        if isinstance(command, commands.Start):
            assert self.fight is None, "a second fight needs the mark `stored`"
            rules, turn = self._rules(command.system), game_of(command.system).turn_type()
            self.fight = Encounter(1, command.system, command.name or "The fight", rules, {}, turn)
            return None
        if isinstance(command, commands.SetRule):
            self.switches[command.rule] = command.value
            self.fight = self.fight and replace(self.fight, rules=self._rules(self.fight.system))
            return None
        assert self.fight, "play before a fight needs the mark `stored`"
        assert self.fight.open, "play after a fight needs the mark `stored`"
        user, before = USERS[who], self.fight
        move = Move(command, user, who == "gm", user_name=who.title(), new_character=user)
        dice = Dice(self.dice, entry=self.steps + 1)
        self.result = apply(before, move, dice)
        self.fight, self.steps = self.result.fight, self.steps + 1
        return self._said(who, command, before, rolled=bool(dice.thrown))

    def _rules(self, system):
        return rules_of(system, {game_of(system).key: self.switches})

    def _said(self, who, command, before, *, rolled):
        result, user = self.result, USERS[who]
        campaign = Campaign(1, Settings(gms=(USERS["gm"],), system=before.system, switches={}))
        outcome = Outcome(campaign, result.events, before, result.fight, plays=result.plays)
        outcome = replace(outcome, discreet=result.discreet, actors=result.actors)
        tellings = tell(result.events, before.view(), before.view(user), View(gm=True))
        call = commands.Call(self.steps, 9, 100, 100, user, who.title(), False, 1000, 0)
        return Said(replies.reply(call, command, Receipt(outcome, self.steps, tellings, rolled)))

    def refused(self, line, *words):
        with pytest.raises(RuleError) as refusal:
            self(line)
        assert [word for word in words if word not in str(refusal.value)] == []
        return str(refusal.value)

    @property
    def state(self):
        return status.state(self.fight) if self.fight.open else None

    @property
    def tracker(self):
        return text([status.tracker(self.fight, self.fight.view())])

    def told(self, kind):
        """Return the values of this class in the last step's events, such as its tests."""
        return [each for each in _within(self.result.events) if isinstance(each, kind)]

    def fighter(self, name):
        return self.fight.find(name, View(gm=True))


def table_for(request, kind=Table):
    """Yield a game's table: in memory, or on a database for a test that is marked `stored`."""
    if request.node.get_closest_marker("stored"):
        with closing(kind(request.getfixturevalue("tmp_path") / "test.db")) as table:
            yield table
    else:
        yield type(kind.__name__, (Arena, kind), {})()
