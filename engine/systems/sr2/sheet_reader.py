"""What each entry of sheet text does to a sheet."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import get_args

from engine.core.content import PACKAGED, Content
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import key, valid_name
from engine.core.text import listing, number, quote
from engine.kit import sheet_text, spirits, trait_text
from engine.kit.entries import label_and_value
from engine.kit.full_reader import FullReader
from engine.systems.sr2 import spells, weapon_text
from engine.systems.sr2.gear import PIECES, WEAPONS, Piece, Weapon, worn
from engine.systems.sr2.modifiers import MODIFIERS
from engine.systems.sr2.sheet import MAX_INITIATIVE_DICE, SKILL_NAMES, STATS, TRAITS, Sheet, Vision

_ARMOR = re.compile(
    r"(?P<said>armou?r(?:ed)?\b)? ?[:=]? ?(?P<name>\D*?) ?"
    r"(?:\(?(?P<adds>\+)?(?P<ballistic>[0-9]+) ?/ ?\+?(?P<impact>[0-9]+)\)?)?"
)
_WORN = re.compile(r"armou?r|jacket|vest|coat|suit|cloth|leather|helmet")
_HEAVY = re.compile(r"heavy armou?r|(?:partial|full) heavy|armou?r\W*heavy\W*[0-9]")
_VISION = re.compile(
    r"(?:vision ?[:=]? ?)?(natural|cyber(?:netic)?)?[ -]?(low[ -]?light|thermo(?:graphic)?)"
    r"(?: vision| eyes)?(?: \(?(natural|cyber(?:netic)?)\)?)?"
)
_VISIONS: tuple[Vision, ...] = get_args(Vision)
_NOTE = re.compile(
    r"(?:good karma|astral|matrix|(?!combat|magic|hacking|control|karma)\w+ pool)\b.+"
)
# `5`, an augmented `4 (6)`, or `5 +2` with bonus dice.
_RATING = re.compile(r"([+-]?[0-9]+)(?: ?\(([0-9]+)\))?(?: ?\(?\+([0-9]+)\)?)?")
# `7+2d6`, or augmented: `5+1d6 (9+3d6)`, `4(6)+2d6`.
_INITIATIVE = re.compile(r"(?:.*\()?(?:([0-9]+)\)?\+)?([0-9]+)d6\)?")

_NATURAL = re.compile(
    r"(?i)\b(?:bite|claw|fang|teeth|horn|tusk|talon|beak|sting|tentacle|hoo[fv]e?)s?\b"
)
_MANY = 4
SPIRITS = spirits.table("sr2")


class Reader(FullReader[Sheet, Weapon]):
    blank, stats = Sheet(skills={}, bonus_dice={}, essence_stated=False), STATS
    stock = sheet_text.stock_table("sr2")
    arsenal = WEAPONS
    traits = trait_text.table("sr2", Sheet.conditions)
    spirits = SPIRITS
    derived = ("stated_reaction", "stated_dice", "stated_pool")
    spells = spells.SPELLS
    runs_spells = True
    skill_names = TRAITS.skills
    example = "body 5, firearms 4, armor 5/3, weapon Ares Predator"

    def __init__(self, base: Sheet, content: Content = PACKAGED) -> None:
        super().__init__(base, content)
        self._pieces: list[Piece] = []
        self._new_skills: dict[str, str] = {}
        self._vision: list[tuple[str | None, str]] = []

    def is_weapon(self, entry: str) -> bool:
        return weapon_text.is_gun(entry, self.content)

    def read_entry(self, entry: str) -> bool:
        readers = (self._removal, self._magic, self._gun, self._armor, self._trait, self._rated)
        return any(read(entry) for read in readers)

    def read(self, entries: Sequence[str]) -> Sheet:
        # What `armor 6` means depends on whether it is a vehicle's sheet.
        super().read(sorted(entries, key=lambda entry: entry.lower() not in ("vehicle", "drone")))
        if self._pieces:
            if all(piece.adds for piece in self._pieces):
                self._pieces.append(Piece(name="worn", **self.sheet.armor.model_dump()))
            self.set(armor=worn(self._pieces))
            if self.sheet.armor.heavy and any(piece.helmet for piece in self._pieces):
                self.notes.warnings.append(
                    "Heavy armor has its own helmet, so another adds nothing."
                )
        if self._vision:
            self.set(vision=tuple(dict.fromkeys(self._eyes(*each) for each in self._vision)))
        sheet = self.sheet
        fights = sheet.skills.keys() & {"armed combat", "unarmed combat", "firearms"}
        if (
            sheet.person
            and not fights
            and any(_NATURAL.search(w.name) for w in self.weapons if w.melee)
        ):
            self.set(kind="critter")
            self.notes.assumed.append("a critter, which attacks with its Reaction")
        if "stated_reaction" in self.stated and "reaction_bonus" not in self.stated:
            self.set(reaction_bonus=0)
        return self.sheet

    def finish(self, entries: Sequence[str], example: str, *, on_stock: bool) -> Sheet:
        essence = self.sheet.essence
        sheet = super().finish(entries, example, on_stock=on_stock)
        self.sheet = sheet if "stated_magic" in self.stated else sheet.with_magic_lost(essence)
        return self.sheet

    def _eyes(self, source: str | None, kind: str) -> Vision:
        if source is None:
            born_with = f"natural {kind}" in TRAITS.metatypes[self.sheet.metatype]
            source = "natural" if born_with else "cybernetic"
            self.notes.assumed.append(f"{kind} vision is {source}")
        return next(vision for vision in _VISIONS if vision == f"{source} {kind}")

    def _removal(self, entry: str) -> bool:
        """`no smartlink`, `no armor`: for changing a sheet that exists."""
        found = re.fullmatch(r"no (?:weapon )?(.+)", entry, re.IGNORECASE)
        what = key(found[1]) if found else None
        if what in ("armor", "armour"):
            self._pieces = [Piece(name="none")]
        elif what in ("smartlink", "smartgoggles"):
            self.set(sight=None)
        else:
            return False
        return True

    def _magic(self, entry: str) -> bool:
        text = entry.lower()
        if spell := spells.read(entry, self.notes, self.content, self.sheet):
            known = (other for other in self.sheet.spells if key(other.name) != key(spell.name))
            self.set(spells=(*known, spell))
        elif self.read_essence(text):
            pass
        elif force := re.fullmatch(r"force:? ([1-9][0-9]?)", text):
            self.set(force=int(force[1]))
        elif (rig := re.fullmatch(r"vcr( [1-3])?", text)) and rig[1]:
            self.hold_named(f"vehicle control rig{rig[1]}")
        elif re.fullmatch(r"(?:combat|sixth) sense(?: [0-9]+)?", text):
            self.set(never_surprised=True)
        elif re.fullmatch(r"rigger|(?:vehicle control rig|vcr)(?: [0-9])?", text):
            self.set(rigger=True)
        else:
            return False
        return True

    def _gun(self, entry: str) -> bool:
        if not self.is_weapon(entry):
            return False
        gun, assumed, warnings = weapon_text.read(entry, self.content, self._own_skills())
        self.notes.assumed += assumed
        self.notes.warnings += warnings
        self.carry_or_wait(entry, gun)
        return True

    def _own_skills(self) -> list[str]:
        return [skill for skill in self.sheet.skills if skill not in ("firearms", "gunnery")]

    def _armor(self, entry: str) -> bool:
        text = entry.lower()
        found = _ARMOR.fullmatch(text)
        spellings = (found["name"] if found else text, re.sub("^armou?r:? ", "", text), text)
        stock = next(filter(None, map(self.content[PIECES].exact, spellings)), None)
        if found and found["ballistic"] and (stock or _WORN.search(text)):
            piece = Piece(
                name=found["name"],
                ballistic=number(found["ballistic"], "Ballistic armor", 0, MAX_RATING),
                impact=number(found["impact"], "Impact armor", 0, MAX_RATING),
                adds=bool(found["adds"]) or "helmet" in text,
                heavy=bool(_HEAVY.search(text)),
            )
            self._pieces.append(piece)
        elif stock:
            self._pieces.append(stock)
        elif self.sheet.vehicle and (one := re.fullmatch(r"armou?r:? ?([0-9]+)", text)):
            rating = number(one[1], "Armor", 0, MAX_RATING)
            self._pieces.append(Piece(name="hull", ballistic=rating, impact=rating))
        elif re.match(r"armou?r ?[:=]? ?-?[0-9]", text):
            raise RuleError(
                f"{quote(entry)} needs one Ballistic and one Impact rating, like `armor 5/3`. "
                "A piece that adds is an entry of its own: `helmet +1/+1`."
            )
        else:
            return False
        return True

    def _trait(self, entry: str) -> bool:
        text = entry.lower()
        metatype = re.sub(r"^(metatype|race) ?[:=]? ?", "", text).replace("orc", "ork")
        row = MODIFIERS.exact(text)
        if metatype in TRAITS.metatypes:
            self.set(metatype=metatype)
        elif text in ("vehicle", "drone", "critter"):
            self.set(kind="critter" if text == "critter" else "vehicle")
        elif row and row.kind == "sight":
            held = [MODIFIERS.find(self.sheet.sight)] if self.sheet.sight else []
            self.set(sight=min([row, *held], key=lambda sight: sight.value).name)
        elif eyes := _VISION.fullmatch(text):
            source = eyes[1] or eyes[3]
            kind = "low-light" if eyes[2].startswith("low") else "thermographic"
            self._vision.append(("cybernetic" if source == "cyber" else source, kind))
        elif _NOTE.fullmatch(text):
            self.add_note(entry)
        else:
            return False
        return True

    def _rated(self, entry: str) -> bool:
        entry = re.sub(r"(?<=reflexes )i{1,3}$", lambda i: str(len(i[0])), entry.lower())
        label, value = label_and_value(entry) or ("", "")
        if key(label) in ("initiative", "init", "ini"):
            return self._initiative(value)
        if key(label) in ("initiativedice", "initdice"):
            value = value.removesuffix("d6")
        if not (found := _RATING.fullmatch(value)):
            return False
        rating, bonus = found[2] or found[1], found[3]
        if key(label) == "reaction" and rating.startswith("+"):
            self.set(reaction_bonus=number(rating, "A Reaction bonus", 0, MAX_RATING))
        elif side := re.fullmatch(r"(ballistic|impact)(?: armou?r)?", label):
            rated = {side[1]: number(rating, f"{side[1].title()} armor", 0, MAX_RATING)}
            self.set(armor=self.sheet.armor.but(**rated))
        elif not (stat := self.set_stat(label, rating, bonus)):
            self._skill(entry, label, rating, bonus)
        else:
            self.augmented |= {stat.name} if found[2] or bonus else set()
            if stat.name == "body":
                natural = stat.read(found[1])
                self.set(natural_body=natural if natural != self.sheet.body else None)
        return True

    def _initiative(self, value: str) -> bool:
        value = re.sub(r"^([0-9]+\+)[0-9]d6\(([0-9]d6)\)$", r"\1\2", value.replace(" ", ""))
        value = re.sub(r"^([0-9]+d6)\+([0-9]+)$", r"\2+\1", value)
        if re.fullmatch("[0-9]+", value):
            self.set(stated_reaction=number(value, "Reaction", 1, MAX_RATING))
            self.notes.assumed.append(f"initiative {value} is Reaction, before the dice")
            return True
        if not (found := _INITIATIVE.fullmatch(value)):
            return False
        self.set(stated_dice=number(found[2], "Initiative dice", 1, MAX_INITIATIVE_DICE))
        if found[1]:
            self.set(stated_reaction=number(found[1], "Reaction", 1, MAX_RATING))
        return True

    def _skill(self, entry: str, label: str, rating: str, bonus: str | None) -> None:
        name = re.sub(r"^skills? |^bonus | bonus( dice)?$", "", label)
        skill = SKILL_NAMES.exact(name) or valid_name(name)
        new = skill not in TRAITS.skills and skill not in self.sheet.skills
        if new and not (len(rating) < 5 and 0 <= int(rating) <= MAX_RATING):
            self.notes.leave_out(entry, "It is no rating that a fight has a use for.")
            return
        if new and not label.startswith("skill "):
            close = get_close_matches(skill, [*TRAITS.attributes, *TRAITS.skills], 1, 0.7)
            self._new_skills[skill] = f" Did you mean {close[0]}?" if close else ""
        if "bonus" in label.split() or rating.startswith("+"):
            bonus = rating
        else:
            self.set_skill(skill, rating)
        if bonus:
            dice = number(bonus, "Bonus dice", 0, MAX_RATING)
            self.set(bonus_dice=self.sheet.bonus_dice | {skill: dice})

    def defaults(self) -> list[str]:
        if self.sheet.vehicle:
            return [] if self.sheet.pilot else ["no Pilot, so it acts only through a rigger"]
        missing = [name.title() for name in TRAITS.attributes if name not in self.stated]
        defaults = {
            f"{listing(missing)} 3": missing,
            "one initiative die": not self.stated & {"stated_dice", "wired_reflexes"},
            "no skills": not self.sheet.skills,
            "no armor": "armor" not in self.stated,
            "no gun": not self.weapons,
        }
        return [text for text, applies in defaults.items() if applies]

    def doubts(self) -> Iterator[str]:
        sheet, stated = self.sheet, self.stated
        idle = {
            s: hint
            for s, hint in self._new_skills.items()
            if s not in map(sheet.skill_for, sheet.weapons)
        }
        for skill, hint in idle.items():
            if hint or len(idle) < _MANY:
                kept = "is kept as a skill for `/roll`, and changes nothing else."
                yield f"{quote(skill)} {kept}{hint}"
        if len(idle) >= _MANY and (others := [skill for skill, hint in idle.items() if not hint]):
            yield f"Kept as skills for `/roll`, and for nothing else: {listing(others, most=50)}."
        for gun in self.weapons:
            if gun.skill and gun.skill not in sheet.skills:
                usual = sheet.skill_for(gun).title()
                yield f"Without {gun.skill.title()}, the {gun.name} rolls {usual}."
        moved = stated & {"quickness", "intelligence"} and "stated_reaction" not in stated
        natural = sheet.before_traits()
        if natural.stated_reaction is not None and (moved or "wired_reflexes" in stated):
            yield f"Reaction stays {sheet.reaction}, as stated. Give `reaction` anew to change it."
        if natural.stated_dice is not None and "wired_reflexes" in stated:
            yield f"Initiative dice stay {sheet.stated_dice}, as stated."
        if (
            natural.stated_pool is not None
            and "armor" in stated
            and sheet.but(stated_pool=None).burden
        ):
            yield f"Combat Pool stays {sheet.stated_pool}, as stated, even in heavy armor."
        if "body" in self.augmented and sheet.dermal_plating:
            yield f"Dermal plating is added to Body {sheet.body}. Leave it out if that holds it."
        if (
            sheet.person
            and "firearms" in {sheet.skill_for(gun) for gun in self.weapons} - sheet.skills.keys()
        ):
            yield "Without Firearms, shots roll Quickness at +4. Add it like `firearms 4`."
