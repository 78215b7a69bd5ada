"""Automatic turns: a game's tactics choose moves, and each is made within the turn's limits."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from engine.core.cards import Card
from engine.core.commands import Attack, Auto, Cast, Command, Pass, Soak, TimeUp
from engine.core.encounter import AnyEncounter
from engine.core.errors import NotAllowed, RuleError, Stale
from engine.core.events import Event
from engine.core.fighters import Fighter, View
from engine.core.game import AnyGame
from engine.core.panels import SPEND_NOTHING
from engine.core.step import AnyStep
from engine.core.text import listing, some_of
from engine.fight import moves, queued, selection, timers
from engine.fight.outcomes import is_stalemate, outcome

__all__ = ["Autopilot", "Stopped", "harm_in", "targets"]

Run = Callable[[AnyGame, AnyStep, Command], None]
Plays = Callable[[Fighter], bool]
MOST_MOVES = 150
"""`npc_turns` stops at the end of the turn in which one command has made this many."""
_MOST_IN_A_TURN = 30
_QUIET_ROUNDS = 3
_PASS, _SOAK = Pass(), Soak()
_STALEMATE = "Nobody in sight can harm anybody"


class Stopped(Event):
    why: str

    def tell(self, view: View) -> Card:
        what = "GM: `/auto` plays on, and `/init end` closes the fight."
        return Card(title=f"⏸️ {self.why}", lines=(what,), tone="waiting")


def targets(fight: AnyEncounter, fighter: Fighter) -> list[Fighter]:
    """List the foes whom a fighter may attack by itself, likeliest first.

    After the GM's choice comes the last target. Otherwise a side shares its foes out.
    """
    friends, foes = [], []
    for other in fight.fighters.values():
        if other.hidden or other.status != "up":
            continue
        if other.side == fighter.side:
            friends.append(other)
        elif not other.inert or other.id == fighter.preferred_target:
            foes.append(other)
    if len(foes) > 1:
        taken = Counter(i for f in friends if f.last_attack for i in f.last_attack.targets)
        hit = {decision.fighter for decision in fight.decisions}
        last = fighter.last_attack.targets if fighter.last_attack else ()
        mid_turn = fighter.last_attack is not None and fighter.last_attack.number > fight.moment
        start = sum(friend.id < fighter.id for friend in friends) % len(foes)
        foes = sorted(
            foes[start:] + foes[:start],
            key=lambda f: (
                f.id != fighter.preferred_target,
                f.away,
                f.id in hit and not (f.id in last and mid_turn),
                f.id not in last,
                taken[f.id],
            ),
        )
    return foes


class _Targets(Sequence[Fighter]):
    """A fighter's `targets`, which are worked out only if the tactics look at them."""

    def __init__(self, fight: AnyEncounter, fighter: Fighter) -> None:
        self._fight, self._fighter = fight, fighter
        self._found: list[Fighter] | None = None

    def _list(self) -> list[Fighter]:
        self._found = self._found or targets(self._fight, self._fighter)
        return self._found

    def __getitem__(self, index: Any) -> Any:
        return self._list()[index]

    def __len__(self) -> int:
        return len(self._list())


class Autopilot:
    """Plays turns within one step. `run` hands a command to its rule."""

    def __init__(self, game: AnyGame, step: AnyStep, run: Run) -> None:
        self._game, self._step, self._run = game, step, run
        self.moves = self.refusals = 0
        self._hidden_wait = self._obeys = self._idles = False

    def command(self, command: Auto) -> None:
        """Play one turn, as `/auto` does."""
        game, step, fight = self._game, self._step, self._step.fight
        if command.ticket not in (None, fight.moment):
            raise Stale(selection.TURN_PASSED)
        if not game.round(fight):
            raise RuleError("Initiative has not been rolled. The GM begins with `/init roll`.")
        if outcome(fight, step.view):
            raise RuleError("One side is down, so there is no turn to play. `/init end` ends it.")
        if command.npcs_only:
            self.run_on(npcs=step.rules.npc_turns == "auto")
            if not self.moves:
                raise RuleError("No NPC is up.")
            return
        chosen = step.acting(self._meant(command.who))
        if not chosen:
            self.move_on()
        elif game.by_post(fight):
            step.discreet = True
            self._give_orders(chosen)
            moves.pass_if_spent(game, step)
        else:
            self._take_turn(chosen[0], step.view.controls)
        if not outcome(step.fight) and is_stalemate(game, step.fight):
            step.emit(Stopped(why=_STALEMATE))

    def _meant(self, name: str | None) -> list[Fighter]:
        """Return whose turn `/auto` plays. A GM's means nobody while nobody is up."""
        game, step = self._game, self._step
        up = [fighter for fighter in game.up(step.fight) if step.view.controls(fighter)]
        by_post = game.by_post(step.fight)
        if name or (by_post and not step.gm):
            named = selection.actors(game, step, name) if name else step.fight.owned_by(step.user)
            found = [step.fight.body_of(fighter) for fighter in named if fighter.status == "up"]
            up = found if by_post else [fighter for fighter in found if fighter in up]
        elif step.gm:
            npcs = [fighter for fighter in up if fighter.npc]
            up = [fighter for fighter in npcs if not fighter.manual] or npcs or up
            return sorted(up, key=lambda fighter: fighter.hidden)
        if not up:
            now = listing(step.view.names(game.up(step.fight)), most=4) or "nobody"
            whose = "their" if name else "your"
            raise NotAllowed(f"It is not {whose} turn, so there is none to play. Up now: {now}.")
        return up

    def time_up(self, command: TimeUp) -> None:
        """Answer what waits by default, and then pass the turn or play it."""
        game, step, moment = self._game, self._step, self._step.fight.moment
        by_post, hit = game.by_post(step.fight), any(d.fighter for d in step.fight.decisions)
        what = self._at_the_deadline(plays=command.plays)
        step.emit(timers.TimedOut(awaited=timers.awaited(game, step.fight), what=what))
        step.played_on, goes_on = True, timers.only_hits_wait(game, step.fight)
        if hit:
            self._make(_SOAK.but(everyone=True), None)
        for blast in step.fight.waiting_for(None):
            self._make(_SOAK.but(ticket=blast.id), None)
        up = game.up(step.fight)
        goes_on |= any(map(self._has_orders, up))
        if goes_on or step.fight.moment != moment or outcome(step.fight):
            return
        self._hidden_wait, self._idles = True, not command.plays
        if by_post and (command.plays or all(fighter.npc for fighter in up)):
            self._give_orders([fighter for fighter in up if not fighter.manual])
            # Players who have only now been asked get their own time.
            if step.fight.moment != moment and any(not f.npc for f in game.up(step.fight)):
                return
        if by_post or not (command.plays and self.advance(lambda fighter: not fighter.manual)):
            self.move_on()

    def _at_the_deadline(self, *, plays: bool) -> str:
        game, fight = self._game, self._step.fight
        up = game.up(fight)
        if game.by_post(fight):
            return f"Whoever has no orders {'gets them from the bot' if plays else 'takes cover'}."
        ordered = any(queued.is_due(game, fight.but(decisions=()), fighter) for fighter in up)
        if ordered or timers.only_hits_wait(game, fight):
            return "The hits get their default answers."
        return "The bot plays the turn." if plays else "The turn passes."

    def _has_orders(self, fighter: Fighter) -> bool:
        return fighter.queue is not None and queued.is_due(self._game, self._step.fight, fighter)

    def run_on(self, *, npcs: bool, decided: bool = False) -> None:
        """Play queued orders, and with `npcs` the NPCs' turns, until a person is needed.

        It stops when one side is down, unless the fight was `decided` before.
        """
        game, step = self._game, self._step
        start, self._hidden_wait, self._obeys = step.fight, True, True

        def is_over() -> bool:
            return not decided and outcome(step.fight) is not None

        def plays(fighter: Fighter) -> bool:
            by_tactics = npcs and not decided and fighter.npc and not fighter.manual
            return (by_tactics and not self._awaits_an_answer(fighter)) or self._has_orders(fighter)

        while not is_over() and self.advance(plays):
            up = game.up(step.fight)
            if is_over() or (up and not any(map(plays, up))):
                return
            rounds = game.round(step.fight) - game.round(start)
            if rounds and is_stalemate(game, step.fight) and not self._has_players():
                step.emit(Stopped(why=_STALEMATE))
                return
            if self.moves >= MOST_MOVES:
                quiet = rounds >= _QUIET_ROUNDS and harm_in(step.fight) == harm_in(start)
                why = f"Nobody has been hurt in {rounds} {game.round_name}s"
                step.emit(Stopped(why=why if quiet else "That was a lot at once"))
                return

    def _awaits_an_answer(self, fighter: Fighter) -> bool:
        """Tell whether an NPC's target has yet to answer a hit of an earlier turn."""
        fight = self._step.fight
        earlier = {d.fighter for d in fight.decisions if d.answerer and d.id < fight.moment}
        return bool(earlier) and any(foe.id in earlier for foe in targets(fight, fighter)[:1])

    def _has_players(self) -> bool:
        fighters = self._step.fight.fighters.values()
        return any(not f.npc and f.status == "up" and not f.away for f in fighters)

    def advance(self, plays: Plays) -> bool:
        """Play the next turn, if it is that of a fighter who `plays`. False if it is not."""
        game, fight = self._game, self._step.fight
        up = game.up(fight)
        able = [fighter for fighter in up if plays(fighter)]
        if game.by_post(fight):
            if self._obeys and self._take_over_queues():
                return True
            if able:
                return self._give_orders(able)
            return game.actions_spent(fight) and self._make(_PASS, None)
        if ordered := [fighter for fighter in able if self._obeys and self._has_orders(fighter)]:
            # Orders that no longer fit leave an open slot to the next who has some.
            open_slot = game.current(fight) is None
            return any(
                self._take_turn(fighter, plays)
                for fighter in ordered
                if fighter is ordered[0] or (open_slot and game.current(self._step.fight) is None)
            )
        # A slot that a player could take is left to them.
        if not able or any(not fighter.npc and not plays(fighter) for fighter in up):
            return False
        return self._take_turn(min(able, key=lambda fighter: fighter.hidden), plays)

    def move_on(self) -> None:
        """Do what a fight waits for when nobody is up: place a blast, or pass."""
        waiting = self._step.fight.waiting_for(None)
        if not (waiting and self._make(_SOAK.but(ticket=waiting[0].id), None)):
            self._make(_PASS, None)

    def _take_over_queues(self) -> bool:
        """Make orders for the report out of what was queued while the table played live."""
        holders = list(filter(self._has_orders, self._game.up(self._step.fight)))
        for fighter in holders:
            self._take_part(fighter.id)
        return bool(holders)

    def _give_orders(self, fighters: Sequence[Fighter]) -> bool:
        before = self.moves
        for fighter in fighters:
            self._play(fighter.id)
        return self.moves > before

    def _take_turn(self, first: Fighter, plays: Plays) -> bool:
        """Play a fighter and all who share their turn, and then pass. False if any must wait."""
        game, step, moment = self._game, self._step, self._step.fight.moment
        before = outcome(step.fight) if self._obeys else None
        if not self._take_part(first.id):
            return False
        # In a slot that is still open, the others are those who could have taken it instead.
        up = game.up(step.fight) if game.current(step.fight) else ()
        others = [f for f in up if f.id != first.id and f.status == "up"]
        done = [
            plays(other) and (step.fight.moment != moment or self._take_part(other.id))
            for other in others
        ]
        if step.fight.moment != moment or outcome(step.fight) != before:
            return True
        return all(done) and self._make(_PASS, first)

    def _take_part(self, fighter_id: int) -> bool:
        """Play a fighter's orders or tactics. False if the orders no longer fit."""
        fighter = self._step.fighter(fighter_id)
        if self._obeys and self._has_orders(fighter):
            return queued.play(self._game, self._step, fighter, self._run, self._carry_out)
        self._play(fighter_id)
        return True

    def _play(self, fighter_id: int) -> None:
        game, step = self._game, self._step
        for decision in step.fight.waiting_for(fighter_id):
            if decision not in step.fight.decisions:  # A standing answer has met it since.
                continue
            usual = game.usual_answer(fighter := step.fighter(fighter_id))
            spends = usual != SPEND_NOTHING and game.standing_answers
            answer = game.standing_answer(step.fight, decision, usual) if spends else _SOAK
            self._make(answer.but(ticket=decision.id), fighter)
        for _ in range(_MOST_IN_A_TURN):
            if (fighter := step.fighter(fighter_id)).status != "up":
                return
            lurks = fighter.hidden and not (fighter.last_attack or fighter.preferred_target)
            waits = self._idles or (lurks and self._hidden_wait)
            foes = [] if waits else _Targets(step.fight, fighter)
            if not any(self._make(move, fighter) for move in game.moves(step.fight, fighter, foes)):
                return

    def _make(self, command: Command, fighter: Fighter | None) -> bool:
        """Try a move. False if it is refused, unless that is over a Fix's modifier."""
        try:
            self._carry_out(command, fighter)
        except RuleError:
            if self._step.corrections.get(_attacker(command, fighter)):
                raise
            self.refusals += 1
            return False
        return True

    def _carry_out(self, command: Command, fighter: Fighter | None) -> None:
        """Make a move as the fighter's own player would, or with None as a GM."""
        step, attacker = self._step, _attacker(command, fighter)
        if corrected := step.corrections.get(attacker):
            command = command.but(mods=", ".join(some_of(vars(command)["mods"], corrected)))
        with step.given_by(fighter.owner if fighter else None):
            self._run(self._game, step, command)
        self.moves += 1
        if attacker:
            step.automatic_attackers.add(attacker)


def _attacker(command: Command, fighter: Fighter | None) -> int:
    return fighter.id if fighter and isinstance(command, Attack | Cast) else 0


def harm_in(fight: AnyEncounter) -> int:
    return sum(fighter.harm for fighter in fight.fighters.values())
