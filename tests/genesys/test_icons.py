"""The dice as pictures: what is drawn, where it is shown, and where Unicode stays."""

import json
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from engine.core.cards import ICON, Card, Section, icon
from engine.render import emojis
from engine.render.icons import png
from engine.render.messages import messages, single
from engine.systems.genesys.dice import FACES
from engine.systems.genesys.icons import icons
from engine.systems.genesys.working import face_text
from tests.discord_limits import check_message
from tests.harness import Table
from tests.table.test_campaign_import import parts, restore

ID = 1234567890123456789
ROLL = ("ann: /roll what:ygp", "12 4 8")


@pytest.fixture
def uploaded():
    emojis.register((each.text, f"<:{each.words}:{ID}>") for each in icons())
    yield
    emojis.register(())


def shown(cards):
    laid = messages(cards)
    for message in laid:
        check_message(message)
    return json.dumps([e.to_dict() for m in laid for e in m.embeds], ensure_ascii=False)


def test_every_face_has_a_picture_that_discord_takes():
    drawn = {each.text: each for each in icons()}
    assert len(drawn) == len({each.name for each in icons()}) == 53
    assert {face_text(die, face) for die in FACES for face in FACES[die]} <= drawn.keys()
    assert max(len(each.name) for each in icons()) <= 32
    image = Image.open(BytesIO(png(drawn["🟨★"])))
    assert image.size == (128, 128)
    corner, body, star = (image.getpixel(at) for at in ((2, 2), (24, 56), (64, 69)))
    assert (corner[3], body, star) == (0, (255, 212, 59, 255), (22, 24, 29, 255))


def test_a_name_changes_only_with_the_picture():
    first = icons()[0]
    assert first.name == icons()[0].name
    assert first._replace(shapes=first.shapes[1:]).name != first.name


def test_a_roll_states_its_pool_once(t):
    t.duel()
    assert t(*ROLL).public.splitlines()[1:3] == [
        "✓ 2 successes · ★ 1 Triumph · ▼ 1 threat",
        "🟨★ 🟩✓✓ 🟪✗▼",
    ]
    assert t(*ROLL).public.count("🟨") == 1


@pytest.mark.usefixtures("uploaded")
def test_a_roll_is_shown_with_emojis(t):
    t.duel()
    text = shown(t(*ROLL).reply.public)
    assert f"<:yellow_triumph:{ID}> <:green_2_success:{ID}> <:purple_failure_threat:{ID}>" in text
    assert f"**<:success:{ID}> 2 successes" in text


@pytest.mark.stored
@pytest.mark.usefixtures("uploaded")
def test_the_log_and_its_exports_keep_the_unicode(t):
    t.duel()(*ROLL)
    pages = (t.ask("ann", "log"), t.ask("ann", "search", "triumph"))
    texts = [shown(page.reply.private) for page in pages]
    for kind in ("html", "markdown", "json"):
        texts.append(t.ask("ann", "export_log", kind).reply.files[0].data.decode())
    for text in texts:
        assert "🟨★ 🟩✓✓ 🟪✗▼" in text
        assert ICON not in text
        assert "<:" not in text


@pytest.mark.stored
def test_a_campaign_with_dice_and_a_chart_can_be_imported(t, tmp_path):
    t.duel()(*ROLL)
    t("gm: /damage target:Thug amount:4")
    t("gm: /damage target:Kara amount:4")
    [chart] = [card.chart for card in t("gm: /init end").reply.public if card.chart]
    with closing(Table(tmp_path / "other.db")) as other:
        assert "is restored" in restore(other, parts(t)).public
        assert "🟨★ 🟩✓✓ 🟪✗▼" in other.ask("ann", "search", "triumph").private
        assert other.ask("ann", "recap").reply.private[0].chart == chart


@pytest.mark.stored
@pytest.mark.usefixtures("uploaded")
def test_users_text_never_becomes_an_emoji(t):
    t.duel()
    text = shown(t(f"ann: /log note text:'🟨★ {icon('✓')} <:x:{ID}>'").reply.public)
    assert "🟨★ ✓ :x:" in text
    assert str(ID) not in text


@pytest.mark.usefixtures("uploaded")
@pytest.mark.parametrize(
    "crowded",
    [
        Card(title="Long", lines=("x" * 4080, icon("✓"))),
        Card(title="Field", sections=(Section(title="Roll", lines=(icon("✓") * 40,)),)),
        Card(title="Many", lines=(icon("✓") * 101,)),
    ],
    ids=lambda card: card.title,
)
def test_near_a_limit_a_card_falls_back_on_unicode(crowded):
    text = shown([crowded])
    assert ("✓" in text, "<:" in text, ICON in text) == (True, False, False)
    check_message(single(crowded))


def test_emojis_do_not_change_how_a_reply_is_divided(request):
    cards = [Card(title="Roll", lines=("x" * 900, icon("🟨✓▲") * 9))] * 14
    before = [len(message.embeds) for message in messages(cards)]
    request.getfixturevalue("uploaded")
    assert [len(message.embeds) for message in messages(cards)] == before == [6, 6, 2]
    assert "<:yellow_success_advantage" in shown(cards)
    assert "🟨✓▲" in shown(cards)
