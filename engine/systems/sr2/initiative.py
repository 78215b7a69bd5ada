"""The Combat Turn: initiative, phases, and who is up."""

from collections.abc import Collection, Iterable, Sequence

from engine.core import effects
from engine.core.errors import RuleError
from engine.core.names import key
from engine.core.notes import Interrupted
from engine.core.text import some_of
from engine.core.traits import Change, Trait
from engine.kit.sheets import named
from engine.systems.sr2 import pool, wounds
from engine.systems.sr2.events.turns import Initiative, InitiativeRolled
from engine.systems.sr2.sheet import Sheet
from engine.systems.sr2.state import Budget, Entry, Fight, Fighter, Order, Step

_DICE = "initiative dice"


def can_act(fighter: Fighter) -> bool:
    return fighter.status == "up" and not fighter.away and not fighter.operator


def queue(fight: Fight) -> list[int]:
    """Everyone with an action left, by when it comes. Ties: Reaction, then joining order."""
    in_phases = fight.rules.turn_order == "phases"
    # `Entry.score` is written out, since each step ranks everyone.
    places = [
        (gone * in_phases, 10 * gone - total, -reaction, fighter)
        for fighter, (total, reaction, gone) in fight.turn.entries.items()
        if total > 10 * gone
    ]
    return [place[-1] for place in sorted(places)]


def new_turn(step: Step, surprised: Collection[int] = ()) -> None:
    _end_action(step)
    if step.turn.number:
        effects.end_turn(step, wounds.damage)
    step.set_turn(Order(number=step.turn.number + 1, phase=1))
    for fighter in step.fight.fighters.values():
        if step.rules.recoil_reset == "turn" and fighter.stance.recoil:
            step.put(fighter.with_stance(recoil=0))
        if step.rules.pool_refresh == "turn":
            pool.refresh(step, fighter.id)
    rolls = _roll(step, step.fight.fighters.values(), surprised)
    step.emit(InitiativeRolled(turn=step.turn.number, rolls=rolls))
    if not _call_next(step):
        step.new_moment()


def advance(step: Step) -> None:
    """End the action that is under way."""
    if not _call_next(step):
        new_turn(step)


def jump(step: Step, to: str) -> None:
    if key(to) == "turn":
        new_turn(step)
    elif key(to) == "phase" and step.rules.turn_order == "countdown":
        advance(step)  # Each number of the count is a phase of its own.
    elif key(to) == "phase":
        phase = step.turn.phase
        _enter(step, {i: e._replace(gone=max(e.gone, phase)) for i, e in step.turn.entries.items()})
        advance(step)
    else:
        _jump_to(step, step.find_all(to))


def _jump_to(step: Step, named: Sequence[Fighter]) -> None:
    """They take their action now, or an extra one if none is due. Nobody else loses theirs."""
    fighters = [fighter for fighter in named if fighter.status == "up"]
    if not fighters:
        raise RuleError(f"{named[0].name} is {named[0].health} and cannot act. `/heal` them first.")
    order = step.turn
    in_phases = step.rules.turn_order == "phases"
    due = [
        fighter.id
        for fighter in fighters
        if (entry := order.entries.get(fighter.id))
        and entry.score > 0
        and (entry.gone < order.phase or not in_phases)
    ]
    _end_action(step)
    _start_action(step, [f.id for f in fighters], order.entries[due[0]].score if due else 0)
    _use_up(step, due)


def joined(step: Step, fighters: Sequence[Fighter]) -> None:
    """A late joiner rolls at once, and loses 10 for each phase gone."""
    if step.turn.number:
        rolls = _roll(step, fighters)
        step.emit(InitiativeRolled(turn=step.turn.number, rolls=rolls, late=True))
        if not step.turn.up:
            _call_next(step)


def left(step: Step, fighters: Sequence[Fighter]) -> None:
    order = step.turn
    gone = {fighter.id for fighter in fighters}
    entries = {i: entry for i, entry in order.entries.items() if i in step.fight.fighters}
    step.set_turn(order.but(entries=entries, up=tuple(i for i in order.up if i not in gone)))
    if order.up and not step.turn.up and not _call_next(step):
        if any(map(can_act, step.fight.fighters.values())):
            new_turn(step)
        else:
            step.new_moment()


def set_total(step: Step, fighter: Fighter, total: int) -> None:
    """The GM's number, for the turn under way. Actions already taken stay taken."""
    entry = step.turn.entries.get(fighter.id)
    if entry is None:
        entry = Entry(total, _reaction(fighter), _missed(step, total))
    elif step.rules.turn_order == "phases":
        entry = entry._replace(gone=max(entry.gone, _missed(step, total)))
    _enter(step, {fighter.id: entry._replace(total=total)})


def _missed(step: Step, total: int) -> int:
    """The phases gone. In a countdown, an action that the count has yet to reach is not."""
    gone = step.turn.phase - 1
    if step.rules.turn_order == "phases":
        return gone
    return min(gone, len(range(total, step.turn.score, -10)))


def _reaction(fighter: Fighter) -> int:
    """Wounds lower Reaction before the roll."""
    return fighter.sheet.reaction - fighter.wound_modifier


def _as_rolled(fight: Fight, fighter: Fighter) -> Fighter:
    """Give a rigger who is jumped in the reflexes of the rig, in place of all other boosts."""
    if (vehicle := fight.body_of(fighter)).id == fighter.id:
        return fighter
    sheet, own = fighter.sheet, fighter.sheet.before_traits()
    if rig := sheet.bonus("rig"):
        boost = Trait(name="rig", changes=(Change("reaction", 2 * rig), Change(_DICE, rig)))
        sheet = sheet.but(
            stated_reaction=(own.quickness + own.intelligence) // 2 + 2 * rig,
            reaction_bonus=0,
            stated_dice=1 + rig,
            initiative_bonus=own.initiative_bonus,
            traits=(boost,),
            buffs=(),
        )
    if slowed := vehicle.wound_modifier:
        damage = Trait(name="vehicle's damage", changes=(Change("initiative bonus", -slowed),))
        sheet = sheet.raised("initiative bonus", -slowed).but(buffs=(*sheet.buffs, damage))
    return fighter.but(sheet=sheet)


def _because(sheet: Sheet) -> str:
    """Name the traits and effects that an initiative roll holds."""
    dice = (f"{name} {by:+}D6" for name, by in sheet.sources(_DICE))
    return ", ".join(some_of(named(sheet.sources("reaction", "initiative bonus")), *dice))


def _roll(
    step: Step, fighters: Iterable[Fighter], surprised: Collection[int] = ()
) -> tuple[Initiative, ...]:
    """Roll in the order of joining. A group rolls once, as its quickest member."""
    rolls: list[Initiative] = []
    units: dict[object, list[Fighter]] = {}
    for fighter in fighters:
        if fighter.status != "up" or fighter.operator:
            continue
        fighter = _as_rolled(step.fight, fighter)
        if fighter.id in surprised:
            rolls.append(Initiative(who=fighter.who, sits_out="surprised"))
        elif (given := _given_total(step, fighter)) is not None:
            rolls.append(Initiative(who=fighter.who, reaction=_reaction(fighter), total=given))
        elif _reaction(fighter) <= 0:
            rolls.append(Initiative(who=fighter.who, sits_out="no action"))
        else:
            units.setdefault(_unit(fighter), []).append(fighter)
    for members in units.values():
        leader = max(members, key=_reaction)
        count = max(0, leader.sheet.initiative_dice + step.fight.initiative_dice(leader.id))
        faces = step.dice.roll(count, 6)
        reaction, hurt = _reaction(leader), leader.wound_modifier
        bonus = leader.sheet.initiative_bonus
        total = reaction + bonus + sum(faces)
        rolls += (
            Initiative(
                who=member.who,
                reaction=reaction,
                wounds=hurt,
                faces=faces,
                total=total,
                bonus=bonus,
                because=_because(leader.sheet),
            )
            for member in members
        )
    rolls = [roll.but(missed=_missed(step, roll.total)) for roll in rolls]
    _enter(step, {r.who.id: Entry(r.total, r.reaction, r.missed) for r in rolls if not r.sits_out})
    return tuple(sorted(rolls, key=lambda roll: (-roll.total, -roll.reaction, roll.who.id)))


def _given_total(step: Step, fighter: Fighter) -> int | None:
    if (once := fighter.stance.next_initiative) is None:
        return fighter.stance.kept_initiative
    step.put(fighter.with_stance(next_initiative=None))
    return once


def _unit(fighter: Fighter) -> object:
    """The same for those who roll and act together."""
    return key(fighter.group) if fighter.group else fighter.id


def _call_next(step: Step) -> bool:
    """Start the next action of this turn. Who cannot act when theirs comes loses it."""
    _end_action(step)
    if _resume(step):
        return True
    while waiting := queue(step.fight):
        entries = step.turn.entries
        first, unit = entries[waiting[0]], _unit(step.fighter(waiting[0]))
        together = [i for i in waiting if entries[i] == first and _unit(step.fighter(i)) == unit]
        _use_up(step, together)
        if able := [i for i in together if can_act(step.fighter(i))]:
            step.set_turn(step.turn.but(phase=max(step.turn.phase, first.gone + 1)))
            _start_action(step, able, first.score)
            return True
    return False


def acting(fight: Fight, fighter: Fighter) -> Fighter:
    """Return the vehicle in which a rigger holds their action, or else the fighter."""
    body = fight.body_of(fighter)
    return body if body.stance.holding else fighter


def ready(step: Step, fighter: Fighter) -> Fighter:
    """Whoever acts while holding an action takes it now, ahead of whoever is up."""
    order, fighter = step.turn, acting(step.fight, fighter)
    if not fighter.stance.holding or fighter.id in order.up or fighter.status != "up":
        return fighter
    step.set_turn(order.but(interrupted=(*order.interrupted, (order.up, order.score))))
    step.emit(Interrupted(who=fighter.who, how="takes the held action"))
    _start_action(step, [fighter.id], order.score, refresh=False)
    return step.fighter(fighter.id)


def _resume(step: Step) -> bool:
    while step.turn.interrupted:
        *earlier, (ids, score) = step.turn.interrupted
        able = tuple(
            i
            for i in ids
            if i in step.fight.fighters and can_act(step.fighter(i).but(operator=None))
        )
        step.set_turn(step.turn.but(interrupted=tuple(earlier), up=able, score=score))
        if able:
            step.new_moment()
            return True
    return False


def _use_up(step: Step, fighters: Iterable[int]) -> None:
    entries = step.turn.entries
    _enter(step, {i: entries[i]._replace(gone=entries[i].gone + 1) for i in fighters})


def _enter(step: Step, entries: dict[int, Entry]) -> None:
    step.set_turn(step.turn.but(entries=step.turn.entries | entries))


def _end_action(step: Step) -> None:
    """What counts within one action must not reach a shot that the GM takes out of turn."""
    for fighter in map(step.fighter, step.turn.up):
        if (used := fighter.stance.budget).targets:
            recoil = _recoil_carried(step, fighter)
            step.put(
                fighter.with_stance(budget=used.but(targets=(), single_shots=()), recoil=recoil)
            )
    step.set_turn(step.turn.but(up=()))


def _recoil_carried(step: Step, fighter: Fighter) -> int:
    return 0 if step.rules.recoil_reset == "action" else fighter.stance.recoil


def _start_action(step: Step, fighters: Sequence[int], score: int, *, refresh: bool = True) -> None:
    """An action that was still held is lost when the next comes."""
    bodies = tuple(step.fight.body_of(step.fighter(i)).id for i in fighters)
    step.set_turn(step.turn.but(up=bodies, score=score))
    for fighter in map(step.fighter, dict.fromkeys((*fighters, *bodies))):
        budget, recoil = Budget(turn=step.turn.number), _recoil_carried(step, fighter)
        step.put(
            fighter.with_stance(budget=budget, recoil=recoil, called_shot=False, holding=False)
        )
        if refresh and step.rules.pool_refresh == "action":
            pool.refresh(step, fighter.id)
        if fighter.operator:
            pool.lend(step, fighter.operator, fighter.id)
    step.new_moment()
