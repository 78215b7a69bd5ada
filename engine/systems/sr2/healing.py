"""First aid, bleeding, and natural healing."""

from engine.core.commands import Heal
from engine.core.errors import NotAllowed, RuleError
from engine.core.names import Names
from engine.core.notes import Did
from engine.core.text import listing, minutes_in, plural
from engine.systems.sr2 import budget, initiative, modifiers, skills
from engine.systems.sr2.budget import Deed
from engine.systems.sr2.damage import BOXES, DamageCode, Level, Monitor, Track
from engine.systems.sr2.dice import Term, success_test
from engine.systems.sr2.events.harm import Harm, Healed, Stands
from engine.systems.sr2.events.rolls import Side, Tested
from engine.systems.sr2.exchange import Tests
from engine.systems.sr2.state import Fighter, Hit, Step

HOUR, DAY, BLEEDING = 60, 24 * 60, 10
FIRST_AID_TN = dict(zip(Level, (4, 6, 8, 10), strict=True))
STURDY_FROM = (4, 7, 10)
NATURAL_TN = dict(zip(Level, (3, 5, 8, 10), strict=True))
PHYSICAL_DAYS = dict(zip(Level, (1, 10, 20, 30), strict=True))
METHODS: Names[str] = Names("method")
METHODS.add("first aid", "first aid", ["biotech", "medkit", "stabilise", "stabilize"])
METHODS.add("rest", "rest", ["natural", "natural healing"])
METHODS.add("bleed", "bleed", ["bleeding"])
_SHOWN = 12


def lowered(monitor: Monitor, track: Track, levels: int) -> Monitor:
    """Each healed level drops the track to the first box of the level below."""
    now = Level.of_track(monitor.boxes(track))
    if not levels or now is None:
        return monitor
    then = now.shifted(-levels)
    return monitor.healed(monitor.boxes(track) - (then.boxes if then else 0), track)


def treat(step: Step, healer: Fighter | None, patient: Fighter, command: Heal) -> None:
    method, patient = METHODS.find(command.method or "rest"), step.fighter(patient.id)
    if patient.status == "dead":
        raise RuleError(f"{patient.name} is dead.")
    if patient.sheet.vehicle or patient.sheet.force:
        raise RuleError(f"That does nothing for {patient.name}. A GM can `/heal` by `amount`.")
    if command.amount or (command.time if method == "first aid" else command.mods or command.actor):
        raise RuleError(
            "First aid takes `mods` and `as`, and rest a `time`. Neither takes an `amount`."
        )
    if method != "first aid":
        _pass_time(step, patient, command.time or "1 hour", may_die=method == "bleed")
    elif healer is None:
        raise RuleError("First aid needs a healer. Name one with `as`.")
    else:
        _first_aid(step, step.fighter(healer.id), patient, command.mods)


def _first_aid(step: Step, healer: Fighter, patient: Fighter, text: str | None) -> None:
    monitor, level = patient.monitor, Level.of_track(patient.monitor.physical)
    if level is None:
        raise RuleError(f"First aid is for Physical damage, and {patient.name} has none.")
    if monitor.stable if level == Level.DEADLY else monitor.tended:
        done = (
            "is stable, which is all that it can do"
            if level == Level.DEADLY
            else "has had it for these wounds"
        )
        raise RuleError(f"First aid works once: {patient.name} {done}.")
    budget.check_ready(step, healer := initiative.ready(step, healer))
    healer, ruling = budget.pay(step, healer, [Deed("use a skill", "Complex")])
    step.put(healer.with_stance(aim=0))
    given = modifiers.typed_in(step, text, ("aid", "visibility", "vision", "karma"))
    mods, rating = (
        modifiers.with_effects(given, step.fight.effects_on(healer.id), sees=False),
        skills.of_skill(healer.sheet, "biotech"),
    )
    terms = [
        Term(label=f"{level.word} wound", value=FIRST_AID_TN[level]),
        *_patient_terms(patient),
        *(Term(label=row.name, value=row.value) for row in mods.of("aid")),
        *mods.terms(healer.sheet.eyes),
        *skills.wound_terms(healer),
        *rating.terms,
    ]
    tests = Tests(step)
    test = tests.roll(
        "first aid",
        healer.id,
        terms,
        rating.dice,
        karma=mods.total("karma"),
        because=rating.because,
    )
    step.emit(
        Tested(
            title="{} gives {} first aid",
            named=(healer.who, patient.who),
            lines=(f"GM's call: {ruling}",) if ruling else (),
            sides=(Side(who=healer.who, test=test, against=(patient.who,)),),
        )
    )
    code = DamageCode(power=1, level=level)
    aid(
        step,
        step.fighter(patient.id),
        Hit(
            kind="first aid", attacker=healer.who, successes=test.successes, code=code, armor="none"
        ),
        tests,
    )
    tests.offer("first aid")


def _patient_terms(patient: Fighter) -> list[Term]:
    """Make first aid easier on a sturdy patient, and harder on a magician."""
    body = patient.sheet.natural_body or patient.sheet.body
    terms = (
        Term(label="patient's Body", value=-sum(body >= least for least in STURDY_FROM)),
        Term(label="magician", value=2 if patient.sheet.magic else 0),
    )
    return [term for term in terms if term.value]


def aid(step: Step, patient: Fighter, hit: Hit, tests: Tests) -> None:
    """A success heals one level. A Deadly wound can only be stabilised."""
    tests.hits.append((patient.id, hit))
    if hit.code.level == Level.DEADLY:
        monitor = patient.monitor.with_stable(stable=hit.successes > 0)
    else:
        monitor = lowered(patient.monitor, "physical", min(1, hit.successes)).but(tended=True)
    if not hit.successes:
        step.emit(Did(who=patient.who, how="is no better: the first aid fails"))
    step.emit(Stands(after=Harm.of(tests.change(patient.id, monitor))))


def _pass_time(step: Step, patient: Fighter, text: str, *, may_die: bool) -> None:
    if not step.gm and (step.fight.open or patient.owner != step.user or may_die):
        raise NotAllowed("A player rests their own character, between fights. Ask a GM.")
    minutes, before = minutes_in(text), patient.monitor
    text = plural(int(text), "day") if text.isdigit() else text
    dying = before.physical >= BOXES and not before.stable
    if may_die and not dying:
        raise RuleError(f"{patient.name} is not bleeding. For rest, use `method:rest`.")
    if dying:
        lost, odd = divmod(before.waited + minutes, BLEEDING)
        death = BOXES + patient.sheet.body + 1
        if before.physical + lost >= death and not may_die:
            raise RuleError(
                f"{patient.name} would bleed to death. Stabilise them with first aid; "
                "or, as GM, use `method:bleed`."
            )
        step.put(
            patient := patient.with_monitor(
                before.but(physical=min(death, before.physical + lost), waited=odd)
            )
        )
        step.emit(Did(who=patient.who, how=f"bleeds for {text}", tone="harm"))
        step.emit(Stands(after=Harm.of(patient)))
        return
    after, sides = before, list[Side]()
    for track in ("stun", "physical"):
        after = _mend(step, patient, after, track, minutes, sides)
    step.put(patient := patient.with_monitor(after))
    step.emit(
        Tested(
            title=f"{{}} rests for {text}",
            named=(patient.who,),
            secret_lines=_next_tests(after),
            sides=tuple(sides[-_SHOWN:]),
        )
    )
    if after.physical != before.physical or after.stun != before.stun:
        step.emit(Healed(before=before, after=Harm.of(patient)))


def _mend(
    step: Step, patient: Fighter, monitor: Monitor, track: Track, minutes: int, sides: list[Side]
) -> Monitor:
    """A Body Test after each interval, a level a success. Odd days carry over."""
    left = minutes + (monitor.waited if track == "physical" else monitor.rested)
    while (level := Level.of_track(monitor.boxes(track))) and left >= _interval(level, track):
        left -= _interval(level, track)
        terms = [Term(label=f"{level.word} {track.title()}", value=NATURAL_TN[level])]
        sides.append(Side(who=patient.who, test=success_test(step.dice, terms, patient.sheet.body)))
        monitor = lowered(monitor, track, sides[-1].test.successes)
    left *= bool(monitor.boxes(track))
    return monitor.but(waited=left) if track == "physical" else monitor.but(rested=left)


def _interval(level: Level, track: Track) -> int:
    return HOUR if track == "stun" else DAY * PHYSICAL_DAYS[level]


def _next_tests(monitor: Monitor) -> tuple[str, ...]:
    """Say when each wounded track is tested next, the sooner first."""
    waits: dict[Track, int] = {"stun": monitor.rested, "physical": monitor.waited}
    due = sorted(
        (_interval(level, track) - waited, track.title())
        for track, waited in waits.items()
        if (level := Level.of_track(monitor.boxes(track)))
    )
    return tuple(
        f"The next Healing Test for {track} is due in {_duration(minutes)}."
        for minutes, track in due
    )


def _duration(minutes: int) -> str:
    parts = {"day": minutes // DAY, "hour": minutes % DAY // HOUR, "minute": minutes % HOUR}
    return listing(plural(count, unit) for unit, count in parts.items() if count)
