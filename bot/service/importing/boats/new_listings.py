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
    """Return each of the file's series with its races turned into records to store (listings).

    Every race gets a new id that is not in `used_race_ids`. A later stage replaces that id if the
    race turns out to be one that is stored already.
    """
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
    """Return the file's points and discard mark for each of `results`, or () if it gives none."""
    rows = dated.as_read.results
    if all(row.points is None for row in rows):
        return ()
    scores = {entries.entry_of[row.entrant].id: Score(row.points, row.discarded) for row in rows}
    return tuple(scores[line.entry_id] for line in results)


def _listed_classes(dated: DatedRace, entries: EntryList) -> tuple[tuple[str, str], ...]:
    """Return (entry id, class) for each boat in a race whose classes were placed in one order.

    That is a race with no times, in which a Laser is first and a Solo second. Any other gives ().
    """
    rows = (row for row in dated.as_read.results if row.listed_class)
    return tuple(sorted((entries.entry_of[row.entrant].id, row.listed_class) for row in rows))
