"""`/help`: the next thing to do here, for this game and this role."""

from engine.core.cards import Card, Section
from engine.core.limits import MAX_DICE, MAX_FIGHTERS, UNDO_DEPTH
from engine.core.text import listing
from engine.services.library.characters import system_of
from engine.systems import game_of, presets
from engine.table import CommandContext

_ANYONE = (
    "`/odds` the chances, before you roll · `/attack` alone opens a panel",
    "`/status` a monitor and sheet · `/roll` any test",
    "`/init show` the tracker · `/log show` what happened",
    "`/character import` a sheet, `edit` to change or rename it",
    "`/log search`, `recap`, `note`, `delete`, `export`",
    "`/effect add` a buff or a drug · `/summon` a spirit",
    "`/give` a weapon or armor · `/counter` nuyen, Karma, XP",
    "`/auto` plays your turn by simple tactics",
    "`queue:true` keeps a command for your turn · `/declare` shows it · `say` adds your own line",
    "`/damage` harm from outside an attack",
    "`/undo` your last step, if it rolled no dice",
)
_GM = (
    "`/screen` every number · Details and Fix under a result",
    "`/auto` plays an NPC's turn · `/forecast` tells how the fight would go",
    "`as` acts for anyone, at any time",
    "`/init set` any number · `/heal` · `/undo` any step",
    "`/init add`, `remove`, `reveal`, `end`",
    "`/init add` also takes `party`, and an `owner` for a companion",
    "`/init timer` pauses the `turn_timer`",
    "`/pass to` a fighter, `phase` or `turn`",
    "`/compendium add`, `import`, `list`, `remove`, `export`: your own gear and house rules",
    "`/campaign rules`, `gm`, `export` and `import`",
)


def help_card(scene: CommandContext) -> Card:
    system = system_of(scene)
    sections = [
        Section(title=presets()[system].title, lines=tuple(game_of(system).help_lines)),
        Section(title="At any time", lines=_ANYONE),
    ]
    if scene.gm:
        sections.append(Section(title="As GM", lines=_GM))
    return Card(
        title="What to do next",
        lines=(_next(scene),),
        sections=tuple(sections),
        footer=f"Limits: {MAX_FIGHTERS} fighters, {MAX_DICE} dice a roll, {UNDO_DEPTH} undos",
    )


def _next(scene: CommandContext) -> str:
    fight, user = scene.fight, scene.call.user
    if fight is None:
        if scene.gm or scene.campaign is None:
            return f"Open a fight as its GM with `/init start`: {listing(presets(), 'or')}."
        return "No fight is open. When the GM uses `/init start`, enter with `/init join`."
    game, own = game_of(fight.system), fight.owned_by(user)
    if not own and not scene.gm:
        return (
            "Press Join on the tracker for a ready-made character. Or use `/init join` with a "
            f"`character` name and `stats`, like `{game.example_stats}`."
        )
    if any(scene.gm or decision.answerer == user for decision in fight.decisions):
        return "A hit is waiting. Answer it with its buttons, or with `/soak`."
    if not game.round(fight):
        if scene.gm:
            return "Add opponents with `/init add`. When the players have joined, `/init roll`."
        return "You are in. Wait for the GM's `/init roll`."
    if advice := game.advice(fight, fight.view(user, gm=scene.gm)):
        return advice
    up = game.up(fight)
    if scene.gm or any(fighter in own for fighter in up):
        names = listing(fight.view(user, gm=scene.gm).names(up), most=4) or "nobody"
        return f"Up now: {names}. Press Attack, or use `/attack` or `/action`. Then `/pass`."
    return "Wait for your turn. You will be pinged."
