"""Reading a sheet from text, and showing one."""

import re
from difflib import get_close_matches

from pydantic import JsonValue

from engine.core.content import Table
from engine.core.game import Reading
from engine.core.limits import MAX_RATING
from engine.core.names import valid_name
from engine.core.text import dotted, listing, number, quote, some_of
from engine.kit import sheet_text, trait_text
from engine.kit.entries import label_and_value
from engine.kit.full_reader import FullReader
from engine.systems.mutant import weapon_text
from engine.systems.mutant.body import PART_SETS
from engine.systems.mutant.sheet import BY_PART, STATS, Sheet, Weapon
from engine.systems.mutant.state import Fighter

ARMORS = Table("armor", lambda: weapon_text.GEAR.armor, any_word=True)


class Reader(FullReader[Sheet, Weapon]):
    blank, stats = Sheet(), STATS
    stock = sheet_text.stock_table("mutant")
    arsenal = weapon_text.WEAPONS
    traits = trait_text.table("mutant", Sheet.conditions)
    spells = Table[str]("spell", dict)
    example = (
        "initiative 3, avoid 6, handguns 14, av chest 3, weapon Pistol (1d6, handguns, ammo 12)"
    )

    def is_weapon(self, entry: str) -> bool:
        return weapon_text.is_weapon(entry, self.content)

    def doubts(self) -> list[str]:
        unskilled = (w for w in self.weapons if not self.sheet.skill(w.skill))
        return [f"Without {w.skill.title()}, the {w.name} hits only on a 1." for w in unskilled]

    def read_entry(self, entry: str) -> bool:
        if self.is_weapon(entry):
            stock = self.content[self.arsenal].names
            self.carry_or_wait(entry, weapon_text.read(entry, self.notes, stock))
            return True
        return self._trait(entry.lower()) or self._rated(entry.lower())

    def _trait(self, text: str) -> bool:
        hand = re.fullmatch(r"(?:(?:weapon )?hand:? )?(left|right)(?:[ -]hand(?:ed)?)?", text)
        if hand:
            self.set(hand=f"{hand[1]} arm")
        elif text in ("no armor", "no armour"):
            self.set(av={})
        elif piece := self.content[ARMORS].exact(re.sub(r"^armou?r:? ", "", text)):
            covered = {part: av for name, av in piece.items() for part in PART_SETS.find(name)}
            best = {part: max(av, self.sheet.av.get(part, 0)) for part, av in covered.items()}
            self.set(av=self.sheet.av | best)
        else:
            return False
        return True

    def _rated(self, text: str) -> bool:
        label, value = label_and_value(text) or ("", "")
        if label.startswith("move"):  # Sheets give the metres a minute after the squares.
            value = re.sub(r" ?/ ?[0-9]+$", "", value)
        if not re.fullmatch(r"[+-]?[0-9]+", value):
            return False
        if self.set_stat(label, value.removeprefix("+")):
            return True
        if by_part := BY_PART.fullmatch(label):
            what = "bp" if "bp" in (by_part[1], by_part[4]) else "av"
            if (parts := PART_SETS.exact(by_part[2] or by_part[3] or "all")) is None:
                return False
            rating = number(value, what.upper(), int(what == "bp"), MAX_RATING)
            self.set(**{what: getattr(self.sheet, what) | dict.fromkeys(parts, rating)})
        elif PART_SETS.exact(label):
            self.notes.warnings.append(
                f"{quote(text)} is left out. Say `bp {text}` or `av {text}`."
            )
        elif (
            not (len(value) < 5 and 0 <= int(value) <= MAX_RATING)
            and label not in self.sheet.skills
        ):
            self.notes.leave_out(text, f"A skill is a number from 0 to {MAX_RATING}.")
        else:
            self._skill(valid_name(label.removeprefix("skill ")), value)
        return True

    def _skill(self, name: str, value: str) -> None:
        if close := get_close_matches(
            name, [*(stat.name for stat in STATS), "initiative"], 1, 0.78
        ):
            self.notes.warnings.append(
                f"{quote(name)} is kept as a skill. Did you mean {close[0]}?"
            )
        self.set_skill(name, value)

    def defaults(self) -> tuple[str, ...]:
        sheet = self.sheet
        missing = (
            f"{stat.name.replace('mst', 'MST')} {stat.of(sheet)}"
            for stat in STATS
            if stat.field not in self.stated
        )
        return some_of(
            listing(missing),
            "bp" not in self.stated and "the usual BP",
            not sheet.av and "no armor",
            not sheet.weapons and "no weapon",
        )


STOCK = Reader.stock


def read(text: str, base: Sheet | None = None) -> Reading:
    """Read sheet text with the packaged tables."""
    return Reader.parse(text, base)


def lines(fighter: Fighter) -> tuple[str, ...]:
    sheet = fighter.sheet
    return some_of(
        dotted(
            f"Initiative {sheet.initiative:+}",
            f"Actions {sheet.actions}",
            f"Movement {sheet.movement}",
            bool(sheet.damage_bonus) and f"Damage bonus {sheet.damage_bonus:+}",
            sheet.hand == "left arm" and "left-handed",
        ),
        dotted(
            f"MST {sheet.mst}", f"Avoid {sheet.avoid}", f"Parry {sheet.parry}", *STATS.shown(sheet)
        ),
        dotted(*(f"{name.title()} {rating}" for name, rating in sheet.skills.items())),
        "BP: " + ", ".join(f"{part} {bp}" for part, bp in sheet.bp.items()),
        any(sheet.av.values()) and "AV: " + ", ".join(f"{p} {n}" for p, n in sheet.av.items() if n),
        *map(weapon_text.write, sheet.weapons),
        *sheet.extra_lines(),
    )


def write(sheet: Sheet) -> list[str]:
    sheet = sheet.before_traits()
    return [
        *STATS.write(sheet),
        f"{sheet.hand.split()[0]}-handed",
        *(f"{name} {rating}" for name, rating in sheet.skills.items()),
        *(f"bp {part} {bp}" for part, bp in sheet.bp.items()),
        *(f"av {part} {av}" for part, av in sheet.av.items()),
        *map(weapon_text.entry, sheet.weapons),
        *sheet.extra_entries(),
    ]


def facts(fighter: Fighter) -> dict[str, JsonValue]:
    sheet = fighter.sheet
    return {
        "attributes": {stat.name: stat.of(sheet) for stat in STATS},
        "skills": dict(sheet.skills),
        "weapons": [
            {"name": w.name, "damage": str(w.damage).lower(), "skill": w.skill, "loaded": None}
            for w in sheet.weapons
        ],
        "initiative": sheet.initiative,
        **sheet.extra_facts(()),
    }
