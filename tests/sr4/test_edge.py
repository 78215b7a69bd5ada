"""Edge has its effect or is refused, and never leaves its spender worse off."""

import re
from contextlib import closing

import pytest

from engine.core.errors import RuleError
from tests.sr4.conftest import GUN, Sr4, hits
from tests.table.random_play import SEEDS

SHOOT, BACK = "ann: /attack target:Guard", "gm: /attack as:Guard target:Razor"
CHASE = ["gm: /contest start kind:foot who:Razor against:Guard threshold:3", "ann: /contest roll"]
SUPPRESS = f"{SHOOT} mode:suppress"


def named(t, name):
    return next(f for f in t.fight.fighters.values() if f.name == name)


def harm(t, name):
    return sum(t.boxes(name))


def own_hits(t):
    return named(t, "Razor").stance.exchange.rolls["test"].hits


def chase_lead(t):
    """Razor's lead, with a decided chase at its threshold."""
    exchange = named(t, "Razor").stance.exchange
    lead = exchange.rolls["side 0"].hits - exchange.rolls["side 1"].hits
    assert [c.hits[0] - c.hits[1] for c in t.fight.turn.contests] == (
        [lead] if abs(lead) < 3 else []
    )
    return lead


def severity(t, name):
    return ("up", "out", "dead").index(named(t, name).status)


def unhurt(t):
    prone, waiting = t.of("Razor")["prone"], len(t.state["waiting"])
    return -severity(t, "Razor"), -harm(t, "Razor"), not prone, -waiting


def dealt(t):
    return severity(t, "Guard"), harm(t, "Guard")


def dazed(name):
    """Return the lines after which one net hit deals Stun that drops them, and two Physical."""
    return [
        f"gm: /init set who:{name} field:stats value:'body 6, reaction 6, armor 6/6'",
        f"gm: /init set who:{name} field:stun value:9",
    ]


def suppressed(t):
    """Whoever is short of the threshold has been hit, and nobody else."""
    [zone] = t.fight.turn.zones
    assert (harm(t, "Guard") > 0) == (zone.evasions[0].roll.hits < zone.hits)
    return zone.hits, harm(t, "Guard")


# By kind of roll: the lines that make it, the roll to name, and what Razor wants more of.
KINDS = {
    "attack": ([SHOOT], "", dealt),
    "attack through a barrier": ([f"{SHOOT} mods:'through heavy'"], "", dealt),
    "defence": ([BACK, "ann: /soak"], " defence", unhurt),
    "soak": ([BACK, "ann: /soak"], " soak", unhurt),
    "attack on the dazed": ([*dazed("Guard"), SHOOT], "", dealt),
    "defence when dazed": ([*dazed("Razor"), BACK, "ann: /soak"], " defence", unhurt),
    "soak when dazed": ([*dazed("Razor"), BACK, "ann: /soak"], " soak", unhurt),
    "acid": (["gm: /damage target:Razor amount:'4P acid'", "ann: /soak"], "", unhurt),
    "suppressing": ([SUPPRESS], "", suppressed),
    "suppressed": ([f"{BACK} mode:suppress"], "", lambda t: (-len(t.state["waiting"]),)),
    "blast": (
        [
            f"{BACK} weapon:Flash-bang",
            "gm: /pass to:turn",
            "gm: /action name:blast target:Razor",
            "ann: /soak",
        ],
        "",
        unhurt,
    ),
    "first aid": (
        ["gm: /damage target:Guard amount:5", "ann: /heal target:Guard method:first"],
        "",
        lambda t: (-harm(t, "Guard"),),
    ),
    "stabilising": (
        ["gm: /damage target:Guard amount:10", "ann: /heal target:Guard method:stabilise"],
        "",
        lambda t: (named(t, "Guard").boxes.stable,),
    ),
    "chase": (CHASE, "", lambda t: (chase_lead(t),)),
    "initiative": (
        ["gm: /init set who:Razor field:'kept initiative' value:off", "gm: /pass to:turn"],
        "",
        lambda t: (t.of("Razor")["initiative"],),
    ),
    "plain": (["ann: /roll what:body tn:2"], "", lambda t: (own_hits(t),)),
    "opposed": (["ann: /roll what:body vs:Guard"], "", lambda t: (own_hits(t),)),
}
MOVES_ON = [
    "gm: /heal target:Guard",
    "gm: /heal target:Razor",
    "gm: /damage target:Guard amount:30",
    "gm: /damage target:Razor amount:30",
    "gm: /init remove who:Guard",
    "gm: /init set who:Guard field:prone value:false",
    "gm: /init set who:Razor field:initiative value:30",
    "gm: /init set who:Guard field:stats value:'armor 12/12'",
    "gm: /contest end",
    "gm: /contest start kind:ram who:Razor against:Guard",
    "gm: /pass to:Razor",
    "gm: /pass to:turn",
    "gm: /init end",
    "gm: /campaign rules rule:quick_npcs value:on",
]


@pytest.fixture(params=SEEDS)
def ring(request, tmp_path):
    with closing(Sr4(tmp_path / "test.db", request.param)) as t:
        skills = "first aid 3, logic 4, running 3, armor 4/4"
        yield t.duel(f"{skills}, {GUN}", f"running 3, throwing weapons 3, {GUN}, weapon Flash-bang")


def attempt(t, line):
    """Play a line, and return its reply, or None if it is refused with nothing written."""
    commits = t.commits()
    try:
        return t(line)
    except RuleError:
        assert t.commits() == commits
        return None


def rounds(t, lines, count):
    """Make the roll afresh `count` times, undoing all that followed in between."""
    start = "SELECT count(*) FROM snapshots"
    [(before,)] = t.query(start)
    for n in range(count):
        if all(attempt(t, line) for line in lines):
            yield n
        [(now,)] = t.query(start)
        t(f"gm: /undo steps:{now - before}")


@pytest.mark.parametrize("kind", KINDS)
def test_edge_after_a_roll_never_leaves_the_spender_worse_off(ring, kind):
    t, (lines, role, worth), gained = ring, KINDS[kind], False
    for n in rounds(t, lines, 100):
        before, rolls = worth(t), named(t, "Razor").stance.exchange.rolls.values()
        said = attempt(t, f"ann: /spend what:'{('reroll', 'edge dice')[n % 2]}{role}'")
        assert t.of("Razor")["edge"] == (1 if said else 2)
        if said:
            after = worth(t)
            assert all(new >= old for new, old in zip(after, before, strict=True))
            glitched = re.search(r"glitch \((misses|edge)", said.public.lower())
            assert any(roll.glitch for roll in rolls) or not glitched
            gained |= after > before
        if gained and n >= 10:
            break
    assert gained


@pytest.mark.parametrize("kind", KINDS)
def test_edge_never_undoes_what_the_gm_has_done_since(ring, kind):
    t, (lines, role, _) = ring, KINDS[kind]
    for n in rounds(t, lines, len(MOVES_ON)):
        exchange = named(t, "Razor").stance.exchange
        boxes = {f.id: f.boxes for f in t.fight.fighters.values()}
        if not attempt(t, MOVES_ON[n]):
            continue
        before = t.fight
        if not attempt(t, f"ann: /spend what:'reroll{role}'"):
            continue
        after = t.fight
        assert named(t, "Razor").edge == 1
        assert len(after.turn.zones) == len(before.turn.zones)
        assert "contest" not in MOVES_ON[n] or after.turn.contests == before.turn.contests
        if "initiative" in MOVES_ON[n] and after.turn.number == before.turn.number:
            assert named(t, "Razor").stance.rolled >= 30
        for fighter in before.fighters.values():
            if fighter.boxes != boxes[fighter.id] and exchange.what.kind != "zone":
                assert after.fighters[fighter.id].boxes == fighter.boxes


@pytest.mark.parametrize("use", ["reroll", "edge dice"])
def test_edge_after_the_roll_brings_no_glitch(t, use):
    t.duel()("ann: /roll what:body", "5 1 2")
    assert "glitch" not in t(f"ann: /spend what:'{use}'", "1 1").public


def test_a_reroll_does_not_stand_up_a_target_who_was_knocked_out(t):
    t.duel(guard="armor 6/6")("gm: /init set who:Guard field:stun value:5")
    t(SHOOT, hits(1, 6) + hits(0, 2) + hits(0, 9))
    assert t.boxes("Guard") == (1, 10)  # 6 Stun; a second hit would make it 7 Physical.
    said = t("ann: /spend what:reroll", hits(1, 5))
    assert "the earlier result stands" in said.public
    assert (t.boxes("Guard"), t.of("Razor")["edge"]) == ((1, 10), 1)


def test_a_reroll_that_kills_or_drops_by_physical_damage_counts(t):
    t.duel(guard="armor 6/6")("gm: /init set who:Guard field:stun value:5")
    t(SHOOT, hits(1, 6) + hits(0, 2) + hits(0, 9))
    assert "stands" not in t("ann: /spend what:reroll", hits(4, 5)).public
    assert t.boxes("Guard") == (10, 5)


@pytest.mark.parametrize(
    ("role", "soaked", "dice", "boxes"),
    [("defence", 1, hits(1, 2), 6), ("soak", 6, hits(1, 3), 1)],
)
def test_a_reroll_does_not_knock_out_a_spender_who_was_up(t, role, soaked, dice, boxes):
    t.duel("reaction 5, armor 6/6")("gm: /init set who:Razor field:stun value:9")
    t(BACK, hits(2, 6))
    t("ann: /soak", hits(0, 2) + hits(soaked, 9))
    assert "the earlier result stands" in t(f"ann: /spend what:'reroll {role}'", dice).public
    assert t.boxes("Razor") == (boxes, 9)


def test_hits_that_did_not_count_stay_out_when_the_other_side_spends_edge(t):
    t.duel(guard="armor 6/6, edge 2")("gm: /init set who:Guard field:stun value:5")
    t(SHOOT, hits(1, 6) + hits(0, 2) + hits(0, 9))
    t("ann: /spend what:reroll", hits(1, 5))
    t("gm: /spend what:'reroll soak' as:Guard", hits(0, 9))
    assert t.boxes("Guard") == (1, 10)


def test_edge_is_refused_on_a_soak_that_is_down_to_one_stun(t):
    t.duel("armor 6/6")(BACK, hits(1, 6))
    t("ann: /soak", hits(0, 3) + hits(5, 9))
    for use in ("reroll", "edge dice"):
        t.refused(f"ann: /spend what:'{use} soak'", "could not improve")
    t("ann: /spend what:'reroll defence'", hits(1, 3))
    assert t.boxes("Razor") == (0, 0)


def test_a_reroll_is_refused_on_a_defence_that_can_neither_dodge_nor_lessen_the_hit(t):
    t.duel("body 6, armor 9/9")(BACK, hits(4, 6))
    t("ann: /soak", hits(0, 3) + hits(9, 15))
    t.refused("ann: /spend what:'reroll defence'", "could not improve")


@pytest.mark.parametrize(
    ("kind", "theirs", "saves"),
    [("foot", 8, True), ("foot", 9, False), ("race", 6, True), ("race", 7, False)],
)
def test_the_loser_of_a_contest_rerolls_only_if_it_could_go_on(t, kind, theirs, saves):
    t.duel("running 3", "running 6")(CHASE[0].replace("foot", kind))
    t(CHASE[1], hits(0, 6) + hits(theirs, 9))
    if saves:
        t("ann: /spend what:reroll", hits(6, 6))
        assert t.fight.turn.contests
    else:
        t.refused("ann: /spend what:reroll", "could not improve")


@pytest.mark.parametrize(("mods", "dice"), [("+0", 3), ("blind fire", 1)])
@pytest.mark.stored
def test_a_last_attack_ignores_overflow_and_has_at_least_one_die(t, mods, dice):
    t.duel()("gm: /damage target:Razor amount:18P")
    t("ann: /spend what:trigger")
    assert t.counts(f"{SHOOT} mods:'{mods}'")[0] == dice


@pytest.mark.stored
def test_a_last_action_in_a_contest_has_at_least_one_die(t):
    t.duel(guard="running 3")(CHASE[0])
    t("gm: /damage target:Razor amount:10")
    t("ann: /spend what:trigger")
    assert t.counts(CHASE[1]) == [1, 6]


@pytest.mark.parametrize("edge", [0, 1])
def test_edge_is_suggested_for_an_empty_pool_only_to_one_who_has_some(t, edge):
    t.duel()(f"gm: /init set who:Razor field:edge value:{edge}")
    with pytest.raises(RuleError, match="no dice") as refusal:
        t(f"{SHOOT} mods:'blind fire'")
    assert ("pool:1" in str(refusal.value)) == bool(edge)


def test_edge_on_suppression_catches_whoever_had_got_clear(t):
    t.duel()(SUPPRESS, hits(1, 6) + hits(1, 4))
    said = t("ann: /spend what:reroll", hits(1, 5) + hits(1, 3))
    assert ("Guard is hit by" in said.public, t.boxes("Guard")) == (True, (4, 0))


def test_edge_on_suppression_hits_nobody_twice_and_raises_what_their_edge_must_reach(t):
    t.duel(guard="edge 2")(f"{BACK} mode:suppress", hits(2, 6) + hits(1, 5))
    t("gm: /spend what:reroll as:Guard", hits(1, 4))
    t("ann: /spend what:reroll", hits(1, 4))
    assert t.state["waiting"] == ["Razor"]


@pytest.mark.stored
def test_an_evasion_can_be_rerolled_after_the_soak(t):
    t.duel()(f"{BACK} mode:suppress", hits(2, 6) + hits(1, 5))
    t.dice.queue.extend([2, 2, 2, 5, 2, 2, 2])
    t.tap("ann", t("ann: /soak"), "Reroll: evasion")
    assert (t.boxes("Razor"), t.of("Razor")["prone"]) == ((0, 0), False)


def test_edge_on_an_earlier_exchange_does_not_use_up_this_one(t):
    t.duel("running 3, passes 2", "running 3")(CHASE[0])
    t(CHASE[1], hits(1, 6) + hits(1, 6))
    t("gm: /pass to:pass")
    t("ann: /spend what:reroll", hits(1, 5))
    assert "gets away" in t(CHASE[1], hits(2, 6)).public


def test_edge_can_save_a_chase_that_its_roll_had_lost(t):
    t.duel("running 3", "running 3")(CHASE[0])
    t(CHASE[1], hits(0, 6) + hits(3, 6))
    t("ann: /spend what:reroll", hits(2, 6))
    assert "Guard leads Razor by 1" in t.tracker


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([(CHASE[0], ""), (CHASE[1], hits(1, 12)), ("gm: /contest end", "")], "still open"),
        ([(CHASE[0], ""), (CHASE[1], hits(3, 12))], "could not improve"),
        ([(BACK, hits(1, 6)), ("ann: /soak", hits(1, 3))], "could not improve"),
        ([(f"{BACK} mode:suppress", hits(1, 6) + hits(1, 5))], "could not improve"),
        ([("ann: /attack mode:suppress", hits(1, 6)), ("gm: /pass to:Razor", "")], "still open"),
        ([(SHOOT, hits(0, 6)), ("gm: /damage target:Guard amount:30", "")], "still open"),
        (
            [
                ("gm: /damage target:Guard amount:5", ""),
                ("ann: /heal target:Guard method:first", hits(3, 4)),
            ],
            "could not improve",
        ),
        (
            [
                ("gm: /init add name:Cy side:ally stats:'running 3'", hits(0, 6)),
                ("gm: /contest start kind:run who:Cy", ""),
                ("gm: /contest roll who:Cy helpers:Razor", hits(1, 13)),
            ],
            "could not improve",
        ),
        (
            [
                (f"{SHOOT} weapon:Flash-bang", "5 2"),
                ("gm: /pass to:turn", ""),
                ("gm: /action name:blast target:nobody", ""),
            ],
            "still open",
        ),
    ],
)
def test_edge_that_would_buy_nothing_is_refused(t, lines, words):
    t.duel(f"running 3, first aid 1, {GUN}, weapon Flash-bang", "running 3")
    for line, dice in lines:
        t(line, dice)
    for use in ("reroll", "edge dice"):
        t.refused(f"ann: /spend what:'{use}'", words)


def test_edge_on_initiative_is_refused_where_it_is_not_rolled_or_no_pass_is_left(t):
    t.duel().refused("ann: /spend what:initiative", "not rolled")
    t("gm: /init set who:Razor field:'kept initiative' value:off")
    t("gm: /pass to:turn", hits(3, 6))
    t("ann: /pass")
    t.refused("ann: /spend what:reroll", "still open")


def test_a_member_of_a_group_who_spends_edge_on_initiative_rolls_alone(t):
    t("gm: /init start system:sr4")
    t("gm: /init add name:Cop count:2 group:true stats:'edge 2'")
    t("gm: /spend what:initiative as:'Cop 2'")
    t("gm: /init roll", hits(0, 6) + hits(3, 8))
    assert [t.of(name)["initiative"] for name in ("Cop 1", "Cop 2")] == [6, 9]


def test_going_first_bought_during_ones_action_holds_for_the_next_pass(t):
    t.line_up(A=(9, 2), B=(5, 2))("gm: /pass")
    t("gm: /spend what:'go first'")
    assert [t.rest_of_turn(), t.rest_of_turn()] == ["B B A", "A B A B"]


@pytest.mark.parametrize(("edge", "left"), [(0, 0), (2, 1)])
@pytest.mark.parametrize("amount", ["10P", "10S", "30P", "10P resist"])
@pytest.mark.stored
def test_dead_mans_trigger_is_offered_and_works_with_or_without_edge(t, edge, left, amount):
    t.duel("agility 20")(f"gm: /init set who:Razor field:edge value:{edge}")
    t("ann: /init set who:Razor field:standing value:soak")
    boxes, _, resist = amount.partition(" ")
    line = f"gm: /damage target:Razor amount:{boxes}" + (" resist:true" if resist else "")
    t.tap("ann", t(line, hits(0, 3) if resist else ""), "Dead Man's Trigger")
    t("gm: /pass to:turn")
    t.tap("ann", t.tap("ann", t.pinned, "Attack"), "Fire")
    assert (t.of("Razor")["edge"], t.of("Razor")["ammo"]) == (left, {"Gun": 39})
    t.refused("ann: /spend what:trigger", "once")


def test_dead_mans_trigger_works_after_each_fall_but_not_for_a_thing(t):
    t.duel()("gm: /init add name:Car")
    for _ in range(3):
        t("gm: /init set who:Razor field:physical value:10")
        t("ann: /spend what:trigger")
        t("gm: /heal target:Razor")
    t("gm: /damage target:Car amount:30")
    t.refused("gm: /spend what:trigger as:Car", "someone")


def test_a_last_burst_of_suppressive_fire_catches_those_named(t):
    t.duel("agility 6")("gm: /damage target:Razor amount:10")
    t("ann: /spend what:trigger")
    t.refused("ann: /attack mode:suppress", "`target`")
    t(SUPPRESS, hits(2, 6) + hits(1, 4) + hits(0, 3))
    assert t.boxes("Guard") == (5, 0)
