"""`engine.fight`, with no store."""

import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from engine.core.commands import Add, Attack, Pass, Soak, Undo
from engine.core.dice import Dice
from engine.core.errors import NotAllowed, RuleError
from engine.fight import Move, apply, legal_moves, outcome
from engine.systems import game_of, presets
from tests.arena import Arena


@pytest.fixture
def t():
    return Arena()


def test_it_needs_neither_a_database_nor_discord():
    program = "import sys, engine.fight; print({'aiosqlite', 'discord'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"set()"


def test_a_result_says_who_acted_and_leaves_the_old_fight_alone(t):
    before = t.duel().fight
    tank, razor = t.fighter("Tank"), t.fighter("Razor")
    t("gm: /attack as:Tank target:Razor", "5 5 2 2")
    assert t.result.actors == (tank.id,)
    assert (before.decisions, before.fighters[tank.id]) == ((), tank)
    t("gm: /soak")
    assert t.result.actors == (razor.id,)


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys"])
def test_a_gms_move_can_be_held_to_the_limits(t, system):
    t(f"gm: /init start system:{system}")
    for line in (
        "gm: /init add name:Guard",
        "ann: /init join",
        "gm: /init roll",
        "gm: /pass to:Ann",
    ):
        t(line)
    out_of_turn = Move(Attack(actor="Guard", target="Ann"))
    assert apply(t.fight, out_of_turn, Dice(t.dice)).actors == (t.fighter("Guard").id,)
    with pytest.raises(NotAllowed):
        apply(t.fight, replace(out_of_turn, keeps_to_limits=True), Dice(t.dice))


def test_a_player_cannot_make_a_gms_move(t):
    with pytest.raises(NotAllowed, match="Only a GM"):
        apply(t.duel().fight, Move(Add(name="Guard"), user=2, gm=False), Dice(t.dice))


def test_legal_moves_follow_the_turn_and_its_actions(t):
    def kinds(name):
        return {type(move.command) for move in legal_moves(t.fight, t.fighter(name))}

    t.duel()
    assert (kinds("Razor") >= {Attack, Pass}, kinds("Tank")) == (True, set())
    t("ann: /attack target:Tank times:2", "1 1 1 1 1 2  1 1 1 1 1 2")
    assert Attack not in kinds("Razor")
    t("gm: /attack as:Tank target:Razor", "5 5 2 2")
    assert Soak in kinds("Razor")


@pytest.mark.parametrize(
    ("down", "result"), [("", None), ("Tank", "won"), ("Razor", "lost"), ("Razor,Tank", "drawn")]
)
def test_the_outcome(t, down, result):
    t.duel()
    if down:
        t(f"gm: /damage target:{down} amount:10")
    assert outcome(t.fight) == result


def test_a_hidden_foe_keeps_a_fight_undecided_but_not_for_the_table(t):
    t.duel()("gm: /damage target:Tank amount:10")
    t("gm: /init add name:Guard hidden:true")
    assert (outcome(t.fight), outcome(t.fight, t.fight.view())) == (None, "won")


@pytest.mark.parametrize("system", presets())
def test_legal_moves_alone_play_a_fight_to_its_end(t, system):
    game, pick = game_of(system), Random(0).choice
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    t(f"gm: /init add name:Foe stats:'{next(s.name for s in game.stock if not s.player)}'")
    t("gm: /init roll")
    fight = t.fight
    for _ in range(300):
        if outcome(fight):
            break
        moves = [move for each in fight.fighters.values() for move in legal_moves(fight, each)]
        eager = [move for move in moves if isinstance(move.command, Attack | Soak)]
        fight = apply(fight, pick(eager or legal_moves(fight, None)[:1]), Dice(t.dice)).fight
    assert outcome(fight) in ("won", "lost", "drawn")


def test_an_ended_fight_has_no_moves(t):
    t.duel()("gm: /init end")
    assert legal_moves(t.fight, t.fighter("Razor")) == []
    with pytest.raises(RuleError, match="no fight"):
        apply(t.fight, Move(Attack(actor="Razor", target="Tank")), Dice(t.dice))


def test_a_command_that_is_no_move_is_refused(t):
    with pytest.raises(RuleError, match="no move"):
        apply(t.duel().fight, Move(Undo()), Dice(t.dice))


def test_by_post_everyone_may_give_orders_at_once(t):
    t("gm: /init start system:mutant")
    t("ann: /init join")
    t("gm: /init add name:Foe stats:'rifles 10'")
    t("gm: /init roll")
    for name in ("Ann", "Foe"):
        assert Attack in {type(move.command) for move in legal_moves(t.fight, t.fighter(name))}


def test_the_gms_moves_settle_a_blast(t):
    t("gm: /init start system:sr4")
    t("ann: /init join stats:'agility 4, throwing weapons 3, weapon Frag grenade'")
    t("gm: /init add name:Foe stats:'body 3'")
    t("gm: /init roll")
    t("gm: /attack as:Ann target:Foe")
    t("gm: /pass to:turn")
    [move] = legal_moves(t.fight, None)
    assert not apply(t.fight, move, Dice(t.dice)).fight.waiting_for(None)
