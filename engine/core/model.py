"""The base of every value that is stored."""

from typing import Self

from pydantic import BaseModel, ConfigDict

_set = object.__setattr__


class Frozen(BaseModel):
    """Immutable, and strict about field names so that stored data is never dropped unseen."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """A copy with some fields changed."""
        fields = self.__dict__ | changes
        if len(fields) > len(self.__dict__):
            raise TypeError(
                f"{type(self).__name__} has no field {fields.keys() - self.__dict__.keys()}"
            )
        # As `model_copy` does, with less work: a step makes dozens of copies.
        copy = object.__new__(type(self))
        _set(copy, "__dict__", fields)
        _set(copy, "__pydantic_fields_set__", self.__pydantic_fields_set__.union(changes))
        _set(copy, "__pydantic_extra__", None)
        _set(copy, "__pydantic_private__", None)
        return copy
