"""A stand-in for Discord on 127.0.0.1, for what simcord cannot do: load, limits and crashes."""
