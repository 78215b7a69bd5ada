"""Each game's declared actions and options agree with its rules."""

from dataclasses import replace

import pytest

from engine.core.commands import Act, Attack, Command
from engine.core.dice import Dice, FairSource
from engine.core.errors import RuleError, UnknownName
from engine.core.fighters import View
from engine.core.game import Typing
from engine.fight import Move, apply
from engine.systems import GAMES
from tests.arena import Arena

pytestmark = pytest.mark.parametrize("game", GAMES, ids=lambda game: game.key)


@pytest.fixture
def fight(game):
    t = Arena()
    t(f"gm: /init start system:{game.key}")
    t("ann: /init join")
    t(f"gm: /init add name:Foe stats:'{game.stock[0].name}'")
    t("gm: /init roll")
    return t.fight


def suggested(game, fight, command, option, **filled):
    ann = fight.find("Ann", View(gm=True))
    choices = game.choices(Typing(fight, fight.view(ann.owner), command, option, filled, ann))
    return choices and [choice.value for choice in choices]


def refusal(fight, command):
    try:
        apply(fight, Move(command), Dice(FairSource()))
    except RuleError as error:
        return error
    return None


def test_every_declared_action_is_known_to_the_rules(game, fight):
    for action in game.actions:
        for name in (action.name, *action.aliases):
            assert game.actions.find(name) is action
            assert not isinstance(refusal(fight, Act(name=name, actor="Ann")), UnknownName), name


def test_an_action_that_takes_no_target_refuses_one(game, fight):
    for action in (each for each in game.actions if each.takes == "nothing"):
        command = Act(name=action.name, target="Foe", actor="Ann")
        assert "takes no `target`" in str(refusal(fight, command))


def test_what_an_action_takes_has_suggestions(game):
    known = {"nothing", "words", "fighter", *game.options.get("action", ())}
    assert {action.takes for action in game.actions} <= known


def test_between_fights_only_the_actions_that_work_there_are_suggested(game, fight):
    expected = {"painkiller", "recover"} if game.key == "genesys" else {"drop spell", "dismiss"}
    expected = {"reload"} if game.key == "mutant" else {"reload", "take drug", *expected}
    assert set(suggested(game, replace(fight, open=False), "action", "name")) == expected


def test_every_declared_option_belongs_to_its_command(game):
    commands = {kind.slash: kind for kind in Command.__subclasses__()}
    for slash, options in game.options.items():
        if slash != "action":
            assert set(options) <= set(commands[slash].model_fields), slash


def test_the_panel_offers_the_weapons_that_autocomplete_does(game, fight):
    ann = fight.find("Ann", View(gm=True))
    weapons = next(each for each in game.dials(fight, ann, None, Attack()) if each.name == "weapon")
    carried = [weapon.name for weapon in ann.sheet.weapons]
    offered = [pick.label for pick in weapons.picks]
    assert offered == suggested(game, fight, "attack", "weapon")
    assert {*carried, "Unarmed"} <= set(offered)
