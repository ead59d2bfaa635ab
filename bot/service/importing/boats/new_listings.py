"""A listing for each race of a file, as if the race were new. Stage 4 finds out whether it is."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.names import MAX_NAME_LENGTH, free_id
from bot.readers.source import Source
from bot.service.importing.boats.which_boat import EntryList
from bot.service.importing.days import DatedRace, DatedSeries
from model.records import Result, Score
from storage.records import Listing


class ListedSeries(NamedTuple):
    """A dated series, with a listing for each of its races."""

    dated: DatedSeries
    listings: list[Listing]


def list_series(
    course_id: str,
    all_series: Sequence[DatedSeries],
    entries: EntryList,
    source: Source,
    used_race_ids: Iterable[str],
) -> list[ListedSeries]:
    """Return the series with their listings, each under a race id that has never been used."""
    used = set(used_race_ids)
    listed = []
    for series in all_series:
        listings = []
        for dated in series.races:
            race = dated.as_read
            label = race.label[:MAX_NAME_LENGTH].strip()
            race_id = free_id(f"{course_id} {dated.season} {dated.day} {label} {race.row}", used)
            used.add(race_id)
            results = entries.results_of(race)
            is_day_written = bool(race.date) or source.typed
            listing = Listing(
                race_id,
                course_id,
                race_id,
                dated.season,
                label,
                results,
                _scores(dated, results, entries),
                date=dated.day if is_day_written else None,
                assumed_date=None if is_day_written else dated.day,
                start=race.start,
                published=dated.published,
                publisher_ids=(race.publisher_id,) if race.publisher_id else (),
                author="paste" if source.typed else "file",
                classes=_listed_classes(dated, entries),
            )
            listings.append(listing)
        listed.append(ListedSeries(series, listings))
    return listed


def _scores(dated: DatedRace, results: Sequence[Result], entries: EntryList) -> tuple[Score, ...]:
    """Return the published points in the order of `results`, or none if the race gives none."""
    rows = dated.as_read.results
    if all(row.points is None for row in rows):
        return ()
    scores = {entries.entry_of[row.entrant].id: Score(row.points, row.discarded) for row in rows}
    return tuple(scores[line.entry_id] for line in results)


def _listed_classes(dated: DatedRace, entries: EntryList) -> tuple[tuple[str, str], ...]:
    """Return each entry's id and class, if the race's places run across classes without times."""
    rows = (row for row in dated.as_read.results if row.listed_class)
    return tuple(sorted((entries.entry_of[row.entrant].id, row.listed_class) for row in rows))
