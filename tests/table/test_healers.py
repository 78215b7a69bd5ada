"""Who gives aid when a GM names no healer."""

import pytest

GAMES = [
    ("sr2", "body 4", "3", "first aid"),
    ("sr4", "body 4", "3", "first aid"),
    ("genesys", "brawn 3", "8", "medicine"),
]


@pytest.mark.parametrize(("system", "stats", "amount", "method"), GAMES)
def test_whoever_is_up_treats_a_friend_but_a_foe_only_if_named(t, system, stats, amount, method):
    t(f"gm: /init start system:{system}")
    for name, side in (("Medic", "enemy"), ("Friend", "enemy"), ("Foe", "ally")):
        t(f'gm: /init add name:{name} stats:"{stats}" side:{side}')
        t(f"gm: /damage target:{name} amount:{amount} resist:false")
    t("gm: /init roll")
    t("gm: /pass to:Medic")
    t.refused(f'gm: /heal target:Foe method:"{method}"', "needs a healer")
    assert "Medic " in t(f'gm: /heal target:Friend method:"{method}"').public
    assert "Medic " in t(f'gm: /heal target:Foe method:"{method}" as:Medic').public
