"""The table cannot tell that an idle hidden fighter is there, or learn a hidden name."""

from contextlib import closing
from random import Random

import pytest

from engine.core.errors import RuleError
from engine.systems import game_of
from tests.genesys.conftest import GUN, Genesys
from tests.harness import text

GAME = game_of("genesys")
LINES = (
    *["gm: /pass"] * 5,
    "ann: /pass",
    "bob: /pass",
    "ann: /action name:claim",
    "ann: /action name:cover",
    "ann: /action name:disengage",
    "bob: /action name:move",
    'ann: /attack target:{} mods:"3 advantage, success"',
    'gm: /attack as:{} target:Kara mods:"4 threat"',
    'ann: /spend what:"boost next ally"',
    "ann: /spend what:boost",
    'ann: /spend what:"story point"',
    "gm: /action name:claim as:{}",
    "gm: /pass to:{}",
    "gm: /pass to:turn",
    "gm: /init set who:{} field:wounds value:20",
    "gm: /heal target:{}",
    "gm: /init set who:{} field:critical value:6",
    "gm: /init set who:{} field:critical value:131",
    "gm: /init remove who:{}",
)


def set_up(t, scores, hidden):
    t("gm: /init start system:genesys")
    t(f'ann: /init join character:Kara stats:"{GUN}"')
    if "Brand" in scores:
        t(f'bob: /init join character:Brand stats:"{GUN}"')
    for name in sorted(scores.keys() - {"Kara", "Brand"}):
        t(f'gm: /init add name:{name} stats:"rival, {GUN}"')
    for name, (side, _) in hidden.items():
        t(f'gm: /init add name:{name} stats:"rival, {GUN}" hidden:true side:{side}')
    for name, score in (scores | {name: score for name, (_, score) in hidden.items()}).items():
        t(f"gm: /init set who:{name} field:initiative value:{score}")
    return t


def only_hidden_up(t):
    up = GAME.up(t.fight)
    return bool(up) and all(fighter.hidden for fighter in up)


def seen(t, line):
    """Play a line, and return what a player reads of it. Each hidden turn is passed."""
    t.dice.queue.extend([1] * 100)
    try:
        # With every initiative set by the GM, no dice fall to explain that button.
        said = t(line).public.replace("\n(Details)", "")
    except RuleError as refusal:
        said = None if line.startswith("gm") else str(refusal)
    while only_hidden_up(t):
        assert "▶️ Someone\n" in t.tracker
        said = ...
        t("gm: /pass")
    t.dice.queue.clear()
    return said


def looks(t):
    fight = t.fight
    card = GAME.turn_card(fight, fight.view())
    return t.tracker, text([card]), GAME.progress(fight, fight.view())


@pytest.mark.parametrize("seed", range(8))
def test_a_fight_looks_the_same_with_idle_hidden_fighters(t, tmp_path, seed):
    random = Random(seed)
    names = ["Kara", "Thug", *random.sample(["Brand", "Boss", "Ogre"], random.randint(0, 3))]
    scores = {name: random.randint(0, 4) for name in names}
    hidden = {
        name: (random.choice(["enemy", "enemy", "ally"]), random.randint(0, 5))
        for name in ("Viper", "Zzyzx")[: random.randint(1, 2)]
    }
    with closing(Genesys(tmp_path / "plain.db")) as plain:
        set_up(t, scores, hidden)
        set_up(plain, scores, {})
        lines = [random.choice(LINES).format(random.choice(names[1:])) for _ in range(50)]
        for n, line in enumerate(["gm: /init roll", *lines]):
            if n == 30 and seed % 2:
                t("gm: /init remove who:Viper")
            said, expected = seen(t, line), seen(plain, line)
            assert said is ... or said == expected, line
            assert looks(t) == looks(plain), line


@pytest.fixture
def ambush(t):
    """Viper's slot comes first, then Kara's, then Thug's."""
    return set_up(t, {"Kara": 2, "Thug": 1}, {"Viper": ("enemy", 4)})


def test_a_hidden_fighters_slot_shows_no_number_and_names_nobody(ambush):
    said = ambush("gm: /init roll").public
    assert "Someone is up" in said
    assert "4✓" not in said + ambush.tracker
    ambush.refused("ann: /pass", "Up now: Someone.")
    ambush.refused("ann: /action name:aim", "someone else is up")
    ambush.refused('gm: /spend what:"story point"', "spent on nothing")


def test_the_gm_can_give_a_hidden_fighters_slot_to_another(ambush):
    ambush("gm: /init roll")
    ambush("gm: /action name:aim as:Thug")
    assert "▶️ NPC slot: Thug\nThen PC\n▫️ Kara" in ambush.tracker
    order = []
    while ambush.state["round"] == 1:
        order.append(ambush.current)
        ambush("gm: /pass")
    assert order == ["Thug", "Kara", "Viper"]


def test_a_hidden_npc_can_take_an_untouched_slot_and_nobody_bleeds_twice(t):
    set_up(t, {"Kara": 2, "Thug": 3}, {"Viper": ("enemy", 1)})
    t("gm: /init set who:Thug field:critical value:131")
    t("gm: /init roll")
    t("gm: /action name:aim as:Viper")
    order = []
    for _ in range(2):
        order.append(t.current)
        t("gm: /pass")
    assert ([*order, t.current], t.harm("Thug")) == (["Viper", "Kara", "Thug"], (2, 0))


@pytest.mark.parametrize("passes", range(3))
@pytest.mark.parametrize(("who", "hidden"), [("Viper", "false"), ("Thug", "true")])
def test_hiding_or_revealing_in_mid_round_costs_nobody_a_turn(ambush, passes, who, hidden):
    ambush("gm: /init roll")
    order = []
    while ambush.state["round"] == 1:
        if len(order) == passes:
            ambush(f"gm: /init set who:{who} field:hidden value:{hidden}")
        order.append(GAME.up(ambush.fight)[0].name)
        if not ambush.fight.turn.active:
            ambush(f"gm: /action name:claim as:{order[-1]}")
        ambush("gm: /pass")
    assert sorted(order) == ["Kara", "Thug", "Viper"]


@pytest.mark.parametrize("down", [False, True])
@pytest.mark.stored
def test_a_players_purchase_never_picks_a_hidden_target(t, down):
    t.duel()("gm: /init add name:Zzyzx stats:rival hidden:true side:ally")
    said = t('gm: /attack as:Thug target:Zzyzx mods:"2 threat"', "1 1 1")
    assert "boost target" not in said.offered
    if down:
        t("gm: /damage target:Zzyzx amount:50")
    assert t.refused("ann: /spend what:boost") == (
        "That check has no target here. Name one with `target`."
    )
    assert "boost target" not in str(t.ask("ann", "suggest", "spend", "what", "", {}))
    t("ann: /spend what:boost target:Kara")


@pytest.mark.parametrize(
    "line",
    [
        '/action name:incidental target:"waves to Zzyzx"',
        '/action name:manoeuvre target:"waves to Zzyzx"',
        '/action name:"skill check" target:"looks for Zzyzx"',
        '/action name:aim target:"the hand of Zzyzx"',
        '/action name:"aim at location" target:Zzyzx',
        '/spend what:"1 advantage: Zzyzx slips by"',
        '/spend what:"spot a detail: Zzyzx slips by"',
        '/spend what:"hamper: Zzyzx trips him"',
        '/spend what:"story point: Zzyzx slips by"',
    ],
)
def test_a_gms_words_do_not_name_the_hidden(t, line):
    t.duel()("gm: /init add name:Zzyzx stats:rival hidden:true")
    t.shoot("3 advantage")
    t("gm: /pass")
    said = t(f"gm: {line}")
    assert ("Someone" in said.public, "Zzyzx" in said.public) == (True, False)
    assert said.reply.discreet


@pytest.mark.parametrize("what", ["story point", "setback"])
def test_a_spend_on_a_hidden_fighter_does_not_show_that_one_is_there(t, what):
    t.duel()("gm: /init add name:Zzyzx stats:rival hidden:true")
    t.shoot("2 advantage")
    said = t(f'gm: /spend what:"{what}" target:Zzyzx')
    assert "Someone" not in said.public
    assert "Zzyzx" in said.private
