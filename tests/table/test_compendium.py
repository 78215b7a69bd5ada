"""A campaign's own gear and house rules, from the command to the dice."""

import json

import pytest

from engine.core.commands import Attack, Fix
from engine.core.errors import RuleError
from engine.core.fighters import View
from engine.systems import game_of
from tests.harness import Said
from tests.more import reach

GAMES = ("sr2", "sr4", "genesys", "mutant")
WEAPON = {
    "sr2": "Wyrm Breath (11S, SA, heavy pistol, ammo 20)",
    "sr4": "Wyrm Breath (11P, AP -2, SA, heavy pistol, ammo 20)",
    "genesys": "Wyrm Breath (ranged, damage 11, crit 2, long)",
    "mutant": "Wyrm Breath (1d6+11, handguns, ammo 20)",
}
# An armor, and what it gives alone and under `trait Tough Hide (armor +2)`.
ARMOR = {
    "sr2": ("(5/3)", lambda s: s.armor.ballistic, 5),
    "sr4": ("(5/3)", lambda s: s.armor[0], 5),
    "genesys": ("(defence 1, soak 3)", lambda s: s.soak, 5),
    "mutant": ("(chest 5)", lambda s: s.av["chest"], 5),
}
WORSE = {"sr2": "+3", "sr4": "-3", "genesys": "(3 setback)", "mutant": "-3"}
PISTOL = {
    "name": "Arc pistol",
    "skill": "Ranged: Light",
    "damage": 6,
    "critical": 3,
    "range": "Medium",
}
TROOPER = {"name": "Trooper", "type": "rival", "characteristics": {"agility": 3, "brawn": 2}}


def begin(t, system, *entries):
    t(f"gm: /init start system:{system}")
    for entry in entries:
        t(f'gm: /compendium add entry:"{entry}"')


def fight(t, system, *entries):
    begin(t, system, *entries)
    t("ann: /init join")
    t("gm: /init add name:Foe stats:Guard")
    t("gm: /init roll")


def sheet(t, name):
    return t.fight.find(name, View(gm=True)).sheet


def odds(t, mods=None, who="gm"):
    command = Attack(actor="Ann", target="Foe", mods=mods)
    return Said(t.wait(t.engine.taps.odds(t.call(who), command))).private


def chances(t, mods=None):
    return [word for word in odds(t, mods).split() if word.endswith("%")]


def imported(t, method, data, who="gm"):
    preview = t.ask(who, method, json.dumps(data).encode())
    return preview, t.press(who, preview.button("Save"))


def offered(t, who, command, option, typed=""):
    return [choice.value for choice in t.ask(who, "suggest", command, option, typed, {})]


@pytest.mark.parametrize("system", GAMES)
def test_gear_works_by_name_and_outlives_its_entry(t, system):
    armor, rating, alone = ARMOR[system]
    begin(
        t,
        system,
        f"weapon {WEAPON[system]}",
        f"armor Duster {armor}",
        "trait Tough Hide (armor +2)",
    )
    t.restart()
    t('ann: /init join stats:"Wyrm Breath, Duster"')
    t('gm: /init add name:Foe stats:"weapon wyrm, armor Duster, Tough Hide"')
    assert (rating(sheet(t, "Ann")), rating(sheet(t, "Foe"))) == (alone, alone + 2)
    assert "11" in str(game_of(system).write_sheet(sheet(t, "Ann")))
    before, game = sheet(t, "Foe"), game_of(system)
    for name in ("Wyrm Breath", "duster", "trait Tough"):
        t(f'gm: /compendium remove name:"{name}"')
    assert game.read_sheet("\n".join(game.write_sheet(before))).sheet == before
    t("gm: /init roll")
    t("gm: /attack as:Foe target:Ann")
    t("gm: /init set who:Foe field:stats value:'no Tough Hide'")
    assert rating(sheet(t, "Foe")) == alone


def test_a_trait_follows_the_sheet_and_a_gm_sets_the_total(t):
    begin(t, "sr4", "trait Brute (body +1, armor +2/+1)")
    t('gm: /init add name:Foe stats:"body 4, armor 4/4, Brute 2"')
    assert (sheet(t, "Foe").body, sheet(t, "Foe").armor) == (6, (8, 6))
    t("gm: /init set who:Foe field:stats value:'body 5'")
    assert (sheet(t, "Foe").body, sheet(t, "Foe").armor) == (7, (8, 6))
    t("gm: /init set who:Foe field:body value:9")
    assert sheet(t, "Foe").body == 9


def test_an_entry_replaces_a_stock_weapon_in_ready_made_fighters(t):
    begin(t, "sr2")
    assert (
        "replaces the stock" in t('gm: /compendium add entry:"weapon Ares Predator (12M)"').private
    )
    t('gm: /init add name:Foe stats:"Ares Predator"')
    [gun] = sheet(t, "Foe").weapons
    assert (str(gun.damage), gun.ammo) == ("12M", 15)


@pytest.mark.parametrize(("spell_level", "boxes"), [("drain", 3), ("own", 6)])
def test_a_taught_spell_is_cast(t, spell_level, boxes):
    begin(t, "sr2", "spell Wilt (mana, damage S, drain +1 M)")
    t(f"gm: /campaign rules rule:spell_level value:{spell_level}")
    t('ann: /init join stats:"sorcery 6, spell Wilt 5"')
    t("gm: /init add name:Foe stats:Guard")
    t("gm: /init roll")
    t.dice.queue.extend([5, 2, 2, 2, 2] + [2] * 30)
    t("gm: /cast as:Ann spell:Wilt target:Foe")
    assert t.boxes("Foe") == (boxes, 0)


@pytest.mark.parametrize("system", GAMES)
def test_a_new_modifier_counts_as_its_value_does_and_is_offered(t, system):
    fight(t, system, f"modifier gale {WORSE[system]}")
    assert chances(t, "gale") == chances(t, WORSE[system].strip("()")) != chances(t)
    assert "gale" in odds(t, "gale")
    assert "gale" in offered(t, "ann", "attack", "mods", "ga")
    assert "gale" in t.ask("ann", "entries").private


@pytest.mark.parametrize("system", GAMES)
def test_an_effect_outlives_its_modifier(t, system):
    fight(t, system, f"modifier gale {WORSE[system]}")
    hindered = chances(t, "gale")
    t("gm: /effect add name:gale target:Ann")
    t("gm: /effect remove name:gale")
    t("gm: /compendium remove name:gale")
    t("gm: /undo steps:1")
    assert chances(t) == hindered
    t.refused("gm: /attack as:Ann target:Foe mods:gale", "gale")


def test_a_melee_that_waits_outlives_its_modifier(t):
    fight(t, "sr2", "modifier mud +1")
    t("gm: /attack as:Foe target:Ann weapon:unarmed mods:mud")
    t("gm: /compendium remove name:mud")
    assert t.state["waiting"] == ["Ann"]
    t("ann: /soak")
    assert "Ann" not in t.state["waiting"] or t.fight.decisions[0].payload.kind != "melee"


@pytest.mark.parametrize(
    ("system", "value", "plain", "taking"),
    [
        ("sr2", "+1", "+1", "gm: /effect add name:cover target:Foe"),
        ("sr4", "-3", "-3", "gm: /init set who:Foe field:cover value:true"),
        ("genesys", "3 setback", "3 setback", "gm: /action as:Foe name:'take cover'"),
    ],
)
def test_a_table_says_what_cover_is(t, system, value, plain, taking):
    fight(t, system, f"modifier cover {value}")
    wanted = chances(t, plain)
    assert chances(t, "cover") == wanted
    t(taking)
    assert chances(t) == chances(t, "cover") == wanted
    t("gm: /compendium remove name:cover")
    assert chances(t) != wanted


def test_orders_by_post_take_a_named_modifier(t):
    fight(t, "mutant", "modifier fog -3")
    t("ann: /declare orders:'attack Foe in the fog'")
    t("gm: /compendium remove name:fog")
    assert "fog" in t("gm: /pass").public


def test_fix_takes_a_named_modifier(t):
    fight(t, "sr4", "modifier gale -3")
    said = t("gm: /attack as:Foe target:Ann")
    form = t.press("gm", reach(said, "Fix")).reply.form
    fixed = t.run("gm", Fix(entry=form.ticket, answers={"mods": "gale"}))
    assert "gale" in fixed.public


@pytest.mark.parametrize("system", GAMES)
def test_players_are_told_nothing_of_a_surprise(t, system):
    fight(t, system)
    entries = f"weapon {WEAPON[system]}; hidden modifier wyrm dread {WORSE[system]}"
    added = t(f'gm: /compendium add entry:"{entries}"')
    seen = [added.public, *(t.ask("ann", each).private for each in ("entries", "log"))]
    for command, option in (
        ("attack", "mods"),
        ("compendium remove", "name"),
        ("compendium add", "entry"),
    ):
        seen += offered(t, "ann", command, option) + offered(t, "ann", command, option, "wy")
    seen += t.press("ann", reach(t.pinned, "Attack")).offered
    for guess in ("Wyr", "Wyrn Breath", "Breath"):
        seen.append(
            t(f'ann: /character edit stats:"mst 3, body 3, brawn 3, weapon {guess}"').private
        )
    for guess in ("wyrm d", "wyrn dread"):
        with pytest.raises(RuleError) as refusal:
            odds(t, guess, "ann")
        seen.append(str(refusal.value).replace(guess, ""))
    assert "wyrm" not in " ".join(seen).lower()
    assert "wyrm dread" in offered(t, "gm", "attack", "mods", "wy")
    t.refused("ann: /compendium add entry:'armor A (1/1)'", "GM")
    t.refused("ann: /compendium remove name:wyrm", "GM")


def test_a_list_arms_those_who_waited_and_only_on_save(t):
    t("gm: /campaign create name:Rim system:genesys")
    imported(t, "preview_import", [TROOPER | {"weapons": ["2 Arc pistols", "Net gun"]}])
    t('ann: /character create name:Kit stats:"agility 3, weapon Arc pistol"')
    preview = t.ask("gm", "preview_list", json.dumps([PISTOL]).encode())
    assert "arms the saved Trooper" in preview.private
    assert t.query("SELECT count(*) FROM compendium") == [(0,)]
    assert "Trooper and Kit" in t.press("gm", preview.button("Save")).private
    with pytest.raises(RuleError, match="saved already"):
        t.press("gm", preview.button("Save"))
    t("gm: /compendium remove name:Arc")
    t("gm: /init start system:genesys")
    t("gm: /init add name:Trooper")
    t("ann: /init join")
    assert [[(w.name, w.damage) for w in sheet(t, n).weapons] for n in ("Trooper", "Kit")] == [
        [("Arc pistol", 6)]
    ] * 2
    assert sheet(t, "Trooper").awaited == ("Net gun",)


def test_an_export_imports_again_and_a_campaign_takes_its_compendium_along(t):
    begin(
        t,
        "sr4",
        f"weapon {WEAPON['sr4']}",
        "hidden modifier gale (defence +2)",
        "modifier cover -3",
    )
    t("gm: /compendium add system:sr2 entry:'spell Wilt (physical, damage M, area, drain +1 S)'")
    stored = "SELECT doc FROM compendium WHERE campaign = {} ORDER BY game, kind, slot"
    [file] = t.ask("gm", "export_entries").reply.files
    rows = t.ask("gm", "export_campaign").reply.files[0]
    t("gm: /init end")
    t("gm: /campaign create name:First")
    t("gm: /campaign create name:Second")
    t.press("gm", t.ask("gm", "preview_list", file.data).button("Save"))
    preview = Said(t.wait(t.engine.imports.preview(t.call("gm"), rows.name, rows.data)))
    t.press("gm", preview.button("Save"))
    assert t.query(stored.format(1)) == t.query(stored.format(2)) == t.query(stored.format(3))
    t("gm: /init start system:sr4")
    t("gm: /init add name:Foe stats:'Wyrm Breath'")
    assert sheet(t, "Foe").weapons[0].dv == 11


def test_another_campaign_has_none_of_it(t):
    begin(t, "sr4", f"weapon {WEAPON['sr4']}")
    t("gm: /init start system:sr4", channel=7, home=7)
    t.refused("gm: /init add name:Foe stats:'Wyrm Breath'", "not understood", channel=7, home=7)


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("gun Bolt (6P)", "An entry is weapon, armor"),
        ("weapon Bolt", "needs its damage"),
        ("armor Duster", "Ballistic and Impact"),
        ("trait Lucky (luck +1)", 'no rating "luck"'),
        ("modifier gale", "needs a name and a value"),
        ("modifier unaware -2", "cannot be replaced"),
        ("hidden modifier cover -3", "cannot be hidden"),
        ("armor Fine (1/1); armor Duster", "Ballistic and Impact"),
        ("; ".join(f"modifier a{n}b -1" for n in range(101)), "at most 100 modifiers"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(t, entry, cause):
    begin(t, "sr4")
    t.refused(f'gm: /compendium add entry:"{entry}"', cause)


def test_a_long_list_is_saved_whole_and_replaces_its_namesakes(t):
    begin(t, "sr4")
    for first, rating in ((0, 1), (150, 2)):
        coats = "".join(f"armor Coat {n:03} ({rating}/1)\n" for n in range(first, first + 201))
        t.press("gm", t.ask("gm", "preview_list", coats.encode()).button("Save"))
    [file] = t.ask("gm", "export_entries").reply.files
    saved = [line for line in file.data.decode().splitlines() if "Coat" in line]
    assert saved == [f"armor Coat {n:03} ({1 if n < 150 else 2}/1)" for n in range(351)]


def test_the_list_pages_and_removes_by_tapping(t):
    begin(t, "sr4", "; ".join(f"armor Coat {n:02} (1/1)" for n in range(23)))
    second = t.tap("gm", t.ask("gm", "entries"), "More")
    assert ("Coat 20" in second.private, "Coat 19" in second.private, "More" in second.labels) == (
        True,
        False,
        False,
    )
    t.tap("gm", second, "Coat 21")
    assert offered(t, "gm", "compendium remove", "name", "t 2") == ["Coat 20", "Coat 22"]


def test_autocomplete_finds_a_few_among_many_npcs(t):
    t("gm: /campaign create name:Rim system:genesys")
    imported(
        t,
        "preview_import",
        [TROOPER | {"name": f"Trooper {n}"} for n in range(60)] + [TROOPER | {"name": "Zed"}],
    )
    t("gm: /init start system:genesys")
    assert offered(t, "gm", "init add", "name", "ze") == ["Zed"]
    assert offered(t, "gm", "character show", "name", "per 59") == ["Trooper 59"]
    t("gm: /init add name:'Trooper 5'")
    assert list(t.state["fighters"]) == ["Trooper 5"]
