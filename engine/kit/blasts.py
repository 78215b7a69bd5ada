"""The GM's word on who is how far from a blast: `Guard 1@2, Troll@5`."""

import re

from engine.core.cards import Button
from engine.core.encounter import F, P, R, T
from engine.core.errors import RuleError
from engine.core.names import key
from engine.core.step import Step
from engine.core.text import items, number, quote

HOW = "Say who is how many metres off: `/action name:blast target:Guard@2, Troll@5`."
AS_IT_LANDED = "as it landed"


def buttons(ticket: int, *, aimed: bool, scattered: bool = False) -> tuple[Button, ...]:
    where = AS_IT_LANDED if scattered else "on target"
    on_target = Button(label=where.capitalize(), verb="choose", ticket=ticket, argument=where)
    nobody = Button(label="Nobody", verb="choose", ticket=ticket, argument="nobody")
    return (on_target, nobody) if aimed else (nobody,)


def placed(step: Step[F, T, P, R], text: str | None, target: int | None) -> list[tuple[F, int]]:
    """Read who is how many metres off. Without text, or without `@`, they are at the centre."""
    if not text or key(text) == "ontarget":
        return [(step.fighter(target), 0)] if target in step.fight.fighters and target else []
    if key(text) in ("nobody", "none"):
        return []
    found: dict[int, tuple[F, int]] = {}
    said: dict[str, int] = {}
    for entry in items(text, "target"):
        parts = re.fullmatch(r"(.+?) ?@ ?([^@]*?) ?(?:m|metres?|meters?)?", entry)
        name, metres = (parts[1], number(parts[2], "A distance")) if parts else (entry, 0)
        if said.setdefault(key(name), metres) != metres:
            raise RuleError(f"{quote(name)} is placed at two distances. Keep one.")
        found |= {fighter.id: (fighter, metres) for fighter in step.find_all(name)}
    return list(found.values())
