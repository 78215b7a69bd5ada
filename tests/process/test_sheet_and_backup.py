import json
from contextlib import closing

from tests.harness import Table


def test_sheet_prints_a_list_or_a_reason(firefight):
    block = b"Razor\nBody 5, Quickness 4, Intelligence 4, Firearms 6, Ares Predator"
    code, out, _ = firefight("sheet", "-", "--json", stdin=block)
    [razor] = json.loads(out)
    assert (code, razor["system"], razor["initiative"]) == (0, "sr2", 4)
    assert razor["weapons"][0]["damage"] == "9M"
    code, out, error = firefight("sheet", "missing.chum")
    assert (code, out, "No such file" in error) == (1, "", True)


def test_a_live_database_is_backed_up_and_nothing_is_overwritten(firefight, t, tmp_path):
    t.duel()("gm: /damage target:Razor amount:3")
    assert firefight("backup", "copy.db", FIREFIGHT_DATABASE=str(t.path))[0] == 0
    code, _, error = firefight("backup", "copy.db", FIREFIGHT_DATABASE=str(t.path))
    assert (code, "exists" in error) == (1, True)
    with closing(Table(tmp_path / "copy.db")) as copy:
        assert copy.state == t.state
        assert copy.ask("ann", "search", "razor").reply.private[0].sections
