"""`/init set`: the parts of it that games share."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from engine.core.errors import RuleError
from engine.core.names import Names
from engine.core.text import flag, number, quote
from engine.kit.sheet_text import Reader

__all__ = ["ammo", "essence", "find", "on_sheet", "stance_flag"]

Setter = Callable[[Any, Any, str], Any]
"""Takes the step, the fighter and the typed value, and returns the changed fighter."""


def find(
    setters: Mapping[str, object], typed: str, aliases: Mapping[str, Iterable[str]] | None = None
) -> str:
    """Return the name of the field that is meant."""
    spellings = {name: (aliases or {}).get(name, ()) for name in setters}
    return Names.words("field", spellings).find(typed)


def stance_flag(name: str) -> Setter:
    field = name.replace(" ", "_")
    return lambda _, fighter, value: fighter.with_stance(**{field: flag(value, name)})


def ammo(guns: Iterable[Any], in_hand: Callable[[Any], Any]) -> dict[str, Setter]:
    """Make `ammo`, and a field for each gun. A GM may load more than a gun holds."""

    def setter(named: Any) -> Setter:
        def put(step: object, fighter: Any, value: str) -> object:
            if not (gun := named or in_hand(fighter)).ammo:
                raise RuleError(f"The {gun.name} has no ammunition.")
            return fighter.with_loaded(gun, number(value, f"Rounds in the {gun.name}"))

        return put

    return {"ammo": setter(None)} | {f"ammo {gun.name}": setter(gun) for gun in guns if gun.ammo}


def essence(reader: type[Reader[Any, Any]]) -> Setter:
    def put(step: Any, fighter: Any, value: str) -> object:
        if not re.fullmatch(r"[0-6](?:[.,][0-9]{1,2})?", value):
            raise RuleError(f"Essence is a number from 0 to 6, like `2.5`, not {quote(value)}.")
        text = f"essence {value.replace(',', '.')}"
        return fighter.but(sheet=reader.parse(text, fighter.sheet, step.fight.content).sheet)

    return put


def on_sheet(
    live: Mapping[str, Setter], reader: type[Reader[Any, Any]], *entries: str
) -> dict[str, Setter]:
    """Add to a game's own fields one for each declared stat, and for each of these entries."""

    def setter(label: str, read: Callable[[str], object]) -> Setter:
        def put(step: Any, fighter: Any, value: str) -> object:
            changing = reader(fighter.sheet, step.fight.content)
            changing.totals = ("armor", "ballistic", "impact") if label == "armor" else (label,)
            reading = changing.reading(f"{label} {read(value)}", fighter.sheet)
            return fighter.but(sheet=reading.sheet)

        return put

    stats = {stat.set_as or stat.name: setter(stat.name, stat.read) for stat in reader.stats}
    more = stats | {
        entry: setter(entry, str if entry == "armor" else partial(_digits, entry))
        for entry in entries
    }
    return {**live, **{name: each for name, each in more.items() if name not in live}}


def _digits(name: str, value: str) -> str:
    """Refuse what is no number. The sheet's reader knows the bounds."""
    if not re.fullmatch("[0-9]+", value):
        raise RuleError(f"{name.title()} must be a whole number, not {quote(value)}.")
    return value
