"""`/help`: the next thing to do here, for this game and this role, and a menu of topics."""

from engine.core.cards import Card, Menu, Option
from engine.core.game import AnyGame, Game
from engine.core.limits import MAX_DICE, MAX_FIGHTERS, UNDO_DEPTH
from engine.core.text import listing
from engine.services.library.characters import system_of
from engine.services.ui import checks
from engine.services.ui.help_topics import TOPICS, Topic
from engine.systems import game_of, presets
from engine.table import CommandContext

_NEXT = "next"
# Commands that only some games have, each named like the method of `Game` that runs it.
_OPTIONAL = ("cast", "summon", "spend", "contest")
_LIMITS = f"Limits: {MAX_FIGHTERS} fighters, {MAX_DICE} dice a roll, {UNDO_DEPTH} undos"


def help_card(scene: CommandContext, topic: str = "") -> Card:
    """Show a topic, or without one the next step. Either has the menu of topics."""
    system = system_of(scene)
    game = game_of(system)
    rules = Topic(presets()[system].title, "How a turn goes in this game", tuple(game.help_lines))
    topics = {
        _NEXT: Topic("What to do next", "Here and now", (_next(scene),)),
        **({"game": rules} if rules.lines else {}),
        **dict(sorted(TOPICS.items(), key=lambda each: each[1].for_gms != scene.gm)),
    }
    topic = topic if topic in topics else _NEXT
    shown, lines = topics[topic], _for_this_game(game, topics[topic].lines)
    if topic == "characters" and game.example_stats:
        lines.append(f"In this game, `stats` look like `{game.example_stats}`.")
    options = (
        Option(label=each.title, value=name, about=each.about)
        for name, each in topics.items()
        if name != topic
    )
    return Card(
        title=shown.title,
        lines=tuple(lines),
        footer=_LIMITS if shown.for_gms else "",
        buttons=(checks.ROLL,) if topic == "rolls" else (),
        menus=(Menu(prompt="Help with…", verb="help", ticket=0, options=tuple(options)),),
        links_commands=True,
    )


def _for_this_game(game: AnyGame, lines: tuple[str, ...]) -> list[str]:
    """Replace the lines about commands that this game lacks with one that names them."""
    lacking = tuple(f"`/{n}" for n in _OPTIONAL if getattr(type(game), n) is getattr(Game, n))
    kept = [line for line in lines if not line.startswith(lacking)]
    if unused := [f"`{line.split('`')[1]}`" for line in lines if line not in kept]:
        kept.append(f"This game has no use for {listing(unused, 'or')}.")
    return kept


def _next(scene: CommandContext) -> str:
    fight, user = scene.fight, scene.call.user
    if fight is None:
        if scene.gm or scene.campaign is None:
            return f"Open a fight as its GM with `/init start`: {listing(presets(), 'or')}."
        return "No fight is open. When the GM uses `/init start`, enter with `/init join`."
    game, own = game_of(fight.system), fight.owned_by(user)
    if not own and not scene.gm:
        return (
            "Press Join on the tracker for a ready-made character, or bring your own with "
            "`/init join` or `/character import`."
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
        return (
            f"Up now: {names}. Press the blue button, or use `/attack` or `/action`. Then `/pass`."
        )
    return "Wait for your turn. You will be pinged."
