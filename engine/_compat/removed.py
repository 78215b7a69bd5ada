"""Released functions that the product no longer needs, each in terms of what replaced it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from engine.core.cards import Choice
from engine.core.commands import Add, Attack
from engine.core.content import PACKAGED
from engine.core.encounter import AnyEncounter, Encounter
from engine.core.fighters import View
from engine.core.game import AnyGame, Typing
from engine.services.library import rosters
from engine.store.library import Member
from engine.systems import game_of, rules_of
from engine.systems.genesys.state import Fighter as GenesysFighter
from engine.systems.mutant import fields as mutant_fields
from engine.systems.sr2 import fields as sr2_fields
from engine.systems.sr2 import melee, modifiers, ranges, shooting
from engine.table import CommandContext


async def additions(scene: CommandContext, game: AnyGame, command: Add) -> list[Add]:
    saved = await rosters.saved_npcs(scene, game, command)
    texts = ("\n".join(game.write_sheet(npc.reading.sheet)) for npc in saved)
    return [npc.command.but(stats=next(texts)) for npc in saved] or [command]


def sr2_setters(fighter: Any) -> dict[str, tuple[Callable[..., Any], list[str]]]:
    every, spellings = sr2_fields.fields_of(fighter), sr2_fields.spellings(fighter)
    return {name: (setter, spellings.get(name, [])) for name, setter in every.items()}


def mutant_setters(fighter: Any) -> dict[str, Callable[..., Any]]:
    setters: dict[str, Any] = mutant_fields.fields_of(fighter)
    step = SimpleNamespace(fight=SimpleNamespace(content=PACKAGED))
    return {name: partial(setter, step) for name, setter in setters.items()}


def choices(typing: Typing[Any, Any, Any, Any]) -> Sequence[Choice] | None:
    return game_of(typing.fight.system).choices(typing)


def from_sheet(option: str, fighter: Any, named: str | None) -> list[Choice]:
    system = "genesys" if isinstance(fighter, GenesysFighter) else "mutant"
    own = ("weapon", "mode", "what", "range" if system == "genesys" else "field")
    if option not in own:
        return []
    command = {"what": "roll", "field": "init set"}.get(option, "attack")
    fight: AnyEncounter = Encounter(
        0, system, "", rules_of(system, {}), {}, game_of(system).turn_type()
    )
    filled = {"weapon": named} if named else {}
    return list(choices(Typing(fight, View(gm=True), command, option, filled, fighter)) or ())


def sr2_hint(action: Any) -> str:
    return str(action.hint)


class SR4Action(NamedTuple):
    name: str
    about: str
    do: Callable[..., str | None]
    aliases: tuple[str, ...] = ()


class GenesysAction(NamedTuple):
    name: str
    about: str
    do: Callable[..., str | None]
    takes: str = "nothing"
    aliases: tuple[str, ...] = ()
    between_fights: bool = False


def among(friends: int, command: Attack) -> Attack:
    if not friends or modifiers.read(command.mods, melee.KINDS).count("friends in melee"):
        return command
    return command.but(mods=", ".join(filter(None, (command.mods, f"{min(friends, 20)} friends"))))


def declare(step: Any, shooter: Any, aim: shooting.Aim, command: Attack) -> shooting.Declared:
    aim = replace(aim, range=None if aim.range in (None, "") else ranges.read(str(aim.range)))
    return shooting.prepare(step, shooter, aim, shooting.Firing.read(step, command))


def as_member(game: AnyGame, fighter: Any) -> Member:
    return Member(name=fighter.name, stats="\n".join(game.write_sheet(fighter.sheet)))
