import pytest

from tests.arena import table_for
from tests.harness import Table

GUN = "weapon Gun (5P, SA/BF/FA, SMG, ammo 40)"


def hits(count, of):
    """Faces with this many hits and no glitch."""
    return "5 " * count + "2 " * (of - count)


class Sr4(Table):
    def duel(self, razor="", guard=""):
        """Ann's Razor is up. Both shoot with 6 dice, defend with 3 and soak with 3."""
        self("gm: /init start system:sr4")
        gun = "" if "weapon" in razor else GUN
        self(f'ann: /init join character:Razor stats:"automatics 3, edge 2, {razor}, {gun}"')
        self(f'gm: /init add name:Guard stats:"automatics 3, {guard}, {GUN}"')
        return self.begin(Razor=12, Guard=8)

    def begin(self, **scores):
        for name, score in scores.items():
            self(f'gm: /init set who:{name} field:"kept initiative" value:{score}')
        self("gm: /init roll", "")
        return self

    def line_up(self, **fighters):
        """NPCs by (initiative, passes)."""
        self("gm: /init start system:sr4")
        for name, (_, passes) in fighters.items():
            self(f'gm: /init add name:{name} stats:"passes {passes}"')
        return self.begin(**{name: score for name, (score, _) in fighters.items()})

    def counts(self, line, face=2):
        """How many dice each roll of a line takes. The first die of all is a hit."""
        self.dice.queue.extend([5] + [face] * 300)
        try:
            self(line)
        finally:
            self.dice.queue.clear()
        [(dice,)] = self.query(
            "SELECT json_group_array(json_array_length(value, '$.faces')) FROM json_each("
            "(SELECT unzipped(doc) FROM log ORDER BY id DESC LIMIT 1), '$.data.dice')"
        )
        return [int(n) for n in dice.strip("[]").split(",") if n]


@pytest.fixture
def t(request):
    yield from table_for(request, Sr4)
