"""What a fighter can do now."""

from collections.abc import Iterator

from engine.core.commands import Act, Attack, Begin, Cast, Command, Pass, Soak
from engine.core.dice import Dice, FairSource
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter
from engine.core.panels import ATTACK, CAST, SUMMON
from engine.fight.steps import Move, apply
from engine.systems import game_of

__all__ = ["legal_moves"]


def legal_moves(fight: AnyEncounter, fighter: Fighter | None) -> list[Move]:
    """List a fighter's plain moves that the rules allow now, or with None the GM's own.

    Plain moves are attacks, spells, the actions that a player can tap, the default answer to a hit,
    and passing. None of them has pool, modifiers or a mode.
    """
    if not fight.open:
        return []
    if fighter is None:
        moves = [Move(command) for command in _rulings(fight)]
    else:
        user, gm = fighter.owner or 0, fighter.npc
        moves = [Move(each, user, gm, keeps_to_limits=True) for each in _candidates(fight, fighter)]
    return [move for move in moves if _is_legal(fight, move)]


def _is_legal(fight: AnyEncounter, move: Move) -> bool:
    try:
        apply(fight, move, Dice(FairSource()))
    except RuleError:
        return False
    return True


def _rulings(fight: AnyEncounter) -> Iterator[Command]:
    """Yield what moves a fight on when it waits for no fighter, such as placing a blast."""
    yield from (Soak(ticket=decision.id) for decision in fight.waiting_for(None)[:1])
    yield Pass() if game_of(fight.system).round(fight) else Begin()


def _candidates(fight: AnyEncounter, fighter: Fighter) -> Iterator[Command]:
    game, me = game_of(fight.system), fighter.name
    yield from (Soak(ticket=decision.id) for decision in fight.waiting_for(fighter.id)[:1])
    if fighter not in game.up(fight) and not game.by_post(fight):
        return
    seen = [other.name for other in fight.visible(fight.view(gm=fighter.npc))]
    foes = [foe.name for foe in fight.foes(fighter.side, fight.view(gm=fighter.npc))]
    for action in game.doable(fight, fighter):
        if action == ATTACK:
            fields = {each.name: each for each in game.dials(fight, fighter, None, Attack())}
            weapons = [pick.sets for pick in fields["weapon"].picks] if "weapon" in fields else [{}]
            options = ({**weapon, "target": foe} for weapon in weapons for foe in foes)
            yield from (Attack.model_validate({"actor": me, **each}) for each in options)
        elif action == CAST:
            for spell in game.spell_dials(fight, fighter, Cast(spell=""))[0].picks:
                yield from (Cast(actor=me, spell=spell.label, target=name) for name in seen)
        elif action != SUMMON:
            targets = seen if action.asks else [action.target]
            yield from (Act(actor=me, name=action.name, target=each or None) for each in targets)
    if not game.by_post(fight):
        yield Pass()
