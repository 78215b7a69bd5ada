"""Extended tests: runs, chases, rams, races and grapples."""

from collections.abc import Mapping
from typing import get_args

from engine.core import commands
from engine.core.commands import EndContest, RollContest, StartContest
from engine.core.errors import NotAllowed, RuleError
from engine.core.fighters import View
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import items, number, plural
from engine.systems.sr4 import budget, modifiers, pools, vehicles
from engine.systems.sr4.dice import Roll, Term
from engine.systems.sr4.events import Rolled, Side
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.state import Contest, ContestKind, Fight, Fighter, Step

THRESHOLD = 6
KINDS: Names[ContestKind] = Names("kind of contest")
_SPELLINGS = {
    "run": ["running", "sprint"],
    "foot chase": ["foot"],
    "vehicle chase": ["car chase", "vehicle"],
    "ram": ["ramming", "crash"],
    "grapple": ["wrestle", "subdual"],
}
for _kind in get_args(ContestKind):
    KINDS.add(_kind, _kind, _SPELLINGS.get(_kind, []))
_ON_FOOT = {"dwarf": -2, "troll": 2}
_PILOTING = ("pilot ground craft", "pilot aircraft", "pilot watercraft")
# How it ends when the first side wins, and when the second does.
_ENDINGS: dict[ContestKind, tuple[str, str]] = {
    "run": ("gets there", ""),
    "foot chase": ("gets away", "catches up"),
    "vehicle chase": ("gets away", "catches up"),
    "ram": ("forces a crash", "fends it off"),
    "race": ("wins the race", "wins the race"),
    "grapple": ("has the hold", "has the hold"),
}
# The ends of a track: where the second side wins, and where the first does.
_TRACK_ENDS: dict[ContestKind, tuple[str, str]] = {
    "foot chase": ("caught", "away"),
    "vehicle chase": ("caught", "away"),
    "ram": ("fended off", "crash"),
}
_TRACK_STEPS = 6


def contest(step: Step, actor: Fighter | None, command: commands.Contest) -> None:
    if isinstance(command, StartContest):
        _start(step, actor, command)
        return
    own = [each for each in step.turn.contests if actor and actor.id in each.sides]
    only = (
        list(step.turn.contests)
        if step.gm and not command.actor and len(step.turn.contests) == 1
        else []
    )
    if not (found := own or only):
        raise RuleError("That names nobody in a contest. `/contest start` begins one.")
    if isinstance(command, EndContest):
        if not step.gm and found[0].what != "grapple":
            raise NotAllowed("Only a GM can end that before it is decided.")
        _end(step, found[0])
    else:
        _roll(step, found[0], actor if own and actor else step.fighter(found[0].sides[0]), command)


def _start(step: Step, actor: Fighter | None, command: StartContest) -> None:
    if actor is None:
        raise RuleError("Say `who` it is.")
    if not step.gm and (command.threshold is not None or command.mods):
        raise NotAllowed("`threshold` and `mods` are the GM's to give.")
    fighters = [actor, *([step.find(command.against)] if command.against else [])]
    driven = any(fighter.stance.driving for fighter in fighters)
    plain_chase: ContestKind = "vehicle chase" if driven else "foot chase"
    kind = plain_chase if command.kind.lower() == "chase" else KINDS.find(command.kind)
    if len({fighter.id for fighter in fighters}) != (1 if kind == "run" else 2):
        raise RuleError("A run takes nobody `against`, and any other contest takes someone else.")
    for fighter in fighters:
        if not fighter.person:
            raise RuleError(f"Name {fighter.name}'s driver, who makes the rolls.")
        budget.check_able(fighter)
    default = None if kind == "grapple" else THRESHOLD
    threshold = (
        default
        if command.threshold is None
        else number(command.threshold, "`threshold`", 1, MAX_RATING)
    )
    new = Contest(
        what=kind,
        sides=tuple(fighter.id for fighter in fighters),
        standing=_standing(step, kind, fighters, command.mods),
        threshold=threshold,
        hits=(0,) * len(fighters),
    )
    abandoned = [each for each in step.turn.contests if set(each.sides) & set(new.sides)]
    step.set_turn(
        step.turn.but(contests=(*(c for c in step.turn.contests if c not in abandoned), new))
    )
    if abandoned and not step.gm and kind not in ("ram", "race"):
        raise NotAllowed(
            f"The {abandoned[0].what} is still on. Only a GM can replace it with that."
        )
    for each in (*abandoned, new):
        _close_rolls(step, each)
    lines = [f"The {each.what} is abandoned." for each in abandoned]
    hit = "hit" if kind in ("run", "race") else "net hit"
    lines.append(
        f"{plural(threshold, hit)} {'decides' if threshold == 1 else 'decide'} it."
        if threshold
        else "Whoever leads has the hold."
    )
    other = fighters[1].who if fighters[1:] else None
    how = f"starts a {kind}" + (" against {}" if other else "")
    step.emit(
        Did(
            who=actor.who, how=how, other=other, lines=(*lines, "Each exchange is `/contest roll`.")
        )
    )


def _standing(
    step: Step, kind: ContestKind, fighters: list[Fighter], text: str | None
) -> tuple[tuple[Term, ...], ...]:
    """`slower` and `worse handling` are the other side's advantages."""
    theirs = {"slower": "faster", "worse handling": "better handling"}
    entries = [entry.lower() for entry in items(text, "mods")]
    texts = ([e for e in entries if e not in theirs], [theirs[e] for e in entries if e in theirs])
    given = [modifiers.read(", ".join(each), content=step.fight.content).only() for each in texts]
    if given[1].terms and len(fighters) == 1:
        raise RuleError("A run has no other side. Give a number, like `-2`.")
    terms = [
        [*m.terms, *pools.sight(f, given[0].visibility, step.fight.content)]
        for m, f in zip(given, fighters, strict=False)
    ]
    metatypes = [fighter.sheet.metatype for fighter in fighters]
    if kind == "foot chase" and len(set(metatypes)) > 1:
        for own, metatype in zip(terms, metatypes, strict=True):
            own.append(Term(metatype, _ON_FOOT.get(metatype, 0), True))
    return tuple(tuple(term for term in own if term.dice) for own in terms)


def _skill(fight: Fight, contest: Contest, fighter: Fighter) -> str:
    if contest.what == "grapple":
        return "unarmed combat"
    sides = [fight.fighters[i] for i in contest.sides]
    drives = any(f.stance.driving or f.sheet.skills.keys() & set(_PILOTING) for f in sides)
    if contest.what in ("run", "foot chase") or (contest.what == "race" and not drives):
        return "running"
    return max(_PILOTING, key=lambda skill: fighter.sheet.skills.get(skill, 0))


def _roll(step: Step, contest: Contest, actor: Fighter, command: RollContest) -> None:
    """One exchange a pass. In a later pass, only those who have that pass roll."""
    now, mods = (
        (step.turn.number, step.turn.initiative_pass),
        modifiers.read(command.mods, content=step.fight.content).only(),
    )
    if step.turn.number and contest.rolled_in == now:
        rule = "That contest has had its exchange in this pass."
        budget.overrule(step, actor, rule, "rolls a second exchange in this pass")
    last_action = actor.stance.free_action == "last"
    if actor.id in step.turn.up or last_action or not step.overrules:
        budget.pay(step, actor.id)
    helpers = list({f.id: f for f in map(step.find, items(command.helpers, "helpers"))}.values())
    fighters, rolls = list(map(step.fighter, contest.sides)), Rolls(step)
    if any(
        helper.id in contest.sides or not helper.person or helper.status != "up"
        for helper in helpers
    ):
        raise RuleError("A helper is someone else, and able to act.")
    split_by_side = len({fighter.side for fighter in fighters}) > 1
    for n, fighter in enumerate(fighters):
        late = contest.what != "grapple" and fighter.id != actor.id and fighter.passes < now[1]
        skill, rolling = _skill(step.fight, contest, fighter), fighter.id == actor.id
        if late or (fighter.status != "up" and not (rolling and last_action)):
            continue
        own = [h for h in helpers if (h.side == fighter.side if split_by_side else rolling)]
        aid = sum(
            rolls.roll(
                f"help {h.id}", h, [*pools.skill(h, skill), *pools.hindrances(step.fight, h)]
            ).hits
            for h in own
        )
        terms = [
            *pools.skill(fighter, skill),
            *contest.standing[n],
            Term("teamwork", min(aid, fighter.sheet.skills.get(skill, 0))),
            *(
                mods.terms + pools.sight(fighter, mods.visibility, step.fight.content)
                if rolling
                else ()
            ),
            *pools.hindrances(step.fight, fighter),
        ]
        if rolling:
            terms += pools.last_die(actor, terms)
        rolls.roll(f"side {n}", fighter, terms, edge=rolling and pools.wants_edge(command.pool))
    tally(step, contest.but(rolled_in=now), rolls)


def lead(contest: Contest) -> tuple[int, int]:
    """The side that is ahead, and its tally. In a race neither side's hits lessen the other's."""
    first, second = (*contest.hits, 0)[:2]
    ahead = int(second > first)
    return ahead, max(first, second) if contest.what == "race" else abs(first - second)


def _toward(hits: int, threshold: int | None) -> str:
    if threshold is None:
        return str(hits)
    return f"{hits} of {threshold}" if hits < threshold else f"{hits} ({threshold} needed)"


def standing(fight: Fight, contest: Contest, view: View) -> str:
    """Say who is ahead, and how near that is to the threshold."""
    names = [view.name(fight.fighters[i]) for i in contest.sides]
    ahead, net = lead(contest)
    if contest.what in ("race", "run"):
        tallies = zip(names, contest.hits, strict=True)
        return ", ".join(f"{name} {_toward(n, contest.threshold)}" for name, n in tallies)
    if not net:
        return f"{names[0]} and {names[1]} are level"
    verb = "holds" if contest.what == "grapple" else "beats" if winner(contest) else "leads"
    return f"{names[ahead]} {verb} {names[1 - ahead]} by {_toward(net, contest.threshold)}"


def _steps(hits: int, threshold: int) -> int:
    """Scale hits to a track. Any hit leaves the start, and only the threshold reaches the end."""
    length = min(threshold, _TRACK_STEPS)
    return length if hits >= threshold else min(length - 1, -(-hits * length // threshold))


def _with_marker(cells: str, place: int) -> str:
    return f"`{cells[:place]}●{cells[place + 1 :]}`"


def picture(fight: Fight, contest: Contest, view: View) -> tuple[str, ...]:
    """Draw how a contest stands: a lane for each runner, or one track for the lead of a chase."""
    threshold = contest.threshold
    if threshold is None or contest.what == "grapple":
        return (standing(fight, contest, view),)
    length = min(threshold, _TRACK_STEPS)
    if contest.what not in _TRACK_ENDS:
        return tuple(
            f"{_with_marker('·' * length + '|', _steps(hits, threshold))} "
            f"{view.name(fight.fighters[i])} {_toward(hits, threshold)}"
            for i, hits in zip(contest.sides, contest.hits, strict=True)
        )
    (ahead, net), (left, right) = lead(contest), _TRACK_ENDS[contest.what]
    steps = _steps(net, threshold)
    track = _with_marker(f"{'·' * length}|{'·' * length}", length + (-steps if ahead else steps))
    return f"{left} {track} {right}", standing(fight, contest, view)


def _crash_lines(fight: Fight, contest: Contest) -> list[str]:
    """Tell the GM how to deal a crash, and who in the vehicles is belted."""
    view = fight.view()
    crews = vehicles.crews(fight.visible(view))
    lines = ["GM: `/damage` the vehicles with `amount:crash`."]
    for i in dict.fromkeys(fight.fighters[side].stance.riding for side in contest.sides):
        if i in crews and i in fight.fighters and view.sees(vehicle := fight.fighters[i]):
            lines += [f"🚗 {vehicle.name}", *vehicles.crew_lines(crews[i])]
    return [*lines, "The belted take Stun, the unbelted Physical."]


def with_hits(contest: Contest, rolls: Mapping[str, Roll]) -> Contest:
    """Add one exchange's hits to the tallies."""
    sides = (rolls.get(f"side {n}") for n in range(len(contest.sides)))
    gained = (roll.hits if roll else 0 for roll in sides)
    return contest.but(hits=tuple(map(sum, zip(contest.hits, gained, strict=True))))


def winner(contest: Contest) -> int | None:
    """Return the fighter who has reached the threshold. A race that is level goes on."""
    ahead, net = lead(contest)
    level = len(set(contest.hits)) < len(contest.hits)
    reached = contest.threshold is not None and net >= contest.threshold
    return contest.sides[ahead] if reached and not level else None


def tally(step: Step, before: Contest, rolls: Rolls) -> None:
    after = with_hits(before, rolls.made)
    ahead, over = lead(after)[0], winner(after) is not None
    others = [each for each in step.turn.contests if each.sides != before.sides]
    step.set_turn(step.turn.but(contests=(*others, *([] if over else [after]))))
    fighters = step.fight.fighters
    lines = picture(step.fight, after, step.fight.view())
    crash = over and after.what == "ram" and not ahead
    step.emit(
        Rolled(
            title=f"{{}} {_ENDINGS[after.what][ahead]}" if over else after.what.capitalize(),
            named=(fighters[after.sides[ahead]].who,) if over else (),
            sides=tuple(
                Side(who=fighters[r.by].who, roll=r)
                for r in rolls.made.values()
                if r.by in fighters
            ),
            lines=(*lines, *(_crash_lines(step.fight, after) if crash else ())),
        )
    )
    rolls.remember(before, *before.sides)


def _close_rolls(step: Step, contest: Contest) -> None:
    """Keep Edge from bringing back a contest that these fighters have left behind."""
    for fighter in step.fight.fighters.values():
        last = fighter.stance.exchange.what if fighter.stance.exchange else None
        if isinstance(last, Contest) and set(last.sides) & set(contest.sides):
            step.put(fighter.with_stance(exchange=None))


def _end(step: Step, contest: Contest) -> None:
    step.set_turn(step.turn.but(contests=tuple(c for c in step.turn.contests if c != contest)))
    _close_rolls(step, contest)
    first, line = step.fighter(contest.sides[0]), standing(step.fight, contest, step.fight.view())
    step.emit(Did(who=first.who, how=f"'s {contest.what} ends", lines=(line,)))
