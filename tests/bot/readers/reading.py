"""Reading a file, and what was read in a form that is quick to compare."""

from itertools import groupby
from pathlib import Path

from bot.readers import read_file


def read(file, code_page="cp1252", **named):
    """A path, bytes, or text in which ` / ` ends a line."""
    if isinstance(file, Path):
        file = file.read_bytes()
    if isinstance(file, str):
        file = (file if file.startswith(("<", "{")) else file.replace(" / ", "\n")).encode()
    return read_file(file, named, code_page)


def races(source):
    return [race for series in source.series for race in series.races]


def order(race):
    """Finishers by place, or by time if some have none, as in `A B=C`."""
    finishers = [result for result in race.results if result.finished]
    placed = all(result.place for result in finishers)
    marks = sorted((r.place if placed else r.seconds, r.entrant.shown) for r in finishers)
    ties = groupby(marks, key=lambda mark: mark[0])
    return " ".join("=".join(name for _, name in tie) for _, tie in ties)


def orders(source):
    return [order(race) for race in races(source)]


def listed(source, reason):
    return [what for why, what in source.skipped if why == reason]
