"""`/cast`: a spell, what it does to each target, and its drain."""

from collections.abc import Sequence

from engine.core.commands import Cast
from engine.core.errors import RuleError
from engine.core.limits import MAX_RATING
from engine.core.names import Names
from engine.core.text import dotted, number, plural, quote
from engine.kit import buffs
from engine.systems.sr2 import budget, initiative, modifiers, pool, resistance, skills
from engine.systems.sr2.budget import Deed
from engine.systems.sr2.damage import DamageCode, Level
from engine.systems.sr2.dice import LOWEST_TN, Term, target_number
from engine.systems.sr2.events.harm import Harm, Healed, Resisted, Untouched
from engine.systems.sr2.events.rolls import AreaTarget, Side, Tested
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.modifiers import Mods
from engine.systems.sr2.spells import SPELLS, Spell
from engine.systems.sr2.state import Fighter, Hit, Step
from engine.systems.sr2.switches import Rules

KINDS: tuple[modifiers.Kind, ...] = ("situation", "visibility", "vision", "karma")
AVERAGE_TN = 4


def _spell(step: Step, caster: Fighter, typed: str) -> Spell:
    if not caster.sheet.magic:
        raise RuleError(
            f"{caster.name} is no magician. A sheet says so with `spell Mana Bolt 5` or `magic 6`."
        )
    known = Names.of(f"spell of {caster.name}'s called", ((s.name, s) for s in caster.sheet.spells))
    stock = step.fight.content[SPELLS]
    spell = (step.gm and not known.exact(typed) and stock.exact(typed)) or known.find(typed)
    # A sheet may have a sustained spell from before the bot knew what it does.
    like = stock.exact(spell.name) if spell.sustained and not spell.buff.changes else None
    return spell.but(buff=like.buff, quickens=like.quickens) if like else spell


def is_buff(spell: Spell) -> bool:
    """Tell whether it lies on one target for as long as it is sustained."""
    return spell.sustained and not (spell.level or spell.heals or spell.area)


def _is_wasted(spell: Spell, target: Fighter) -> bool:
    """Tell whether it would quicken reflexes that are cybered."""
    implants = (trait for trait in target.sheet.traits if trait.essence)
    boosted = any(c.rating == "initiative dice" for trait in implants for c in trait.changes)
    return spell.quickens and (boosted or target.sheet.wired_reflexes > 0)


def _check_target(step: Step, caster: Fighter, spell: Spell, target: Fighter) -> None:
    sheet = target.sheet
    if target.status == "dead" or (spell.heals and not target.monitor.physical):
        raise RuleError(f"{target.name} is {'dead' if target.status == 'dead' else 'not wounded'}.")
    if sheet.vehicle and spell.mana and not spell.area:
        raise RuleError(f"{spell.name} is a mana spell, and does nothing to a vehicle.")
    if spell.personal and target.id != caster.id:
        raise RuleError(f"{spell.name} is for its caster alone. Leave `target` out.")
    if _is_wasted(spell, target) and step.view.knows(target):
        raise RuleError(f"{spell.name} does not work on {target.name}'s cybered reflexes.")
    if is_buff(spell):
        buffs.check_new(step, spell.name, target)


def _force(step: Step, caster: Fighter, spell: Spell, asked: int | None) -> int:
    magic, capped = caster.sheet.magic, step.rules.drain_type == "spell"
    usual = min(spell.force or magic, magic) if capped else spell.force or magic
    force = number(usual if asked is None else asked, "`force`", 1, MAX_RATING)
    if capped and force > magic:
        raise RuleError(f"Force is capped by Magic, and {caster.name} has Magic {magic}.")
    if spell.force and force > spell.force:
        raise RuleError(
            f"{caster.name} knows {spell.name} at Force {spell.force}, and cannot cast it higher."
        )
    return force


def _targets(step: Step, caster: Fighter, spell: Spell, text: str | None) -> list[Fighter]:
    names = step.fight.names_in(text, step.view) if text else []
    found = (f for name in names for f in step.fight.family(name, step.view) or step.find_all(name))
    targets = list({fighter.id: fighter for fighter in found}.values()) or [caster] * (
        spell.heals or is_buff(spell)
    )
    if not targets and spell.level:
        raise RuleError(
            "Name a `target`" + (", or all who are in the area." if spell.area else ".")
        )
    if targets[1:] and not spell.area:
        raise RuleError(f"{spell.name} is no area spell, so it has one target.")
    for target in targets:
        _check_target(step, caster, spell, target)
    return targets


def _base(spell: Spell, target: Fighter | None) -> Term:
    if target and spell.heals:
        return Term(label="10 - Essence:", value=10 - int(target.sheet.essence))
    if target and spell.level:
        name = "willpower" if spell.mana else "body"
        return Term(label=name.title(), value=target.sheet.attribute(name))
    if target and spell.quickens:
        return Term(label="twice Reaction", value=2 * target.sheet.reaction)
    return Term(label="base", value=spell.tn)


def given_mods(step: Step, text: str | None) -> Mods:
    mods = modifiers.typed_in(step, text, KINDS)
    for row in mods.of("situation"):
        if row.name not in (modifiers.COVER, modifiers.SUSTAINING):
            raise RuleError(f"{quote(row.name)} is for shots. Give a number, like `+2`.")
    return mods


def _terms(
    step: Step, caster: Fighter, spell: Spell, mods: Mods, target: Fighter | None
) -> list[Term]:
    if target and spell.level:
        mods = modifiers.against(mods, step.fight.effects_on(target.id), only_cover=True)
    return [_base(spell, target), *hindrances(caster, mods)]


def hindrances(caster: Fighter, mods: Mods) -> list[Term]:
    held = [Term(label="sustaining", value=2 * len(caster.sustained))] if caster.sustained else []
    return [*mods.terms(caster.sheet.eyes), *skills.wound_terms(caster), *held]


def sustain(step: Step, caster_id: int, name: str) -> None:
    """Keep up a spell that has succeeded, if it lasts and lies on no one target."""
    caster = step.fighter(caster_id)
    spell = next((s for s in caster.sheet.spells if s.name == name), None) or step.fight.content[
        SPELLS
    ].exact(name)
    if spell and spell.sustained and not is_buff(spell):
        step.put(caster.with_stance(sustained=(*caster.stance.sustained, name)))


def spell_and_drain(step: Step, caster: Fighter, command: Cast) -> tuple[Hit, Hit, list[Fighter]]:
    """Return what a spell would deal, its drain, and its targets."""
    spell = _spell(step, caster, command.spell)
    force = _force(step, caster, spell, command.force)
    targets = _targets(step, caster, spell, command.target)
    drain = drain_of(step.rules, caster, spell, force, targets)
    hit = hit_of(step, caster, spell, force)
    return hit if spell.level or spell.heals else hit.but(kind="buff"), drain, targets


def cast(step: Step, caster: Fighter, command: Cast) -> None:
    budget.check_ready(step, caster := initiative.ready(step, caster))
    spell = _spell(step, caster, command.spell)
    force, targets = (
        _force(step, caster, spell, command.force),
        _targets(step, caster, spell, command.target),
    )
    if spell.level:
        budget.check_turn(step, caster)
    pool_dice = pool.read(
        command.pool, min(caster.sheet.magic, pool.left(caster, "magic", step.rules))
    )
    if pool_dice > caster.sheet.magic:
        raise RuleError(f"A spell takes at most as many pool dice as Magic: {caster.sheet.magic}.")
    caster, ruling = budget.pay(step, caster, [Deed("cast a spell", "Complex")])
    caster = pool.draw(caster, ("magic",), pool_dice, step.rules).with_stance(aim=0)
    for_drain = pool.read(command.drain_pool, pool.left(caster, "magic", step.rules))
    pool.draw(caster, ("magic",), for_drain, step.rules)
    step.put(caster)
    if command.force or command.pool or command.drain_pool:
        step.typed_numbers_of(caster)

    given = given_mods(step, command.mods)
    mods = modifiers.with_effects(given, step.fight.effects_on(caster.id), sees=bool(spell.level))
    each = [_terms(step, caster, spell, mods, target) for target in targets]
    each = each or [_terms(step, caster, spell, mods, None)]
    tests = Tests(step)
    # One roll serves every target: a die has failed only if it misses the easiest.
    easiest, hardest = min(each, key=target_number), max(map(target_number, each))
    test = tests.roll("spell", caster.id, easiest, force, pool_dice, mods.total("karma"), hardest)
    area = tuple(
        AreaTarget(who=target.who, tn=target_number(terms), terms=tuple(terms))
        for target, terms in zip(targets, each, strict=False)
        if spell.area and spell.level
    )
    aimed = [] if area or len(targets) > 1 else [target.who for target in targets]
    drain = drain_of(step.rules, caster, spell, force, targets)
    step.emit(
        Tested(
            title=f"{{}} casts {spell.name}" + (" on {}" if aimed else ""),
            named=(caster.who, *aimed),
            lines=(dotted(spell.sustained and "sustained", ruling and f"GM's call: {ruling}"),),
            secret_lines=(
                f"Force {force}"
                + (f" + {plural(pool_dice, 'pool die', 'pool dice')}" if pool_dice else ""),
            ),
            sides=(
                Side(
                    who=caster.who,
                    test=test,
                    against=tuple(
                        t.who for t in targets if spell.level or spell.heals or spell.quickens
                    ),
                    area=area,
                ),
            ),
        )
    )
    for target, terms in zip(
        targets if spell.level or spell.heals or is_buff(spell) else (), each, strict=False
    ):
        hit = hit_of(step, caster, spell, force).but(tn=target_number(terms))
        # A refusal would have given an NPC's implants away.
        hit = hit.but(buff=buffs.Buff()) if _is_wasted(spell, target) else hit
        strike(step, step.fighter(target.id), hit.but(successes=test.against(hit.tn)), tests)
    if test.successes:
        sustain(step, caster.id, spell.name)
    suffer_drain(step, caster.id, drain, tests, None if command.drain_pool is None else for_drain)
    tests.offer(spell.name)


def hit_of(step: Step, caster: Fighter, spell: Spell, force: int) -> Hit:
    level = spell.drain[1] if step.rules.spell_level == "drain" else spell.level or Level.LIGHT
    return Hit(
        kind="heal" if spell.heals else "buff" if is_buff(spell) else "spell",
        attacker=caster.who,
        successes=0,
        code=DamageCode(power=force, level=level, track="stun" if spell.stun else "physical"),
        armor="none",
        name=spell.name,
        mana=spell.mana,
        buff=spell.buff,
    )


def strike(step: Step, target: Fighter, hit: Hit, tests: Tests) -> None:
    if hit.kind == "buff" and hit.successes and hit.attacker:
        tests.hits.append((target.id, hit))
        caster = step.fighter(hit.attacker.id)
        buffs.sustain(step, caster, hit.name, target, hit.buff.at(hit.successes))
    elif hit.kind == "heal" and hit.successes:
        tests.hits.append((target.id, hit))
        after = tests.change(target.id, target.monitor.healed(hit.successes, "physical"))
        step.emit(Healed(before=target.monitor, after=Harm.of(after)))
    elif not hit.successes or (hit.mana and target.sheet.vehicle):
        tests.hits.append((target.id, hit))
        step.emit(Untouched(who=target.who))
    elif result := resistance.land(step, target, hit, tests):
        step.emit(Resisted(resistance=result))


def drain_of(
    rules: Rules, caster: Fighter, spell: Spell, force: int, targets: Sequence[Fighter]
) -> Hit:
    modifier, level = spell.drain
    if spell.heals and targets:
        level = Level.of_track(targets[0].monitor.physical) or level
    physical = not spell.mana if rules.drain_type == "spell" else force > caster.sheet.magic
    power = max(LOWEST_TN, force // 2 + modifier)
    code = DamageCode(power=power, level=level, track="physical" if physical else "stun")
    return Hit(kind="drain", attacker=None, successes=0, code=code, armor="none")


def suffer_drain(
    step: Step, caster_id: int, drain: Hit, tests: Tests, pool_dice: int | None
) -> None:
    """It waits for `/soak` only if pool dice are left and `drain_pool` did not say how many."""
    caster = step.fighter(caster_id)
    if pool_dice is None:
        result = resistance.land(step, caster, drain, tests)
    else:
        tests.hits.append((caster_id, drain))
        able = min(pool_dice, resistance.available(caster, drain, step.rules))
        result = resistance.resist(step, caster, drain, tests, able)
    if result:
        step.emit(Resisted(resistance=result))
