"""What the fighters of most games have in common."""

from typing import Any, ClassVar, Self

from engine.core import fighters
from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.traits import Trait
from engine.kit.sheets import BaseSheet

__all__ = ["Fighter"]


class Fighter(fighters.Fighter):
    stance: Frozen = Frozen()
    """What lasts only as long as the fight."""

    open_rolls: ClassVar[tuple[str, ...]] = ()
    """The fields of the stance that keep a roll open between fights."""
    per_weapon: ClassVar[tuple[str, ...]] = ("fired", "loads")
    """The fields of the condition that hold something for each weapon, by its name."""

    def with_stance(self, **changes: object) -> Self:
        return self.but(stance=self.stance.but(**changes))

    def with_loaded(self, gun: Any, rounds: int) -> Self:
        """Set the rounds in a gun, in a game whose condition keeps what each has `fired`."""
        fired = vars(self.condition)["fired"] | {gun.name: gun.ammo - rounds}
        return self.with_condition(fired=fired)

    @property
    def buffs(self) -> tuple[Trait, ...]:
        return getattr(self.sheet, "buffs", ())

    def with_buffs(self, buffs: tuple[Trait, ...]) -> Self:
        if not isinstance(self.sheet, BaseSheet) or buffs == self.sheet.buffs:
            return self
        return self.but(sheet=self.sheet.but(buffs=buffs).recounted())

    @property
    def spells_held(self) -> tuple[str, ...]:
        return getattr(self.stance, "sustained", ())

    def holding_spells(self, names: tuple[str, ...]) -> Self:
        return self if names == self.spells_held else self.with_stance(sustained=names)

    def resting(self, character_id: int) -> Self:
        kept = {name: getattr(self.stance, name) for name in self.open_rolls}
        return self.as_character(character_id).with_stance(**kept).but(offer=self.offer)

    @property
    def wielded(self) -> tuple[Any, ...]:
        """Return the weapons in hand, without bare hands."""
        return ()

    def wielding(self, name: str) -> Self:
        """Return the fighter with that weapon of their sheet in hand."""
        return self.but(dropped=tuple(n for n in self.dropped if n != name)).with_stance(
            weapon=name
        )

    def letting_go(self, *names: str) -> Self:
        """Return the fighter with those weapons on the ground."""
        return self.but(dropped=tuple(dict.fromkeys((*self.dropped, *names))))

    def check_at_hand(self, name: str) -> None:
        if name in self.dropped:
            raise RuleError(f'The {name} lies on the ground. `/action name:"pick up"` takes it.')

    def can_part_with(self, weapon: Any) -> bool:
        """Tell whether a weapon is a thing, and no part of their body."""
        return True

    @property
    def armor_name(self) -> str:
        """Name the armor that they could take off, or return nothing."""
        return ""

    @property
    def worn(self) -> Any:
        """Return that armor, as `wearing` takes it."""
        raise NotImplementedError

    def wearing(self, armor: Any) -> Self:
        raise NotImplementedError

    def with_natural(self, **fields: object) -> Self:
        """Change fields of the sheet beneath what its traits and effects add."""
        assert isinstance(self.sheet, BaseSheet)
        return self.but(sheet=self.sheet.before_traits().but(**fields).recounted())
