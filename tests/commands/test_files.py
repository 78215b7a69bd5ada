"""Attachments and forms, through the real cogs."""

BLOCK = "Razor\nBody 5, Quickness 4, Firearms 6, Ares Predator"


def attachments(server, who):
    history = server.channel.history(viewer=server.member(who))
    return [attachment.filename for message in history for attachment in message.attachments]


async def test_a_file_is_imported_edited_in_a_form_and_exported_privately(server):
    await server("gm: /campaign create name:Seattle system:sr2")
    ann, file = server.member("ann"), ("razor.txt", BLOCK.encode("utf-16"))
    await server.watch(ann.slash(server.channel, "character import", file=file))
    assert "Razor is ready" in (await server("ann: click Save")).public
    form = await ann.slash(server.channel, "character edit")
    await server.watch(ann.submit_modal(form, {"stats": "body 9"}))
    assert "changed sheet" in (await server("ann: click Save")).public
    assert "Bod 9" in (await server("ann: /character show")).private
    await server("ann: /character export\nann: /log export")
    assert attachments(server, "ann") == ["razor.txt", "seattle.html"]
    assert attachments(server, "gm") == []


async def test_a_block_of_several_lines_is_pasted_into_a_form(server):
    await server("gm: /campaign create name:Seattle system:sr2")
    form = await server.member("ann").slash(server.channel, "character import")
    shown = await server.watch(server.member("ann").submit_modal(form, {"text": BLOCK}))
    assert ("Understood" in shown.private, shown.public) == (True, "")
    refused = await server("ann: /character import text:hello")
    assert (refused.ok, refused.public) == (False, "")
    assert "is deleted" in (await server("gm: /campaign delete\ngm: click Delete for good")).private


async def test_a_script_attaches_a_file_by_its_path(server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my razor.txt").write_text(BLOCK)
    await server("gm: /campaign create name:Seattle system:sr2")
    assert "Understood" in (await server("ann: /character import file:'my razor.txt'")).private
    missing = await server("ann: /character import file:gone.txt")
    assert (missing.ok, "gone.txt" in missing.private) == (False, True)
