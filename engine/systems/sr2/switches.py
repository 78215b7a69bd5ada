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
    blast_armor: Literal["ballistic", "impact"] = Field(
        default="ballistic", description="The armor that faces a blast"
    )
    drain_type: Literal["spell", "force"] = Field(
        default="spell",
        description="Drain is Physical for a physical spell, or for a Force above Magic",
    )
    drain_staging: Literal["one", "two"] = Field(
        default="one", description="The successes that take a level off drain"
    )
    magic_pool: Literal["magic", "sorcery"] = Field(
        default="magic", description="The Magic Pool is the Magic rating, or the Sorcery skill"
    )
    spell_level: Literal["drain", "own"] = Field(
        default="drain", description="A spell deals the level of its drain code, or its own"
    )
    karma_refresh: Literal["gm", "encounter"] = Field(
        default="gm", description="Karma returns when the GM says, or after each fight"
    )


BOOK = {
    "turn_order": "countdown",
    "pool_refresh": "action",
    "recoil_reset": "action",
    "wounded_resistance": "off",
    "auto_power": "uncapped",
    "blast_armor": "impact",
    "drain_type": "force",
    "drain_staging": "two",
    "magic_pool": "sorcery",
    "spell_level": "own",
    "karma_refresh": "encounter",
}
