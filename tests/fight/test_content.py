"""A campaign's own modifiers count wherever the packaged ones do."""

from dataclasses import replace

import pytest

from engine.core.commands import Attack
from engine.core.content import PACKAGED
from engine.core.game import Typing
from engine.systems import game_of
from engine.systems.genesys import dice as genesys_dice
from engine.systems.genesys.modifiers import SURROUNDINGS
from engine.systems.sr2 import dice as sr2_dice
from engine.systems.sr2.damage import DamageCode
from engine.systems.sr2.modifiers import MODIFIERS, Row, Visibility
from engine.systems.sr4 import dice as sr4_dice
from engine.systems.sr4 import modifiers as sr4
from tests.arena import Arena

SANDSTORM = {
    "sr2": (
        MODIFIERS,
        Visibility(name="sandstorm", normal=3, low_light=(3, 3), thermographic=(3, 3)),
    ),
    "sr4": (sr4.VISIBILITY, sr4.Visibility(dice=(-3, -3, -3))),
    "genesys": (SURROUNDINGS, 3),
}


def begun(system, table, rows):
    t = Arena()
    t(f"gm: /init start system:{system}")
    t("ann: /init join")
    t(f"gm: /init add name:Foe stats:'{game_of(system).stock[0].name}'")
    t("gm: /init roll")
    t.fight = replace(t.fight, content=PACKAGED.with_rows(table, rows))
    return t


def hindrance(t, system, name):
    """Return by how much that modifier made the last attack harder."""
    if system == "genesys":
        return t.told(genesys_dice.Check)[0].pool.dice.count("setback")
    if system == "sr2":
        return sum(each.value for each in t.told(sr2_dice.Test)[0].terms if each.label == name)
    return -sum(each.dice for each in t.told(sr4_dice.Roll)[0].terms if each.label == name)


@pytest.mark.parametrize("system", SANDSTORM)
@pytest.mark.parametrize("as_effect", [False, True])
def test_a_new_modifier_counts_when_typed_and_as_an_effect(system, as_effect):
    table, row = SANDSTORM[system]
    t = begun(system, table, {"sandstorm": row})
    if as_effect:
        t("gm: /effect add name:sandstorm")
    t(f"gm: /attack as:Ann target:Foe {'' if as_effect else 'mods:sandstorm'}")
    assert hindrance(t, system, "sandstorm") == 3


@pytest.mark.parametrize("system", SANDSTORM)
def test_it_is_suggested_and_on_the_panel_but_only_in_its_own_fight(system):
    table, row = SANDSTORM[system]
    t, game = begun(system, table, {"sandstorm": row}), game_of(system)
    ann = t.fighter("Ann")
    typing = Typing(t.fight, t.fight.view(), "attack", "mods", {}, ann)
    mods = next(each for each in game.dials(t.fight, ann, None, Attack()) if each.name == "mods")
    assert "sandstorm" in {c.value for c in game.choices(typing)} & {p.label for p in mods.picks}
    t.fight = replace(t.fight, content=PACKAGED)
    t.refused("gm: /attack as:Ann target:Foe mods:sandstorm", "sandstorm")


@pytest.mark.parametrize(
    ("system", "table", "name", "row"),
    [
        ("sr2", MODIFIERS, "partial cover", Row(name="partial cover", kind="situation", value=3)),
        ("sr4", sr4.SITUATIONS, "cover", sr4.Situation(dice=-3)),
        ("genesys", SURROUNDINGS, "mist", 3),
    ],
)
def test_a_row_of_the_same_name_replaces_the_packaged_one(system, table, name, row):
    t = begun(system, table, {name: row})
    t(f"gm: /attack as:Ann target:Foe mods:'{name}'")
    assert hindrance(t, system, name) == 3


def test_what_ammunition_does_is_in_its_row():
    rubber = Row(name="rubber", kind="ammunition", stuns=True, excludes="ammunition")
    t = begun("sr2", MODIFIERS, {"rubber": rubber})
    t("gm: /action as:Ann name:reload target:rubber")
    t.dice.queue.extend([5] * 20 + [1] * 20)
    t("gm: /attack as:Ann target:Foe")
    assert {code.track for code in t.told(DamageCode)} == {"stun"}
