"""Shadowrun 4, as the engine sees it."""

from collections.abc import Sequence

from pydantic import JsonValue

from engine.core.commands import Spend
from engine.core.encounter import Effect
from engine.kit.turns import TurnTakingGame
from engine.systems.sr4 import (
    PRESETS,
    actions,
    answers,
    attack,
    casting,
    choices,
    contests,
    damage,
    edge,
    fields,
    healing,
    initiative,
    modifiers,
    odds,
    panel,
    rolls,
    sheet_text,
    tactics,
    tracker,
    turn_end,
    vehicles,
)
from engine.systems.sr4.compendium import COMPENDIUM
from engine.systems.sr4.sheet_reader import Reader
from engine.systems.sr4.state import Fighter, Question, Rules, Step, Turn


class Shadowrun4(TurnTakingGame[Fighter, Turn, Question, Rules]):
    key = "sr4"
    presets = PRESETS
    options = choices.OPTIONS
    reader = Reader
    compendium = COMPENDIUM
    round_name = "Combat Turn"
    turns_recur = True
    landed = "wound"
    help_lines = (
        "A pass holds one action, at one target. There is no delaying.",
        "`/attack target`; add `rounds:3`, `range:medium` or `mods:cover, +2`.",
        "`pool:1` spends Edge before a roll; the menu or `/spend` does so after it.",
        "When you are attacked, press Soak (in melee, Defend) or Full defence.",
        "`/cast` casts a spell, and `/summon` calls a spirit. The drain is rolled for you.",
        "`/action` aims, reloads and more. `/contest` runs chases and grapples.",
    )

    fighter_type = Fighter
    turn_type = Turn
    payload_type = Question
    rules_type = Rules

    sheet_lines = staticmethod(sheet_text.lines)
    begin = staticmethod(initiative.begin)
    pass_turn = staticmethod(initiative.pass_turn)
    joined = staticmethod(initiative.joined)
    ending = staticmethod(answers.ending)
    attack = staticmethod(attack.attack)
    act = staticmethod(actions.act)
    pay = staticmethod(actions.pay)
    cast = staticmethod(casting.cast)
    summon = staticmethod(casting.cast)
    spell_dials = staticmethod(panel.spell_dials)
    summon_dials = staticmethod(panel.summon_dials)
    magic_odds = staticmethod(odds.magic)
    actions = actions.ACTIONS
    ruling = staticmethod(turn_end.ruling)
    answer = staticmethod(turn_end.answer)
    contest = staticmethod(contests.contest)
    read_effect = staticmethod(modifiers.read_effect)
    damage = staticmethod(damage.damage)
    heal = staticmethod(healing.heal)
    treat = staticmethod(healing.treat)
    write_sheet = staticmethod(sheet_text.write)
    sheet_facts = staticmethod(sheet_text.facts)
    set_field = staticmethod(fields.set_field)
    roll = staticmethod(rolls.roll)
    turn_card = staticmethod(tracker.turn_card)
    advice = staticmethod(tracker.advice)
    progress = staticmethod(tracker.progress)
    decision_card = staticmethod(answers.decision_card)
    offer_card = staticmethod(edge.offer_card)
    confidences = staticmethod(tracker.confidences)
    monitor = staticmethod(tracker.monitor)
    tracker = staticmethod(tracker.tracker)
    attack_odds = staticmethod(odds.attack)
    roll_odds = staticmethod(odds.roll)
    dials = staticmethod(panel.dials)
    doable = staticmethod(panel.doable)
    in_hand = staticmethod(panel.in_hand)
    attack_word = staticmethod(panel.attack_word)
    aid_methods = staticmethod(panel.aid_methods)
    turn_buttons = staticmethod(panel.turn_buttons)
    moves = staticmethod(tactics.moves)
    can_harm = staticmethod(tactics.can_harm)
    ways = staticmethod(odds.ways)
    standing_answers = panel.STANDING_ANSWERS
    standing_answer = staticmethod(panel.standing_answer)

    @staticmethod
    def left(step: Step, fighters: Sequence[Fighter]) -> None:
        vehicles.left(step, fighters)
        initiative.left(step, fighters)
        turn_end.resume(step)

    @staticmethod
    def spend(step: Step, holder: Fighter | None, command: Spend, /) -> None:
        edge.spend(step, holder, command)
        turn_end.resume(step)

    def has_acted(self, fighter: Fighter, /) -> bool:
        return fighter.stance.acted

    def check_effect(self, effect: Effect, /) -> Effect:
        return modifiers.read_effect(self.spelled_out(effect), self.content)

    def summary(self, fighter: Fighter) -> dict[str, JsonValue]:
        return {
            "damage": {"physical": fighter.boxes.physical, "stun": fighter.boxes.stun},
            "ammo": {w.name: fighter.loaded(w) for w in fighter.sheet.weapons if w.ammo},
            "edge": fighter.edge,
            "initiative": fighter.score,
            "prone": fighter.stance.prone,
        }
