import pytest

from engine.core.errors import Stale


def sides(t):
    return [slot.side for slot in t.fight.turn.slots]


def up(t):
    return t.tracker.split("▶️")[1].split("\n")[0]


def test_slots_sort_by_success_then_advantage_then_pc_first(t):
    t("gm: /init start system:genesys")
    for name in ("A", "B", "C"):
        t(f"gm: /init add name:{name} stats:rival")
    t("ann: /init join stats:cool")
    t("gm: /init roll", "2 1   2 5   4 1   2 5")
    slots = [slot[:3] for slot in t.fight.turn.slots]
    assert slots == [("enemy", 2, 0), ("ally", 1, 1), ("enemy", 1, 1), ("enemy", 1, 0)]


def test_the_surprised_roll_vigilance_and_the_rest_cool(t):
    t("gm: /init start system:genesys")
    t('ann: /init join character:Kara stats:"presence 3, cool 1, willpower 1"')
    t('gm: /init add name:Thug stats:"minion, presence 1, willpower 3, vigilance" count:3')
    said = t("gm: /init roll surprised:enemy", "1 1 1   1 1 1").public
    assert "Kara's Cool · 🟨🟩🟩" in said
    assert "Thug's Vigilance · 🟨🟨🟩" in said


def test_anyone_on_the_side_takes_the_slot_by_acting_and_only_once(t):
    t.two_a_side()
    assert t.current is None
    t("bob: /action name:aim")
    assert t.current == "Brand"
    t.refused("ann: /attack target:Thug", "the slot is Brand's")
    t.refused("ann: /pass", "not your turn")
    t("bob: /pass")
    t.refused("ann: /action name:aim", "an NPC slot")
    t.refused("gm: /attack target:Kara", "Thug or Boss")
    t("gm: /action name:claim as:Boss")
    assert t("gm: /pass").reply.pings == (2,)
    assert t.current == "Kara"
    t.refused("bob: /action name:aim", "has had a turn")
    assert "☑️ Brand" in t.tracker


def test_the_order_stays_and_is_open_again_in_the_next_round(t):
    t.two_a_side().next_round()
    assert (sides(t), t.current) == (["ally", "enemy", "ally", "enemy"], None)


@pytest.mark.stored
def test_a_slot_is_taken_by_button_or_menu(t):
    t.two_a_side(("Thug", "Kara", "Brand", "Boss"))
    card = t.wait(t.engine.trackers.get(t.fight.id)).card
    t.press("gm", card.menus[0], "Boss")
    assert t.current == "Boss"
    take = t("gm: /pass").button("Take the slot")
    t.press("bob", take)
    assert t.current == "Brand"
    t("bob: /pass")
    with pytest.raises(Stale):
        t.press("ann", take)


@pytest.mark.parametrize("acted", [False, True])
def test_when_the_best_npc_falls_each_survivor_acts_once(t, acted):
    t.two_a_side(("Thug", "Kara", "Boss", "Brand"))
    if acted:
        t("gm: /action name:claim as:Thug")
        t("gm: /pass")
    t("gm: /damage target:Thug amount:13", "1")
    order = []
    while t.state["round"] == 1:
        order.append(t.current or "Kara")
        t("ann: /pass" if order[-1] == "Kara" else "gm: /pass")
    assert order == (["Kara", "Boss", "Brand"] if acted else ["Boss", "Kara", "Brand"])
    assert t.current == "Boss", "the side keeps its first slot, and loses its last"


@pytest.mark.parametrize("before", range(4))
def test_removing_whoever_is_up_moves_the_turn_on(t, before):
    order = ["Kara", "Thug", "Brand", "Boss"]
    t.two_a_side()
    for name in order[: before + 1]:
        if t.current != name:
            t(f"gm: /action name:claim as:{name}")
        t(f"gm: /init remove who:{name}" if name == order[before] else "gm: /pass")
    assert t.state["round"] == (2 if before == 3 else 1)
    assert order[(before + 1) % 4] in up(t)


def test_removing_everyone_is_no_error(t):
    t.duel()("gm: /init remove who:Thug")
    assert "Nobody can act" in t("gm: /init remove who:Kara").public
    t("gm: /pass")


def test_a_late_joiner_rolls_at_once_and_acts_from_the_next_round(t):
    t.duel()("bob: /init join character:Brand stats:cool", "4 4")
    t.refused("bob: /action name:aim", "acts from the next")
    t("ann: /pass")
    t("gm: /pass")
    assert (t.state["round"], sides(t)) == (2, ["ally", "ally", "enemy"])
    t("bob: /action name:aim")


def test_whoever_was_down_at_the_start_rolls_when_healed(t):
    t("gm: /init start system:genesys")
    t("gm: /init add name:Thug")
    t("gm: /init add name:Boss stats:rival")
    t("gm: /damage target:Thug amount:9")
    t("gm: /init roll", "1 1")
    t("gm: /heal target:Thug")
    t("gm: /pass", "4")
    assert sides(t) == ["enemy", "enemy"]


def test_the_gm_can_let_a_slot_go_without_choosing_who_loses_it(t):
    t.two_a_side()("gm: /pass")
    t("gm: /pass")
    assert "Kara or Brand" in up(t)
    t("bob: /pass")
    t("gm: /pass")
    assert t.state["round"] == 2


def test_the_gm_gives_a_turn_outside_the_slots_and_nobody_is_skipped(t):
    t.two_a_side()("gm: /pass to:Boss")
    assert t.current == "Boss"
    t("gm: /pass")
    t("ann: /pass")
    assert t.current == "Thug"
    t("gm: /pass")
    t("bob: /pass")
    assert t.state["round"] == 2


def test_a_group_of_rivals_takes_one_slot(t):
    t("gm: /init start system:genesys")
    t("ann: /init join character:Kara stats:Soldier")
    t("gm: /init add name:Enforcer count:2 group:true")
    t("gm: /init roll", "1 1   4 4")
    t("gm: /attack as:Enforcer target:Kara", "2 1 1 1   2 1 1 1")
    assert t.harm("Kara") == (10, 0)
    t("gm: /pass")
    assert (t.current, len(sides(t))) == ("Kara", 2)


def test_an_away_player_is_passed_over(t):
    t.two_a_side()("ann: /init set who:Kara field:away value:true")
    assert t.current == "Brand"
    for _ in range(3):
        t("gm: /pass")
    assert t.state["round"] == 2


def test_a_hidden_fighter_and_its_slot_are_not_on_the_tracker(t):
    t.duel()("gm: /init add name:Lurker stats:rival hidden:true", "4 4")
    t.next_round()
    assert ("Lurker" in t.tracker, t.tracker.split("\nNPCs")[0].count("NPC")) == (False, 1)


def test_auto_pass_waits_for_the_action_and_the_free_manoeuvre(t):
    t.duel()("gm: /campaign rules rule:auto_pass value:on")
    t.shoot()
    assert t.current == "Kara"
    t('ann: /action name:"take cover"')
    assert t.current == "Thug"
