"""Where a link leads once a merge or a correction has retired its address."""

from collections.abc import Iterable, Iterator, Sequence

from bot.service.programme.catalogue import CourseSeries
from bot.service.results.club import ClubResults
from bot.service.results.publications import own_series_id
from bot.service.site.addresses import Address, class_id, public_id, race_page
from bot.service.site.seasons import CourseSeason
from storage.records import CourseOpening, Listing


class Forwarding:
    """Finds today's page for any address that a club's site has had."""

    def __init__(self, results: ClubResults, seasons: Sequence[CourseSeason]) -> None:
        """`seasons` are all that the site shows. No link is forwarded to any other."""
        self._results = results
        self._seasons = seasons
        self._races = {race.id: race for season in seasons for race in season.races}
        self._erased = {entry.id for entry in results.erased_entries if entry.erased}

    def retired_pages(self, written: Iterable[str]) -> dict[str, str]:
        """Return each retired address with the page that it now leads to.

        `written` are the files that the site has had so far. The addresses that the results had
        when they were saved are added, so that links also outlast a move to a new folder.
        """
        known = {*filter(None, map(Address.parse, written)), *self._addresses_as_saved()}
        current = {page for season in self._seasons for page in season.pages}
        retired = sorted(address for address in known if str(address) not in current)
        return {str(old): page for old in retired if (page := self._destination(old))}

    def retired_ids(self) -> dict[str, str]:
        """Return today's id for each id that a pair's link or a remembered boat may still have.

        A course's id leads to the main course of its siblings, since they share their boats.
        """
        courses = dict.fromkeys(season.course for season in self._seasons)
        boats = [boat for course in courses for boat in course.boats.values()]
        in_use = {public_id(boat.lead) for boat in boats}
        ids = {
            public_id(entry): public_id(boat.lead)
            for boat in boats
            for entry in boat.entries
            if public_id(entry) not in in_use
        }
        for opening in self._results.ledger.of_kind(CourseOpening):
            course = self._results.by_id.get(self._results.families.course_ids.now(opening.id))
            if course in courses and opening.id != course.siblings[0].id:
                ids[opening.id] = course.siblings[0].id
        return ids

    def _addresses_as_saved(self) -> Iterator[Address]:
        entries: dict[tuple[str, int], set[str]] = {}
        for listing in self._results.ledger.of_kind(Listing):
            folder = listing.course_id, listing.season
            entries.setdefault(folder, set()).update(line.entry_id for line in listing.results)
            yield Address(*folder, "races", listing.race_id)
            yield Address(*folder, "series", listing.publication_id or own_series_id(*folder))
        for folder, entry_ids in entries.items():
            yield Address(*folder)
            yield Address(*folder, "compare")
            yield from (Address(*folder, "boats", entry_id) for entry_id in entry_ids)

    def _destination(self, old: Address) -> str | None:
        """Return the page of the same boat, race or series or, if that is gone, of its course."""
        course_id = self._results.families.course_ids.now(old.course_id)
        # Other courses come last: once a merge of courses is undone, a boat is back on its own.
        nearest_first = sorted(
            self._seasons,
            key=lambda season: (season.course.id != course_id, abs(season.year - old.season)),
        )
        if not nearest_first or nearest_first[0].course.id != course_id or old.id in self._erased:
            return None
        page = None
        if old.kind == "races":
            race = self._races.get(self._results.families.race_ids.now(old.id))
            page = race_page(race) if race else None
        elif old.kind == "boats":
            page = _boat_page(old, nearest_first)
        elif old.kind == "series":
            page = _series_page(old, nearest_first)
        elif old.kind == "compare":
            page = nearest_first[0].chooser_page()
        return page or nearest_first[0].page


def _boat_page(old: Address, nearest_first: Sequence[CourseSeason]) -> str | None:
    for season in nearest_first:
        boat = season.course.boat_names.get(old.id)
        if boat and boat in season.boats:
            return season.boat_page(boat)
    return None


def _series_page(old: Address, nearest_first: Sequence[CourseSeason]) -> str | None:
    series_id, _, of_class = old.id.partition("-")
    is_own = series_id == own_series_id(old.course_id, old.season)
    for season in nearest_first:
        series = _heir_of_own_series(season) if is_own else _series_with_id(season, series_id)
        if series:
            table = next((each for each in series.classes if class_id(each) == of_class), series)
            return season.series_page(table)
    return None


def _series_with_id(season: CourseSeason, series_id: str) -> CourseSeries | None:
    """Return the series that has this id, or that the one with this id was merged into."""
    wanted = season.course.series_of.get(series_id, series_id)
    return next((each.series for each in season.series if each.series.id == wanted), None)


def _heir_of_own_series(season: CourseSeason) -> CourseSeries | None:
    """Return the series that has most of the races which were first saved in no series.

    An admin who pastes each result, and later uploads the scorer's page, moves them all to it.
    """
    sources = season.course.sources

    def races_taken_over(series: CourseSeries) -> int:
        listings = (sources[race.id].listings for race in series.races)
        return sum(any(not each.publication_id for each in own) for own in listings)

    return max(
        (standings.series for standings in season.series),
        key=lambda series: (series.is_own, not series.whole, races_taken_over(series)),
        default=None,
    )
