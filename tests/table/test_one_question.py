"""One card asks one person one thing."""

import pytest

from engine.core.errors import RuleError
from engine.fight import outcome
from engine.render.messages import messages
from engine.systems import game_of
from tests.harness import Table
from tests.table.random_play import SEEDS, Play

STEPS = 150
GMS = {"Details", "Fix", "Auto", "Resolve all", "End the fight"}
ANSWERS = {"soak", "soakall", "choose", "ways"}
NAMES = {2: "ann", 3: "bob"}


@pytest.fixture
def seed():
    return 0


@pytest.fixture
def t(tmp_path, seed):
    table = Table(tmp_path / "test.db", seed)
    yield table
    table.close()


def blue(card):
    return [button.label for button in card.buttons if button.primary]


def laid(said):
    """Return the labels under each public message."""
    return [[b.label for row in m.rows for b in row] for m in messages(said.reply.public)]


def is_an_answer(button):
    return button.verb in ("soak", "soakall", "choose") or button.argument.startswith("parry")


def check(t, said):
    fight = t.fight
    game = game_of(fight.system)
    up = [f for f in game.up(fight) if f.status == "up" and not f.hidden]
    for card in (*said.reply.public, *said.reply.private, *t.pinned.reply.public):
        assert len(card.buttons) <= 6 and len(blue(card)) <= 1, card
    for message in messages(said.reply.public):
        buttons = [button for row in message.rows for button in row]
        labels, first = [b.label for b in buttons], [b for b in buttons if b.primary]
        assert len(buttons) <= 6, labels
        if any(map(is_an_answer, buttons)):
            assert len(first) == 1 and is_an_answer(first[0]), labels
            assert all(is_an_answer(b) or b.label == "More…" for b in buttons), labels
        elif "Pass" in labels:
            assert len(first) == 1, labels
            if any(not f.npc for f in up) and first[0].label != "End the fight":
                assert not GMS & set(labels), labels
            if outcome(fight, fight.view()) == "won" and up and all(f.side == "ally" for f in up):
                assert not first[0].label.startswith("Attack"), labels


def press_the_blue_button(t, said):
    """A player's one-tap attack is never refused."""
    up = game_of(t.fight.system).up(t.fight)
    quick = [b for card in said.reply.public for b in card.buttons if b.verb == "again"]
    if quick and len(up) == 1 and up[0].owner in NAMES:
        check(t, t.press(NAMES[up[0].owner], quick[0]))


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys", "mutant"])
def test_in_random_play(t, system, seed):
    play, checked = Play(t, system, seed, rulings=bool(seed % 2)), 0
    for n in range(STEPS):
        try:
            said = t.run(*play.next())
        except RuleError:
            continue
        if t.fight.open:
            check(t, said)
            checked += 1
            if n % 3 == 0:
                press_the_blue_button(t, said)
    assert checked > 10
