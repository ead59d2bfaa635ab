"""Matching one course's incoming series, and stating their listings and editions."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from bot.names import name_key
from bot.readers.source import SourceRace
from bot.service.importing.matching.incoming import Incoming
from bot.service.importing.matching.known_races import KnownRace, KnownRaces
from bot.service.importing.matching.race_pair import Pair
from bot.service.importing.matching.which_race import Matching
from bot.service.importing.matching.which_series import which_publication
from bot.service.importing.pending import Doubt, Pending
from bot.service.importing.stating.editions import as_stated, edition_of
from bot.service.importing.stating.listing_ids import ListingIds
from bot.service.importing.stating.own_export import is_stored_already
from bot.service.importing.stating.pasting import as_edits, replaces_a_paste
from bot.service.results.club import CourseResults
from bot.service.results.combining import by_boat, same_racing, same_results
from bot.service.results.publications import Publication
from bot.text import UserError
from storage.records import Edition, Listing


class CourseIntake:
    """One file's series for one course. `boat_of` gives the boats of the file's entries too."""

    def __init__(self, pending: Pending, course: CourseResults, boat_of: Mapping[str, str]) -> None:
        self._pending = pending
        self._results = pending.results  # before any of these series
        self._course = course
        self._boat_of = boat_of
        self._known = KnownRaces.standing(course, boat_of)
        self._undone = KnownRaces.undone(pending.results, course.id, boat_of)
        self._fleets: dict[str, str] = {}  # of each race that this file has listed
        self._publications: set[str] = set()  # likewise
        self._ids = ListingIds(pending.results.ledger)

    def take(self, incoming: Incoming, as_read: Sequence[SourceRace], shares_starts: bool) -> None:
        """`shares_starts` says that the file's other fleets may be in the same races."""
        fleet = name_key(incoming.edition.fleet)
        others = {
            race_id
            for race_id, other in self._fleets.items()
            if incoming.exported or (other != fleet and not shares_starts)
        }
        matches, called_new = self._matches(incoming, others)
        stored = which_publication(
            self._course, incoming, matches, self._boat_of, self._publications
        )
        taken = self._results.families.publication_ids | self._publications
        edition = edition_of(incoming, stored, self._course, taken, called_new)
        publication_id = edition.publication_id if edition else ""
        unmatched = [each for each in incoming.listings if each.race_id not in matches]
        revived = self._among_the_undone(replace(incoming, listings=unmatched))
        listings = [
            self._matched(incoming, each, publication_id, matches.get(each.race_id), revived)
            for each in self._with_given_day(incoming, matches)
        ]
        if edition:
            self._known.editions[publication_id].append(edition)
            self._publications.add(publication_id)
        if incoming.is_titled_page:
            self._pending.findings.pages.add(publication_id)
        self._state(incoming, list(zip(listings, as_read, strict=True)), edition, stored)
        for listing in listings:
            self._known.add(listing)
            self._fleets[listing.race_id] = fleet

    def _matches(
        self, incoming: Incoming, others: Container[str]
    ) -> tuple[dict[str, KnownRace], bool]:
        """The known race of each incoming one that has one, by the incoming race's id.

        Also whether an undated race with a stored one's label is taken to be another race.
        """
        answers = self._pending.answers
        any_season = not answers.season or bool(self._pending.draft.site)
        matching = Matching(incoming, self._known, others, any_season)
        listings = {listing.race_id: listing for listing in incoming.listings}
        called_new = False
        for pair in matching.doubts():
            if pair.known.id in self._fleets:
                continue
            self._require_a_label(pair)
            listing = listings[pair.ours.id]
            heading = self._course.name, str(listing.day or listing.season), listing.label
            title = name_key(" ".join(heading))
            answer = answers.same_race.get(title, answers.same_race.get(""))
            if answer:
                matching.accept(pair)
            elif answer is None:
                proven = pair.undated and pair.results.verdict == "same"
                self._pending.findings.doubts.append(Doubt(listing, pair.known.id, proven))
            called_new |= not answer and not listing.day and pair.same_label
        return matching.found, called_new

    def _require_a_label(self, pair: Pair) -> None:
        """A pasted `Viggo DSQ` has no order to tell its race by."""
        that_day = self._known.on_day(pair.known.date)
        is_only_codes = pair.ours.is_typed and not pair.ours.account().places
        if is_only_codes and not pair.ours.label and len(that_day) > 1:
            raise UserError("import.which_race", labels=[race.label for race in that_day])

    def _among_the_undone(self, incoming: Incoming) -> dict[str, str]:
        """The ids of the undone races that these may be, by their own."""
        matching = Matching(incoming, self._undone, self._fleets)
        for pair in matching.doubts():
            matching.accept(pair)
        race_ids = self._results.families.race_ids
        revived = {ours: race_ids.now(race.id) for ours, race in matching.found.items()}
        self._pending.findings.undone.update(revived.values())
        return revived

    def _with_given_day(self, incoming: Incoming, matches: Container[str]) -> list[Listing]:
        """The `date` option is for the undated races that are new or, if none is, the last."""
        day = self._pending.answers.date
        listings = list(incoming.listings)
        meant = [each for each in listings if each.race_id not in matches] or listings[-1:]
        meant_ids = {each.race_id for each in meant}
        season = self._course.course.season_of(day) if day else None
        return [
            replace(each, assumed_date=day)
            if not each.day and each.season == season and each.race_id in meant_ids
            else each
            for each in listings
        ]

    def _matched(
        self,
        incoming: Incoming,
        listing: Listing,
        publication_id: str,
        match: KnownRace | None,
        revived: Mapping[str, str],
    ) -> Listing:
        """The listing with its ids, and with what was settled earlier about its race."""
        race_id = match.id if match else revived.get(listing.race_id, listing.race_id)
        listing = replace(listing, race_id=race_id, publication_id=publication_id)
        sources = self._course.sources.get(race_id)
        listing = replace(listing, id=self._ids.of(listing, incoming, sources))
        if not sources:
            return listing
        stored = sources.as_published
        own = self._earlier(listing)
        if (
            stored.is_fetched
            and listing.author == "file"
            and own
            and self._same_racing(own, listing)
        ):
            listing = replace(listing, author="site")  # to repeat the site is not to overrule it
        if listing.date:
            return listing
        published = min(filter(None, (listing.published, stored.published)), default=None)
        day = stored.date or listing.assumed_date
        return replace(listing, season=stored.season, assumed_date=day, published=published)

    def _earlier(self, listing: Listing) -> Listing | None:
        return self._results.ledger.listing(listing.id)

    def _same_racing(self, earlier: Listing, listing: Listing) -> bool:
        return same_racing(earlier.results, listing.results, self._boat_of)

    def _state(
        self,
        incoming: Incoming,
        listings: Sequence[tuple[Listing, SourceRace]],
        edition: Edition | None,
        stored: Publication | None,
    ) -> None:
        pending = self._pending
        had = {sources.race.id for sources in stored.races} if stored else set()
        has = {listing.race_id for listing, _ in listings}
        is_earlier_edition = incoming.is_page and has < had
        stated = set()
        for listing, race in listings:
            pending.findings.written[listing.race_id].append(race)
            pending.findings.listings[listing.race_id].append(listing)
            if pending.is_held(race) or self._is_no_news(incoming, listing, is_earlier_edition):
                continue
            sources = self._course.sources.get(listing.race_id)
            is_paste = listing.author == "paste"
            if sources and is_paste and not replaces_a_paste(listing, sources, self._boat_of):
                pending.state(*as_edits(listing, sources, self._boat_of, race.numbered))
                continue
            self._note_newcomers(listing)
            pending.state(self._as_before_any_merge(listing, edition))
            stated.add(listing.race_id)
        if edition and stated and not is_earlier_edition and not (incoming.exported and stored):
            pending.state(as_stated(edition, stored, has, stated, had))

    def _as_before_any_merge(self, listing: Listing, edition: Edition | None) -> Listing:
        """With its own course's and race's ids, so that a merge of courses can be undone."""
        families = self._results.families
        own = self._earlier(listing)
        home = own or edition
        if home and families.course_ids.now(home.course_id) == listing.course_id:
            listing = replace(listing, course_id=home.course_id)
        if own and families.race_ids.now(own.race_id) == listing.race_id:
            listing = replace(listing, race_id=own.race_id)
        return listing

    def _is_no_news(self, incoming: Incoming, listing: Listing, is_earlier_edition: bool) -> bool:
        """An old edition, or the club's own export, would only put back older points."""
        sources = self._course.sources.get(listing.race_id)
        if not sources:
            return False
        if is_earlier_edition:
            earlier = self._earlier(listing)
            return earlier is not None and self._same_racing(earlier, listing)
        return incoming.exported and is_stored_already(incoming, listing, self._course)

    def _note_newcomers(self, listing: Listing) -> None:
        """Note the boats that are new to a stored race, and whose results they have."""
        sources = self._course.sources.get(listing.race_id)
        if not sources:
            return
        findings = self._pending.findings
        ours = by_boat(listing.results, self._boat_of)
        theirs = by_boat(sources.as_published.results, self._boat_of)
        before = {
            self._boat_of[line.entry_id] for each in sources.listings for line in each.results
        }
        for boat, line in ours.items():
            if line.finished and boat not in before:
                findings.newly_listed[line.entry_id] += 1
        for boat, other in same_results(ours, theirs):
            if boat not in before:
                findings.same_results[ours[boat].entry_id, theirs[other].entry_id] += 1
