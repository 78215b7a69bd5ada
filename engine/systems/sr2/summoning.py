"""`/summon`: the Conjuring Test, its drain, and the spirit."""

from engine.core.commands import Summon
from engine.core.errors import RuleError
from engine.core.notes import Did
from engine.core.text import dotted
from engine.kit import spirits
from engine.systems.sr2 import budget, casting, initiative, modifiers, pool, skills
from engine.systems.sr2.budget import Deed
from engine.systems.sr2.damage import DamageCode, Level
from engine.systems.sr2.dice import LOWEST_TN, Term
from engine.systems.sr2.events.rolls import Side, Tested
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.sheet_reader import SPIRITS, Reader
from engine.systems.sr2.state import Fighter, Hit, Step

__all__ = ["appear", "drain_of", "summon"]


def drain_of(summoner: Fighter, force: int) -> Hit:
    """Return the drain, whose level goes by how the Force compares with Charisma."""
    charisma = summoner.sheet.charisma
    level = Level(1 + (2 * force >= charisma) + (force > charisma) + (force > 2 * charisma))
    track = "physical" if force > charisma else "stun"
    code = DamageCode.model_validate(
        {"power": max(LOWEST_TN, force), "level": level, "track": track}
    )
    return Hit(kind="drain", attacker=None, successes=0, code=code, armor="none", conjured=True)


def summon(step: Step, summoner: Fighter, command: Summon) -> None:
    budget.check_ready(step, summoner := initiative.ready(step, summoner))
    force = spirits.force_of(step, summoner, command.force, summoner.sheet.magic)
    spirit = step.fight.content[SPIRITS].find(command.spirit)
    if "conjuring" not in summoner.sheet.skills:
        raise RuleError(f"{summoner.name} cannot conjure. A sheet says so with `conjuring 5`.")
    rating = skills.of_skill(summoner.sheet, "conjuring")
    pool_dice = pool.read(
        command.pool, min(rating.pool_limit, pool.left(summoner, "magic", step.rules))
    )
    if pool_dice > rating.pool_limit:
        raise RuleError(f"It takes at most as many pool dice as Conjuring: {rating.pool_limit}.")
    summoner, ruling = budget.pay(step, summoner, [Deed("summon", "Complex")])
    summoner = pool.draw(summoner, ("magic",), pool_dice, step.rules).with_stance(aim=0)
    for_drain = pool.read(command.drain_pool, pool.left(summoner, "magic", step.rules))
    pool.draw(summoner, ("magic",), for_drain, step.rules)
    step.put(summoner)
    step.typed_numbers_of(summoner)

    given = casting.given_mods(step, command.mods)
    mods = modifiers.with_effects(given, step.fight.effects_on(summoner.id), sees=False)
    terms, tests = (
        [Term(label="Force", value=force), *casting.hindrances(summoner, mods)],
        Tests(step),
    )
    karma = mods.total("karma")
    test = tests.roll(
        "conjuring", summoner.id, terms, rating.dice, pool_dice, karma, because=rating.because
    )
    step.emit(
        Tested(
            title="{} conjures a spirit",
            named=(summoner.who,),
            lines=(dotted(ruling and f"GM's call: {ruling}"),),
            secret_lines=(f"{spirit.name}, Force {force}",),
            sides=(Side(who=summoner.who, test=test),),
        )
    )
    code = DamageCode(power=force, level=Level.LIGHT)
    call = Hit(
        kind="summon",
        attacker=summoner.who,
        successes=test.successes,
        code=code,
        armor="none",
        name=spirit.name,
    )
    appear(step, summoner, call, tests)
    drain = drain_of(summoner, force)
    casting.suffer_drain(
        step, summoner.id, drain, tests, None if command.drain_pool is None else for_drain
    )
    tests.offer(spirit.name)


def appear(step: Step, summoner: Fighter, call: Hit, tests: Tests) -> None:
    """Bring the spirit in, with a service for each success. `call.note` names one that is here."""
    if spirit := step.fight.called(call.note):
        spirits.owed(step, spirit, call.successes - call.services)
    elif call.successes:
        stats = spirits.stats_at(step.fight.content[SPIRITS].find(call.name), call.code.power)
        sheet = Reader.parse(stats, None, step.fight.content).sheet
        spirit = spirits.bring(step, summoner, call.name, sheet, call.successes)
        step.dice.of("initiative")
        initiative.joined(step, [spirit])
    else:
        step.emit(Did(who=summoner.who, how="gets no answer"))
    tests.hits.append(
        (summoner.id, call.but(note=spirit.name if spirit else "", services=call.successes))
    )
