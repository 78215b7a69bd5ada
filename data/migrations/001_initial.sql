-- Columns called `doc` hold versioned JSON. Discord's ids fit SQLite's 64-bit integers.

CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    doc TEXT NOT NULL
);

CREATE TABLE channels (
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    PRIMARY KEY (guild, channel)
) WITHOUT ROWID;

CREATE TABLE encounters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    channel INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    system TEXT NOT NULL,
    open INTEGER NOT NULL,
    counter INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX encounters_by_channel ON encounters (channel, id);
CREATE INDEX encounters_by_campaign ON encounters (campaign, open);
CREATE UNIQUE INDEX one_open_encounter ON encounters (channel) WHERE open;

CREATE TABLE fighters (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    id INTEGER NOT NULL,
    doc TEXT NOT NULL,
    PRIMARY KEY (encounter, id)
);

CREATE TABLE characters (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    game TEXT NOT NULL,
    doc TEXT NOT NULL
);
CREATE INDEX characters_by_campaign ON characters (campaign, game);

CREATE TABLE log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    interaction INTEGER NOT NULL UNIQUE,
    guild INTEGER NOT NULL,
    home INTEGER NOT NULL,
    -- NULL for a roll in a channel that has no campaign yet.
    campaign INTEGER REFERENCES campaigns ON DELETE CASCADE,
    encounter INTEGER REFERENCES encounters ON DELETE CASCADE,
    user INTEGER NOT NULL,
    at INTEGER NOT NULL,
    -- Is there anything in it for the whole table, and for the user who made it?
    for_table INTEGER NOT NULL,
    for_user INTEGER NOT NULL,
    -- A name. The undo's own entry has the id.
    undone_by TEXT,
    doc TEXT NOT NULL
);
CREATE INDEX log_by_campaign ON log (campaign, id) WHERE campaign IS NOT NULL;
CREATE INDEX log_without_campaign ON log (guild, home, id) WHERE campaign IS NULL;

-- What each step replaced, for undo.
CREATE TABLE snapshots (
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    entry INTEGER NOT NULL REFERENCES log ON DELETE CASCADE,
    doc TEXT NOT NULL,
    PRIMARY KEY (encounter, entry)
);

CREATE TABLE trackers (
    encounter INTEGER PRIMARY KEY REFERENCES encounters ON DELETE CASCADE,
    message INTEGER,
    pinned INTEGER NOT NULL,
    -- The encounter's revision that the message shows, and a digest of its text.
    revision INTEGER NOT NULL,
    digest TEXT NOT NULL
);

CREATE TABLE notes (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;
