"""Genesys, as the engine sees it."""

from collections.abc import Sequence

from pydantic import JsonValue

from engine.core.encounter import Effect
from engine.core.game import Reading
from engine.core.limits import MAX_FIGHTERS
from engine.core.model import Frozen
from engine.core.text import number
from engine.kit.game import DeclaredGame
from engine.systems.genesys import (
    PRESETS,
    actions,
    attack,
    budget,
    choices,
    damage,
    fields,
    healing,
    initiative,
    modifiers,
    odds,
    panel,
    parrying,
    rolls,
    sheet_text,
    slots,
    spending,
    story,
    tactics,
    talents,
    tracker,
)
from engine.systems.genesys.compendium import COMPENDIUM
from engine.systems.genesys.sheet import Sheet
from engine.systems.genesys.sheet_reader import Reader
from engine.systems.genesys.state import Fight, Fighter, Order, Rules, WhichLimb


class Genesys(DeclaredGame[Fighter, Order, WhichLimb, Rules]):
    key = "genesys"
    presets = PRESETS
    options = choices.OPTIONS
    reader = Reader
    compendium = COMPENDIUM
    round_name = "round"
    help_lines = (
        "In your side's slot, just act: that takes it.",
        "A turn holds one action and one manoeuvre; a second costs 2 strain.",
        "`/attack target` attacks; `mods:aim` aims first. Add `range:medium` or `mode:auto-fire`.",
        "`/action` moves, takes cover, assists and more.",
        "Spend symbols from the menu or with `/spend`. `pool:1` spends a Story Point.",
        "`/roll what:yygpp`, or `what:athletics tn:hard`. `/heal method:medicine`.",
    )

    fighter_type = Fighter
    turn_type = Order
    payload_type = WhichLimb
    rules_type = Rules

    sheet_lines = staticmethod(sheet_text.lines)
    up = staticmethod(slots.up)
    passing = staticmethod(initiative.passing)
    begin = staticmethod(initiative.begin)
    pass_turn = staticmethod(initiative.pass_turn)
    joined = staticmethod(initiative.joined)
    left = staticmethod(initiative.left)
    ended = staticmethod(healing.offer_recovery)
    attack = staticmethod(attack.attack)
    act = staticmethod(actions.act)
    pay = staticmethod(actions.pay)
    ruling = staticmethod(parrying.ruling)
    standing_answers_of = staticmethod(talents.standing_answers)
    actions = actions.ACTIONS
    answer = staticmethod(fields.answer_limb)
    spend = staticmethod(spending.spend)
    soak_afterwards = staticmethod(damage.soak_afterwards)
    damage = staticmethod(damage.damage)
    heal = staticmethod(healing.heal)
    treat = staticmethod(healing.treat)
    write_sheet = staticmethod(sheet_text.write)
    sheet_facts = staticmethod(sheet_text.facts)
    set_field = staticmethod(fields.set_field)
    read_effect = staticmethod(modifiers.read_effect)
    set_pool = staticmethod(story.set_pool)
    roll = staticmethod(rolls.roll)
    turn_card = staticmethod(tracker.turn_card)
    progress = staticmethod(tracker.progress)
    decision_card = staticmethod(fields.limb_card)
    offer_card = staticmethod(spending.offer_card)
    monitor = staticmethod(tracker.monitor)
    tracker = staticmethod(tracker.tracker)
    attack_odds = staticmethod(odds.attack)
    roll_odds = staticmethod(odds.roll)
    dials = staticmethod(panel.dials)
    doable = staticmethod(panel.doable)
    in_hand = staticmethod(panel.in_hand)
    attack_word = staticmethod(panel.attack_word)
    aid_methods = staticmethod(panel.aid_methods)
    moves = staticmethod(tactics.moves)
    can_harm = staticmethod(tactics.can_harm)
    usual_answer = staticmethod(tactics.usual_answer)

    def owns_notation(self, what: str) -> bool:
        return rolls.is_pool(what)

    def read_sheet(self, text: str, base: Fighter | None = None) -> Reading:
        reading = super().read_sheet(text, base)
        return (
            sheet_text.for_a_player(reading)
            if base and not (base.npc or base.companion)
            else reading
        )

    def muster(self, sheet: Frozen, count: int) -> Sequence[Frozen]:
        if isinstance(sheet, Sheet) and sheet.kind == "minion":
            return [sheet.but(size=count) if count > 1 else sheet]
        return [sheet] * count

    def heads(self, fighter: Fighter, /) -> int:
        return fighter.alive if fighter.kind == "minion" else 1

    def with_more_heads(self, fighter: Fighter, more: int, /) -> Fighter | None:
        if fighter.kind != "minion":
            return None
        return fighter.with_natural(
            size=number(fighter.size + more, "A group's size", 1, MAX_FIGHTERS)
        )

    def round(self, fight: Fight) -> int:
        return fight.turn.round

    def current(self, fight: Fight) -> Fighter | None:
        """Of a group, the first who still has an action. Nobody in a slot that is open."""
        if len(slots.candidates(fight)) > 1:
            return None
        return min(
            slots.up(fight),
            key=lambda f: f.status != "up" or not budget.has_action(f),
            default=None,
        )

    def actions_spent(self, fight: Fight) -> bool:
        return bool(fight.turn.active) and all(map(budget.spent, slots.active(fight)))

    def check_effect(self, effect: Effect, /) -> Effect:
        return modifiers.read_effect(self.spelled_out(effect), self.content)

    def summary(self, fighter: Fighter) -> dict[str, JsonValue]:
        condition = fighter.condition
        loaded = ((weapon.name, fighter.loaded(weapon)) for weapon in fighter.sheet.weapons)
        found: dict[str, JsonValue] = {
            "damage": {"wounds": condition.wounds, "strain": condition.strain},
            "ammo": {name: left for name, left in loaded if left is not None},
            "criticals": [injury.name for injury in condition.injuries],
        }
        return found | {"alive": fighter.alive} if fighter.kind == "minion" else found
