"""Loading the packaged rule tables."""

import tomllib
from importlib.resources import files
from typing import TypeVar, cast

from engine.core.model import Frozen

M = TypeVar("M", bound=Frozen)


def load(game: str, name: str, model: type[M]) -> M:
    text = (files("data") / game / f"{name}.toml").read_text(encoding="utf-8")
    return model.model_validate(tomllib.loads(text))


class _OnDemand:
    def __init__(self, game: str, name: str, model: type[Frozen]) -> None:
        self._source = game, name, model

    def __getattr__(self, field: str) -> object:
        if field.startswith("_"):
            raise AttributeError(field)
        vars(self).update(loaded := load(*self._source))
        return getattr(loaded, field)


def lazy(game: str, name: str, model: type[M]) -> M:
    """Return a stand-in for `load`, which reads the file when a field is first asked for."""
    return cast(M, _OnDemand(game, name, model))
