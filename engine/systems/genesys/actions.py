"""`/action`: taking a slot, the manoeuvres, and the actions that are no attack."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from engine.core.commands import Act
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names, key
from engine.core.notes import Did, Then
from engine.core.text import listing, shorten, some_of
from engine.kit import actions
from engine.systems.genesys import (
    budget,
    checks,
    distance,
    healing,
    initiative,
    manoeuvres,
    talents,
)
from engine.systems.genesys.events import Checked, Hurt
from engine.systems.genesys.gear import Weapon
from engine.systems.genesys.state import Fighter, Step

ACTIONS = actions.table("genesys", actions.Action)


class Doing(NamedTuple):
    step: Step
    fighter: Fighter
    other: Fighter | None
    words: str

    def told(self, most: int) -> str:
        """Return the words as the table may read them, cut to a length."""
        return shorten(self.step.for_the_table(self.words), most)

    @property
    def whom(self) -> Fighter:
        if self.other is None:
            raise RuleError("Say whom, with `target`.")
        return self.other

    def weapon(self, wanted: Callable[[Weapon], object]) -> Weapon:
        """The one named, or else the first that it makes sense for."""
        if self.words:
            return self.fighter.weapon(self.words)
        carried = (*self.fighter.in_hand, *self.fighter.sheet.weapons)
        if not carried:
            raise RuleError(f"{self.fighter.name} has no weapon.")
        return next(filter(wanted, carried), carried[0])


def _claim(doing: Doing) -> None:
    step, fighter = doing.step, doing.fighter
    budget.check_up(fighter)
    if fighter.id in step.turn.active:
        raise RuleError(f"It is already {fighter.name}'s turn.")
    if not initiative.claim(step, fighter):
        jump = " `/pass to` gives anyone a turn." if step.gm else ""
        raise NotAllowed(budget.why_not(step, fighter) + jump)


def _with_note(doing: Doing, told: str, note: str) -> None:
    """Tell of a manoeuvre, with a note for those who know the fighter's numbers."""
    other = doing.other.who if doing.other else None
    doing.step.emit(Did(who=doing.fighter.who, how=told, other=other, secret_lines=some_of(note)))


def _boost_note(fighter: Fighter) -> str:
    if fighter.has("no boost"):
        return "The boost counts only once the critical injury that forbids it is healed."
    return "" if fighter.status == "up" else "The boost counts only if they get up again."


def _defence_note(fighter: Fighter, *, melee: bool) -> str:
    if fighter.own_defence(melee=melee):
        return "It adds no defence: the sheet gives as much, and only the best source counts."
    return ""


def _take_cover(doing: Doing) -> None:
    told = manoeuvres.take_cover(doing.step, doing.fighter)
    _with_note(doing, told, _defence_note(doing.fighter, melee=False))


def _guard(doing: Doing) -> None:
    told = manoeuvres.guard(doing.step, doing.fighter)
    _with_note(doing, told, _defence_note(doing.fighter, melee=True))


def _assist(doing: Doing) -> None:
    told = manoeuvres.assist(doing.step, doing.fighter, doing.whom)
    _with_note(doing, told, _boost_note(doing.whom) if doing.step.view.knows(doing.whom) else "")


def _aim(doing: Doing) -> str | None:
    """Any `target` but a fighter is a spot on them."""
    fighters = Names.of("", ((f.name, f) for f in doing.step.fight.visible(doing.step.view)))
    try:
        doing.step.involve(*([fighters.find(doing.words)] if doing.words else []))
    except RuleError:
        return _aim_at_location(doing)
    told = manoeuvres.aim(doing.step, doing.fighter.id, at_location=False)
    _with_note(doing, told, _boost_note(doing.fighter))
    return None


def _aim_at_location(doing: Doing) -> str:
    told = manoeuvres.aim(doing.step, doing.fighter.id, at_location=True)
    return told.replace("a spot", doing.told(60)) if doing.words else told


def _engage(doing: Doing) -> str:
    now = distance.between(doing.fighter, doing.whom)
    if now and now.moves > 1:
        raise RuleError(
            f"{doing.whom.name} is at {now.band} range, {now.moves} manoeuvres from engaged. "
            "`move` to short range first."
        )
    return manoeuvres.move(doing.step, doing.fighter, doing.whom, -1)


def _disengage(doing: Doing) -> str:
    step, fighter, other = doing.step, doing.fighter, doing.other
    if other is None and not any(map(step.view.sees, distance.engaged_with(step.fight, fighter))):
        manoeuvres.refuse_idle(
            step,
            fighter,
            f"{fighter.name} is not known to be engaged with anyone. "
            "If they are, name that fighter as `target`. To change position, use `move`.",
        )
    if other and other.id != fighter.id and distance.between(fighter, other) is None:
        distance.place(step, fighter.id, other.id, distance.at("engaged"))
    elif other and other not in distance.engaged_with(step.fight, fighter):
        raise RuleError(f"{fighter.name} is not engaged with {other.name}.")
    told = manoeuvres.move(step, step.fighter(fighter.id), other, 1)
    return told if other else "disengages"


def _ready(doing: Doing) -> str:
    fighter = doing.fighter
    # Until something is drawn, a bare `ready` means the first weapon and not the next.
    drawn = fighter.stance.held or ()
    weapon = doing.weapon(lambda weapon: weapon.name not in drawn and fighter.usable(weapon))
    if weapon.rating("prepare") and weapon in fighter.in_hand:
        return manoeuvres.prepare(doing.step, fighter, weapon)
    return manoeuvres.ready(doing.step, fighter, weapon)


def _prepare(doing: Doing) -> str:
    weapon = doing.weapon(lambda weapon: weapon.rating("prepare"))
    return manoeuvres.prepare(doing.step, doing.fighter, weapon)


def _reload(doing: Doing) -> str:
    weapon = doing.weapon(doing.fighter.needs_reloading)
    return manoeuvres.reload(doing.step, doing.fighter, weapon)


def _interact(doing: Doing) -> str:
    manoeuvres.pay(doing.step, doing.fighter.id)
    return f"makes a manoeuvre{_said(doing)}"


def _said(doing: Doing) -> str:
    return f": {doing.told(150)}" if doing.words else ""


def _incidental(doing: Doing) -> str:
    budget.check_up(doing.fighter)
    return f"does something incidental{_said(doing)}"


def _drop(doing: Doing) -> str:
    budget.check_up(doing.fighter)
    if doing.words and doing.fighter.can_part_with(weapon := doing.fighter.weapon(doing.words)):
        doing.fighter.check_at_hand(weapon.name)
        doing.step.put(doing.fighter.letting_go(weapon.name))
        return f"drops the {weapon.name}"
    if not (held := doing.fighter.in_hand):
        raise RuleError(f"{doing.fighter.name} is holding no weapon.")
    doing.step.put(doing.fighter.disarmed())
    return f"drops the {listing(weapon.name for weapon in held)}"


def _skill_check(doing: Doing) -> str:
    with budget.action(doing.step, doing.fighter.id):
        doing.step.put(doing.step.fighter(doing.fighter.id).with_stance(aims=0))
    return f"uses the action{_said(doing)}"


def _give_up_action(doing: Doing) -> str:
    step, i = doing.step, doing.fighter.id
    if not budget.take_turn(step, i) or not budget.has_action(step.fighter(i)):
        raise RuleError(f"{doing.fighter.name} has no action to give up.")
    fighter = budget.gain_manoeuvre(step.fighter(i))
    step.put(fighter.with_stance(budget=fighter.stance.budget.but(action=True)))
    return "gives up the action: the next manoeuvre costs no strain"


def _get_free(doing: Doing, effect: str, skill: str, purple: int, what: str) -> None:
    step, fighter = doing.step, doing.fighter
    if not fighter.effect(effect):
        raise RuleError(f"{fighter.name} is not {effect}.")
    with budget.action(step, fighter.id):
        check = checks.make(step, fighter.id, [skill], checks.difficulty(purple))
        step.emit(Checked(who=fighter.who, what=f"{skill.title()} {what}", check=check))
        step.put(step.fighter(fighter.id).with_stance(aims=0))
        if check.result.passed:
            step.put(step.fighter(fighter.id).without(effect))
            step.emit(Then(who=fighter.who, how=f"is no longer {effect}"))
        checks.settle(step, fighter.id)
        checks.open_balance(step, fighter.id, check)


def _put_out_fire(doing: Doing) -> None:
    if doing.words and not key(doing.words).startswith("soft"):
        raise RuleError("`target` can be `soft ground`, which makes it easier. Or leave it out.")
    _get_free(doing, "burning", "coordination", 1 if doing.words else 2, "to put the fire out")


def _painkiller(doing: Doing) -> None:
    healing.painkiller(doing.step, doing.fighter, doing.other or doing.fighter)


def _second_wind(doing: Doing) -> None:
    step, fighter = doing.step, doing.fighter
    if (ranks := fighter.sheet.bonus("second wind")) < 1 or not fighter.condition.strain:
        raise RuleError(f"{fighter.name} has no {'strain' if ranks > 0 else 'Second Wind'}.")
    if "second wind" in fighter.stance.talents_used:
        raise RuleError(f"Second Wind works once a fight, and {fighter.name} has used it.")
    budget.take_turn(step, fighter.id)
    fighter = talents.use(step, fighter.id, "second wind")
    step.put(fighter := fighter.with_condition(strain=max(0, fighter.condition.strain - ranks)))
    step.emit(Did(who=fighter.who, how="gets a Second Wind", tone="good"))
    step.emit(Hurt.of(fighter))


def pay(step: Step, fighter_id: int, name: str) -> None:
    """Charge a manoeuvre for one of the actions that games share."""
    try:
        manoeuvres.pay(step, fighter_id)
    except budget.Dropped:
        raise RuleError("The strain for that manoeuvre would put them out.") from None


def _no_hit(doing: Doing) -> None:
    raise RuleError("Write `parry` or `reflect` in full, or press its button under the hit.")


# Each returns what to tell, unless it has told it.
_EFFECTS: dict[str, Callable[[Doing], str | None]] = {
    "aim": _aim,
    "aim at location": _aim_at_location,
    "claim": _claim,
    "move": lambda d: manoeuvres.move(d.step, d.fighter, d.other, -1),
    "move away": lambda d: manoeuvres.move(d.step, d.fighter, d.other, 1),
    "engage": _engage,
    "disengage": _disengage,
    "take cover": _take_cover,
    "guarded stance": _guard,
    "assist": _assist,
    "drop prone": lambda d: manoeuvres.change_posture(d.step, d.fighter, prone=True),
    "stand up": lambda d: manoeuvres.change_posture(d.step, d.fighter, prone=False),
    "change posture": lambda d: manoeuvres.change_posture(
        d.step, d.fighter, prone=not d.fighter.stance.prone
    ),
    "ready": _ready,
    "reload": _reload,
    "prepare": _prepare,
    "painkiller": _painkiller,
    "manoeuvre": _interact,
    "give up action": _give_up_action,
    "skill check": _skill_check,
    "put out fire": _put_out_fire,
    "escape": lambda d: _get_free(d, "ensnared", "athletics", 3, "to get free"),
    "incidental": _incidental,
    "drop weapon": _drop,
    "parry": _no_hit,
    "side step": lambda d: manoeuvres.evade(d.step, d.fighter, "side step", d.words),
    "defensive stance": lambda d: manoeuvres.evade(d.step, d.fighter, "defensive stance", d.words),
    "second wind": _second_wind,
    "recover": lambda d: healing.recover(d.step, d.fighter, d.words),
}


def act(step: Step, fighter: Fighter, command: Act) -> None:
    action = actions.find(ACTIONS, step, command)
    other = step.find(command.target) if command.target and action.takes == "fighter" else None
    doing = Doing(step, step.fighter(fighter.id), other, command.target or "")
    with suppress(budget.Dropped):
        if told := _EFFECTS[action.name](doing):
            step.emit(Did(who=fighter.who, how=told, other=other.who if other else None))
