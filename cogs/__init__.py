"""Slash commands and buttons. Each reads its input, makes one engine call, and replies."""

from cogs.base import Cog
from cogs.buttons import Forms
from cogs.campaign import Campaign, Log
from cogs.characters import Characters
from cogs.combat import Combat
from cogs.compendium import Compendium
from cogs.initiative import Initiative
from cogs.odds import Odds
from cogs.scene import Contests, Effects
from cogs.table import Table

COGS: tuple[type[Cog], ...] = (
    Initiative,
    Combat,
    Table,
    Odds,
    Characters,
    Compendium,
    Campaign,
    Log,
    Effects,
    Contests,
    Forms,
)
