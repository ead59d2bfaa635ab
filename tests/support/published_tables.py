"""The series tables on real pages, read with none of the bot's code, beside the bot's own."""

import re
from collections import Counter
from typing import NamedTuple

from bs4 import BeautifulSoup

from bot.names import name_key
from bot.service.forecasts.when import When
from bot.service.series import choosing

BOATS = ("boat", "boat name", "name", "jachta", "helmname", "helm", "owner name", "owner")
SAILS = ("sailno", "sail number", "sail", "burës nr.")


class Published(NamedTuple):
    rank: int | None  # None for a boat that did not qualify
    net: float
    names: frozenset[str]  # whatever the line says of its boat


def pages(data):
    return sorted([*data.glob("uploads/*.htm*"), *data.glob("seasons/*/*.htm*")])


def published_tables(path):
    """On both kinds of page the net points come last."""
    halsail = b"summarytable" not in path.read_bytes()
    page = BeautifulSoup(path.read_text("utf-8" if halsail else "cp1252"), "html.parser")
    page = page.select_one(".sizeframe.d-xl-block") or page
    tables = page.select("table")[:1] if halsail else page.select(".summarytable")
    return [lines for table in tables if (lines := _lines(table))]


def _lines(table):
    headings, *rows = (
        [" ".join(cell.get_text(" ").split()) for cell in row.find_all(["th", "td"])]
        for row in table.find_all("tr")
    )
    naming = [at for at, heading in enumerate(headings) if heading.lower() in (*BOATS, *SAILS)]
    rank = next(at for at, heading in enumerate(headings) if heading.lower() in ("rank", "vieta"))
    return [
        Published(
            int(re.sub(r"\D", "", row[rank]) or 0) or None,
            float(row[-1]),
            frozenset(name_key(row[at]) for at in naming if row[at]),
        )
        for row in rows
        if len(row) == len(headings) and row[rank]
    ]


def is_the_same(published, standings):
    """Every rank and net total, each beside a boat that goes by one of its line's names."""
    ours = standings.lines
    if Counter(line[:2] for line in published) != Counter(map(_placing, ours)):
        return False
    return all(
        any(line[:2] == _placing(own) and line.names & _names(standings, own) for own in ours)
        for line in published
    )


def _placing(line):
    return line.rank if line.ranked else None, line.net


def _names(standings, line):
    boat = standings.series.course.boats[line.boat]
    return set(map(name_key, [boat.name, *boat.boat_names, *boat.helms, *boat.sails]))


def every_table(context):
    seasons = context.results.seasons
    return [each.standings for s in seasons for each in choosing.fitting(context, When(season=s))]


def verdicts(path, tables):
    """For each table on the page: `scored` by our own rules, `as published`, or `missing`."""
    for published in published_tables(path):
        same = [each for each in tables if is_the_same(published, each)]
        if not same:
            yield "missing"
        else:
            yield (
                "scored" if any(each.table.follows_from_scores for each in same) else "as published"
            )
