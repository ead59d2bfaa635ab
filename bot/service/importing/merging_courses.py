"""Merging two courses: one's listings are matched against the other's, as an upload's would be."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from bot.service.importing.incoming import Incoming
from bot.service.importing.known_races import KnownRaces
from bot.service.importing.which_race import Matching
from bot.service.importing.which_series import which_publication
from bot.service.results.club import CourseResults
from storage.decisions import RaceMerge, SeriesMerge, SeriesRef
from storage.records import Edition, Listing


def shared_races_and_series(
    course: CourseResults, into: CourseResults, merged: CourseResults
) -> Iterator[RaceMerge | SeriesMerge]:
    """`merged` is the two as one, which tells the boats that both have.

    The admin has said that the courses are one, so a race in doubt is the same if it is alike.
    """
    boat_of = merged.roster.boat_of
    known = KnownRaces.standing(into, boat_of)
    moved: dict[str, str] = {}
    for publication_id, incoming in _as_incoming(course):
        others = set(moved.values()) - {moved.get(each.race_id) for each in incoming.listings}
        matching = Matching(incoming, known, others)
        for pair in matching.doubts():
            if pair.is_alike:
                matching.accept(pair)
        for race_id, race in matching.found.items():
            if race_id not in moved:
                moved[race_id] = race.id
                yield RaceMerge(race_id, race.id)
        same = (
            which_publication(into, incoming, matching.found, boat_of) if publication_id else None
        )
        if same and matching.found:
            yield SeriesMerge(SeriesRef(course.id, publication_id), SeriesRef(into.id, same.id))


def _as_incoming(course: CourseResults) -> Iterator[tuple[str, Incoming]]:
    """Each publication, and each season's bare results."""
    parts: dict[tuple[str, int], dict[str, Listing]] = defaultdict(dict)
    for race_id, sources in course.sources.items():
        for listing in sources.listings:
            publication = course.publications.get(listing.publication_id)
            part = (publication.id, 0) if publication else ("", sources.race.season)
            parts[part][race_id] = listing
    for (key, _), listings in parts.items():
        edition = course.publications[key].latest if key else Edition("", 0, course.id, "", "")
        # The fleets' titles are why they were two courses.
        yield key, Incoming(replace(edition, fleet=""), list(listings.values()), is_page=bool(key))
