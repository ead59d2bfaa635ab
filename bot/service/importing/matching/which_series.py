"""Which publication an incoming series is a new edition of: one with its title and its races."""

import re
from collections.abc import Container, Mapping

from rapidfuzz import fuzz

from bot.names import folded, name_key, words
from bot.race_labels import label_key
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRace
from bot.service.results.club import CourseResults
from bot.service.results.publications import Publication

RETYPED = 85  # the likeness of two titles, in per cent


class _Candidate:
    """A stored publication beside the incoming series."""

    def __init__(
        self,
        publication: Publication,
        name: str,
        incoming: Incoming,
        matches: Mapping[str, KnownRace],
        boat_of: Mapping[str, str],
    ) -> None:
        """`name` is what its series is called now."""
        self.publication = publication
        self._incoming = incoming
        self._stored = {
            listing.race_id: listing
            for sources in publication.races
            for listing in sources.listings
            if listing.publication_id == publication.id
        }
        self._shared = [
            (ours, self._stored[race.id])
            for ours in incoming.listings
            if (race := matches.get(ours.race_id)) and race.id in self._stored
        ]
        ours = incoming.edition
        theirs = publication.latest
        self._is_named = incoming.exported and ours.title == name_key(name)
        self._has_title = ours.title in publication.titles
        self._same_kind = (ours.timed, name_key(ours.fleet)) == (
            theirs.timed,
            name_key(theirs.fleet),
        )
        self._finishes = 0  # in the stored listings of the shared races
        self._omitted = 0
        self._added = 0
        self._had: set[str] = set()  # boats
        self._has: set[str] = set()
        for listing, stored in self._shared:
            had = {boat_of[line.entry_id]: line.finished for line in stored.results}
            has = {boat_of[line.entry_id]: line.finished for line in listing.results}
            self._had |= had.keys()
            self._has |= has.keys()
            self._finishes += sum(had.values())
            self._omitted += sum(had[boat] for boat in had.keys() - has.keys())
            self._added += sum(has[boat] for boat in has.keys() - had.keys())

    def claim(self) -> tuple[int, ...]:
        return self._is_named, self._has_title, self._same_kind, len(self._shared)

    @property
    def is_this_series(self) -> bool:
        incoming = self._incoming
        if not self._has_title and not self._is_named:
            return self._is_retyped or self._came_by_export
        if not self._shared:
            return self._is_continued
        if incoming.edition.boat_class or not incoming.is_page:
            return True
        # A trophy or a division is scored from the same races, often under the same title.
        if not self._same_kind:
            has_grown = len(incoming.listings) > len(self._stored) and not self._added
            return self._had == self._has or (has_grown and self._had < self._has)
        return self._omitted <= max(1, self._finishes / 3)

    @property
    def _is_continued(self) -> bool:
        """A page that ranks a series holds all of it, so there an old title is only stale."""
        incoming = self._incoming
        labels = {label_key(listing.label) for listing in self._stored.values()}
        begins_again = any(
            label_key(listing.label) in labels
            for listing in incoming.listings
            if not listing.day or (incoming.is_page and listing.label)
        )
        this_season = any(each.season == self.publication.season for each in incoming.listings)
        same_fleet = incoming.could_have_fleet_of(self.publication.latest)
        return this_season and same_fleet and not begins_again and not incoming.edition.table

    @property
    def _came_by_export(self) -> bool:
        """An export has the name as shown, which may be cut short or numbered, for a title."""
        unnumbered = {re.sub(r"\(\d+\)$", "", title) for title in self.publication.titles}
        is_so_named = name_key(self._incoming.edition.name) in unnumbered
        same_boats = bool(self._shared) and self._had == self._has
        return is_so_named and same_boats and not self._incoming.exported

    @property
    def _is_retyped(self) -> bool:
        ours = self._incoming.edition.name
        theirs = self.publication.latest.name
        fewer, more = sorted((set(words(ours)), set(words(theirs))), key=len)
        if not fewer or not (fewer <= more or fuzz.ratio(folded(ours), folded(theirs)) >= RETYPED):
            return False
        same_places = all(
            label_key(listing.label) == label_key(stored.label)
            and set(listing.publisher_ids) <= set(stored.publisher_ids)
            for listing, stored in self._shared
        )
        is_whole = len(self._shared) == len(self._stored) and not self._omitted + self._added
        return is_whole and same_places and self._same_kind and not self._incoming.exported


def which_publication(
    course: CourseResults,
    incoming: Incoming,
    matches: Mapping[str, KnownRace],
    boat_of: Mapping[str, str],
    taken: Container[str] = (),
) -> Publication | None:
    """`taken` are those that other series of the same file are."""
    seasons = {listing.season - back for listing in incoming.listings for back in (0, 1)}
    boat_class = name_key(incoming.edition.boat_class)
    candidates = (
        _Candidate(each, course.series[course.series_of[key]].name, incoming, matches, boat_of)
        for key, each in course.publications.items()
        if each.season in seasons and key not in taken
        if boat_class in ("", name_key(each.latest.boat_class))
    )
    best = max((c for c in candidates if c.is_this_series), key=_Candidate.claim, default=None)
    return best.publication if best else None
