"""The base of every value that is stored."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, Self, TypeVar, cast

from pydantic import AfterValidator, BaseModel, ConfigDict, PlainSerializer

M = TypeVar("M", bound=Callable[..., object])
V = TypeVar("V")
_new, _set = object.__new__, object.__setattr__
_set_fields = vars(BaseModel)["__dict__"].__set__
_set_given = vars(BaseModel)["__pydantic_fields_set__"].__set__
_set_extra = vars(BaseModel)["__pydantic_extra__"].__set__
_set_private = vars(BaseModel)["__pydantic_private__"].__set__


class Copyable:
    """For a frozen dataclass that every command copies several times."""

    def but(self, **changes: object) -> Self:
        """Do as `dataclasses.replace`, without running `__init__`."""
        copy = _new(type(self))
        _set(copy, "__dict__", self.__dict__ | changes)
        return copy


class Frozen(BaseModel):
    """Immutable, and strict about field names so that stored data is never dropped unseen."""

    __slots__ = ("_derived",)
    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """Return a copy with some fields changed."""
        own = self.__dict__
        fields = own | changes
        if len(fields) > len(own):
            raise TypeError(f"{type(self).__name__} has no field {fields.keys() - own.keys()}")
        # As `model_copy` does, with less work: a step makes dozens of copies.
        copy = _new(type(self))
        _set_fields(copy, fields)
        _set_given(copy, self.__pydantic_fields_set__)
        _set_extra(copy, None)
        _set_private(copy, None)
        return copy

    def __eq__(self, other: object) -> bool:
        if type(self) is type(other):
            return self is other or self.__dict__ == other.__dict__
        return super().__eq__(other)


def _same(value: Any) -> Any:
    return value


OneOfMany = Annotated[V, AfterValidator(_same), PlainSerializer(_same)]
"""An item of a list that can be very long.

pydantic lets no other thread run while it reads or writes, unless it calls back into Python.
"""

_memory = vars(Frozen)["_derived"].__get__


def remembered(work_out: M) -> M:
    """Make a function of a `Frozen` work out each result once. A copy works them out anew."""

    @wraps(work_out)
    def get(value: Frozen, *args: Hashable, **named: Hashable) -> object:
        asked = (work_out, args, *named.items()) if args or named else work_out
        try:
            return _memory(value)[asked]
        except AttributeError:
            _set(value, "_derived", {})
        except KeyError:
            pass
        found = _memory(value)[asked] = work_out(value, *args, **named)
        return found

    return cast(M, get)


if TYPE_CHECKING:
    derived = property
else:

    def derived(work_out: Callable[[Any], Any]) -> property:
        """Make a property that is `remembered`."""
        return property(remembered(work_out))


def speed_up() -> None:
    """Make models quicker to read, in a process that is wholly ours.

    pydantic's `__getattr__` serves only private and extra attributes, which we have none of, yet
    its presence keeps Python from using its fast path.
    """
    with suppress(AttributeError):
        del BaseModel.__getattr__  # type: ignore[attr-defined]
