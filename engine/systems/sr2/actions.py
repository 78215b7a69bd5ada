"""Everything that `/action` does."""

from collections.abc import Callable
from typing import NamedTuple

from engine.core.commands import Act
from engine.core.encounter import Effect
from engine.core.errors import RuleError
from engine.core.fighters import Who
from engine.core.names import Names, key
from engine.core.notes import First, Skipped
from engine.core.text import dotted, listing, shorten
from engine.kit import actions, buffs
from engine.systems.sr2 import budget, fire_modes, initiative, pool
from engine.systems.sr2.budget import Cost, Deed
from engine.systems.sr2.events.turns import Acted
from engine.systems.sr2.gear import Weapon
from engine.systems.sr2.modifiers import COVER, MODIFIERS
from engine.systems.sr2.state import Fight, Fighter, Step


class Action(actions.Action):
    cost: Cost = "Complex"
    smartgun: Cost | None = None
    says: str = ""

    @property
    def hint(self) -> str:
        """What a reload costs depends on the gun."""
        return dotted(self.name != "reload" and self.cost, self.about)


_ON_THE_NEXT_SHOT = ("aim", "call shot")
ACTIONS = actions.table("sr2", Action, any_word=True)


def deed(name: str, fighter: Fighter, gun: Weapon | None) -> Deed:
    action = ACTIONS.find(name)
    smart = gun is not None and fighter.sheet.has_smartgun(gun)
    return Deed(action.name, action.smartgun if smart and action.smartgun else action.cost)


class Done(NamedTuple):
    fighter: Fighter
    detail: str = ""
    """May tell the fighter's numbers."""
    deeds: list[Deed] | None = None
    """In place of the action's listed cost."""
    at: Who | None = None


def act(step: Step, fighter: Fighter, command: Act) -> None:
    if key(command.name) in ("fulldefence", "fulldefense"):
        raise RuleError('Full defence answers a melee attack: `/soak mods:"full defence"`.')
    action, fighter = actions.find(ACTIONS, step, command), initiative.acting(step.fight, fighter)
    if action.name == "drop prone" and fighter.sheet.vehicle:
        raise RuleError(f"{fighter.name} is a vehicle, and cannot drop prone.")
    if action.name in _ON_THE_NEXT_SHOT:
        budget.check_begun(step)
        if fighter.stance.weapon and fighter.held.melee:
            raise RuleError(f"That is for shots, and {fighter.name} holds no gun. Ready one first.")
    budget.check_ready(step, fighter)
    if action.name in ("delay", "interrupt"):
        (_delay if action.name == "delay" else _interrupt)(step, fighter)
        return
    if action.cost != "Free":
        fighter = initiative.ready(step, fighter)
    effect = _EFFECTS.get(action.name)
    done = effect(step, fighter, command.target) if effect else Done(fighter)
    deeds = done.deeds or [deed(action.name, fighter, fighter.in_hand)]
    after, ruling = budget.pay(step, done.fighter, deeds)
    if action.name not in _ON_THE_NEXT_SHOT:
        after = after.with_stance(aim=0, aim_at=None)
    step.put(after)
    typed = "" if effect else " ".join((command.target or "").split())
    words = shorten(step.for_the_table(typed), 300)
    step.emit(
        Acted(
            who=fighter.who,
            says=action.says,
            at=done.at,
            words=words,
            detail=done.detail,
            costs=tuple(d.cost for d in deeds) if step.turn.number else (),
            lost_aim=fighter.stance.aim > after.stance.aim == 0,
            ruling=ruling,
        )
    )


def pay(step: Step, fighter_id: int, name: str) -> None:
    """Charge for one of the actions that games share."""
    budget.check_ready(step, fighter := step.fighter(fighter_id))
    if ACTIONS.find(name).cost != "Free":
        fighter = initiative.ready(step, fighter)
    after, ruling = budget.pay(step, fighter, [deed(name, fighter, None)])
    step.put(after.with_stance(aim=0, aim_at=None))
    if ruling:
        step.emit(First(who=fighter.who, how=f"acts {ruling}: the GM's call"))


def as_common(fighter: Fighter, command: Act) -> Act:
    """Make `drop object` with a weapon's name mean `drop weapon`."""
    row = ACTIONS.names.match(command.name)
    guns = Names.of("", ((w.name, w) for w in fighter.sheet.weapons), any_word=True)
    drops = row is not None and row.name == "drop object" and guns.match(command.target or "")
    return command.but(name="drop weapon") if drops else command


def cover_of(fight: Fight, fighter: Fighter) -> Effect | None:
    return next((e for e in fight.effects if e.on == fighter.id and e.mods == COVER), None)


def _take_cover(step: Step, fighter: Fighter, target: str | None) -> Done:
    if cover_of(step.fight, fighter):
        raise RuleError(f"{fighter.name} is in cover already.")
    cover = Effect(name="cover", on=fighter.id, mods=COVER, own=not fighter.npc)
    step.fight = step.fight.but(effects=(*step.fight.effects, cover))
    return Done(fighter, f"{step.fight.content[MODIFIERS].find(COVER).value:+} TN to shots at them")


def _leave_cover(step: Step, fighter: Fighter, target: str | None) -> Done:
    if not (cover := cover_of(step.fight, fighter)):
        raise RuleError(f"{fighter.name} is not in cover.")
    step.fight = step.fight.but(effects=tuple(e for e in step.fight.effects if e != cover))
    return Done(fighter)


def _delay(step: Step, fighter: Fighter) -> None:
    if fighter.id not in step.turn.up or fighter.stance.budget.simple:
        raise RuleError(f"{fighter.name} can delay an action only when it comes, before using it.")
    step.put(fighter.with_stance(holding=True))
    lines = ("Act at any time to take it. It is lost when their next action comes.",)
    step.emit(Skipped(who=fighter.who, how="holds the action", lines=lines))
    step.set_turn(step.turn.but(up=tuple(i for i in step.turn.up if i != fighter.id)))
    if not step.turn.up:
        initiative.advance(step)


def _interrupt(step: Step, fighter: Fighter) -> None:
    if not fighter.stance.holding:
        raise RuleError(f"{fighter.name} holds no action. `delay` holds one.")
    initiative.ready(step, fighter)


def _spell_defence(step: Step, fighter: Fighter, target: str | None) -> Done:
    if not fighter.sheet.magic:
        raise RuleError(f"Spell defence is a magician's, and {fighter.name} is none.")
    pools: tuple[pool.Name, ...] = (
        ("magic", "combat") if step.rules.magic_pool == "magic" else ("magic",)
    )
    if target and not target.isdigit() and target.lower() not in ("all", "max", "half"):
        raise RuleError(
            "Spell defence guards every friend. `target` is how many dice, or empty for all."
        )
    dice = pool.read(target or "all", pool.left(fighter, "magic", step.rules))
    if not dice:
        raise RuleError(f"{fighter.name} has no dice to set aside.")
    step.typed_numbers_of(fighter)
    after, total = pool.draw(fighter, pools, dice, step.rules), fighter.stance.spell_defence + dice
    return Done(
        after.with_stance(spell_defence=total), f"{total} for the next friend whom a spell strikes"
    )


def _drop_spell(step: Step, fighter: Fighter, target: str | None) -> Done:
    step.put(fighter)
    name, fighter = buffs.drop(step, fighter, target), step.fighter(fighter.id)
    if (exchange := fighter.stance.exchange) and exchange.name == name:
        fighter = fighter.with_stance(exchange=None)  # Karma cannot improve a spell that is gone.
    return Done(fighter, name)


def _aim(step: Step, fighter: Fighter, target: str | None) -> Done:
    """Each aim takes 1 off the target number, up to half the skill."""
    skill = fighter.sheet.skill_for(fighter.gun(None))
    rating = (step.fight.operator_of(fighter) or fighter).sheet.skills.get(skill, 0)
    stance = fighter.stance
    at = step.find(target) if target else None
    same = at is None or stance.aim_at in (None, at.id)
    aim = stance.aim + 1 if same else 1
    if aim > rating // 2 and not step.overrules:
        raise RuleError(
            f"Aim counts up to half the skill: -{rating // 2} with {skill.title()} {rating}. "
            "Take the shot."
        )
    aimed = fighter.with_stance(aim=aim, aim_at=at.id if at else stance.aim_at)
    return Done(aimed, f"-{aim} TN on the next shot", at=at.who if at else None)


def _call_shot(step: Step, fighter: Fighter, target: str | None) -> Done:
    if fighter.stance.called_shot:
        raise RuleError(f"{fighter.name} has already called the next shot. Take it with `/attack`.")
    return Done(fighter.with_stance(called_shot=True), "+4 TN and one level more on the next shot")


def _reload(step: Step, fighter: Fighter, target: str | None) -> Done:
    """A clip comes out and another goes in. A gun without one takes a Complex Action."""
    *words, last = (target or "").replace(",", " ").replace(" with ", " ").split() or [""]
    row = step.fight.content[MODIFIERS].exact(last)
    kind = row.name if row and row.kind == "ammunition" else None
    gun = fighter.gun(" ".join(words) if kind else target)
    if step.turn.number and gun.weapon_class.skill == "throwing weapons":
        raise RuleError(f"The {gun.name} is restocked between fights, or by the GM's `/init set`.")
    if kind and gun.firearm:
        fighter = fighter.with_condition(loads=fighter.condition.loads | {gun.name: kind})
    elif fighter.loaded(gun) >= gun.ammo:
        raise RuleError(
            f"{fighter.name}'s {gun.name} is full. To reload another gun, name it as `target`."
        )
    if not gun.clip:
        deeds = [deed("reload", fighter, gun)]
    else:
        out = gun.name in fighter.stance.clips_out
        names = ["insert clip"] if out else ["remove clip", "insert clip"]
        deeds = [deed(name, fighter, gun) for name in names]
    return Done(
        load(fighter, gun, gun.ammo),
        f"{gun.name} {gun.ammo}/{gun.ammo} {kind or ''}".strip(),
        deeds,
    )


def load(fighter: Fighter, gun: Weapon, rounds: int) -> Fighter:
    clips_out = tuple(name for name in fighter.stance.clips_out if name != gun.name)
    return fighter.with_loaded(gun, rounds).with_stance(clips_out=clips_out)


def _remove_clip(step: Step, fighter: Fighter, target: str | None) -> Done:
    gun = _with_clip(fighter, target)
    if gun.name in fighter.stance.clips_out:
        raise RuleError(f"The {gun.name}'s clip is already out. Use `/action insert clip`.")
    after = fighter.with_loaded(gun, 0).with_stance(clips_out=(*fighter.stance.clips_out, gun.name))
    return Done(after, f"{gun.name} 0/{gun.ammo}", [deed("remove clip", fighter, gun)])


def _insert_clip(step: Step, fighter: Fighter, target: str | None) -> Done:
    gun = _with_clip(fighter, target)
    if gun.name not in fighter.stance.clips_out:
        raise RuleError(
            f"The old clip is still in the {gun.name}. Use `/action remove clip`, "
            "or `/action reload` for both."
        )
    return _reload(step, fighter, gun.name)


def _with_clip(fighter: Fighter, name: str | None) -> Weapon:
    gun = fighter.gun(name)
    if not gun.clip:
        raise RuleError(f"The {gun.name} has no clip. Use `/action reload`.")
    return gun


def _ready(step: Step, fighter: Fighter, target: str | None) -> Done:
    gun = fighter.weapon(target)
    if not target and len(fighter.sheet.weapons) > 1:
        names = (gun.name for gun in fighter.sheet.weapons)
        raise RuleError(f"Name the gun as `target`: {listing(names, 'or')}.")
    return Done(fighter.with_stance(weapon=gun.name), gun.name)


def _change_mode(step: Step, fighter: Fighter, target: str | None) -> Done:
    gun = fighter.gun(None)
    others = [mode for mode in gun.modes if mode != fighter.mode(gun)]
    if not others:
        raise RuleError(f"The {gun.name} fires {gun.modes[0]} only, so there is nothing to change.")
    if not target and len(others) > 1:
        raise RuleError(f"Name the mode as `target`: {listing(others, 'or')}.")
    mode = fire_modes.read_mode(gun, target) if target else others[0]
    after = fighter.with_stance(modes=fighter.stance.modes | {gun.name: mode})
    return Done(after, f"{gun.name} on {mode}")


def _posture(*, prone: bool) -> Callable[[Step, Fighter, str | None], Done]:
    def change(step: Step, fighter: Fighter, target: str | None) -> Done:
        if fighter.stance.prone == prone:
            raise RuleError(f"{fighter.name} is already {'prone' if prone else 'standing'}.")
        return Done(fighter.with_stance(prone=prone))

    return change


_EFFECTS: dict[str, Callable[[Step, Fighter, str | None], Done]] = {
    "aim": _aim,
    "spell defence": _spell_defence,
    "drop spell": _drop_spell,
    "take cover": _take_cover,
    "leave cover": _leave_cover,
    "call shot": _call_shot,
    "reload": _reload,
    "remove clip": _remove_clip,
    "insert clip": _insert_clip,
    "ready weapon": _ready,
    "change mode": _change_mode,
    "drop prone": _posture(prone=True),
    "stand up": _posture(prone=False),
}
