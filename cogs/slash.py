"""Making a slash command from the options that its `Command` declares."""

from collections.abc import Awaitable, Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, cast

from discord import Interaction, User, app_commands
from pydantic.fields import FieldInfo

from cogs.base import Text, completing, run
from engine.core.commands import Command

__all__ = ["from_options", "options_of", "slash"]

Slash = app_commands.Command[Any, ..., None]
_TEXT: dict[object, object] = {str: Text, str | None: Text | None}


def options_of(kind: type[Command]) -> dict[str, FieldInfo]:
    return {name: field for name, field in kind.model_fields.items() if field.description}


def slash(
    kind: type[Command],
    about: str,
    group: app_commands.Group | None = None,
    handle: Callable[[Interaction, Any], Awaitable[None]] = run,
) -> Slash:
    """Make the slash command that builds this kind of command, and by default runs it."""
    name, options = kind.slash.split()[-1], options_of(kind)

    def build(interaction: Interaction, given: dict[str, Any]) -> Awaitable[None]:
        return handle(interaction, kind(**{n: v for n, v in given.items() if v is not None}))

    return from_options(name, about, options, build, group)


def from_options(
    name: str,
    about: str,
    options: Mapping[str, FieldInfo],
    handle: Callable[[Interaction, dict[str, Any]], Awaitable[None]],
    group: app_commands.Group | None = None,
) -> Slash:
    members = [n for n, field in options.items() if _extra(field)["member"]]

    async def callback(cog: object, interaction: Interaction, **given: Any) -> None:
        for member in filter(given.get, members):
            given[member] = 0 if given[member].bot else given[member].id
        await handle(interaction, given)

    # discord.py reads the options from a method's signature.
    first = [Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in ("cog", "interaction")]
    vars(callback)["__signature__"] = Signature([*first, *map(_parameter, options.items())])
    callback.__qualname__ = f"Cog.{name}"
    command: Slash = app_commands.Command(name=name, description=about, callback=callback)
    app_commands.describe(**{n: field.description or "" for n, field in options.items()})(command)
    for field_name, field in options.items():
        extra = _extra(field)
        if extra["name"]:
            app_commands.rename(**{field_name: extra["name"]})(command)
        if field.annotation in _TEXT and not extra["free"]:
            completing(field_name)(command)
    if group:
        group.add_command(command)
    return command if group else app_commands.guild_only(command)


def _extra(field: FieldInfo) -> dict[str, Any]:
    return cast(dict[str, Any], field.json_schema_extra)


def _parameter(option: tuple[str, FieldInfo]) -> Parameter:
    name, field = option
    default = Parameter.empty if field.is_required() else field.default
    annotation = _TEXT.get(field.annotation, field.annotation)
    if _extra(field)["member"]:
        annotation = User | None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
