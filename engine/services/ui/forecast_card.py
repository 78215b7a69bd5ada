"""A forecast's card: who wins, who falls, how long it takes, and what to try next."""

from collections import Counter
from math import ceil
from typing import NamedTuple

from engine.core.bars import bar
from engine.core.cards import Button, Card, Section, Tone, bold
from engine.core.encounter import AnyEncounter
from engine.core.fighters import Fighter, Side
from engine.core.names import stem
from engine.core.text import dotted, listing, plural, shorten, some_of
from engine.fight import balancing
from engine.fight.forecast import Tally
from engine.systems import game_of

__all__ = ["Trial", "card", "difficulty", "progress"]

_ROWS, _MOST_FIGHTERS = 6, 12
_TONES: dict[str, Tone] = {"Trivial": "good", "Easy": "good", "Fair": "turn", "Hard": "waiting"}


class Trial(NamedTuple):
    """The change of opponents that a forecast tries."""

    kind: list[Fighter]
    """The opponents of the kind that is changed, as they were before."""
    more: int = 0
    saved: int = 0
    """The roster's id, or 0 for the open fight."""
    applies: bool = True
    counter: int = 0


def progress(done: int, of: int) -> str:
    return f"Playing it out: `{bar(done / of)}` {done:,} of {of:,} fights"


def _percent(share: float) -> str:
    return "<1%" if 0 < share <= 0.005 else ">99%" if 0.995 <= share < 1 else f"{share:.0%}"


def _row(share: float, words: str) -> str:
    return f"`{bar(share)} {_percent(share):>4}` {words}"


def _standing(fight: AnyEncounter, side: Side) -> list[Fighter]:
    """Return those of a side who still fight, which no door or parked car does."""
    return [
        f for f in fight.fighters.values() if f.side == side and f.status == "up" and not f.inert
    ]


def _party(fight: AnyEncounter) -> list[Fighter]:
    """Return the players' standing fighters, or the allies where there is none."""
    side = _standing(fight, "ally")
    return [f for f in side if not f.npc] or side


def difficulty(fight: AnyEncounter, tally: Tally) -> str:
    """Find a word for the fight, from how often it is lost and how many of the party fall."""
    party, lost = _party(fight), tally.share("lost")
    party = [fighter for fighter in party if not fighter.companion] or party
    fallen = sum(tally.down[fighter.name] for fighter in party) / tally.fights / len(party)
    words = {
        "Stalemate": tally.share("undecided") >= 0.5,
        "Hopeless": lost >= 0.9,
        "Deadly": lost >= 0.4,
        "Hard": lost >= 0.1 or fallen >= 0.4,
        "Fair": lost >= 0.02 or fallen >= 0.15,
        "Easy": fallen >= 0.02,
    }
    return next((word for word, fits in words.items() if fits), "Trivial")


def _falls(fight: AnyEncounter, tally: Tally) -> Section:
    party = sorted(_party(fight), key=lambda fighter: -tally.down[fighter.name])
    lines = [
        _row(
            tally.down[f.name] / tally.fights,
            dotted(shorten(f.name, 30), f"dies {_percent(tally.dead[f.name] / tally.fights)}"),
        )
        for f in party[:_MOST_FIGHTERS]
    ]
    more = len(party) - _MOST_FIGHTERS
    return Section(title="Who goes down", lines=some_of(*lines, more > 0 and f"and {more} more"))


def _lengths(tally: Tally, round_name: str) -> Section:
    """Chart the lengths in a few rows, of which the last takes the longest fights."""
    lengths = sorted(rounds for (_, rounds), n in tally.lengths.items() for _ in range(n))
    first, usual = lengths[0], lengths[len(lengths) * 19 // 20]
    width = ceil((usual - first + 1) / _ROWS)
    rows = Counter((min(rounds, usual) - first) // width for rounds in lengths)
    lines = []
    for row in range(max(rows) + 1):
        low = first + row * width
        high = lengths[-1] if row == max(rows) else low + width - 1
        lines.append(_row(rows[row] / tally.fights, f"{low} to {high}" if high > low else f"{low}"))
    return Section(
        title=f"{round_name.title()}s: {tally.rounds:.1f} on average", lines=tuple(lines)
    )


def _opponents(fight: AnyEncounter) -> str:
    game, counts = game_of(fight.system), Counter[str]()
    for foe in _standing(fight, "enemy"):
        counts[stem(foe.name)] += game.heads(foe)
    return listing((name + f" x{n}" * (n > 1) for name, n in counts.items()), most=5)


def _assumptions(fight: AnyEncounter, *, with_party: bool) -> tuple[str, ...]:
    hidden = any(fighter.hidden for fighter in fight.fighters.values())
    away = [shorten(f.name, 30) for f in fight.fighters.values() if f.away and f.status == "up"]
    no_players = all(fighter.npc for fighter in fight.fighters.values())
    return some_of(
        "Both sides keep to simple tactics, with no cleverness: nobody retreats, heals, takes new "
        "cover, throws grenades or spends points.",
        "Where no range is known, shots are at short range and melee is in reach.",
        hidden and "Hidden fighters fight in the open.",
        bool(away) and f"Those who are away take no turns: {listing(away, most=4)}.",
        no_players and "The allies fight alone. `/init add name:party` brings the party in.",
        with_party and "The party is each player's last character, with their wounds.",
    )


def _buttons(fight: AnyEncounter, fights: int, trial: Trial) -> tuple[Button, ...]:
    game, name = game_of(fight.system), shorten(stem(trial.kind[0].name), 24)
    heads, foes = balancing.heads(game, trial.kind), _standing(fight, "enemy")

    def trying(label: str, more: int) -> Button:
        return Button(label=label, verb="forecast", ticket=trial.saved, argument=f"{more} {fights}")

    buttons = [trying(f"One more {name}", trial.more + 1)]
    if heads + trial.more > 0 and balancing.heads(game, foes) > 1:
        buttons.append(trying(f"One fewer {name}", trial.more - 1))
    if trial.more and trial.applies:
        ticket, argument = heads if trial.saved else trial.counter, f"{trial.more} {trial.saved}"
        buttons.append(
            Button(label="Apply", verb="adjust", ticket=ticket, argument=argument, primary=True)
        )
    return tuple(buttons)


def card(
    fight: AnyEncounter, tally: Tally, asked: int, trial: Trial | None, *, with_party: bool = False
) -> Card:
    word, undecided = difficulty(fight, tally), tally.share("undecided")
    tried = ""
    if trial and trial.more:
        tried = f" ({abs(trial.more)} {'more' if trial.more > 0 else 'fewer'} than now)"
    lines = some_of(
        f"Against {_opponents(fight)}{tried}",
        _row(tally.share("won"), bold("The players win")),
        _row(tally.share("lost"), "The opponents win"),
        undecided > 0 and _row(undecided, "Undecided"),
        f"{plural(tally.fights, 'fight')} played, for a margin of error of "
        f"±{100 * tally.margin:.1f} points on who wins.",
        tally.fights < asked and f"⚠️ Time ran out before all {asked:,} were played.",
    )
    return Card(
        title=f"Forecast for {fight.name}: {word}",
        lines=lines,
        sections=(
            _falls(fight, tally),
            _lengths(tally, game_of(fight.system).round_name),
            Section(title="It assumes", lines=_assumptions(fight, with_party=with_party)),
        ),
        tone=_TONES.get(word, "harm"),
        buttons=_buttons(fight, asked, trial) if trial and trial.kind else (),
    )
