"""A manoeuvre that would change nothing is refused, and is not offered."""

import pytest

ENGAGE = "gm: /action name:engage as:Thug target:Kara"
FELL = "gm: /init set who:{} field:wounds value:13"
SET = "gm: /init set who:Kara field:{} value:{}"
NO_BOOST = "gm: /init set who:{} field:critical value:66"
IDLE = [
    ([], "disengage", "not known to be engaged"),
    ([], "disengage target:Kara", "not engaged"),
    ([ENGAGE, FELL.format("Thug")], "disengage", "not known to be engaged"),
    ([ENGAGE, FELL.format("Thug")], "disengage target:Thug", "holds nobody"),
    ([], "ready", "already holding"),
    ([], "ready target:unarmed", "no readying"),
    ([], "reload", "no reloading"),
    ([SET.format("ammo", 4)], "reload", "no reloading"),
    ([], "prepare", "no preparing"),
    ([SET.format('"ranged defence"', 1)], '"take cover"', "ranged defence already"),
    ([SET.format('"melee defence"', 1)], '"guarded stance"', "melee defence already"),
    ([NO_BOOST.format("Kara")], "aim", "no boost dice"),
    ([NO_BOOST.format("Brand")], "assist target:Brand", "no boost dice"),
    ([FELL.format("Brand")], "assist target:Brand", "no action to assist"),
    ([SET.format("wounds", 3), SET.format("painkillers", 5)], "painkiller", "heals nothing"),
]


@pytest.mark.parametrize(("before", "action", "why"), IDLE)
def test_it_is_refused(t, before, action, why):
    t.duel("weapon Sniper rifle")("bob: /init join character:Brand stats:cool")
    for line in before:
        t(line)
    t.refused(f"ann: /action name:{action}", why)
    if "target" not in action and action != "painkiller":
        offered = t.press("ann", t.pinned.button("Attack").but(verb="actions", argument="")).offered
        assert "move>?" in offered
        assert action.strip('"') + ">" not in offered


def test_a_melee_that_the_bot_was_not_told_of_can_be_left_by_name(t):
    assert "disengages from Thug" in t.duel()("ann: /action name:disengage target:Thug").public


def test_a_bare_ready_draws_the_weapon_that_is_not_in_hand(t):
    t.duel("weapon Sword, weapon Knife")
    assert "readies the Knife" in t("ann: /action name:ready").public
