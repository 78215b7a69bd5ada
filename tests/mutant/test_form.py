"""The orders form: what it offers, what it reads, and what it keeps."""

from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cogs.buttons import submitted
from engine.core.errors import RuleError, Stale
from tests.mutant.conftest import RIFLE, Mutant
from tests.mutant.test_rounds import orders_of


def squad(t):
    """Kara has four actions, a gun and a knife. Thug, two Guards and a hidden Spy oppose her."""
    t.duel(f"actions 4, {RIFLE}, weapon Knife", first="Thug")
    t("bob: /init join character:Bob stats:Operative", "1")
    t("gm: /init add name:Guard count:2 stats:Commando group:true", "1")
    t("gm: /init add name:Spy stats:Guard hidden:true", "6")
    return t


def opened(t, who="ann", name=None):
    """Open the form, and hold it to Discord's limits."""
    form = t.ask(who, "orders_form", name).reply.form
    assert len(form.inputs) <= 5
    for each in form.inputs:
        assert len({option.value for option in each.options}) == len(each.options) <= 25
        assert each.many or sum(option.chosen for option in each.options) <= 1
    return form


def picked(form, name):
    return [o.label for each in form.inputs if each.name == name for o in each.options if o.chosen]


def submit(t, form, who="ann", words="", **labels):
    """Pick these labels, and leave the other menus as they opened."""
    answers = {"words": words}
    for each in (each for each in form.inputs if each.options):
        if each.name in labels:
            values = {option.label: option.value for option in each.options}
            answers[each.name] = "\n".join(values[label] for label in labels[each.name])
        else:
            answers[each.name] = "\n".join(o.value for o in reversed(each.options) if o.chosen)
    answers = {name: value for name, value in answers.items() if value}
    return t.run(who, submitted(form.ticket, form.argument, answers))


@pytest.mark.stored
def test_everything_in_the_form_is_an_order_until_the_round_is_over(t):
    t.duel(f"{RIFLE}, weapon Knife")("gm: /init set who:Kara field:ammo value:25")
    form = opened(t)
    for option in form.inputs[1].options:
        assert "Orders for Kara" in submit(t, form, first=[option.label]).private
    t("gm: /pass")
    with pytest.raises(Stale):
        submit(t, form, first=["Move"])


@pytest.mark.stored
def test_four_actions_and_the_words_of_a_special_one(t):
    submit(
        t,
        opened(squad(t)),
        targets=["Guard 2", "At long range"],
        first=["Special action"],
        second=["Move"],
        third=["Burst: Gun", "Aim"],
        words="cut a wire, twice",
    )
    assert orders_of(t) == "cut a wire, twice; move; aim; attack Guard 2 (Gun, burst, long range)"


@pytest.mark.stored
def test_typed_lines_follow_the_picks_and_take_the_picked_target(t):
    submit(t, opened(squad(t)), targets=["Guard 1"], first=["Move"], words="burst -2\nstab Thug")
    assert orders_of(t) == "move; attack Guard 1 (Gun, burst, -2); attack Thug (Knife)"


@pytest.mark.stored
def test_a_gms_special_action_does_not_name_the_hidden(t):
    form = opened(squad(t), "gm", "Thug")
    submit(t, form, "gm", first=["Special action"], words="signal to Spy")
    assert "Signal to Someone" in t("gm: /pass").public


@pytest.mark.stored
def test_attacks_take_the_targets_in_turn_and_only_shots_take_the_range(t):
    picks = {"targets": ["Thug", "Guard 2", "At medium range"], "first": ["Attack: Gun"]}
    form = opened(squad(t))
    with pytest.raises(RuleError, match="No attack is left for Guard 2"):
        submit(t, form, **picks)
    submit(t, form, **picks, second=["Attack: Knife"])
    assert orders_of(t) == "attack Thug (Gun, medium range); attack Guard 2 (Knife)"


@pytest.mark.parametrize(
    ("picks", "words"),
    [
        ({}, "Pick an action"),
        ({"targets": ["Thug", "At long range"], "first": ["Attack: Knife"]}, "does not reach"),
        ({"targets": ["At long range", "At short range"], "first": ["Move"]}, "one range"),
        ({"first": ["Move"], "words": "shoot Thug, dance"}, "is no order"),
        ({"words": "kick the door open"}, "pick Special action"),
    ],
)
@pytest.mark.stored
def test_a_form_that_cannot_be_followed_is_refused(t, picks, words):
    with pytest.raises(RuleError, match=words):
        submit(t, opened(squad(t)), **picks)


@pytest.mark.parametrize(
    ("change", "attack"),
    [
        ({}, "Guard 2 (Gun, volley of 3, long range, -2); move"),
        ({"second": ["Reload"]}, "Guard 2 (Gun, volley of 3, long range, -2); reload the Gun"),
        ({"second": []}, "Guard 2 (Gun, volley of 3, long range, -2)"),
        ({"targets": ["Thug", "At long range"]}, "Thug (Gun, volley of 3, long range, -2); move"),
        (
            {"targets": ["Guard 2", "At long range", "At medium range"]},
            "Guard 2 (Gun, volley of 3, medium range, -2); move",
        ),
    ],
)
@pytest.mark.stored
def test_the_form_reopens_on_the_orders_and_changes_only_what_is_touched(t, change, attack):
    squad(t)('ann: /declare orders:"volley 3 Guard 2 at long range -2, move"')
    form = opened(t)
    assert picked(form, "targets") == ["Guard 2", "At long range"]
    submit(t, form, **change)
    assert orders_of(t) == f"attack {attack}"


@pytest.mark.stored
def test_the_same_as_last_round_keeps_its_targets_unless_others_are_picked(t):
    squad(t)('ann: /declare orders:"shoot Guard 2 long, shoot Thug -3"')
    t("gm: /pass", "19 19")
    form, same = opened(t), ["The same as last round"]
    submit(t, form, first=same, second=["Move"])
    assert orders_of(t) == "attack Guard 2 (Gun, long range); attack Thug (Gun, -3); move"
    submit(t, form, first=same, targets=["Guard 1"])
    assert orders_of(t) == "attack Guard 1 (Gun); attack Guard 1 (Gun, -3)"


@pytest.mark.parametrize(
    ("standing", "change", "orders"),
    [
        (
            "shoot Thug long, stab Guard 2",
            {"targets": ["Guard 1", "Guard 2", "At long range"]},
            "attack Guard 1 (Gun, long range); attack Guard 2 (Knife)",
        ),
        (
            "shoot Thug long, shoot Guard 1 medium",
            {"targets": ["Thug", "Guard 1", "Guard 2"], "third": ["Burst: Gun"]},
            "attack Thug (Gun, long range); attack Guard 1 (Gun, medium range); "
            "attack Guard 2 (Gun, burst)",
        ),
        (
            "volley 3 Thug long, stab Guard 2",
            {"targets": ["Guard 1", "Guard 2"]},
            "attack Guard 1 (Gun, volley of 3); attack Guard 2 (Knife)",
        ),
        (
            "volley 3 Thug long and Guard 1 medium",
            {"targets": ["Thug", "Guard 2"]},
            "attack Thug and Guard 2 (Gun, volley of 3, long range)",
        ),
        (
            "spray Thug long",
            {"targets": ["Thug", "Guard 2", "At long range"]},
            "attack Thug and Guard 2 (Gun, spray, long range)",
        ),
    ],
)
@pytest.mark.stored
def test_a_kept_attack_stays_on_a_target_that_is_still_picked(t, standing, change, orders):
    squad(t)(f'ann: /declare orders:"{standing}"')
    submit(t, opened(t), **change)
    assert orders_of(t) == orders


@pytest.mark.stored
def test_a_picked_target_that_no_attack_uses_is_named(t):
    assert "No attack" not in submit(t, opened(squad(t)), first=["Move"]).private
    t('ann: /declare orders:"shoot Thug long, stab Guard 2"')
    with pytest.raises(RuleError, match="No attack is left for Guard 1"):
        submit(t, opened(t), targets=["Thug", "Guard 1", "Guard 2"])
    said = submit(t, opened(t), second=["Move"])
    assert "No attack is aimed at Guard 2" in said.private
    assert "Guard 2" not in said.public


@pytest.mark.stored
def test_in_live_play_a_picked_target_that_no_attack_uses_is_named(t):
    squad(t)("gm: /campaign rules rule:resolve value:live")
    said = submit(t, opened(t, "gm", "Kara"), "gm", targets=["Guard 2"], first=["Move"])
    assert "Guard 2 was picked, but not attacked" in said.public


@pytest.mark.stored
def test_in_a_group_only_those_whose_target_was_unpicked_turn_to_the_new_one(t):
    squad(t)('gm: /declare as:Guard orders:"shoot Kara long and Bob medium"')
    before = orders_of(t, "gm", "Guard 2")
    submit(t, opened(t, "gm", "Guard"), "gm", targets=["Bob", "Thug"])
    assert orders_of(t, "gm", "Guard 1").startswith("attack Thug")
    assert orders_of(t, "gm", "Guard 2") == before


@pytest.mark.stored
def test_the_same_as_last_round_turns_to_one_of_its_own_targets_when_that_is_picked(t):
    squad(t)('ann: /declare orders:"shoot Guard 2 long, shoot Thug medium"')
    t("gm: /pass", "19 19")
    form, same = opened(t), ["The same as last round"]
    assert picked(form, "targets") == ["Guard 2"]
    submit(t, form, first=same, targets=["Thug"])
    assert orders_of(t) == "attack Thug (Gun, medium range); attack Thug (Gun, medium range)"
    submit(t, form, first=same)
    assert orders_of(t) == "attack Guard 2 (Gun, long range); attack Thug (Gun, medium range)"


@pytest.mark.parametrize(
    ("words", "orders"),
    [
        ("pull the lever", "pull the lever"),
        ("pull the lever\nwave", "pull the lever; wave"),
        ("pull the lever, then shoot Thug", "pull the lever; attack Thug (Gun)"),
    ],
)
@pytest.mark.stored
def test_a_line_that_is_no_order_is_a_special_action(t, words, orders):
    squad(t)('ann: /declare orders:"special: open door"')
    submit(t, opened(t), words=words)
    assert orders_of(t) == f"open door; {orders}"


@pytest.mark.stored
def test_orders_that_changed_under_an_open_form_are_not_overwritten(t):
    squad(t)("ann: /declare orders:move")
    form = opened(t)
    t("gm: /attack as:Kara target:Thug")
    with pytest.raises(Stale, match="changed"):
        submit(t, form)


@pytest.mark.stored
def test_a_form_for_all_enemies_reaches_one_who_is_outside_the_group(t):
    t("gm: /init start system:mutant")
    t("gm: /init add name:Guard count:2 group:true")
    t("gm: /init add name:Guard")
    t("gm: /init roll")
    submit(t, opened(t, "gm"), "gm", first=["Move"])
    assert [orders_of(t, "gm", f"Guard {n}") for n in (1, 2, 3)] == ["move"] * 3


@pytest.mark.stored
def test_a_crowd_and_an_armoury_fit_the_menus(t):
    t.duel(f"{RIFLE}, weapon Assault rifle, weapon Machine pistol, weapon Sword")
    t("gm: /init add name:Ganger count:30")
    t('ann: /declare orders:"spray all at long range"')
    before = t.fighter("Kara").stance
    submit(t, opened(t))
    assert t.fighter("Kara").stance == before


@pytest.mark.parametrize(
    ("answers", "orders"),
    [
        ({"first": "move", "third": "special"}, "move; special action"),
        (
            {"target": "Thug", "first": "attack|single all actions|Gun", "range": "long"},
            "; ".join(["attack Thug (Gun, long range)"] * 4),
        ),
        (
            {"target": "*", "first": "attack|spray|Gun"},
            "attack Thug, Guard 1 and Guard 2 (Gun, spray)",
        ),
        ({"target": "Thug", "first": "same"}, "attack Guard 1 (Gun)"),
    ],
)
@pytest.mark.stored
def test_an_earlier_versions_form_is_accepted(t, answers, orders):
    squad(t)('ann: /declare orders:"shoot Guard 1"')
    t("gm: /pass", "19")
    form = opened(t)
    t.run("ann", submitted(form.ticket, form.argument, answers))
    assert orders_of(t) == orders


NAMES = st.sampled_from(["Thug", "Guard 1", "Guard 2", "Bob", "Kara", "Spy"])
RANGES = st.sampled_from(["", "short", "medium", "long", "extreme"])
MODS = st.sampled_from(["", "-2", "+3", "finish", "aim"])
SHOTS = st.sampled_from(["attack", "burst", "controlled attack", "charge", "ambush", "full auto"])
AT_SEVERAL = st.sampled_from(["spray", "volley 2", "volley 5", "attack"])
ORDER = st.one_of(
    st.builds("{} {} {} {}".format, SHOTS, NAMES, RANGES, MODS),
    st.builds("{} {} {}".format, st.sampled_from(["stab", "focus", "punch"]), NAMES, MODS),
    st.builds("{} {} {} and {} {}".format, AT_SEVERAL, NAMES, RANGES, NAMES, RANGES),
    st.sampled_from(["move", "move 2 to Thug", "special: a | b, c", "special", "wait", "cover"]),
)
ACTORS = st.sampled_from([("ann", "Kara"), ("gm", "Kara"), ("gm", "Guard"), ("gm", "Guard 2")])
TYPED = st.builds(
    '{0[0]}: /declare as:"{0[1]}" orders:"{1}"'.format,
    ACTORS,
    st.lists(ORDER, min_size=1, max_size=3).map(", ".join),
)
ADDED = st.builds('{0[0]}: /action as:"{0[1]}" name:"{1}"'.format, ACTORS, ORDER)
TAPPED = st.builds(
    '{0[0]}: /attack as:"{0[1]}" target:"{1}" range:{2} mods:"{3}" times:{4}'.format,
    ACTORS,
    NAMES,
    RANGES.filter(bool),
    MODS.filter(bool),
    st.integers(1, 4),
)
FROM_THE_FORM = st.tuples(ACTORS, st.lists(st.integers(0, 24), min_size=2, max_size=4))
MISHAPS = st.sampled_from(
    [
        "gm: /damage target:Thug amount:3 location:head",
        "gm: /damage target:Kara amount:2 location:head",
        'gm: /damage target:Kara amount:6 location:"right arm"',
        'gm: /init remove who:"Guard 1"',
        "gm: /init set who:Thug field:hidden value:true",
        "gm: /init set who:Kara field:ammo value:0",
    ]
)


def make(t, move):
    """Play a line, or fill in a form by the places of its options."""
    if isinstance(move, str):
        t(move)
        return
    (who, name), places = move
    form = opened(t, who, name)
    labels = {
        menu.name: [menu.options[place % len(menu.options)].label]
        for menu, place in zip(form.inputs, places, strict=False)
    }
    submit(t, form, who, **labels)


@settings(max_examples=60, deadline=None)
@given(
    st.lists(TYPED | ADDED | TAPPED | FROM_THE_FORM, min_size=2, max_size=8),
    st.lists(MISHAPS, max_size=2, unique=True),
)
@example(
    [
        'ann: /declare orders:"volley 3 Thug long and Bob medium, move x3"',
        "gm: /attack as:Kara target:Spy times:3",
    ],
    ["gm: /damage target:Thug amount:3 location:head"],
)
@example(['ann: /declare orders:"stab Guard 1"'], ['gm: /init remove who:"Guard 1"'])
def test_a_form_that_is_submitted_untouched_changes_nothing(moves, mishaps):
    with TemporaryDirectory() as folder, closing(Mutant(Path(folder, "test.db"))) as t:
        squad(t)
        for move in (*moves, *mishaps):
            with suppress(RuleError):
                make(t, move)
        before = dict(t.fight.fighters)
        for who, name in (("ann", "Kara"), ("gm", "Kara"), ("gm", "Guard"), ("gm", None)):
            served = (f for f in before.values() if (f.name.startswith(name) if name else f.npc))
            if any(fighter.stance.orders and fighter.status == "up" for fighter in served):
                submit(t, opened(t, who, name), who)
                assert t.fight.fighters == before
