"""The permissions that the bot needs, and the link that asks for them."""

from functools import lru_cache

import discord

from engine.core.text import listing

NEEDED = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "pin_messages": "Pin Messages",
}
_ONLY_FOR_PINS = {NEEDED["pin_messages"], NEEDED["read_message_history"]}


def invite_link(application: int) -> str:
    permissions = discord.Permissions(**dict.fromkeys(NEEDED, True))
    return discord.utils.oauth_url(application, permissions=permissions)


def missing(interaction: discord.Interaction) -> list[str]:
    """What the tracker needs in this channel and does not have."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    return list(_missing(interaction.app_permissions.value, in_thread, in_voice_chat(interaction)))


@lru_cache(maxsize=256)
def _missing(bits: int, in_thread: bool, in_voice: bool) -> tuple[str, ...]:
    unused = ("attach_files", "send_messages" if in_thread else "send_messages_in_threads")
    granted = discord.Permissions(bits)
    needed = NEEDED | {"connect": "Connect"} if in_voice else NEEDED
    return tuple(
        name for flag, name in needed.items() if flag not in unused and not getattr(granted, flag)
    )


def in_voice_chat(interaction: discord.Interaction) -> bool:
    kind = interaction.channel.type if interaction.channel else None
    return kind in (discord.ChannelType.voice, discord.ChannelType.stage_voice)


def can_post(interaction: discord.Interaction) -> bool:
    """Asked first, because too many refused requests get the host's address banned."""
    return _ONLY_FOR_PINS.issuperset(missing(interaction))


def warning(interaction: discord.Interaction, *, posted: bool) -> str:
    lacking = listing(missing(interaction)) or "access (to a private thread, mention it once)"
    return (
        f"The bot lacks {lacking} here, so the tracker cannot be {'pinned' if posted else 'posted'}"
        ". Play goes on. A server manager can grant that; then use `/init show`."
    )


def no_pin(interaction: discord.Interaction, *, full: bool) -> str:
    """Explain why Discord refused to pin the tracker."""
    if in_voice_chat(interaction):
        why = "A voice channel's chat has no pins"
    elif missing(interaction):
        return warning(interaction, posted=True)
    else:
        why = "This channel has all the pins that Discord allows" if full else "Discord refused"
    return f"{why}, so the tracker is not pinned. Play goes on, and `/init show` fetches it."
