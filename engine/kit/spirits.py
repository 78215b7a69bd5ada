"""Spirits, whose sheets are built from their Force."""

import re

from engine.core import effects
from engine.core.content import Table, by_name
from engine.core.encounter import F, P, R, T
from engine.core.errors import RuleError
from engine.core.fighters import SERVICES
from engine.core.limits import MAX_FIGHTERS
from engine.core.model import Frozen
from engine.core.names import free_names
from engine.core.notes import Did
from engine.core.step import Step
from engine.core.text import number, plural, split
from engine.kit import tables

__all__ = ["Spirit", "bring", "force_of", "owed", "stats_at", "table"]

_FORMULA = re.compile(r"\(F\)|\b(2?)F\b([+-][0-9]{1,2})?")


class Spirit(Frozen):
    name: str
    stats: str
    """Sheet text in which `F`, `F+2` and `2F` stand for what follows from the Force."""
    aliases: tuple[str, ...] = ()


class _Row(Frozen):
    name: str
    profile: str
    powers: str
    aliases: tuple[str, ...] = ()


class _File(Frozen):
    common: str
    profiles: dict[str, str]
    spirits: tuple[_Row, ...]

    def stats_of(self, row: _Row) -> str:
        powers = (f"note {power}" for power in split(row.powers))
        return ", ".join((self.common, self.profiles[row.profile], *powers))


def table(game: str) -> Table[Spirit]:
    def load() -> dict[str, Spirit]:
        file = tables.load(game, "spirits", _File)
        return by_name(
            Spirit(name=row.name, stats=file.stats_of(row), aliases=row.aliases)
            for row in file.spirits
        )

    return Table("spirit", load, lambda _, spirit: spirit.aliases)


def stats_at(spirit: Spirit, force: int) -> str:
    """Write the sheet text for that Force. No rating falls below 1."""

    def value(found: re.Match[str]) -> str:
        return str(max(1, force * int(found[1] or 1) + int(found[2] or 0)))

    return f"force {force}, {_FORMULA.sub(value, spirit.stats)}"


def force_of(step: Step[F, T, P, R], summoner: F, asked: int, magic: int) -> int:
    """Return the Force of a summoning, or refuse one that cannot be made."""
    if not magic:
        raise RuleError(f"{summoner.name} is no magician. A sheet says so with `magic 6`.")
    if number(asked, "`force`", 1) > min(2 * magic, 40):
        raise RuleError(
            f"Force is at most twice Magic, and never above 40. {summoner.name} has Magic {magic}."
        )
    if len(step.fight.fighters) >= MAX_FIGHTERS and step.fight.open:
        raise RuleError(f"A fight holds at most {MAX_FIGHTERS} fighters, so there is no room.")
    return asked


def bring(step: Step[F, T, P, R], summoner: F, name: str, sheet: Frozen, services: int) -> F:
    """Put a spirit beside its summoner, whose player runs it."""
    taken = (
        *(f.name for f in step.fight.visible(step.fight.view(gm=summoner.hidden))),
        *step.reserved,
    )
    [name] = free_names(name, 1, taken)
    if hidden := step.fight.called(name):
        # A name that skips a number would give the hidden fighter away, so that one changes.
        [other] = free_names(name, 1, (*taken, *(f.name for f in step.fight.fighters.values())))
        step.put(hidden.but(name=other))
    spirit = type(summoner)(
        id=step.new_id(),
        name=name,
        owner=summoner.owner,
        hidden=summoner.hidden,
        side=summoner.side,
        master=summoner.name,
        summoned=True,
        counters={SERVICES: services},
        sheet=sheet,
    )
    step.put(spirit)
    effects.count(step)
    owes = (f"It owes {plural(services, 'service')}. A fight in which it attacks uses one.",)
    step.emit(Did(who=spirit.who, how="appears", secret_lines=owes, tone="good"))
    return step.fighter(spirit.id)


def owed(step: Step[F, T, P, R], spirit: F, more: int) -> None:
    """Add the services that a reroll has won."""
    services = spirit.counters.get(SERVICES, 0) + more
    step.put(spirit.but(counters=spirit.counters | {SERVICES: services}))
    if more:
        how = f"now owes {plural(services, 'service')}"
        step.emit(Did(who=spirit.who, how=how, veiled="is bound more firmly", tone="good"))
