"""A recap's picture in a script."""


async def test_a_script_prints_a_pictures_alt_text(duel):
    await duel("gm: /damage target:Razor amount:1")
    words = "[Picture: Chart of health over the fight. Razor: lightly hurt at the end. Tank: unhurt"
    assert words in (await duel("ann: /log recap")).private
    assert words in (await duel("gm: /init end")).public
