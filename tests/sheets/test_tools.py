"""Small files in the formats of Chummer, Foundry, adversary lists and GenesysRef."""

import json

import pytest

from bot.sheet import facts
from engine import sheets

SIX = ("body", "quickness", "strength", "charisma", "intelligence", "willpower")


def tags(tag, **children):
    return f"<{tag}>{''.join(f'<{n}>{v}</{n}>' for n, v in children.items())}</{tag}>"


def chummer(**parts):
    rated = {"BOD": 5, "AGI": 4, "REA": 3, "STR": 6, "INT": 3}
    attributes = "".join(tags("attribute", name=n, totalvalue=v) for n, v in rated.items())
    [found] = sheets.read(tags("character", name="Wren", attributes=attributes, **parts).encode())
    return found


def improved(**values):
    return "".join(tags("improvement", improvementttype=kind, val=n) for kind, n in values.items())


def rifle(**more):
    usual = {"name": "Rifle", "category": "Assault Rifles", "type": "Ranged", "damage": "6P"}
    return tags("weapon", **{**usual, "ap": "-1", "mode": "SA/BF", "ammo": "30(c)", **more})


def test_bare_hands_take_an_adepts_powers_even_if_the_file_lists_none():
    found = chummer(improvements=improved(UnarmedDV=2, UnarmedDVPhysical=0, UnarmedAP=-2))
    harm = found.fighter.weapon("unarmed").harm(6)
    assert (harm.code, harm.ap) == ("5P", -2)


def test_toughness():
    values = {"DamageResistance": 3, "CMThresholdOffset": 1, "StunCM": 1, "CMOverflow": 2}
    found = chummer(improvements=improved(**values, CMThreshold=-1))
    sheet = found.fighter.sheet
    assert (facts(found)["soak"], sheet.pain_tolerance, sheet.wound_step) == (8, 1, 2)
    assert (sheet.stun_boxes, sheet.overflow) == (11, 7)


def test_built_in_armor_counts_and_does_not_encumber():
    suit = tags("armor", name="Suit", b=11, i=9)
    found = chummer(armors=suit, improvements=improved(BallisticArmor=2, ImpactArmor=1))
    assert (facts(found)["armor"], found.fighter.sheet.encumbered) == ([13, 10], False)


def test_a_critters_powers():
    powers = {"Natural Weapon": "Bite: DV (STR/2+1)P, AP -2, Reach 1", "Hardened Armor": "4"}
    found = chummer(
        critterpowers="".join(tags("critterpower", name=n, extra=e) for n, e in powers.items())
    )
    [bite] = found.fighter.sheet.weapons
    assert (bite.name, bite.harm(6).code, bite.ap, bite.reach) == ("Bite", "4P", -2, 1)
    assert (facts(found)["armor"], found.fighter.sheet.hardened) == ([4, 4], 4)


@pytest.mark.parametrize(
    ("own", "parts", "total"),
    [
        ("-1", [{"rc": 3, "included": True}], 2),
        ("2", [{"rc": 2, "included": True}], 2),
        ("1", [{"rc": 1, "included": True, "rcgroup": 4}], 2),
        ("0", [{"rc": 2, "rcgroup": 3}, {"rc": 3, "rcgroup": 3}, {"rc": "(6)", "rcgroup": 1}], 3),
        ("0", [{"rc": 3, "installed": False}], 0),
    ],
)
def test_recoil_compensation(own, parts, total):
    mods = "".join(tags("weaponmod", name="Part", **part) for part in parts)
    assert (
        chummer(weapons=rifle(rc=own, weaponmods=mods)).fighter.sheet.weapons[0].compensation
        == total
    )


def test_a_larger_clip_an_underbarrel_weapon_and_the_rounds_left():
    under = rifle(
        name="Stub", category="Underbarrel Weapons", range="Shotguns", useskill="Longarms"
    )
    clip = tags("weaponmod", name="Extended Clip", ammobonus=25)
    fighter = chummer(weapons=rifle(weaponmods=clip, underbarrel=under, ammoremaining=12)).fighter
    gun, stub = fighter.sheet.weapons
    assert (gun.ammo, fighter.loaded(gun), stub.kind, stub.uses) == (38, 12, "shotgun", "longarms")


@pytest.mark.parametrize(
    ("ammo", "loaded", "damage", "ap"),
    [
        ("APDS", "APDS", "6P", -5),
        ("EX-Explosive Rounds", "EX", "7P", -2),
        ("Hollow Points", None, "6P", -1),
    ],
)
def test_loaded_ammunition_is_no_part_of_the_gun(ammo, loaded, damage, ap):
    found = chummer(
        weapons=rifle(ammoloaded="a"), gears=tags("gear", guid="a", name=f"Ammo: {ammo}")
    )
    [gun] = facts(found)["weapons"]
    assert (gun["loaded"], gun["damage"], gun["ap"]) == (loaded, damage, ap)
    assert found.fighter.sheet.weapons[0].harm(6, "regular").ap == -1
    assert (loaded is None) == any(ammo in warning for warning in found.warnings)


def test_an_exotic_weapon_rolls_the_skill_that_is_for_it():
    skill = tags("skill", name="Exotic Melee Weapon", spec="Whip", rating=4, attribute="AGI")
    whip = tags("weapon", name="Whip", category="Exotic Melee Weapons", type="Melee", damage="8P")
    sheet = chummer(skills=skill, weapons=whip).fighter.sheet
    assert (sheet.skills[sheet.weapons[0].uses], sheet.specialisations) == (4, {})


def foundry(kind, *items, **system):
    rated = {name: {"base": 4} for name in SIX}
    listed = [{"type": t, "name": n, "system": s} for t, n, s in items]
    actor = {"name": "Wren", "type": kind, "system": rated | system, "items": listed}
    return sheets.read(json.dumps(actor).encode())[0]


def test_an_npcs_numbers_already_hold_its_race_and_implants():
    wired = ("cyberware", "Wired Reflexes", {"attributeMods": {"reaction": 2, "initiativeDice": 1}})
    system = {"race": "troll", "reaction": {"mod": 2}, "initiative": {"dice": 2}}
    npc = foundry("npc", wired, **system).fighter.sheet
    assert (npc.body, npc.reaction, npc.initiative_dice, npc.notes) == (
        4,
        6,
        2,
        ("Wired Reflexes",),
    )
    assert foundry("character", wired, race="troll").fighter.sheet.body == 9


def test_a_gun_keeps_its_own_ranges_and_rolls_its_concentration():
    bands = {"short": 3, "medium": 9, "long": 20, "extreme": 45}
    gun = {"damageCode": "4L", "ranges": bands, "ammo": {"max": 2, "type": "pistol"}}
    skill = {"rating": 4, "concentration": {"name": "Hold-outs"}}
    sheet = foundry("npc", ("weapon", "Pip", gun), ("skill", "Firearms", skill)).fighter.sheet
    [pip] = sheet.weapons
    assert (pip.ranges(4), sheet.skills[sheet.skill_for(pip)]) == ((3, 9, 20, 45), 5)


def test_a_combat_spell_that_is_not_stock_keeps_its_damage():
    spell = {
        "type": "mana",
        "force": 4,
        "drainCode": "[(F/2)+1]D",
        "damageCode": "S",
        "isAreaEffect": True,
    }
    [read] = foundry("character", ("spell", "Wilt", spell)).fighter.sheet.spells
    assert (read.level.letter, read.area, read.drain[0], read.drain[1].letter) == (
        "S",
        True,
        1,
        "D",
    )


def adversary(**more):
    return {"name": "Wren", "type": "rival", "characteristics": {"brawn": 2, "presence": 4}, **more}


def test_a_book_of_genesysref():
    hook = {"name": "Hook", "skill": {"name": "Brawl"}, "damage": 4, "range": "Engaged"}
    wren = adversary(
        skills=[{"name": "Brawl", "characteristic": "brawn", "ranks": 2}],
        talents=[{"name": "Adversary", "ranks": 2}, {"name": "Parry", "ranks": 3}],
        abilities=["Silhouette 2", {"name": "Pounce", "description": "…"}],
        spells={"spells": [{"name": "Hex"}]},
        weapons=[hook | {"qualities": [{"name": "Vicious", "ranks": 3}, {"name": "Ion"}]}],
    )
    [found] = sheets.read(json.dumps({"_meta": {}, "adversary": [wren]}).encode())
    sheet = found.fighter.sheet
    assert (sheet.skills, sheet.adversary, sheet.silhouette) == ({"brawl": 2}, 2, 2)
    assert sheet.notes == ("Pounce", "spell Hex")
    assert [trait.name for trait in sheet.traits] == ["Parry 3"]
    assert (sheet.weapons[0].qualities, sheet.weapons[0].notes) == ({"vicious": 3}, ("ion",))


@pytest.mark.parametrize(
    ("skills", "used", "governs"),
    [
        ({"Lightsaber": 3, "Melee": 1}, "Lightsaber", "brawn"),
        ({"Lightsaber (Presence)": 3}, "Lightsaber (Presence)", "presence"),
        ({"Lightsaber (Presence)": 3}, "Lightsaber", "presence"),
        ({"Lightsaber": 3}, "Lightsaber (Presence)", "presence"),
    ],
)
def test_a_weapon_rolls_a_skill_of_the_sheets_own(skills, used, governs):
    blade = {"name": "Blade", "skill": used, "damage": 6, "range": "Engaged"}
    sheet = sheets.read(json.dumps(adversary(skills=skills, weapons=[blade])).encode())[
        0
    ].fighter.sheet
    skill = sheet.weapons[0].skill
    assert (sheet.skills[skill], sheet.governs(skill)) == (3, governs)
