"""Orders that wait for a turn, and a player's own lines."""

from collections import Counter

import pytest

from engine.core.commands import Declare, Fix
from engine.core.errors import RuleError
from engine.systems import GAMES, game_of
from tests.harness import USERS, Said
from tests.more import reach
from tests.table.test_properties import without_ids

TURN_BY_TURN = pytest.mark.parametrize("system", ["sr2", "sr4", "genesys", "mutant"])
MISS = "1 " * 6


@pytest.fixture
def waiting(t):
    """Tank is up, and Razor acts next."""
    t.duel()("gm: /init add name:Cop")
    t("gm: /init set who:Cop field:initiative value:1")
    t("ann: /pass")
    assert t.current == "Tank"
    return t


def rounds_left(t):
    return t.of("Razor")["ammo"]["Ares Predator"]


def to_razor(t):
    """Pass the NPCs' turns, and return the step that reaches Razor."""
    t("gm: /pass")
    return t("gm: /pass")


def started(t, system):
    """The NPC Foe has the turn."""
    t(f"gm: /init start system:{system}")
    if system == "mutant":
        t("gm: /campaign rules rule:resolve value:live")
    t("ann: /init join")
    t("gm: /init add name:Foe stats:Guard")
    t("gm: /init add name:Other stats:Guard")
    t("gm: /init roll")
    t("gm: /pass to:Foe")


def pass_until_played(t):
    for _ in range(12):
        if "queued orders" in (said := t("gm: /pass")).public:
            return said
    raise AssertionError("The orders were never played.")


@TURN_BY_TURN
def test_they_are_private_then_played_and_one_undo_brings_them_back(t, system):
    started(t, system)
    tracker = t.tracker
    said = t("ann: /attack target:Foe queue:true say:'Freeze, chummer'")
    assert (said.public, said.reply.discreet, t.tracker) == ("", True, tracker)
    assert "Attack Foe" in t.ask("ann", "orders_form", None).private
    assert "Freeze" not in t.ask("bob", "log").private + t.ask("bob", "status", "Ann").private
    t.restart()
    assert "Freeze, chummer" in pass_until_played(t).public
    assert "Freeze, chummer" in t.ask("bob", "search", "chummer").private
    assert (bool(t.fight.called("Ann").last_attack), t.fight.called("Ann").queue) == (True, None)
    t("gm: /undo")
    assert t.fight.called("Ann").queue


@TURN_BY_TURN
def test_orders_beyond_the_turn_are_refused(t, system):
    started(t, system)
    with pytest.raises(RuleError, match="would not fit beside"):
        [t("ann: /attack target:Foe queue:true") for _ in range(6)]
    t.refused("ann: /attack target:Nobody queue:true", "no fighter")


@TURN_BY_TURN
def test_orders_that_no_longer_fit_spend_nothing_and_call_the_player(t, system):
    started(t, system)
    t("ann: /attack target:Other queue:true")
    t("gm: /init remove who:Other")
    ammo = t.of("Ann")["ammo"]
    said = next(s for _ in range(12) if "no longer fit" in (s := t("gm: /pass")).public)
    assert ("no longer there" in said.public, said.reply.pings) == (True, (2,))
    assert t.of("Ann")["ammo"] == ammo
    t("ann: /attack target:Foe")


@TURN_BY_TURN
def test_a_second_choice_is_taken(t, system):
    started(t, system)
    t("ann: /attack target:Other queue:true otherwise:Foe")
    t("gm: /init remove who:Other")
    pass_until_played(t)
    assert t.fight.called("Ann").last_attack.targets == (t.fight.called("Foe").id,)


def test_a_second_shot_turns_to_the_second_choice(waiting):
    t = waiting
    t("ann: /attack target:Tank times:2 queue:true otherwise:anyone")
    t("gm: /pass")
    t.dice.queue.extend([5] * 6 + [1] * 5)
    said = t("gm: /pass").public
    assert ("Razor shoots Tank: Deadly" in said, "Razor shoots Cop" in said) == (True, True)


def test_two_orders_fill_the_action_and_it_passes(waiting):
    t = waiting
    t("ann: /action name:aim queue:true")
    t("ann: /attack target:Tank queue:true")
    said = to_razor(t)
    assert ("aim -1" in said.public, rounds_left(t), t.state["round"]) == (True, 14, 2)


def test_nothing_is_queued_after_an_order_that_ends_the_turn(waiting):
    waiting("ann: /action name:delay queue:true")
    waiting.refused("ann: /attack target:Tank queue:true", "ends the turn")


def test_a_queued_pass_is_told_as_a_pass(waiting):
    waiting("ann: /pass queue:true")
    assert "Razor passes on queued orders" in to_razor(waiting).public


def test_repeated_orders_end_with_the_combat_turn(t):
    t.duel(tank="body 30, armor 20/20")("ann: /attack target:Tank repeat:true")
    assert (rounds_left(t), t.current) == (14, "Tank")
    t("gm: /pass")
    assert (rounds_left(t), t.state["round"], t.current) == (13, 2, "Razor")
    assert "Nothing is queued" in t.ask("ann", "orders_form", None).private


def test_orders_that_have_no_turn_left_to_repeat_in_make_way_for_the_next_round(t):
    t.duel(tank="body 30, armor 20/20")
    for name, score in (("Razor", 10), ("Tank", 9)):
        t(f"gm: /init set who:{name} field:'kept initiative' value:{score}")
    t("gm: /pass to:turn")
    t("ann: /attack target:Tank times:2 repeat:true")
    assert (rounds_left(t), t.current) == (13, "Tank")
    assert "`2`" not in t("ann: /attack target:Tank queue:true").private
    t("gm: /pass")
    assert (rounds_left(t), t.state["round"]) == (12, 3)


def test_an_order_joins_those_that_have_a_turn_left(t):
    t.duel(tank="body 30, armor 20/20")("ann: /attack target:Tank repeat:true")
    assert "`2` Attack Tank" in t("ann: /attack target:Tank queue:true").private


def test_with_one_turn_to_a_round_repeat_leaves_nothing_behind(t):
    started(t, "genesys")
    assert "each turn" not in t("ann: /attack target:Foe repeat:true").private
    pass_until_played(t)
    assert t.fight.called("Ann").queue is None


def test_after_attacking_they_are_for_the_next_turn_even_through_an_undo(t):
    t.duel()("ann: /attack target:Tank", MISS)
    assert "`/pass` ends it" in t("ann: /attack target:Tank queue:true").private
    t("ann: /pass")
    t("ann: /undo")
    t("ann: /action name:'drop prone'")
    assert (rounds_left(t), t.current) == (14, "Razor")


def test_they_wait_for_a_hit_to_be_answered(waiting):
    t = waiting
    t("ann: /attack target:Tank queue:true")
    t("gm: /attack target:Razor", "4 1 1 1")
    to_razor(t)
    assert (t.current, rounds_left(t)) == ("Razor", 15)
    assert "until the hit is answered" in t.ask("ann", "orders_form", None).private
    assert "Razor shoots Tank" in t("ann: /soak").public


def test_a_target_who_is_hidden_meanwhile_is_not_named(waiting):
    t = waiting
    t("ann: /attack target:Cop queue:true")
    t("gm: /init set who:Cop field:hidden value:true")
    assert "Cop" not in t.ask("ann", "orders_form", None).private + to_razor(t).public
    assert rounds_left(t) == 15


def test_they_are_set_up_changed_and_dropped_by_tapping(waiting):
    t = waiting
    panel = t.tap("ann", t.pinned, "Attack")
    ticket = t.tap("ann", panel, "Say…").reply.form.ticket
    panel = Said(t.wait(t.engine.taps.say(t.call("ann"), ticket, {"say": "Hi *there*"})))
    card = t.tap("ann", panel, "Twice when my turn comes")
    assert ("times: 2" in card.private, r"Hi \*there\*" in card.private) == (True, True)
    card = t.tap("ann", t.tap("ann", card, "Cop"), "Repeat all Combat Turn")
    assert ("or else Cop" in card.private, "each turn" in card.private) == (True, True)
    with pytest.raises(RuleError, match="Nothing is queued"):
        t.tap("bob", card, "Drop the orders")
    t.tap("ann", card, "Drop the orders")
    to_razor(t)
    assert (t.current, rounds_left(t)) == ("Razor", 15)


def test_fix_works_a_queued_attack_out_anew(waiting):
    t = waiting
    t("ann: /attack target:Tank queue:true")
    t("gm: /pass")
    t.dice.queue.extend([4] * 6 + [1] * 5)
    said = t("gm: /pass")
    assert t.boxes("Tank") == (10, 0)
    t.run("gm", Fix(entry=reach(said, "Fix").ticket, answers={"who": "Razor", "other": "+1"}))
    assert (t.boxes("Tank"), rounds_left(t)) == ((0, 0), 14)


def test_a_queued_attack_can_be_rerolled_and_is_in_the_recap(waiting):
    t = waiting
    t("ann: /attack target:Tank queue:true")
    t("gm: /init set who:Razor field:initiative value:29")
    t.dice.queue.extend([1, 1, 1, 1, 1, 2])
    pass_until_played(t)
    t("ann: /spend what:reroll", "5 5 5 5 5 5  1 1 1 1 1")
    assert "Tank fell to Razor" in t.ask("ann", "recap").private


def test_a_group_shares_its_targets_out(t):
    t.duel()("bob: /init join")
    t("gm: /init add name:Guard count:2 group:true")
    t("gm: /pass to:Razor")
    assert t("gm: /attack as:Guard target:'Razor, Bob' queue:true").public == ""
    before = t.fight
    said = t("gm: /pass to:Guard").public
    assert ("Guard 1 shoots Razor" in said, "Guard 2 shoots Bob" in said) == (True, True)
    t("gm: /undo")
    assert without_ids(t.fight) == without_ids(before)


def test_in_genesys_they_take_the_first_slot_that_is_open_to_them(t):
    t("gm: /init start system:genesys")
    for who in ("ann", "bob"):
        t(f"{who}: /init join")
    t("gm: /init add name:Ogre")
    for name, score in (("Ann", 3), ("Ogre", 2), ("Bob", 1)):
        t(f"gm: /init set who:{name} field:initiative value:{score}")
    t("bob: /attack target:Ogre queue:true")
    assert "Bob takes the PC slot" in t("gm: /init roll").public
    assert t.current == "Ogre"


@pytest.mark.parametrize(
    "given", ["/attack target:Foe otherwise:Other", "/declare orders:'attack Foe, otherwise Other'"]
)
def test_mutant_orders_take_a_second_choice_and_a_line(t, given):
    t("gm: /init start system:mutant")
    t("ann: /init join")
    t("gm: /init add name:Foe stats:Guard")
    t("gm: /init add name:Other stats:Guard")
    t("gm: /init roll")
    said = t(f"ann: {given} say:'For the Cardinal'")
    assert ("or else Other" in said.private, "Cardinal" in said.public) == (True, False)
    t("gm: /damage target:Foe amount:40 location:chest")
    report = t("gm: /pass").public
    assert ("Attack Other" in report, "For the Cardinal" in report) == (True, True)
    assert "Cardinal" not in t("gm: /pass").public


@pytest.fixture
def reporting(t):
    t("gm: /init start system:mutant")
    t("ann: /init join")
    t("gm: /init add name:Foe stats:Guard")
    t("gm: /init add name:Other stats:Guard")
    t("gm: /init roll")
    return t


def test_mutant_orders_refuse_what_they_cannot_use(reporting):
    reporting.refused("ann: /attack target:Foe repeat:true", "orders:same")
    reporting.refused("ann: /attack target:Foe mods:finish otherwise:Other", "no second choice")
    reporting.refused("ann: /declare orders:'spray Foe otherwise Other'", "no second choice")


def test_a_mutant_target_is_not_their_own_second_choice(reporting):
    assert "or else any foe\n" in reporting("ann: /attack target:Foe otherwise:anyone").private


def test_the_form_keeps_a_line(reporting):
    reporting("ann: /action name:aim say:'For the Cardinal'")
    reporting.run("ann", Declare(answers={"words": "attack Foe"}))
    assert "For the Cardinal" in reporting("gm: /pass").public


def test_in_genesys_orders_that_no_longer_fit_hold_up_nobody_elses(t):
    t("gm: /init start system:genesys")
    for who in ("ann", "bob"):
        t(f"{who}: /init join")
    t("gm: /init add name:Ogre")
    t("gm: /init add name:Guard")
    for name, score in (("Ann", 3), ("Bob", 2), ("Ogre", 1)):
        t(f"gm: /init set who:{name} field:initiative value:{score}")
    t("ann: /attack target:Guard queue:true")
    t("bob: /action name:aim queue:true")
    t("gm: /init remove who:Guard")
    said = t("gm: /init roll").public
    assert ("no longer fit" in said, "Bob takes the PC slot" in said) == (True, True)
    assert t.current == "Ann"


def test_a_queue_from_live_play_becomes_orders_for_the_report(t):
    t("gm: /init start system:mutant")
    t("gm: /campaign rules rule:resolve value:live")
    t("ann: /init join")
    for name, score in (("Foe", 40), ("Other", 1)):
        t(f"gm: /init add name:{name} stats:Guard")
        t(f"gm: /init set who:{name} field:initiative value:{score}")
    t("gm: /init roll")
    t("ann: /attack target:Other queue:true")
    t("gm: /campaign rules rule:resolve value:report")
    t("gm: /declare orders:wait")
    ann = t.fight.called("Ann")
    targets = [at.target for order in ann.stance.orders for at in order.at]
    assert (targets, ann.queue) == ([t.fight.called("Other").id], None)


def test_what_cannot_be_used_is_refused(waiting):
    waiting.refused("ann: /attack target:Tank otherwise:Cop", "queue:true")
    waiting.refused("ann: /declare orders:none", "Nothing is queued")
    waiting.refused("gm: /pass to:turn queue:true", "at once")
    waiting.refused(f"gm: /action name:aim say:{'x' * 1001}", "at most 1000")


@pytest.mark.parametrize("system", [game.key for game in GAMES if not game.takes_orders])
@pytest.mark.parametrize("ahead", [False, True])
def test_a_round_takes_one_look_from_each_player(t, system, ahead, monkeypatch):
    """Four players meet a group, and give orders when they are pinged or ahead of that."""
    monkeypatch.setitem(USERS, "di", 5)
    players, looks = {USERS[who]: who for who in ("ann", "bob", "cy", "di")}, Counter()
    tough = "wounds 99" if system == "genesys" else "body 30, armor 20/20"
    t(f"gm: /init start system:{system}")
    t("gm: /campaign rules rule:npc_turns value:auto")
    hero = "Soldier" if system == "genesys" else "Street Samurai"
    for who in players.values():
        t(f"{who}: /init join stats:'{hero}, {tough}'")
        if system != "genesys":
            t(f"{who}: /init set who:{who} field:standing value:'spend nothing'")
    t(f"gm: /init add name:Foe count:4 group:true stats:'Guard, {tough}'")
    target = next(f.name for f in t.fight.fighters.values() if f.npc)
    order = f"/attack target:'{target}' repeat:true otherwise:anyone"
    for who in players.values() if ahead else ():
        t(f"{who}: {order}")
        looks[who, 1] += 1
    t("gm: /init roll")
    while (number := t.state["round"]) <= 3:
        up = [fighter.owner for fighter in game_of(system).up(t.fight)]
        assert up[0] is not None, "the GM is never needed"
        looks[players[up[0]], number] += 1
        t(f"{players[up[0]]}: {order}")
    assert (len(looks), max(looks.values())) == (12, 1)


def test_anyone_includes_a_foe_who_comes_later(waiting):
    t = waiting
    t("ann: /attack target:Cop queue:true otherwise:anyone")
    t("gm: /init add name:Thug stats:Guard")
    t("gm: /init remove who:Cop")
    t("gm: /damage target:Tank amount:10")
    assert "Razor shoots Thug" in pass_until_played(t).public


def test_a_player_is_told_when_a_gm_undoes_their_orders(waiting):
    waiting("ann: /attack target:Cop queue:true")
    said = waiting("gm: /undo")
    assert (said.reply.pings, "Razor's" in said.public, "Cop" in said.public) == ((2,), True, False)
