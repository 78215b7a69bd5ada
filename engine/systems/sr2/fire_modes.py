"""Rounds, damage and recoil for each way of firing."""

from functools import lru_cache

from engine.core.errors import RuleError
from engine.core.model import Frozen
from engine.core.text import listing, number, plural
from engine.systems.sr2.damage import DamageCode, Level
from engine.systems.sr2.gear import MODES, Mode, Weapon
from engine.systems.sr2.switches import Rules

BURST = 3
POWER_CAP_FROM = 6


def read_mode(gun: Weapon, text: str) -> Mode:
    mode = MODES.find(text)
    if mode not in gun.modes:
        raise RuleError(f"The {gun.name} has no {mode} mode. It fires {listing(gun.modes, 'or')}.")
    return mode


def rounds_fired(gun: Weapon, mode: Mode, loaded: int, asked: int | str | None) -> int:
    """A burst fires what is left. Full auto fires what is asked, three or more."""
    if not loaded:
        raise RuleError(f"The {gun.name} is empty. Use `/action reload`, or another weapon.")
    wanted = BURST if mode in ("BF", "FA") else 1
    if not asked:
        return min(wanted, loaded)
    rounds = number(asked, "`rounds`", 1)
    if mode != "FA" and rounds != wanted:
        raise RuleError(
            f"{mode} fires {plural(wanted, 'round')}; only FA takes a number. "
            + ("Add `mode:FA`." if "FA" in gun.modes else "Leave `rounds` out.")
        )
    if mode == "FA" and not min(BURST, loaded) <= rounds <= loaded:
        raise RuleError(
            f"Full auto fires {BURST} rounds or more, up to the {loaded} in the {gun.name}; "
            f"not {rounds}."
        )
    return min(rounds, loaded)


def damage(code: DamageCode, rounds: int, rules: Rules) -> DamageCode:
    """Automatic fire adds 1 Power a round, and a level for every three."""
    if rounds == 1:
        return code
    to_deadly = BURST * (Level.DEADLY - code.level)
    useful = min(rounds, max(POWER_CAP_FROM, to_deadly)) if rules.auto_power == "capped" else rounds
    return code.but(power=code.power + useful, level=code.level.raised(rounds // BURST))


class Recoil(Frozen):
    rounds: int
    compensation: int
    doubled: bool

    @property
    def modifier(self) -> int:
        return max(0, self.rounds - self.compensation) * (2 if self.doubled else 1)


_recoil = lru_cache(maxsize=256)(Recoil)


def recoil(gun: Weapon, mode: Mode, earlier: int, rounds: int, compensation: int) -> Recoil:
    """A single round feels only the earlier ones; a burst feels its own too."""
    felt = earlier + rounds if rounds > 1 else earlier
    return _recoil(
        rounds=felt if mode != "SS" and gun.firearm else 0,
        compensation=gun.compensation + compensation,
        doubled=gun.weapon_class.double_recoil,
    )
