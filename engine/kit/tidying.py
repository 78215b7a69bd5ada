"""Rewriting the ways of printed stat blocks as plain entries of sheet text."""

import re

__all__ = ["HEADING", "tidy", "without_qualifiers"]

HEADING = re.compile(
    r"^(?:[\w ]{0,12}skills|attributes|characteristics|gear|equipment|weapons?|talents|cyberware|"
    r"bioware|augmentations|stats|armor and weapons)(?: \(group only\))?\s*(?::|$)\s*",
    re.IGNORECASE,
)


_TIDYING = (
    (r"(?<=[0-9]) ?\[([0-9]+)\]", r" (\1)"),
    (r"\b([1-4]) ?ip\b", r"passes \1"),
    (r"(?<![\w+-])([+-][0-9]+) ap\b(?! ?[-+0-9])", r"AP \1"),
    (r"(?<![\w+-])\+([0-9]) reach\b(?!:? ?[-+0-9])", r"reach \1"),
    (r"\b(rc:? ?[0-9]{1,2}) ?\([0-9]{1,2}\)", r"\1"),
    (r"\b(init(?:iative)?:? ?)([0-9]d6) ?\+ ?([0-9]{1,2})\b(?! ?\()", r"\1\3+\2"),
    (r"\bballistic:? ?(\+?[0-9]{1,2}) ?[,;/]? ?impact:? ?(\+?[0-9]{1,2})", r"B/I \1/\2"),
    (r"(?<![\w+])(\+?[0-9]{1,2}) ballistic ?[,;/]? ?(\+?[0-9]{1,2}) impact", r"B/I \1/\2"),
    (r"(^|[,;] ?)B/I:? (?=[+0-9])", r"\1armor "),
    (r"\bB/I (?=[+0-9])", ""),
    (r"(defen[cs]e):? ?melee:? ?([0-9]) ?[,;/|]? ?ranged:? ?([0-9])", r"\1 \2/\3"),
    (r"(defen[cs]e):? ?ranged:? ?([0-9]) ?[,;/|]? ?melee:? ?([0-9])", r"\1 \3/\2"),
    (r"(defen[cs]e):? ?([0-9]) melee ?[,;/|]? ?([0-9]) ranged", r"\1 \2/\3"),
    (r"\bw(?:\. ?| )threshold", "wound threshold"),
    (r"\bs(?:\. ?| )threshold", "strain threshold"),
    (r"(defen[cs]e:? ?[0-9]) ?\| ?([0-9])", r"\1/\2"),
    (r"\boffensive bonus", "damage bonus"),
    (r"\bactions ?(?:/|per) ?round", "actions"),
    (r"\bavoid ?/ ?parry:? ?([0-9]+)(?! ?/|[0-9])", r"avoid \1, parry \1"),
    (r"\b(adversary [0-9]) ?\([^)]{0,500}+\)", r"\1"),
    (r"(?<=essence)(:? ?[0-9]),([0-9])", r"\1.\2"),
    (r" ?\((?:b ?/ ?i|ballistic ?/ ?impact|melee ?/ ?ranged|m ?/ ?r)\)", ""),
    (r"\b(wound|strain)s? \(threshold\)", r"\1 threshold"),
    (r"\b(essence|magic|resonance|mag):? ?(?:n/a|none|-)(?!\w)", ""),
    (r"\b(armou?r[ :]*)[0-9]+ ?/ ?[0-9]+ ?[(\[]([0-9]+ ?/ ?[0-9]+)[)\]]", r"\1\2"),
    # `Initiative (Astral): 7 (4)`: the last brackets hold what the first name.
    (
        r" ?\((?:astral|matrix|vr)[a-z/, ]{0,20}\)(:? ?[0-9][^,;a-ce-z]{0,20}?) ?\([0-9+d/, ]+\)"
        r"(?! ?\()",
        r"\1",
    ),
    (r"(?<=[0-9)]) ?[(\[](?:(?:astral|matrix):? [^)\]]{1,40}|[0-9]+ astral)[)\]]", ""),
    (r"(?<=[0-9]) ?\([0-9]+ ?(?:dice|dp|d)\)", ""),
    (r"(?<=[0-9]) ?\([0-9]+ [a-z][^)]{0,500}+\)", ""),
    (
        r"\b(body|quickness|strength|charisma|intelligence|willpower|reaction|agility)"
        r"(:? ?)([0-9]+)/([0-9]+)",
        r"\1\2\3 (\4)",
    ),
    (r"\b(?:rc|ap) ?-(?![0-9a-z])[,;]? ?", ""),
    (r"^([^\W\d][^:(\[]*): ?([0-9]+ ?[lmsdp]\b.*)$", r"weapon \1 (\2)"),
)


def tidy(text: str) -> str:
    """Rewrite the ways of stat blocks, such as headings and `2 IP`, as plain entries."""
    text = HEADING.sub("", text)
    for pattern, plain in _TIDYING:
        text = re.sub(pattern, plain, text, flags=re.IGNORECASE)
    return text.strip(" ,")


def without_qualifiers(text: str) -> str:
    """Take the words in brackets out of a rating like `Firearms (Pistols) 5`."""
    qualifier = r"(?i)(?<=[a-z]) ?\((?!astral|matrix|light\)|heavy\))[a-z][a-z -]*\)(?=:? ?[0-9])"
    return re.sub(qualifier, "", text)
