"""The combat engine. docs/architecture.md describes its layers."""

from engine import _compat

_compat.install()
