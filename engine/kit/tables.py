"""Loading the packaged rule tables."""

import tomllib
from importlib.resources import files
from typing import TypeVar

from engine.core.model import Frozen

M = TypeVar("M", bound=Frozen)


def load(game: str, name: str, model: type[M]) -> M:
    text = (files("data") / game / f"{name}.toml").read_text(encoding="utf-8")
    return model.model_validate(tomllib.loads(text))
