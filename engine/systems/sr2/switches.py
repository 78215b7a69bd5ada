"""Where tables differ. The defaults are `sr2`; `BOOK` is `sr2-book`."""

from typing import Literal

from pydantic import Field

from engine.core import switches


class Rules(switches.Rules):
    turn_order: Literal["phases", "countdown"] = Field(
        default="phases",
        description="All act and then all lose 10, or the highest acts and loses 10",
    )
    pool_refresh: Literal["turn", "action"] = Field(
        default="turn", description="Combat Pool returns each Combat Turn, or at each own action"
    )
    recoil_reset: Literal["turn", "action"] = Field(
        default="turn", description="Recoil adds up over the Combat Turn, or over one action"
    )
    wounded_resistance: Literal["on", "off"] = Field(
        default="on", description="Wounds raise the target number for resisting damage too"
    )
    auto_power: Literal["capped", "uncapped"] = Field(
        default="capped", description="Rounds past the sixth add Power only below Deadly, or always"
    )


BOOK = {
    "turn_order": "countdown",
    "pool_refresh": "action",
    "recoil_reset": "action",
    "wounded_resistance": "off",
    "auto_power": "uncapped",
}
