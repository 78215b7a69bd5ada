"""Fix changes a result's modifiers, and keeps its dice."""

import pytest

from engine.core.commands import Fix
from engine.core.errors import NotAllowed, RuleError, Stale
from tests.more import reach

SHOT = "6 5 5 4 4 1"


def fix(t, said, dice="", **answers):
    """Just these new faces may be rolled."""
    form = t.press("gm", reach(said, "Fix")).reply.form
    assert answers.keys() <= {each.name for each in form.inputs}
    t.dice.queue.extend([*map(int, dice.split()), 1])
    fixed = t.run("gm", Fix(entry=form.ticket, answers=answers))
    assert t.dice.queue.pop() == 1
    assert not t.dice.queue
    return fixed


def test_the_same_faces_meet_a_new_target_number(t):
    """TN 6 gives one success and a Moderate wound; TN 4 gives five, and Deadly."""
    t.duel()("gm: /init add name:Cop")
    said = t("ann: /attack target:Tank mods:'target running'", f"{SHOT} 2 2 2 2 2")
    [chosen] = [
        o for o in t.press("gm", reach(said, "Fix")).reply.form.inputs[0].options if o.chosen
    ]
    assert (chosen.value, t.boxes("Tank")) == ("target running", (3, 0))
    fixed = fix(t, said)
    assert "6 5 5 4 4 1 → 5 successes" in fixed.public
    assert (t.boxes("Tank"), t.of("Razor")["ammo"]["Ares Predator"]) == ((10, 0), 14)
    assert "1 Simple Action left" in fixed.public


def test_a_fix_can_be_fixed_and_undone(t):
    said = t.duel()("ann: /attack target:Tank", f"{SHOT} 2 2 2 2 2")
    missed = fix(t, said, "1", other="+4")
    assert t.boxes("Tank") == (0, 0)
    assert "took" not in t.ask("gm", "recap").private
    fix(t, missed, range="medium")
    assert t.boxes("Tank") == (6, 0), "three successes, and the resistance that was rolled at first"
    t("gm: /undo")
    assert t.boxes("Tank") == (0, 0)
    t("gm: /undo")
    assert t.boxes("Tank") == (10, 0)


def test_a_soak_and_a_pass_since_are_kept(t):
    t.duel("combat pool 4, armor 5/5")("ann: /pass")
    said = t("gm: /attack target:Razor", "5 5 4 4")
    t("ann: /soak pool:2", "4 1 1  4 1")
    t("gm: /pass")
    assert t.boxes("Razor") == (6, 0)
    fix(t, said, other="+1")
    assert (t.boxes("Razor"), t.of("Razor")["combat_pool"], t.current) == ((3, 0), 2, "Razor")


def test_a_soak_that_is_no_longer_needed_gives_its_pool_back(t):
    said = t.duel("combat pool 4, armor 5/5")("gm: /attack as:Tank target:Razor", "5 5 4 4")
    t("ann: /soak pool:2", "4 1 1  4 1")
    assert "1 later step" in fix(t, said, mods="target running").public
    assert (t.boxes("Razor"), t.of("Razor")["combat_pool"]) == ((0, 0), 4)


def test_one_who_now_drops_loses_the_turn_that_they_took_and_nobody_else_does(t):
    said = t.duel()("ann: /attack target:Tank mods:+2", f"{SHOT} 2 2 2 2 2")
    t("gm: /init set who:Razor field:standing value:0")
    t("ann: /pass")
    t("gm: /action name:'drop prone'")
    t("gm: /pass")
    fix(t, said)
    assert (t.of("Tank")["status"], t.current, t.state["round"]) == ("out", "Razor", 1)


def test_each_of_two_shots_keeps_its_own_resistance(t):
    said = t.duel(tank="armor 5/5")(
        "ann: /attack target:Tank times:2 mods:+1", "4 1 1 1 1 1  6 1 1 1 1 1  6 6 6 6 6"
    )
    assert t.boxes("Tank") == (0, 0)
    fix(t, said, "1 1 1 1 1")
    assert t.boxes("Tank") == (3, 0)


def test_sr4_gains_dice_at_the_end_of_the_pool_and_gets_lost_ones_back(t):
    t("gm: /init start system:sr4")
    t("ann: /init join stats:'agility 3, pistols 3, weapon Colt America'")
    t("gm: /init add name:Tank stats:'body 2, reaction 2'")
    said = t("gm: /attack as:Ann target:Tank mods:cover", "5 5 2 2  5 2  2 2")
    assert t.boxes("Tank") == (5, 0), "DV 4 and one net hit"
    fix(t, said, "6 6")
    assert t.boxes("Tank") == (7, 0)
    fix(t, said, mods="good cover")
    assert t.boxes("Tank") == (5, 0)
    fix(t, said)
    assert t.boxes("Tank") == (7, 0)


def test_genesys_takes_away_just_the_wrong_die(t):
    t("gm: /init start system:genesys")
    t("ann: /init join stats:'agility 2, weapon Heavy pistol'")
    t("gm: /init add name:Ogre stats:'rival, soak 2, wounds 20'")
    said = t("gm: /attack as:Ann target:Ogre mods:setback", "2 1  1  3")
    assert "misses" in said.public
    fix(t, said)
    assert t.of("Ogre")["damage"]["wounds"] == 5, "damage 6 and one success, less soak 2"


def test_a_report_is_fixed_for_one_fighter(t):
    t("gm: /init start system:mutant")
    t("ann: /init join stats:'handguns 14, weapon Pistol (1d6, handguns, ammo 12)'")
    t("gm: /init add name:Guard stats:'avoid 1'")
    t("gm: /init roll", "9 1")
    t("gm: /declare orders:move")
    t("ann: /declare orders:'attack Guard'")
    said = t("gm: /pass", "12  20  15  4")
    assert t.of("Guard")["damage"]["chest"] == 4
    fix(t, said, who="Ann", other="-3")
    assert (t.of("Guard")["damage"]["chest"], t.state["round"]) == (0, 2)
    assert "-3" not in t("ann: /declare orders:same").private


def test_a_plain_roll(t):
    said = t.duel()("gm: /roll what:4 tn:4 mods:+1", "5 4 4 1")
    assert "3 successes" in fix(t, said).public


def test_details_give_the_options_and_every_face(t):
    said = t.duel()("ann: /attack target:Tank mods:+2", f"{SHOT} 2 3 2 2 2")
    told = t.press("gm", reach(said, "Details")).private
    assert all(words in told for words in ("mods: +2", f"d6: {SHOT}", "d6: 2 3 2 2 2"))


def test_refusals(t):
    said = t.duel()("ann: /attack target:Tank mods:+2", "1 1 1 1 1 2")
    ticket = reach(said, "Fix").ticket
    with pytest.raises(NotAllowed):
        t.press("ann", reach(said, "Fix"))
    with pytest.raises(NotAllowed):
        t.run("ann", Fix(entry=ticket, answers={}))
    for other, words in (("+2", "nothing was changed"), ("nonsense", "no modifier")):
        with pytest.raises(RuleError, match=words):
            t.run("gm", Fix(entry=ticket, answers={"other": other}))
    t("bob: /init join")
    with pytest.raises(RuleError, match="past `/init join`"):
        t.press("gm", reach(said, "Fix"))
    t("gm: /undo steps:2")
    with pytest.raises(Stale, match="undone"):
        t.press("gm", reach(said, "Fix"))


def test_an_old_result_is_out_of_reach(t):
    said = t.duel()("ann: /attack target:Tank", "1 1 1 1 1 2")
    for _ in range(12):
        t("gm: /pass")
    with pytest.raises(Stale, match="steps old"):
        t.press("gm", reach(said, "Fix"))


def test_an_answer_stays_with_its_hit_when_an_earlier_shot_now_lands(t):
    t.duel("combat pool 6, body 6, armor 5/5")("ann: /pass")
    first = t("gm: /attack target:Razor mods:+2", "5 5 5 5")
    t("gm: /attack target:Razor", "6 1 1 2")
    t("ann: /soak pool:2", "6 6 1 1 1 1  6 6")
    fixed = fix(t, first)
    assert (t.boxes("Razor"), t.of("Razor")["combat_pool"]) == ((0, 0), 4)
    assert [decision.payload.successes for decision in t.fight.decisions] == [4]
    assert "Soak" in fixed.labels
    assert "since been fixed" in t.press("gm", reach(first, "Details")).private


@pytest.mark.parametrize("together", [False, True])
def test_the_answer_to_a_hit_that_is_gone_goes_with_it(t, together):
    t.duel("combat pool 6, body 6, armor 5/5")("ann: /pass")
    said = t("gm: /attack target:Razor times:2", "4 4 1 1  6 6 6 6")
    t.dice.queue.extend([6] * (6 if together else 12) + [1, 1, 1, 1, 1, 2])
    for label in ["Soak all"] if together else ["Soak + 6 pool"]:
        then = t.tap("ann", said, label)
    if not together:
        t.tap("ann", then, "Soak")
    fix(t, said, other="+1")
    assert t.boxes("Razor") == (10, 0), "four successes against none"
    assert t.fight.owned_by(2)[0].stance.pool_spent == 0


@pytest.mark.parametrize("by_menu", [False, True])
def test_karma_stays_with_the_roll_that_it_was_spent_on(t, by_menu):
    t.duel("body 3, armor 5/5")("ann: /pass")
    said = t("gm: /attack target:Razor times:2", "6 6 1 1  5 5 1 1")
    t("ann: /soak", "4 1 2")
    soaked = t("ann: /soak", "1 1 2")
    t.dice.queue.extend([6, 6, 6])
    t.tap("ann", soaked, "Reroll") if by_menu else t("ann: /spend what:reroll")
    fix(t, said, other="+1")
    assert (t.boxes("Razor"), t.of("Razor")["karma"]) == ((3, 0), 1)


def test_a_soak_that_fell_away_comes_back_with_its_dice(t):
    said = t.duel("armor 5/5")("gm: /attack as:Tank target:Razor", "5 5 1 1")
    t("ann: /soak", "6 6 6")
    fix(t, said, other="+2")
    fix(t, said)
    assert (t.boxes("Razor"), t.state["waiting"]) == ((3, 0), [])
