"""Matching one course's incoming series, and stating their listings and editions."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from bot.importers.source import SourceRace
from bot.names import free_id, name_key, short_id
from bot.service.importing.incoming import Incoming
from bot.service.importing.known_races import KnownRace, KnownRaces
from bot.service.importing.own_export import is_stored_already
from bot.service.importing.pasting import as_edits, replaces_a_paste
from bot.service.importing.pending import Doubt, Pending
from bot.service.importing.race_pair import Pair
from bot.service.importing.which_race import Matching
from bot.service.importing.which_series import which_publication
from bot.service.results.club import CourseResults
from bot.service.results.combining import by_boat, is_timed, same_racing, same_results
from bot.service.results.publications import Publication
from bot.text import UserError
from model.records import SeriesRules
from storage.records import Edition, Listing

RACES_AHEAD_FOR_A_LENGTH = 2  # a scorer who adds next week's race has not said that it is the last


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
        self._class_listings = {
            (name_key(listing.results[0].boat_class), publisher_id): listing.id
            for listing in pending.results.ledger.of_kind(Listing)
            if listing.publication_id and listing.results
            for publisher_id in listing.publisher_ids
        }

    def take(self, incoming: Incoming, written: Sequence[SourceRace], shares_starts: bool) -> None:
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
        edition = self._edition(incoming, stored, called_new)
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
        self._state(incoming, list(zip(listings, written, strict=True)), edition, stored)
        for listing in listings:
            self._known.add(listing)
            self._fleets[listing.race_id] = fleet

    def _matches(
        self, incoming: Incoming, others: Container[str]
    ) -> tuple[dict[str, KnownRace], bool]:
        """Also says whether an undated race with a stored one's label is another."""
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
        season = self._course.course.season_of(day) if day else None
        return [
            replace(each, assumed_date=day)
            if not each.day and each.season == season and any(each is other for other in meant)
            else each
            for each in listings
        ]

    def _edition(
        self, incoming: Incoming, stored: Publication | None, called_new: bool
    ) -> Edition | None:
        """None for bare results and pastes: races in no series form one by themselves."""
        edition = incoming.edition
        is_scored = any(listing.scores for listing in incoming.listings)
        has_rules = edition.discards is not None or edition.rules != SeriesRules()
        is_named = bool(edition.title or called_new or (stored and stored.latest.name))
        if incoming.listings[0].author == "paste" or not (is_named or is_scored or has_rules):
            return None
        if stored:
            latest = stored.latest
            name = latest.name if edition.title in stored.titles else edition.name
            return replace(edition, publication_id=stored.id, course_id=latest.course_id, name=name)
        season = incoming.listings[0].season
        untitled = (p for p in self._course.publications.values() if not p.latest.name)
        if not edition.name and (called_new or any(p.season == season for p in untitled)):
            edition = replace(edition, name=f"{self._course.name} (2)")
        taken = self._results.families.publication_ids | self._publications
        kind = self._course.id, season, edition.title, name_key(edition.fleet), edition.timed
        return replace(edition, publication_id=free_id(repr(kind), taken))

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
        listing = replace(listing, id=self._listing_id(incoming, listing))
        sources = self._course.sources.get(race_id)
        if not sources:
            return listing
        stored = sources.as_published
        own = self._earlier(listing)
        if own and self._results.families.course_ids.now(own.course_id) == self._course.id:
            # So that its publication stays whole if a merge of courses is undone.
            listing = replace(listing, course_id=own.course_id)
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

    def _listing_id(self, incoming: Incoming, listing: Listing) -> str:
        """A page's new edition replaces its listing. A table does so only if it says as much."""
        boat_class = name_key(incoming.edition.boat_class)
        if boat_class and listing.publisher_ids:  # so it moves if it is given another course
            return self._class_listings.get(
                (boat_class, listing.publisher_ids[0]), f"{boat_class}/{listing.publisher_ids[0]}"
            )
        if incoming.is_titled_page:
            return self._page_listing_id(listing, incoming.edition.timed)
        sailed = sorted(line.entry_id for line in listing.results if line.code != "DNC")
        has = any(line.seconds for line in listing.results), bool(listing.scores)
        return f"{listing.publication_id}/{listing.race_id}/{short_id(repr((sailed, has)))}"

    def _page_listing_id(self, listing: Listing, has_times: bool) -> str:
        """A page with no times leaves the listing with times that an earlier edition made."""
        sources = self._course.sources.get(listing.race_id)
        every = sources.listings if sources else ()
        own = [each for each in every if each.publication_id == listing.publication_id]
        replaced = [each for each in own if has_times or not is_timed(each.results)]
        if replaced:
            return max(replaced, key=lambda each: is_timed(each.results)).id
        return f"{listing.publication_id}/{listing.race_id}{'/untimed' if own else ''}"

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
            pending.state(listing)
            stated.add(listing.race_id)
        if edition and stated and not is_earlier_edition and not (incoming.exported and stored):
            pending.state(self._as_stated(edition, stored, has, stated, had))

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

    def _as_stated(
        self,
        edition: Edition,
        stored: Publication | None,
        has: set[str],
        stated: set[str],
        had: set[str],
    ) -> Edition:
        """Its table and discards hold only if no race is held back or lacking."""
        days = edition.race_days
        planned = max(edition.rules.races or 0, len(has | had) + len(days))
        ahead = len(set(days)) if days else planned - len(has | had)
        has_length = stored is not None and any(each.record.rules.races for each in stored.editions)
        is_believed = ahead >= RACES_AHEAD_FOR_A_LENGTH or (
            has_length and bool(days or edition.rules.races)
        )
        return replace(
            edition,
            sailed=len(stated | had),
            table=edition.table if stated == has >= had else {},
            discards=edition.discards if has <= stated | had else None,
            rules=replace(edition.rules, races=planned if is_believed else None),
        )
