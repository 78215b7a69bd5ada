"""Random play, in which a player reads all that they can and finds no secret."""

import re

import pytest

from cogs import COGS
from engine.core import commands
from engine.core.errors import RuleError
from engine.systems import presets
from tests.harness import Said, Table
from tests.table.random_play import SECRET, SEEDS, UNTOLD, Play

STEPS = 120
SPARE, HIDDEN_GUN = "Xyloph", "Qwixotl"
# By game: a gun, and ratings that nothing else in a fight comes to.
SHEETS = {
    "sr2": (
        "9M, SA, heavy pistol, ammo 917",
        "firearms 4, body 87, armor 83/79, willpower 93, combat pool 97, karma 91",
    ),
    "sr4": (
        "5P, SA, heavy pistol, ammo 917",
        "pistols 4, body 87, armor 83/79, willpower 93, logic 97, edge 91",
    ),
    "genesys": (
        "ranged light, damage 6, crit 3, long, limited ammo 97",
        "nemesis, ranged light 2, soak 87, wounds 91, strain 93",
    ),
    "mutant": (
        "1d6, handguns, ammo 917",
        "melee 10, handguns 83, mst 97, avoid 93, parry 79, av chest 87, bp chest 91",
    ),
}
BLADES = {
    "sr2": "(Str+2)M, melee",
    "sr4": "5P, blade",
    "genesys": "melee, damage +2, crit 1, engaged",
    "mutant": "1d6, melee",
}
SECRETS = re.compile(
    rf"{SECRET}|{SPARE}|{HIDDEN_GUN}|(?<![0-9])(79|83|87|91|93|97|9[01][0-9])(?![0-9%])", re.I
)
# Where such a number is harmless: a critical's die, a player's gun, a chart, a checksum.
INNOCENT = re.compile(
    r"d100: [^\n<]*|AK-97|\b[0-9]{2}( rounds?|/100)|0\.[0-9]+|keep\|\S+"
    r"|<style>.*?</style>|<svg.*?</svg>",
    re.S,
)
FREE_TEXT = ("name", "target", "mods", "what", "orders", "modifier", "say")
COMPLETED = [
    (command.qualified_name, option.display_name)
    for cog in COGS
    for command in cog().walk_app_commands()
    for option in getattr(command, "parameters", ())
    if option.autocomplete
]


class Reader:
    """Ann, who tries everything."""

    def __init__(self, t, random):
        self.t, self.random, self.read = t, random, 0
        self.drawn = False

    def _in_sight(self):
        return (fighter for fighter in self.t.fight.fighters.values() if not fighter.hidden)

    def check(self, text):
        self.read += 1
        # An NPC who plays itself may draw its other gun, in plain sight.
        if any(SPARE in str(f.stance) for f in self._in_sight()):
            self.drawn = True
        text = text.replace(SPARE, "") if self.drawn else text
        assert not any(name in text for name in (SECRET, SPARE, HIDDEN_GUN, UNTOLD)), text[:2000]
        text = INNOCENT.sub("", text)
        found = SECRETS.search(text)
        assert not found, text[max(0, found.start() - 200) : found.end() + 100]

    def tries(self, do, *args):
        try:
            said = do(*args)
        except RuleError as refusal:
            self.check(str(refusal))
            return None
        self.check(f"{said.public}\n{said.private}\n{said.reply.form or ''}")
        for file in said.reply.files:
            self.check(file.data.decode())
        return said

    def taps(self, said, depth=3):
        cards = (*said.reply.public, *said.reply.private)
        controls = [(button, "") for card in cards for button in card.buttons]
        controls += [(m, self.random.choice(m.options).value) for m in said.menus if m.options]
        for control, picked in self.random.sample(controls, min(len(controls), depth)):
            if control.verb != "set" and (then := self.tries(self.t.press, "ann", control, picked)):
                self.taps(then, depth - 1)

    def odds(self, command):
        return Said(self.t.wait(self.t.engine.taps.odds(self.t.call("ann"), command)))

    def looks_around(self):
        t = self.t
        self.taps(t.pinned)
        for name in (f.name for f in t.fight.fighters.values() if not f.hidden):
            self.tries(t.ask, "ann", "status", name)
            self.tries(self.odds, commands.Attack(target=name))
            self.tries(self.odds, commands.Roll(what="perception", vs=name))
        for command, option in COMPLETED:
            filled = self.random.choice([{}, {"as": "Vault"}, {"who": SECRET}, {"target": "Vault"}])
            self.check(str(t.ask("ann", "suggest", command, option, "", filled)))
        for method in ("help", "show", "log", "recap", "characters", "entries"):
            self.tries(t.ask, "ann", method)

    def reads_the_log(self):
        for kind in ("markdown", "json", "html"):
            assert self.tries(self.t.ask, "ann", "export_log", kind).reply.files
        for words in (SECRET, HIDDEN_GUN, "917", *([] if self.drawn else [SPARE])):
            assert "Nothing in the log" in self.t.ask("ann", "search", words).private
        self.tries(self.t.ask, "ann", "export_campaign")


@pytest.fixture
def t(tmp_path, seed):
    table = Table(tmp_path / "test.db", seed)
    yield table
    table.close()


def with_the_name_in_its_words(command, random):
    """Make the GM mention the hidden fighter in an option that may take free text."""
    free = [name for name in FREE_TEXT if name in type(command).model_fields]
    if not free or isinstance(command, commands.Add | commands.Start | commands.Join):
        return command
    name = random.choice(free)
    words = random.choice([f"the glare of {SECRET} +1", f"at {SECRET.lower()}", f"{SECRET}'s gun"])
    return command.model_copy(update={name: words})


def gives_it_away(who, command):
    typed = command.model_dump_json(exclude={"actor"} if who == "gm" else None)
    in_words = SECRET in typed and who != "gm"
    drawn = SPARE in typed or (HIDDEN_GUN in typed and command.__dict__.get("actor") != SECRET)
    handed_over = isinstance(command, commands.Give) and who == "gm"
    return in_words or drawn or handed_over or isinstance(command, commands.End | commands.Undo)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", [system for system in presets() if system != "sr2-book"])
def test_a_player_finds_no_secret_anywhere(t, system, seed):
    play = Play(t, system, seed, rulings=True)
    gun, ratings = SHEETS[play.game.key]
    t(f"gm: /init remove who:{SECRET}")
    for name, first, hidden in (("Vault", "Plain", False), (SECRET, HIDDEN_GUN, True)):
        stats = f"{ratings}, weapon {first} ({gun}), weapon {SPARE} ({gun}), note {UNTOLD}"
        if hidden and seed % 2:
            stats = stats.replace(gun, BLADES[play.game.key], 1)
        added = t.run("gm", commands.Add(name=name, stats=stats, hidden=hidden))
        assert "Check these" not in added.private
    screen = t.tap("gm", t.pinned, "GM screen").private
    assert len(set(SECRETS.findall(screen))) > 3, "the GM does find them"
    ann = Reader(t, play.random)
    forced = [
        commands.Attack(actor=SECRET, target="Ann"),
        commands.Attack(actor="Vault", target="Ann"),
        commands.Attack(actor="Bob", target=SECRET),
        commands.Attack(actor="Bob", target="Vault"),
        commands.Pass(to="turn"),
    ]
    for n in range(STEPS):
        who, command = ("gm", forced.pop(0)) if forced else play.next()
        # Once the fighter has been removed, its name is a word like any other.
        there = any(fighter.name == SECRET for fighter in t.fight.fighters.values())
        if who == "gm" and n % 3 == 0 and there:
            command = with_the_name_in_its_words(command, play.random)
        if gives_it_away(who, command):
            continue
        if who != "gm":
            said = ann.tries(t.run, who, command)
        else:
            try:
                said = t.run(who, command)
            except RuleError:
                continue
            assert said.reply.discreet or SECRET not in command.model_dump_json()
            ann.check(said.public)
        ann.check(t.tracker)
        if said and n % 4 == 0:
            ann.taps(Said(type(said.reply)(public=said.reply.public)))
        if n % 40 == 1:
            ann.looks_around()
    ann.reads_the_log()
    assert ann.read > STEPS


@pytest.mark.parametrize("seed", [0])
def test_a_hidden_npc_leaves_no_mark_on_a_genesys_slot(t):
    """With one Guard in sight, the slot looks the same whether or not another could take it."""
    t("gm: /init start system:genesys")
    t("gm: /init add name:Guard")
    alone = t("gm: /init roll", "4").public, t.tracker
    t("gm: /undo")
    t(f"gm: /init add name:{SECRET} stats:Guard hidden:true")
    assert (t("gm: /init roll", "4 1").public, t.tracker) == alone
