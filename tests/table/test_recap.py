"""The recap, the chart and the log count only the results that stand."""

import json
from collections import Counter

import pytest

from engine.core import commands, timeline
from engine.core.errors import RuleError
from engine.store import log
from engine.systems import presets
from tests.harness import Table
from tests.more import every_button, reach
from tests.table.random_play import SEEDS, Play


def recap(t, who="ann"):
    return t.ask(who, "recap").private


def exported(t, kind, who="ann"):
    return t.ask(who, "export_log", kind).reply.files[0].data.decode()


def fates(t, who="ann"):
    [chapter] = json.loads(exported(t, "json", who))["chapters"]
    cards = (card for entry in chapter["entries"] for card in entry["cards"])
    return [(card["title"], card["fate"]) for card in cards if card["fate"] != "stands"]


def fix(t, said, **answers):
    return t.run("gm", commands.Fix(entry=reach(said, "Fix").ticket, answers=answers))


@pytest.fixture
def rerolled(t):
    """One success does Moderate, 3 boxes. Karma makes it five successes, and Deadly."""
    t.duel("karma 5")
    t("ann: /attack target:Tank", "1 1 1 1 2 5  1 1 1 1 2")
    t("ann: /spend what:reroll", "5 5 5 5 2")
    return t


def test_a_reroll_is_one_hit_and_one_roll(rerolled):
    assert "Razor: unhurt · landed 1 wound" in recap(rerolled)
    assert "Best roll: Razor, 5 successes on 6 dice" in recap(rerolled)
    assert "Worst" not in recap(rerolled)
    assert "dealt 10" in recap(rerolled, "gm")


def test_the_replaced_result_is_struck_through_everywhere(rerolled):
    t = rerolled
    [(title, fate)] = fates(t)
    assert (title.startswith("Razor"), fate) == (True, "replaced")
    assert f"- ~~**{title}**~~" in exported(t, "markdown")
    assert exported(t, "html").count(' replaced">') == 1
    for page in (t.ask("ann", "log").private, t.ask("ann", "search", "Razor").private):
        assert f"~~{title}~~" in page
        assert page.count("replaced this") == 1


def test_undoing_the_reroll_brings_the_first_result_back(rerolled):
    t = rerolled
    t("gm: /undo")
    t.restart()
    assert fates(t) == []
    assert "dealt 3" in recap(t, "gm")
    assert "Best roll: Razor, 1 success on 6 dice" in recap(t)


def test_the_chart_never_shows_a_wound_that_karma_took_back(t):
    t.duel("body 4, karma 5")
    t("gm: /attack as:Tank target:Razor", "5 5 2 2")
    t("ann: /soak pool:0", "1 1 1 2")
    assert t.boxes("Razor") == (6, 0)
    t("ann: /spend what:reroll", "6 6 6 6 5 5 5 5")
    assert t.boxes("Razor") == (1, 0)
    [chapter] = json.loads(exported(t, "json"))["chapters"]
    assert [left for _, left in chapter["health"][0]["points"]] == [1.0, 0.9]
    assert "took 1" in recap(t)
    assert len(fates(t)) == 1, "the attack's own card stands"


def test_a_fix_replaces_the_result_and_so_does_a_second(t):
    t.duel()
    said = t("ann: /attack target:Tank", "4 4 4 4 4 4  1 1 1 1 2")
    assert "Tank fell to Razor" in recap(t)
    fix(t, said, other="+1")
    assert "fell" not in recap(t)
    assert "landed" not in recap(t)
    assert "Worst roll: Razor, 0 successes" in recap(t)
    assert "Best" not in recap(t)
    fix(t, said, other="")
    assert "landed 1 wound" in recap(t)
    assert "Worst" not in recap(t)
    assert [fate for _, fate in fates(t)] == ["replaced", "replaced"]


def test_edge_replaces_an_sr4_attack(t):
    t("gm: /init start system:sr4")
    t('ann: /init join character:Razor stats:"agility 3, pistols 3, edge 2, weapon Ares Predator"')
    t("gm: /init add name:Guard")
    t("gm: /init roll")
    t.dice.queue.extend([5, 2, 2, 2, 2, 2, *[2] * 30])
    t("gm: /attack as:Razor target:Guard")
    t.dice.queue.clear()
    t.dice.queue.extend([5] * 5)
    t("ann: /spend what:reroll")
    assert "landed 1 wound" in recap(t)
    assert "Worst" not in recap(t)
    assert [fate for _, fate in fates(t)] == ["replaced"]


def test_a_perfect_roll_is_never_the_worst_nor_a_failure_the_best(t):
    t.duel("stealth 2")
    t("ann: /roll what:stealth tn:4", "1 2")
    assert "Best" not in recap(t)
    t("gm: /init end")
    t.duel("stealth 2")
    t("ann: /roll what:stealth tn:4", "5 5")
    t("ann: /roll what:firearms tn:4", "5 5 5 1 1 1")
    assert "Best roll: Razor, 3 successes on 6 dice" in recap(t)
    assert "Worst" not in recap(t)


def test_a_low_d20_that_fails_is_not_the_best(t):
    t("gm: /init start system:mutant")
    t('ann: /init join character:Razor stats:"handguns 15, melee 3"')
    t("ann: /roll what:melee", "4")
    t("ann: /roll what:handguns", "12")
    assert "Best roll: Razor, 12" in recap(t)
    assert "Worst roll: Razor, 4" in recap(t)


def test_genesys_counts_hits_and_a_critical_is_no_further_one(t):
    t("gm: /init start system:genesys")
    gun = "weapon Gun (ranged light, damage 6, crit 1, long)"
    t(f'ann: /init join character:Razor stats:"agility 2, {gun}"')
    t('gm: /init add name:Thug count:3 group:true stats:"minion, soak 2, wounds 9"')
    t("gm: /init roll")
    t("gm: /attack as:Razor target:Thug range:short", "7 7 1")
    t("ann: /spend what:critical")
    assert "landed 1 hit" in recap(t)


def test_an_open_table_does_not_reach_back(t):
    t("gm: /init start system:sr2")
    t("ann: /init join")
    t("gm: /init add name:Zorblax stats:Guard hidden:true")
    t("gm: /init add name:Guard")
    t("gm: /damage target:Zorblax,Guard amount:3")
    t("gm: /campaign rules rule:open_table value:on")
    told = t("gm: /init end").public.partition("Recap")[2] + recap(t)
    assert "Zorblax" not in told
    assert "took" not in told
    assert "took 3" in recap(t, "gm")


def test_harm_to_a_hidden_fighter_brings_the_table_no_recap(t):
    t("gm: /init start system:sr2")
    t("gm: /init add name:Zorblax stats:Guard hidden:true")
    t("gm: /damage target:Zorblax amount:3")
    assert "Recap" not in t("gm: /init end").public


@pytest.mark.parametrize("system", presets())
def test_a_round_in_which_nobody_acted_is_not_counted(t, system):
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    t("gm: /init roll")
    t("gm: /pass to:turn")
    assert t.state["round"] == 2
    assert " ends after 1 " in t("gm: /init end").public


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", presets())
def test_the_recap_agrees_with_the_monitors(tmp_path, system, seed):
    """Without healing, what each fighter took is what their monitor shows."""
    t = Table(tmp_path / "play.db", seed)
    play = Play(t, system, seed, rulings=False)
    pick, fixable, reworked = play.random.choice, [], 0
    for _ in range(150):
        fighters = list(t.fight.fighters.values())
        actor, target = (each.name for each in play.random.sample(fighters, 2))
        attack = commands.Attack(actor=actor, target=target)
        spends = [commands.Spend(what="reroll", actor=each.name) for each in fighters]
        fixes = [commands.Fix(entry=e, answers={"other": pick(["+2", "-2"])}) for e in fixable[-2:]]
        moves = [attack, attack, commands.Soak(), commands.Pass(), *spends, *fixes]
        for points in ("karma pool", "edge"):
            moves.append(commands.SetField(who=actor, field=points, value="6"))
        try:
            said = t.run("gm", command := pick([*moves, commands.Undo()][: len(moves) + seed % 2]))
        except RuleError:
            continue
        fixable += [reach(said, "Fix").ticket] if "Fix" in every_button(said) else []
        reworked += isinstance(command, commands.Spend | commands.Fix)
        taken, last = Counter(), {}
        for trace in t.wait(log.traces(t.engine._database.reads, t.fight.id)):
            for mark in trace.marks:
                taken[mark.who.id] += mark.taken
                last[mark.who.id] = mark
        for i, fighter in t.fight.fighters.items():
            if play.game.key == "genesys":  # Strain comes back with rest and advantage.
                assert taken[i] >= fighter.harm
            else:
                assert taken[i] == fighter.harm
            assert last[i].status == fighter.status
        if len(t.fight.fighters) < 2:
            break
    assert exported(t, "html")
    t.close()
    assert reworked or play.game.key == "mutant"


def test_a_long_fight_is_summed_up_page_by_page_as_it_is_whole(t, monkeypatch):
    monkeypatch.setattr(timeline, "_STILL_OPEN", 3)
    monkeypatch.setattr(log, "PAGE", 2)
    t.duel("karma 20")
    for _ in range(7):
        t("gm: /attack as:Razor target:Tank", "1 1 1 1 2 5  1 1 1 1 2")
        t("ann: /spend what:reroll", "5 5 2 2 2")
        t("gm: /heal target:Tank")
        t("gm: /pass to:turn")
    [chapter] = json.loads(exported(t, "json", "gm"))["chapters"]
    assert "Razor: unhurt · dealt 42" in chapter["recap"]["lines"], "seven Serious wounds"
    assert len(fates(t)) == 7
