"""The words by which people's notes are told apart: ratings, sections, and what is idle."""

import re
from typing import Literal

__all__ = ["FIRST_RATING", "Section", "has_ratings", "idle_label", "is_rating", "section_of"]

Section = Literal["plain", "features", "spells", "weapons", "pools", "remarks", "idle"]

FIRST_RATING = re.compile(
    r"(?i)(?<![a-z] )\b(?:body|bod|brawn|br|mst)\b[:= ]*[0-9]|^b ?[0-9]\S* [qa] ?[0-9]"
    r"|(?<=[0-9)] )(?:body|bod|brawn|mst)\b[:= ]*[0-9]"
)
"""The rating that every sheet has once."""
_RATINGS = re.compile(
    r"[barscilwqem]|bod(?:y)?|agi(?:lity)?|rea(?:ction)?|str(?:ength)?|cha(?:risma)?|log(?:ic)?"
    r"|int(?:uition|elligence|ellect)?|wil(?:l|lpower)?|edge?|ess(?:ence)?|qui(?:ckness)?|magic"
    r"|init(?:iative)?|ip|passes|brawn|br|ag|cun(?:ning)?|pr(?:esence)?|soak(?: value)?|mst|avoid"
    r"|(?:wounds?|strain|w|s)(?: threshold)?|wt|st|(?:m/r |melee |ranged )?defen[cs]e|parry|actions"
    r"|movement|combat pool|initiative (?:dice|passes|bonus)"
)
# A heading is a section's if it has one of these words, and no others but fillers.
_SECTIONS: dict[Section, str] = {
    "idle": "background|backstory|biography|bio|history|description|appearance|personality"
    "|contacts|lifestyles?|knowledge|languages?|motivations?|obligations?|story|finances|money"
    "|advancement|log|goals|quotes?|relationships|identities|sins|roleplaying",
    "pools": "pools?",
    "spells": "spells?|grimoire",
    "features": "talents?|ability|abilities|powers?|qualities|quality|edges|flaws|cyberware|bioware"
    "|augmentations?|cybernetics|implants?|metamagics?|traits|weaknesses|foci|arts|ware",
    "remarks": "notes|tactics|vehicles|drones|spirits|cyberdeck|commlink|programs|cyberlimbs"
    "|monitors?|injuries|ammunition",
    "plain": "skills?|attributes?|characteristics|gear|equipment|inventory|armou?r|stats|statistics"
    "|derived|info|information|details|overview|profile|sheet|basics|summary|possessions"
    "|values",
    "weapons": "weapons?|attacks|firearms",
}
_FILLER = re.compile(
    r"and|&|/|of|the|active|acti|ve|basic|character|combat|core|critter|adept|dice|general"
    r"|known"
    r"|magic|magical|martial|melee|ranged|mental|physical|positive|negative|other|personal|special"
    r"|group|only|condition|primary|secondary|social|technical|natural|karma|street|data|vital"
)
_IDLE = re.compile(
    r"(?i)(?:(?:total|current|career|available|spent|starting|real|street|unspent|earned) )*"
    r"(?:height|weight|age|sex|gender|eyes?(?: colou?r)?|hair(?: colou?r)?|skin|nuyen|money|cash"
    r"|credits|xp|experience|player|concept|archetype|career|species|alias|handle|nationality"
    r"|ethnicity|birth\w*|born|cred|notoriety|public awareness|lifestyle|reputation|source|page"
    r"|tags"
    r"|encumbrance(?: threshold)?|build points|priorit(?:y|ies)|campaign|occupation|role|faction"
    r"|(?<=total )karma(?: earned)?|(?<=career )karma|karma (?:earned|spent|total)|(?<=real )name"
    r"|karma available"
    r"|(?<=street )name|composure|judge intentions|memory|lift/carry|sin|status|date|author)"
    r"(?= ?[:=]| [$¥]?[0-9]|$)"
)


def is_rating(heading: str) -> bool:
    return bool(_RATINGS.fullmatch(heading))


def has_ratings(text: str) -> bool:
    known = (
        r"\b(?:bod|body|b|br|brawn|agility|quickness|initiative|soak|wounds|mst|actions|str|strength"
        r"|will|willpower)(?![a-z])[:=]? ?[0-9]"
    )
    return bool(re.search(known, text, re.IGNORECASE))


def section_of(heading: str) -> Section | None:
    """Tell what a heading stands above, or return None if it is no section's."""
    words = re.findall(r"[^\W\d]+|[0-9]+", re.sub(r"\(.*", "", heading[:100].lower()))
    found = [next((s for s, its in _SECTIONS.items() if re.fullmatch(its, w)), None) for w in words]
    if not all(section or _FILLER.fullmatch(w) for section, w in zip(found, words, strict=True)):
        return None
    kinds = set(filter(None, found))
    if "plain" in kinds and kinds & {"features", "weapons"} and "skills" in words:
        return "plain"
    return next((section for section in _SECTIONS if section in kinds), None)


def idle_label(entry: str) -> str | None:
    """Return the label of an entry that has no bearing on a fight, such as `Height: 180`."""
    found = _IDLE.match(entry)
    return found[0].lower() if found else None
