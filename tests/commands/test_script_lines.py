"""The script lines that use menus and private threads."""


async def test_pick_chooses_in_the_newest_menu_that_has_the_option(duel):
    await duel("ann: click Attack")
    assert "TN 6" in (await duel("ann: pick long")).private
    missing = await duel("bob: pick long")
    assert (missing.ok, "no menu" in missing.private) == (False, True)


async def test_pick_ticks_and_unticks_in_a_list(duel):
    await duel("ann: click Attack\nann: pick partial cover")
    assert "TN 10" in (await duel("ann: pick target running")).private
    assert "TN 6" in (await duel("ann: pick partial cover")).private


async def test_a_thread_has_its_own_fight_and_only_its_members(duel):
    assert (await duel("thread: Alley gm ann\ngm: /init start system:sr4")).ok
    assert (await duel.state(duel.simulator.here))["system"] == "sr4"
    outsider = await duel("bob: click Join")
    assert (outsider.ok, outsider.private) == (False, "bob is not in the thread Alley.")
    assert (await duel("thread: Alley bob\nbob: click Join")).ok
    assert (await duel("thread:\nann: click Pass")).ok
    assert (await duel.state())["current"] == "Tank"
