"""Whether Edge can still change a fighter's last test."""

from engine.core.limits import MAX_NUMBER
from engine.systems.sr4 import blows, contests, healing, initiative, pools
from engine.systems.sr4.dice import EdgeUse, Roll
from engine.systems.sr4.state import Aid, Blow, Casting, Contest, Exchange, Fight, Fighter, Zone

__all__ = ["helps", "open_exchange"]

_ANY, _NONE = range(1, MAX_NUMBER), range(0)


def open_exchange(fight: Fight, fighter: Fighter) -> Exchange | None:
    """Return their last test, unless the fight has moved past it."""
    exchange = fighter.stance.exchange
    if exchange is None or exchange.number != fighter.stance.last_test:
        return None
    for i, last in exchange.others.items():
        if i not in fight.fighters or fight.fighters[i].stance.last_test != last:
            return None
    parties = {fighter.id, *exchange.others}
    if outcome := exchange.outcome:
        victim = fight.fighters.get(outcome.victim)
        if victim is None or victim.boxes != outcome.after:
            return None
        parties.add(victim.id)
    if exchange.basis not in (None, pools.basis(fight, parties)):
        return None
    return exchange if _still_counts(fight, fighter, exchange) else None


def _still_counts(fight: Fight, fighter: Fighter, exchange: Exchange) -> bool:
    if isinstance(casting := exchange.what, Casting):
        if (spell := casting.spell) and spell.is_buff and exchange.rolls["spell"].hits:
            return any(e.name == spell.name and e.on in casting.targets for e in fight.effects)
        return not casting.came or fight.called(casting.came) is not None
    if isinstance(exchange.what, Zone):
        return any(zone.shooter.id == fighter.id for zone in fight.turn.zones)
    if exchange.what == initiative.INITIATIVE:
        as_rolled = fighter.sheet.initiative + exchange.rolls["test"].hits
        untouched = fighter.stance.rolled == as_rolled and not fighter.stance.fixed
        return untouched and initiative.has_a_pass_left(fight, fighter)
    return True


def helps(fight: Fight, exchange: Exchange, role: str, use: EdgeUse) -> bool:
    """Tell whether this use of Edge could improve the result, if the dice fell well."""
    roll = exchange.rolls[role]
    if roll.edge:
        return False
    if use == "glitch":
        return roll.glitch
    best = len(roll.faces) if use == "reroll" else MAX_NUMBER
    if isinstance(exchange.what, Casting):
        return _betters_the_casting(fight, exchange, exchange.what, role, best)
    if isinstance(exchange.what, Blow) and role != "evasion":
        return _changes_the_damage(fight, exchange, exchange.what, role, best)
    useful = _useful_hits(fight, exchange, role)
    return max(roll.hits + 1, useful.start) <= min(best, useful.stop - 1)


def _betters_the_casting(
    fight: Fight, exchange: Exchange, casting: Casting, role: str, best: int
) -> bool:
    hits, spell = exchange.rolls[role].hits, casting.spell
    if best <= hits:
        return False
    if role == "drain":
        return hits < casting.drain
    if spell is None:
        return best > exchange.rolls["spirit"].hits
    if spell.heals:
        return hits < next(
            o.before.physical for o in casting.outcomes if o.victim in casting.targets
        )
    if spell.buff.changes and hits:
        return spell.buff.at(best, casting.force) != spell.buff.at(hits, casting.force)

    def dealt(blow: Blow, attack: int) -> tuple[int, bool]:
        others = {name: roll.hits for name, roll in casting.answers[blow.victim].items()}
        return blows.damage_at(fight, blow, others | {"attack": attack})

    return not spell.attack or any(dealt(b, best) != dealt(b, hits) for b in casting.blows)


def _useful_hits(fight: Fight, exchange: Exchange, role: str) -> range:
    """Return the numbers of hits that give a better result than one hit fewer."""
    what, roller = exchange.what, fight.fighters[exchange.rolls[role].by]
    if isinstance(what, Blow):
        # Only an evasion comes here: the other rolls of a blow are judged by its damage.
        return range(what.threshold, what.threshold + 1)
    if isinstance(what, Aid) and exchange.outcome:
        if what.stabilise:
            return range(healing.THRESHOLD, healing.THRESHOLD + 1)
        before = exchange.outcome.before
        boxes = before.stun if what.stun else before.physical
        most = min(boxes, roller.sheet.skills.get("first aid", 0))
        return range(healing.THRESHOLD + 1, healing.THRESHOLD + most + 1)
    if isinstance(what, Contest):
        return _useful_in_a_contest(contests.with_hits(what, exchange.rolls), exchange.rolls[role])
    if isinstance(what, Zone) and roller.status != "up":
        # A last burst leaves no fire behind, so it can only catch those who got clear of it.
        zone = next(zone for zone in fight.turn.zones if zone.shooter.id == roller.id)
        return _ANY if any(each.roll.hits >= zone.hits for each in zone.evasions) else _NONE
    return _ANY


def _useful_in_a_contest(after: Contest, roll: Roll) -> range:
    """Return the hits that help. One who has lost needs enough to keep the contest going."""
    winner = contests.winner(after)
    # A helper's hits became the leader's dice, which have been rolled.
    if roll.by not in after.sides or winner == roll.by:
        return _NONE
    if winner is None or after.threshold is None:
        return _ANY
    behind = max(after.hits) - min(after.hits)
    needed = behind if after.what == "race" else behind - after.threshold + 1
    return range(roll.hits + needed, MAX_NUMBER)


def _changes_the_damage(fight: Fight, exchange: Exchange, blow: Blow, role: str, best: int) -> bool:
    """Tell whether the most hits that a roll could reach would deal other boxes than it does."""
    hits = {name: roll.hits for name, roll in exchange.rolls.items()}
    return blows.damage_at(fight, blow, hits | {role: best}) != blows.damage_at(fight, blow, hits)
