"""Who is in a fight, and what a given reader may learn of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field

from engine.core.errors import RuleError
from engine.core.model import Frozen

Side = Literal["enemy", "ally"]
Status = Literal["up", "out", "dead"]

SOMEONE = "Someone"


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

    @property
    def who(self) -> Who:
        return Who(id=self.id, name=self.name, owner=self.owner, hidden=self.hidden)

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
