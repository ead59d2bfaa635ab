"""Finding the races and series that two courses have in common, when an admin merges them.

One course's listings are matched against the other's, as an upload's would be.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import replace

from bot.names import name_key
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRaces
from bot.service.importing.matching.which_race import Matching
from bot.service.importing.matching.which_series import which_publication
from bot.service.results.club import ClubResults, CourseResults
from model.records import Series
from storage.decisions import CourseMerge, RaceMerge, SeriesMerge, SeriesRef
from storage.ledger import Ledger, Record
from storage.records import CourseOpening, Edition, Listing


def shared_races_and_series(
    course: CourseResults, into: CourseResults, merged: CourseResults
) -> list[RaceMerge | SeriesMerge]:
    """Return the decisions that make one of each race and each series that both courses have.

    `merged` is the two courses as one, before any such decision. It shows the boats that both have.
    """
    boat_of = merged.roster.boat_of
    known = KnownRaces.standing(into, boat_of)
    races: dict[str, str] = {}  # the id in `into`, by the id in `course`
    publications: dict[str, str] = {}  # likewise
    for publication_id, incoming in _as_incoming(course):
        own = {races.get(listing.race_id) for listing in incoming.listings}
        matching = Matching(incoming, known, set(races.values()) - own)
        for pair in matching.doubts():
            if pair.is_alike:  # the admin has said that the courses are one, so nobody is asked
                matching.accept(pair)
        for race_id, race in matching.found.items():
            races.setdefault(race_id, race.id)
        if not publication_id or not matching.found:
            continue
        if same := which_publication(into, incoming, matching.found, boat_of):
            publications[publication_id] = same.id
    publications |= _series_of_one_title(course, into, merged, publications)
    return [
        *(RaceMerge(race_id, into_id) for race_id, into_id in races.items()),
        *(
            SeriesMerge(SeriesRef(course.id, ours), SeriesRef(into.id, theirs))
            for ours, theirs in publications.items()
        ),
    ]


def _series_of_one_title(
    course: CourseResults, into: CourseResults, merged: CourseResults, paired: Mapping[str, str]
) -> dict[str, str]:
    """Pair two merging courses' series by title, and return {id in `course`: id in `into`}.

    They need not share a race: a scorer may have retitled the fleet halfway through the series.
    `merged` is the two courses as one. `paired` has the ids of the uploaded series that are matched
    already, and those are left out.
    """
    ours = _titled_series(course, leaving_out=set(paired))
    theirs = _titled_series(into, leaving_out=set(paired.values()))

    def is_namesake(series: Series, other: Series) -> bool:
        """Return whether two series have the same title, season and class."""
        titles = {name_key(series.name), *series.titles} & {name_key(other.name), *other.titles}
        seasons = {merged.series[merged.series_of[each.id]].season for each in (series, other)}
        same_class = name_key(series.boat_class) == name_key(other.boat_class)
        return bool(titles - {""}) and len(seasons) == 1 and same_class

    # A page may score an overall result and its divisions under one title. Each joins the one
    # that has its name, or else the one that came at the same turn.
    candidates = [(a, b) for a in ours for b in theirs if is_namesake(a, b)]
    candidates.sort(key=lambda pair: name_key(pair[0].name) != name_key(pair[1].name))
    pairs: dict[str, str] = {}
    for series, other in candidates:
        if series.id not in pairs and other.id not in pairs.values():
            pairs[series.id] = other.id
    return pairs


def _titled_series(course: CourseResults, leaving_out: Set[str]) -> list[Series]:
    """Return the course's series that came from files with a title.

    A series is left out if it includes one of the uploads whose publication ids are `leaving_out`.
    """
    left_out = {course.series_of[publication_id] for publication_id in leaving_out}
    published = (series for series in course.series.values() if series.id in course.publications)
    return [series for series in published if not series.is_own and series.id not in left_out]


def shared_since(before: ClubResults, after: ClubResults) -> dict[int, list[Record]]:
    """Return the merges of races and series that a redo needs, so that none is counted twice.

    An admin may undo a merge of two courses, upload a race to both, and then redo the merge, which
    has never seen that race. `before` and `after` are the results around the redo. The keys are the
    ids of the changes that merged the courses, so that undoing one parts its races again.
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
        unseen = merged.sources.keys() | merged.publications.keys()
        if merge in stood:  # so it is an upload that is redone
            unseen -= before.races.keys()
            # One that was made after the merge was matched against both courses at the time.
            unseen -= {
                publication.id
                for publication in merged.publications.values()
                if publication.id in before.families.publication_ids
                or publication.editions[0].first > statement.number
            }
        if not unseen:
            continue
        apart = ClubResults(_without_merge(after.ledger, statement.change_id), earlier=before)
        course = apart.by_id.get(apart.families.course_ids.now(merge.course_id))
        into = apart.by_id.get(apart.families.course_ids.now(merge.into_id))
        if course and into and course is not into:
            shared = shared_races_and_series(course, into, merged)
            found[statement.change_id] = _not_yet_decided(shared, after, unseen)
    return {change_id: records for change_id, records in found.items() if records}


def _without_merge(ledger: Ledger, change_id: int) -> Ledger:
    """Return the ledger as it would be if this change, a merge of courses, were undone."""
    standing = {
        key: statement
        for key, statement in ledger.standing.items()
        if statement.change_id != change_id or isinstance(statement.record, CourseOpening)
    }
    return replace(ledger, standing=standing)


def _not_yet_decided(
    shared: Sequence[RaceMerge | SeriesMerge], results: ClubResults, unseen: Set[str]
) -> list[Record]:
    """Return those of the `shared` merges of races and series that still have to be saved.

    They are not yet in `results`, and concern a race or an uploaded series whose id is in `unseen`,
    because it was not compared when the two courses were merged.
    """
    id_now = results.families.race_ids.now
    races = [
        merge
        for merge in shared
        if isinstance(merge, RaceMerge) and id_now(merge.race_id) != id_now(merge.into_id)
        # A race that is merged already must not join two of the other course's races.
        if id_now(merge.race_id) == merge.race_id and unseen & {merge.race_id, merge.into_id}
    ]
    stated = list(results.ledger.of_kind(SeriesMerge))
    series = [
        merge
        for merge in shared
        if isinstance(merge, SeriesMerge) and merge not in stated
        if races or unseen & {merge.series.publication_id, merge.into.publication_id}
    ]
    return [*races, *series]


def _as_incoming(course: CourseResults) -> Iterator[tuple[str, Incoming]]:
    """Yield the id of each of the course's uploaded series, with its races as if newly uploaded.

    They can then be matched against another course's races. Each season's races that are in no
    series come likewise, with an empty id.
    """
    parts: dict[tuple[str, int], dict[str, Listing]] = defaultdict(dict)
    for race_id, sources in course.sources.items():
        for listing in sources.listings:
            publication = course.publications.get(listing.publication_id)
            part = (publication.id, 0) if publication else ("", sources.race.season)
            parts[part][race_id] = listing
    for (key, _), listings in parts.items():
        edition = course.publications[key].latest if key else Edition("", 0, course.id, "", "")
        # The fleets' titles are why they were two courses, so those are not compared.
        yield key, Incoming(replace(edition, fleet=""), list(listings.values()), is_page=bool(key))
