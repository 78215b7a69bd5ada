"""The combat engine. docs/architecture.md describes its layers."""
