"""`/spend`: Karma after a roll, the hand of fate, and gifts to the team."""

import re
from functools import lru_cache

from engine.core.cards import Card, Menu, Option
from engine.core.commands import SetField, Spend
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.names import Names, key
from engine.core.notes import Did
from engine.core.text import counted, listing, number, plural, shorten, some_of
from engine.systems.sr2 import casting, dice, rework, working
from engine.systems.sr2.damage import BOXES
from engine.systems.sr2.dice import Test
from engine.systems.sr2.events.harm import Harm, Stands
from engine.systems.sr2.events.rolls import AreaTarget, Side, Tested
from engine.systems.sr2.exchange import (
    TEAM_GIVEN,
    TEAM_SPENT,
    Tests,
    check_extra_dice,
    on_the_team,
    pay_karma,
    payer,
    team_karma,
)
from engine.systems.sr2.rolls import OPPOSING, margin
from engine.systems.sr2.state import Exchange, Fight, Fighter, Hit, Step

USES = {
    "reroll": ("the failed dice: 1 Karma, then 2, then 3", ["reroll failures", "karma"]),
    "extra die": ("1 Karma each, up to the rating", ["extra dice", "die", "dice", "add die"]),
    "cancel disaster": ("1 Karma, on all 1s", ["disaster", "avoid disaster", "cancel"]),
    "buy success": (
        "1 Karma for good; needs one rolled",
        ["success", "successes", "buy successes"],
    ),
    "hand of fate": ("once: survive, for the whole pool", ["fate"]),
    "gift": ("1 Karma to the team, for good", ["give", "donate", "gift to", "give to"]),
}
_NAMES: Names[str] = Names("use of Karma")
for _name, (_, _aliases) in USES.items():
    _NAMES.add(_name, _name, _aliases)
_ROLES = "attack|defence|resistance|spell|drain|centering|conjuring"
_ORDINALS = ("first", "second", "third", "fourth", "fifth")
_SHOT = re.compile(
    rf"[ :]*(?:on )?(?:the )?"
    rf"(?:(?:shot|blow) ([0-9]{{1,2}})|({'|'.join(_ORDINALS)}) (?:shot|blow))\b"
)


def spend(step: Step, holder: Fighter | None, command: Spend) -> None:
    up = [step.fighter(i) for i in step.turn.up] if step.gm else []
    fighter = holder or next(iter(up or step.fight.owned_by(step.user)), None)
    if fighter is None or command.target:
        raise RuleError(
            "Karma is for oneself: it takes no `target`, and a GM names whose with `as`."
        )
    if not step.view.controls(fighter):
        raise NotAllowed(f"Only their player or a GM can spend {step.view.name(fighter)}'s Karma.")
    step.involve(fighter)
    text, team = re.subn(
        r"\(?\b(?:(?:from |to )?(?:the )?team(?:'s)?)\b\)?", "", command.what.lower()
    )
    shot = _SHOT.search(text)
    text = text.replace(shot[0], "") if shot else text
    role = re.search(rf" (?:on )?(?:the )?({_ROLES})\b", text)
    text = re.sub(r"\bkarma\b:?|\bpool\b", "", text.replace(role[0], "") if role else text)
    text = " ".join(text.split())
    if text.isdigit() and re.search(r"\bto (?:the )?team", command.what.lower()):
        text += " gift"
    elif text.isdigit() or (team and not text):
        raise RuleError(f"Say what the Karma buys: {listing(USES, 'or')}.")
    words, count = counted(text or "reroll", 20)
    use, count = _NAMES.find(words), number(count, "The count", 1, 20)
    if count > 1 and use in ("reroll", "cancel disaster", "hand of fate"):
        raise RuleError(f"Buy one {use} at a time, and see what comes of it.")
    if use == "gift":
        _give(step, fighter, count)
    elif use == "hand of fate" and team:
        raise RuleError("The hand of fate takes one's own Karma Pool. Leave `team` out.")
    elif use == "hand of fate":
        _hand_of_fate(step, fighter)
    else:
        _after_the_roll(
            step,
            fighter,
            use,
            count,
            _role(step, fighter, role[1] if role else None, shot),
            team=bool(team),
        )


def _role(
    step: Step, fighter: Fighter, named: str | None, shot: re.Match[str] | None
) -> str | None:
    """Return the test that is meant: by default their first, in the last attack of the command."""
    exchange = open_exchange(step.fight, fighter)
    if exchange is None:
        return None
    own = [_parts(role) for role in _own(exchange, fighter)]
    kind = named or own[0][0]
    if shot:
        n = int(shot[1]) if shot[1] else _ORDINALS.index(shot[2]) + 1
    else:
        n = max((number for role, number in own if role == kind), default=1)
    return kind if n == 1 else f"{kind} {n}"


def _parts(role: str) -> tuple[str, int]:
    """Split `attack 2` into the kind of test and its shot."""
    kind, _, shot = role.rpartition(" ")
    return (kind, int(shot)) if shot.isdigit() else (role, 1)


def _give(step: Step, fighter: Fighter, count: int) -> None:
    if not on_the_team(fighter):
        raise RuleError("The team's Karma is for player characters.")
    pay_karma(step, fighter.id, count, burn=True)
    step.set_pool(TEAM_GIVEN, step.pool(TEAM_GIVEN) + count)
    lines = (f"Team Karma {team_karma(step.fight)}",)
    step.emit(Did(who=fighter.who, how=f"gives the team {count} Karma, for good", lines=lines))


def _hand_of_fate(step: Step, fighter: Fighter) -> None:
    if fighter.monitor.physical < BOXES:
        raise RuleError(
            f"The hand of fate is for the dying or dead, and {fighter.name} is neither."
        )
    if fighter.condition.fated or not fighter.karma_pool:
        raise RuleError(
            f"The hand of fate comes once, and takes a Karma Pool. {fighter.name} has no claim."
        )
    if fighter.monitor.stable and fighter.status != "dead":
        raise RuleError(f"{fighter.name} is stable, and will live without the hand of fate.")
    burnt = fighter.condition.karma_burnt + fighter.karma_pool
    saved = fighter.with_monitor(fighter.monitor.but(physical=BOXES, stable=True, waited=0))
    step.put(saved := saved.with_condition(fated=True, karma_burnt=burnt, karma_spent=0))
    step.emit(
        Did(
            who=fighter.who,
            how="is saved by the hand of fate, for the whole Karma Pool",
            tone="good",
        )
    )
    step.emit(Stands(after=Harm.of(saved)))


def open_exchange(fight: Fight, fighter: Fighter) -> Exchange | None:
    """Their last test, for as long as nobody in it has rolled again or been hurt or healed."""
    exchange, here = fighter.stance.exchange, fight.fighters
    if exchange is None or not exchange.last_tests.keys() <= here.keys():
        return None
    rolled = any(here[i].stance.last_test != last for i, last in exchange.last_tests.items())
    changed = any(
        i not in here or here[i].monitor != after for i, (_, after) in exchange.monitors.items()
    )
    waiting = sum(d.payload.number == exchange.number for d in fight.waiting_for(None))
    placed = sum(hit.kind == "grenade" for _, hit in exchange.hits) > waiting
    gone = any(_is_gone(fight, victim, hit) for victim, hit in exchange.hits)
    return None if rolled or changed or placed or gone else exchange


def _is_gone(fight: Fight, victim: int, hit: Hit) -> bool:
    """Tell whether a spell has since been ended, or a spirit sent away."""
    if hit.kind == "buff" and hit.successes:
        return all((effect.name, effect.on) != (hit.name, victim) for effect in fight.effects)
    return hit.kind == "summon" and bool(hit.note) and fight.called(hit.note) is None


def _own(exchange: Exchange, fighter: Fighter) -> dict[str, Test]:
    prefix = f"{fighter.id} "
    return {
        role.removeprefix(prefix): t
        for role, t in exchange.tests.items()
        if role.startswith(prefix)
    }


def _cost(test: Test, use: str, count: int) -> int:
    """Or the reason that it cannot be bought."""
    if use == "reroll":
        if not test.failures or not test.terms:
            why = (
                " A die that succeeded against any target stays." if test.hardest > test.tn else ""
            )
            raise RuleError(f"That roll has no failed dice to roll again.{why}")
        return test.rerolls + 1
    if use == "extra die":
        check_extra_dice(test.extra + count, len(test.own) - test.extra)
    elif use == "cancel disaster" and not test.disaster:
        raise RuleError("That roll was no disaster.")
    elif use == "buy success" and (test.successes <= test.bought or not test.terms):
        raise RuleError("A success can be bought only on a roll that has one of its own.")
    return count


def _after_the_roll(
    step: Step, fighter: Fighter, use: str, count: int, role: str | None, *, team: bool
) -> None:
    if (exchange := open_exchange(step.fight, fighter)) is None:
        pay_karma(step, fighter.id, 1, team=team)
        raise Stale(
            f"{fighter.name} has no roll that is still open: "
            "it closes when anyone in it rolls again, is hurt or healed, or leaves."
        )
    own = _own(exchange, fighter)
    if (role := role or next(iter(own))) not in own:
        raise RuleError(f"{fighter.name} made no {role} roll there.")
    others = [f"`{other}`" for other in own if other != role and other in _ROLES.split("|")]
    others += ["`shot 1`"] if _parts(role)[1] > 1 else []
    hint = f" For another roll, add {listing(others, 'or')}." if others else ""
    try:
        cost = _cost(own[role], use, count)
    except RuleError as refusal:
        raise RuleError(f"{refusal}{hint}") from None
    pay_karma(step, fighter.id, cost, team=team, burn=use == "buy success")
    if use != "cancel disaster" and not rework.can_improve(step.fight, exchange, fighter.id, role):
        raise RuleError(
            f"More successes on that {role} roll would change nothing, so no Karma is spent.{hint}"
        )
    better = dice.with_karma(step.dice, own[role], use, count)
    tests = Tests(step, exchange)
    tests.keep(role, fighter.id, better)
    if role == "spell" and better.successes and not own[role].successes:
        casting.sustain(step, fighter.id, exchange.name)
    whose = "the team's" if team else ""
    aimed = [
        step.fighter(i).who
        for i, hit in exchange.hits
        if _parts(role) == ("attack", hit.shot or 1) and i in step.fight.fighters
    ][:1]
    step.emit(
        Tested(
            user=step.user,
            private=exchange.private,
            title=" ".join(f"{{}} spends {cost} {'of ' * team}{whose} Karma: {use}".split())
            + " against {}" * len(aimed),
            named=(fighter.who, *aimed),
            lines=_opposed(exchange, fighter, better)
            if role in ("roll", OPPOSING)
            else some_of(_shots(own) > 1 and f"On shot {_parts(role)[1]}"),
            sides=(_side(step, exchange, fighter, role, better),),
        )
    )
    rework.apply(step, exchange, tests, working.feats(fighter.who, own[role]))
    tests.offer(exchange.name, private=exchange.private)


def _side(step: Step, exchange: Exchange, fighter: Fighter, role: str, test: Test) -> Side:
    """Describe the changed test, with those whose numbers are in its target number."""
    hits = [(i, hit) for i, hit in exchange.hits if role in ("spell", "first aid") and hit.attacker]
    area = [
        AreaTarget(who=step.fighter(i).who, tn=hit.tn) for i, hit in hits if hit.kind == "spell"
    ]
    return Side(
        who=fighter.who,
        test=test,
        against=tuple(step.fighter(i).who for i, _ in hits),
        area=tuple(area) if len(area) > 1 else (),
    )


def _opposed(exchange: Exchange, fighter: Fighter, better: Test) -> tuple[str, ...]:
    others = (t for role, t in exchange.tests.items() if not role.startswith(f"{fighter.id} "))
    return tuple(f"The opposed test, anew: {margin(better, other)}" for other in others)


def _shots(own: dict[str, Test]) -> int:
    return max(_parts(role)[1] for role in own)


def offer_card(fight: Fight, holder: Fighter) -> Card | None:
    exchange, options = open_exchange(fight, holder), []
    if exchange is None:
        return None
    own, owner = _own(exchange, holder), payer(fight, holder)
    kinds, shots = {_parts(role)[0] for role in own}, _shots(own)
    karma, shared = owner.karma, team_karma(fight)
    for role, test in own.items():
        kind, shot = _parts(role)
        improvable = rework.can_improve(fight, exchange, holder.id, role)
        for use in list(USES)[:4] if improvable else ["cancel disaster"]:
            try:
                cost = _cost(test, use, 1)
            except RuleError:
                continue
            if cost <= max(karma, shared) and (kind in _ROLES or len(own) == 1):
                which = f" {kind}" * (len(kinds) > 1) + f" shot {shot}" * (shots > 1)
                options.append(_option(use, which, cost, team=cost > karma))
    if not options:
        return None
    prompt = f"{shorten(holder.name, 40)}: spend Karma ({karma}, team {shared})"
    return Card(
        title="",
        menus=(Menu(prompt=prompt, verb="spend", ticket=holder.offer, options=tuple(options)),),
    )


@lru_cache(maxsize=128)
def _option(use: str, which: str, cost: int, *, team: bool) -> Option:
    about = f"{cost} {'team ' * team}Karma" + ", for good" * (use == "buy success")
    return Option(label=(use + which).capitalize(), value=use + which + " team" * team, about=about)


def refresh(step: Step) -> None:
    """At the end of a fight, where the table plays it so."""
    if step.rules.karma_refresh == "encounter":
        step.set_pool(TEAM_SPENT, 0)
        for fighter in step.fight.fighters.values():
            step.put(fighter.with_condition(karma_spent=0))


def set_pool(step: Step, command: SetField) -> bool:
    if key(command.field) != "teamkarma" and (key(command.who), key(command.field)) != (
        "team",
        "karma",
    ):
        return False
    more = number(command.value, "Team Karma", 0, 100) - team_karma(step.fight)
    spent = step.pool(TEAM_SPENT) - more
    step.set_pool(TEAM_SPENT, spent)
    step.set_pool(TEAM_GIVEN, step.pool(TEAM_GIVEN) + max(0, -spent))
    title = f"The team has {plural(team_karma(step.fight), 'point')} of Karma"
    step.emit(Tested(title=title, sides=()))
    return True
