"""Seeded random commands, legal and not, for any game."""

import os
import random

from engine.core import commands
from engine.systems import game_of

SEEDS = range(int(os.environ.get("FIREFIGHT_TEST_SEEDS", "2")))
SECRET = "Zzyzx"
UNTOLD = "qwyx"
JUNK = [
    "",
    " ",
    "0",
    "-1",
    "99999999999999999999",
    "²",
    "9X",
    "@everyone",
    "**",
    "a,b,,",
    "x" * 300,
    "1d1",
]


COMMON = {
    commands.Attack: 10,
    commands.Pass: 10,
    commands.Soak: 5,
    commands.Act: 6,
    commands.Spend: 4,
    commands.Cast: 2,
    commands.Summon: 1,
    commands.Give: 1,
    commands.Count: 0.5,
    commands.Declare: 2,
    commands.Add: 2,
    commands.Join: 2,
    commands.Damage: 2,
    commands.Heal: 3,
    commands.Roll: 1,
    commands.Remove: 1,
    commands.Begin: 1,
    commands.AddEffect: 1,
    commands.RemoveEffect: 0.5,
    commands.StartContest: 0.5,
    commands.RollContest: 1,
    commands.EndContest: 0.2,
}
RULINGS = {
    commands.SetField: 3,
    commands.Undo: 3,
    commands.Auto: 4,
    commands.SetTimer: 0.3,
    commands.End: 0.3,
    commands.Start: 1,
}
KNACKS = {
    "sr2": "drug Kamikaze",
    "sr4": "drug Kamikaze",
    "genesys": "Parry 2, Reflect 1, Dodge 1, Side Step 1, Second Wind 2, weapon Sword",
}


class Play:
    """Makes commands from what autocomplete offers the GM, with some junk mixed in."""

    def __init__(self, t, system, seed, *, rulings):
        self.t, self.system, self.rulings = t, system, rulings
        self.game = game_of(system)
        self.random = random.Random(seed)
        stock = next(each.name for each in self.game.stock if not each.player)
        t.run("gm", commands.Start(system=system))
        players = [each.name for each in self.game.stock if each.player]
        # Seed 1 gives Ann a shaman, and Bob always has a rigger, in the games that have those.
        ann = f"{players[seed * 13 % len(players)]}, {KNACKS.get(self.game.key, '')}"
        for player, stats in (("ann", ann), ("bob", players[-1])):
            t.run(player, commands.Join(stats=stats))
        t.run("gm", commands.Add(name=stock, count=2, group=seed % 2 == 1))
        t.run("gm", commands.Add(name=SECRET, stats=stock, hidden=True))
        value = "(1 setback)" if self.game.key == "genesys" else "-1"
        taught = (
            f"modifier gale {value}; hidden modifier {UNTOLD} {value}; trait {UNTOLD} (armor +1)"
        )
        t.run("gm", commands.AddEntry(entry=taught))
        t.run("gm", commands.SetField(who=SECRET, field="stats", value=f"trait {UNTOLD}"))
        for switch in self.game.rules_type.switches():
            unused = ("open_table",) if rulings else ("open_table", "npc_turns")
            if switch.name not in unused and self.random.random() < 0.3:
                t.run(
                    "gm",
                    commands.SetRule(rule=switch.name, value=self.random.choice(switch.values)),
                )
        t.run("gm", commands.Begin())

    def next(self):
        weights = COMMON | RULINGS if self.rulings else COMMON
        [kind] = self.random.choices(list(weights), list(weights.values()))
        options = {}
        for name, field in kind.model_fields.items():
            usual = name in ("target", "orders", "against") and kind is not commands.Spend
            wanted = field.is_required() or usual or self.random.random() < 0.15
            wanted &= name not in ("answers", "fighter", "together")
            wanted &= self.rulings or name not in ("queue", "repeat")
            if name == "otherwise":
                wanted = options.get("queue") or (self.game.takes_orders and wanted)
            if wanted and (self.rulings or (kind, name) != (commands.Pass, "to")):
                options[name] = self._value(kind, name, str(field.annotation), options)
        fight = self.t.fight
        players = [{2: "ann", 3: "bob", 4: "cy"}.get(f.owner, "gm") for f in self.game.up(fight)]
        return self.random.choice(["gm", "gm", "gm", "ann", "cy", *players[:1] * 3]), kind(
            **options
        )

    def _value(self, kind, name, annotation, filled):
        pick = self.random.choice
        if name == "ticket":
            fight = self.t.fight
            offers = (fighter.offer for fighter in fight.fighters.values() if fighter.offer)
            return pick([fight.moment, fight.moment - 1, *offers, *(d.id for d in fight.decisions)])
        if "bool" in annotation:
            return pick([True, False])
        if "int" in annotation:
            return pick([1, 1, 2, 2, 3, 0, 10**9])
        if name == "side":
            return pick(["enemy", "ally"])
        if name == "system":
            return self.system
        filled = {key: str(value) for key, value in filled.items()}
        offered = self.t.ask(
            "gm", "suggest", kind.slash, "as" if name == "actor" else name, "", filled
        )
        usable = [choice.value for choice in offered if choice.value not in ("hidden", UNTOLD)] or [
            "1",
            "5",
            "true",
            "false",
        ]
        return pick(JUNK if self.random.random() < 0.07 else usable)
