"""What the engine may ask about the server that a command came from."""

from collections.abc import Mapping, Sequence


class Server:
    """Answers for one member. This one knows nothing; the bot's own asks Discord."""

    async def may_read(self, places: Sequence[int]) -> Mapping[int, bool]:
        """Tell which of these channels and threads the member can read.

        A place is left out if that cannot be known. The places that matter most come first.
        """
        return {}

    def name_of(self, mentioned: int) -> str | None:
        """Return the name of a user, role or channel that the member mentioned."""
        return None
