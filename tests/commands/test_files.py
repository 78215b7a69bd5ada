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


async def test_each_opening_of_a_form_has_a_new_id(server):
    await server("gm: /campaign create name:Seattle system:sr2")
    ann = server.member("ann")
    forms = [await ann.slash(server.channel, "character import") for _ in range(2)]
    assert forms[0].modal["custom_id"] != forms[1].modal["custom_id"]


async def test_a_campaign_is_exported_deleted_and_restored(duel, tmp_path):
    await duel("gm: /damage target:Razor amount:3\ngm: /init end\ngm: /campaign export")
    history = duel.channel.history(viewer=duel.member("gm"))
    [file] = [a for m in history for a in m.attachments if a.filename.endswith("jsonl")]
    (tmp_path / file.filename).write_bytes(await file.read())
    await duel("gm: /campaign delete\ngm: click Delete for good")
    assert "Razor" in (await duel(f"gm: /campaign import file:{tmp_path / file.filename}")).private
    assert "is restored" in (await duel("gm: click Save")).public
    assert "Physical 3" in (await duel("ann: /status")).private
