"""Telling that a race in the club's own export is just as it is stored."""

from collections.abc import Iterable

from bot.names import name_key
from bot.service.importing.matching.incoming import Incoming
from bot.service.programme.catalogue import as_scored
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.combining import same_racing
from bot.service.series.table import table_after
from model.records import Score, Series
from storage.records import Listing


def is_stored_already(
    incoming: Incoming, listing: Listing, course: CourseResults, club: ClubResults
) -> bool:
    """Return whether the course has this race with these results, series and points already."""
    race = course.sources[listing.race_id].race
    boat_of = course.boat_names
    if listing.day != race.date or any(line.entry_id not in boat_of for line in listing.results):
        return False
    listed = {boat_of[line.entry_id] for line in listing.results}
    stored = [line for line in race.results if boat_of[line.entry_id] in listed]
    in_race = {boat_of[line.entry_id] for line in stored}
    ours = [line for line in listing.results if line.finished or boat_of[line.entry_id] in in_race]
    if not same_racing(stored, ours, boat_of):
        return False

    def points(scores: Iterable[tuple[str, Score]]) -> set[tuple[str, str]]:
        """Return each boat's name with its points as an export writes them."""
        return {
            (boat_of[e], f"{score.points:g}") for e, score in scores if score.points is not None
        }

    named = [series for series in course.series.values() if name_key(series.name) == incoming.title]
    members = [member for series in named if (member := course.members[series.id].get(race.id))]
    is_in_series = bool(members) or not incoming.title or any(series.is_own for series in named)
    given = points(zip((line.entry_id for line in listing.results), listing.scores, strict=False))
    corrected = ((edit.entry_id, Score(edit.points)) for edit in race.corrections)
    stored_points = points([*corrected, *(score for m in members for score in m.scores.items())])
    return is_in_series and (given <= stored_points or given <= _in_tables(club, named, race.id))


def _in_tables(club: ClubResults, named: Iterable[Series], race_id: str) -> set[tuple[str, str]]:
    """Return each boat's points for a race in these series' tables, as an export spells them."""
    scored = filter(None, (as_scored(club, series) for series in named))
    tables = (table_after(series, len(series.races)) for series in scored)
    return {
        (line.boat, f"{score.points or 0:g}")
        for table in tables
        for line in table.lines
        for race, score in zip(table.races, line.scores, strict=True)
        if race.id == race_id
    }
