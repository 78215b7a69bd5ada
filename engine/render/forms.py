"""Forms. Like a button's, a form's meaning is in its custom id, so it outlives the process."""

from collections.abc import Mapping
from typing import Any

import discord

from engine.core.cards import Form, Input
from engine.core.limits import MAX_TEXT
from engine.render import buttons
from engine.render.markdown import clip

LABEL = 45


def modal(form: Form) -> discord.ui.Modal:
    built = discord.ui.Modal(title=clip(form.title, LABEL), custom_id=buttons.fresh_id(form))
    for each in form.inputs:
        about = clip(each.about, buttons.OPTION) or None
        label = clip(each.label, LABEL)
        built.add_item(discord.ui.Label(text=label, description=about, component=_control(each)))
    built.stop()
    return built


def _control(each: Input) -> discord.ui.Item[Any]:
    if each.upload:
        return discord.ui.FileUpload(custom_id=each.name, required=each.required, max_values=1)
    if not each.options:
        return discord.ui.TextInput(
            custom_id=each.name,
            style=discord.TextStyle.short if each.one_line else discord.TextStyle.paragraph,
            default=each.text or None,
            required=each.required,
            max_length=MAX_TEXT,
        )
    offered = buttons.options(each.options)
    return discord.ui.Select(
        max_values=max(1, len(offered) * each.many),
        custom_id=each.name,
        options=offered,
        required=each.required,
        min_values=int(each.required),
    )


def answers(submitted: Mapping[str, Any]) -> dict[str, str]:
    """What was typed or picked, by input. One that was left empty is left out."""
    controls = (row.get("component", {}) for row in submitted.get("components", ()))
    found = {c.get("custom_id"): c.get("value") or "\n".join(c.get("values", ())) for c in controls}
    return {name: value for name, value in found.items() if name and value}
