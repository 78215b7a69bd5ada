"""Starting and ending a fight, undo, Fix and trackers."""
