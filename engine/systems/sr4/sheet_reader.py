"""What each entry of sheet text does to a sheet."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from engine.core.content import PACKAGED, Content, Table, by_name
from engine.core.errors import RuleError
from engine.core.limits import MAX_NAME, MAX_RATING
from engine.core.model import Frozen
from engine.core.names import Names, key, valid_name
from engine.core.text import listing, number, quote, shorten, some_of, split
from engine.kit import sheet_text, spirits, tables, trait_text
from engine.kit.entries import label_and_value
from engine.kit.full_reader import FullReader
from engine.systems.sr4 import spells, weapon_text
from engine.systems.sr4.gear import BARRIERS, PIECES, Piece, Weapon, worn
from engine.systems.sr4.sheet import (
    ATTRIBUTE_NAMES,
    LINKED,
    SKILL_NAMES,
    SPECIALISED,
    STATS,
    TRAITS,
    Sheet,
)
from engine.systems.sr4.spells import Spell

_GROUPS = Names.of("group", TRAITS.groups.items())
_ARMOR = re.compile(r"(\D*?):? ?(?:\(?(\+)?([0-9]+) ?/ ?\+?([0-9]+)\)?)?")
_WORN = re.compile(r"armou?r|jacket|vest|coat|suit|cloth|leather|helmet|shield|^b/i$")
_NOTE = re.compile(r"(?:resonance|karma|astral|matrix)\b.+")
# `5`, an augmented `4 (6)`, or `5 +2` with bonus dice; then perhaps a skill's attribute.
_RATING = re.compile(r"([0-9]+)(?: ?\(([0-9]+)\))?(?: ?\(?\+([0-9]+)\)?)?(?: \(([a-z]+)\))?")

_SKILL, _NAME = r"(?P<skill>[a-z][a-z ]*?)", r"(?P<name>[^\W\d][^()\d+]*?)"
_SPECIALISED = tuple(
    map(
        re.compile,
        (
            rf"speciali[sz]ation:? {_SKILL} ?\((?P<name>[^()]+)\)",
            rf"{_SKILL} ?\({_NAME}\):? ?(?P<rating>[0-9]{{1,3}})(?: ?\(?(?P<more>\+?[0-9]+)\)?)??",
            rf"{_SKILL}:? (?P<rating>[0-9]{{1,3}}) ?\({_NAME}:? ?(?P<more>\+?[0-9]+)?\)",
            rf"{_SKILL}:? (?P<rating>[0-9]{{1,3}}) ?\((?P<more>\+[0-9]) {_NAME}\)",
        ),
    )
)


class _Spells(Frozen):
    spells: tuple[str, ...]


def _stock_spells() -> dict[str, Spell]:
    texts = tables.load("sr4", "spells", _Spells).spells
    return by_name(filter(None, (spells.read(text, None, Sheet()) for text in texts)))


SPELLS = Table("spell", _stock_spells)
SPIRITS = spirits.table("sr4")


def spell_entry(spell: Spell) -> str:
    return spell.name if SPELLS.exact(spell.name) == spell else spells.described(spell)


class Reader(FullReader[Sheet, Weapon]):
    blank, stats = Sheet(), STATS
    stock = sheet_text.stock_table("sr4")
    arsenal = weapon_text.WEAPONS
    traits = trait_text.table("sr4", Sheet.conditions)
    spells, runs_spells = SPELLS, True
    spirits = SPIRITS
    derived = ("passes", "stated_initiative")
    skill_names = LINKED
    example = "body 4, agility 5, pistols 4, dodge 2, armor 8/6, weapon Ares Predator IV"

    def __init__(self, base: Sheet, content: Content = PACKAGED) -> None:
        super().__init__(base, content)
        self._pieces: list[Piece] = []
        self._specialised_in: set[str] = set()

    def is_weapon(self, entry: str) -> bool:
        return weapon_text.is_weapon(entry, self.content)

    def doubts(self) -> tuple[str, ...]:
        heavy = "The armor is above Body + Strength: -2 to all actions."
        hardened = self.sheet.hardened
        return some_of(
            self.sheet.encumbered and heavy,
            {"armor", "hardened"} <= self.stated
            and self.sheet.armor == (hardened, hardened) != (0, 0)
            and f"Armor and hardened armor add up to {2 * hardened}. If they are the same "
            "armor, give `armor 0/0`.",
        )

    def count_traits(self) -> None:
        if "armor" in self.totals:
            self.sheet = self.sheet.raised("armor", -self.sheet.hardened)
        super().count_traits()

    def finish(self, entries: Sequence[str], example: str, *, on_stock: bool) -> Sheet:
        essence = self.sheet.essence
        sheet = super().finish(entries, example, on_stock=on_stock)
        self.sheet = sheet if "stated_magic" in self.stated else sheet.with_magic_lost(essence)
        return self.sheet

    def _dropped(self, entry: str) -> bool:
        words = re.sub(r"(?i)^no (?:speciali[sz]ation )?", "", entry)
        held = self.sheet.specialisations
        left = {s: name for s, name in held.items() if key(words) not in (key(s), key(name))}
        if words != entry and left != held:
            self.set(specialisations=left)
            return True
        return super()._dropped(entry)

    def read_entry(self, entry: str) -> bool:
        if self.is_weapon(entry):
            self._weapon(entry)
            return True
        text = entry.lower()
        if text.startswith("spell "):
            return self._spell_entry(entry[len("spell ") :])
        if _NOTE.fullmatch(text):
            self.add_note(entry)
            return True
        readers = (
            self.read_essence,
            self._gift,
            self._trait,
            self._armor,
            self._specialised,
            self._rated,
        )
        return any(read(text) for read in readers)

    def _spell_entry(self, words: str) -> bool:
        try:
            spell = spells.read(words, self.content[SPELLS], self.sheet)
        except RuleError:
            return False
        if spell:
            others = (each for each in self.sheet.spells if key(each.name) != key(spell.name))
            self.set(spells=(*others, spell))
        return spell is not None

    def _gift(self, text: str) -> bool:
        """Read what makes a magician, a spirit, a rigger, a critter or a drone."""
        if found := re.fullmatch(r"(?:tradition:? )?(hermetic|shaman)(?:ic)?(?: tradition)?", text):
            self.set(tradition="hermetic" if found[1] == "hermetic" else "shamanic")
        elif text in ("rigger", "critter"):
            self.set(**{text: True})
        elif force := re.fullmatch(r"force:? ([1-9][0-9]?)", text):
            self.set(force=int(force[1]))
        elif text == "drone":
            self.set(kind="vehicle")
        elif (pilot := re.fullmatch(r"pilot:? ([0-9]+)", text)) and self.sheet.kind == "vehicle":
            self.set_stat("pilot rating", pilot[1])
        else:
            return False
        return True

    def read(self, entries: Sequence[str]) -> Sheet:
        # What `pilot 3` means depends on whether it is a vehicle's sheet.
        return super().read(
            sorted(entries, key=lambda entry: entry.lower() not in ("vehicle", "drone"))
        )

    def _weapon(self, entry: str) -> None:
        stock, own = self.content[self.arsenal].names, self.sheet.own_skills
        self.carry_or_wait(entry, weapon_text.read(entry, self.notes, stock, own))

    def carry(self, weapon: Weapon | None) -> None:
        if weapon and weapon.uses not in (*LINKED, *self.sheet.own_skills):
            self.set(own_skills=self.sheet.own_skills | {weapon.uses: "agility"})
            self.notes.assumed.append(f"{weapon.uses.title()} goes with Agility")
        super().carry(weapon)

    def _specialised(self, text: str) -> bool:
        """Read a skill with its specialisation, whose two dice the text may or may not show."""
        found = next(filter(None, (form.fullmatch(text) for form in _SPECIALISED)), None)
        if not found or ATTRIBUTE_NAMES.exact(found["name"]) or "base" in found["name"].split():
            return False
        own = found["skill"] if found["skill"] in self.sheet.own_skills else None
        if not (skill := SKILL_NAMES.exact(found["skill"]) or own):
            return False
        rating, more = found.groupdict().get("rating"), found.groupdict().get("more")
        if rating:
            self.set_skill(skill, rating)
        if rating and more and more not in (f"+{SPECIALISED}", str(int(rating) + SPECIALISED)):
            self.notes.warnings.append(
                f"{quote(text)} is read as {skill.title()} {rating}, and +{SPECIALISED} for its "
                f"specialisation. The {more} in brackets is left out."
            )
        name, *others = split(found["name"]) or [found["name"]]
        if skill in self._specialised_in:
            others += {self.sheet.specialisations.get(skill, name)} - {name}
        if others:
            self.notes.warnings.append(
                f"A skill has one specialisation. {skill.title()} has {name}, and not "
                f"{listing(others, 'or')}."
            )
        self._specialised_in.add(skill)
        self.set(specialisations=self.sheet.specialisations | {skill: valid_name(name)})
        return True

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
        spellings = (name, name.removeprefix("armor "), text, re.sub("^armou?r:? ", "", text))
        piece = next(filter(None, map(pieces.exact, spellings)), None)
        if found and found[3] and name.startswith("hardened"):
            self.set_stat("hardened armor", found[3])
            if found[3] != found[4]:
                self.notes.warnings.append(f"Hardened armor has one rating, so it is {found[3]}.")
            return True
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
        if stat := self.set_stat(label, rating, found[3]):
            self.augmented |= {stat.name} if found[2] or found[3] else set()
        else:
            skills = self._skills(text, label, found[4])
            if len(skills) > 1 and found[4] and not ATTRIBUTE_NAMES.exact(found[4]):
                self.notes.warnings.append(f"A group has no specialisation: {quote(text)}.")
            # A skill that the text gives by itself is more exact than its group.
            for skill in (s for s in skills if len(skills) == 1 or s not in self.skills_given):
                self.set_skill(skill, rating)
                if bonus:
                    self.set(bonus_dice=self.sheet.bonus_dice | {skill: bonus})
        return True

    def _skills(self, entry: str, label: str, attribute: str | None) -> tuple[str, ...]:
        if group := _GROUPS.exact(re.sub(r"(?: skill)? group$", "", label)):
            return group
        if skill := SKILL_NAMES.exact(label):
            return (skill,)
        name = valid_name(shorten(label, MAX_NAME))
        if linked := ATTRIBUTE_NAMES.exact(attribute or "") or self.sheet.own_skills.get(name):
            self.set(own_skills=self.sheet.own_skills | {name: linked})
            return (name,)
        close = get_close_matches(label, [*TRAITS.attributes, *LINKED, "passes"], 1, 0.7)
        own = f"A skill of your own needs its attribute: `{shorten(label, 30)} 3 (logic)`."
        hint = f"Did you mean {close[0]}?" if close else own
        self.notes.leave_out(entry, hint)
        return ()

    def defaults(self) -> tuple[str, ...]:
        if (sheet := self.sheet).kind != "person":
            return ()
        missing = [n.title() for n in TRAITS.attributes if n not in (*sheet.attributes, "edge")]
        return some_of(
            bool(missing) and f"{listing(missing)} 3",
            "edge" not in sheet.attributes and "Edge 1",
            "passes" not in self.stated and sheet.passes == 1 and "one pass",
            bool(sheet.magic) and sheet.stated_magic is None and f"Magic {sheet.magic}",
            bool(sheet.spells)
            and not sheet.tradition
            and f"{sheet.drain_attribute.title()} against drain",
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
