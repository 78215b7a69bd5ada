import pytest

from engine.systems.mutant.dice import Test as SkillTest
from tests.arena import Arena, table_for
from tests.harness import Table

RIFLE = "weapon Gun (1d6, guns, ammo 30)"


class Mutant(Table):
    def duel(self, kara="", thug="", first="Kara"):
        """Both have skills of 12 and Avoid 5. Thug does nothing, so that he takes no cover."""
        self("gm: /init start system:mutant")
        skills = "guns 12, automatic 10, melee 12"
        gun = "" if "weapon" in kara else RIFLE
        self(f'ann: /init join character:Kara stats:"{skills}, {kara}, {gun}"')
        self(f'gm: /init add name:Thug stats:"{skills}, {thug}, {RIFLE}"')
        self("gm: /init roll", "9 2" if first == "Kara" else "2 9")
        self("gm: /declare as:Thug orders:wait")
        return self

    def round(self, orders, dice):
        self(f'ann: /declare orders:"{orders}"')
        said = self("gm: /pass to:turn", dice)
        self.tests = self.told(SkillTest) if isinstance(self, Arena) else None
        if self.of("Thug")["status"] == "up":
            self("gm: /declare as:Thug orders:wait")
        return said

    def taken(self, name="Thug"):
        return {part: n for part, n in self.of(name)["damage"].items() if n}

    def fighter(self, name):
        return next(f for f in self.fight.fighters.values() if f.name == name)

    def hurt(self, part, amount, name="Kara"):
        return self(f'gm: /damage target:{name} amount:{amount} location:"{part}"', "")


@pytest.fixture
def t(request):
    yield from table_for(request, Mutant)
