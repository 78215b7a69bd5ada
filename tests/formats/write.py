"""`python -m tests.formats.write` keeps a database of today's format, once."""

import gzip
import json
import tempfile
from contextlib import closing
from pathlib import Path

from engine.store import documents
from engine.store.database import migrations
from tests.harness import Table

FOLDER = Path(__file__).parent
CHANNELS = {"sr2": 101, "sr4": 102, "genesys": 103, "mutant": 104}
HITS = {"sr2": "6 " * 3, "sr4": "6 " * 7}


def name_of_todays():
    return f"schema-{len(migrations())}-json-{documents.version()}"


def play(t, system):
    def say(line):
        t(line, channel=CHANNELS[system], home=CHANNELS[system])

    say(f"gm: /init start system:{system} name:Docks")
    say("ann: /init join")
    say("gm: /init add name:Guard count:2")
    say("gm: /init add name:Lurker stats:Guard hidden:true")
    say("gm: /init roll")
    say("gm: /effect add name:Nausea target:Ann duration:3")
    say("gm: /attack as:Ann target:Lurker")
    say("gm: /pass to:turn")
    say("gm: /heal target:Lurker")
    say("gm: /log note text:heron private:true")
    say("gm: /damage target:Ann amount:1")
    t.dice.queue.extend(map(int, HITS.get(system, "").split()))
    say(
        "gm: /attack as:Lurker target:Ann" if system != "sr4" else "gm: /attack as:Guard target:Ann"
    )
    t.dice.queue.clear()


def main():
    with tempfile.TemporaryDirectory() as folder:
        with closing(Table(Path(folder, "a.db"), seed=5)) as t:
            for system in CHANNELS:
                play(t, system)
            states = {system: t.wait(t.engine.state(n)) for system, n in CHANNELS.items()}
        with (FOLDER / f"{name_of_todays()}.db.gz").open("xb") as file:
            file.write(gzip.compress(t.path.read_bytes(), mtime=0))
    (FOLDER / f"{name_of_todays()}.json").write_text(json.dumps(states) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
