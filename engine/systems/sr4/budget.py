"""One action a pass."""

from engine.core.errors import NotAllowed, RuleError
from engine.core.notes import First
from engine.core.text import listing
from engine.systems.sr4.state import Fighter, Step


def check_able(fighter: Fighter) -> None:
    if not fighter.acts:
        raise RuleError(f"{fighter.name} is a {fighter.sheet.kind}, and takes no actions.")
    fighter.check_standing()


def pay(step: Step, fighter_id: int) -> Fighter:
    """Uses the action, and spoils any aim. Returns the fighter as they were, aim and all."""
    fighter = step.fighter(fighter_id)
    check_able(fighter)
    if step.fight.waiting_for(fighter_id) and not step.overrules:
        raise RuleError(f"An attack is waiting for {fighter.name}. Answer it first with `/soak`.")
    after = fighter.with_stance(aim=0, free_action=None, exchange=None)
    if fighter.stance.free_action:
        how = "takes one last action" if fighter.stance.free_action == "last" else "acts unnoticed"
        step.emit(First(who=fighter.who, how=how))
    elif fighter_id in step.turn.up:
        if fighter.stance.acted:
            rule = f"A pass holds one action, and {fighter.name}'s is used. End it with `/pass`."
            overrule(step, fighter, rule, "takes a second action")
        after = after.with_stance(acted=True)
    elif step.turn.number:
        up = listing(step.view.names(map(step.fighter, step.turn.up)))
        rule = f"It is not {fighter.name}'s turn. Up now: {up or 'nobody'}. You will be pinged."
        overrule(step, fighter, rule, "acts out of turn")
    step.put(after)
    if rigger := step.fight.operator_of(fighter):  # Or Edge would go on their older roll.
        step.put(rigger.with_stance(exchange=None))
    return fighter


def overrule(step: Step, fighter: Fighter, rule: str, although: str) -> None:
    if not step.overrules:
        raise NotAllowed(rule)
    step.emit(First(who=fighter.who, how=f"{although}: ⚠️ the GM's call"))


def check_begun(step: Step, fighter: Fighter) -> None:
    if not (step.turn.number or step.overrules or fighter.stance.free_action):
        raise NotAllowed(
            "Initiative has not been rolled. Wait for the GM's `/init roll`; "
            "or, if you have not been noticed, ask them to set your `unnoticed`."
        )


def full_defence(step: Step, fighter_id: int) -> None:
    """It costs this action if that is still to be had, or else the next."""
    fighter = step.fighter(fighter_id)
    check_able(fighter)
    if not (fighter.person or fighter.operator):
        raise RuleError(f"{fighter.name} has no Dodge of its own. A rigger who jumps in lends it.")
    if fighter.stance.full_defence:
        raise RuleError(f"{fighter.name} is already on full defence.")
    now = fighter_id in step.turn.up and not fighter.stance.acted
    acted = fighter.stance.acted or now
    step.put(fighter.with_stance(full_defence=True, acted=acted, owes_action=not now, aim=0))
    step.emit(
        First(
            who=fighter.who,
            how=f"goes on full defence, for {'this' if now else 'their next'} action",
        )
    )
