"""Weapons and armor, and the stock of both."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator

from engine.core.content import Table, by_name
from engine.core.model import Frozen, derived, remembered
from engine.core.names import Names
from engine.kit import tables
from engine.systems.sr2.damage import DamageCode, Level

Mode = Literal["SS", "SA", "BF", "FA"]
Sight = Literal["smartlink", "smart goggles", "laser sight"]
Faces = Literal["ballistic", "impact", "half ballistic", "half impact", "none"]

USUAL_FALLOFF = 1
ALL_MODES: tuple[Mode, ...] = get_args(Mode)
MODE_NAMES = dict(
    zip(ALL_MODES, ("single shot", "semi-automatic", "burst fire", "full auto"), strict=True)
)


class WeaponClass(Frozen):
    name: str
    aliases: tuple[str, ...] = ()
    bands: tuple[int, ...] = ()
    by_strength: bool = False
    skill: str = "firearms"
    scatter: tuple[int, int] = (0, 0)
    faces: Faces = "ballistic"
    double_recoil: bool = False
    gunnery: bool = False


def _written_code(value: object) -> object:
    return DamageCode.read(value) if isinstance(value, str) else value


class Weapon(Frozen):
    name: str
    kind: str
    damage: Annotated[DamageCode, BeforeValidator(_written_code)]
    by_strength: bool = False
    modes: tuple[Mode, ...] = ()
    ammo: int = 0
    loaded_with: str = "regular"
    reach: int = 0
    halves_armor: bool = False
    falloff: int = 0
    """The Power that a blast loses a metre."""
    clip: bool = True
    compensation: int = 0
    gyro: int = 0
    """The rating of its gyro mount, which is no part of `compensation`."""
    sight: Sight | None = None
    magnification: int = 0
    bands: tuple[int, ...] = ()
    """Its own ranges in metres, in place of its class's."""
    skill: str | None = None
    """What it rolls in place of its class's skill, for whoever has that."""
    magical: bool = False
    """A spirit is not immune to it."""
    reaches: int = 0
    """The metres to which a power works, at the short range's target number."""

    @remembered
    def ranges(self, strength: int) -> tuple[int, ...]:
        kind = self.weapon_class
        if self.reaches:
            return (self.reaches,) * len(kind.bands)
        return self.bands or tuple(m * (strength if kind.by_strength else 1) for m in kind.bands)

    @derived
    def weapon_class(self) -> WeaponClass:
        return CLASSES.find(self.kind)

    @derived
    def melee(self) -> bool:
        return not self.weapon_class.bands

    @property
    def firearm(self) -> bool:
        return self.weapon_class.skill == "firearms"

    @derived
    def blast_falloff(self) -> int:
        """Return the Power lost a metre, or 0 without a blast. Whatever scatters has a blast."""
        return self.falloff or (USUAL_FALLOFF if self.weapon_class.scatter[0] else 0)

    @property
    def of_the_body(self) -> bool:
        return self.kind in ("unarmed", "power")

    @remembered
    def code(self, strength: int) -> DamageCode:
        return self.damage.but(power=self.damage.power + strength * self.by_strength)


UNARMED = Weapon(
    name="Unarmed",
    kind="unarmed",
    damage=DamageCode(power=0, level=Level.MODERATE, track="stun"),
    by_strength=True,
)


class Armor(Frozen):
    ballistic: int = 0
    impact: int = 0
    heavy: bool = False
    """A heavy suit costs Combat Pool, and has its own helmet."""

    def against(self, code: DamageCode, faces: Faces) -> int:
        if code.flechette and faces == "ballistic":
            return max(2 * self.impact, self.ballistic)
        return {
            "ballistic": self.ballistic,
            "impact": self.impact,
            "half ballistic": self.ballistic // 2,
            "half impact": self.impact // 2,
            "none": 0,
        }[faces]


class Piece(Armor):
    name: str
    adds: bool = False

    @property
    def helmet(self) -> bool:
        return "helmet" in self.name


def worn(pieces: list[Piece]) -> Armor:
    """Count the best piece, and add a helmet unless that piece has its own."""
    suits = [piece for piece in pieces if not piece.adds]
    best = max(suits, key=lambda piece: (piece.ballistic, piece.impact), default=Armor())
    added = {p.name: p for p in pieces if p.adds and not (p.helmet and best.heavy)}.values()
    return Armor(
        ballistic=best.ballistic + sum(piece.ballistic for piece in added),
        impact=best.impact + sum(piece.impact for piece in added),
        heavy=best.heavy,
    )


class _Gear(Frozen):
    classes: tuple[WeaponClass, ...]
    weapons: tuple[Weapon, ...]
    armor: tuple[Piece, ...]


GEAR = tables.lazy("sr2", "gear", _Gear)
WEAPONS = Table("stock weapon", lambda: by_name(GEAR.weapons), any_word=True)
CLASSES = Table("class of gun", lambda: by_name(GEAR.classes), lambda _, kind: kind.aliases)
PIECES = Table("stock armor", lambda: by_name(GEAR.armor), lambda name, _: [f"{name} armor"])
MODES = Names.words("fire mode", {mode: [name] for mode, name in MODE_NAMES.items()})
