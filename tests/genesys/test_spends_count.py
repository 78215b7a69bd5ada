"""Every spend has its effect, or is refused with nothing spent."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from engine.core.commands import Spend
from engine.core.errors import RuleError
from engine.systems.genesys import spending, story
from engine.systems.genesys.state import Effect

POINT = 'gm: /spend what:"story point"'
NARRATED = ("spot a detail", "decisive deed", "foe gains an edge")
NAMES = ("Kara", "Brand", "Mob", "Boss")
GUN = (
    "weapon Gun (ranged light, damage 7, crit 2, long, auto-fire, linked 1, blast 9, burn 1, "
    "concussive 1, disorient 1, ensnare 1, knockdown, stun 1, sunder, guided 2)"
)
UPSETS = (
    "gm: /pass",
    "gm: /pass to:{}",
    "gm: /damage target:{} amount:12",
    "gm: /heal target:{} amount:everything",
    "gm: /init set who:{} field:dead value:true",
    "gm: /init set who:{} field:critical value:66",
    "gm: /init set who:{} field:effects value:none",
    "gm: /action name:cover as:{}",
    "gm: /roll what:cool as:{}",
)


def symbols(fight):
    balances = (f.stance.balance for f in fight.fighters.values())
    return sum((Counter(balance.symbols) for balance in balances if balance), Counter())


def stakes(fight):
    return sum(len(story.staked(fighter)) for fighter in fight.fighters.values())


def standing(fight):
    """Return all that a purchase can change, leaving out its price and the note of it."""
    found = {"boosts": fight.turn.boosts}
    for fighter in fight.fighters.values():
        stance = fighter.stance
        effects = sorted(stance.effects, key=repr)
        found[fighter.id] = fighter.condition, stance.but(balance=None, effects=effects)
    return found


def hits(fight):
    return [f.stance.balance.hits for f in fight.fighters.values() if f.stance.balance]


def stir(t, random):
    """Change the fight, and leave someone a check that is rich in symbols."""
    attacker, target = random.sample(NAMES, 2)
    mods = (
        f"{random.choice(['3 success', '3 failure'])}, 40 {random.choice(['advantage', 'threat'])}"
    )
    for line in (
        random.choice(UPSETS).format(random.choice(NAMES)),
        f'gm: /attack as:{attacker} target:{target} mode:auto-fire mods:"{mods}"',
        random.choice(UPSETS).format(random.choice(NAMES)),
    ):
        with suppress(RuleError):
            t(line)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.stored
def test_a_spend_has_its_effect_or_is_refused_with_nothing_spent(t, seed):
    random, bought = Random(seed), Counter()
    sheet = (
        f"agility 9, ranged light 9, wounds 60, strain 60, adversary 6, defence {seed % 5}, {GUN}"
    )
    t("gm: /init start system:genesys")
    t(f'ann: /init join character:Kara stats:"{sheet}"')
    t(f'bob: /init join character:Brand stats:"{sheet}"')
    t(f'gm: /init add name:Mob count:3 stats:"minion, {sheet}, wounds 9"')
    t(f'gm: /init add name:Boss stats:"nemesis, {sheet}"')
    t("gm: /init roll")
    names = [purchase.name for purchase in spending.PURCHASES] + ["story point"] * 4
    for _ in range(10):
        stir(t, random)
        for what in random.sample(names, len(names)):
            who, target = random.choice(["gm", "gm", "ann"]), random.choice([None] * 9 + [*NAMES])
            # The second of two in a row is the likeliest to add nothing.
            for _ in range(2):
                bought[what] += spend(t, who, Spend(what=what, target=target))
    assert len(+bought) > 12, "the fight was too poor to show much"


def spend(t, who, command):
    before, commits = t.fight, t.commits()
    try:
        t.run(who, command)
    except RuleError:
        assert t.commits() == commits
        return False
    after = t.fight
    assert sum(story.points(after)) + stakes(after) == sum(story.points(before)) + stakes(before)
    if command.what == "story point":
        [holder] = (f for f in after.fighters.values() if f != before.fighters[f.id])
        assert (stakes(after), holder.status) == (stakes(before) + 1, "up")
    elif command.what != "repeat attack":
        assert symbols(after).total() < symbols(before).total()
        more_hits = sum(map(len, hits(after))) > sum(map(len, hits(before)))
        told = command.what in (*NARRATED, "hamper")
        assert told or more_hits or standing(after) != standing(before), command
    return True


@pytest.mark.stored
def test_a_story_point_is_kept_while_a_slot_is_open(t):
    t.two_a_side(("Thug", "Kara", "Brand", "Boss"))
    t.refused(POINT, "spent on nothing", "`target`")
    t(f"{POINT} target:Boss")
    assert t.pool("gm: /attack as:Boss target:Kara") == "ygp"


@pytest.mark.stored
def test_a_story_point_is_kept_before_initiative_and_between_fights(t):
    t("gm: /init start system:genesys")
    t("ann: /init join character:Kara stats:cool")
    t.refused(POINT, "spent on nothing")
    t("gm: /init end")
    t.refused('ann: /spend what:"story point"', "`pool:1`")


def test_a_story_point_goes_to_the_member_of_a_group_who_has_yet_to_act(t):
    t("gm: /init start system:genesys")
    t("gm: /init add name:Enforcer count:2 group:true")
    t("gm: /init roll")
    t('gm: /action name:"skill check" as:"Enforcer 1"')
    t(POINT)
    assert t.fighter("Enforcer 2").stance.effects == (Effect(name="Story Point", amount=1),)


@pytest.mark.parametrize(
    "line", ["gm: /init remove who:Thug", "gm: /init set who:Thug field:effects value:none"]
)
def test_a_story_point_whose_check_never_comes_goes_back(t, line):
    t.duel()(f"{POINT} target:Thug")
    assert "unused Story Point goes back" in t(line).public
    assert t.story == (1, 1)


@pytest.mark.parametrize("what", ["story point", "hamper", "setback"])
def test_words_beside_a_target_are_told(t, what):
    t.duel().shoot("3 advantage")
    assert (
        "sand in the eyes" in t(f'ann: /spend what:"{what}: sand in the eyes" target:Thug').public
    )


@pytest.mark.parametrize(
    ("kara", "before", "what", "why"),
    [
        ("", None, "boost next ally", "no ally standing"),
        ("", None, "ranged defence x2", "already has"),
        ("defence 4", None, "melee defence", "the most defence"),
        ("", "gm: /init set who:Kara field:critical value:66", "boost", "no boost dice"),
        ("", "gm: /init set who:Thug field:wounds value:13", "story point", "makes no check"),
    ],
)
def test_a_purchase_that_adds_nothing_is_refused(t, kara, before, what, why):
    t.duel(kara).shoot("6 advantage")
    if before:
        t(before)
    target = "target:Thug" if what == "story point" else ""
    t.refused(f'ann: /spend what:"{what}" {target}', why)
