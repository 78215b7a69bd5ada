"""Seeded random play, legal and not, for every registered game."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import product
from math import ceil

import pytest

from engine.core import commands
from engine.core.cards import Button
from engine.core.errors import RuleError
from engine.core.notes import Interrupted, Skipped
from engine.fight.events import Passed
from engine.render.messages import messages, notice, single
from engine.services.ui import replies
from engine.systems import presets
from tests.discord_limits import check_message
from tests.harness import Said, Table, text
from tests.more import every_button, reach
from tests.table.random_play import SECRET, SEEDS, Play

STEPS = 300
# By game: how many actions the rules give a fighter in this round. A new game adds its own.
ACTIONS_DUE = {
    "sr2": lambda fight, i: ceil(e.total / 10) if (e := fight.turn.entries.get(i)) else 0,
    "genesys": lambda fight, i: int(i not in fight.turn.late),
    "sr4": lambda fight, i: fight.fighters[i].passes,
    "mutant": lambda fight, i: 1,
}


@pytest.fixture
def t(tmp_path, seed):
    table = Table(tmp_path / "test.db", seed)
    yield table
    table.close()


@pytest.fixture
def outcomes(monkeypatch):
    seen, real_reply = [], replies.reply

    def spy(call, command, receipt):
        seen.append(receipt.outcome)
        return real_reply(call, command, receipt)

    monkeypatch.setattr(replies, "reply", spy)
    return seen


def attempt(t, who, command):
    try:
        return t.run(who, command).reply
    except RuleError as refusal:
        return refusal


def without_ids(fight):
    """Undo restores everything but the ids that buttons carry, and the time of day."""
    fighters = {
        i: f.but(offer=0, queue=f.queue and f.queue.but(not_at=0))
        for i, f in fight.fighters.items()
    }
    decisions = [decision.but(id=0) for decision in fight.decisions]
    fight = replace(fight, timer=None, last_turns={})
    return replace(fight, moment=0, counter=0, decisions=decisions, fighters=fighters)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", presets())
def test_what_always_holds(t, system, seed, outcomes):
    play = Play(t, system, seed, rulings=True)
    history, accepted, echoed = [], Counter(), False
    for _ in range(STEPS):
        if play.random.random() < 0.05 and t.fight.timer:
            for said in t.later(t.fight.timer.period * 2 // 3):
                assert echoed or SECRET not in said.public
                check_message(messages(said.reply.public, said.reply.pings)[0])
            history.clear()
        who, command = play.next()
        before, commits = t.fight, t.commits()
        named_it = SECRET in command.model_dump_json()
        reply = attempt(t, who, command)
        if isinstance(reply, RuleError):
            assert t.commits() == commits
            assert who == "gm" or named_it or SECRET not in str(reply)
            check_message(notice(str(reply)))
            continue
        accepted[type(command)] += 1
        after, outcome = t.fight, outcomes[-1]

        kept = outcome.after or replace(before, pools=after.pools)
        assert after == kept, "a reload equals what was in memory"
        assert after.counter >= before.counter
        if isinstance(command, commands.Undo):
            steps = command.steps or 1
            if steps <= len(history):
                assert without_ids(after) == without_ids(history[-steps])
            del history[-steps:]
        elif outcome.before:
            history.append(before)
        elif isinstance(command, commands.Start) or after != before:
            history.clear()

        tracker = t.wait(t.engine.trackers.get(after.id)).card
        for message in (
            single(tracker),
            *messages(reply.public, reply.pings),
            *messages(reply.private),
        ):
            check_message(message)
        # An undo repeats the titles that it takes back, with any words that were typed into them.
        echoed |= named_it and SECRET in text(reply.public)
        if not named_it and not (echoed and isinstance(command, commands.Undo)):
            assert SECRET not in text(
                [tracker, *reply.public, *(reply.private if who != "gm" else ())]
            )
    assert min(accepted[kind] for kind in (commands.Pass, commands.Attack, commands.Undo)) > 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", presets())
def test_nobody_is_skipped_or_acts_twice(t, system, seed, outcomes):
    play = Play(t, system, seed, rulings=False)
    game, due = play.game, ACTIONS_DUE[play.game.key]

    def standing(fight):
        return {i for i, fighter in fight.fighters.items() if fighter.status == "up"}

    fight = t.fight
    acted, throughout, let_go, rounds = Counter(), standing(fight), 0, 0
    most = Counter()
    for _ in range(STEPS * 2):
        if isinstance(attempt(t, *play.next()), RuleError):
            continue
        before, fight = fight, t.fight
        throughout &= standing(fight)
        for passed in (event for event in outcomes[-1].events if isinstance(event, Passed)):
            acted.update(before.fighters[who.id].operator or who.id for who in passed.fighters)
            let_go += not passed.fighters
        # A rigged drone has no turns of its own, and a drug may give or take a pass.
        for i, now in fight.fighters.items():
            if now.operator or now.buffs != before.fighters.get(i, now).buffs:
                throughout -= {i}
        most |= Counter({i: due(before, i) for i in before.fighters})
        # Whoever spent an action in advance, or has no initiative left, rightly has fewer.
        skipped_now = [event.who.id for event in outcomes[-1].events if isinstance(event, Skipped)]
        throughout -= {
            *skipped_now,
            *(
                i
                for i in throughout
                if getattr(fight.fighters[i], "score", 1) <= 0
                or getattr(before.fighters[i], "score", 1) <= 0
            ),
        }
        for held in (event for event in outcomes[-1].events if isinstance(event, Interrupted)):
            acted[held.who.id] -= 1
            throughout -= {held.who.id}
        assert all(acted[i] <= most[i] for i in before.fighters)
        if game.round(fight) != game.round(before):
            skipped = [before.fighters[i] for i in throughout if acted[i] < due(before, i)]
            # Only a turn that the GM let go by with nobody in it may leave someone without.
            assert len({f.group or f.id for f in skipped}) <= let_go
            acted, most, let_go, rounds = Counter(), Counter(), 0, rounds + 1
            throughout = standing(fight) - set(skipped_now)
        if fight.moment != before.moment:
            assert all(fighter.status == "up" for fighter in game.up(fight))
    assert rounds > 0


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", presets())
def test_a_fix_and_its_reverse_leave_the_fight_as_it_was(t, system, seed):
    play, fixed = Play(t, system, seed, rulings=False), 0
    if system == "mutant":
        t.run("gm", commands.SetRule(rule="resolve", value="live"))
    for _ in range(25):
        if len(t.fight.fighters) < 2:
            break
        who = play.random.sample([f.name for f in t.fight.fighters.values()], 2)
        reply = attempt(t, "gm", commands.Attack(actor=who[0], target=who[1]))
        if isinstance(reply, RuleError) or "Fix" not in every_button(Said(reply)):
            continue
        for _ in range(play.random.randrange(5)):
            attempt(t, *play.next())
        state, entry = t.state, reach(Said(reply), "Fix").ticket
        there = commands.Fix(entry=entry, answers={"other": play.random.choice(["+2", "-2"])})
        if not isinstance(attempt(t, "gm", there), RuleError):
            t.run("gm", commands.Fix(entry=entry, answers={}))
            assert t.state == state
            fixed += 1
        attempt(t, "gm", commands.Heal(target=who[1]))
    assert fixed > 3


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", presets())
def test_every_private_panel_is_one_that_discord_takes(t, system, seed):
    play, shown = Play(t, system, seed, rulings=False), 0
    t.run("gm", commands.Add(name="Lone", stats=play.game.stock[-1].name, group=True))
    for _ in range(30):
        attempt(t, *play.next())
        for who, verb in product(("gm", "ann"), ("panel", "actions", "screen", "mine", "ways")):
            with suppress(RuleError):
                reply = t.press(who, Button(label="", verb=verb, ticket=0)).reply
                for message in messages(reply.private):
                    check_message(message)
                    shown += 1
    assert shown > 60
