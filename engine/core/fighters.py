"""Who is in a fight, and what a given reader may learn of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, Self

from pydantic import Field

from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.traits import Trait
from engine.core.waiting import Queue

Side = Literal["enemy", "ally"]
Status = Literal["up", "out", "dead"]

SOMEONE = "Someone"
SERVICES = "services"
_LASTING = ("name", "owner", "standing", "sheet", "condition", "counters", "master", "summoned")


class Who(Frozen):
    """A fighter's identity. Events keep a copy, so they outlive the fighter."""

    id: int
    name: str
    owner: int | None = None
    """The player; None for an NPC."""
    hidden: bool = False

    @property
    def npc(self) -> bool:
        return self.owner is None

    def shown(self, weapon: str) -> str:
        """A weapon's name would tell who is hiding."""
        return "an unseen weapon" if self.hidden else weapon


@lru_cache(maxsize=1024)
def _who(fighter_id: int, name: str, owner: int | None, hidden: bool) -> Who:
    return Who(id=fighter_id, name=name, owner=owner, hidden=hidden)


class LastAttack(Frozen):
    """All that carries over to the next, which `pool` and `mods` never do."""

    number: int
    """From the fight's counter, so a button can tell if it was made since."""
    targets: tuple[int, ...]
    options: dict[str, str] = Field(default_factory=dict)
    in_hand: str = ""
    """Once this has changed, the options no longer fit."""
    squad: str | None = None
    """The `as` that named several."""
    mods: str = ""
    """Kept only to say that they are left out."""


class Fighter(Who):
    """Each game narrows `sheet` and `condition`, and adds what lasts only for the fight."""

    side: Side = "ally"
    group: str | None = None
    away: bool = False
    character: int | None = None
    offer: int = 0
    """The ticket of what their last roll still offers. Nothing waits for it."""
    standing: str | None = None
    """Their answer to every hit, so that none waits."""
    last_attack: LastAttack | None = None
    last_action: tuple[int, str] = (0, "")
    """Its number from the fight's counter, and its name."""
    sheet: Frozen
    condition: Frozen = Frozen()
    """What stays on the character from fight to fight."""
    counters: dict[str, int] = Field(default_factory=dict)
    master: str = ""
    """The name of the character whose companion this is."""
    summoned: bool = False
    """It goes for good once it is down, or its services are used up."""
    serving: bool = False
    """This fight has cost one of its services."""
    operator: int | None = None
    """The rigger who is jumped into it, and whose turns it takes."""
    dropped: tuple[str, ...] = ()
    """The weapons of its sheet that lie on the ground."""
    preferred_target: int | None = None
    manual: bool = False
    """`npc_turns` leaves its turns to the GM."""
    queue: Queue | None = None
    line: str = ""
    """What they `say` with orders that a report has yet to tell."""

    @property
    def inert(self) -> bool:
        """Tell whether it is a thing that takes no turns, such as a door or an empty car."""
        return False

    @property
    def companion(self) -> bool:
        return bool(self.master)

    @property
    def departs(self) -> bool:
        return self.summoned and (self.status != "up" or self.counters.get(SERVICES, 0) < 1)

    @property
    def buffs(self) -> tuple[Trait, ...]:
        """Return the effects that the sheet's ratings hold just now."""
        return ()

    def with_buffs(self, buffs: tuple[Trait, ...]) -> Self:
        return self

    def with_sheet(self, sheet: Frozen) -> Self:
        """Return the fighter on another sheet, under the same effects."""
        return self.but(sheet=sheet).with_buffs(self.buffs)

    @property
    def spells_held(self) -> tuple[str, ...]:
        """Return the spells that they sustain, or did until they fell."""
        return ()

    def holding_spells(self, names: tuple[str, ...]) -> Self:
        return self

    def as_character(self, character_id: int) -> Self:
        """Return the fighter without all that lasts only for a fight."""
        kept = {name: getattr(self, name) for name in _LASTING}
        lasting = type(self)(id=character_id, character=character_id, **kept)
        return lasting.holding_spells(self.spells_held)

    def resting(self, character_id: int) -> Self:
        """Do as `as_character` between fights, where the last roll stays open to a reroll."""
        return self.as_character(character_id)

    def entering(self, fighter_id: int) -> Self:
        """Return a saved character as they come into a fight."""
        return self.as_character(self.id).but(id=fighter_id)

    @property
    def who(self) -> Who:
        return _who(self.id, self.name, self.owner, self.hidden)

    def with_condition(self, **changes: object) -> Self:
        return self.but(condition=self.condition.but(**changes))

    @property
    def status(self) -> Status:
        raise NotImplementedError

    @property
    def health(self) -> str:
        """The word that players get in place of an NPC's numbers."""
        raise NotImplementedError

    def check_standing(self, hint: str = "") -> None:
        if self.status != "up":
            raise RuleError(f"{self.name} is {self.health} and cannot act until healed.{hint}")

    @property
    def harm(self) -> int:
        """All the damage that they carry."""
        return 0

    @property
    def vigour(self) -> float:
        """From 1, unhurt, to 0, about to drop."""
        return 1.0


@dataclass(frozen=True)
class View:
    """A reader: the whole table (no user), one player, or a GM."""

    user: int | None = None
    gm: bool = False
    open_table: bool = False
    numbers: bool = False
    """They know the numbers of every fighter whom they see."""

    def sees(self, who: Who) -> bool:
        """May they know that this fighter is there?"""
        return self.gm or self.open_table or not who.hidden

    def knows(self, who: Who) -> bool:
        """May they know this fighter's numbers?"""
        return self.gm or self.open_table or not who.npc or (self.numbers and self.sees(who))

    def controls(self, who: Who) -> bool:
        return self.gm or (who.owner is not None and who.owner == self.user)

    def shares_secrets_of(self, user: int) -> bool:
        return self.gm or self.user == user

    def name(self, who: Who) -> str:
        return who.name if self.sees(who) else SOMEONE

    def names(self, fighters: Iterable[Who]) -> list[str]:
        """Name each fighter once. Beside anyone who is seen, the hidden are left out."""
        fighters = list(fighters)
        seen = [who.name for who in fighters if self.sees(who)]
        return list(dict.fromkeys(seen)) or [SOMEONE for _ in fighters[:1]]

    def fill(self, text: str, named: Sequence[Who]) -> str:
        """Each `{}` becomes the next name."""
        first, *rest = text.split("{}", len(named))
        return first + "".join(
            self.name(who) + part for who, part in zip(named, rest, strict=False)
        )
