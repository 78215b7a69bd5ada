-- When the fight's timer next has something to do. Its `doc` holds the rest.
ALTER TABLE encounters ADD COLUMN due INTEGER;
CREATE INDEX encounters_by_due ON encounters (due) WHERE due NOT NULL;

-- What the bot did by itself, until Discord has taken the messages that tell it.
CREATE TABLE outbox (
    -- The step's entry in the log.
    id INTEGER PRIMARY KEY,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    due INTEGER NOT NULL,
    tries INTEGER NOT NULL DEFAULT 0,
    -- How many of its messages have arrived.
    sent INTEGER NOT NULL DEFAULT 0,
    doc TEXT NOT NULL
);
CREATE INDEX outbox_by_due ON outbox (due);
CREATE INDEX outbox_by_encounter ON outbox (encounter);
