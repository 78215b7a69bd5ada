"""SQLite, through aiosqlite: one module for each kind of row."""
