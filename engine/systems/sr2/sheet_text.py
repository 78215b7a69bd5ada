"""Reading a sheet from text, and showing one."""

import re
from typing import get_args

from engine.core import sheet_text, tables
from engine.core.errors import RuleError
from engine.core.game import Reading, Stock
from engine.core.limits import MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names, free_names, key, valid_name
from engine.core.text import dotted, listing, number, quote, shorten, split
from engine.systems.sr2 import weapon_text
from engine.systems.sr2.gear import PIECES, WEAPONS, Piece, Weapon, worn
from engine.systems.sr2.modifiers import MODIFIERS
from engine.systems.sr2.sheet import ATTRIBUTES, TRAITS, Sheet, Vision

MAX_WEAPONS = 20
MAX_SKILLS = 50
MAX_NOTES = 30
MAX_INITIATIVE_DICE = 10


class _Stocks(Frozen):
    stock: tuple[Stock, ...]


STOCK = tables.load("sr2", "stock", _Stocks).stock

_SKILLS: Names[str] = Names("skill")
for _skill in TRAITS.skills:
    _SKILLS.add(_skill, _skill, [_skill.removesuffix("s"), _skill.split()[0]])

# Each number's field on the sheet, its bounds and its other spellings.
_NUMBERS: Names[tuple[str, int, int]] = Names("entry")
_NUMBERS.add("reaction", ("stated_reaction", 1, MAX_RATING), ["r", "rea", "react"])
_NUMBERS.add("initiative dice", ("initiative_dice", 1, MAX_INITIATIVE_DICE), ["init dice"])
_NUMBERS.add("combat pool", ("stated_pool", 0, MAX_RATING), ["pool", "cp"])
_NUMBERS.add("dermal plating", ("dermal_plating", 0, MAX_RATING), ["dermal armor", "dermal"])

_WEAPON = re.compile(r"(?:weapons?|guns?)\b ?[:=]? ?(.+)", re.IGNORECASE)
_ARMOR = re.compile(r"(?:armou?r(?:ed)?\b ?[:=]? ?)?(.*?) ?(?:\(?\+?([0-9]+) ?/ ?\+?([0-9]+)\)?)?")
_VISION = re.compile(
    r"(?:vision ?[:=]? ?)?(natural|cyber(?:netic)?)?[ -]?(low[ -]?light|thermo(?:graphic)?)"
    r"(?: vision| eyes)?(?: \(?(natural|cyber(?:netic)?)\)?)?"
)
_NOTE = re.compile(r"(?:essence|ess|magic|karma|mpcp|spell|\w+ pool)\b.+")
# `5`, an augmented `4 (6)`, or `5 +2` with bonus dice.
_RATING = re.compile(r"([+-]?[0-9]+)(?: ?\(([0-9]+)\))?(?: ?\(?\+([0-9]+)\)?)?")


class _Reader:
    def __init__(self, base: Sheet | None) -> None:
        self.sheet = base or Sheet(skills={}, bonus_dice={})
        self.stated: set[str] = set()
        self.pieces: list[Piece] = []
        self.guns: list[Weapon] = []
        self.vision: list[tuple[str | None, str]] = []
        self.assumed: list[str] = []
        self.unread: list[str] = []

    def entry(self, entry: str) -> None:
        readers = (self._removal, self._gun, self._armor, self._trait, self._rated)
        if not any(read(entry) for read in readers):
            self.unread.append(quote(entry))

    def finish(self) -> Sheet:
        if self.pieces:
            if all(piece.adds for piece in self.pieces):
                self.pieces.append(Piece(name="worn", **self.sheet.armor.model_dump()))
            self._set(armor=worn(self.pieces))
        guns = {key(gun.name): gun for gun in (*self.sheet.weapons, *self.guns)}
        self._set(weapons=tuple(guns.values()))
        if self.vision:
            self._set(vision=tuple(dict.fromkeys(self._eyes(*each) for each in self.vision)))
        for held, most, what in (
            (self.sheet.weapons, MAX_WEAPONS, "guns"),
            (self.sheet.skills, MAX_SKILLS, "skills"),
            (self.sheet.notes, MAX_NOTES, "notes"),
        ):
            if len(held) > most:
                raise RuleError(f"A sheet holds at most {most} {what}. Leave some out.")
        return self.sheet

    def _set(self, **fields: object) -> None:
        self.sheet = self.sheet.but(**fields)
        self.stated |= fields.keys()

    def _eyes(self, source: str | None, kind: str) -> Vision:
        if source is None:
            born_with = f"natural {kind}" in TRAITS.metatypes[self.sheet.metatype]
            source = "natural" if born_with else "cybernetic"
            self.assumed.append(f"{kind} vision is {source}")
        return next(v for v in _VISIONS if v == f"{source} {kind}")

    def _removal(self, entry: str) -> bool:
        """`no smartlink`, `no armor`, `no Uzi III`: for changing a sheet that exists."""
        found = re.fullmatch(r"no (?:weapon )?(.+)", entry, re.IGNORECASE)
        what = key(found[1]) if found else None
        if what in ("armor", "armour"):
            self.pieces = [Piece(name="none")]
        elif what in ("smartlink", "smartgoggles"):
            self._set(sight=None)
        elif any(key(gun.name) == what for gun in (*self.sheet.weapons, *self.guns)):
            self.guns = [gun for gun in self.guns if key(gun.name) != what]
            self._set(weapons=tuple(g for g in self.sheet.weapons if key(g.name) != what))
        else:
            return False
        return True

    def _gun(self, entry: str) -> bool:
        if not _is_gun(entry):
            return False
        named = _WEAPON.fullmatch(entry)
        gun, assumed, unread = weapon_text.read(named[1] if named else entry)
        self.assumed += assumed
        self.unread += unread
        if gun:
            [name] = free_names(gun.name, 1, (other.name for other in self.guns))
            self.guns.append(gun.but(name=name))
        return True

    def _armor(self, entry: str) -> bool:
        found = _ARMOR.fullmatch(entry.lower())
        if not found:
            return False
        stock = PIECES.exact(found[1])
        if found[2] and (stock or entry.lower().startswith("armo")):
            piece = (stock or Piece(name="armor")).but(
                ballistic=number(found[2], "Ballistic armor", 0, MAX_RATING),
                impact=number(found[3], "Impact armor", 0, MAX_RATING),
            )
            self.pieces.append(piece)
        elif stock:
            self.pieces.append(stock)
        elif re.fullmatch(r"armou?r ?[:=]? ?-?[0-9].*", entry.lower()):
            raise RuleError(f"{quote(entry)} needs Ballistic and Impact, like `armor 5/3`.")
        else:
            return False
        return True

    def _trait(self, entry: str) -> bool:
        text = entry.lower()
        metatype = re.sub(r"^(metatype|race) ?[:=]? ?", "", text).replace("orc", "ork")
        row = MODIFIERS.exact(text)
        if metatype in TRAITS.metatypes:
            self._set(metatype=metatype)
        elif row and row.kind == "sight":
            self._set(sight=row.name)
        elif eyes := _VISION.fullmatch(text):
            source = eyes[1] or eyes[3]
            kind = "low-light" if eyes[2].startswith("low") else "thermographic"
            self.vision.append((source and (source if source == "natural" else "cybernetic"), kind))
        elif _NOTE.fullmatch(text) and not text.startswith("combat pool"):
            self._set(notes=tuple(dict.fromkeys((*self.sheet.notes, shorten(entry, 60)))))
        else:
            return False
        return True

    def _rated(self, entry: str) -> bool:
        label, value = sheet_text.label_and_value(entry) or ("", "")
        if key(label) in ("initiative", "init", "ini"):
            return self._initiative(value)
        if key(label) in ("initiativedice", "initdice"):
            value = value.lower().removesuffix("d6")
        if not (found := _RATING.fullmatch(value)):
            return False
        rating, bonus = found[2] or found[1], found[3]
        if key(label) == "reaction" and rating.startswith("+"):
            self._set(reaction_bonus=number(rating, "A Reaction bonus", 0, MAX_RATING))
        elif key(label) in ("wiredreflexes", "wired"):
            self._wired(number(rating, "Wired reflexes", 1, 3))
        elif key(label) in ("ballistic", "impact"):
            rated = {key(label): number(rating, f"{label.title()} armor", 0, MAX_RATING)}
            self._set(armor=self.sheet.armor.but(**rated))
        elif name := ATTRIBUTES.exact(label):
            self._number(label, (name, 1, MAX_RATING), rating, bonus)
        elif field := _NUMBERS.exact(label):
            self._number(label, field, rating, bonus)
        else:
            self._skill(label, rating, bonus)
        return True

    def _number(
        self, label: str, field: tuple[str, int, int], rating: str, bonus: str | None
    ) -> None:
        name, low, high = field
        if rating.startswith("+"):
            raise RuleError(f"Give {label} as a total, not as {quote(rating)}.")
        total = number(rating, label.title(), low, high) + number(bonus or 0, "A bonus")
        self._set(**{name: number(total, label.title(), low, high)})

    def _initiative(self, value: str) -> bool:
        found = re.fullmatch(r"(?:([0-9]+)\+|\+)?([0-9]+)d6", value.lower().replace(" ", ""))
        if not found:
            return False
        self._set(initiative_dice=number(found[2], "Initiative dice", 1, MAX_INITIATIVE_DICE))
        if found[1]:
            self._set(stated_reaction=number(found[1], "Reaction", 1, MAX_RATING))
        return True

    def _wired(self, level: int) -> None:
        """Each level gives +2 Reaction and a die. Totals that are stated already hold them."""
        self._set(reaction_bonus=2 * level)
        if "initiative_dice" not in self.stated:
            self._set(initiative_dice=1 + level)

    def _skill(self, label: str, rating: str, bonus: str | None) -> None:
        name = re.sub(r"^skills? |^bonus | bonus( dice)?$", "", label)
        skill = _SKILLS.exact(name) or valid_name(name)
        if "bonus" in label.split() or rating.startswith("+"):
            bonus = rating
        else:
            if skill not in TRAITS.skills and skill not in self.sheet.skills:
                self.assumed.append(f"{quote(skill)} is a skill")
            skills = self.sheet.skills | {skill: number(rating, skill.title(), 0, MAX_RATING)}
            self._set(skills={name: rated for name, rated in skills.items() if rated})
        if bonus:
            dice = number(bonus, "Bonus dice", 0, MAX_RATING)
            self._set(bonus_dice=self.sheet.bonus_dice | {skill: dice})


_VISIONS: tuple[Vision, ...] = get_args(Vision)


def _is_gun(entry: str) -> bool:
    """It says `weapon`, starts with a stock gun's name, or has a damage code in brackets."""
    described = re.search(r"[(\[].*\b[0-9]+[LMSD]\b", entry, re.IGNORECASE)
    return bool(_WEAPON.fullmatch(entry) or WEAPONS.exact(entry.split("(")[0]) or described)


def read(text: str, base: Sheet | None = None) -> Reading:
    reader = _Reader(base)
    entries = list(sheet_text.entries(text, STOCK, keep_whole=_is_gun))
    for entry in entries:
        reader.entry(entry)
    ready_made = any(key(stock.name) in map(key, split(text)) for stock in STOCK)
    defaults = [] if base or ready_made else _defaults(reader)
    if not reader.stated and not (reader.pieces or reader.guns or reader.vision):
        raise RuleError(
            f"Nothing in the sheet text was understood: {listing(reader.unread) or 'it is empty'}. "
            "Write it like `body 5, firearms 4, armor 5/3, weapon Ares Predator`."
        )
    sheet = reader.finish()
    return Reading(sheet, (*defaults, *reader.assumed), tuple(reader.unread))


def _defaults(reader: _Reader) -> list[str]:
    missing = [name.title() for name in TRAITS.attributes if name not in reader.stated]
    defaults = {
        f"{listing(missing)} 3": missing,
        "one initiative die": "initiative_dice" not in reader.stated,
        "no skills": not reader.sheet.skills,
        "no armor": not reader.pieces and "armor" not in reader.stated,
        "no gun": not reader.guns,
    }
    return [text for text, applies in defaults.items() if applies]


def lines(sheet: Sheet) -> tuple[str, ...]:
    attributes = (f"{name[:3].title()} {sheet.attribute(name)}" for name in TRAITS.attributes)
    skills = (
        f"{name.title()} {rating}" + (f" +{n}" if (n := sheet.bonus_dice.get(name)) else "")
        for name, rating in sheet.skills.items()
    )
    found = (
        dotted(*attributes),
        dotted(
            f"Initiative {sheet.reaction}+{sheet.initiative_dice}D6",
            f"Combat Pool {sheet.combat_pool}",
            f"Armor {sheet.armor.ballistic}/{sheet.armor.impact}",
        ),
        dotted(*skills),
        dotted(
            sheet.metatype if sheet.metatype != "human" else None,
            sheet.sight,
            *sheet.eyes,
            f"dermal plating {sheet.dermal_plating}" if sheet.dermal_plating else None,
        ),
        *map(weapon_text.write, sheet.weapons),
        f"Noted, with no effect here: {', '.join(sheet.notes)}" if sheet.notes else "",
    )
    return tuple(line for line in found if line)
