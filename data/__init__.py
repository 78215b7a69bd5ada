"""Rule tables, stock gear, sample fights and SQL migrations."""
