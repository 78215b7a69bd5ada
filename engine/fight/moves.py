"""The commands of a fight: each checks who is asking, then hands over to the game."""

from collections.abc import Sequence
from dataclasses import replace

from engine.core.commands import (
    Act,
    Attack,
    Begin,
    Cast,
    Contest,
    Damage,
    End,
    Heal,
    Pass,
    Roll,
    Spend,
    Summon,
)
from engine.core.dice import Sum
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.events import Summed
from engine.core.fighters import Fighter
from engine.core.game import AnyGame
from engine.core.names import key
from engine.core.step import AnyStep
from engine.core.text import items, listing, plural
from engine.fight import last_attack, selection, upkeep
from engine.fight.events import Ended, Passed, Standing

_ALLIES = ("ally", "allies", "party", "theparty", "players", "pc", "pcs")
_ENEMIES = ("enemy", "enemies", "npc", "npcs")


def begin(game: AnyGame, step: AnyStep, command: Begin) -> None:
    if game.round(step.fight) and (command.once or not game.rerolls):
        raise RuleError(
            f"Initiative is already rolled. `/pass to:turn` starts the next {game.round_name}."
        )
    if not step.fight.fighters:
        raise RuleError("Nobody is in the fight yet. Use `/init join` and `/init add` first.")
    game.begin(
        step, [f for name in items(command.surprised, "surprised") for f in _side(step, name)]
    )


def _side(step: AnyStep, name: str) -> list[Fighter]:
    """Return the members of a side or a group, or one fighter."""
    if key(name) not in _ALLIES + _ENEMIES:
        return step.find_all(name)
    side = "ally" if key(name) in _ALLIES else "enemy"
    return [fighter for fighter in step.fight.fighters.values() if fighter.side == side]


def attack(game: AnyGame, step: AnyStep, command: Attack) -> None:
    actors = step.acting(selection.actors(game, step, command.actor))
    game.attack(step, actors, command)
    last_attack.remember(game, step, actors, command)
    pass_if_spent(game, step)


def act(game: AnyGame, step: AnyStep, command: Act) -> None:
    _check_moment(step, command.ticket)
    if game.ruling(step, command):
        return

    def one(actor: Fighter) -> None:
        if not game.act_in_common(step, actor, command):
            game.act(step, actor, command)
        step.put(step.fighter(actor.id).but(last_action=(step.new_id(), command.name)))

    step.for_each(step.acting(selection.actors(game, step, command.actor)), one)
    pass_if_spent(game, step)


def pass_if_spent(game: AnyGame, step: AnyStep, *, always: bool = False) -> None:
    wanted = always or step.rules.auto_pass == "on"
    if wanted and not step.automatic and game.actions_spent(step.fight):
        _pass(game, step, None)


def _check_moment(step: AnyStep, ticket: int | None) -> None:
    if ticket not in (None, step.fight.moment):
        raise Stale(selection.TURN_PASSED)


def pass_turn(game: AnyGame, step: AnyStep, command: Pass) -> None:
    _check_moment(step, command.ticket)
    if not game.round(step.fight):
        raise RuleError("Initiative has not been rolled. The GM begins with `/init roll`.")
    up = game.up(step.fight)
    if command.to and not step.gm:
        raise NotAllowed("Only a GM can choose who is next. Use `/pass` without `to`.")
    if not step.gm and not game.may_pass(step.fight, step.user):
        names = listing(step.view.names(up), most=4)
        why = f"It is not your turn, so you cannot pass. Up now: {names or 'nobody'}."
        advice = game.advice(step.fight, step.view)
        raise NotAllowed(f"Only a GM can pass here. {advice}" if advice else why)
    _pass(game, step, command.to)


def _pass(game: AnyGame, step: AnyStep, to: str | None) -> None:
    passing = game.passing(step) if step.actors else step.acting(game.passing(step))
    passed = Passed(fighters=tuple(fighter.who for fighter in passing), jumped=bool(to))
    start = len(step.events)
    game.pass_turn(step, to)
    # A step is known by its first event, and a report says more than a pass.
    report = any(event.in_full for event in step.events[start:])
    step.events.insert(len(step.events) if report else start, passed)


def spend(game: AnyGame, step: AnyStep, command: Spend) -> None:
    holder = step.find(command.actor) if command.actor else None
    if command.ticket is not None:
        holders = (f for f in step.fight.fighters.values() if f.offer and f.offer == command.ticket)
        if (holder := next(holders, None)) is None:
            raise Stale("That offer has been used or has lapsed. `/spend` takes what is left.")
    own = [] if step.gm else step.fight.owned_by(step.user)
    if holder is None and len(own) > 1:
        holder = _last_to_roll(game, step, own)
    step.acting([holder] if holder else own[:1])
    game.spend(step, holder, command)


def _last_to_roll(game: AnyGame, step: AnyStep, own: Sequence[Fighter]) -> Fighter | None:
    """Return which of a player's several fighters has the newest roll to spend on."""
    offered = (fighter for fighter in own if fighter.offer and game.offer_card(step.fight, fighter))
    return max(offered, key=lambda fighter: fighter.offer, default=None)


def summon(game: AnyGame, step: AnyStep, command: Summon) -> None:
    for summoner in step.acting(selection.actors(game, step, command.actor)):
        game.summon(step, step.fighter(summoner.id), command)
    pass_if_spent(game, step)


def cast(game: AnyGame, step: AnyStep, command: Cast) -> None:
    for caster in step.acting(selection.actors(game, step, command.actor)):
        game.cast(step, step.fighter(caster.id), command)
    pass_if_spent(game, step)


def _one_actor(game: AnyGame, step: AnyStep, name: str | None) -> Fighter | None:
    """Return who acts, or None for a GM who names nobody while nobody is up."""
    if name or not step.gm or selection.default_actor(game, step.fight, step.view):
        return step.acting(selection.actors(game, step, name)[:1])[0]
    return None


def contest(game: AnyGame, step: AnyStep, command: Contest) -> None:
    game.contest(step, _one_actor(game, step, command.actor), command)
    pass_if_spent(game, step)


def damage(game: AnyGame, step: AnyStep, command: Damage) -> None:
    if "@" in command.target and key(command.amount) in ("blast", "grenade"):
        act(game, step, Act(name="blast", target=command.target))
        return
    victims = targets(step, command.target)
    selection.check_control(step, victims, "deal damage to")
    for victim in victims:
        game.damage(step, victim, command)


def _treat(game: AnyGame, step: AnyStep, command: Heal) -> None:
    """Heal by the rules. If a GM names no healer it is whoever is up, unless that is a foe."""
    healer, chosen = _one_actor(game, step, command.actor), command.actor or not step.gm

    def one(patient: Fighter) -> None:
        willing = healer and (chosen or healer.side == patient.side)
        if command.time and not step.fight.open:
            upkeep.at_rest(game, step, patient.id)
        game.treat(step, healer if willing else None, step.fighter(patient.id), command)

    step.for_each(targets(step, command.target), one)


def heal(game: AnyGame, step: AnyStep, command: Heal) -> None:
    if command.method or command.time:
        _treat(game, step, command)
        pass_if_spent(game, step)
        return
    if not step.gm:
        raise NotAllowed(
            "Only a GM can remove damage outright. To heal by the rules, give a `method`."
        )
    if command.actor or command.mods:
        raise RuleError("`as` and `mods` go with a `method`. Leave them out, or give one.")
    for patient in targets(step, command.target):
        game.heal(step, patient, command)


def targets(step: AnyStep, name: str) -> list[Fighter]:
    if party := selection.party(step, name):
        return party
    named = (f for each in step.fight.names_in(name, step.view) for f in step.find_all(each))
    found = list({fighter.id: fighter for fighter in named}.values())
    step.typed_numbers_of(*found)
    return found


def plain_sum(command: Roll) -> Sum | None:
    """Read a sum like `2d6+1`, unless an option makes it a roll of the game's."""
    dice = Sum.read(command.what)
    return None if any(getattr(command, option) for option in command.game_options) else dice


def rollers(game: AnyGame, step: AnyStep, command: Roll) -> Sequence[Fighter | None]:
    """Return who rolls. None stands for a caller who has no fighter."""
    if command.actor is None and selection.default_actor(game, step.fight, step.view) is None:
        return [None]
    return step.acting(selection.actors(game, step, command.actor))


def roll(game: AnyGame, step: AnyStep, command: Roll) -> None:
    if dice := plain_sum(command):
        faces = step.dice.roll(dice.count, dice.sides)
        step.emit(Summed(user=step.user, private=command.private, dice=dice, faces=faces))
        return
    for actor in rollers(game, step, command):
        game.roll(step, actor, command)


def end(game: AnyGame, step: AnyStep, command: End) -> None:
    game.ending(step)
    upkeep.at_the_end(game, step)
    rounds = game.rounds_played(step.fight)
    step.emit(
        Ended(
            name=step.fight.name,
            from_elsewhere=bool(command.of),
            rounds=f" after {plural(rounds, game.round_name)}" if rounds else "",
            standings=tuple(
                Standing(who=f.who, health=f.health) for f in step.fight.fighters.values()
            ),
        )
    )
    game.ended(step)
    step.fight = replace(step.fight, open=False)
