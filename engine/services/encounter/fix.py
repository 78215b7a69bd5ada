"""Fix: the GM changes a result's modifiers, and it is worked out anew with the same dice.

The fight is wound back to before the result, and played forward again from the log. All of that
is one new step, which `/undo` takes back like any other.
"""

from collections.abc import Sequence
from dataclasses import replace

from engine.core import trace
from engine.core.cards import Card, Form, Input, Option, Tag
from engine.core.commands import (
    Attack,
    Auto,
    Begin,
    Declare,
    Fix,
    Pass,
    SetTimer,
    Soak,
    Spend,
    TimeUp,
    typed,
)
from engine.core.dice import Dice
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError, Stale
from engine.core.events import Event, Wounding
from engine.core.fighters import View
from engine.core.game import AnyGame, Typing
from engine.core.names import key
from engine.core.plays import Play
from engine.core.step import AnyStep, Step
from engine.core.text import plural, some_of, split
from engine.fight import selection, steps
from engine.services import access
from engine.services.campaign.settings import keep_pools
from engine.services.encounter.undo import with_fresh_buttons
from engine.store import log, snapshots
from engine.systems import game_of
from engine.table import CommandContext, Outcome

REACH = 12
"""How many steps back a result can lie."""
_KINDS = {kind.slash: kind for kind in steps.STEPS}
_BY_FIGHTER = (Pass.slash, Auto.slash, Begin.slash, TimeUp.slash)
"""The commands whose attacks are those of orders or of automatic turns."""
_INSTEAD = "Use `/undo`, or set things right with `/damage` and `/heal`."


class Fixed(Event):
    aside = "before"
    dropped: int
    earlier: tuple[Wounding, ...] = ()

    def woundings(self) -> Sequence[Wounding]:
        return self.earlier

    def tell(self, view: View) -> Card:
        gone = f"{plural(self.dropped, 'later step')} no longer fit, and fell away"
        return Card(
            title="🔧 Fixed by the GM, with the same dice", lines=some_of(self.dropped > 0 and gone)
        )


async def _history(scene: CommandContext, wanted: int) -> tuple[AnyEncounter, list[Play]]:
    """Return the fight before that entry, and the plays since as they now stand."""
    fight = access.fight_of(scene)
    access.check_gm(scene, "fix a result")
    taken = await snapshots.newest(scene.sql, fight.id, REACH)
    entries = [entry for i in sorted({*taken, wanted}) if (entry := await log.get(scene.sql, i))]
    start = wanted
    for entry in reversed(entries):
        if entry.id > start and entry.record.command == Fix.slash:
            start = min(start, entry.record.plays[0].entry)
    if start not in (entry.id for entry in entries) and (first := await log.get(scene.sql, start)):
        entries.insert(0, first)
    entries = [entry for entry in entries if entry.id >= start]
    if not entries or entries[0].encounter != fight.id or entries[0].undone_by is not None:
        raise Stale("That result has been undone, or belongs to another fight.")
    stateless = entries[0].record.command == "roll" and (len(taken) < REACH or start > min(taken))
    if start not in taken and not stateless:
        raise Stale(f"That result is more than {REACH} steps old. {_INSTEAD}")
    if await log.compendium_changed(scene.sql, access.campaign_of(scene).id, start):
        raise RuleError(f"Fix cannot reach back past a change to the compendium. {_INSTEAD}")
    plays: list[Play] = []
    for entry in entries:
        record = entry.record
        if not record.plays:
            raise RuleError(f"Fix cannot reach back past `/{record.command}`. {_INSTEAD}")
        if record.command == Fix.slash:
            plays = [p for p in plays if p.entry < record.plays[0].entry] + list(record.plays)
        else:
            plays.append(record.plays[0].but(entry=entry.id, dice=record.dice))
    if all(play.entry != wanted for play in plays):
        raise Stale("That result has been undone.")
    for snapshot in (each for i, each in taken.items() if i >= start):
        fight = snapshot.restore(fight)
    return fight, plays


async def form(scene: CommandContext, entry: int) -> Form:
    then, plays = await _history(scene, entry)
    play = next(play for play in plays if play.entry == entry)
    inputs = _for_a_report(then) if play.slash in _BY_FIGHTER else _for_a_roll(then, play)
    return Form(title="Fix, keeping the dice", verb="fix", ticket=entry, inputs=inputs)


def _for_a_report(then: AnyEncounter) -> tuple[Input, ...]:
    names = tuple(
        Option(label=f.name, value=f.name) for f in then.fighters.values() if f.status == "up"
    )
    about = "In place of any that was ordered, like -3 or cover; 0 for none"
    return (
        Input(name="who", label="Whose attacks", options=names, required=True),
        Input(name="other", label="Modifier", about=about, required=True),
    )


def _for_a_roll(then: AnyEncounter, play: Play) -> tuple[Input, ...]:
    game, view = game_of(then.system), then.view(play.user, gm=play.gm)
    given = {name: str(value) for name, value in play.options.items()}
    named, bands = _offered(game, then, view, play, given)
    chosen = {key(entry): entry for entry in split(given.get("mods", ""))}
    named.sort(key=lambda option: key(option.value) not in chosen)
    marked = tuple(option.but(chosen=key(option.value) in chosen) for option in named)
    listed = {key(option.value) for option in named}
    rest = ", ".join(entry for entry in split(given.get("mods", "")) if key(entry) not in listed)
    return (
        *([Input(name="mods", label="Modifiers", options=marked, many=True)] if marked else []),
        Input(name="other", label="Other modifiers", about="Names or numbers, like: +1", text=rest),
        *[Input(name="range", label="Range", about="Leave it empty to keep it", options=bands)]
        * bool(bands),
    )


def _offered(
    game: AnyGame, then: AnyEncounter, view: View, play: Play, given: dict[str, str]
) -> tuple[list[Option], tuple[Option, ...]]:
    """List the modifiers and the ranges to choose from."""
    fighter = then.fighters.get(play.about or 0)
    if play.slash == Attack.slash and fighter:
        dials = game.dials(then, fighter, None, Attack.model_validate(play.options))
        picks = {
            d.name: [Option(label=p.label, value=p.label, about=p.about) for p in d.picks]
            for d in dials
        }
        return picks.get("mods", []), tuple(picks.get("range", ()))
    choices = game.choices(Typing(then, view, play.slash, "mods", given, fighter)) or ()
    return [Option(label=c.value, value=c.value, about=c.hint) for c in choices], ()


def _amended(then: AnyEncounter, play: Play, answers: dict[str, str]) -> Play:
    mods = ", ".join(split(typed(f"{answers.get('mods', '')}\n{answers.get('other', '')}")))
    if play.slash in _BY_FIGHTER:
        fighter = then.find(typed(answers.get("who", "")), View(gm=True))
        return play.but(orders=tuple((dict(play.orders) | {fighter.id: mods}).items()))
    options = {name: value for name, value in play.options.items() if name != "mods"}
    options |= {"mods": mods} if mods else {}
    return play.but(options=options | ({"range": answers["range"]} if "range" in answers else {}))


def _answer_again(game: AnyGame, step: AnyStep, play: Play, command: Soak) -> None:
    """Give each answer to its own hit again, and leave a new hit waiting."""
    waiting = [decision for decision in step.fight.decisions if decision.origin in play.answered]
    if not waiting:
        raise Stale("That hit no longer waits.")
    one = Soak() if command.everyone else command.but(actor=None, everything=False)
    for decision in waiting[: len(play.answered)]:
        steps.carry_out(game, step, one.but(ticket=decision.id))


def _play_again(fight: AnyEncounter, dice: Dice, play: Play) -> tuple[AnyStep, Play]:
    game, command = game_of(fight.system), _KINDS[play.slash].model_validate(play.options)
    step = Step(fight, dice.again(play.dice, play.entry), play.user, gm=play.gm)
    at_any_time = isinstance(command, Soak | Spend | SetTimer) or steps.is_queued(command)
    at_any_time |= isinstance(command, Declare) and not game.by_post(fight) and not play.dice
    if not at_any_time and steps.up(game, fight) != play.up:
        raise Stale("Someone else is up now.")
    if (
        isinstance(command, Spend)
        and play.by_offer
        and (holder := fight.fighters.get(play.about or 0))
    ):
        command = command.but(actor=holder.name)
    if play.slash == Auto.slash or not game.by_post(fight):
        step.corrections = dict(play.orders)
    else:
        for fighter, mods in play.orders:
            game.modify_orders(step, step.fighter(fighter), mods)
    selection.check_options(game, fight.system, command)
    if isinstance(command, Soak) and play.answered:
        _answer_again(game, step, play, command)
    else:
        steps.carry_out(game, step, command)
    steps.run_on(game, fight, step, command, npcs=play.runs_on)
    return step, play.but(dice=(*step.dice.thrown, *step.dice.kept))


def _check_attacked(step: AnyStep, fighter: int) -> None:
    if fighter not in step.automatic_attackers:
        raise RuleError(f"{step.fighter(fighter).name} made no attack in that step.")


def _without_their_roll(
    bereft: set[int | None], fight: AnyEncounter, play: Play
) -> set[int | None]:
    """Return whose last roll, after this play, was against a hit that is no longer there."""
    waiting = {decision.origin for decision in fight.decisions}
    last = {Dice.victim_in(origin): origin in waiting for origin in play.answered}
    return (bereft - {play.about, *last}) | {victim for victim, there in last.items() if not there}


async def fix(scene: CommandContext, dice: Dice, command: Fix) -> Outcome:
    then, plays = await _history(scene, command.entry)
    now = access.fight_of(scene)
    fight, events, kept = with_fresh_buttons(then, now), list[Event](), list[Play]()
    dropped, bereft = 0, set[int | None]()
    replayed = {play.entry: trace.Trace() for play in plays}
    for play in plays:
        wanted = play.entry == command.entry
        changed = _amended(then, play, command.answers) if wanted else play
        if wanted and changed == play:
            raise RuleError("That is what the result already has, so nothing was changed.")
        try:
            if play.slash == Spend.slash and play.about in bereft:
                raise Stale("The roll that this was spent on is gone.")
            bereft = _without_their_roll(bereft, fight, play)
            step, changed = _play_again(fight, dice, changed)
            if wanted and changed.orders[-1:] and (i := changed.orders[-1][0]) in step.corrections:
                _check_attacked(step, i)
        except RuleError:
            if wanted:
                raise
            dropped += 1
        else:
            replayed[play.entry] = trace.of_step(fight, step)
            fight = step.fight
            dice.thrown += step.dice.thrown
            if play.entry >= command.entry:
                events += (e.but(tag=(e.tag or Tag()).but(step=play.entry)) for e in step.events)
        # Even one that fell away keeps its dice, in case a later Fix brings it back.
        kept.append(changed)
    traced = trace.Trace(replayed=tuple(replayed.items()), fixed=command.entry)
    events.insert(0, Fixed(dropped=dropped))
    outcome = Outcome(scene.campaign, events, now, fight, plays=tuple(kept), traced=traced)
    trackers = await keep_pools(scene, now, fight)
    return replace(outcome, open_table=now.view().open_table, trackers=trackers)
