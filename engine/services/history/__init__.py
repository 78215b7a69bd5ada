"""The log: reading, searching, recaps and exports."""
