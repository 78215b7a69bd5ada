-- The weapons, armor, spells, traits and named modifiers that a GM has taught a campaign.
CREATE TABLE compendium (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    game TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- Two spellings of one stock modifier share a slot, so that one replaces the other.
    slot TEXT NOT NULL,
    -- The name as it is compared: without case or punctuation.
    key TEXT NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (campaign, game, kind, slot)
);

-- Autocomplete reads these two alone, until it has its few rows.
CREATE INDEX compendium_by_key ON compendium (campaign, key);
CREATE INDEX library_by_key ON library (campaign, key, game);
