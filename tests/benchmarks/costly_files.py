"""Importing each costly file in the terminal, from start to exit, and asking for too many boats."""

import asyncio

from tests.benchmarks.bench import answered, bench
from tests.benchmarks.inputs import COSTLY


def report(name, run):
    last_line = run.said.strip().rpartition("\n")[2][:70]
    print(f"{name}: {run.seconds:.1f} s, {run.megabytes:.0f} MB, status {run.status}: {last_line}")


async def complete_an_opponent(bench):
    async with bench.serving([1]) as (discord, _):
        exchange = await discord.slash(1, "odds", "opponent", boat="DEN", opponent="DEN")
        choices = (await answered(exchange))["choices"]
        print(f"an opponent for DEN: {exchange.last - exchange.sent:.2f} s, {len(choices)} choices")


def main(bench):
    for name in COSTLY:
        bench.start_afresh()
        report(name, bench.run("import", bench.file(name), "--yes", "--server", 1))
    report('odds "DEN DEN"', bench.run("odds", "DEN DEN"))
    asyncio.run(complete_an_opponent(bench))

    bench.start_afresh()
    report("large-club.csv", bench.run("import", bench.file("large-club.csv"), "--yes"))
    export = bench.scratch / "export.csv"
    export.write_text(bench.must("export").said, "utf-8")
    bench.start_afresh()
    report(
        f"its export, {export.stat().st_size / 1e6:.1f} MB", bench.run("import", export, "--yes")
    )


if __name__ == "__main__":
    with bench(__doc__) as ready:
        main(ready)
