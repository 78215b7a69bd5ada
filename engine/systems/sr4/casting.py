"""`/cast` and `/summon`: the test, what it does, and the drain."""

from engine.core.commands import Cast, Summon
from engine.core.errors import RuleError
from engine.core.names import Names
from engine.core.notes import Did, Then
from engine.core.text import dotted, number, some_of
from engine.kit import attacks, buffs, spirits
from engine.systems.sr4 import blows, budget, dice, healing, initiative, modifiers, pools
from engine.systems.sr4.dice import Roll, Term
from engine.systems.sr4.events import Rolled, Side, Standing, Stands
from engine.systems.sr4.gear import Harm
from engine.systems.sr4.pools import Rolls
from engine.systems.sr4.sheet_reader import SPELLS, SPIRITS, Reader
from engine.systems.sr4.spells import Spell
from engine.systems.sr4.state import Blow, Casting, Fighter, Outcome, Step

__all__ = [
    "LEAST_SUMMONING_DRAIN",
    "anew",
    "blow_of",
    "cast",
    "declare",
    "drain_terms",
    "drain_value",
]

LEAST_SUMMONING_DRAIN = 2


def _spell(step: Step, caster: Fighter, typed: str) -> Spell:
    if not caster.sheet.magic:
        raise RuleError(
            f"{caster.name} is no magician. A sheet says so with `magic 5, spell Manabolt`."
        )
    known = Names.of(f"spell of {caster.name}'s called", ((s.name, s) for s in caster.sheet.spells))
    return (
        step.gm and not known.exact(typed) and step.fight.content[SPELLS].exact(typed)
    ) or known.find(typed)


def _targets(step: Step, caster: Fighter, spell: Spell, text: str | None) -> list[Fighter]:
    names = step.fight.names_in(text, step.view) if text else []
    found = (f for name in names for f in step.fight.family(name, step.view) or step.find_all(name))
    targets = list({fighter.id: fighter for fighter in found}.values())
    step.involve(*targets)
    if not targets and spell.attack:
        raise attacks.no_target(step, caster)
    if targets[1:] and not (spell.area and spell.attack):
        raise RuleError(f"The house rules allow one target a pass, and {spell.name} harms no area.")
    for target in (targets := targets or [caster]):
        if target.status == "dead":
            raise RuleError(f"{target.name} is dead.")
        if spell.mana and not target.person and not spell.area:
            raise RuleError(f"{spell.name} is a mana spell, and works only on the living.")
        if spell.heals and (target.boxes.mended or not target.boxes.physical):
            has = (
                "has had Heal for these wounds" if target.boxes.mended else "has no Physical damage"
            )
            raise RuleError(f"{target.name} {has}.")
        if spell.is_buff:
            buffs.check_new(step, spell.name, target)
    return targets


def drain_value(spell: Spell, force: int, patient: Fighter | None = None) -> int:
    base = patient.boxes.physical if spell.heals and patient else force // 2
    return max(1, base + spell.drain)


def drain_terms(caster: Fighter) -> list[Term]:
    return [pools.attribute(caster, name) for name in ("willpower", caster.sheet.drain_attribute)]


def _terms(step: Step, caster: Fighter, skill: str, typed: str | None, *, sees: bool) -> list[Term]:
    if skill not in caster.sheet.skills:
        raise RuleError(f"{caster.name} has no {skill.title()}. A sheet says so with `{skill} 4`.")
    mods = modifiers.read(typed, content=step.fight.content).only()
    seen = pools.visibility(step.fight, caster, mods) if sees else mods.visibility
    sight = pools.sight(caster, seen, step.fight.content)
    return [*pools.skill(caster, skill), *mods.terms, *sight, *pools.hindrances(step.fight, caster)]


def declare(step: Step, caster: Fighter, command: Cast | Summon) -> tuple[Casting, list[Term]]:
    """Check a spell or a summoning, and return it with its pool. Nothing is paid or rolled."""
    budget.check_able(caster)
    magic = caster.sheet.magic
    if isinstance(command, Summon):
        force = spirits.force_of(step, caster, command.force, magic)
        spirit = step.fight.content[SPIRITS].find(command.spirit)
        call = Casting(caster=caster.id, force=force, drain=0, spirit=spirit.name)
        return call, _terms(step, caster, "summoning", command.mods, sees=False)
    spell = _spell(step, caster, command.spell)
    force = number(magic if command.force is None else command.force, "`force`", 1)
    if force > 2 * magic:
        raise RuleError(f"Force is at most twice Magic, and {caster.name} has Magic {magic}.")
    first, *_ = targets = _targets(step, caster, spell, command.target)
    sees = bool(spell.attack) and not spell.touch
    terms = _terms(step, caster, "spellcasting", command.mods, sees=sees)
    if spell.heals:
        terms.append(Term("patient's lost Essence", -int(max(0, 6 - first.sheet.essence))))
    if (
        sees
        and not spell.area
        and first.stance.cover
        and not any(t.label.endswith("cover") for t in terms)
    ):
        cover = step.fight.content[modifiers.SITUATIONS].rows["cover"].dice
        terms.append(Term("target's cover", cover, True))
    drain, ids = drain_value(spell, force, first), tuple(target.id for target in targets)
    return Casting(caster=caster.id, force=force, drain=drain, spell=spell, targets=ids), terms


def cast(step: Step, caster: Fighter, command: Cast | Summon) -> None:
    casting, terms = declare(step, caster, command)
    if casting.spell and casting.spell.attack and step.fight.open:
        budget.check_begun(step, caster)
    edge, edge_on_drain = pools.wants_edge(command.pool), pools.wants_edge(command.drain_pool)
    terms += pools.last_die(caster, terms)
    if not dice.size(terms) and not edge:
        raise RuleError(f"The modifiers leave {caster.name} no dice.")
    if edge + edge_on_drain > caster.edge:
        raise RuleError(f"{caster.name} has {caster.edge} Edge left. The GM refreshes it.")
    if command.force or edge or edge_on_drain:
        step.typed_numbers_of(caster)
    budget.pay(step, caster.id)
    step.dice.next_attack(caster.id)
    rolls = Rolls(step)
    rolls.roll("spell", caster, terms, edge=edge)
    if casting.spirit:
        resisted = dice.roll(step.dice.of("spirit"), 0, [Term("Force", casting.force)])
        rolls.made["spirit"] = resisted
        casting = casting.but(drain=max(LEAST_SUMMONING_DRAIN, 2 * resisted.hits))
    _work_out(step, casting, rolls, edge_on_drain=edge_on_drain)


def anew(step: Step, casting: Casting, rolls: Rolls) -> None:
    """Work it out again after Edge, once all in it stand as they did before."""
    numbers = {blow.number for blow in casting.blows}
    for decision in step.fight.decisions:
        if decision.payload.about.number in numbers:
            step.settle(decision)
    _work_out(step, casting, rolls, edge_on_drain=False)


def _work_out(step: Step, casting: Casting, rolls: Rolls, *, edge_on_drain: bool) -> None:
    caster, roll, spell = step.fighter(casting.caster), rolls.made["spell"], casting.spell
    before = [step.fighter(i) for i in dict.fromkeys((caster.id, *casting.targets))]
    was_here = bool(casting.came)
    step.put(caster.with_stance(last_test=rolls.number))
    _tell(step, casting, rolls)
    if spell is None:
        casting = _appear(step, casting, roll.hits - rolls.made["spirit"].hits)
    elif spell.attack:
        casting = _strike(step, casting, spell, roll, rolls.number)
    elif roll.hits:
        _help(step, casting, spell, roll.hits)
    else:
        step.emit(Then(who=caster.who, how="'s spell fails"))
    step.begin_test(rolls.number)  # The drain's card belongs to this test, and not to a target's.
    _drain(step, casting, rolls, edge=edge_on_drain)
    if casting.came and not was_here:
        step.dice.of("initiative")
        initiative.joined(step, [f for f in step.fight.fighters.values() if f.name == casting.came])
    outcomes = (Outcome(f.id, f.boxes, f.stance.prone, step.fighter(f.id).boxes) for f in before)
    rolls.remember(casting.but(outcomes=tuple(outcomes)), *casting.targets)


def _tell(step: Step, casting: Casting, rolls: Rolls) -> None:
    caster, spell = step.fighter(casting.caster), casting.spell
    sides = [
        Side(
            who=caster.who, roll=rolls.made["spell"], label="Spellcasting" if spell else "Summoning"
        )
    ]
    if spirit := rolls.made.get("spirit"):
        sides[0] = sides[0].but(needed=spirit.hits + 1)
        sides.append(Side(who=caster.who, roll=spirit, label="The spirit", ranked=False))
    what = "a spell" if caster.hidden or not spell else spell.name
    overcast = casting.force > caster.sheet.magic and "above Magic, so the drain is Physical"
    step.emit(
        Rolled(
            title=f"{{}} casts {what}" if spell else "{} calls a spirit",
            named=(caster.who,),
            sides=tuple(sides),
            secret_lines=(dotted(casting.spirit, f"Force {casting.force}", overcast),),
        )
    )


def blow_of(caster: Fighter, casting: Casting, spell: Spell, victim_id: int) -> Blow:
    electric = spell.element == "electricity"
    harm = Harm(dv=casting.force, stun=spell.stun, electric=electric, floors=electric, magical=True)
    setting = dotted(harm.code, spell.attack, spell.element)
    return Blow(
        number=0, victim=victim_id, harm=harm, attacker=caster.who, setting=setting, spell=spell
    )


def _strike(step: Step, casting: Casting, spell: Spell, roll: Roll, number: int) -> Casting:
    struck, answers = [], {}
    for target in map(step.fighter, casting.targets):
        if spell.mana and not target.person:
            step.emit(Did(who=target.who, how="is untouched: mana harms only the living"))
            continue
        blow = blow_of(step.fighter(casting.caster), casting, spell, target.id).but(attack=roll)
        kept = casting.answers.get(target.id, {})
        # An answer that comes later is a test of its own, which closes the caster's.
        own = spell.area and not kept and blows.must_wait(step, target, blow)
        rolls = Rolls(step, {**kept, "attack": roll}, 0 if own else number)
        struck.append(blow := blow.but(number=rolls.number))
        if "defence" in rolls.made:
            blows.resolve(step, blow, rolls, blows.Answer())
        else:
            blows.land(step, blow, rolls)
        answers[target.id] = {role: each for role, each in rolls.made.items() if role != "attack"}
    return casting.but(blows=tuple(struck), answers=answers)


def _help(step: Step, casting: Casting, spell: Spell, hits: int) -> None:
    caster, target = step.fighter(casting.caster), step.fighter(casting.targets[0])
    if spell.heals:
        step.put(after := healing.healed(target, hits).with_health(mended=True))
        step.emit(Stands(after=Standing.of(after)))
    elif spell.is_buff:
        buffs.sustain(step, caster, spell.name, target, spell.buff.at(hits, casting.force))
    else:
        step.emit(Then(who=caster.who, how="'s spell works, and the GM says what it does"))


def _appear(step: Step, casting: Casting, services: int) -> Casting:
    summoner = step.fighter(casting.caster)
    if spirit := step.fight.called(casting.came):
        spirits.owed(step, spirit, services - casting.services)
    elif services > 0:
        stats = spirits.stats_at(step.fight.content[SPIRITS].find(casting.spirit), casting.force)
        sheet = Reader.parse(stats, None, step.fight.content).sheet
        spirit = spirits.bring(step, summoner, casting.spirit, sheet, services)
    else:
        step.emit(Then(who=summoner.who, how="gets no answer"))
    return casting.but(came=spirit.name if spirit else "", services=services)


def _drain(step: Step, casting: Casting, rolls: Rolls, *, edge: bool) -> None:
    """Resist the drain, a box a hit. Neither wounds nor sustained spells hinder that."""
    caster = step.fighter(casting.caster)
    roll = rolls.roll("drain", caster, drain_terms(caster), edge=edge)
    boxes, stun = max(0, casting.drain - roll.hits), casting.force <= caster.sheet.magic
    step.put(after := blows.hurt(step.fighter(caster.id), boxes, stun=stun))
    track = "Stun" if stun else "Physical"
    told = f"Drain {casting.drain}{track[0]} - {roll.hits} resisted = {boxes} {track}"
    sides = (Side(who=caster.who, roll=roll, label="Resistance", ranked=False),)
    title = "{} suffers drain" if boxes else "{} resists the drain"
    step.emit(
        Rolled(
            title=title, named=(caster.who,), sides=sides, secret_lines=some_of(told), quiet=True
        )
    )
    if boxes:
        step.emit(Stands(after=Standing.of(after)))
