"""A game shaped unlike Shadowrun plugs in through the interface alone.

Sides take turns, and anyone on the side claims the slot by acting. NPCs come as one mob. A bomb
waits for the GM, and everyone recovers when the fight ends.
"""

from typing import Literal

import pytest

from engine import systems
from engine.core import fighters, switches
from engine.core.cards import Button, Card
from engine.core.errors import RuleError
from engine.core.game import Game, Preset, Reading, Stock
from engine.core.model import Frozen


class Sheet(Frozen):
    size: int = 1


class Wounds(Frozen):
    taken: int = 0


class Brawler(fighters.Fighter):
    sheet: Sheet
    condition: Wounds = Wounds()

    @property
    def status(self):
        return "up" if self.condition.taken < 5 * self.sheet.size else "out"

    @property
    def health(self):
        return self.status


class Slots(Frozen):
    round: int = 0
    side: str = "ally"
    claimed: int | None = None


class Bomb(Frozen):
    power: int


class Rules(switches.Rules):
    bonus: Literal["0", "1", "-1"] = "0"


def hurt(step, fighter, amount):
    step.put(fighter.but(condition=Wounds(taken=max(0, fighter.condition.taken + amount))))


def not_in_this_game(*_):
    raise RuleError("Brawl has no rule for that.")


class Brawl(Game):
    key, round_name, example_stats, help_lines = "brawl", "round", "anything", ()
    stock = (Stock(name="Thug", about="", stats="thug", player=True),)
    fighter_type, turn_type, payload_type, rules_type = Brawler, Slots, Bomb, Rules
    damage = heal = not_in_this_game

    def __init__(self):
        self.presets, self.options = {"brawl": Preset(title="Brawl", switches={})}, {}

    def read_sheet(self, text, base=None):
        return Reading(Sheet(), (), ())

    def muster(self, sheet, count):
        return [sheet.but(size=count)]

    def round(self, fight):
        return fight.turn.round

    def up(self, fight):
        return [
            f for f in fight.fighters.values() if fight.turn.round and f.side == fight.turn.side
        ]

    def current(self, fight):
        return fight.fighters.get(fight.turn.claimed)

    def may_pass(self, fight, player):
        return self.current(fight) in fight.owned_by(player)

    def begin(self, step, surprised):
        step.set_turn(Slots(round=step.turn.round + 1))
        step.new_moment()

    def pass_turn(self, step, to):
        if step.turn.side == "enemy":
            return self.begin(step, ())
        step.set_turn(Slots(round=step.turn.round, side="enemy"))
        return step.new_moment()

    def attack(self, step, actors, command):
        step.set_turn(step.turn.but(claimed=actors[0].id))
        hurt(step, step.find(command.target), step.dice.roll(1, 8)[0] + int(step.rules.bonus))

    def act(self, step, actor, command):
        step.ask(None, Bomb(power=2))

    def answer(self, step, decision, command):
        step.settle(decision)
        for fighter in step.fight.fighters.values():
            hurt(step, fighter, decision.payload.power)

    def ending(self, step):
        super().ending(step)
        for fighter in step.fight.fighters.values():
            hurt(step, fighter, -1)

    def decision_card(self, fight, waiting, view):
        return Card(
            title="A bomb", buttons=(Button(label="Boom", verb="soak", ticket=waiting[0].id),)
        )

    def tracker(self, fight, view):
        return Card(title=f"An {fight.turn.side}'s slot")

    def monitor(self, fighter):
        return (f"Wounds {fighter.condition.taken}",)

    def summary(self, fighter):
        return {"damage": {"wounds": fighter.condition.taken}, "alive": fighter.sheet.size}

    def nothing(self, *_):
        return ()

    turn_card = tracker
    sheet_lines = nothing


@pytest.fixture
def t(t, monkeypatch):
    monkeypatch.setattr(systems, "GAMES", [*systems.GAMES, Brawl()])
    t("gm: /init start system:brawl")
    t("ann: /init join")
    t("bob: /init join")
    t("gm: /init add name:Thug count:3")
    return t


def test_a_side_is_called_and_one_of_them_claims_the_slot(t):
    assert (t("gm: /init roll").reply.pings, t.current) == ((2, 3), None)
    t("gm: /campaign rules rule:bonus value:-1")
    t("bob: /attack target:Thug", "8")
    assert (t.current, t.of("Thug")) == (
        "Bob",
        {"status": "up", "damage": {"wounds": 7}, "alive": 3},
    )
    t.refused("ann: /pass", "not your turn")
    t("bob: /pass")
    assert "An enemy's slot" in t.tracker


def test_a_question_waits_for_the_gm_across_a_restart_and_an_undo(t):
    assert t("ann: /action name:bomb").reply.pings == (1,)
    t("gm: /init remove who:Ann")
    t.restart()
    assert "Waiting for the GM" in t.tracker
    t.refused("bob: /soak", "No hit is waiting for you")
    t("gm: /soak")
    assert t("gm: /undo").button("Boom").ticket == t.fight.decisions[0].id


def test_the_game_has_the_last_step_of_a_fight(t):
    t("ann: /action name:bomb")
    t("gm: /init end")
    assert "Wounds 1" in t.ask("ann", "status", None).private


def test_an_option_that_the_game_has_no_use_for_is_refused_by_name(t):
    t.refused("ann: /attack target:Thug mode:BF", "Brawl has no use for `mode`")
