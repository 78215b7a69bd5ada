"""A campaign's own gear and house rules: changing them, and showing them."""
