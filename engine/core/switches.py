"""The choices that a table makes. Each game adds its own fields."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from pydantic import Field

from engine.core.model import Frozen


@dataclass(frozen=True)
class Switch:
    name: str
    values: tuple[str, ...]
    meaning: str


class Rules(Frozen):
    unused: ClassVar[tuple[str, ...]] = ()
    """The switches below that would do nothing in a game, which therefore does not offer them."""

    npc_soak: Literal["auto", "ask"] = Field(
        default="auto", description="An NPC resists at once and spends nothing, or asks the GM"
    )
    auto_pass: Literal["off", "on"] = Field(
        default="off", description="The turn moves by itself when the actions are spent"
    )
    open_table: Literal["off", "on"] = Field(
        default="off", description="Players see NPCs' numbers and hidden fighters"
    )

    @classmethod
    def switches(cls) -> list[Switch]:
        return [
            Switch(name, get_args(field.annotation), field.description or "")
            for name, field in cls.model_fields.items()
            if name not in cls.unused
        ]
