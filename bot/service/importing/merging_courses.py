"""Merging two courses: one's listings are matched against the other's, as an upload's would be."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRaces
from bot.service.importing.matching.which_race import Matching
from bot.service.importing.matching.which_series import which_publication
from bot.service.results.club import ClubResults, CourseResults
from storage.decisions import CourseMerge, RaceMerge, SeriesMerge, SeriesRef
from storage.ledger import Ledger, Record
from storage.records import CourseOpening, Edition, Listing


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


def shared_since(before: ClubResults, after: ClubResults) -> dict[int, list[Record]]:
    """What a redo would double: races that a merge of courses has not compared.

    By the merge's change, to which they belong, so that undoing it parts them again.
    """
    found: dict[int, list[Record]] = {}
    stood = list(before.ledger.of_kind(CourseMerge))
    for statement in after.ledger.standing.values():
        merge = statement.record
        if not isinstance(merge, CourseMerge):
            continue
        merged = after.by_id.get(after.families.course_ids.now(merge.into_id))
        if not merged:
            continue
        unseen = merged.sources.keys() - (before.races.keys() if merge in stood else ())
        if not unseen:
            continue
        apart = ClubResults(_without_merge(after.ledger, statement.change_id), earlier=before)
        course = apart.by_id.get(apart.families.course_ids.now(merge.course_id))
        into = apart.by_id.get(apart.families.course_ids.now(merge.into_id))
        if course and into and course is not into:
            shared = shared_races_and_series(course, into, merged)
            found[statement.change_id] = _news(list(shared), after, unseen)
    return {change_id: records for change_id, records in found.items() if records}


def _without_merge(ledger: Ledger, change_id: int) -> Ledger:
    standing = {
        key: each
        for key, each in ledger.standing.items()
        if each.change_id != change_id or isinstance(each.record, CourseOpening)
    }
    return replace(ledger, standing=standing)


def _news(
    shared: Sequence[RaceMerge | SeriesMerge], results: ClubResults, unseen: Set[str]
) -> list[Record]:
    now = results.families.race_ids.now
    races = [
        each
        for each in shared
        if isinstance(each, RaceMerge) and now(each.race_id) != now(each.into_id)
        if unseen & {each.race_id, each.into_id}
    ]
    stated = list(results.ledger.of_kind(SeriesMerge))
    series = [each for each in shared if isinstance(each, SeriesMerge) and each not in stated]
    return [*races, *series] if races else []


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
