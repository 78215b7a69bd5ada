"""The tracker and `/status` as a phone shows them."""

import pytest

from engine.core.cards import bold
from engine.core.fighters import View
from engine.kit.tracker import folded
from engine.render.messages import single
from engine.services.ui import status
from engine.systems.mutant import initiative
from engine.systems.mutant.events import score
from engine.systems.sr4 import contests
from engine.systems.sr4.state import Contest
from tests.arena import Arena

STOCK = {
    "sr2": ("Street Samurai", "Guard"),
    "sr4": ("Street Samurai", "Guard"),
    "genesys": ("Soldier", "Enforcer"),
    "mutant": ("Operative", "Guard"),
}
PLAYERS = {"ann": "Razor", "bob": "Tank", "cy": "Wisp", "gm": "Doc"}
GM = View(gm=True)
every_game = pytest.mark.parametrize("system", STOCK)


def four_on_four(system, *, rolled=True):
    t, (hero, foe) = Arena(seed=1), STOCK[system]
    t(f"gm: /init start system:{system}")
    for user, name in PLAYERS.items():
        t(f'{user}: /init join character:{name} stats:"{hero}"')
    for name in ("Ash", "Birch", "Cedar", "Elm"):
        t(f"gm: /init add name:{name} stats:{foe}")
    if rolled:
        t("gm: /init roll")
    return t


def embed_lines(t, view=None):
    [embed] = single(status.tracker(t.fight, view or t.fight.view())).embeds
    fields = (text for field in embed.fields for text in (field.name, field.value))
    whole = "\n".join((embed.title, embed.description, *fields, embed.footer.text))
    return whole.replace("**", "").splitlines()


def row(t, name):
    [found] = (line for line in embed_lines(t) if f"{name} 🟩" in line)
    return found[found.index(name) :]


def status_lines(t, name, view=GM):
    card = status.status_of(t.fight, t.fighter(name), view, alone=False)
    return [card.title, *card.lines]


def hurt(t, name, amount):
    place = " location:chest" if t.fight.system == "mutant" else ""
    t(f"gm: /damage target:{name} amount:{amount}{place}")


@pytest.mark.parametrize(
    ("system", "count"), [("sr2", 12), ("sr4", 11), ("genesys", 15), ("mutant", 11)]
)
def test_the_unhurt_take_one_short_line_each(system, count):
    lines = embed_lines(four_on_four(system))
    assert (len(lines), sum("🟩 unhurt" in line for line in lines)) == (count, 8)
    assert max(map(len, lines)) <= 39


@every_game
def test_it_keeps_to_twenty_lines_from_the_muster_to_the_second_round(system):
    t = four_on_four(system, rolled=False)
    counts = [len(embed_lines(t))]
    t("gm: /init roll")
    spend = {"sr2": "pool value:1", "sr4": "edge value:1"}.get(system)
    for name in PLAYERS.values() if spend else ():
        t(f"gm: /init set who:{name} field:{spend}")
    while t.state["round"] < 2:
        counts.append(len(embed_lines(t)))
        t("gm: /pass")
    assert max(counts) <= 20


def test_an_unhurt_player_is_shown_only_what_they_have_drawn_on():
    t = four_on_four("sr2")
    t("gm: /init set who:Tank field:pool value:2")
    t("gm: /init set who:Tank field:ammo value:13")
    assert embed_lines(t)[-3:-1] == ["Left to spend", "Tank: Pool 2/7 · ammo 13/15"]


@pytest.mark.parametrize(
    ("system", "word", "boxes"),
    [
        ("sr2", "🟧 hurt", "🟥🟥🟥⬜⬜ ⬜⬜⬜⬜⬜ Physical 3"),
        ("sr4", "🟧 hurt", "🟥🟥🟥 ⬜⬜⬜ ⬜⬜⬜ ⬜⬜ P 3/11"),
        ("genesys", "🟨 lightly hurt", "⬜ Wounds 3/13"),
        ("mutant", "🟨 lightly hurt", "🟨 `Chest     BP  4/7  AV 3`"),
    ],
)
def test_a_hurt_player_gets_the_boxes_that_are_marked(system, word, boxes):
    t = four_on_four(system)
    hurt(t, "Razor", 3)
    card = status.tracker(t.fight, t.fight.view())
    [section] = card.sections
    assert (section.title, section.lines[0].endswith(boxes)) == ("Razor", True)
    assert [line for line in section.lines[1:] if "⬜" in line or "BP" in line] == []
    assert f"Razor {word}" in t.tracker


@pytest.mark.parametrize(
    ("system", "numbers"),
    [
        ("sr2", "↳ Physical 2"),
        ("sr4", "↳ Physical 2/10"),
        ("genesys", "↳ Wounds 2/"),
        ("mutant", "↳ chest 5"),
    ],
)
def test_a_foes_numbers_are_for_the_gm_and_its_mark_tells_only_the_word(system, numbers):
    t = four_on_four(system)
    hurt(t, "Ash", 1)
    after_one = embed_lines(t)
    hurt(t, "Ash", 1)
    assert any(line.startswith(numbers) for line in embed_lines(t, GM))
    assert embed_lines(t) == after_one
    assert "Ash 🟨 lightly hurt" in t.tracker
    assert status_lines(t, "Ash", t.fight.view()) == ["Ash is lightly hurt 🟨"]


@every_game
def test_the_fallen_go_to_the_end(system):
    t = four_on_four(system)
    hurt(t, "Ash", 60)
    lines = embed_lines(t)
    fallen = "Ash 💤 unconscious" if system == "genesys" else "Ash 💀 dead"
    assert lines[lines.index("Down") + 1] == fallen


@pytest.mark.parametrize(
    ("system", "field", "tag"),
    [
        ("sr2", "prone", "prone"),
        ("sr4", "prone", "prone"),
        ("sr4", "cover", "in cover"),
        ("genesys", "prone", "prone"),
        ("genesys", "cover", "in cover"),
    ],
)
@pytest.mark.parametrize("name", ["Razor", "Ash"])
def test_a_line_says_how_the_fighter_stands(system, field, tag, name):
    t = four_on_four(system)
    assert tag not in row(t, name)
    t(f"gm: /init set who:{name} field:{field} value:true")
    assert row(t, name).startswith(f"{name} 🟩 unhurt · {tag}")


def test_the_engaged_are_named_unless_they_are_hidden():
    t = four_on_four("genesys")
    t("gm: /init add name:Zzyzx stats:Enforcer hidden:true")
    t("gm: /attack as:Ash target:Razor range:engaged", "1 " * 6)
    t("gm: /attack as:Zzyzx target:Tank range:engaged", "1 " * 6)
    t("gm: /attack as:Birch target:Razor range:engaged", "1 " * 6)
    public, secret = (
        [line for line in embed_lines(t, view) if "Engaged" in line] for view in (None, GM)
    )
    assert public == ["⚔️ Engaged: Razor, Ash and Birch"]
    assert secret == [*public, "⚔️ Engaged: Tank and Zzyzx"]


def test_orders_that_repeat_are_counted():
    t = four_on_four("mutant")
    t('gm: /declare as:Ash orders:"attack Razor; attack Razor; attack Tank"')
    assert "↳ attack Razor (Heavy pistol) x2; attack Tank (Heavy pistol)" in embed_lines(t, GM)


@every_game
def test_a_step_redraws_only_those_whom_it_changed(system):
    t = four_on_four(system)
    hurt(t, "Razor", 1)
    hurt(t, "Tank", 1)
    before = {s.title: s for s in status.tracker(t.fight, t.fight.view()).sections}
    hurt(t, "Tank", 1)
    after = {s.title: s for s in status.tracker(t.fight, t.fight.view()).sections}
    assert (after["Razor"] is before["Razor"], after["Tank"] == before["Tank"]) == (True, False)


def test_roll_offs_are_cut_as_on_the_initiative_card():
    t = four_on_four("mutant", rolled=False)
    t("gm: /init add name:Mook stats:Guard count:20")
    t("gm: /init add name:Zzyzx stats:Guard count:10 hidden:true")
    t("gm: /init roll")
    shown = "\n".join(embed_lines(t, GM))
    for fighter in t.fight.fighters.values():
        assert f"`{score(initiative.shown(t.fight, fighter)):>2}` {fighter.name} " in shown


def test_long_lines_break_between_facts_but_never_inside_markup():
    whole = bold("a" * 30 + " · " + "b" * 30)
    assert folded(["Pool 7/7 · Karma 1 · Ares Predator SA 15/15", "", whole]) == (
        "Pool 7/7 · Karma 1",
        "Ares Predator SA 15/15",
        whole,
    )


@pytest.mark.parametrize("system", ["sr2", "sr4", "genesys"])
def test_status_has_both_tracks_of_the_unhurt(system):
    title, *lines = status_lines(four_on_four(system), "Razor")
    assert (title, sum("⬜" in line for line in lines)) == ("Razor is unhurt 🟩", 2)


def test_status_draws_the_body():
    t = four_on_four("mutant")
    for amount, place in ((6, "left arm"), (3, "chest"), (6, "right leg")):
        t(f'gm: /damage target:Razor amount:{amount} location:"{place}"')
    assert [line.replace("▪️", "..") for line in status_lines(t, "Razor")[:10]] == [
        "Razor is badly hurt 🟥",
        "....🟩.... `Head       3/3  AV 4`",
        "🟥🟥🟨🟩🟩 `Chest      4/7  AV 3`",
        "🟥..🟨..🟩 `Left arm   0/6  AV 0`",
        "🟥..🟩..🟩 `Right arm  6/6  AV 0`",
        "....🟩.... `Stomach    6/6  AV 3`",
        "..🟩..🟥.. `Left leg   7/7  AV 0`",
        "..🟩..🟥.. `Right leg  1/7  AV 0`",
        "🟥 Left arm: useless",
        "🟥 Right leg: ½ speed",
    ]


class TestTheRoad:
    @pytest.fixture
    def road(self):
        t = four_on_four("sr4")
        t("gm: /init add name:Car")
        t("gm: /init add name:Zzyzx stats:Guard hidden:true")
        t("gm: /init set who:Razor field:driving value:Car")
        for name in ("Tank", "Wisp", "Doc", "Zzyzx"):
            t(f"gm: /init set who:{name} field:riding value:Car")
        for name in ("Razor", "Doc"):
            t(f"gm: /init set who:{name} field:belted value:true")
        return t

    def test_a_vehicle_lists_those_seen_aboard(self, road):
        assert embed_lines(road)[-5:-1] == [
            "🚗 Car 🟩 intact · ally · 4 aboard",
            "↳ Razor drives, belted",
            "↳ belted: Doc",
            "↳ unbelted: Tank · Wisp",
        ]
        assert "🚗 Aboard Car, unbelted" in status_lines(road, "Tank")

    def test_a_hidden_vehicle_is_not_given_away_by_its_riders(self, road):
        road("gm: /init set who:Car field:hidden value:true")
        seen = road.tracker + "".join(status_lines(road, "Razor", road.fight.view(2)))
        assert [word for word in ("Car", "belted", "aboard", "drives") if word in seen] == []

    def test_a_ram_ends_with_who_is_belted(self, road):
        road("gm: /contest start kind:ram who:Ash against:Razor threshold:1")
        assert "🏁 Ram\nfended off `·●·` crash\nAsh and Razor are level" in road.tracker
        said = road("gm: /contest roll as:Ash mods:+4", "5 " * 3 + "2 " * 8).public
        assert "fended off `·|●` crash\nAsh beats Razor by 3 (1 needed)" in said
        assert "↳ belted: Doc\n↳ unbelted: Tank · Wisp\nThe belted take Stun" in said

    @pytest.mark.parametrize(
        ("kind", "threshold", "hits", "lines"),
        [
            ("foot chase", 6, (2, 2), ("caught `······●······` away", "Razor and Ash are level")),
            (
                "foot chase",
                6,
                (5, 1),
                ("caught `······|···●··` away", "Razor leads Ash by 4 of 6"),
            ),
            (
                "vehicle chase",
                6,
                (1, 9),
                ("caught `●·····|······` away", "Ash beats Razor by 8 (6 needed)"),
            ),
            (
                "foot chase",
                40,
                (39, 0),
                ("caught `······|····●·` away", "Razor leads Ash by 39 of 40"),
            ),
            ("race", 6, (8, 2), ("`······●` Razor 8 (6 needed)", "`··●···|` Ash 2 of 6")),
            ("run", 3, (0,), ("`●··|` Razor 0 of 3",)),
            ("grapple", None, (3, 1), ("Razor holds Ash by 2",)),
        ],
    )
    def test_a_track_shows_the_lead(self, road, kind, threshold, hits, lines):
        sides = (road.fighter("Razor").id, road.fighter("Ash").id)[: len(hits)]
        contest = Contest(what=kind, sides=sides, standing=(), threshold=threshold, hits=hits)
        assert contests.picture(road.fight, contest, road.fight.view()) == lines
