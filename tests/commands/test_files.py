"""Attachments and forms, through the real cogs."""

from tests.sheets.samples import FOLDER, needs_samples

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


async def test_one_form_takes_a_file_and_the_options_that_were_given(server):
    await server("gm: /campaign create name:Seattle system:sr2")
    gm = server.member("gm")
    form = await gm.slash(server.channel, "character import", name="Edge", npc=False)
    given = {"file": ("razor.txt", BLOCK.encode()), "name": "Edge", "npc": ["False"]}
    assert "a player character" in (await server.watch(gm.submit_modal(form, given))).private
    await server("gm: click Save")
    assert "now plays Blade" in (await server("gm: /character edit rename:Blade player:Bob")).public


async def test_the_compendium_is_filled_by_tapping(server):
    await server("gm: /init start system:sr4\ngm: /screen\ngm: click Compendium")
    gm = server.member("gm")

    async def form(label):
        history = server.channel.history(viewer=gm)
        return await gm.click(
            next(m for m in reversed(history) if m.embeds and "'s compendium" in m.embeds[0].title),
            label=label,
        )

    await server.watch(gm.submit_modal(await form("Add"), {"text": "armor Duster (5/3)"}))
    table = ("guns.csv", b"name,damage,class\nBolt,6P,SMG")
    await server.watch(gm.submit_modal(await form("Import"), {"file": table}))
    listed = await server("gm: click Save\ngm: /compendium list")
    assert ("Duster" in listed.private, "Bolt" in listed.private, listed.public) == (True, True, "")
    await server("gm: click Export")
    assert len(attachments(server, "gm")) == 1


@needs_samples
async def test_a_script_imports_adversaries_and_their_list_and_fights_with_them(server):
    fired = await server(
        f"""gm: /campaign create name:Rim system:genesys
        gm: /character import file:{FOLDER}/adversaries/whisper-base.json
        gm: click Save
        gm: /compendium import file:{FOLDER}/refuse/weapon-list.json
        gm: click Save
        gm: /init start system:genesys
        ann: /init join
        gm: /init add name:"Whisper Base Sentries" count:3
        gm: /init roll
        gm: /attack as:Whisper target:Ann"""
    )
    assert "Light blaster pistol" in fired.public
