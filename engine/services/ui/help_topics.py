"""The topics of `/help`, which between them name every command."""

from typing import NamedTuple

__all__ = ["TOPICS", "Topic"]


class Topic(NamedTuple):
    title: str
    about: str
    lines: tuple[str, ...]
    for_gms: bool = False


TOPICS = {
    "turn": Topic(
        "Your turn",
        "Attack, act, cast and pass",
        (
            "`/attack` attacks. Without a target it opens a panel.",
            "`/action` aims, reloads, takes cover and more.",
            "`/cast` casts a spell.",
            "`/summon` calls a spirit as your companion.",
            "`/spend` uses what a roll left over, or a point from a pool.",
            "`/pass` ends your turn.",
            "`/auto` plays your turn by simple tactics.",
            "`/undo` takes back your last step, if it rolled no dice.",
        ),
    ),
    "harm": Topic(
        "Hits and healing",
        "Soak, damage, first aid and effects",
        (
            "`/soak` answers a hit that waits for you.",
            "`/damage` deals harm from outside an attack.",
            "`/heal` gives first aid, or lets someone rest.",
            "`/status` shows a condition monitor and sheet.",
            "`/effect add` lays a buff, a drug or a condition on someone.",
            "`/effect remove` ends one.",
        ),
    ),
    "rolls": Topic(
        "Rolls, odds and chases",
        "Any test, and its chances",
        (
            "`/roll` rolls a skill, an attribute or bare dice, also outside a fight.",
            "`/odds` gives the chances of an attack or a roll, and rolls nothing.",
            "`/contest start` begins a chase, a race or a grapple.",
            "`/contest roll` rolls its next exchange.",
            "`/contest end` ends it as it stands.",
        ),
    ),
    "characters": Topic(
        "Characters and gear",
        "Join, import, edit and hand things over",
        (
            "`/init join` enters the fight with a saved, ready-made or new character.",
            "`/character import` reads a file or a stat block.",
            "`/character create` makes a character from a line of stats.",
            "`/character edit` changes or renames one.",
            "`/character show` shows a sheet, and `/character list` lists them all.",
            "`/character export` gives you a sheet as a file.",
            "`/character delete` deletes one.",
            "`/character forget` deletes all of yours, and takes your id out of the log.",
            "`/give` hands over a weapon or armor.",
            "`/counter` keeps a number, such as nuyen, Karma or XP.",
        ),
    ),
    "post": Topic(
        "Play by post",
        "Queue a turn, and catch up",
        (
            "Add `queue:true` to an attack, action, spell or pass to keep it for your turn.",
            "Add `say` to put a line of your own on the card.",
            "`/declare` shows what you have queued, or takes a round's secret orders.",
            "`/init show` brings the tracker to the bottom of the channel.",
        ),
    ),
    "log": Topic(
        "The log",
        "What happened, notes and recaps",
        (
            "`/log show` shows what has happened.",
            "`/log search` finds entries by their words.",
            "`/log recap` sums up a fight.",
            "`/log note` writes a note, and `/log delete` deletes one.",
            "`/log export` gives you the log as a file.",
        ),
    ),
    "setup": Topic(
        "As GM: set up a fight",
        "Start, add opponents and roll initiative",
        (
            "`/init start` opens a fight in this channel.",
            "`/init add` adds opponents, the `party`, or a companion with an `owner`.",
            "`/character roster` saves these NPCs, to add them again by one name.",
            "`/forecast` tells you how the fight would go.",
            "`/init roll` rolls initiative and begins.",
        ),
        for_gms=True,
    ),
    "running": Topic(
        "As GM: run a fight",
        "See every number, and change any",
        (
            "`/screen` shows every number, to you alone.",
            "Details and Fix are under a result, or under its More.",
            "The option `as` lets you act for anyone, at any time.",
            "`/auto` plays an NPC's turn.",
            "`/pass` with `to` jumps to a fighter, a phase or a turn.",
            "`/init set` changes any number, and `/undo` takes back any step.",
            "`/init reveal` shows a hidden fighter, and `/init remove` takes one out.",
            "`/init timer` pauses the turn's timer.",
            "`/init end` finishes the fight, with a recap.",
        ),
        for_gms=True,
    ),
    "campaign": Topic(
        "As GM: campaign and house rules",
        "Switches, your own gear, GMs and backups",
        (
            "`/campaign rules` shows the rule switches, and sets one.",
            "`/campaign gm` appoints a GM.",
            "`/campaign create` begins a campaign, and `/campaign use` plays one here.",
            "`/campaign export` saves it as a file, which `/campaign import` restores.",
            "`/campaign delete` deletes it for good.",
            "`/compendium add` teaches it a weapon, armor, spell, trait or modifier.",
            "`/compendium import` reads a list of them, and `/compendium export` writes one.",
            "`/compendium list` shows them, and `/compendium remove` removes one.",
        ),
        for_gms=True,
    ),
}
