"""The real process, measured beside a bare bot. Run it with `make bench`."""
