"""The table's choices, and the numbers that the source leaves out."""

from typing import Literal

from pydantic import Field

from engine.core import switches

_FOUR_PENALTIES = r"^(0|-[0-9]{1,2})(/(0|-[0-9]{1,2})){3}$"


class Rules(switches.Rules):
    unused = ("npc_soak",)

    resolve: Literal["report", "live"] = Field(
        default="report", description="Secret orders and one report, or each action at once"
    )
    uncontrolled_range: str = Field(
        default="0/-3/-6/-9",
        pattern=_FOUR_PENALTIES,
        examples=["0/-3/-6/-9"],
        description="A one-action attack's penalty at short, medium, long and extreme range",
    )
    controlled_range: str = Field(
        default="0/-1/-2/-3",
        pattern=_FOUR_PENALTIES,
        examples=["0/-1/-2/-3"],
        description="The same for a controlled attack",
    )
    aim_bonus: str = Field(
        default="3",
        pattern=r"^[0-9]{1,2}$",
        examples=["3", "5"],
        description="What accurate aiming adds to the location roll",
    )
    cover_penalty: str = Field(
        default="-5",
        pattern=r"^(0|-[0-9]{1,2})$",
        examples=["-5", "-3"],
        description="To attacks on someone who takes cover",
    )
    defence_costs_action: Literal["off", "on"] = Field(
        default="off", description="Each Avoid or Parry uses one of the defender's next actions"
    )
    armor_wear: Literal["hit", "absorbed"] = Field(
        default="hit", description="AV falls after every hit, or only when it stopped something"
    )
