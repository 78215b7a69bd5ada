"""Mutant Chronicles, as the engine sees it."""

from pydantic import JsonValue

from engine.core.encounter import Effect
from engine.kit.game import DeclaredGame
from engine.systems.mutant import (
    PRESETS,
    choices,
    declaring,
    dice,
    fields,
    form,
    healing,
    initiative,
    odds,
    orders,
    panel,
    rounds,
    sheet_text,
    tactics,
    tracker,
    wounds,
)
from engine.systems.mutant.body import PARTS
from engine.systems.mutant.compendium import COMPENDIUM
from engine.systems.mutant.sheet_text import Reader
from engine.systems.mutant.state import Fight, Fighter, Nothing, Round
from engine.systems.mutant.switches import Rules


class MutantChronicles(DeclaredGame[Fighter, Round, Nothing, Rules]):
    key = "mutant"
    presets = PRESETS
    options = choices.OPTIONS
    actions = choices.ACTIONS
    reader = Reader
    compendium = COMPENDIUM
    round_name = "round"
    rerolls = True
    help_lines = (
        "Everyone gives all their actions in secret, and the GM posts one report.",
        "`/declare` opens a form; or type `orders` like: aim, burst Guard, move.",
        "`/attack` and `/action` add one order. `/status` shows yours.",
        "An attack is 1 action; `mods:controlled` is 2, with less range penalty.",
        "Avoid, Parry and armor are rolled for you.",
    )

    fighter_type = Fighter
    turn_type = Round
    payload_type = Nothing
    rules_type = Rules

    sheet_lines = staticmethod(sheet_text.lines)
    up = staticmethod(initiative.up)
    passing = staticmethod(rounds.passing)
    actions_spent = staticmethod(rounds.actions_spent)
    rounds_played = staticmethod(rounds.rounds_played)
    begin = staticmethod(rounds.begin)
    pass_turn = staticmethod(rounds.pass_turn)
    joined = staticmethod(rounds.joined)
    left = staticmethod(rounds.left)
    attack = staticmethod(declaring.attack)
    act = staticmethod(declaring.act)
    declare = staticmethod(declaring.declare)
    modify_orders = staticmethod(declaring.modify_orders)
    orders_form = staticmethod(form.orders_form)
    read_effect = staticmethod(dice.read_effect)
    soak_afterwards = staticmethod(wounds.soak_afterwards)
    damage = staticmethod(wounds.damage)
    heal = staticmethod(healing.heal)
    treat = staticmethod(healing.treat)
    write_sheet = staticmethod(sheet_text.write)
    sheet_facts = staticmethod(sheet_text.facts)
    set_field = staticmethod(fields.set_field)
    roll = staticmethod(fields.roll)
    turn_card = staticmethod(tracker.turn_card)
    progress = staticmethod(tracker.progress)
    advice = staticmethod(tracker.advice)
    confidences = staticmethod(tracker.confidences)
    monitor = staticmethod(tracker.monitor)
    tracker = staticmethod(tracker.tracker)
    attack_odds = staticmethod(odds.attack)
    roll_odds = staticmethod(odds.roll)
    dials = staticmethod(panel.dials)
    doable = staticmethod(panel.doable)
    in_hand = staticmethod(panel.in_hand)
    attack_word = staticmethod(panel.attack_word)
    moves = staticmethod(tactics.moves)
    can_harm = staticmethod(tactics.can_harm)

    def check_effect(self, effect: Effect, /) -> Effect:
        return dice.read_effect(self.spelled_out(effect))

    def round(self, fight: Fight) -> int:
        return fight.turn.number

    def by_post(self, fight: Fight) -> bool:
        return fight.rules.resolve == "report"

    def may_pass(self, fight: Fight, player: int) -> bool:
        return fight.rules.resolve == "live" and super().may_pass(fight, player)

    def current(self, fight: Fight) -> Fighter | None:
        """In live play, the first of those up who has actions left; the hidden come last."""
        up = self.up(fight) if fight.rules.resolve == "live" else []
        up = initiative.in_sight(fight, up) or up
        return min(up, key=lambda f: orders.total(f.stance.done, f) >= f.actions, default=None)

    def summary(self, fighter: Fighter) -> dict[str, JsonValue]:
        return {
            "damage": {part: fighter.condition.damage.get(part, 0) for part in PARTS},
            "ammo": {w.name: fighter.loaded(w) for w in fighter.sheet.weapons if w.ammo},
            "av": {part: fighter.av(part) for part in PARTS},
            "declared": bool(fighter.stance.orders),
        }
