-- The attack or spell that someone is setting up. Each user has at most one in a fight.
CREATE TABLE panels (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    encounter INTEGER NOT NULL REFERENCES encounters ON DELETE CASCADE,
    user INTEGER NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (encounter, user)
);
