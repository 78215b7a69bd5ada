"""Why the bot could not reach Discord, in words for its host."""

import aiohttp
import discord

from bot.delivery import NOT_DELIVERED
from bot.settings import SettingsError

__all__ = ["CUT_OFF", "GET_A_TOKEN", "check_token", "explain"]

CUT_OFF = (discord.LoginFailure, discord.ConnectionClosed, discord.GatewayNotFound, *NOT_DELIVERED)
_TOKEN_REJECTED = 4004

GET_A_TOKEN = """
To get a token:
  1. Open https://discord.com/developers/applications and press New Application.
  2. On its Bot page, press Reset Token and copy the token.
  3. In this folder, make a file named .env with the line
       DISCORD_TOKEN=the-token-you-copied

To try Firefight without Discord, run `firefight play` (or `make play`)."""

_NO_CERTIFICATES = (
    "The network works, but Python does not trust Discord's certificate. On macOS, python.org's "
    "Python comes without root certificates: open its folder in Applications, and double-click "
    "Install Certificates.command. On Linux, install the package ca-certificates. Otherwise, "
    "check the computer's date."
)


def check_token(token: str) -> None:
    """Refuse what cannot be a token, without asking Discord."""
    if not token:
        raise SettingsError(f"DISCORD_TOKEN is not set.\n{GET_A_TOKEN}")
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise SettingsError(f"DISCORD_TOKEN holds characters that no token has.\n{GET_A_TOKEN}")


def explain(error: Exception) -> str:
    closed = error.code if isinstance(error, discord.ConnectionClosed) else None
    if isinstance(error, discord.LoginFailure) or closed == _TOKEN_REJECTED:
        return (
            "Discord did not accept DISCORD_TOKEN. It must be the bot's token, not the "
            f"application's id or secret, and each reset ends the old one.\n{GET_A_TOKEN}"
        )
    if isinstance(error, discord.ConnectionClosed):
        return f"Discord closed the connection: {error}"
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return _NO_CERTIFICATES
    return f"Cannot reach Discord: {error}. Check the network."
