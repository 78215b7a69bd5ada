"""A campaign's settings, its export and import, and deleting it."""
