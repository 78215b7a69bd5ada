"""Notes: their mentions, their length, and deleting them."""

import pytest

from engine.core.commands import Note
from engine.core.errors import RuleError
from engine.render.messages import messages
from tests.table.test_campaigns import DELETE, stored
from tests.table.test_log import FORMATS, exported


def on_screen(said):
    """The text as it is sent to Discord, after every limit."""
    laid = messages((*said.reply.public, *said.reply.private))
    embeds = [embed for message in laid for embed in message.embeds]
    return "\n".join(
        text for e in embeds for text in (e.description or "", *(f.value for f in e.fields))
    )


@pytest.mark.parametrize("gap", [" ", "\n", "_*_ "])
def test_a_long_note_is_shown_with_the_words_that_were_found(t, gap):
    t("gm: /campaign create name:C")
    words = [f"w{n}" for n in range(400)]
    posted = t.run("ann", Note(text=gap.join([*words[:200], "Zoë", *words[200:]])))
    assert "Zoë" in on_screen(posted)
    assert "Zoë" in on_screen(t.ask("bob", "search", "zoe"))


def test_a_long_note_is_whole_in_the_log(t):
    t("gm: /campaign create name:C")
    words = [f"w{n}" for n in range(700)]
    t.run("ann", Note(text=" ".join(words)))
    assert set(words) <= set(on_screen(t.ask("bob", "log")).split())


def test_mentions_and_links_are_names_and_links(t):
    t.duel()
    text = "<@2> owes <@!77> in <#55>, <t:86400:R> <:axe:123> https://example.org/a_b?c=1&d=2."
    shown = on_screen(t.run("gm", Note(text=text)))
    assert shown == "@Ann owes <@77> in <#55>, <t:86400:f> :axe: <https://example.org/a_b?c=1&d=2>."
    assert shown in on_screen(t.ask("bob", "search", "ann owes"))
    for kind in FORMATS:
        words = exported(t, "bob", kind).replace("\\", "")
        assert "@Ann owes @someone in #a channel, 1970-01-02 00:00 UTC :axe: " in words
    assert '<a href="https://example.org/a_b?c=1&amp;d=2"' in exported(t, "bob", "html")


def test_a_link_cannot_hide_behind_other_words(t):
    t.duel()
    shown = on_screen(t.run("ann", Note(text='[safe]( https://a.example/x"onclick=y )')))
    assert shown == '\\[safe\\]( <https://a.example/x>"onclick=y )'
    assert 'href="https://a.example/x" ' in exported(t, "gm", "html")


@pytest.mark.parametrize("who", ["ann", "gm"])
@pytest.mark.parametrize("private", [False, True])
def test_the_author_or_a_gm_deletes_a_note_for_good(t, who, private):
    t.duel().run("ann", Note(text="xylophone", private=private))
    t("ann: /log note text:bassoon")
    asking = t.ask(who, "ask_to_delete_note", "xylo")
    with pytest.raises(RuleError, match="author or a GM"):
        t.tap("bob", asking, DELETE)
    t.tap(who, asking, DELETE)
    assert b"ylophone" not in stored(t)
    assert "bassoon" in t.ask(who, "log").private
    with pytest.raises(RuleError, match="deleted already"):
        t.tap(who, asking, DELETE)
    assert "1 step undone" in t("gm: /undo").public


def test_the_log_offers_to_delete_only_the_readers_own_notes(t):
    t.duel()("ann: /log note text:oboe")
    t("bob: /log note text:flute")
    labels = {
        who: [option.label for menu in t.ask(who, "log").menus for option in menu.options]
        for who in ("gm", "ann", "cy")
    }
    assert labels == {"gm": ["flute", "oboe"], "ann": ["oboe"], "cy": []}
    assert "Delete the note by Ann?" in t.tap("ann", t.ask("ann", "log"), "oboe").private
    assert len(t.ask("gm", "ask_to_delete_note").offered) == 2
    with pytest.raises(RuleError, match="No note of yours"):
        t.ask("ann", "ask_to_delete_note", "flute")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("see https://a.example/b_(c).", "see <https://a.example/b_(c)>."),
        ("(https://a.example/x_y)", "(<https://a.example/x_y>)"),
        ("[map](https://a.example/m)", "\\[map\\](<https://a.example/m>)"),
    ],
)
def test_brackets_in_and_around_a_link(t, text, shown):
    assert on_screen(t.run("ann", Note(text=text))) == shown
