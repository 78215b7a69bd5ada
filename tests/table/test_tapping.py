"""Panels, the turn's controls, standing answers and screens."""

import pytest

from engine.core.commands import Attack
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.panels import ATTACK
from engine.render.messages import messages
from engine.systems import GAMES
from tests.discord_limits import check_message
from tests.harness import Said

SAMURAI = "weapon Ares Predator, weapon Uzi III, weapon Katana, armed combat 4, combat pool 6"
MISS = "2 2 2 2 2 2"


def panel(t, who="ann", **options):
    return Said(t.wait(t.engine.taps.attack(t.call(who), Attack(**options))))


def menu(said, prompt):
    return next(each for each in said.menus if each.prompt.startswith(prompt))


def ammo(t, name="Razor", gun="Ares Predator"):
    return t.of(name)["ammo"][gun]


class TestThePanel:
    def test_it_is_private_and_fires_what_was_picked(self, t):
        shown = panel(t.duel(SAMURAI))
        assert (shown.public, "Razor attacks Tank" in shown.private) == ("", True)
        shown = t.tap("ann", shown, "medium")
        shown = t.tap("ann", shown, "2 pool")
        shown = t.press("ann", menu(shown, "Modifiers"), "target running\n-1")
        assert "8 dice · TN 6" in shown.private
        assert "Hit 77%" in shown.private, "1 - (5/6)^8"
        t.restart()
        fired = t.tap("ann", shown, "Fire + 2 pool")
        assert "TN 6 = medium 5, target running +2, other -1" in fired.public
        assert (ammo(t), t.of("Razor")["combat_pool"]) == (14, 4)

    def test_it_can_fire_without_odds_that_come_too_late(self, t, monkeypatch):
        monkeypatch.setattr("engine.services.taps.ODDS_PATIENCE", 0)
        shown = panel(t.duel())
        assert "All the odds gives them" in shown.private
        assert "Razor shoots Tank" in t.tap("ann", shown, "Fire").public

    def test_fire_works_once(self, t):
        shown = panel(t.duel())
        t.tap("ann", shown, "Fire")
        with pytest.raises(Stale):
            t.tap("ann", shown, "Fire")
        assert ammo(t) == 14

    def test_it_is_filled_in_from_last_time_but_for_pool_and_mods(self, t):
        t.duel(SAMURAI)
        t("gm: /init add name:Guard")
        t("ann: /attack target:Guard weapon:Uzi range:long pool:1 mods:cover", f"{MISS} 2")
        prompts = [each.prompt for each in panel(t).menus]
        assert prompts == [
            "Target: Guard",
            "Weapon: Uzi III",
            "Range: long · Spend: none",
            "Modifiers: none",
        ]
        assert not any(option.chosen for option in menu(panel(t), "Modifiers").options)

    def test_it_can_be_set_up_before_the_turn_and_survives_a_refusal(self, t):
        t.duel()("ann: /pass")
        shown = panel(t)
        assert shown.button("When my turn comes").primary
        with pytest.raises(NotAllowed):
            t.tap("ann", shown, "Fire")
        t("gm: /pass")
        assert "Razor shoots Tank" in t.tap("ann", shown, "Fire").public

    def test_a_blade_drops_what_was_set_for_a_gun(self, t):
        shown = panel(t.duel(SAMURAI), range="long", mods="target running")
        shown = t.tap("ann", shown, "Katana")
        assert "Razor strikes at Tank" in t.tap("ann", shown, "Strike").public

    def test_twice_is_offered_while_two_shots_are_left(self, t):
        t.duel()
        assert "Fire twice" in panel(t).labels
        t("ann: /attack target:Tank", MISS)
        assert "Fire twice" not in panel(t).labels

    def test_a_squad_shares_the_targets_that_are_picked(self, t):
        t("gm: /init start system:sr2")
        t("ann: /init join")
        t("bob: /init join")
        t("gm: /init add name:Guard count:4 group:true")
        t("gm: /init roll")
        shown = t.tap("gm", t("gm: /pass to:Guard"), "Attack")
        fired = t.tap("gm", t.press("gm", menu(shown, "Target"), "Ann\nBob"), "Fire twice")
        assert (fired.public.count("→ Ann"), fired.public.count("→ Bob")) == (4, 4)

    def test_a_spell_is_cast_the_same_way(self, t):
        t.duel("magic 6, sorcery 5, spell Mana Bolt 5")
        shown = t.tap("ann", t.tap("ann", t.tap("ann", t.pinned, "My fighter"), "Actions"), "Cast")
        assert "Force 5 · drain 2S Stun" in shown.private
        assert "Force 3" in t.tap("ann", t.tap("ann", shown, "3"), "Cast").public

    def test_an_attack_that_needs_no_target_is_just_made(self, t):
        t("gm: /init start system:sr4")
        t("gm: /init add name:Gunner stats:'Heavy Gunner'")
        t("gm: /init roll")
        assert "suppressive fire" in panel(t, "gm", mode="suppress").public

    @pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
    def test_every_pick_of_every_stock_fighter_can_be_drawn(self, t, game):
        t(f"gm: /init start system:{game.key}")
        t("gm: /init add name:Guard count:2")
        for n, stock in enumerate(each for each in game.stock if each.player):
            t(f'gm: /init join character:P{n} stats:"{stock.name}"')
            first = panel(t, "gm", actor=f"P{n}")
            for each in first.menus:
                for option in each.options[: 3 if each.many else None]:
                    shown = t.press("gm", each, option.value)
                    [message] = messages(shown.reply.private)
                    check_message(message)


class TestTheTurn:
    def test_attack_again_repeats_all_but_pool_and_mods_and_works_once(self, t):
        first = t.duel(SAMURAI)(
            "ann: /attack target:Tank weapon:Uzi pool:1 mods:cover", f"{MISS} 2"
        )
        again = t.tap("ann", first, "Attack again")
        assert "TN 10 = short 4, recoil +6" in again.public
        assert (ammo(t, gun="Uzi III"), t.of("Razor")["combat_pool"]) == (18, 5)
        assert not {"Attack", "Attack again"} & set(again.labels)
        with pytest.raises(Stale):
            t.tap("ann", first, "Attack again")

    def test_it_lapses_with_the_turn_even_for_a_gm(self, t):
        first = t.duel()("ann: /attack target:Tank", MISS)
        t("ann: /pass")
        with pytest.raises(Stale):
            t.tap("gm", first, "Attack again")

    def test_it_follows_a_change_of_weapon(self, t):
        t.duel(SAMURAI)("ann: /attack target:Tank weapon:Predator", MISS)
        t("ann: /action name:ready target:Uzi")
        turn = t("gm: /pass to:Razor")
        assert "🔁 Tank · Uzi III" in turn.public
        assert "Uzi III" in t.tap("ann", turn, "Attack again").public

    def test_it_is_not_offered_against_the_fallen(self, t):
        t.duel()("ann: /attack target:Tank", MISS)
        t("gm: /init add name:Guard count:2")
        t("gm: /damage target:Tank amount:10")
        assert t("gm: /pass to:Razor").labels[:2] == ["Attack", "Pass"]

    def test_it_says_when_no_foe_in_sight_stands(self, t):
        t.duel()("gm: /init add name:Guard hidden:true")
        assert "No foe" not in t("gm: /pass to:Razor").public
        t("gm: /damage target:Tank amount:10")
        assert "No foe in sight" in t("gm: /pass to:Razor").public

    def test_the_menu_holds_what_can_be_done_now(self, t):
        turn = t.duel()("gm: /pass to:Razor")
        assert {"aim>", "drop prone>"} <= set(turn.offered)
        assert not {"reload>", "stand up>"} & set(turn.offered)
        listed = t.tap("ann", t.tap("ann", turn, "Drop prone"), "More…")
        assert "stand up>" in listed.offered

    def test_a_pick_works_once_and_leaves_the_others(self, t):
        turn = t.duel()("gm: /pass to:Razor")
        aimed = t.tap("ann", turn, "Aim")
        with pytest.raises(Stale):
            t.tap("ann", turn, "Aim")
        t.tap("ann", t.tap("ann", aimed, "More…"), "Aim")
        assert "prone" in t.tap("ann", turn, "Drop prone").public

    def test_a_turn_that_rests_on_the_fallen_says_so(self, t):
        t.duel()("ann: /attack target:Tank", "6 6 6 1 1 1  1 1 1 1 2")
        t("ann: /pass")
        t("gm: /init add name:Cop")
        said = t("ann: /spend what:reroll", "6 6 6")
        assert ("Pass" in said.labels, "Tank cannot act" in said.public) == (True, True)

    def test_an_action_asks_whom(self, t):
        t("gm: /init start system:genesys")
        t("ann: /init join")
        t("gm: /init add name:Ogre")
        t("gm: /init roll")
        whom = t.tap("ann", t("gm: /pass to:Ann"), "Engage…")
        assert "Ann engages Ogre" in t.tap("ann", whom, "Ogre").public

    def test_an_npcs_turn_shows_nothing_of_its_sheet(self, t):
        turn = t.duel(tank="magic 6, spell Mana Bolt 5, weapon Katana")("ann: /pass")
        assert turn.labels == ["Attack Razor", "Attack", "Auto", "Pass", "More…"]
        assert turn.menus == []
        assert "Cast" in t.tap("gm", turn, "More…").labels

    @pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
    def test_whatever_is_offered_is_accepted(self, t, game):
        t(f"gm: /init start system:{game.key}")
        if game.key == "mutant":
            t("gm: /campaign rules rule:resolve value:live")
        t("ann: /init join")
        t("gm: /init add name:Guard side:ally")
        t("gm: /init roll")
        t("gm: /damage target:Ann amount:1")
        t("gm: /pass to:Ann")
        doable = [d for d in game.doable(t.fight, t.fight.owned_by(2)[0]) if d != ATTACK]
        assert len(doable) > 2
        for each in doable:
            whom = "Ann" if each.name == "painkiller" else "Guard" if each.asks else each.target
            t(f'ann: /action name:"{each.name}"' + (f' target:"{whom}"' if whom else ""))
            t("gm: /undo")

    def test_the_same_orders(self, t):
        t("gm: /init start system:mutant")
        t("ann: /init join")
        t("gm: /init roll")
        t("ann: /declare orders:move")
        t.tap("ann", t("gm: /pass"), "Same orders")
        assert "Orders: move" in t.ask("ann", "status", None).private


class TestBeingHit:
    def hit(self, t, times=1):
        return t(f"gm: /attack as:Tank target:Razor times:{times}", "6 6 1 1 " * times)

    def test_any_number_of_pool_dice_is_a_pick(self, t):
        shown = t.press("ann", self.hit(t.duel("combat pool 6")).reply.public[-1].buttons[-1])
        assert shown.public == ""
        t.tap("ann", shown, "2 pool dice")
        assert (t.state["waiting"], t.of("Razor")["combat_pool"]) == ([], 4)
        with pytest.raises(Stale):
            t.tap("ann", shown, "2 pool dice")

    def test_the_choices_are_not_for_others(self, t):
        with pytest.raises(NotAllowed):
            t.press("bob", self.hit(t.duel()).reply.public[-1].buttons[-1])

    @pytest.mark.parametrize(
        ("answer", "left"), [("0", 6), ("2", 2), ("4", 0), ("half", 1), ("all", 0)]
    )
    def test_a_standing_answer_meets_every_hit(self, t, answer, left):
        t.duel("body 20, armor 9/9, combat pool 6")
        t(f"ann: /init set who:Razor field:standing value:{answer}")
        t.dice.queue.extend([6] * 60)
        t("gm: /attack as:Tank target:Razor times:2")
        assert (t.state["waiting"], t.of("Razor")["combat_pool"]) == ([], left)

    def test_it_answers_what_waits_lasts_past_the_fight_and_can_be_ended(self, t):
        shown = t.press("ann", self.hit(t.duel()).reply.public[-1].buttons[-1])
        t.tap("ann", shown, "Spend nothing")
        assert t.state["waiting"] == []
        for line in ("gm: /init end", "gm: /init start system:sr2", "ann: /init join"):
            t(line)
        own = t.tap("ann", t.pinned, "My fighter")
        assert "When hit from now on: spend nothing" in own.private
        t.tap("ann", own, "Ask")
        assert t.fight.owned_by(2)[0].standing is None

    def test_standing_full_defence(self, t):
        t("gm: /init start system:sr4")
        t("ann: /init join")
        t("gm: /init add name:Guard")
        t('ann: /init set who:Ann field:standing value:"full defence"')
        t.dice.queue.append(5)
        assert "full defence" in t("gm: /attack as:Guard target:Ann").public
        assert t.state["waiting"] == []

    def test_resolve_all_is_the_gms_and_spares_later_hits(self, t):
        self.hit(t.duel("body 20, armor 9/9"), times=2)
        screen = t.tap("gm", t.pinned, "GM screen")
        self.hit(t)
        with pytest.raises(NotAllowed):
            t.tap("ann", screen, "Resolve all")
        t.tap("gm", screen, "Resolve all")
        assert t.state["waiting"] == ["Razor"]
        t("gm: /soak as:all")
        assert t.state["waiting"] == []

    def test_away_is_a_button(self, t):
        self.hit(t.duel())
        t.tap("ann", t.tap("ann", t.pinned, "My fighter"), "I am away")
        assert (t.state["waiting"], t.current) == ([], "Tank")


class TestJoining:
    @pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)
    def test_from_the_tracker(self, t, game):
        last = [stock.name for stock in game.stock if stock.player][-1]
        t(f"gm: /init start system:{game.key}")
        before = t.pinned
        t.tap("ann", before, "Join")
        t.tap("bob", before, last)
        with pytest.raises(NotAllowed):
            t.tap("ann", before, "Roll initiative")
        t.tap("gm", before, "Roll initiative")
        with pytest.raises(RuleError, match="already rolled"):
            t.tap("gm", before, "Roll initiative")
        t.tap("cy", t.tap("cy", t.pinned, "Join"), last)
        assert [f.name for f in t.fight.fighters.values() if not f.companion] == [
            "Ann",
            last,
            f"{last} 2",
        ]


class TestTheScreen:
    def test_it_holds_every_number_for_the_gm_alone(self, t):
        t.duel(tank="armor 7/6")
        t("gm: /init add name:Sniper stats:'body 11' hidden:true")
        t("gm: /damage target:Tank amount:4")
        screen = t.tap("gm", t.pinned, "GM screen")
        assert screen.public == ""
        for words in ("Armor 7/6", "Physical 4", "Bod 11", "Sniper · unhurt · hidden", "15/15"):
            assert words in screen.private
        with pytest.raises(NotAllowed):
            t.tap("ann", t.pinned, "GM screen")
        revealed = t.tap("gm", screen, "Sniper")
        assert ("Sniper is revealed" in revealed.public, "hidden" in revealed.private) == (
            True,
            False,
        )
        assert "Cop joins" in t.tap("gm", screen, "Cop").public

    def test_a_crowd_is_paged(self, t):
        t.duel()("gm: /init add name:Guard count:12")
        seen, screen = set(), t.tap("gm", t.pinned, "GM screen")
        for _ in range(3):
            seen |= {part.title.split(" · ")[0] for part in screen.reply.private[0].sections}
            screen = t.tap("gm", screen, "More fighters")
        assert seen == set(t.state["fighters"])
