"""The recap's health chart: its data, its secrets, its picture and its alt text."""

import subprocess
import sys
from io import BytesIO

import pytest
from PIL import Image
from pydantic import ValidationError

from engine.core.cards import Card
from engine.core.charts import Chart, ChartRow
from engine.core.fighters import View, Who
from engine.core.trace import Mark, Trace
from engine.render import chart_picture, lettering
from engine.render.charts import alt_text
from engine.render.messages import messages
from engine.services.history import recap
from tests.discord_limits import check_message, units


def chart(t, who="ann"):
    return t.ask(who, "recap").reply.private[0].chart


def points(t, who="ann"):
    return {row.name: row.points for row in chart(t, who).rows}


def row(name="Razor", npc=False, points=((0, 100), (30, 50))):
    return ChartRow(name=name, npc=npc, health="hurt", points=points)


def laid_out(*rows):
    [message] = messages([Card(title="Recap", chart=Chart(rows=rows))])
    check_message(message)
    return message


def test_a_fight_ends_with_a_picture_and_its_alt_text(t):
    t.duel()("gm: /damage target:Razor amount:3")
    t("gm: /damage target:Tank amount:10")
    [message] = messages(t("gm: /init end").reply.public)
    [picture] = message.attachments()
    [embed] = [each for each in message.embeds if each.image.url]
    assert (embed.title, embed.image.url) == (
        "Recap: The fight",
        f"attachment://{picture.filename}",
    )
    assert picture.description == (
        "Chart of health over the fight. Razor: hurt at the end. Tank: dying at the end."
    )
    t.restart()
    assert points(t) == {"Razor": ((0, 100), (20, 70)), "Tank": ((0, 100), (40, 0))}


def test_there_is_no_chart_while_nobody_is_hurt(t):
    assert chart(t.duel()) is None
    assert "chart" not in Card(title="Stored as before").model_dump_json()


def test_a_player_gets_an_npcs_word_and_a_gm_its_number(t):
    t.duel()("gm: /damage target:Tank amount:4")
    assert (points(t)["Tank"][-1], points(t, "gm")["Tank"][-1]) == ((30, 50), (30, 60))


def test_secret_steps_leave_a_players_chart_as_it_was(t):
    t.duel()("gm: /damage target:Tank amount:3")
    before = chart(t)
    t("gm: /init add name:Lurker stats:Guard hidden:true count:12")
    t("gm: /damage target:'Lurker 1' amount:10")
    t("gm: /damage target:Tank amount:1")
    t("gm: /log note text:trapdoor private:true")
    assert chart(t) == before
    assert (len(chart(t, "gm").rows), chart(t, "gm").more) == (10, 4)
    t("gm: /damage target:Razor amount:1")
    before = chart(t)
    t("gm: /campaign rules rule:open_table value:on")
    assert chart(t) == before
    assert [card.chart for card in t("gm: /init end").reply.public if card.chart] == [before]


def test_a_latecomer_starts_late_and_one_who_rejoins_has_one_row(t):
    t.duel()("gm: /damage target:Razor amount:1")
    t("bob: /init join character:Late stats:Guard")
    t("gm: /init remove who:Razor")
    t("ann: /init join character:Razor")
    t("gm: /damage target:Razor amount:2")
    assert points(t) == {
        "Razor": ((0, 100), (20, 90), (40, 70)),
        "Late": ((20, 100),),
        "Tank": ((0, 100),),
    }
    assert "Late: joined late, unhurt at the end." in alt_text(chart(t))


def test_a_long_fight_of_200_keeps_the_players_and_the_worst_hurt():
    def step(n, left):
        who = Who(id=n, name=f"F{n}", owner=7 if n == 199 else None)
        mark = Mark(who=who, health="hurt", status="up", vigour=left, taken=1, fell=False, dealt=())
        return Trace(marks=(mark,))

    traces = [step(n, 1 - n * (turn % 7) / 1200) for turn in range(70) for n in range(200)]
    drawn = recap.card("Siege", traces, View(gm=True)).chart
    assert [each.name for each in drawn.rows] == ["F199", *(f"F{n}" for n in range(190, 199))]
    assert drawn.more == 190
    assert len(drawn.model_dump_json()) < 6000
    assert Image.open(BytesIO(chart_picture.png(drawn))).size == (530, 688)


def test_height_is_health_and_an_npc_is_striped():
    data = laid_out(row(), row("Guard", npc=True)).files[0].data
    image = Image.open(BytesIO(data)).convert("L")

    def shades(x, y):
        return len({image.getpixel((x + step, y)) for step in range(40)})

    full, lost, left = (image.getpixel(at) for at in ((250, 55), (500, 55), (500, 85)))
    assert full == left > lost + 100
    assert (shades(250, 55), shades(250, 55 + 60)) == (1, 2)


@pytest.mark.parametrize(
    "name",
    ["雷神", "محمد", "दुर्गा", "Борис", "🐉" * 80, "W" * 80, "e" + "\u0301" * 29, "\x00\n", ""],
)
def test_any_name_can_be_charted(name):
    message = laid_out(*[row(name)] * 10)
    assert Image.open(BytesIO(message.files[0].data)).format == "PNG"
    assert units(message.files[0].description) <= 1024


def test_a_name_that_cannot_be_drawn_is_given_in_text():
    [key] = laid_out(row(), row("*محمد*")).embeds[0].fields
    assert (key.name, key.value) == ("In the chart", r"\#2 is \*محمد\*")
    assert lettering.can_spell("Razor 2")


def test_a_recap_is_shown_even_if_its_picture_fails(monkeypatch, caplog):
    monkeypatch.setattr(chart_picture, "png", lambda _: 1 / 0)
    message = laid_out(row())
    assert (message.embeds[0].title, message.embeds[0].image.url, message.files) == (
        "Recap",
        None,
        [],
    )
    assert "could not be drawn" in caplog.text


@pytest.mark.parametrize("points", [(), ((60, 5),), ((0, 10**9),), ((0, 1),) * 61])
def test_a_stored_chart_cannot_be_out_of_bounds(points):
    with pytest.raises(ValidationError):
        row(points=points)


def test_starting_the_bot_loads_neither_pillow_nor_jinja():
    code = "import sys, bot.cli, bot.run; print({'PIL', 'jinja2'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
