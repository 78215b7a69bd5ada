"""Odds against published figures, sums done by hand, and many real attacks."""

import asyncio
import threading
from collections import Counter
from fractions import Fraction as F
from math import comb, sqrt

import pytest

from bot.play.dice import ScriptedDice
from engine.core.commands import Attack, Roll
from engine.core.dice import Dice
from engine.core.errors import RuleError
from engine.core.odds import at_least, percent
from engine.core.step import Step
from engine.fight import steps
from engine.services.ui import odds
from engine.systems import game_of
from tests.harness import USERS, Said

TRIALS = 1500


def view(t, who="gm"):
    return t.fight.view(USERS[who], gm=who == "gm")


def of_roll(t, system, **options):
    t(f"gm: /init start system:{system}")
    return odds.of_roll(t.fight, view(t), Roll(**options))[0]


def asked(t, who, command):
    return Said(t.wait(t.engine.taps.odds(t.call(who), command)))


def pair(t, system, a, b, *rules):
    """Ann's A is up, against the NPC B."""
    t(f"gm: /init start system:{system}")
    for rule, value in rules:
        t(f"gm: /campaign rules rule:{rule} value:{value}")
    t(f'ann: /init join character:A stats:"{a}"')
    t(f'gm: /init add name:B stats:"{b}"')
    t("gm: /init roll")
    if not game_of(system).by_post(t.fight):
        t("gm: /pass to:A")


@pytest.mark.parametrize(
    ("pool", "name", "published"),
    [
        ("b", "Success", F(1, 3)),
        ("b", "Advantage", F(1, 2)),
        ("b", "Success with advantage", F(1, 6)),
        ("yr", "Success", F(25, 72)),
        ("ggpp", "Success", F(891, 2048)),
        ("yy", "Triumph", 1 - F(11, 12) ** 2),
        ("yyyppp", "Success with advantage", pytest.approx(0.115641, abs=1e-6)),
        ("yyyppp", "Success with Triumph", pytest.approx(0.154733, abs=1e-6)),
    ],
)
def test_genesys_pools(t, pool, name, published):
    assert of_roll(t, "genesys", what=pool).chances[name] == published


@pytest.mark.parametrize(
    ("tn", "one_die"),
    [(2, F(5, 6)), (4, F(1, 2)), (6, F(1, 6)), (7, F(1, 6)), (8, F(5, 36)), (14, F(5, 216))],
)
def test_the_rule_of_six(t, tn, one_die):
    assert of_roll(t, "sr2", what="5", tn=str(tn)).chances["A success"] == 1 - (1 - one_die) ** 5


def test_an_open_test_takes_the_highest_die(t):
    assert at_least(of_roll(t, "sr2", what="3", tn="open").count, 8) == 1 - F(31, 36) ** 3


def test_sr4_hits_and_glitches_are_binomial(t):
    def tail(p, least):
        return sum(comb(8, n) * p**n * (1 - p) ** (8 - n) for n in range(least, 9))

    chances = of_roll(t, "sr4", what="8", tn="3").chances
    assert chances == {"Success": tail(F(1, 3), 3), "Glitch": tail(F(1, 6), 4)}


def test_sr4_odds_read_a_threshold_as_the_roll_does(t):
    assert of_roll(t, "sr4", what="3", tn="+ 3").chances["Success"] == F(1, 27)


def test_edge_makes_a_die_worth_two_fifths_of_a_hit(t):
    pair(t, "sr4", "edge 3", "body 3")
    [found] = odds.of_roll(t.fight, view(t, "ann"), Roll(what="7", pool="1"))
    assert float(found.count.mean()) == pytest.approx(10 * 0.4, abs=1e-3)


@pytest.mark.parametrize(("skill", "chance"), [(14, F(14, 20)), (0, F(1, 20)), (25, F(19, 20))])
def test_a_d20_always_passes_on_1_and_fails_on_20(t, skill, chance):
    assert of_roll(t, "mutant", what=str(skill)).chances["Success"] == chance


def test_one_die_against_one_die_by_hand(t):
    """9M at TN 4 hits half the time. Body 1 at TN 9 cannot reach the two net to stage it."""
    pair(t, "sr2", "firearms 1, weapon Ares Predator", "body 1")
    [shot] = odds.of_attack(t.fight, view(t), Attack(target="B"))
    assert shot.outcomes == {"Miss": F(1, 2), "Moderate": F(1, 2)}


def test_what_each_pool_die_buys_by_hand(t):
    """One success of 6L, Body 1 at TN 6. It takes three successes, or two from the pool alone."""
    gun = "firearms 1, weapon Zip Gun (6L, SS, light pistol, ammo 1)"
    pair(t, "sr2", "body 1, combat pool 2", gun)
    t("gm: /attack as:B target:A", "4")
    ways = game_of("sr2").ways(t.fight, t.fight.decisions[0], view(t, "ann"))
    assert [way.outcomes.get("No damage", 0) for way in ways] == [0, 0, F(1, 36)]
    every = t.tap("ann", asked(t, "ann", Attack()), "All the odds").private
    assert "2 pool dice\n`▎" + "\xa0" * 7 + "` No damage 3%" in every


def played(fight, command, trials=TRIALS):
    """The real command, many times over from the same state."""
    game, source = game_of(fight.system), ScriptedDice(7)
    for _ in range(trials):
        step = Step(fight, Dice(source), USERS["gm"], gm=True)
        steps.carry_out(game, step, command)
        yield step


def agrees(predicted, seen):
    """Within four standard deviations, outcome by outcome."""
    assert sum(predicted.values()) == 1
    assert seen.keys() <= predicted.keys()
    for name, chance in predicted.items():
        spread = 4 * sqrt(TRIALS * chance * (1 - chance)) + 1
        assert abs(seen[name] - TRIALS * chance) <= spread, name


def named(step, name):
    return next(f for f in step.fight.fighters.values() if f.name == name)


SR2_LEVELS = {0: "Harmless", 1: "Light", 3: "Moderate", 6: "Serious", 10: "Deadly"}


def harmless_together(outcomes):
    merged = Counter()
    for name, chance in outcomes.items():
        merged[name if name in SR2_LEVELS.values() else "Harmless"] += chance
    return merged


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"weapon": "Uzi", "range": "medium", "pool": "3", "mods": "target walking"},
        {"weapon": "Katana", "pool": "1"},
    ],
)
def test_sr2_attacks_fall_as_predicted(t, options):
    pair(t, "sr2", "Street Samurai", "body 6, armor 6/4, unarmed combat 4")
    command = Attack(target="B", **options)
    [predicted] = odds.of_attack(t.fight, view(t), command)
    seen = Counter(SR2_LEVELS[named(step, "B").harm] for step in played(t.fight, command))
    agrees(harmless_together(predicted.outcomes), seen)


@pytest.mark.parametrize(("weapon", "dice"), [("Predator", "4 4 1"), ("Sword", "4 4 1")])
@pytest.mark.parametrize("n", [1, -1])
def test_sr2_answers_fall_as_predicted(t, weapon, dice, n):
    npc = "strength 6, firearms 3, armed combat 3, weapon Ares Predator, weapon Sword"
    pair(t, "sr2", "body 4, armor 5/3, combat pool 5, unarmed combat 3", npc)
    t(f"gm: /attack as:B target:A weapon:{weapon}", dice)
    way = game_of("sr2").ways(t.fight, t.fight.decisions[0], view(t))[n]
    seen = Counter(SR2_LEVELS[named(step, "A").harm] for step in played(t.fight, way.soak))
    agrees(harmless_together(way.outcomes), seen)


def sr4_outcome(fighter):
    if fighter.status != "up" or not fighter.harm:
        return "Dropped" if fighter.harm else "Miss"
    return f"{('1-2', '3-5', '6-8', '9+')[min(3, fighter.harm // 3)]} boxes"


@pytest.mark.parametrize(
    ("options", "rules"),
    [({}, ()), ({"pool": "1", "rounds": "2"}, ()), ({"mods": "cover"}, [("quick_npcs", "on")])],
)
def test_sr4_attacks_fall_as_predicted(t, options, rules):
    pair(t, "sr4", "Street Samurai", "body 4, reaction 5, armor 8/6", *rules)
    command = Attack(target="B", **options)
    [predicted] = odds.of_attack(t.fight, view(t), command)
    hurt = [named(step, "B") for step in played(t.fight, command)]
    agrees(predicted.outcomes, Counter(map(sr4_outcome, hurt)))
    physical = predicted.chances["Physical"]
    agrees({True: physical, False: 1 - physical}, Counter(f.boxes.physical > 0 for f in hurt))


@pytest.mark.parametrize("n", [0, 2, 4])
def test_sr4_answers_fall_as_predicted(t, n):
    npc = "agility 3, pistols 3, weapon Ares Predator IV"
    pair(t, "sr4", "body 3, reaction 3, dodge 3, edge 2, armor 8/6", npc)
    t("gm: /attack as:B target:A", "5 5 5 5 2 2")
    way = game_of("sr4").ways(t.fight, t.fight.decisions[0], view(t, "ann"))[n]
    agrees(way.outcomes, Counter(sr4_outcome(named(s, "A")) for s in played(t.fight, way.soak)))


def test_genesys_attacks_fall_as_predicted(t):
    pair(t, "genesys", "Soldier", "rival, soak 9, wounds 2, defence 0/1")
    command = Attack(target="B", range="medium", mods="aim")
    [predicted] = odds.of_attack(t.fight, view(t), command)

    def outcome(step):
        wounds, hit = named(step, "B").harm, named(step, "A").stance.balance.successes > 0
        names = {0: "No damage" if hit else "Miss", 1: "1 wound", 2: "2 wounds"}
        return names.get(wounds, "Dropped")

    agrees(predicted.outcomes, Counter(map(outcome, played(t.fight, command))))


@pytest.mark.parametrize("options", [{"mods": "aim"}, {"weapon": "Knife", "mods": "focus"}])
def test_mutant_attacks_fall_as_predicted(t, options):
    pair(t, "mutant", "Operative", "avoid 6, parry 8, av chest 4, bp chest 3", ("resolve", "live"))
    command = Attack(target="B", **options)
    predicted = dict(odds.of_attack(t.fight, view(t), command)[0].outcomes)
    predicted["Miss"] += predicted.pop("No damage")

    def outcome(target):
        return "Dropped" if target.status != "up" else "Wounded" if target.harm else "Miss"

    agrees(predicted, Counter(outcome(named(step, "B")) for step in played(t.fight, command)))


@pytest.mark.parametrize(
    ("system", "stock", "weak", "tough"),
    [
        ("sr2", "Street Samurai", "body 1", "body 9, armor 8/8, unarmed combat 6"),
        ("sr4", "Street Samurai", "body 1, reaction 1", "body 9, reaction 7, armor 12/9"),
        (
            "genesys",
            "Soldier",
            "rival, soak 1, wounds 3",
            "rival, soak 9, defence 2/2, adversary 2",
        ),
        ("mutant", "Operative", "avoid 1", "avoid 15, parry 15, av chest 9"),
    ],
)
def test_a_players_odds_are_the_same_against_any_npc(t, system, stock, weak, tough):
    pair(t, system, stock, weak)
    weapons = [c.value for c in t.ask("ann", "suggest", "odds", "weapon", "", {})]

    def told(who):
        return [asked(t, who, Attack(target="B", weapon=w, actor="A")).private for w in weapons]

    before = told("ann"), told("gm")
    t(f'gm: /init set who:B field:stats value:"{tough}"')
    assert weapons
    assert (told("ann") == before[0], told("gm") == before[1]) == (True, False)


def test_odds_are_private_roll_nothing_and_need_no_turn(t):
    t.duel()
    t("ann: /pass")
    t.dice.queue.extend([6] * 20)
    commits = t.commits()
    said = asked(t, "ann", Attack(target="Tank", times=2))
    assert (said.public, t.commits(), len(t.dice.queue)) == ("", commits, 20)
    assert "Hit 98%" in said.private, "six dice at TN 4"
    assert "recoil +1" in said.private


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (Attack(), "Name a `target`"),
        (Attack(target="Tank, Razor"), "one `target`"),
        (Attack(target="Razor", actor="Tank"), "Only a GM"),
        (Attack(target="Tank", pool="50"), "Combat Pool"),
        (Roll(what="200d100"), "at most"),
    ],
)
def test_bad_questions(t, command, words):
    with pytest.raises(RuleError, match=words):
        asked(t.duel(), "ann", command)


def test_only_what_is_sure_reads_as_sure():
    shown = [percent(F(n, 1000)) for n in (0, 1, 504, 999, 1000)]
    assert shown == ["0%", "<1%", "50%", ">99%", "100%"]


def test_the_largest_pool_holds_no_other_channel_up(t, monkeypatch):
    """The sums are made to wait until another channel's command has been stored."""
    t.duel()
    begun, stored, real = threading.Event(), threading.Event(), odds.of_roll

    def waiting(*args):
        begun.set()
        assert stored.wait(30)
        return real(*args)

    async def both():
        asking = asyncio.create_task(t.engine.taps.odds(t.call("gm"), Roll(what="200", vs="200")))
        await asyncio.to_thread(begun.wait, 30)
        await t.engine.run(t.call("bob", channel=7, home=7), Roll(what="3"))
        stored.set()
        return Said(await asking)

    monkeypatch.setattr(odds, "of_roll", waiting)
    said = t.wait(both())
    assert "Win 48%" in said.private
    assert "Tie 4%" in t.tap("gm", said, "All the odds").private, "a tie is C(400, 200) / 2^400"
