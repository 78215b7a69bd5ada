"""Autocomplete: only what fits this game, this fighter and this user."""

from collections.abc import Iterable, Mapping, Sequence

from engine.core.cards import Choice
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.fighters import Fighter, View
from engine.core.game import AnyGame, Typing
from engine.core.names import key
from engine.fight import counters, giving, participants, selection
from engine.services.campaign import settings
from engine.services.compendium import showing
from engine.services.encounter import between, remote_end
from engine.services.history import log
from engine.services.library import characters, lookup
from engine.systems import game_of, presets
from engine.table import CommandContext

MOST = 25
_LISTS = {"target", "mods", "surprised", "orders", "helpers"}
_GM_ONLY = {
    "init add",
    "init roll",
    "init remove",
    "init reveal",
    "init end",
    "forecast",
}
_ODDS_OF = {"what": "roll", "tn": "roll", "vs": "roll", "spell": "cast", "spirit": "summon"}
_QUEUE_CHANGES = {
    "none": "drops what is queued",
    "repeat": "on each turn of that round",
    "once": "on the next turn only",
    "otherwise anyone": "if the target is down",
}
_FIGHTER_OPTIONS = {"who", "target", "as", "surprised", "against", "helpers"}


async def suggest(
    scene: CommandContext, command: str, option: str, typed: str, filled: Mapping[str, str]
) -> list[Choice]:
    if command in _GM_ONLY and not scene.gm:
        return []
    done, last = "", typed
    if option in _LISTS and "," in last:
        done, last = last.rsplit(",", 1)
        done += ", "
    try:
        if command.startswith("compendium") and option != "system":
            return (await showing.choices(scene, option, typed, MOST))[:MOST]
        offered = await _offered(scene, command, option, filled, last)
    except RuleError:
        return []
    chosen = {key(entry) for entry in done.split(",")}
    matching = [c for c in offered if key(last) in key(c.value) and key(c.value) not in chosen]
    matching.sort(key=lambda choice: not key(choice.value).startswith(key(last)))
    return [Choice(done + choice.value, choice.hint) for choice in matching[:MOST]]


async def _kept(
    scene: CommandContext, command: str, option: str, typed: str
) -> Sequence[Choice] | None:
    """Return the choices that need no game, or None for any other option."""
    if option == "system":
        return [Choice(system, preset.title) for system, preset in presets().items()]
    if option == "fight":
        return [Choice(label) for label in (await log.fights(scene)).values()]
    if command == "campaign use":
        return [Choice(campaign.name) for campaign in await settings.run_by_caller(scene)]
    if option == "companion_of":
        nobody = [Choice("nobody", "no longer a companion")] if command == "character edit" else []
        return [*await lookup.masters(scene), *nobody]
    if command.startswith("character"):
        return await lookup.choices(scene, own_only=command != "character show", typed=typed)
    return None


async def _offered(
    scene: CommandContext, command: str, option: str, filled: Mapping[str, str], typed: str
) -> Sequence[Choice]:
    if (kept := await _kept(scene, command, option, typed)) is not None:
        return kept
    game = game_of(characters.system_of(scene))
    match command, option:
        case "init join", _:
            known = (await characters.saved(scene, game)).values()
            own = [c.fighter for c in known if c.fighter.owner == scene.call.user]
            saved = {f.name: Choice(f.name, f"yours · {f.health}") for f in own}
            stock = [Choice(s.name, s.about) for s in game.stock if s.player]
            return [*saved.values(), *(choice for choice in stock if choice.value not in saved)]
        case "init add", _:
            mine = [
                Choice(o.name, "saved") for o in await lookup.opponents_like(scene, typed, game)
            ]
            ready = sorted(game.stock, key=lambda s: s.player)
            known = (await characters.saved(scene, game)).values()
            absent = [Choice(c.fighter.name, "a player's") for c in known if not c.fighting_in]
            party = [Choice("party", "each player's last character")] if absent else []
            return [*party, *mine, *(Choice(s.name, s.about) for s in ready), *absent]
        case "forecast", _:
            return [
                Choice(o.name, "saved") for o in await lookup.opponents_like(scene, typed, game)
            ]
        case "init end", _:
            return [Choice(name) for name in await remote_end.open_fights(scene)]
        case "campaign rules", "rule":
            return [Choice(s.name, s.meaning) for s in game.rules_type.switches()]
        case "campaign rules", _:
            switch = settings.switches(scene).find(filled.get("rule", ""))
            return [Choice(value) for value in (*switch.values, "default")]
    fight = await characters.present(scene)
    if command == "give" and option != "to" and not fight.open:
        fight = between.with_guests(fight, between.lootable(scene, fight))
    view = fight.view(scene.call.user, gm=scene.gm)
    if option == "otherwise" or (option == "orders" and not game.takes_orders):
        return _for_orders(fight, view, option, _subject(game, fight, view, command, filled))
    found = _in_play(game.with_content(scene.content), fight, view, command, option, filled)
    if command in ("roll", "odds") and option in ("as", "vs") and not fight.open:
        npcs = await lookup.opponents_like(scene, typed, game)
        return [*found, *(Choice(npc.name, "saved") for npc in npcs if not npc.kept.roster)]
    return found


def _for_orders(
    fight: AnyEncounter, view: View, option: str, subject: Fighter | None
) -> list[Choice]:
    if option == "orders":
        return [Choice(*each) for each in _QUEUE_CHANGES.items()]
    foes = fight.foes(subject.side if subject else "ally", view)
    return [Choice("anyone", "any foe who stands"), *(Choice(f.name, f.health) for f in foes)]


def _in_play(
    game: AnyGame,
    fight: AnyEncounter,
    view: View,
    command: str,
    option: str,
    filled: Mapping[str, str],
) -> Sequence[Choice]:
    subject = _subject(game, fight, view, command, filled)
    if (command, option) == ("effect remove", "name"):
        seen = (e for e in fight.effects if not e.on or view.sees(fight.fighters[e.on]))
        return [Choice(name) for name in dict.fromkeys(effect.name for effect in seen)]
    if (command, option) == ("counter", "name"):
        own = (*counters.of_the_party(fight.pools), *(subject.counters if subject else ()))
        return [Choice(name) for name in dict.fromkeys((*own, *counters.USUAL))]
    if command == "give":
        return _giving(game, fight, view, option, filled, subject)
    if option == "value" and view.gm and key(filled.get("field", "")).endswith("target"):
        foes = fight.foes(subject.side if subject else "enemy", view)
        return [*(Choice(foe.name, foe.health) for foe in foes), Choice("none")]
    if option == "value":
        return _values(_answers(game, subject), key(filled.get("field", "")))
    if command == "odds":
        command = next((_ODDS_OF[o] for o in (option, *filled) if o in _ODDS_OF), "attack")
    typing = Typing(fight, view, command, option, filled, subject)
    if (command, option) == ("init set", "who") and view.gm:
        return [*_fighters(fight, view, command, option, subject), *(game.choices(typing) or ())]
    if option in _FIGHTER_OPTIONS and (command, option) != ("action", "target"):
        fighters = _fighters(fight, view, command, option, subject)
        up = (
            [fighter.name for fighter in game.up(fight)]
            if option == "as" or command == "auto"
            else ()
        )
        return sorted(fighters, key=lambda choice: choice.value not in up)
    if option in ("field", "to") and not view.gm:
        return _fields(game, subject, participants.OWN_FIELDS) if option == "field" else []
    offered = game.choices(typing)
    if (command, option) == ("effect add", "name"):
        carried = (drug.name for drug in getattr(subject.sheet, "drugs", ())) if subject else ()
        drugs = dict.fromkeys((*carried, *game.drug_names))
        return [*(offered or ()), *(Choice(name, "a drug") for name in drugs)]
    if offered is None or option == "to":
        return [*(offered or ()), *_fighters(fight, view, command, option, subject)]
    common = _fields(game, subject, participants.COMMON_FIELDS) if option == "field" else ()
    return [*offered[:8], *common, *offered[8:]]


def _giving(
    game: AnyGame,
    fight: AnyEncounter,
    view: View,
    option: str,
    filled: Mapping[str, str],
    subject: Fighter | None,
) -> list[Choice]:
    fallen = giving.fallen(fight)
    if option == "what":
        looted = (f for f in fallen if key(f.name) == key(filled.get("as", "")))
        giver = next(looted, subject)
        return [Choice(name) for name in game.belongings(giver)] if giver else []
    able = (f for f in fight.visible(view) if option == "to" or view.controls(f) or f in fallen)
    return [Choice(fighter.name, fighter.health) for fighter in able]


def _answers(game: AnyGame, subject: Fighter | None) -> Mapping[str, str]:
    return game.standing_answers or (game.standing_answers_of(subject) if subject else {})


def _fields(game: AnyGame, subject: Fighter | None, fields: Iterable[str]) -> list[Choice]:
    return [Choice(field) for field in fields if field != "standing" or _answers(game, subject)]


def _values(answers: Mapping[str, str], field: str) -> list[Choice]:
    if field.startswith("standing") and answers:
        return [Choice("ask"), *(Choice(*each) for each in answers.items())]
    return [Choice("true"), Choice("false")] if field in ("away", "hidden", "manual") else []


def _subject(
    game: AnyGame, fight: AnyEncounter, view: View, command: str, filled: Mapping[str, str]
) -> Fighter | None:
    """Return the fighter whose sheet the choices come from, if the user may know it."""
    subject: Fighter | None
    if name := filled.get("as") or filled.get("who"):
        try:
            subject = fight.find_all(name, view)[0]
        except RuleError:
            subject = None
    elif command == "soak" and view.gm and fight.decisions and fight.decisions[0].fighter:
        subject = fight.fighters[fight.decisions[0].fighter]
    else:
        subject = selection.default_actor(game, fight, view)
    return subject if subject and view.knows(subject) else None


def _fighters(
    fight: AnyEncounter, view: View, command: str, option: str, subject: Fighter | None
) -> list[Choice]:
    fighters = fight.visible(view)
    if not view.gm and (
        option == "as" or command in ("auto", "damage", "init set", "effect add", "effect remove")
    ):
        fighters = [fighter for fighter in fighters if fighter.owner == view.user]
    if command == "init reveal":
        fighters = [fighter for fighter in fighters if fighter.hidden]
    if command == "soak":
        fighters = [fighter for fighter in fighters if fight.waiting_for(fighter.id)]
    if command in ("attack", "action", "cast") and option == "target":
        foes = [
            f for f in fighters if (f is not subject or command == "cast") and f.status != "dead"
        ]
        side = subject.side if subject else "ally"
        foes.sort(key=lambda fighter: (fighter.status != "up", fighter.side == side))
        return [Choice(fighter.name, fighter.health) for fighter in foes]
    sides = {"heal": ["party"], "counter": ["party"], "init roll": ["enemy", "ally"]}.get(
        command, []
    )
    if command == "soak" and view.gm and len(fighters) > 1:
        sides = ["all"]
    groups = dict.fromkeys(fighter.group for fighter in fighters if fighter.group)
    return [
        *(Choice(side, "all of them") for side in sides),
        *(Choice(group, "the whole group") for group in groups),
        *(Choice(fighter.name, fighter.health) for fighter in fighters),
    ]
