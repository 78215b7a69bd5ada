-- A GM's opponents and rosters.
CREATE TABLE library (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    game TEXT NOT NULL,
    -- The name as it is compared: without case or punctuation.
    key TEXT NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (campaign, game, key)
);

-- What an import understood, until it is saved. Each user has at most one.
CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    user INTEGER NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (campaign, user)
);

CREATE INDEX log_by_encounter ON log (encounter, id) WHERE encounter IS NOT NULL;
CREATE INDEX snapshots_by_entry ON snapshots (entry);

-- A column for each audience, so that a search can match only what its reader saw.
-- The categories leave out the private-use characters that mark bold text.
CREATE VIRTUAL TABLE log_index USING fts5(
    for_table, for_user, for_gm, tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M*'"
);

CREATE VIEW log_words AS
SELECT id, for_table, coalesce(for_user, for_table) AS for_user, coalesce(for_gm, for_table) AS for_gm
FROM (
    SELECT
        log.id,
        (SELECT group_concat(atom, ' ') FROM json_tree(doc, '$.data.table')
            WHERE type = 'text' AND (key = 'title' OR path LIKE '%lines')) AS for_table,
        (SELECT group_concat(atom, ' ') FROM json_tree(doc, '$.data.own')
            WHERE type = 'text' AND (key = 'title' OR path LIKE '%lines')) AS for_user,
        (SELECT group_concat(atom, ' ') FROM json_tree(doc, '$.data.gm')
            WHERE type = 'text' AND (key = 'title' OR path LIKE '%lines')) AS for_gm
    FROM log
);

INSERT INTO log_index (rowid, for_table, for_user, for_gm) SELECT * FROM log_words;

CREATE TRIGGER log_indexed AFTER INSERT ON log BEGIN
    INSERT INTO log_index (rowid, for_table, for_user, for_gm)
    SELECT * FROM log_words WHERE id = new.id;
END;

CREATE TRIGGER log_unindexed AFTER DELETE ON log BEGIN
    DELETE FROM log_index WHERE rowid = old.id;
END;
