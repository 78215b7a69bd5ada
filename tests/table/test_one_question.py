"""One card asks one person one thing."""

import pytest

from engine.core.commands import Attack
from engine.core.errors import RuleError
from engine.fight import outcome
from engine.render.messages import messages
from engine.systems import game_of
from tests.harness import Said, Table
from tests.table.random_play import SEEDS, Play

STEPS = 150
MISS = "2 2 2 2 2 2"
GMS = {"Details", "Fix", "Auto", "Resolve all", "End the fight"}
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
        assert len(card.buttons) <= 6, card
        assert len(blue(card)) <= 1, card
    for message in messages(said.reply.public):
        buttons = [button for row in message.rows for button in row]
        labels, first = [b.label for b in buttons], [b for b in buttons if b.primary]
        assert len(buttons) <= 6, labels
        assert "More…" not in labels[:-1], labels
        if any(map(is_an_answer, buttons)):
            assert [is_an_answer(b) for b in first] == [True], labels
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


def test_a_hit_arrives_in_a_message_of_its_own(t):
    t.duel("combat pool 6")("ann: /pass")
    said = t("gm: /attack as:Tank target:Razor", "6 6 1 1")
    assert laid(said)[-1] == ["Soak", "Soak + 3 pool", "Soak + 6 pool", "More…"]


def test_the_gm_finds_details_and_fix_under_a_players_more(t):
    said = t.duel()("ann: /attack target:Tank", MISS)
    assert laid(said) == [["Attack again", "Attack", "Pass", "More…"]]
    assert t.tap("ann", said, "More…").labels == ["Attack", "Roll…"]
    more = t.tap("gm", said, "More…")
    assert more.labels == ["Attack", "Roll…", "Details", "Fix"]
    t("gm: /init end")
    assert "Razor shoots Tank" in t.tap("gm", t.tap("gm", said, "More…"), "Details").private


def test_a_single_shot_gun_that_has_fired_leaves_pass(t):
    said = t.duel("weapon Ruger Super Warhawk")("ann: /attack target:Tank", MISS)
    assert (said.labels, blue(said.reply.public[-1])) == (["Attack", "Pass", "More…"], ["Pass"])


def test_an_empty_gun_leaves_reload(t):
    said = t.duel("weapon Zip (6L, SA, light pistol, ammo 1)")("ann: /attack target:Tank", MISS)
    assert blue(said.reply.public[-1]) == ["Pass"], "a new clip takes two Simple Actions"
    turn = t("gm: /pass to:Razor")
    assert blue(turn.reply.public[-1]) == ["Reload"]
    t.tap("ann", turn, "Reload")
    assert t.of("Razor")["ammo"] == {"Zip": 1}


def test_nobody_is_told_to_attack_when_no_foe_stands(t):
    t.duel()("gm: /damage target:Tank amount:10")
    assert blue(t("ann: /pass").reply.public[-1]) == ["Pass"]


def test_an_npc_who_has_yet_to_act_is_not_told_to_pass(t):
    t.duel()("ann: /pass")
    t("gm: /damage target:Razor amount:6L resist:true")
    assert blue(t("gm: /soak").reply.public[-1]) == ["Attack Razor"]


@pytest.mark.parametrize(
    ("system", "weapon", "label"),
    [
        ("sr2", "Katana", "Strike"),
        ("sr2", "Throwing knife", "Throw"),
        ("sr4", "Katana", "Strike"),
        ("sr4", "Ares Predator IV", "Fire"),
        ("genesys", "Sword", "Strike"),
        ("mutant", "Blade (1d6, melee)", "Strike"),
    ],
)
def test_the_panels_button_fits_the_weapon(t, system, weapon, label):
    t(f"gm: /init start system:{system}")
    if system == "mutant":
        t("gm: /campaign rules rule:resolve value:live")
    t(f"gm: /init add name:Duellist stats:'weapon {weapon}' side:ally")
    t(f"gm: /init add name:Foe stats:'weapon {weapon}'")
    t("gm: /init roll")
    panel = Said(t.wait(t.engine.taps.attack(t.call("gm"), Attack(actor="Duellist"))))
    assert blue(panel.reply.private[0]) == [label]


def test_a_parry_is_asked_apart_from_the_attackers_buttons(t):
    t("gm: /init start system:genesys")
    t("ann: /init join character:Kara stats:'Parry 2, wounds 30, weapon Sword'")
    t("gm: /init add name:Thug stats:'rival, brawn 5, melee 5, weapon Sword'")
    t("gm: /init roll")
    said = t("gm: /attack as:Thug target:Kara", "4 4 4 4 4 1 1 1")
    assert laid(said)[-1] == ["Parry", "More…"]
    assert "When hit from now on" in t.press("ann", said.reply.public[-1].buttons[-1]).private


def test_an_npcs_buttons_do_not_tell_that_its_gun_is_empty(t):
    t.duel()("gm: /init add name:Punk stats:'weapon Zip (6L, SA, light pistol, ammo 1)'")
    t("gm: /pass to:Punk")
    said = t("gm: /attack as:Punk target:Razor", "2 2 2")
    assert t.of("Punk")["ammo"] == {"Zip": 0}
    assert blue(said.reply.public[-1]) == ["Attack again"]


def test_a_ping_goes_with_the_card_that_asks(t):
    t.duel("combat pool 6")("ann: /pass")
    reply = t("gm: /attack as:Tank target:Razor", "6 6 1 1").reply
    result, hit = messages(reply.public, reply.pings, reply.because)
    assert (result.content, hit.content) == (None, "<@2> Razor must resist a hit")


def test_an_npcs_spending_stays_out_of_a_players_turn(t):
    t("gm: /init start system:genesys")
    t("ann: /init join character:Kara stats:'wounds 90'")
    t("gm: /init add name:Thug stats:'rival, agility 1, weapon Heavy pistol'")
    t("gm: /campaign rules rule:npc_turns value:auto")
    t("gm: /init roll", "4 4 1 1")
    t.dice.queue.extend([1, 1, 7])
    reply = t("ann: /pass").reply
    result, turn = messages(reply.public, reply.pings)
    assert {menu.verb for menu in result.menus} == {"spend"}
    assert turn.content == "<@2> Kara is up"
    assert "spend" not in {menu.verb for menu in turn.menus}


def test_an_npc_who_waits_for_an_answer_says_so_and_leaves_the_gm_in_peace(t):
    t("gm: /init start system:sr2")
    t("gm: /campaign rules rule:npc_turns value:auto")
    t("ann: /init join stats:'reaction 1, body 90, armor 20/20, combat pool 9'")
    t("gm: /init add name:Foe count:4 stats:'Guard, firearms 20'")
    t("gm: /init set who:Ann field:'kept initiative' value:1")
    t("gm: /init roll")
    t("ann: /soak")
    said = t("ann: /soak")
    assert "Waiting for Ann to answer" in said.public
    assert (said.reply.pings, laid(said)[0]) == ((2,), ["More…"])
    more = t.press("gm", said.reply.public[-2].buttons[-1])
    assert {"Attack", "Auto", "Pass", "Details", "Fix"} <= set(more.labels)


def by_post(t):
    t("gm: /init start system:mutant")
    t("gm: /campaign rules rule:npc_turns value:auto")
    t("ann: /init join character:McBride stats:Operative")
    t("gm: /init add name:Guard count:2")
    return t("gm: /init roll", "10 3 2")


def test_a_call_for_players_orders_keeps_the_gms_pass_under_more(t):
    said = by_post(t)
    assert laid(said) == [["Declare", "Attack", "More…"]]
    assert "Pass" not in t.tap("ann", said, "More…").labels
    assert "Combat report" in t.tap("gm", t.tap("gm", said, "More…"), "Pass").public


def test_suppressive_fire_is_asked_of_whoever_is_up_and_not_of_the_shooter(t):
    t("gm: /init start system:sr4")
    t("ann: /init join character:Razor stats:'Street Samurai'")
    t("gm: /init add name:Gunner stats:'Heavy Gunner'")
    t("gm: /init roll")
    t("gm: /pass to:Gunner")
    assert "Caught in the fire" not in t("gm: /attack target:Razor mode:suppress").labels
    assert "Caught in the fire" in t("gm: /pass to:Razor").labels


def test_open_orders_are_told_once(t):
    assert by_post(t).public.count("attack McBride") == 2


def test_a_players_free_roll_keeps_the_gms_buttons_under_more(t):
    said = t.duel()("ann: /roll what:body tn:4")
    assert laid(said) == [["More…"]]
    assert t.tap("gm", said, "More…").labels[-2:] == ["Details", "Fix"]
