"""Which stored publication an incoming series is a new edition of, once its races are matched."""

import datetime as dt
import re
from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

from rapidfuzz import fuzz

from bot.names import folded, name_key, words
from bot.race_labels import label_key
from bot.readers.titles import series_title, title_alone
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRace
from bot.service.importing.matching.night_notes import (
    common_part,
    holds,
    lengthens_a_line,
    names_another_series,
    title_of,
)
from bot.service.results.club import CourseResults
from bot.service.results.publications import Publication

RETYPED = 85  # how alike, in per cent, a title is to itself with a typing error mended


class Namesake(NamedTuple):
    """A publication that the incoming races follow on from, under a title that partly differs."""

    publication: Publication
    bare_title: str  # the part that both titles have
    is_sure: bool  # that the rest is only a note on the night


def which_publication(
    course: CourseResults,
    incoming: Incoming,
    matches: Mapping[str, KnownRace],
    boat_of: Mapping[str, str],
    ruled_out: Container[str] = (),
) -> Publication | None:
    """Return the stored series that the file's series is a later upload of, or None if it is new.

    `matches` gives the stored race for the id of each of the file's races that has one. `ruled_out`
    has the ids of the stored series that the file's other series have been found to be.
    """
    candidates = _candidates(course, incoming, matches, boat_of, ruled_out)
    best = max((c for c in candidates if c.is_this_series), key=_Candidate.closeness, default=None)
    return best.publication if best else None


def which_namesake(
    course: CourseResults,
    incoming: Incoming,
    matches: Mapping[str, KnownRace],
    boat_of: Mapping[str, str],
    ruled_out: Container[str],
) -> Namesake | None:
    """Return the stored series that the file's may be, if only a remark in its title has changed.

    `Lantern Series / Cook: Bo` may continue `Lantern Series / Cook: Anna`. The answer also has the
    part of the title that stays, and whether it is sure. It is None if no series fits. The
    arguments are those of `which_publication`.
    """
    candidates = _candidates(course, incoming, matches, boat_of, ruled_out)
    likely = sorted((c for c in candidates if c.may_differ_by_a_note), key=_Candidate.closeness)
    if not likely:
        return None
    best = likely[-1]
    # A club that already has `Bay Club / Pursuit` and `Bay Club / Round the island` as two series
    # has shown that the second line names them.
    rivals = {course.series_of[c.publication.id] for c in likely if c.bare_title == best.bare_title}
    if len(rivals) > 1 and not best.shares_races:
        return None
    return Namesake(best.publication, best.bare_title, best.surely_differs_by_a_note)


def _candidates(
    course: CourseResults,
    incoming: Incoming,
    matches: Mapping[str, KnownRace],
    boat_of: Mapping[str, str],
    ruled_out: Container[str],
) -> Iterator["_Candidate"]:
    """Return the stored series of the file's season and class, each compared with the file's."""
    # A series that began before New Year belongs to the season before its latest races.
    seasons = {listing.season - back for listing in incoming.listings for back in (0, 1)}
    boat_class = name_key(incoming.edition.boat_class)
    return (
        _Candidate(stored, course.series[course.series_of[key]].name, incoming, matches, boat_of)
        for key, stored in course.publications.items()
        if stored.season in seasons and key not in ruled_out
        if boat_class in ("", name_key(stored.latest.boat_class))
    )


class _Candidate:
    """A stored publication, beside the incoming series that might be its next edition."""

    def __init__(
        self,
        publication: Publication,
        name: str,
        incoming: Incoming,
        matches: Mapping[str, KnownRace],
        boat_of: Mapping[str, str],
    ) -> None:
        """Compare a stored series, `publication`, with the file's, by title, races and boats.

        `name` is what the stored series is called now. `matches` gives the stored race for the id
        of each of the file's races that has one.
        """
        self.publication = publication
        self._incoming = incoming
        self._stored = {
            listing.race_id: listing
            for sources in publication.races
            for listing in sources.listings
            if listing.publication_id == publication.id
        }
        self._shared_races = [
            (ours, self._stored[race.id])
            for ours in incoming.listings
            if (race := matches.get(ours.race_id)) and race.id in self._stored
        ]
        ours = incoming.edition
        theirs = publication.latest
        # A series that was saved as `Lantern Series / Bay Club` goes on as `Lantern Series`.
        alone = series_title(title_alone(theirs.name.split(" / ")))
        self._has_title = ours.title in publication.titles or ours.title == name_key(alone) != ""
        self._is_exported_name = incoming.exported and ours.title == name_key(name)
        self._same_kind = ours.timed == theirs.timed and (
            name_key(ours.fleet) == name_key(theirs.fleet)
        )
        self._titles = title_of(ours), publication.bare_title or title_of(theirs)
        self.bare_title = common_part(*self._titles)
        # The rest is about the races that both have.
        self._stored_boats: set[str] = set()
        self._incoming_boats: set[str] = set()
        self._finishes_stored = 0
        self._finishes_omitted = 0
        self._finishes_added = 0
        for listing, stored in self._shared_races:
            before = {boat_of[line.entry_id]: line.finished for line in stored.results}
            now = {boat_of[line.entry_id]: line.finished for line in listing.results}
            self._stored_boats |= before.keys()
            self._incoming_boats |= now.keys()
            self._finishes_stored += sum(before.values())
            self._finishes_omitted += sum(before[boat] for boat in before.keys() - now.keys())
            self._finishes_added += sum(now[boat] for boat in now.keys() - before.keys())

    def closeness(self) -> tuple[int, ...]:
        """Return a sort key that is highest for the likeliest of several candidates."""
        return self._is_exported_name, self._has_title, self._same_kind, len(self._shared_races)

    @property
    def is_this_series(self) -> bool:
        """Return whether the file's series is another upload of this stored series."""
        if not self._has_title and not self._is_exported_name:
            return self._is_retitled or self._came_by_export
        return self._fits_but_for_its_title

    @property
    def shares_races(self) -> bool:
        """Return whether the incoming series has any of this publication's races."""
        return bool(self._shared_races)

    @property
    def may_differ_by_a_note(self) -> bool:
        """Return whether the file could be this stored series, with a new remark in its title.

        An example is `Lantern Series / Cook: Bo` after `Lantern Series / Cook: Anna`.
        """
        incoming = self._incoming
        if incoming.exported or incoming.edition.boat_class or not self.bare_title:
            return False
        if not self._fits_but_for_its_title:
            return False
        if incoming.is_page and self.shares_races and len(self._shared_races) < len(self._stored):
            return False  # such as one month of a season's series
        if self._has_known_notes:
            return True
        if self._is_on_another_weekday:
            return False  # such as `Saturdays - Series 1` beside `Tuesdays - Series 1`
        if self.shares_races and lengthens_a_line(*self._titles):
            return False  # `June Series Overall` is a second table of the races of `June Series`
        if names_another_series(*self._titles):
            # `Series 2` after weeks of `Series 1` is new, but `Round 2` after one night may not be.
            return self._stored_nights == self._new_nights == 1
        # With other finishers and no new race, it is a trophy's table of the same races.
        return self._new_nights > 0 or not (self._finishes_omitted or self._finishes_added)

    @property
    def surely_differs_by_a_note(self) -> bool:
        """Return whether the title's changed line is surely a remark, such as `Cook: Anna`.

        The admin then need not be asked. It is if this series has had such remarks before. It also
        is if the line that names the series has stayed, and the other has changed by the second
        upload, as no venue would.
        """
        ours, theirs = (title_alone(title.split(" / ")) for title in self._titles)
        is_next_edition = len(self.publication.editions) == 1 and self._new_nights <= 1
        return self._has_known_notes or (ours == theirs and is_next_edition)

    @property
    def _has_known_notes(self) -> bool:
        """Return whether this series' title is known to vary, and the file's has its fixed part."""
        return holds(self._titles[0], self.publication.bare_title)

    @property
    def _is_on_another_weekday(self) -> bool:
        """Return whether the file's races are on weekdays on which this series has never raced.

        The day after a stored race does not count, since a regatta goes on from Saturday to Sunday.
        """
        stored = {listing.day.weekday() for listing in self._stored.values() if listing.day}
        incoming = {listing.day for listing in self._incoming.listings if listing.day}
        days_before = {day - dt.timedelta(days=1) for day in incoming}
        goes_on = any(listing.day in days_before for listing in self._stored.values())
        weekdays = {day.weekday() for day in incoming}
        return bool(stored and weekdays) and stored.isdisjoint(weekdays) and not goes_on

    @property
    def _stored_nights(self) -> int:
        """Return on how many days the publication has raced. Each undated race counts as one."""
        return len({listing.day or listing.race_id for listing in self._stored.values()})

    @property
    def _new_nights(self) -> int:
        """Return on how many days the incoming series has races that the publication lacks."""
        shared = {ours.race_id for ours, _ in self._shared_races}
        new = (ours for ours in self._incoming.listings if ours.race_id not in shared)
        return len({listing.day or listing.race_id for listing in new})

    @property
    def _fits_but_for_its_title(self) -> bool:
        """Return whether the file's races and boats fit this stored series, whatever its title."""
        incoming = self._incoming
        if not self._shared_races:
            return self._is_continued
        if incoming.edition.boat_class or not incoming.is_page:
            return True
        # A trophy or a division is scored from the same races, often under the same title. It is
        # told by its boats: a corrected page may drop a few finishes, but not over a third of them.
        if self._same_kind:
            return self._finishes_omitted <= max(1, self._finishes_stored / 3)
        # The fleet's title has changed, or times have come or gone. Then no boat may be missing.
        has_grown = len(incoming.listings) > len(self._stored) and not self._finishes_added
        return self._stored_boats == self._incoming_boats or (
            has_grown and self._stored_boats < self._incoming_boats
        )

    @property
    def _is_continued(self) -> bool:
        """Return whether races that are all new, under this title, are the series' next races.

        They are not if they begin again at R1, or come with a table of their own. A table covers
        its whole series, so the scorer has then begun a new one and left the old title on it.
        """
        incoming = self._incoming
        labels = {label_key(listing.label) for listing in self._stored.values()}
        begins_again = any(
            label_key(listing.label) in labels
            for listing in incoming.listings
            if not listing.day or (incoming.is_page and listing.label)
        )
        same_season = any(ours.season == self.publication.season for ours in incoming.listings)
        same_fleet = incoming.could_have_fleet_of(self.publication.latest)
        return same_season and same_fleet and not begins_again and not incoming.edition.table

    @property
    def _came_by_export(self) -> bool:
        """Return whether this stored series came from fleetodds' export of the page now uploaded.

        An export has the series' name as it was shown, which may be cut short or end in "(2)".
        """
        unnumbered = {re.sub(r"\(\d+\)$", "", title) for title in self.publication.titles}
        is_so_named = name_key(self._incoming.edition.name) in unnumbered
        same_boats = bool(self._shared_races) and self._stored_boats == self._incoming_boats
        return is_so_named and same_boats and not self._incoming.exported

    @property
    def _is_retitled(self) -> bool:
        """Return whether it is this publication with its title mended, or with a word more or less.

        "Summer" may become "Summer Series", but only if every race and finisher is still there.
        """
        ours = self._incoming.edition.name
        theirs = self.publication.latest.name
        fewer, more = sorted((set(words(ours)), set(words(theirs))), key=len)
        if not fewer or not (fewer <= more or fuzz.ratio(folded(ours), folded(theirs)) >= RETYPED):
            return False
        same_labels = all(
            label_key(listing.label) == label_key(stored.label)
            and set(listing.publisher_ids) <= set(stored.publisher_ids)
            for listing, stored in self._shared_races
        )
        has_every_race = len(self._shared_races) == len(self._stored)
        same_finishes = not self._finishes_omitted and not self._finishes_added
        is_same = has_every_race and same_finishes and same_labels and self._same_kind
        return is_same and not self._incoming.exported
