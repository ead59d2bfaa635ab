"""A page's summary grid and its race tables as one series.

The tables have the times and sailed places. The grid has every boat, the points and the discards.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from bot.names import name_key
from bot.race_labels import race_number
from bot.readers.cells import NOT_COUNTED
from bot.readers.dates import readings
from bot.readers.entrants import rename
from bot.readers.source import Skipped, SourceRace, SourceResult, SourceSeries, note
from model.records import Entrant

Starts = list[SourceRace]  # the tables of one race: several, if it was sailed in flights

# What must agree for a row of a race table to be a boat in the grid, and for a race table to be a
# column of the grid. Each list is tried in order, so the surest matches are made first.
_SAME_BOAT = (
    "name helm sail score",
    "name helm sail",
    "name sail",
    "helm sail",
    "name helm",
    "sail score",
    "helm score",
    "name score",
)
_SAME_RACE = ("label day order", "label day", "label order", "day order", "label", "order", "day")


def join(summary: SourceSeries, tables: Sequence[Starts], skipped: list[Skipped]) -> None:
    """Replace the races in `summary`, which came from a grid, with their own race tables.

    Each race keeps the grid's points and discards, and gains the table's times and places. `tables`
    has each race's starts. `summary` is changed in place.
    """
    columns = summary.races
    entrants = list(summary.table)
    fields = _shared_fields(entrants, [r.entrant for t in tables for s in t for r in s.results])
    pairs = _pair(
        [_race_facts(starts, fields) for starts in tables],
        [_race_facts([race], fields) for race in columns],
        _SAME_RACE,
    )
    if len(tables) == len(columns):
        spare = (at for at in range(len(columns)) if at not in pairs.values())
        pairs |= {at: next(spare) for at in range(len(tables)) if at not in pairs}
    fuller: dict[Entrant, Entrant] = {}
    for at, starts in enumerate(tables):
        column = columns[pairs[at]] if at in pairs else SourceRace()
        _use_grid_for_faulty(starts, column, skipped)
        _join_race(starts, column, entrants, fields, fuller)
        _add_unlisted(starts, column, skipped)
    tabled = {column: tables[at] for at, column in pairs.items()}
    unpaired = [race for at, starts in enumerate(tables) if at not in pairs for race in starts]
    summary.races = []
    for at, column in enumerate(columns):
        if at in tabled:
            summary.races += tabled[at]
        elif unpaired:  # it may be one of them, and must not count twice
            skipped.append(note("grid_races", summary.where(column)))
        else:
            summary.races.append(column)
    summary.races += unpaired
    if len({fuller.get(entrant, entrant) for entrant in entrants}) == len(entrants):
        rename(summary, fuller)


def _use_grid_for_faulty(starts: Starts, column: SourceRace, skipped: list[Skipped]) -> None:
    """Replace `starts` with the results in the grid's `column`, if a race table has a fault."""
    fault = next((start.fault for start in starts if start.fault), None)
    if fault and column.results and not column.fault:
        race = starts[0]
        skipped.append(note("odd_cell", race.title, fault.boat, fault.value))
        results = list(column.results)
        starts[:] = [replace(race, results=results, on_points=column.on_points, fault=None)]


def _add_unlisted(starts: Starts, column: SourceRace, skipped: list[Skipped]) -> None:
    """Add to a race the boats that are in the grid's `column` but not in the race's own tables.

    Race tables often leave out the boats that did not come. Such a boat never counts as a finisher.
    """
    race = starts[0]
    listed = {result.entrant for start in starts for result in start.results}
    for score in column.results:
        if score.entrant in listed:
            continue
        if not score.code and not race.on_points:
            skipped.append(note("points_only", race.title, score.entrant.shown))
            score = score._replace(code=NOT_COUNTED)
        race.results.append(score._replace(place=None))


def _join_race(
    starts: Starts,
    column: SourceRace,
    entrants: Sequence[Entrant],
    fields: set[str],
    fuller: dict[Entrant, Entrant],
) -> None:
    """Copy each boat's points from the series' overall table onto her result in one race's tables.

    `starts` are the race's own tables, and are changed in place. `column` is that race in the
    overall table, whose boats are `entrants`. `fields` says which of `name`, `helm` and `sail` both
    show. `fuller` collects each of `entrants` with what a race table adds, such as her helm.
    """
    scores = {result.entrant: result for result in column.results}
    rows = [(start, at) for start in starts for at in range(len(start.results))]
    pairs = _pair(
        [_boat_facts(start.results[at], fields) for start, at in rows],
        [_boat_facts(scores.get(who) or SourceResult(who), fields) for who in entrants],
        [" ".join(f for f in facts.split() if f in {*fields, "score"}) for facts in _SAME_BOAT],
    )
    for row, listed in pairs.items():
        start, at = rows[row]
        result = start.results[at]
        entrant = entrants[listed]
        extra = {f: getattr(result.entrant, f) for f in Entrant._fields if f not in fields}
        fuller.setdefault(entrant, entrant._replace(**{f: v for f, v in extra.items() if v}))
        start.results[at] = _scored(result._replace(entrant=entrant), scores.get(entrant))
    for start in starts:
        start.date = start.date or column.date
        if not start.label and not start.date:
            start.label = column.label


def _scored(result: SourceResult, score: SourceResult | None) -> SourceResult:
    """Return a race table's result with the points, discard and code of the grid's `score`."""
    if not score:
        return result
    points = result.points if score.points is None else score.points
    return result._replace(code=result.code or score.code, points=points, discarded=score.discarded)


def _shared_fields(listed: Iterable[Entrant], sailed: Iterable[Entrant]) -> set[str]:
    """Return which of `name`, `helm` and `sail` are given in both lists of entrants."""

    def shown(entrants: Iterable[Entrant]) -> set[str]:
        """Return which of `name`, `helm` and `sail` at least one of the entrants has."""
        return {
            f for entrant in set(entrants) for f in ("name", "helm", "sail") if getattr(entrant, f)
        }

    return shown(listed) & shown(sailed)


def _boat_facts(result: SourceResult, fields: set[str]) -> dict[str, Hashable]:
    """Return what a result can be matched on: its entrant's names in `fields`, and its score."""
    facts: dict[str, Hashable] = {f: name_key(getattr(result.entrant, f)) for f in fields}
    if "name" in fields:  # without what was added to tell twins apart
        name = re.sub(r" \([^()]*\)$", "", result.entrant.name)
        facts["name"] = "" if name in result.entrant[1:] else name_key(name)
    facts["score"] = None if result.points is None else (result.points, result.code)
    return facts


def _race_facts(starts: Starts, fields: set[str]) -> dict[str, Hashable]:
    """Return what a race can be matched on: its label, its day and its finishing order."""
    race = starts[0]
    finishers = sorted(
        (r.points or r.place or r.seconds or 0, [getattr(r.entrant, f) for f in sorted(fields)])
        for start in starts
        for r in start.results
        if not r.code
    )
    days = readings(race.date)
    return {
        "label": race_number(race.label) or name_key(race.label),
        "day": tuple(sorted(next(iter(days.values()))[1:])) if days else race.date,
        "order": tuple(tuple(names) for _, names in finishers),
    }


def _pair(
    left: Sequence[Mapping[str, Hashable]],
    right: Sequence[Mapping[str, Hashable]],
    rules: Iterable[str],
) -> dict[int, int]:
    """Match items of `left` one to one with items of `right`, and return the pairs of indexes.

    A rule, such as `name sail`, lists the facts that must be equal. Each rule in turn is tried on
    the items that are still unmatched.
    """
    pairs: dict[int, int] = {}
    for rule in rules:
        key = partial(_key, rule.split())
        matched = set(pairs.values())
        free = defaultdict(list)
        for at, facts in enumerate(right):
            if at not in matched:
                free[key(facts)].append(at)
        for at, facts in enumerate(left):
            if at not in pairs and key(facts) and free[key(facts)]:
                pairs[at] = free[key(facts)].pop(0)
    return pairs


def _key(names: Sequence[str], facts: Mapping[str, Hashable]) -> Hashable:
    """Return the values of the named facts, to match on, or None if they are too blank to go by.

    A score alone is not enough, since two boats may have the same one by chance.
    """
    if not any(facts[name] for name in names if name != "score"):
        return None
    if "score" in names and facts["score"] is None:
        return None
    return tuple(facts[name] for name in names)
