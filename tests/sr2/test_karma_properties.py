"""What holds for Karma on every kind of roll, whatever the dice."""

import random
from contextlib import closing

import pytest

from engine.core.errors import RuleError
from engine.systems.sr2.exchange import team_karma
from tests.harness import Table
from tests.table.random_play import SEEDS

RAZOR = (
    "body 6, willpower 4, unarmed combat 4, biotech 3, stealth 4, throwing weapons 3, centering 2, "
    "karma 30, armor 3/2, spell Mana Bolt 4, spell Manaball 5, spell Heal 4, "
    "spell Fireball 4, spell Armor 3 (sustained, +2 M), "
    "weapon AK-97 Carbine, weapon Offensive grenade"
)
TANK = (
    "strength 8, willpower 2, unarmed combat 4, armor 4/3, spell Mana Bolt 4, "
    "weapon Offensive grenade"
)
HURT = "gm: /damage target:Tank amount:{}"
ATTACK = "ann: /attack target:Tank"
STRUCK = "gm: /attack as:Tank target:Razor weapon:"
CAST = "ann: /cast drain_pool:0 spell:"
AID = "ann: /heal target:Tank method:'first aid'"

# Each kind's lines, and the roll that Razor then spends on.
ROLLS = {
    "shot": ([f"{ATTACK} range:long pool:2"], "attack"),
    "burst": ([f"{ATTACK} mode:BF"], "attack"),
    "walking fire": (["ann: /attack target:Cop,Tank mode:FA mods:tripod"], "attack"),
    "shot that waits": (["gm: /campaign rules rule:npc_soak value:ask", ATTACK], "attack"),
    "melee attack": ([f"{ATTACK} weapon:unarmed"], "attack"),
    "counterblow": ([f"{ATTACK} weapon:unarmed mods:+2"], "resistance"),
    "melee defence": ([f"{STRUCK}unarmed", "ann: /soak pool:1"], "defence"),
    "full defence": ([f"{STRUCK}unarmed", "ann: /soak mods:'full defence' pool:2"], "defence"),
    "blow": ([f"{STRUCK}unarmed", "ann: /soak mods:+2"], "resistance"),
    "resistance": ([f"{STRUCK}predator mods:-2", "ann: /soak pool:2"], "resistance"),
    "blast": (
        [f"{STRUCK}grenade", "gm: /action name:blast target:Razor@2", "ann: /soak"],
        "resistance",
    ),
    "spell resistance": (["gm: /cast as:Tank spell:mana target:Razor", "ann: /soak"], "resistance"),
    "spell": ([f"{CAST}'mana bolt' target:Tank mods:+3"], "spell"),
    "area spell": ([f"{CAST}manaball target:Tank,Cop,Sage"], "spell"),
    "area spell, drain waiting": (["ann: /cast spell:manaball target:Tank,Cop,Sage"], "spell"),
    "sustained spell": ([f"{CAST}armor"], "spell"),
    "heal": ([HURT.format(6), f"{CAST}heal target:Tank"], "spell"),
    "drain": (
        [f"{CAST}fireball target:Tank"],
        "drain",
    ),
    "drain that waited": (["ann: /cast spell:fireball target:Tank", "ann: /soak pool:1"], "drain"),
    "centering": (["gm: /damage target:Razor amount:3", f"{CAST}armor"], "centering"),
    "first aid": ([HURT.format(6), AID], ""),
    "stabilising": ([HURT.format(10), AID], ""),
    "grenade": ([f"{ATTACK} weapon:grenade"], "attack"),
    "plain roll": (["ann: /roll what:stealth tn:8"], ""),
    "opposed roll": (["ann: /roll what:stealth vs:'Tank perception'"], ""),
    "opposing roll": (["gm: /roll as:Tank what:stealth vs:'Razor perception'"], ""),
}
HEALING = ("heal", "first aid", "stabilising")
USES = ("reroll", "extra die", "buy success", "cancel disaster", "team reroll")
MOVING_ON = (
    "gm: /init remove who:Tank",
    "gm: /heal target:Tank amount:all",
    "gm: /heal target:Razor amount:all",
    "gm: /damage target:Tank amount:30",
    "gm: /damage target:Razor amount:1",
    "gm: /action name:knockdown target:Tank",
    "gm: /action name:blast target:nobody",
    "gm: /soak as:all",
    "gm: /pass to:turn",
    "gm: /init end",
)


def attempt(t, line):
    """Play a line. A refusal gives None, and must have written nothing."""
    before = t.commits()
    try:
        return t(line)
    except RuleError:
        assert t.commits() == before
        return None


def rounds(tmp_path, kind, seed, count):
    """Yield the same fight `count` times, each just after a new roll of that kind."""
    with closing(Table(tmp_path / "test.db", f"{kind} {seed}")) as t:
        t.duel(RAZOR, "", ("sr2", "sr2-book")[seed % 2])
        t(f"gm: /init set who:Tank field:stats value:'{TANK}'")
        t("gm: /init add name:Cop stats:'willpower 4'", "1")
        t("gm: /init add name:Sage stats:'willpower 7'", "1")
        for _ in range(count):
            played = [line for line in ROLLS[kind][0] if attempt(t, line)]
            t.steps = sum("/campaign" not in line for line in played)
            yield t
            t(f"gm: /undo steps:{t.steps}")


def razor(fight):
    return next(fighter for fighter in fight.fighters.values() if fighter.name == "Razor")


def karma(fight):
    return razor(fight).karma + team_karma(fight)


def roll_of(fight, role):
    me = razor(fight)
    own = (
        test
        for name, test in me.stance.exchange.tests.items()
        if name.startswith(f"{me.id} {role}")
    )
    return list(own)[-1]


def standing(fight, kind):
    """Return numbers of which Razor would want none to fall."""
    me, sign = razor(fight), -1 if kind in HEALING else 1
    others = [fighter for fighter in fight.fighters.values() if fighter.id != me.id]
    waiting = (d.payload for d in fight.decisions if d.payload.attacker == me.who)
    return [
        -me.monitor.physical,
        -me.monitor.stun,
        me.pool,
        len(me.stance.sustained),
        sum(hit.successes for hit in waiting),
        *(sign * fighter.harm for fighter in others),
        *(fighter.monitor.stable for fighter in others),
    ]


def spend(t, kind, use):
    """Spend, and check that it was refused for nothing, or paid for and had its effect."""
    role, before = ROLLS[kind][1], t.fight
    if not attempt(t, f"ann: /spend what:'{use} {role}'"):
        return False
    t.steps += 1
    after = t.fight
    old, new = roll_of(before, role), roll_of(after, role)
    assert karma(before) - karma(after) == (old.rerolls + 1 if "reroll" in use else 1)
    assert new.rerolls + new.extra + new.bought + (old.disaster > new.disaster) > (
        old.rerolls + old.extra + old.bought
    )
    assert all(new.against(tn) >= old.against(tn) for tn in range(old.tn, 13))
    assert new.disaster <= old.disaster
    assert all(a >= b for a, b in zip(standing(after, kind), standing(before, kind), strict=True))
    return True


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ROLLS)
def test_karma_never_leaves_the_spender_worse_off(tmp_path, kind, seed):
    rng = random.Random(seed)
    rerolls = 0
    for t in rounds(tmp_path, kind, seed, 100):
        rerolls += spend(t, kind, "reroll")
        for use in rng.sample(USES, 2):
            spend(t, kind, use)
        if rerolls == 4:
            return
    pytest.fail("Karma was hardly ever taken for this kind of roll")


@pytest.mark.parametrize("kind", ROLLS)
def test_a_spend_is_refused_once_the_gm_has_changed_anyone_in_the_roll(tmp_path, kind):
    for line, t in zip(MOVING_ON, rounds(tmp_path, kind, 0, len(MOVING_ON)), strict=False):
        before = t.fight
        exchange = razor(before).stance.exchange
        if not attempt(t, line):
            continue
        if line == "gm: /init end":
            t.refused("ann: /spend what:reroll")
            return
        t.steps += 1
        after = t.fight
        in_it = {int(name.split()[0]) for name in exchange.tests} if exchange else set()
        in_it |= {victim for victim, _ in exchange.hits} if exchange else set()
        changed = any(
            i not in after.fighters or after.fighters[i].monitor != before.fighters[i].monitor
            for i in in_it
        )
        if changed and line != "gm: /soak as:all":
            t.refused(f"ann: /spend what:'reroll {ROLLS[kind][1]}'", "still open")
        else:
            spend(t, kind, "reroll")
