"""Characters, saved NPCs and rosters."""
