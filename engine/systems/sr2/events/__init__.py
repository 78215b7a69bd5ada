"""What can happen in a Shadowrun 2 fight, and how each reader is told."""
