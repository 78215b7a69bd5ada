"""How much the database grows with each command."""

from benchmarks import load, report
from benchmarks.arena import Arena

COMMANDS = 1000


async def measure(arena: Arena) -> None:
    async with arena.run() as run:
        sent = await load.flat_out(run.stand_in, run.next(COMMANDS))
        load.check(run.database, sent)
        # A clean stop checkpoints the write-ahead log into the file.
        await run.process.stop()
        grown = run.database.stat().st_size - arena.database.stat().st_size
    report.heading(f"Storage, {arena.fighters} fighters")
    detail = f"{grown / 1e6:.1f} MB in {COMMANDS} commands"
    report.at_most("Stored per command", detail, grown / COMMANDS / 1000, 4, " KB")
