"""Making a slash command from the options that its `Command` declares."""

from collections.abc import Awaitable, Callable, Mapping
from inspect import Parameter, Signature
from typing import Any, cast

from discord import Interaction, Member, User, app_commands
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
    return from_options(name, about, options, lambda i, given: handle(i, kind(**given)), group)


def from_options(
    name: str,
    about: str,
    options: Mapping[str, FieldInfo],
    handle: Callable[[Interaction, dict[str, Any]], Awaitable[None]],
    group: app_commands.Group | None = None,
) -> Slash:
    async def callback(cog: object, interaction: Interaction, **given: Any) -> None:
        users = {n: 0 if u.bot else u.id for n, u in given.items() if isinstance(u, User | Member)}
        await handle(interaction, given | users)

    # discord.py reads the options from a method's signature.
    first = [Parameter(each, Parameter.POSITIONAL_OR_KEYWORD) for each in ("cog", "interaction")]
    vars(callback)["__signature__"] = Signature([*first, *map(_parameter, options.items())])
    callback.__qualname__ = f"Cog.{name}"
    command: Slash = app_commands.Command(name=name, description=about, callback=callback)
    app_commands.describe(**{n: field.description or "" for n, field in options.items()})(command)
    for field_name, field in options.items():
        extra = cast(dict[str, Any], field.json_schema_extra)
        if extra["name"]:
            app_commands.rename(**{field_name: extra["name"]})(command)
        if field.annotation in _TEXT and not extra["free"]:
            completing(field_name)(command)
    if group:
        group.add_command(command)
    return command if group else app_commands.guild_only(command)


def _parameter(option: tuple[str, FieldInfo]) -> Parameter:
    name, field = option
    default = Parameter.empty if field.is_required() else field.default
    annotation = _TEXT.get(field.annotation, field.annotation)
    if cast(dict[str, Any], field.json_schema_extra)["member"]:
        annotation = User | None
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
