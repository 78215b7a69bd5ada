-- The attack or spell that someone is setting up. Each user has at most one in a fight.
CREATE TABLE panels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    user INTEGER NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (encounter, user)
);

-- From here on a `doc` in `log` and `snapshots` may be a BLOB: the same JSON, through zlib.
-- SQL cannot read those, so the bot fills the index itself.

-- `for_user` and `for_gm` need hold only the words that the table did not see.
CREATE VIRTUAL TABLE log_search USING fts5(
    for_table, for_user, for_gm,
    detail = column, columnsize = 0,
    tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M*'"
);
INSERT INTO log_search (rowid, for_table, for_user, for_gm) SELECT * FROM log_words;

DROP TRIGGER log_indexed;
DROP TRIGGER log_unindexed;
DROP VIEW log_words;
DROP TABLE log_index;

CREATE TRIGGER log_unindexed AFTER DELETE ON log BEGIN
    DELETE FROM log_search WHERE rowid = old.id;
END;
