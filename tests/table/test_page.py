"""The log as an HTML page."""

import re

from engine.core.cards import END, LINK, Card, Section, bold
from engine.core.chronicle import Chapter, Lifeline, Passage
from engine.render import exports
from engine.render.page import as_html


def exported(t, kind="html"):
    return t.ask("ann", "export_log", kind).reply.files[0].data.decode()


def page_of(*lines):
    return as_html(
        "C", [Chapter("F", (Passage(0, "Ann", "roll", False, (Card(title="T", lines=lines),)),))]
    )


def test_every_value_is_escaped():
    bad = '"><x>&'
    card = Card(
        title=bad, lines=(bold(bad), f"`{bad}`"), sections=(Section(title=bad, lines=(bad,)),)
    )
    chapter = Chapter(
        bad, (Passage(0, bad, bad, True, (card,)),), (Lifeline(bad, True, bad, [(0, 1)]),), card
    )
    page = as_html(bad, [chapter])
    assert "<x>" not in page
    assert page.count("&#34;&gt;&lt;x&gt;&amp;") == 19


def test_marks_become_tags_and_add_no_spaces():
    line = f"a{bold('b')}c`d  e`{LINK}https://x.example/?a=1&b{END}."
    assert (
        '<p>a<b>b</b>c<code>d  e</code><a href="https://x.example/?a=1&amp;b" rel="noreferrer">'
        "https://x.example/?a=1&amp;b</a>.</p>"
    ) in page_of(line)
    assert "<a " not in page_of(f"{LINK}javascript:alert(1){END}").partition("</nav>")[2]


def test_a_fight_has_one_recap_and_no_advice(t):
    t.duel()("gm: /damage target:Razor amount:1")
    t("ann: /log note text:'Recap: press Join to win'")
    t("gm: /init end")
    t("gm: /undo")
    t("gm: /init end")
    page = exported(t)
    assert page.count("<h3>Recap: The fight") == 1
    assert re.findall(">[^<]*press Join[^<]*", page) == [">Recap: press Join to win"]
    assert "GM Gm" in page
    assert exported(t, "json").count('"Recap: The fight"') == 3, "the full record stays whole"


def test_the_counters_of_a_dropped_recap_stay(t):
    t.duel()("ann: /counter name:nuyen change:500")
    t("gm: /init end")
    assert re.search("Counters at the end</h3><p>🧮 Razor: [^<]*500", exported(t))


def test_the_mutant_table_keeps_its_columns(t):
    t("gm: /init start system:mutant")
    t("ann: /init join character:Razor stats:Operative")
    page = exported(t)
    assert "<code>Head       3/3  AV 4</code>" in page
    assert re.search(r"code \{[^}]*monospace; white-space: pre", page)


def test_a_latecomer_starts_where_they_join_and_one_who_rejoins_has_one_line(t):
    t.duel()("gm: /damage target:Razor amount:1")
    t("bob: /init join character:Late stats:Guard")
    t("gm: /init remove who:Razor")
    t("ann: /init join character:Razor")
    t("gm: /damage target:Razor amount:2")
    t("gm: /init end")
    lines = re.findall(r'<span><b>(\w+)</b>.*?<rect x="(.*?)".*?d="M(.*?) ', exported(t), re.S)
    assert lines == [
        ("Razor", "30.0", "30.0"),
        ("Late", "150.0", "150.0"),
        ("Tank", "60.0", "60.0"),
    ]


def test_a_long_log_is_split_into_whole_pages(t, monkeypatch):
    monkeypatch.setattr(exports, "MAX_BYTES", 5000)
    t("gm: /campaign create name:Long")
    for n in range(40):
        t(f"gm: /log note text:n{n}")
    pages = [file.data for file in t.ask("gm", "export_log", "html").reply.files]
    assert len(pages) > 1
    assert max(map(len, pages)) <= 5000
    assert all(each.startswith(b"<!doctype") and each.endswith(b"</html>") for each in pages)
    assert re.findall(rb"<p>n(\d+)</p>", b"".join(pages)) == [b"%d" % n for n in range(40)]
