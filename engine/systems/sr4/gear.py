"""Weapons, ammunition, armor and barriers."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from engine.core.content import Table
from engine.core.model import Frozen, remembered
from engine.core.names import Names, key
from engine.kit import tables

Faces = Literal["ballistic", "impact"]
Mode = Literal["SS", "SA", "BF", "FA"]
Band = Literal["short", "medium", "long", "extreme"]
BULLETS: dict[Mode, int] = {"SS": 1, "SA": 2, "BF": 3, "FA": 10}
USUAL_BULLETS: dict[Mode, int] = {"SS": 1, "SA": 1, "BF": 3, "FA": 6}
RANGE_DICE: dict[Band, int] = {"short": 0, "medium": -2, "long": -4, "extreme": -6}
_MODES: dict[Mode, list[str]] = {
    "SS": ["single shot", "single"],
    "SA": ["semi-auto", "semi-automatic"],
    "BF": ["burst", "burst fire"],
    "FA": ["full auto", "auto", "full automatic"],
}
MODES = Names.words("fire mode", _MODES)


class WeaponClass(Frozen):
    skill: str
    bands: tuple[int, ...] = ()
    """None for melee."""
    by_strength: bool = False
    heavy: bool = False
    faces: Faces = "ballistic"


class Ammunition(Frozen):
    dv: int = 0
    ap: int = 0
    faces: Faces | None = None
    stun: bool = False
    shock: int = 0
    """A DV of electrical Stun that replaces the gun's own, and its AP."""
    floors: bool = False


class Piece(NamedTuple):
    ballistic: int
    impact: int
    adds: bool = False


class _Table(Frozen):
    weapons: tuple[str, ...]
    classes: dict[str, WeaponClass]
    ammunition: dict[str, Ammunition]
    armor: dict[str, Piece]
    barriers: dict[str, int]
    specialisations: dict[str, tuple[str, ...]]


TABLE = tables.lazy("sr4", "gear", _Table)
_OTHER_NAMES = {
    "SMG": ["submachine gun"],
    "blade": ["melee"],
    "hold-out": ["hold-out pistol"],
    "sport rifle": ["sports rifle", "sporting rifle"],
    "LMG": ["light machine gun"],
    "cannon": ["assault cannon"],
    "EX": ["EX explosive"],
    "Stick-n-Shock": ["stick and shock", "sns"],
}
CLASSES = Table(
    "class of weapon",
    lambda: {name: name for name in TABLE.classes},
    lambda name, _: [
        f"{each}{s}" for each in (name, *_OTHER_NAMES.get(name, ())) for s in ("", "s")
    ],
)
AMMUNITION = Table(
    "ammunition",
    lambda: {name: name for name in TABLE.ammunition},
    lambda name, _: [f"{name} ammo", f"{name} rounds", *_OTHER_NAMES.get(name, ())],
)
PIECES = Table(
    "armor",
    lambda: TABLE.armor,
    lambda name, _: [name.removeprefix("armor ").removesuffix(" armor")],
)
BARRIERS = Table("barrier", lambda: TABLE.barriers)


def worn(pieces: Iterable[Piece]) -> tuple[int, int]:
    """The best of each rating, and all that adds."""
    pieces = list(pieces)
    ballistic, impact = (
        max((p[n] for p in pieces if not p.adds), default=0) + sum(p[n] for p in pieces if p.adds)
        for n in (0, 1)
    )
    return ballistic, impact


class Harm(Frozen):
    """Damage as it comes, before net hits and armor."""

    dv: int
    stun: bool = False
    ap: int = 0
    faces: Faces | int = "impact"
    electric: bool = False
    floors: bool = False
    """Body counts 2 less against knockdown."""
    stays_physical: bool = False
    """Armor that it does not beat cannot make it Stun."""
    magical: bool = False
    """A spirit is not immune to it."""

    @property
    def code(self) -> str:
        return f"{self.dv}{'S' if self.stun else 'P'}{'(e)' * self.electric}"


class Weapon(Frozen):
    name: str
    kind: str
    dv: int
    by_strength: bool = False
    stun: bool = False
    electric: bool = False
    ap: int = 0
    modes: tuple[Mode, ...] = ()
    ammo: int = 0
    """0 if it is not counted."""
    loaded_with: str = "regular"
    compensation: int = 0
    smartgun: bool = False
    laser: bool = False
    reach: int = 0
    falloff: int = 0
    """The DV that a blast loses a metre."""
    skill: str | None = None
    bands: tuple[int, ...] = ()
    """Its own ranges in metres, in place of its class's."""
    types: tuple[str, ...] = ()
    """The specialisations that it counts for, beside those that its class or name tells."""
    magical: bool = False

    @property
    def weapon_class(self) -> WeaponClass:
        return TABLE.classes[self.kind]

    @property
    def melee(self) -> bool:
        return not self.weapon_class.bands

    @property
    def uses(self) -> str:
        return self.skill or self.weapon_class.skill

    @property
    def bare_hands(self) -> bool:
        return key(self.name) in ("unarmed", "unarmedattack")

    def is_one_of(self, specialisation: str) -> bool:
        """Tell whether a specialisation of its skill counts with it."""
        wanted = key(specialisation).removesuffix("s")
        if CLASSES.exact(specialisation) == self.kind or wanted in key(self.name):
            return True
        if self.types:
            return wanted in (key(each).removesuffix("s") for each in self.types)
        signs = {key(n).removesuffix("s"): words for n, words in TABLE.specialisations.items()}
        about = f"{self.name} {self.kind} {'/'.join(self.modes)}".lower()
        return any(words in about for words in signs.get(wanted, ()))

    @remembered
    def harm(self, strength: int, ammunition: str | None = None) -> Harm:
        ammo = TABLE.ammunition[ammunition or self.loaded_with]
        electric = self.electric or bool(ammo.shock)
        dv = self.dv + ((strength + 1) // 2 if self.by_strength else 0) + ammo.dv
        return Harm(
            dv=ammo.shock or max(0, dv),
            stun=self.stun or ammo.stun,
            ap=0 if ammo.shock else self.ap + ammo.ap,
            faces="impact" if electric else ammo.faces or self.weapon_class.faces,
            electric=electric,
            floors=electric or ammo.floors,
            magical=self.magical,
        )


UNARMED = Weapon(name="Unarmed", kind="unarmed", dv=0, by_strength=True, stun=True)
