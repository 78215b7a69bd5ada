"""The choices that a table makes. Each game adds its own fields."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from pydantic import Field
from pydantic.fields import FieldInfo

from engine.core.model import Frozen


@dataclass(frozen=True)
class Switch:
    name: str
    values: tuple[str, ...]
    meaning: str
    pattern: str | None = None
    """For a switch that takes numbers. Its `values` are then only examples."""


class Rules(Frozen):
    unused: ClassVar[tuple[str, ...]] = ()
    """The switches below that would do nothing in a game, which therefore does not offer them."""

    npc_soak: Literal["auto", "ask"] = Field(
        default="auto", description="An NPC resists at once and spends nothing, or asks the GM"
    )
    auto_pass: Literal["off", "on"] = Field(
        default="off", description="The turn moves by itself when the actions are spent"
    )
    npc_turns: Literal["gm", "auto"] = Field(
        default="gm", description="The GM plays the NPCs' turns, or they play themselves"
    )
    turn_timer: str = Field(
        default="off",
        pattern="^(off|([0-9]{1,2}[dhms]){1,4})$",
        examples=["off", "5m", "12h", "24h"],
        description="How long a turn may take, from a minute to 30 days",
    )
    on_timeout: Literal["remind", "pass", "auto"] = Field(
        default="remind",
        description="When the time is up, the bot reminds, passes, or plays the turn",
    )
    open_table: Literal["off", "on"] = Field(
        default="off", description="Players see NPCs' numbers and hidden fighters"
    )

    @classmethod
    def switches(cls) -> list[Switch]:
        fields = cls.model_fields.items()
        return [_switch(name, field) for name, field in fields if name not in cls.unused]


def _switch(name: str, field: FieldInfo) -> Switch:
    pattern = next((each.pattern for each in field.metadata), None)
    values = tuple(field.examples or get_args(field.annotation))
    return Switch(name, values, field.description or "", pattern)
