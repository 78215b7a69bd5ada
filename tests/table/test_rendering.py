import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.cards import BOLD, USER, Button, Card, Menu, Option, Section
from engine.core.text import clean
from engine.render.markdown import markdown
from engine.render.messages import messages, single
from tests.discord_limits import check_message


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("**x**", r"\*\*x\*\*"),
        ("||a|| ~~b~~ _c_", r"\|\|a\|\| \~\~b\~\~ \_c\_"),
        ("<@1>", r"\<@1>"),
        ("@everyone", "@\u200beveryone"),
        ("[a](http://b)", r"\[a\](http\://b)"),
        ("# big", r"\# big"),
        ("> quote", r"\> quote"),
        ("1. list", r"1\. list"),
        ("`code`", "'code'"),
        (f"{BOLD}x{BOLD}{USER}1", "x1"),
        ("a\u202eb", "ab"),
    ],
)
def test_users_text_stays_text(typed, shown):
    assert markdown(clean(typed)) == shown


def test_sql_in_a_name_is_a_name(t):
    t.duel()("""gm: /init add name:"x'); DROP TABLE log; --" stats:Guard""")
    assert "DROP TABLE log" in t.ask("ann", "log").private


def fits(said):
    for message in (*messages(said.reply.public, said.reply.pings), *messages(said.reply.private)):
        check_message(message)
    return said


@pytest.mark.parametrize("name", ["*" * 79 + "x", "🐉" * 80], ids=["escapes", "emoji"])
def test_a_huge_fight_fits_and_shows_who_is_up(t, name):
    t("gm: /init start system:sr2")
    guns = ", ".join(f"weapon {name[:70]}{n} (9M)" for n in range(20))
    skills = ", ".join(f"{chr(97 + n // 9)}{'q' * (20 + n % 9)} 100" for n in range(45))
    stats = f"firearms 100, combat pool 100, {guns}, {skills}"
    fits(t(f'ann: /init join character:{name[1:]}a stats:"{stats}"'))
    fits(t(f'gm: /init add name:{name} stats:"Guard, body 100" count:139'))
    fits(t(f'gm: /init add name:{name[2:]}g stats:"Guard, firearms 100" count:60 group:true'))
    fits(t("gm: /init roll"))
    fits(t(f'gm: /pass to:"{name} 139"'))
    fits(t(f'gm: /attack as:{name[1:]}a target:"{name} 1" pool:100 mods:+30'))
    fits(t(f"gm: /attack as:{name[2:]}g target:{name[1:]}a times:2"))
    for method, args in (("log", ()), ("status", (f"{name[1:]}a",)), ("show", ())):
        fits(t.ask("gm", method, *args))
    tracker = single(t.wait(t.engine.trackers.get(t.fight.id)).card)
    check_message(tracker)
    assert f"▶️ ` 4` **{markdown(name[:35])}… 139**" in tracker.embeds[0].description
    assert "more" in tracker.embeds[0].description.splitlines()[-1]
    assert "Physical" in tracker.embeds[0].fields[0].value
    fits(t("gm: /init end"))


LINE = st.builds(str.__mul__, st.sampled_from(["a", "*", "🐉", "ab "]), st.integers(1, 2500))
LINES = st.lists(LINE, min_size=1, max_size=8).map(tuple)
SECTIONS = st.lists(st.builds(Section, title=LINE, lines=LINES), max_size=30).map(tuple)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.builds(Card, title=LINE, lines=LINES, sections=SECTIONS, footer=LINE))
def test_any_card_fits(card):
    for message in (single(card), *messages([card, card])):
        check_message(message)


def test_a_long_reply_loses_no_line():
    lines = tuple(f"line {n} " + "x" * 90 for n in range(300))
    shown = [e.description for m in messages([Card(title="T", lines=lines)]) for e in m.embeds]
    assert tuple("\n".join(shown).splitlines()) == lines


def test_a_flood_of_results_is_condensed(t):
    t.duel()("gm: /init add name:Guard count:100 group:true")
    said = t("gm: /damage target:Guard amount:1")
    assert len(messages(said.reply.public)) == 1
    assert said.public.count("takes damage") == 100


def test_no_menu_holds_a_value_twice_and_no_message_an_id():
    options = (Option(label="All", value="a"), Option(label="One", value="a", chosen=True))
    twins = tuple(Button(label=label, verb="pass", ticket=1) for label in ("Pass", "Done"))
    menu = Menu(prompt="Who", verb="dial", ticket=1, options=options)
    [message] = messages([Card(title="Panel", menus=(menu,), buttons=twins)])
    [select], [button] = (row["components"] for row in message.view().to_components())
    assert [(option["value"], option["default"]) for option in select["options"]] == [("a", True)]
    assert button["label"] == "Pass"
