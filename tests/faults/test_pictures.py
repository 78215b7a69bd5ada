"""A recap's picture on its way to Discord."""

from benchmarks.standin.process import until


async def test_a_recap_arrives_with_its_picture(live):
    channel = await live.fight()
    await live.hurt(channel)
    asked = await live.say(channel, "log recap")
    [attachment] = asked.first_answer["data"]["attachments"]
    assert "Razor: lightly hurt at the end." in attachment["description"]
    ended = await live.say(channel, "init end")
    await until(lambda: "Recap" in ended.public)
    embeds = (embed for message in ended.messages for embed in message["embeds"])
    assert [each["image"]["url"] for each in embeds if "image" in each] == [
        "attachment://health-2.png"
    ]
