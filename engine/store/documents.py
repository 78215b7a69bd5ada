"""Stored JSON: a version and a value, upgraded on reading."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

from engine.core import effort
from engine.core.model import Frozen
from engine.store.sql import StoreError, unzipped

M = TypeVar("M", bound=Frozen)
BYTES_A_POINT = 500
_LONG = 500_000
Document = dict[str, Any]

# The nth takes a model's type and its data from version n to version n + 1.
UPGRADES: list[Callable[[type[Frozen], Any], Any]] = []


def version() -> int:
    return len(UPGRADES) + 1


def pack(value: Frozen) -> Document:
    return {"v": version(), "data": value.model_dump(mode="json")}


def unpack(model: type[M], document: Document) -> M:
    if document["v"] > version():
        raise StoreError("This data was written by a newer Firefight. Upgrade Firefight to use it.")
    data = document["data"]
    for upgrade in UPGRADES[document["v"] - 1 :]:
        data = upgrade(model, data)
    return model.model_validate(data)


def dump(value: Frozen) -> str:
    effort.spend(len(data := value.model_dump_json()) // BYTES_A_POINT)
    return wrap(data)


def wrap(data: str) -> str:
    return f'{{"v":{version()},"data":{data}}}'


def load(model: type[M], doc: str | bytes) -> M:
    """Read a document. A short one of this version goes straight to pydantic's own parser."""
    text, current = unzipped(doc), f'{{"v":{version()},"data":'
    effort.spend(len(text) // BYTES_A_POINT)
    if text.startswith(current) and len(text) < _LONG:
        return model.model_validate_json(text[len(current) : -1])
    # A parser that never calls back would keep every other thread waiting until it is done.
    return unpack(model, json.loads(text, object_hook=lambda fields: fields))
