"""Shadowrun, second edition. docs/sr2.md gives the rules as they are played here."""
