"""A result that no longer holds says so on its own message."""

from bot import marks

SHOT = "dice: 4 1 1 1 1 2  1 1 1 1 2\nann: /attack target:Tank"


def first_shot(server):
    titled = (m for m in server.channel.history() if m.embeds and m.embeds[0].title)
    return next(m for m in titled if m.embeds[0].title.startswith("Razor shoots"))


async def test_an_undone_result_is_marked_and_loses_its_buttons(duel):
    await duel(SHOT)
    assert "Razor shoots Tank" in (await duel("gm: /undo")).public
    assert (first_shot(duel).content, first_shot(duel).components) == (marks.UNDONE, [])


async def test_a_rerolled_result_is_marked_until_the_reroll_is_undone(duel):
    await duel(f"{SHOT}\nann: /spend what:reroll")
    assert first_shot(duel).content == marks.REROLLED
    await duel("gm: /undo")
    assert (first_shot(duel).content, bool(first_shot(duel).components)) == ("", True)


async def test_a_fixed_result_is_marked(duel):
    await duel(SHOT)
    gm = duel.member("gm")
    await gm.click(first_shot(duel), label="More…")
    form = await gm.click(duel.channel.history(viewer=gm)[-1], label="Fix")
    await duel.watch(gm.submit_modal(form, {"other": "+1"}))
    assert first_shot(duel).content == marks.FIXED


async def test_an_undo_names_the_turns_that_followed_by_themselves(duel):
    await duel("gm: /campaign rules rule:npc_turns value:auto\nann: /pass")
    told = (await duel("gm: /undo")).public
    assert ("1 step undone" in told, "↩️ Tank shoots Razor" in told) == (True, True)
