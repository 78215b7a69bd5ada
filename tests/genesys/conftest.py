import pytest

from engine.systems.genesys.dice import Check
from tests.arena import table_for
from tests.harness import Table

GUN = "weapon Heavy pistol"


class Genesys(Table):
    """Faces are written by number, in the order yellow, green, blue, red, purple, black."""

    def duel(self, kara="", thug="rival", count=1):
        """Ann's Kara is up, with `ygg` for any weapon. Then comes Thug: soak 2, 12 wounds."""
        self("gm: /init start system:genesys")
        skills = "ranged light 1, ranged heavy 1, ranged 1, gunnery 1, melee 1, brawl 1"
        gun = "" if "weapon" in kara else GUN
        self(f'ann: /init join character:Kara stats:"agility 3, brawn 3, {skills}, {kara}, {gun}"')
        self(f'gm: /init add name:Thug count:{count} stats:"{thug}, {GUN}"')
        self.begin("Kara", "Thug")
        return self

    def begin(self, *order):
        for n, name in enumerate(reversed(order)):
            self(f"gm: /init set who:{name} field:initiative value:{n}")
        self("gm: /init roll", "")

    def two_a_side(self, order=("Kara", "Thug", "Brand", "Boss")):
        self("gm: /init start system:genesys")
        self(f'ann: /init join character:Kara stats:"agility 3, {GUN}"')
        self('bob: /init join character:Brand stats:"intellect 3, weapon Sword"')
        self(f'gm: /init add name:Thug stats:"rival, {GUN}"')
        self(f'gm: /init add name:Boss stats:"nemesis, {GUN}"')
        self.begin(*order)
        return self

    def pool(self, line):
        """The pool that a line rolls, on blank faces, in colour letters."""
        self.dice.queue.extend([1] * 100)
        try:
            self(line)
        finally:
            self.dice.queue.clear()
        [(doc,)] = self.query(
            "SELECT json_extract(value, '$[1].check') "
            "FROM log, json_each(unzipped(doc), '$.data.events') "
            "WHERE json_extract(value, '$[1].check') IS NOT NULL ORDER BY log.id DESC LIMIT 1"
        )
        return Check.model_validate_json(doc).pool.short

    def shoot(self, symbols="", hit=1, options="", target="Thug"):
        """An attack that nets these symbols, whatever its pool."""
        mods = ", ".join(filter(None, [f"{hit} success" if hit else "", symbols]))
        self.dice.queue.extend([1] * 100)
        try:
            return self(f'ann: /attack target:"{target}" mods:"{mods}" {options}')
        finally:
            self.dice.queue.clear()

    def next_round(self):
        now = self.state["round"]
        while self.state["round"] == now:
            self("gm: /pass")

    def harm(self, name):
        damage = self.of(name)["damage"]
        return damage["wounds"], damage["strain"]

    def fighter(self, name):
        return next(f for f in self.fight.fighters.values() if f.name == name)

    @property
    def story(self):
        return self.fight.pools.get("players", 0), self.fight.pools.get("gm", 0)


@pytest.fixture
def t(request):
    yield from table_for(request, Genesys)
