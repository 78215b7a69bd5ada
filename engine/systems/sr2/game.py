"""Shadowrun 2, as the engine sees it."""

from collections.abc import Sequence

from pydantic import JsonValue

from engine.core.commands import Act
from engine.core.encounter import Effect
from engine.kit.turns import TurnTakingGame
from engine.systems.sr2 import (
    PRESETS,
    actions,
    answers,
    budget,
    casting,
    choices,
    fields,
    healing,
    initiative,
    karma,
    modifiers,
    odds,
    panel,
    pool,
    rolls,
    rulings,
    sheet_text,
    shooting,
    summoning,
    tactics,
    tracker,
    wounds,
)
from engine.systems.sr2.compendium import COMPENDIUM
from engine.systems.sr2.sheet_reader import Reader
from engine.systems.sr2.state import Fighter, Hit, Order, Step
from engine.systems.sr2.switches import Rules


class Shadowrun2(TurnTakingGame[Fighter, Order, Hit, Rules]):
    key = "sr2"
    presets = PRESETS
    options = choices.OPTIONS
    reader = Reader
    compendium = COMPENDIUM
    round_name = "Combat Turn"
    turns_recur = True
    landed = "wound"
    help_lines = (
        "An action holds one Free, and two Simple or one Complex.",
        "`/attack target` fires once; `times:2` fires twice.",
        "Add `range:medium`, `mode:BF`, `pool:3` or `mods:cover, target running`.",
        "`/action` aims, reloads, delays and more. `/cast` casts a spell.",
        "Spend Karma from the menu under a roll, or with `/spend`.",
        "When you are hit, press Soak, or `/soak pool:3` to add Combat Pool.",
    )

    fighter_type = Fighter
    turn_type = Order
    payload_type = Hit
    rules_type = Rules

    joined = staticmethod(initiative.joined)
    left = staticmethod(initiative.left)
    attack = staticmethod(shooting.attack)
    act = staticmethod(actions.act)
    pay = staticmethod(actions.pay)
    actions = actions.ACTIONS
    answer = staticmethod(answers.answer)
    ruling = staticmethod(rulings.ruling)
    cast = staticmethod(casting.cast)
    summon = staticmethod(summoning.summon)
    spend = staticmethod(karma.spend)
    treat = staticmethod(healing.treat)
    ended = staticmethod(karma.refresh)
    set_pool = staticmethod(karma.set_pool)
    read_effect = staticmethod(modifiers.read_effect)
    offer_card = staticmethod(karma.offer_card)
    confidences = staticmethod(tracker.confidences)
    damage = staticmethod(wounds.damage)
    heal = staticmethod(wounds.heal)
    write_sheet = staticmethod(sheet_text.write)
    sheet_facts = staticmethod(sheet_text.facts)
    set_field = staticmethod(fields.set_field)
    roll = staticmethod(rolls.roll)
    turn_card = staticmethod(tracker.turn_card)
    progress = staticmethod(tracker.progress)
    decision_card = staticmethod(answers.decision_card)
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
    ways = staticmethod(odds.ways)
    standing_answers = panel.STANDING_ANSWERS
    standing_answer = staticmethod(panel.standing_answer)
    spell_dials = staticmethod(panel.spell_dials)
    summon_dials = staticmethod(panel.summon_dials)
    magic_odds = staticmethod(odds.magic)

    def act_in_common(self, step: Step, actor: Fighter, command: Act, /) -> bool:
        rigger, body = step.fight.operator_of(actor) or actor, step.fight.body_of(actor)
        if done := super().act_in_common(step, actor, actions.as_common(actor, command)):
            pool.lend(step, rigger.id, body.id)
        return done

    def sheet_lines(self, fighter: Fighter) -> tuple[str, ...]:
        return sheet_text.lines(fighter.sheet)

    def has_acted(self, fighter: Fighter, /) -> bool:
        return budget.spent(fighter.stance.budget)

    def begin(self, step: Step, surprised: Sequence[Fighter]) -> None:
        initiative.new_turn(step, rulings.surprise(step, surprised))

    def pass_turn(self, step: Step, to: str | None) -> None:
        if to:
            initiative.jump(step, to)
        else:
            initiative.advance(step)

    def check_effect(self, effect: Effect, /) -> Effect:
        return modifiers.read_effect(self.spelled_out(effect), self.content)

    def summary(self, fighter: Fighter) -> dict[str, JsonValue]:
        return {
            "damage": {"physical": fighter.monitor.physical, "stun": fighter.monitor.stun},
            "ammo": {gun.name: fighter.loaded(gun) for gun in fighter.guns},
            "combat_pool": fighter.pool,
            "karma": fighter.karma,
        }
