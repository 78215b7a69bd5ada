"""A manoeuvre that would change nothing is refused, and is not offered."""

import pytest

ENGAGE = "gm: /action name:engage as:Thug target:Kara"
FELL = "gm: /init set who:{} field:wounds value:13"
SET = "gm: /init set who:Kara field:{} value:{}"
NO_BOOST = "gm: /init set who:{} field:critical value:66"
OVERRULED = [
    ([], "disengage", "not known to be engaged"),
    ([], "reload", "no reloading"),
    ([SET.format("ammo", 4)], "reload", "no reloading"),
    (["gm: /init set who:Brand field:dead value:true"], "assist target:Brand", "no action"),
    ([SET.format("wounds", 3), SET.format("painkillers", 5)], "painkiller", "heals nothing"),
]
IDLE = [
    *OVERRULED,
    ([], "disengage target:Kara", "not engaged"),
    (["ann: /action name:ready"], "ready", "already holding"),
    ([], "prepare", "no preparing"),
]
ALLOWED = [
    ([SET.format('"ranged defence"', 1)], '"take cover"', "adds no defence"),
    ([SET.format('"melee defence"', 1)], '"guarded stance"', "adds no defence"),
    ([NO_BOOST.format("Kara")], "aim", "is healed"),
    ([NO_BOOST.format("Brand")], "assist target:Brand", "is healed"),
    ([FELL.format("Brand")], "assist target:Brand", "get up again"),
    ([ENGAGE, FELL.format("Thug")], "disengage", "disengages"),
    ([ENGAGE, FELL.format("Thug")], "disengage target:Thug", "disengages from Thug"),
    ([], "ready target:unarmed", "readies the Unarmed"),
]


def set_up(t, lines):
    t.duel("weapon Sniper rifle")("bob: /init join character:Brand stats:cool")
    for line in lines:
        t(line)


@pytest.mark.parametrize(("before", "action", "why"), IDLE)
@pytest.mark.stored
def test_it_is_refused(t, before, action, why):
    set_up(t, before)
    t.refused(f"ann: /action name:{action}", why)
    if "target" not in action and action != "painkiller":
        offered = t.press("ann", t.pinned.button("Attack").but(verb="actions", argument="")).offered
        assert "move>?" in offered
        assert action.strip('"') + ">" not in offered


def test_a_melee_that_the_bot_was_not_told_of_can_be_left_by_name(t):
    assert "disengages from Thug" in t.duel()("ann: /action name:disengage target:Thug").public


@pytest.mark.parametrize(("before", "action"), [case[:2] for case in OVERRULED])
def test_a_gm_may_make_it_all_the_same(t, before, action):
    set_up(t, before)
    assert "the GM's call" in t(f"gm: /action as:Kara name:{action}").public


@pytest.mark.parametrize(("before", "action", "said"), ALLOWED)
def test_a_manoeuvre_that_changes_something_is_allowed(t, before, action, said):
    set_up(t, before)
    assert said in t(f"ann: /action name:{action}").public
    assert t.fighter("Kara").stance.budget.manoeuvres == 1


def test_the_note_on_cover_does_not_give_an_npcs_defence_away(t):
    t.duel()('gm: /init set who:Thug field:"ranged defence" value:1')
    assert "adds no defence" not in t("gm: /action as:Thug name:cover").public


@pytest.mark.parametrize("named", ["", "target:rifle"])
def test_a_first_ready_keeps_the_first_weapon_in_hand_for_free(t, named):
    t.duel("weapon Assault rifle, weapon Knife")
    assert "readies the Assault rifle" in t(f"ann: /action name:ready {named}").public
    assert t.fighter("Kara").stance.budget.manoeuvres == 0
    assert "Assault rifle" in t.shoot().public


def test_a_later_bare_ready_draws_the_weapon_that_is_not_in_hand(t):
    t.duel("weapon Sword, weapon Knife")("ann: /action name:ready")
    assert "readies the Knife" in t("ann: /action name:ready").public
