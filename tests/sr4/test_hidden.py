import pytest

from engine.core.errors import RuleError
from tests.sr4.conftest import GUN, Sr4


@pytest.mark.parametrize(
    "action", ["move", "other", "speak", "'take cover'", "'drop prone'", "buckle"]
)
def test_an_actions_words_do_not_name_the_hidden(t, action):
    t.duel()("gm: /init add name:Zzyzx stats:Guard hidden:true")
    said = t(f"gm: /action name:{action} target:'toward Zzyzx' as:Guard")
    assert "toward Someone" in said.public


def test_a_hidden_vehicle_is_not_named_for_its_rider(t):
    t.duel()("gm: /init add name:Zzyzx stats:Car hidden:true")
    said = t("gm: /init set who:Razor field:riding value:Zzy")
    assert "Zzy" not in said.public
    assert "Someone" not in t.tracker


@pytest.mark.parametrize("how", ["weapon:Gun", "weapon:Gun mode:suppress", "weapon:Flash-bang"])
@pytest.mark.stored
def test_who_is_hidden_after_attacking_is_no_longer_named(t, how):
    t.duel()(f"gm: /init add name:Zzyzx stats:'agility 6, {GUN}, weapon Flash-bang'")
    t.counts(f"gm: /attack as:Zzyzx target:Razor {how}")
    t("gm: /init set who:Zzyzx field:hidden value:true")
    assert "Zzyzx" not in t.tracker + t("gm: /pass to:turn").public + t("gm: /soak").public


def shown(path, *, lurker):
    """Return all that the table and Ann see of a turn in which a lurker does nothing."""
    t, seen = Sr4(path), []
    t("gm: /init start system:sr4")
    t(f"ann: /init join character:Razor stats:'edge 2, {GUN}'")
    t("gm: /init add name:Cop stats:'body 3' group:true")
    scores = {"Razor": 5, "Cop": 9}
    if lurker:
        t("gm: /init add name:Cop stats:'body 3' group:true hidden:true")
        t("gm: /init add name:Zzyzx stats:'body 3' hidden:true")
        scores |= {"'Cop 2'": 9, "Zzyzx": 20}
    t.begin(**scores)
    if lurker:
        t("gm: /pass")
    for line in (
        "ann: /action name:aim",
        "ann: /spend what:'go first'",
        "ann: /pass",
        "gm: /action name:aim",
    ):
        try:
            seen += [t(line).public, t.tracker]
        except RuleError as refusal:
            seen.append(str(refusal))
    t.close()
    return seen


def test_idle_hidden_fighters_change_nothing_that_the_table_sees(tmp_path):
    assert shown(tmp_path / "a.db", lurker=True) == shown(tmp_path / "b.db", lurker=False)
