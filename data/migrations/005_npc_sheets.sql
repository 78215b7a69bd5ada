-- Saved NPCs were sheet text, which a change to a reader would have changed. Now they are sheets.
UPDATE library SET doc = with_sheets(game, doc);
