"""Matching one file's series against a course, and writing their listings and editions."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.names import name_key
from bot.readers.source import SourceRace
from bot.service.importing.days import DatedSeries
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Doubt, Findings, TakenRace, TitleDoubt
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRace, KnownRaces
from bot.service.importing.matching.night_notes import title_of
from bot.service.importing.matching.race_pair import Pair
from bot.service.importing.matching.which_race import Matching
from bot.service.importing.matching.which_series import which_namesake, which_publication
from bot.service.importing.stating.editions import (
    as_a_part,
    as_saved,
    edition_of,
    holds_only_some,
    with_title_settled,
)
from bot.service.importing.stating.listing_ids import ListingIds
from bot.service.importing.stating.own_export import is_stored_already
from bot.service.importing.stating.pasting import as_edits, replaces_a_paste
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.combining import by_boat, same_racing, same_results
from bot.service.results.publications import Publication
from bot.service.results.withdrawals import with_results_withdrawn
from bot.text import UserError
from storage.ledger import Record
from storage.records import Edition, Listing


class _Matches(NamedTuple):
    """What one series' races were found to be, once the admin's answers are applied."""

    found: dict[str, KnownRace]  # by the incoming race's id
    doubts: list[Doubt]
    starts_again: bool  # an undated race has a stored one's label, but is taken to be another


class _Continued(NamedTuple):
    """What one series was found to be, once the admin's answer is applied."""

    stored: Publication | None = None  # None if the series is new
    bare_title: str = ""
    doubts: tuple[TitleDoubt, ...] = ()


class CourseIntake:
    """Takes in one file's series for one course. Each is matched against the earlier ones too."""

    def __init__(
        self,
        club: ClubResults,
        course: CourseResults,
        boat_of: Mapping[str, str],
        draft: Draft,
        is_held: Callable[[SourceRace], bool],
    ) -> None:
        """Index the course's races. `boat_of` gives each entry's boat, for new entries too."""
        self._club = club
        self._course = course
        self._boat_of = boat_of
        self._draft = draft
        self._is_held = is_held
        self._known = KnownRaces.standing(course, boat_of)
        self._undone = KnownRaces.undone(club, course.id, boat_of)
        self._listing_ids = ListingIds(club.ledger)
        # What the file's earlier series have been found to be.
        self._fleet_of_race: dict[str, str] = {}
        self._publication_ids: set[str] = set()

    def take(self, incoming: Incoming, series: DatedSeries) -> tuple[list[Record], Findings]:
        """Match one of the file's series with what is stored, and return the records to save.

        The findings that come with them say which race each one is, and which are in doubt.
        """
        matches = self._match(incoming, self._ruled_out(incoming, series))
        stored, bare_title, title_doubts = self._continued(incoming, matches.found)
        incoming = with_title_settled(incoming, series, bare_title)
        used_ids = self._club.families.publication_ids | self._publication_ids
        edition = edition_of(incoming, stored, self._course, used_ids, matches.starts_again)
        publication_id = edition.publication_id if edition else ""

        revived = self._among_the_undone(incoming, matches.found)
        race_ids = revived | {ours: known.id for ours, known in matches.found.items()}
        listings = self._with_given_day(incoming, matches.found)
        taken = []
        for race, listing in zip(series.races, listings, strict=True):
            race_id = race_ids.get(listing.race_id, listing.race_id)
            listing = replace(listing, race_id=race_id, publication_id=publication_id)
            taken.append(TakenRace(race.as_read, self._completed(listing, incoming)))

        records, about_newcomers = self._records(incoming, taken, edition, stored)
        self._remember(incoming, edition, taken)
        return records, about_newcomers + Findings(
            taken=tuple(taken),
            doubts=tuple(matches.doubts),
            title_doubts=title_doubts,
            undone_race_ids=tuple(revived.values()),
            page_ids=(publication_id,) if incoming.is_titled_page else (),
        )

    def _continued(self, incoming: Incoming, found: Mapping[str, KnownRace]) -> _Continued:
        """Return the stored series that the file's is a later upload of, or a doubt to ask about.

        With neither, the series is new. `found` gives the stored race for each matched race's id.
        """
        evidence = self._course, incoming, found, self._boat_of, self._publication_ids
        if stored := which_publication(*evidence):
            return _Continued(stored, stored.bare_title)
        namesake = which_namesake(*evidence)
        is_same = self._draft.answers.same_series
        if not namesake or is_same is False:
            return _Continued()
        if is_same or namesake.is_sure:
            return _Continued(namesake.publication, namesake.bare_title)
        ours = (listing.race_id for listing in incoming.listings)
        race_ids = tuple(found[race_id].id if race_id in found else race_id for race_id in ours)
        titles = title_of(incoming.edition), title_of(namesake.publication.latest)
        return _Continued(doubts=(TitleDoubt(*titles, race_ids),))

    def _remember(
        self, incoming: Incoming, edition: Edition | None, taken: Sequence[TakenRace]
    ) -> None:
        """Add a series and its races to those known, so the file's later series can match them."""
        if edition:
            self._known.editions[edition.publication_id].append(edition)
            self._publication_ids.add(edition.publication_id)
        for _, listing in taken:
            self._known.add(listing)
            self._fleet_of_race[listing.race_id] = name_key(incoming.edition.fleet)

    def _ruled_out(self, incoming: Incoming, series: DatedSeries) -> set[str]:
        """Return the ids of the races that the file itself shows are not this series' races.

        An export lists each race once. Two fleets in one file sailed two starts, unless one is a
        division or a Manage2Sail class, which shares its start with the others.
        """
        fleet = name_key(incoming.edition.fleet)
        shares_starts = series.is_division or bool(series.as_read.boat_class)
        return {
            race_id
            for race_id, other_fleet in self._fleet_of_race.items()
            if incoming.exported or (other_fleet != fleet and not shares_starts)
        }

    def _match(self, incoming: Incoming, ruled_out: Container[str]) -> _Matches:
        """Return the known race of each incoming one that has one, and the doubts that are left."""
        answers = self._draft.answers
        any_season = not answers.season or bool(self._draft.site)
        matching = Matching(incoming, self._known, ruled_out, any_season)
        listings = {listing.race_id: listing for listing in incoming.listings}
        doubts = []
        starts_again = False
        for pair in matching.doubts():
            if pair.known.id in self._fleet_of_race:  # the file lists both, so they are two races
                continue
            self._require_a_label(pair)
            listing = listings[pair.ours.id]
            heading = self._course.name, str(listing.day or listing.season), listing.label
            is_same = answers.same_race.get(name_key(" ".join(heading)), answers.same_race.get(""))
            if is_same:
                matching.accept(pair)
            elif is_same is None:
                has_same_results = pair.undated and pair.results.verdict == "same"
                doubts.append(Doubt(listing, pair.known.id, has_same_results))
            starts_again |= not is_same and not listing.day and pair.same_label
        return _Matches(matching.found, doubts, starts_again)

    def _require_a_label(self, pair: Pair) -> None:
        """Refuse a paste such as `Viggo DSQ` that does not say which of a day's races it means."""
        that_day = self._known.on_day(pair.known.date)
        is_only_codes = pair.ours.is_typed and not pair.ours.account().places
        if is_only_codes and not pair.ours.label and len(that_day) > 1:
            raise UserError("import.which_race", labels=[race.label for race in that_day])

    def _among_the_undone(self, incoming: Incoming, matched: Container[str]) -> dict[str, str]:
        """Return {new id: old id} for the file's new races that may be ones that an undo removed.

        An admin may undo an upload, upload the races again and then redo the first upload. Under
        their old ids, the races are not doubled by that. `matched` has the ids of the file's races
        that are not new.
        """
        unmatched = [listing for listing in incoming.listings if listing.race_id not in matched]
        matching = Matching(
            replace(incoming, listings=unmatched), self._undone, self._fleet_of_race
        )
        for pair in matching.doubts():
            matching.accept(pair)
        id_now = self._club.families.race_ids.now
        return {ours: id_now(race.id) for ours, race in matching.found.items()}

    def _with_given_day(self, incoming: Incoming, matched: Container[str]) -> list[Listing]:
        """Return the series' races, with the day that the admin gave on the undated new ones.

        `matched` has the ids of those that are stored already. If all are, the day is for the last.
        """
        day = self._draft.answers.date
        listings = list(incoming.listings)
        if not day:
            return listings
        new_ids = {listing.race_id for listing in listings if listing.race_id not in matched}
        meant_ids = new_ids or {listings[-1].race_id}
        season = self._course.course.season_of(day)
        return [
            replace(listing, assumed_date=day)
            if not listing.day and listing.season == season and listing.race_id in meant_ids
            else listing
            for listing in listings
        ]

    def _completed(self, listing: Listing, incoming: Incoming) -> Listing:
        """Return a file's record of one race with its final id, and with gaps filled from storage.

        If the file gives no date for a stored race, the record takes that race's season and day.
        """
        sources = self._course.sources.get(listing.race_id)
        listing = replace(listing, id=self._listing_ids.of(listing, incoming, sources))
        if not sources:
            return listing
        stored = sources.as_published
        if stored.is_fetched and listing.author == "file" and self._repeats_its_own(listing):
            # An admin who uploads the page that was fetched has not overruled the site.
            listing = replace(listing, author="site")
        if listing.date:
            return listing
        published = min(filter(None, (listing.published, stored.published)), default=None)
        day = stored.date or listing.assumed_date
        return replace(listing, season=stored.season, assumed_date=day, published=published)

    def _repeats_its_own(self, listing: Listing) -> bool:
        """Return whether a race's new record has the same order, codes and times as its old one."""
        earlier = self._club.ledger.listing(listing.id)
        return earlier is not None and same_racing(earlier.results, listing.results, self._boat_of)

    def _records(
        self,
        incoming: Incoming,
        taken: Sequence[TakenRace],
        edition: Edition | None,
        stored: Publication | None,
    ) -> tuple[list[Record], Findings]:
        """Return the records to save for a series, and the boats that are new to stored races.

        `taken` are its races in the file, and `edition` its title, table and rules. `stored` is the
        series as uploaded before, if it was. Races that must wait, or that say nothing new, are
        left out.
        """
        races_before = {sources.race.id for sources in stored.races} if stored else set()
        races_in_file = {listing.race_id for _, listing in taken}
        is_earlier_edition = incoming.is_page and races_in_file < races_before
        races_saved = set()
        records: list[Record] = []
        newcomers: list[str] = []
        same: list[tuple[str, str]] = []
        for race, listing in taken:
            if self._is_held(race) or self._is_no_news(incoming, listing, is_earlier_edition):
                continue
            sources = self._course.sources.get(listing.race_id)
            is_paste = listing.author == "paste"
            if sources and is_paste and not replaces_a_paste(listing, sources, self._boat_of):
                records += as_edits(listing, sources, self._boat_of, race.numbered)
                continue
            if sources:
                found = self._newcomers(listing)
                newcomers += found.newcomers
                same += found.same_results
                if not is_earlier_edition:
                    listing = with_results_withdrawn(listing, sources.listings, self._boat_of)
            records.append(self._as_before_any_merge(listing, edition))
            races_saved.add(listing.race_id)
        is_news = races_saved and not is_earlier_edition and not (incoming.exported and stored)
        if edition and is_news and stored and holds_only_some(incoming, stored, races_in_file):
            records.append(as_a_part(edition, stored, races_saved))
        elif edition and is_news:
            records.append(as_saved(edition, stored, races_in_file, races_saved, races_before))
        return records, Findings(newcomers=tuple(newcomers), same_results=tuple(same))

    def _is_no_news(self, incoming: Incoming, listing: Listing, is_earlier_edition: bool) -> bool:
        """Return whether the file only repeats a stored race, and so need not be saved for it.

        That is so when an admin uploads the club's own export, or last week's page
        (`is_earlier_edition`), whose points may be out of date.
        """
        if listing.race_id not in self._course.sources:
            return False
        if is_earlier_edition:
            return self._repeats_its_own(listing)
        return incoming.exported and is_stored_already(incoming, listing, self._course, self._club)

    def _as_before_any_merge(self, listing: Listing, edition: Edition | None) -> Listing:
        """Return a race's record with the course and race ids from before its course was merged.

        If the admin undoes the merge, the race then goes back to its own course.
        """
        families = self._club.families
        earlier = self._club.ledger.listing(listing.id)
        home = earlier or edition
        if home and families.course_ids.now(home.course_id) == listing.course_id:
            listing = replace(listing, course_id=home.course_id)
        if earlier and families.race_ids.now(earlier.race_id) == listing.race_id:
            listing = replace(listing, race_id=earlier.race_id)
        return listing

    def _newcomers(self, listing: Listing) -> Findings:
        """Return the finishers that a file adds to a stored race, and whose old results they have.

        If Freja is new and has Frida's very time, the scorer has probably renamed Frida.
        """
        sources = self._course.sources[listing.race_id]
        ours = by_boat(listing.results, self._boat_of)
        theirs = by_boat(sources.as_published.results, self._boat_of)
        known = {self._boat_of[line.entry_id] for old in sources.listings for line in old.results}
        new = {boat: line for boat, line in ours.items() if boat not in known}
        return Findings(
            newcomers=tuple(line.entry_id for line in new.values() if line.finished),
            same_results=tuple(
                (ours[boat].entry_id, theirs[other].entry_id)
                for boat, other in same_results(ours, theirs)
                if boat in new
            ),
        )
