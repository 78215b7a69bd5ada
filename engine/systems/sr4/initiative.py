"""The Combat Turn: initiative, passes, and who is up."""

from collections.abc import Collection, Sequence

from engine.core import effects
from engine.core.errors import RuleError
from engine.core.model import remembered
from engine.core.names import key
from engine.core.notes import Did, Skipped
from engine.kit import blasts
from engine.systems.sr4 import damage, dice, pools
from engine.systems.sr4.dice import Roll, Term
from engine.systems.sr4.events import InitiativeRolled, Place, Standing, Stands
from engine.systems.sr4.state import Exchange, Fight, Fighter, Question, Step, Test

AMBUSH = 2
INITIATIVE = Test(name="Initiative")


def can_act(fighter: Fighter) -> bool:
    free = fighter.acts and not (fighter.away or fighter.operator)
    return free and fighter.status == "up" and fighter.score > 0


def _whose_turn(fight: Fight) -> list[Fighter]:
    """Return those who are up, with a rigger in place of the vehicle that has their turn."""
    return [fight.operator_of(f) or f for f in map(fight.fighters.__getitem__, fight.turn.up)]


@remembered
def rank(fighter: Fighter) -> tuple[int, ...]:
    """By the score as wounds now leave it; then Edge, Initiative and Reaction."""
    sheet = fighter.sheet
    best = (fighter.score, sheet.attribute("edge"), sheet.initiative, sheet.attribute("reaction"))
    return (not fighter.stance.goes_first, *(-n for n in best), fighter.id)


def due(fight: Fight, initiative_pass: int | None = None) -> list[Fighter]:
    """Who is still to act in this pass, or will act in a later one."""
    if fight.turn.closing:
        return []
    now = fight.turn.initiative_pass
    acted = fight.turn.acted if initiative_pass is None else ()
    left = (f for f in fight.fighters.values() if f.id not in acted)
    return sorted(
        (f for f in left if f.passes >= (initiative_pass or now) and can_act(f)), key=rank
    )


def has_a_pass_left(fight: Fight, fighter: Fighter) -> bool:
    """Tell whether their score still bears on this Combat Turn."""
    turn = fight.turn
    done = fighter.id in turn.acted and fighter.id not in turn.up
    return (
        fighter.status == "up"
        and not turn.closing
        and fighter.passes >= turn.initiative_pass + done
    )


def begin(step: Step, surprised: Sequence[Fighter]) -> None:
    """Those who are not surprised have an ambush on their side."""
    caught, sides = {f.id for f in surprised}, {f.side for f in surprised}
    everyone = step.fight.fighters.values()
    ambushers = [f.id for f in everyone if caught and f.id not in caught and sides != {f.side}]
    _new_turn(step, ambushers)


def _new_turn(step: Step, ambushers: Collection[int] = ()) -> None:
    if step.turn.number:
        _end_turn(step)
    if step.fight.waiting_for(None):
        step.set_turn(step.turn.but(closing=True, up=()))
        return
    number = step.turn.number + 1
    step.set_turn(step.turn.but(number=number, initiative_pass=1, up=(), acted=(), closing=False))
    for fighter in list(step.fight.fighters.values()):
        stance = fighter.stance
        rolled = stance.rolled if stance.fixed else None
        last = "last" if stance.free_action == "last" and fighter.status != "up" else None
        step.put(fighter.with_stance(extra_pass=False, rolled=rolled, free_action=last))
    _roll(step, list(step.fight.fighters), f"Combat Turn {step.turn.number}", ambushers)
    if not _call_next(step):
        if any(map(can_act, step.fight.fighters.values())):
            _new_turn(step)
        else:
            step.new_moment()


def _end_turn(step: Step) -> None:
    """Grenades go off, fire and acid bite, and the dying lose a box every Body turns."""
    for blast in step.turn.grenades:
        step.ask(None, Question(about=blast))
    step.set_turn(step.turn.but(grenades=()))
    if step.turn.closing:
        return  # The rest was done when the wait for the grenades began.
    for fighter in [f for f in step.fight.fighters.values() if f.dying and not f.boxes.stable]:
        lost, turns = divmod(fighter.boxes.bleeding + 1, fighter.sheet.body)
        step.put(
            fighter := fighter.with_health(physical=fighter.boxes.physical + lost, bleeding=turns)
        )
        if lost:
            step.emit(Did(who=fighter.who, how="bleeds", tone="harm"))
            step.emit(Stands(after=Standing.of(fighter)))
    effects.end_turn(step, damage.damage)


def _roll(step: Step, ids: Sequence[int], title: str, ambushers: Collection[int] = ()) -> None:
    """In the order of joining. A group rolls once, as its quickest member."""
    units: dict[object, list[Fighter]] = {}
    for fighter in (
        f for f in map(step.fighter, ids) if f.acts and not f.operator and f.status == "up"
    ):
        alone = fighter.stance.fixed or fighter.stance.edge_on_initiative or not fighter.group
        units.setdefault(fighter.id if alone else fighter.group, []).append(fighter)
    places = []
    for unit in units.values():
        leader = max(unit, key=lambda fighter: fighter.sheet.initiative)
        roll = None if leader.stance.fixed else _dice(step, leader, leader.id in ambushers)
        for fighter in (step.fighter(each.id) for each in unit):
            total = leader.sheet.initiative + roll.hits if roll else fighter.stance.rolled
            fixed = fighter.stance.fixed if fighter.stance.fixed == "kept" else None
            step.put(fighter := fighter.with_stance(rolled=total, fixed=fixed))
            if step.watched:
                place = Place(
                    who=fighter.who, score=fighter.score, passes=fighter.passes, roll=roll
                )
                places.append((rank(fighter), place))
    step.emit(
        InitiativeRolled(
            title=title, places=tuple(place for _, place in sorted(places, key=lambda p: p[0]))
        )
    )


def _dice(step: Step, fighter: Fighter, ambush: bool) -> Roll:
    terms = [
        Term(
            fighter.sheet.label("Initiative", "initiative", "reaction", "intuition"),
            fighter.sheet.initiative,
        ),
        Term("ambush", AMBUSH * ambush),
        Term("effects", step.fight.initiative_dice(fighter.id)),
    ]
    edge = fighter.sheet.attribute("edge") * fighter.stance.edge_on_initiative
    roll, number = dice.roll(step.dice, fighter.id, terms, edge), step.new_id()
    if not (step.watched or edge):
        return roll
    kept = Exchange(number=number, what=INITIATIVE, rolls={"test": roll}, others={})
    fighter = fighter.with_stance(
        edge_on_initiative=False,
        last_test=number,
        exchange=kept if fighter.edge and not fighter.npc else None,
    )
    step.put(fighter.but(offer=0))
    return roll


def rerolled(step: Step, rolls: pools.Rolls) -> None:
    roll = rolls.made["test"]
    fighter = step.fighter(roll.by)
    step.put(
        fighter := fighter.with_stance(rolled=fighter.sheet.initiative + roll.hits, exchange=None)
    )
    place = Place(who=fighter.who, score=fighter.score, passes=fighter.passes, roll=roll)
    step.emit(InitiativeRolled(title="Initiative, with Edge", places=(place,)))
    reconsider(step)


def reconsider(step: Step) -> None:
    """If nothing has yet been done in this pass, whoever now comes first is up."""
    turn = step.turn
    called = [step.fighter(i) for i in turn.acted if i in step.fight.fighters]
    # A hidden fighter who has let their action go must make no difference.
    up = {*turn.up, *(fighter.id for fighter in _whose_turn(step.fight))}
    idle = all(not f.stance.acted and (f.id in up or f.hidden) for f in called)
    if turn.up and idle:
        first = min([*_whose_turn(step.fight), *due(step.fight)], key=rank)
        if first.id not in up:
            step.set_turn(turn.but(acted=tuple(i for i in turn.acted if i not in up)))
            advance(step)


def advance(step: Step) -> None:
    if not _call_next(step):
        _new_turn(step)


def _call_next(step: Step) -> bool:
    for fighter in (f for f in _whose_turn(step.fight) if f.id in step.turn.acted):
        if fighter.stance.went_first:
            step.put(fighter.with_stance(goes_first=False, went_first=False))
    step.set_turn(step.turn.but(up=()))
    while True:
        if waiting := due(step.fight):
            unit = [
                f for f in waiting if f is waiting[0] or (f.group and f.group == waiting[0].group)
            ]
            if _start(step, unit):
                return True
        elif due(step.fight, step.turn.initiative_pass + 1):
            step.set_turn(step.turn.but(initiative_pass=step.turn.initiative_pass + 1, acted=()))
        else:
            return False


def _start(step: Step, unit: Sequence[Fighter]) -> bool:
    """Full defence that was taken in advance uses this action, and lasts until the next."""
    bodies = [step.fight.body_of(fighter) for fighter in unit]
    everyone = {fighter.id: fighter for fighter in (*unit, *bodies)}
    ids, unit = list(everyone), bodies
    for fighter in everyone.values():
        owed, first = fighter.stance.owes_action, fighter.stance.goes_first
        step.put(
            fighter.with_stance(acted=False, owes_action=False, full_defence=owed, went_first=first)
        )
        if owed:
            step.emit(Skipped(who=fighter.who, how="spends this action on full defence"))
    up = tuple(fighter.id for fighter in unit if not fighter.stance.owes_action)
    zones = tuple(zone for zone in step.turn.zones if zone.shooter.id not in ids)
    acted = tuple(dict.fromkeys((*step.turn.acted, *ids)))
    step.set_turn(step.turn.but(up=up, acted=acted, zones=zones))
    if up:
        step.new_moment()
    return bool(up)


def pass_turn(step: Step, to: str | None) -> None:
    onward = to is None or key(to) in ("turn", "pass", "phase")
    if onward and step.turn.closing and not step.turn.up and step.fight.waiting_for(None):
        raise RuleError(f"A grenade has gone off. {blasts.HOW} `target:nobody` catches no one.")
    if to is None:
        advance(step)
    elif key(to) == "turn":
        _new_turn(step)
    elif key(to) in ("pass", "phase"):
        step.set_turn(step.turn.but(acted=tuple(step.fight.fighters)))
        advance(step)
    else:
        named = step.find_all(to)
        able = [f.with_stance(owes_action=False) for f in named if f.acts and f.status == "up"]
        if not able:
            raise RuleError(f"{named[0].name} is {named[0].health}, and takes no actions.")
        _start(step, able)


def joined(step: Step, fighters: Sequence[Fighter]) -> None:
    """A late joiner gets only the passes that are left."""
    if step.turn.number:
        _roll(step, [fighter.id for fighter in fighters], "Initiative")
        if not step.turn.up:
            _call_next(step)


def left(step: Step, fighters: Sequence[Fighter]) -> None:
    turn, here, gone = step.turn, step.fight.fighters, {fighter.id for fighter in fighters}
    step.set_turn(
        turn.but(
            up=tuple(i for i in turn.up if i not in gone),
            zones=tuple(zone for zone in turn.zones if zone.shooter.id in here),
            contests=tuple(each for each in turn.contests if all(i in here for i in each.sides)),
        )
    )
    if turn.up and not step.turn.up and not _call_next(step):
        if any(f.acts and f.status == "up" and not f.away for f in here.values()):
            _new_turn(step)
        else:
            step.new_moment()
