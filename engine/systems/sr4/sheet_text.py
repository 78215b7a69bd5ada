"""Reading a sheet from text, and showing one."""

import re
from difflib import get_close_matches

from pydantic import JsonValue

from engine.core.content import PACKAGED, Content
from engine.core.errors import RuleError
from engine.core.game import Reading
from engine.core.limits import MAX_RATING
from engine.core.names import Names, key, valid_name
from engine.core.text import dotted, listing, number, quote, shorten, some_of
from engine.kit import sheet_text
from engine.kit.sheet_text import label_and_value
from engine.systems.sr4 import weapon_text
from engine.systems.sr4.gear import BARRIERS, PIECES, Piece, Weapon, worn
from engine.systems.sr4.sheet import ATTRIBUTE_NAMES, LINKED, SKILL_NAMES, STATS, TRAITS, Sheet
from engine.systems.sr4.state import Fighter

_GROUPS = Names.of("group", TRAITS.groups.items())
_ARMOR = re.compile(r"(\D*?):? ?(?:\(?(\+)?([0-9]+) ?/ ?\+?([0-9]+)\)?)?")
_WORN = re.compile(r"armou?r|jacket|vest|coat|suit|cloth|leather|helmet|shield|^b/i$")
_NOTE = re.compile(r"(?:essence|ess|magic|mag|resonance|karma|spell)\b.+")
# `5`, an augmented `4 (6)`, or `5 +2` with bonus dice; then perhaps a skill's attribute.
_RATING = re.compile(r"([0-9]+)(?: ?\(([0-9]+)\))?(?: ?\(?\+([0-9]+)\)?)?(?: \(([a-z]+)\))?")


class Reader(sheet_text.Reader[Sheet, Weapon]):
    blank, stats = Sheet(), STATS
    stock = sheet_text.stock_table("sr4")
    example = "body 4, agility 5, pistols 4, dodge 2, armor 8/6, weapon Ares Predator IV"

    def __init__(self, base: Sheet, content: Content = PACKAGED) -> None:
        super().__init__(base, content)
        self._pieces: list[Piece] = []

    def is_weapon(self, entry: str) -> bool:
        return weapon_text.is_weapon(entry, self.content)

    def doubts(self) -> tuple[str, ...]:
        heavy = "The armor is above Body + Strength: -2 to all actions."
        return some_of(self.sheet.encumbered and heavy)

    def read_entry(self, entry: str) -> bool:
        if self.is_weapon(entry):
            self.carry(weapon_text.read(entry, self.notes, self.content[weapon_text.WEAPONS].names))
            return True
        text = entry.lower()
        if _NOTE.fullmatch(text):
            self.add_note(entry)
            return True
        return self._trait(text) or self._armor(text) or self._rated(text)

    def _trait(self, text: str) -> bool:
        metatype = re.sub(r"^(metatype|race):? ", "", text).replace("orc", "ork")
        eyes = re.fullmatch(r"(low[ -]?light|thermo(?:graphic)?)(?: vision)?", text)
        if metatype in TRAITS.metatypes:
            self.set(metatype=metatype)
        elif text in ("smartlink", "no smartlink"):
            self.set(smartlink=text == "smartlink")
        elif eyes:
            vision = "low-light" if text.startswith("low") else "thermographic"
            self.set(vision=tuple(dict.fromkeys((*self.sheet.vision, vision))))
        elif text == "vehicle":
            self.set(kind="vehicle")
        elif barrier := re.fullmatch(r"(?:barrier|structure):? (.+)|(.+) barrier", text):
            self.set(kind="barrier", structure=structure(barrier[1] or barrier[2]))
        else:
            return False
        return True

    def _armor(self, text: str) -> bool:
        found = _ARMOR.fullmatch(text.replace("armour", "armor"))
        name = found[1] if found else ""
        pieces = self.content[PIECES]
        piece = pieces.exact(name) or pieces.exact(name.removeprefix("armor "))
        if found and found[3] and (piece or _WORN.search(name) or found[2]):
            ballistic, impact = (number(found[n], "Armor", 0, MAX_RATING) for n in (3, 4))
            piece = Piece(ballistic, impact, bool(found[2] or (piece and piece.adds)))
        elif text in ("no armor", "no armour"):
            self._pieces, piece = [], Piece(0, 0)
        elif single := re.fullmatch(r"armou?r:? ?([0-9]+)", text):
            piece = Piece(*(number(single[1], "Armor", 0, MAX_RATING),) * 2)
            if self.sheet.kind != "vehicle":
                self.notes.assumed.append(f"armor {single[1]}/{single[1]}")
        if piece is None:
            return False
        if piece.adds and not self._pieces:
            self._pieces.append(Piece(*self.sheet.armor))
        self._pieces.append(piece)
        self.set(armor=worn(self._pieces))
        return True

    def _rated(self, text: str) -> bool:
        label, value = label_and_value(text) or ("", "")
        if not (found := _RATING.fullmatch(value)):
            return False
        rating, bonus = found[2] or found[1], number(found[3] or 0, "A bonus", 0, MAX_RATING)
        if not self.set_stat(label, rating, found[3]):
            for skill in self._skills(label, found[4]):
                self.set_skill(skill, rating)
                if bonus:
                    self.set(bonus_dice=self.sheet.bonus_dice | {skill: bonus})
        return True

    def _skills(self, label: str, attribute: str | None) -> tuple[str, ...]:
        if group := _GROUPS.exact(re.sub(r"(?: skill)? group$", "", label)):
            return group
        if skill := SKILL_NAMES.exact(label):
            return (skill,)
        name = valid_name(label)
        if linked := ATTRIBUTE_NAMES.exact(attribute or "") or self.sheet.own_skills.get(name):
            self.set(own_skills=self.sheet.own_skills | {name: linked})
            return (name,)
        close = get_close_matches(label, [*TRAITS.attributes, *LINKED, "passes"], 1, 0.7)
        own = f"A skill of your own needs its attribute: `{shorten(label, 30)} 3 (logic)`."
        hint = f"Did you mean {close[0]}?" if close else own
        self.notes.warnings.append(f"{quote(label)} is left out. {hint}")
        return ()

    def defaults(self) -> tuple[str, ...]:
        if (sheet := self.sheet).kind != "person":
            return ()
        missing = [n.title() for n in TRAITS.attributes if n not in (*sheet.attributes, "edge")]
        return some_of(
            bool(missing) and f"{listing(missing)} 3",
            "edge" not in sheet.attributes and "Edge 1",
            "passes" not in self.stated and "one pass",
            not sheet.skills and "no skills",
            "armor" not in self.stated and "no armor",
            not sheet.weapons and "no weapon",
        )


def structure(text: str) -> int:
    if re.fullmatch("[0-9]+", text):
        return number(text, "A barrier's rating", 1, MAX_RATING)
    try:
        return BARRIERS.find(text)
    except RuleError as error:
        raise RuleError(f"{error} Or give its rating.") from None


STOCK = Reader.stock


def read(text: str, base: Sheet | None = None) -> Reading:
    """Read sheet text with the packaged tables."""
    return Reader.parse(text, base)


def lines(fighter: Fighter) -> tuple[str, ...]:
    sheet = fighter.sheet
    armor, weapons = "Armor {}/{}".format(*sheet.armor), map(weapon_text.write, sheet.weapons)
    if sheet.kind == "barrier":
        return (f"Barrier, rating {sheet.structure}",)
    if sheet.kind == "vehicle":
        return (dotted("Vehicle", f"Body {sheet.body}", armor), *weapons)
    skills = (
        f"{name.title()} {rating}" + (f" +{n}" if (n := sheet.bonus_dice.get(name)) else "")
        for name, rating in sheet.skills.items()
    )
    short = {
        name: name.title() if key(name) == "edge" else name[:3].title()
        for name in TRAITS.attributes
    }
    return some_of(
        dotted(*(f"{label} {sheet.attribute(name)}" for name, label in short.items())),
        dotted(f"Initiative {sheet.initiative}", f"Passes {sheet.passes}", armor),
        dotted(*skills),
        dotted(
            sheet.metatype != "human" and sheet.metatype,
            sheet.smartlink and "smartlink",
            *sorted(sheet.eyes),
            *STATS.shown(sheet),
        ),
        *weapons,
        bool(sheet.notes) and f"Noted, with no effect here: {', '.join(sheet.notes)}",
    )


def write(sheet: Sheet) -> list[str]:
    def skill(name: str, rating: int) -> str:
        bonus, linked = sheet.bonus_dice.get(name), sheet.own_skills.get(name)
        return f"{name} {rating}" + f" +{bonus}" * bool(bonus) + f" ({linked})" * bool(linked)

    return [
        *some_of(
            sheet.kind == "vehicle" and "vehicle",
            sheet.kind == "barrier" and f"barrier {sheet.structure}",
        ),
        *STATS.write(sheet),
        *some_of(sheet.metatype, sheet.smartlink and "smartlink"),
        *sheet.vision,
        *(skill(*each) for each in sheet.skills.items()),
        "armor {}/{}".format(*sheet.armor),
        *(f"weapon {weapon_text.write(weapon)}" for weapon in sheet.weapons),
        *sheet.notes,
    ]


def facts(fighter: Fighter) -> dict[str, JsonValue]:
    sheet = fighter.sheet
    harms = ((weapon, weapon.harm(sheet.attribute("strength"))) for weapon in sheet.weapons)
    return {
        "attributes": {name: sheet.attribute(name) for name in TRAITS.attributes},
        "skills": dict(sheet.skills),
        "weapons": [
            {
                "name": w.name,
                "damage": harm.code,
                "ap": harm.ap,
                "mode": "/".join(w.modes),
                "ammo": w.ammo,
            }
            for w, harm in harms
        ],
        "initiative": sheet.initiative,
        "passes": sheet.passes,
        "armor": list(sheet.armor),
    }
