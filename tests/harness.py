"""The engine on a real database, driven by script lines, without Discord."""

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import count

import pytest

from bot.play import script
from bot.play.dice import ScriptedDice
from cogs.buttons import press
from engine.core.cards import Reply
from engine.core.commands import Adjust, Call, Command
from engine.core.errors import RuleError
from engine.render.markdown import markdown
from engine.services import Engine
from engine.store import encounters
from engine.store.sql import Connection

COMMANDS = {command.slash: command for command in Command.__subclasses__() if command is not Adjust}
USERS = {"gm": 1, "ann": 2, "bob": 3, "cy": 4}
CHANNEL = 100


def text(cards):
    lines = []
    for card in cards:
        lines += [card.title, *card.lines]
        for section in card.sections:
            lines += [section.title, *section.lines]
        lines += [card.footer, *(f"({button.label})" for button in card.buttons)]
        for menu in card.menus:
            lines += [menu.prompt, *(f"<{o.label}> {o.about} {o.value}" for o in menu.options)]
    return "\n".join(markdown(line).replace("**", "") for line in lines if line)


@dataclass
class Said:
    reply: Reply

    @property
    def public(self):
        return text(self.reply.public)

    @property
    def private(self):
        return text(self.reply.private)

    def button(self, label):
        cards = (*self.reply.public, *self.reply.private)
        return next(b for card in cards for b in card.buttons if b.label == label)

    @property
    def menus(self):
        return [menu for card in (*self.reply.public, *self.reply.private) for menu in card.menus]

    @property
    def labels(self):
        cards = (*self.reply.public, *self.reply.private)
        return [button.label for card in cards for button in card.buttons]

    @property
    def offered(self):
        return [option.value for menu in self.menus for option in menu.options]


class Table:
    def __init__(self, path, seed=0):
        self.path = path
        self.dice = ScriptedDice(seed)
        self.now = 0.0
        self.time = 1_800_000_000
        self._ids = count(1)
        self._runner = asyncio.Runner()
        self.wait = self._runner.run
        self.engine = self._open()
        self._watcher = sqlite3.connect(path)

    def _open(self):
        return self.wait(
            Engine.open(self.path, dice=self.dice, clock=lambda: self.now, now=lambda: self.time)
        )

    def restart(self):
        self.wait(self.engine.close())
        self.engine = self._open()

    def later(self, seconds):
        """Move the clock on at one jump, and return what the timers then post."""
        self.time += seconds
        timers, posted = self.engine.timers, []
        for _ in range(2):  # A timer waits for what its fight has yet to post.
            for due in self.wait(timers.due()):
                posted.append(Said(self.wait(timers.fire(*due))))
            for post in self.wait(timers.posts()):
                self.wait(timers.posted(post.id))
        return posted

    def close(self):
        self._watcher.close()
        self.wait(self.engine.close())
        self._runner.close()

    def call(self, who, channel=CHANNEL, home=CHANNEL, manager=False):
        return Call(
            next(self._ids), 9, channel, home, USERS[who], who.title(), manager, 1000, self.now
        )

    def run(self, who, command, **place):
        return Said(self.wait(self.engine.run(self.call(who, **place), command)))

    def __call__(self, line, dice=None, **place):
        """Play a line. If dice are given, it must use exactly those."""
        parsed = script.parse(line)
        actor = ("as", "who") if parsed.command.startswith("contest") else ("as",)
        options = {"actor" if k in actor else k: v for k, v in parsed.options.items()}
        options |= {"owner": USERS[options["owner"]]} if "owner" in options else {}
        command = COMMANDS[parsed.command](**options)
        if dice is None:
            return self.run(parsed.member, command, **place)
        spare = [1] * 500
        self.dice.queue.extend([*map(int, dice.split()), *spare])
        try:
            said = self.run(parsed.member, command, **place)
            assert len(self.dice.queue) == len(spare), f"{len(self.dice.queue) - 500} dice unused"
        finally:
            self.dice.queue.clear()
        return said

    def press(self, who, control, picked=""):
        """A button, or an option of a menu."""
        what = (control.verb, control.ticket, control.argument, picked)
        return Said(self.wait(press(self.engine, self.call(who), *what)))

    def tap(self, who, said, label):
        """The button or the menu's option with that label."""
        for menu in said.menus:
            for option in (option for option in menu.options if option.label == label):
                return self.press(who, menu, option.value)
        return self.press(who, said.button(label))

    @property
    def pinned(self):
        return Said(Reply(public=(self.wait(self.engine.trackers.get(self.fight.id)).card,)))

    def refused(self, line, *words, **place):
        """The line is refused in these words, and nothing at all is written."""
        before = self.commits()
        with pytest.raises(RuleError) as refusal:
            self(line, **place)
        assert self.commits() == before
        for word in words:
            assert word in str(refusal.value)
        return str(refusal.value)

    def ask(self, who, method, *args, **place):
        answer = self.wait(getattr(self.engine, method)(self.call(who, **place), *args))
        return Said(answer) if isinstance(answer, Reply) else answer

    def commits(self):
        return self._watcher.execute("PRAGMA data_version").fetchone()

    def query(self, sql):
        with closing(sqlite3.connect(self.path, factory=Connection)) as connection, connection:
            return [tuple(row) for row in connection.execute(sql)]

    @property
    def state(self):
        return self.wait(self.engine.state(CHANNEL))

    @property
    def fight(self):
        return self.wait(encounters.latest(self.engine._database.reads, CHANNEL))

    @property
    def current(self):
        return self.state["current"]

    @property
    def tracker(self):
        return text([self.wait(self.engine.trackers.get(self.fight.id)).card])

    def of(self, name):
        return self.state["fighters"][name]

    def boxes(self, name):
        damage = self.of(name)["damage"]
        return damage["physical"], damage["stun"]

    def duel(self, razor="", tank="", system="sr2"):
        """Ann's Razor is up on 19 and acts again on 9; the NPC Tank acts on 4."""
        self(f"gm: /init start system:{system}")
        gun = "" if "weapon" in razor else ", weapon Ares Predator"
        self(f'ann: /init join character:Razor stats:"reaction 13, firearms 6, {razor}{gun}"')
        self(f'gm: /init add name:Tank stats:"body 5, firearms 4, {tank}, weapon Ares Predator"')
        self("gm: /init roll", "6 1")
        return self

    def line_up(self, system="sr2", **totals):
        """NPCs who keep these initiative totals."""
        self(f"gm: /init start system:{system}")
        for name, total in totals.items():
            self(f"gm: /init add name:{name} stats:Guard")
            self(f'gm: /init set who:{name} field:"kept initiative" value:{total}')
        self("gm: /init roll", "")
        return self

    def rest_of_turn(self):
        """Who acts from now to the end of this Combat Turn."""
        turn, order = self.state["round"], []
        while self.state["round"] == turn:
            order.append(self.current)
            self("gm: /pass")
        return " ".join(order)
