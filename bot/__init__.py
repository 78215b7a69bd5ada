"""The process: command line, settings, the Discord client and offline play."""
