"""Measuring an installed `fleetodds` from outside, so that two versions can be compared."""

import argparse
import asyncio
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil

from tests.benchmarks import inputs
from tests.support.discord_stand_in import discord_stand_in

GIVE_UP_SECONDS = 180
GIVE_UP_MEGABYTES = 6000


class Run(NamedTuple):
    seconds: float
    megabytes: float
    status: int
    said: str


def megabytes(pid):
    """Resident memory, with every worker's added, so that what they share counts twice."""
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in (process, *process.children(recursive=True)):
            total += each.memory_info().rss
    return total / 2**20


def spread(seconds, decimals=0):
    median, p99, worst = (
        f"{1000 * each:.{decimals}f} ms" for each in np.percentile(seconds, [50, 99, 100])
    )
    return f"median {median}, 99% {p99}, worst {worst}, of {len(seconds)}"


async def answered(exchange):
    """The reply, which must not be a fault."""
    message = await asyncio.wait_for(exchange.answer, 600)
    assert "went wrong" not in str(message), message
    return message


class Bench:
    def __init__(self, options, scratch):
        self.options = options
        self.scratch = scratch
        self.database = scratch / "bench.db"
        self._environment = {"FLEETODDS_DB": str(self.database)}
        if options.python != sys.executable:
            self._environment["PYTHONPATH"] = ""  # it must import its own code

    def file(self, name):
        return inputs.written(self.options.folder or self.scratch, name)

    def start_afresh(self, saved=None):
        for path in self.scratch.glob("bench.db*"):
            (shutil.rmtree if path.is_dir() else os.remove)(path)
        if saved:
            shutil.copy(saved, self.database)

    def saved_as(self, name):
        self.must("backup", self.scratch / name)
        return self.scratch / name

    def run(self, *arguments):
        command = [Path(self.options.python).with_name("fleetodds"), *map(str, arguments)]
        began = time.perf_counter()
        peak = 0
        with tempfile.TemporaryFile("w+") as output:
            process = subprocess.Popen(
                command, env=os.environ | self._environment, stdout=output, stderr=output
            )
            while process.poll() is None:
                peak = max(peak, megabytes(process.pid))
                if peak > GIVE_UP_MEGABYTES or time.perf_counter() - began > GIVE_UP_SECONDS:
                    process.kill()
                time.sleep(0.02)
            seconds = time.perf_counter() - began
            output.seek(0)
            return Run(seconds, peak, process.returncode, output.read())

    def must(self, *arguments):
        run = self.run(*arguments)
        assert run.status == 0, run.said
        return run

    def _sql(self, statement, *values):
        with closing(sqlite3.connect(self.database, timeout=30)) as sql, sql:
            return sql.execute(statement, values).fetchall()

    @asynccontextmanager
    async def serving(self, servers, cold=None):
        """The real process and its Discord, once the work of starting is over.

        The `cold` server has no club until then, so that nothing of it is loaded.
        """
        hidden = self._sql("DELETE FROM clubs WHERE server_id = ? RETURNING *", cold)
        python = self.options.python
        with (self.scratch / "log").open("a") as log:
            async with (
                discord_stand_in(servers) as discord,
                discord.bot(self.database, log=log, python=python, **self._environment) as bot,
            ):
                process = psutil.Process(bot.pid)
                process.cpu_percent()
                await asyncio.sleep(0.5)
                while process.cpu_percent() > 5:
                    await asyncio.sleep(0.5)
                self._sql("DELETE FROM clubs WHERE server_id = ?", cold)  # the hello made one
                for club in hidden:
                    self._sql(f"INSERT INTO clubs VALUES ({','.join('?' * len(club))})", *club)
                yield discord, bot


@contextmanager
def bench(description, **numbers):
    """From the command line. `numbers` are further options, with their defaults."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--folder", help="of input files; those that are missing are written")
    parser.add_argument("--python", default=sys.executable, help="of another installed version")
    for name, default in numbers.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    sys.stdout.reconfigure(line_buffering=True)
    with tempfile.TemporaryDirectory() as scratch:
        yield Bench(parser.parse_args(), Path(scratch))
