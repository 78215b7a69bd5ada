"""Chases, first aid, free rolls and all the odds, without typing."""

import pytest

from engine.core.commands import Attack, Roll
from engine.core.errors import NotAllowed, RuleError, Stale
from tests.harness import Said


@pytest.fixture
def road(t):
    t("gm: /init start system:sr4")
    t("ann: /init join character:Alice stats:'reaction 9, intuition 9, pilot ground craft 4'")
    t("gm: /init add name:Cop stats:'reaction 1, intuition 1'")
    for driver, car in (("Alice", "Coupe"), ("Cop", "Cruiser")):
        t(f"gm: /init add name:{car} stats:Car")
        t(f"gm: /init set who:{driver} field:driving value:{car}")
    return t


def test_a_driver_starts_a_chase_and_rolls_it_once(road):
    turn = road("gm: /init roll")
    with pytest.raises(NotAllowed):
        road.tap("bob", turn, "Start a chase")
    begun = road.tap("ann", road.tap("ann", turn, "Start a chase"), "Cop")
    assert "Alice starts a vehicle chase against Cop" in begun.public
    assert begun.button("Roll the chase").primary
    road.dice.queue.extend([5, 5, *[2] * 20])
    assert "Roll the chase" not in road.tap("ann", begun, "Roll the chase").labels
    assert road.fight.turn.contests[0].hits == (2, 0)
    with pytest.raises(Stale):
        road.tap("gm", begun, "Roll the chase")


def test_the_chase_is_the_blue_button_on_each_drivers_ping(road):
    road("gm: /contest start kind:chase who:Alice against:Cop")
    assert road("gm: /init roll").button("Roll the chase").primary
    assert road("ann: /pass").button("Roll the chase").primary


@pytest.mark.parametrize(
    ("system", "skill", "method"),
    [
        ("sr2", "biotech 6", "First aid"),
        ("sr4", "first aid 6", "First aid"),
        ("genesys", "medicine 5", "Medicine"),
    ],
)
def test_first_aid_is_offered_while_a_friend_is_hurt(t, system, skill, method):
    t(f"gm: /init start system:{system}")
    t(f"ann: /init join character:Doc stats:'{skill}'")
    t("bob: /init join character:Razor stats:'willpower 3'")
    turn = t("gm: /init roll")
    if system != "genesys":
        t("gm: /pass to:Doc")
    assert "First aid…" not in t.tap("ann", turn, "More…").labels
    t("gm: /damage target:Razor amount:3")
    whom = t.tap("ann", t.tap("ann", turn, "More…"), "First aid…")
    t.dice.queue.extend([4] * 5 + [1] * 9 if system == "genesys" else [6] * 6 + [5] * 9)
    t.tap("ann", whom, f"{method}: Razor")
    assert sum(t.of("Razor")["damage"].values()) < 3
    with pytest.raises(RuleError):
        t.tap("gm", whom, f"{method}: Razor")


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys", "mutant"])
def test_a_free_roll_comes_from_a_form(t, system):
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    form = t.tap("ann", t.tap("ann", t.pinned, "My fighter"), "Roll…").reply.form

    def submit(**given):
        return Said(t.wait(t.engine.taps.roll(t.call("ann"), form.ticket, given)))

    skill = form.inputs[0].options[0].value
    assert skill.lower() in submit(what=skill).public.lower()
    t.dice.queue.extend([3, 4])
    assert "10" in submit(other="2d6+3").public
    with pytest.raises(RuleError, match="Either pick"):
        submit()


def odds(t, command):
    return Said(t.wait(t.engine.taps.odds(t.call("ann"), command)))


def test_odds_are_three_bars_and_the_rest_is_a_tap_away(t):
    few = odds(t.duel(), Attack(target="Tank", range="long", times=1))
    bars = [line for line in few.private.replace("\xa0", " ").splitlines() if line[0] == "`"]
    assert bars == [
        "`█████▍  ` Hit 67%",
        "`██▏     ` 2+ successes 26%",
        "`▌       ` 3+ successes 6%",
    ]
    assert "4+ successes" not in few.private
    assert "1+ successes 67%" in t.tap("ann", few, "All the odds").private


def test_a_question_too_long_for_a_button_gets_all_its_odds_at_once(t):
    said = odds(t.duel(), Roll(what="6", tn="4", mods=", ".join(["+1", "-1"] * 10)))
    assert ("6+ successes 2%" in said.private, said.labels) == (True, [])
