-- The channel or private thread whose members saw the entry. A public thread counts as its parent.
ALTER TABLE log ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
-- It was written where there was no campaign, so no GM has a right to it.
ALTER TABLE log ADD COLUMN before_campaign INTEGER NOT NULL DEFAULT 0;
-- It is a reroll or a Fix, which takes the place of an earlier result.
ALTER TABLE log ADD COLUMN replaces INTEGER NOT NULL DEFAULT 0;

-- Older entries did not record their thread, but their fight did.
UPDATE log SET
    place = coalesce((SELECT channel FROM encounters WHERE id = log.encounter), home),
    before_campaign = campaign IS NULL;

-- What a campaign took over precedes the command that brought it to the channel.
CREATE TEMP TABLE arrivals AS
SELECT campaign, home, (
    SELECT id FROM log
    WHERE campaign = homes.campaign AND home = homes.home AND (
        encounter IS NOT NULL OR json_extract(unzipped(doc), '$.data.command')
            IN ('campaign create', 'campaign use')
    )
    ORDER BY id LIMIT 1
) AS entry
FROM (SELECT DISTINCT campaign, home FROM log WHERE campaign IS NOT NULL) AS homes;

UPDATE log SET before_campaign = 1 WHERE id IN (
    SELECT log.id FROM arrivals JOIN log USING (campaign, home) WHERE log.id < arrivals.entry
);
DROP TABLE arrivals;

CREATE INDEX log_by_place ON log (campaign, place, user);
CREATE INDEX log_replacements ON log (encounter, id) WHERE replaces;

-- An open edit form, or the preview of one. Each user has at most one in a campaign.
CREATE TABLE edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    campaign INTEGER NOT NULL REFERENCES campaigns ON DELETE CASCADE,
    user INTEGER NOT NULL,
    doc TEXT NOT NULL,
    UNIQUE (campaign, user)
);

-- Erasures that are under way, so that one that a crash cut short is finished at the next start.
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    doc TEXT NOT NULL
);

CREATE INDEX log_between_fights ON log (campaign, id) WHERE encounter IS NULL;

-- Servers that removed the bot, and when. Their data is erased unless it returns in time.
CREATE TABLE departures (
    guild INTEGER PRIMARY KEY,
    at INTEGER NOT NULL
);

-- The files of a campaign import, compressed, until it is saved. Each user has one import at most.
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    guild INTEGER NOT NULL,
    user INTEGER NOT NULL,
    at INTEGER NOT NULL,
    doc TEXT NOT NULL,
    data BLOB NOT NULL
);
