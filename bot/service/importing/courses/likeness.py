"""What a file's fleet has in common with a stored course: its boats, its starts, its results."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.readers.dates import readings
from bot.readers.source import SourceRace, SourceSeries
from bot.service.importing.matching.comparing import Account, account_of, compare, most_agree
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from model.records import Entrant

RACES_COMPARED = 50  # enough to tell, and a file of ten seasons is still previewed quickly


class Likeness(NamedTuple):
    """What a fleet has in common with a stored course."""

    course: CourseResults
    shared_boats: float  # as a share of the smaller of the two fleets
    same_races: bool  # as when the scorer has retitled the fleet
    other_scoring: bool  # the same starts with other results, as under another handicap


def likeness(fleet: Sequence[SourceSeries], course: CourseResults) -> Likeness:
    """Return what the fleet has in common with the course.

    Races are compared only if the two share most of their boats.
    """
    races = [race for series in fleet for race in series.races]
    entrants = {row.entrant for race in races for row in race.results}
    known_boats = {_stored_name(entrant, course) for entrant in entrants} - {None}
    smaller_fleet = min(len({entrant.shown for entrant in entrants}), len(course.index.items))
    # A fleet counts as two boats at least, so that one namesake never makes "most of its boats".
    shared_boats = len(known_boats) / max(smaller_fleet, 2)
    if shared_boats <= 0.5:
        return Likeness(course, shared_boats, same_races=False, other_scoring=False)

    sheets = _races_that_would_stay(course, races) if fleet[0].boat_class else course.all_races
    on_same_day = []
    undated = []
    compared = races[:RACES_COMPARED]
    for race, ours in zip(compared, accounts_under_stored_names(compared, course), strict=True):
        that_day = [compare(ours, account_of(s.results)) for s in sheets if _same_start(race, s)]
        if that_day:
            on_same_day.append(max(that_day, key=lambda found: found.verdict == "same"))
        undated += [
            compare(ours, account_of(s.results)) for s in sheets if not (race.date and s.date)
        ]
    telling = [found for found in on_same_day if found.shared > 1]  # one boat has no order
    same_races = most_agree(found.verdict == "same" for found in telling) or any(
        found.is_proof for found in undated
    )
    differs = most_agree(found.verdict == "different" or found.by_times for found in telling)
    return Likeness(course, shared_boats, same_races, other_scoring=differs and not same_races)


def accounts_under_stored_names(
    races: Sequence[SourceRace], course: CourseResults
) -> list[Account]:
    """Return each race's places and times by boat name, for comparing with the course's races.

    A boat that the course knows gets the name that she has there, even if the file has only her
    sail number.
    """
    entrants = {row.entrant for race in races for row in race.results}
    names = {entrant: _stored_name(entrant, course) or entrant.shown for entrant in entrants}
    return [account_of({names[row.entrant]: row for row in race.results}) for race in races]


def _races_that_would_stay(course: CourseResults, races: Sequence[SourceRace]) -> list[RaceSheet]:
    """Return the course's races, but for those that came from this very Manage2Sail class.

    A class that is given another course moves there with its races, so they are not doubled.
    """
    ids = {race.publisher_id for race in races}
    return [
        sheet
        for sheet in course.all_races
        if all(ids.isdisjoint(old.publisher_ids) for old in course.sources[sheet.id].listings)
    ]


def _stored_name(entrant: Entrant, course: CourseResults) -> str | None:
    """Return the name of the course's boat that has this name or sail number, if there is one."""
    found = course.index.known_as(entrant.shown) or course.index.called(entrant.sail)
    return found[0].name if found else None


def _same_start(race: SourceRace, sheet: RaceSheet) -> bool:
    """Return whether the race could have the stored one's day and time, however 6/5 is read."""
    if not sheet.date or (race.start and sheet.race.start and race.start != sheet.race.start):
        return False
    stored = sheet.date.timetuple()[:3]
    days = readings(race.date).values()
    return any((day.year or sheet.date.year, day.month, day.day) == stored for day in days)
