"""A campaign's name, channels, GMs, switches and shared points."""

import re

from engine.core.campaign import Campaign, Settings
from engine.core.cards import Card, bold
from engine.core.commands import Appoint, CreateCampaign, SetRule, UseCampaign
from engine.core.encounter import AnyEncounter
from engine.core.errors import RuleError
from engine.core.names import Names, key, valid_name
from engine.core.switches import Switch
from engine.core.text import listing, quote, yes_or_no
from engine.fight import timers
from engine.services import access
from engine.services.events import Announced, Appointed, RuleSet
from engine.services.library.characters import system_of
from engine.store import campaigns, encounters, snapshots
from engine.systems import find_system, game_of, presets, rules_of
from engine.table import CommandContext, Outcome

MAX_GMS = 25


async def require_no_open_fight(scene: CommandContext) -> None:
    if fights := await encounters.names(scene.sql, access.campaign_of(scene).id, only_open=True):
        raise RuleError(
            f"First `/init end` what is still open: {listing(fights.values())}. "
            "Its option `of` ends a fight in another channel or thread."
        )


async def check_may_leave(scene: CommandContext) -> None:
    if scene.campaign:
        access.check_gm(scene, "change this channel's campaign")
        await require_no_open_fight(scene)


async def leave(scene: CommandContext) -> tuple[str, ...]:
    """Prepare the channel for another campaign, and return what to say of the present one."""
    if scene.campaign is None:
        return ()
    await check_may_leave(scene)
    # Or `/undo` would reopen one of its fights under another campaign.
    await snapshots.drop_all(scene.sql, scene.campaign.id)
    return (f"{scene.campaign.name} is kept, and `/campaign use` goes back to it.",)


async def create(scene: CommandContext, command: CreateCampaign) -> Outcome:
    """Found a campaign, or give this name to the nameless one that a first fight made."""
    call, old, name = scene.call, scene.campaign, valid_name(command.name)
    if any(
        key(other.name) == key(name) for other in await campaigns.of_guild(scene.sql, call.guild)
    ):
        raise RuleError(f"This server has a {name} already. Its GM can `/campaign use` it here.")
    system = find_system(command.system) if command.system else system_of(scene)
    if old and not old.settings.name:
        access.check_gm(scene, "name this channel's campaign")
        named = Campaign(old.id, old.settings.but(name=name, system=system))
        await campaigns.save(scene.sql, named)
        lines = ("It keeps its characters and its log. Create another to start afresh.",)
        return Outcome(named, [Announced(title=f"This campaign is now {name}", lines=lines)])
    left = await leave(scene)
    settings = Settings(gms=(call.user,), system=system, switches={}, name=name)
    campaign = await campaigns.create(scene.sql, call.guild, call.home, settings)
    about = (f"{presets()[system].title} · GM {call.user_name}", "Players: `/character import`")
    return Outcome(campaign, [Announced(title=f"{name} begins", lines=(*about, *left))])


async def run_by_caller(scene: CommandContext) -> list[Campaign]:
    found = await campaigns.of_guild(scene.sql, scene.call.guild)
    return [campaign for campaign in found if scene.call.user in campaign.settings.gms]


async def use(scene: CommandContext, command: UseCampaign) -> Outcome:
    mine = ((campaign.name, campaign) for campaign in await run_by_caller(scene))
    campaign = Names.of("campaign of yours called", mine).find(command.name)
    if scene.campaign == campaign:
        raise RuleError(f"This channel plays {campaign.name} already.")
    left = await leave(scene)
    await campaigns.bind(scene.sql, scene.call.guild, scene.call.home, campaign.id)
    return Outcome(campaign, [Announced(title=f"This channel plays {campaign.name}", lines=left)])


def switches(scene: CommandContext) -> Names[Switch]:
    known = game_of(system_of(scene)).rules_type.switches()
    return Names.of("rule", ((switch.name, switch) for switch in known))


async def set_rule(scene: CommandContext, command: SetRule) -> Outcome:
    access.check_gm(scene, "change the rules")
    old, system = access.campaign_of(scene), system_of(scene)
    game, switch = game_of(system), switches(scene).find(command.rule)
    chosen = dict(old.settings.switches.get(game.key, {}))
    if key(command.value) == "default":
        chosen.pop(switch.name, None)
    else:
        chosen[switch.name] = _value(switch, command.value)
    campaign = Campaign(
        old.id, old.settings.but(switches=old.settings.switches | {game.key: chosen})
    )
    await campaigns.save(scene.sql, campaign)
    value = getattr(rules_of(system, campaign.settings.switches), switch.name)
    event = RuleSet(rule=switch.name, value=value, meaning=switch.meaning)
    return Outcome(campaign, [event], trackers=await encounters.touch_open(scene.sql, campaign.id))


def _value(switch: Switch, typed: str) -> str:
    value = typed.lower().removeprefix("+")
    if switch.name == "turn_timer":
        return timers.read(typed)
    if switch.pattern:
        if not re.fullmatch(switch.pattern, value := re.sub(" ?[/, ] ?", "/", value)):
            example = switch.values[0]
            raise RuleError(f"`{switch.name}` is written like `{example}`, not {quote(typed)}.")
        return value
    if value not in switch.values and (flag := yes_or_no(value)) is not None:
        value = "on" if flag else "off"
    if value not in switch.values:
        options = listing((*switch.values, "default"), "or")
        raise RuleError(f"`{switch.name}` is {options}, not {quote(typed)}.")
    return value


def rules_card(scene: CommandContext, rule: str | None) -> Card:
    system = system_of(scene)
    game = game_of(system)
    chosen = scene.campaign.settings.switches if scene.campaign else {}
    rules = rules_of(system, chosen)
    lines = []
    for switch in [switches(scene).find(rule)] if rule else game.rules_type.switches():
        value = getattr(rules, switch.name)
        offered = [value] if switch.pattern else switch.values
        values = " / ".join(bold(f"[{v}]") if v == value else v for v in offered)
        by_hand = " · set by a GM" if switch.name in chosen.get(game.key, {}) else ""
        lines += [f"`{switch.name}` {values}{by_hand}", switch.meaning]
    lines.append("A GM changes one with `/campaign rules rule value`.")
    return Card(title=f"Rules: {presets()[system].title}", lines=tuple(lines))


async def keep_pools(
    scene: CommandContext, before: AnyEncounter, after: AnyEncounter
) -> tuple[int, ...]:
    """Store what a step did to the shared points. Returns the other trackers that show them."""
    if before.pools == after.pools:
        return ()
    old = access.campaign_of(scene)
    pools = old.settings.pools | {game_of(after.system).key: dict(after.pools)}
    await campaigns.save(scene.sql, Campaign(old.id, old.settings.but(pools=pools)))
    return tuple(i for i in await encounters.touch_open(scene.sql, old.id) if i != after.id)


async def appoint(scene: CommandContext, command: Appoint) -> Outcome:
    old = access.campaign_of(scene)
    if not scene.call.manager:
        access.check_gm(scene, "appoint GMs, as can a server manager")
    if command.is_bot:
        raise RuleError("A bot cannot be a GM. Choose a person.")
    gms = old.settings.gms
    if (command.user in gms) != command.remove:
        raise RuleError(f"They are {'not' if command.remove else 'already'} a GM here.")
    gms = tuple(gm for gm in gms if gm != command.user) if command.remove else (*gms, command.user)
    if not gms:
        raise RuleError("A campaign needs a GM. Appoint another one first.")
    if len(gms) > MAX_GMS:
        raise RuleError(f"A campaign has at most {MAX_GMS} GMs. `remove` one first.")
    campaign = Campaign(old.id, old.settings.but(gms=gms))
    await campaigns.save(scene.sql, campaign)
    return Outcome(
        campaign, [Appointed(user=command.user, name=command.name, removed=command.remove)]
    )
