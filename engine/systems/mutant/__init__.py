"""Mutant Chronicles, as played by post."""
