"""Released functions that the product no longer calls still do what they did."""

from importlib import import_module
from pkgutil import resolve_name

import pytest

from engine.core.commands import Attack
from engine.core.game import Typing
from engine.fight.steps import dry_run
from engine.systems import game_of
from tests.arena import Arena


def old(path):
    return resolve_name(f"engine.systems.{path}")


def step_with(system, stats):
    t = Arena()
    t(f"gm: /init start system:{system}")
    t(f"gm: /init add name:Foe count:2 stats:'{stats}'")
    step = dry_run(t.fight, t.fight.view(1, gm=True))
    return step, *step.fight.fighters.values()


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys", "mutant"])
def test_choices_work_from_the_module_and_on_the_class(system):
    step, foe, _ = step_with(system, game_of(system).stock[0].name)
    typing = Typing(step.fight, step.view, "attack", "weapon", {}, foe)
    for choices in (old(f"{system}.choices:choices"), type(game_of(system)).choices):
        assert choices(typing)[0].value == foe.sheet.weapons[0].name


def test_from_sheet_lists_what_the_sheet_has():
    _, foe, _ = step_with("mutant", "rifles 12")
    from_sheet = old("mutant.choices:from_sheet")
    assert (from_sheet("what", foe, None)[0].value, from_sheet("mods", foe, None)) == ("rifles", [])


def test_setters_keep_their_shapes():
    step, foe, _ = step_with("genesys", "rival, brawn 3")
    old("genesys.fields:setters")(foe)["brawn"](step, foe, "5")
    assert step.fighter(foe.id).characteristic("brawn") == 5
    _, foe, _ = step_with("mutant", "rifles 12")
    assert old("mutant.fields:setters")(foe)["avoid"](foe, "7").sheet.avoid == 7
    _, foe, _ = step_with("sr2", "body 3")
    assert old("sr2.fields:setters")(foe)["initiative"][1] == ["init"]


def test_a_shot_is_declared_from_text():
    step, foe, other = step_with("sr2", "firearms 4, weapon Ares Predator")
    aim = old("sr2.shooting:Aim")(other, "15", None, "1")
    shot = old("sr2.shooting:declare")(step, foe, aim, Attack())
    assert (shot.terms[0].value, shot.rounds) == (5, 1)  # 15 m is a heavy pistol's medium range.
    assert old("sr2.melee:among")(2, Attack(mods="+1")).mods == "+1, 2 friends"


def test_a_member_holds_sheet_text():
    _, foe, _ = step_with("sr2", "body 9")
    member = import_module("engine.services.sheets").as_member(game_of("sr2"), foe)
    assert game_of("sr2").read_sheet(member.stats).sheet.body == 9
