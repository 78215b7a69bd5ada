"""What each entry of sheet text does to a sheet."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import get_args

from engine.core.content import PACKAGED, Content, Table
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names, valid_name
from engine.core.text import listing, number, quote, some_of
from engine.kit import sheet_text, trait_text
from engine.kit.entries import label_and_value
from engine.kit.full_reader import FullReader
from engine.systems.genesys import skills, weapon_text
from engine.systems.genesys.gear import ARMORS, Armor, Weapon
from engine.systems.genesys.sheet import AVERAGE, MAX_RANK, STATS, Kind, Sheet
from engine.systems.genesys.skills import CHARACTERISTIC_NAMES, CHARACTERISTICS, SKILL_NAMES

_HEADING = re.compile(r"^(?:characteristics|talents?|equipment|type) ?[:=] ?", re.IGNORECASE)
_DEFENCE = re.compile(r"(?:m ?/ ?r )?def(?:ence)?(?: m ?/ ?r)? ?=? ?([0-9]+)(?: ?/ ?([0-9]+))?")
_ARMOR = re.compile(
    r"(?P<said>armou?r\b ?=? ?)?(?P<name>\D*?|\D[^/]*?(?= [0-9]+/))(?: armou?r)? ?"
    r"(?:(?P<defence>[0-9]+) ?/ ?\+?(?P<soak>[0-9]+))?,? ?(?P<reinforced>reinforced)?"
)
# `Heavy robes (+1 soak, defence 1)`, without its brackets.
_RATING = re.compile(r"\+?([0-9]+) (soak|defence)|(soak|defence) \+?([0-9]+)")
_WORN = re.compile(rf"(\D+?) ((?:(?:{_RATING.pattern})[,;]? ?){{1,2}})")
_OWN_SKILL = re.compile(r"(.+?) ?\((\w+)\):? ?([0-9]+)?|(.+?) ([0-9]+) ?\((\w+)\)")


class Reader(FullReader[Sheet, Weapon]):
    blank, stats = Sheet(), STATS
    stock = sheet_text.stock_table("genesys")
    arsenal = weapon_text.WEAPONS
    traits = trait_text.table("genesys", Sheet.conditions)
    derived = ("stated_soak", "stated_wounds", "stated_strain")
    spells = Table[str]("spell", dict)
    skill_names = skills.GOVERNS
    example = "agility 3, ranged light 2, soak 3, wounds 12, weapon Heavy pistol"

    def __init__(self, base: Sheet, content: Content = PACKAGED) -> None:
        super().__init__(base, content)
        self.unranked: list[str] = []

    def start_from(self, ready_made: Sheet, old: Sheet | None) -> None:
        super().start_from(ready_made.but(size=old.size) if old else ready_made, old)

    def is_weapon(self, entry: str) -> bool:
        return weapon_text.is_weapon(entry, self.content)

    def hold_named(self, words: str) -> bool:
        """`Parry (Improved) 3` is Parry 3, with a note for the rest, which is the GM's."""
        if super().hold_named(words):
            return True
        found = _IMPROVED.fullmatch(words)
        if not found or not (self.has_given(found[1]) or super().hold_named(found[1] + found[2])):
            return False
        self.add_note(words)
        return True

    def read_entry(self, entry: str) -> bool:
        readers = (self._weapon, self._trait, self._armor, self._own, self._rated)
        return any(read(_HEADING.sub("", entry)) for read in readers)

    def _weapon(self, entry: str) -> bool:
        if not self.is_weapon(entry):
            return False
        stock = self.content[self.arsenal].names
        weapon, assumed, warnings = weapon_text.read(entry, stock, self.sheet.own_skills)
        self.notes.assumed += assumed
        self.notes.warnings += warnings
        self.carry_or_wait(entry, weapon)
        return True

    def carry(self, weapon: Weapon | None) -> None:
        if weapon and weapon.skill not in (*skills.GOVERNS, *self.sheet.own_skills):
            governs = skills.OTHER_SKILLS.get(weapon.skill, "brawn" if weapon.melee else "agility")
            self.set(own_skills=self.sheet.own_skills | {weapon.skill: governs})
            self.notes.assumed.append(f"{weapon.skill.title()} goes with {governs.title()}")
        super().carry(weapon)

    def _trait(self, entry: str) -> bool:
        text = _plain(entry)
        if (kind := text.replace("minions", "minion").removeprefix("type ")) in get_args(Kind):
            self.set(kind=kind)
        elif text in ("no armor", "no armour"):
            self.set(armor=None)
        elif defence := _DEFENCE.fullmatch(text):
            melee, ranged = (
                number(each, "Defence", 0, MAX_RANK)
                for each in (defence[1], defence[2] or defence[1])
            )
            self.set(stated_melee_defence=melee, stated_ranged_defence=ranged)
        elif skill := SKILL_NAMES.exact(text):
            self.unranked.append(skill)
            self._rank(skill, "1")
        else:
            return False
        return True

    def _armor(self, entry: str) -> bool:
        text = _plain(entry)
        if "(" in entry and (worn := _WORN.fullmatch(text)):
            ratings = {(r[1] or r[2])[0]: r[0] or r[3] for r in _RATING.findall(worn[2])}
            name = worn[1].removeprefix("armor ")
            text = f"armor {name} {ratings.get('d', 0)}/{ratings.get('s', 0)}"
        found = _ARMOR.fullmatch(text)
        armors = self.content[ARMORS]
        if stock := armors.exact(re.sub("^armou?r ", "", text)) or armors.exact(text):
            self.set(armor=stock)
            return True
        stock = armors.exact(found["name"]) if found else None
        if found and found["soak"] and (found["said"] or stock or "armo" in text):
            stock = Armor(
                name=found["name"].capitalize() or "Armor",
                defence=number(found["defence"], "Armor's defence", 0, MAX_RANK),
                soak=number(found["soak"], "Armor's soak", 0, MAX_RATING),
            )
        elif re.match(r"armou?r ?=? ?[+-]?[0-9]", text):
            raise RuleError(f"{quote(entry)} needs a defence and a soak, like `armor 0/1`.")
        if found and stock:
            self.set(armor=stock.but(reinforced=stock.reinforced or bool(found["reinforced"])))
        return bool(found and stock)

    def _own(self, entry: str) -> bool:
        """`Lore (intellect) 2`: a skill with its characteristic."""
        found = _OWN_SKILL.fullmatch(entry.lower().removeprefix("skill "))
        governs = CHARACTERISTIC_NAMES.exact(found[2] or found[6]) if found else None
        if not found or not governs:
            return False
        name = valid_name(skills.plain(found[1] or found[4]))
        skill = SKILL_NAMES.exact(name) or name
        self._rank(skill, found[3] or found[5] or "1")
        if governs != skills.GOVERNS.get(skill) or skill in self.sheet.own_skills:
            self.set(own_skills=self.sheet.own_skills | {skill: governs})
        return True

    def _rated(self, entry: str) -> bool:
        label, value = label_and_value(_plain(entry)) or ("", "")
        if not re.fullmatch(r"[+-]?[0-9]+", value):
            return False
        if value.startswith("+") and (SKILL_NAMES.exact(label) or STATS.names.exact(label)):
            raise RuleError(f"Give {label} as a total, not as {quote(value)}.")
        if not self.set_stat(label, value):
            self._skill(label.removeprefix("skill "), value)
        return True

    def _skill(self, label: str, value: str) -> None:
        own = Names.of("skill", ((name, name) for name in self.sheet.own_skills))
        if skill := SKILL_NAMES.exact(label) or own.exact(label):
            self._rank(skill, value)
        elif governs := skills.OTHER_SKILLS.get(label) or skills.GOVERNS.get(label.split()[0]):
            if label.split()[0] in skills.COMBAT:
                self._unknown(label, value)
                return
            self.set(own_skills=self.sheet.own_skills | {valid_name(label): governs})
            self._rank(valid_name(label), value)
        else:
            self._unknown(label, value)

    def _unknown(self, label: str, value: str) -> None:
        close = get_close_matches(label, [*skills.CHARACTERISTICS, *skills.GOVERNS], 1, 0.7)
        hint = f"Did you mean {close[0]}?" if close else ""
        own = "A skill of your own needs its characteristic: `hacking (intellect) 2`."
        self.notes.leave_out(f"{label} {value}", hint or own)

    def _rank(self, skill: str, value: str) -> None:
        self.set_skill(skill, value, MAX_RANK)

    def defaults(self) -> tuple[str, ...]:
        sheet = self.sheet
        missing = [name.title() for name in CHARACTERISTICS if name not in sheet.characteristics]
        has_strain = sheet.kind in (None, "nemesis")
        return some_of(
            bool(missing) and f"{listing(missing)} {AVERAGE}",
            sheet.stated_wounds is None and f"wound threshold {sheet.wound_threshold}",
            has_strain and not sheet.stated_strain and f"strain threshold {sheet.strain_threshold}",
            sheet.stated_soak is None and not sheet.armor and f"no armor, so soak {sheet.soak}",
            not sheet.skills and "no skills",
            not sheet.weapons and "no weapon",
        )

    def doubts(self) -> Iterator[str]:
        sheet, stated = self.sheet, self.stated
        if self.unranked and sheet.kind != "minion":
            yield f"{listing(map(str.title, self.unranked))} had no rank, and got 1."
        if sheet.kind in ("minion", "rival") and "stated_strain" in stated:
            yield f"A {sheet.kind} takes strain as wounds, so the strain threshold is not used."
        if sheet.kind != "minion" and "size" in stated:
            yield "`minions` counts only on a sheet that says `minion`."
        if (
            sheet.before_traits().stated_soak is not None
            and "armor" in stated
            and "stated_soak" not in stated
        ):
            yield f"Soak stays {sheet.soak}, as stated. Give `soak` anew to change it."


_IMPROVED = re.compile(r"(.+) \((?:improved|supreme)\)( [1-9])", re.IGNORECASE)


def _plain(entry: str) -> str:
    return skills.plain(entry).replace("defense", "defence")
