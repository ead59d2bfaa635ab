"""The races that an incoming one could be, indexed by day, label, id and times."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from bot.names import name_key
from bot.race_labels import label_key
from bot.service.importing.matching.comparing import Account, account_of
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.combining import by_boat
from model.records import Result
from storage.records import Edition, Listing


@dataclass(eq=False)
class KnownRace:
    """A race as matching sees it. Admins' edits are left out, since a file will not have them."""

    id: str
    season: int
    date: dt.date | None
    label: str
    start: dt.time | None
    lines: dict[str, Result]  # by boat
    is_typed: bool = False  # it has only been pasted
    void: bool = False
    labels: dict[str, str] = field(default_factory=dict)  # by publication
    _accounts: dict[str, Account] = field(default_factory=dict)

    def account(self, boat_class: str = "") -> Account:
        """Return the race's results or, for one class, those of its boats and of boats in none."""
        if boat_class not in self._accounts:
            own = ("", name_key(boat_class))
            lines = self.lines.items()
            self._accounts[boat_class] = account_of(
                {boat: x for boat, x in lines if not boat_class or name_key(x.boat_class) in own}
            )
        return self._accounts[boat_class]


class KnownRaces:
    """One course's races, to be looked up by day, label, publisher's id, time or publication."""

    def __init__(self, boat_of: Mapping[str, str]) -> None:
        """Begin with no races. `boat_of` gives each entry's boat, for incoming entries too."""
        self.boat_of = boat_of
        self.races: dict[str, KnownRace] = {}
        self.editions: dict[str, list[Edition]] = defaultdict(list)  # by publication
        self._index: dict[Hashable, dict[KnownRace, None]] = defaultdict(dict)

    @classmethod
    def standing(cls, course: CourseResults, boat_of: Mapping[str, str]) -> "KnownRaces":
        """Return an index of the course's stored races, void ones too, to match an upload against.

        `boat_of` gives the boat for each entry id.
        """
        known = cls(boat_of)
        for key, publication in course.publications.items():
            known.editions[key] = [statement.record for statement in publication.editions]
        for sources in course.sources.values():
            published = sources.as_published
            race = sources.race
            lines = by_boat(published.results, boat_of)
            stored = KnownRace(race.id, race.season, race.date, race.label, race.start, lines)
            stored.is_typed = sources.is_typed
            stored.void = race.void
            known._add(stored, sources.listings)
            # If an admin has mended its date, the next file will still have the published one.
            known._file(stored, ("day", published.date))
        return known

    @classmethod
    def undone(cls, club: ClubResults, course_id: str, boat_of: Mapping[str, str]) -> "KnownRaces":
        """Return an index of the course's races that an undo removed, and a redo would restore."""
        records = [statement.record for statement in club.ledger.undone.values()]
        families = club.families
        listings = [
            record
            for record in records
            if isinstance(record, Listing)
            if families.course_ids.now(record.course_id) == course_id
            if families.race_ids.now(record.race_id) not in club.races
        ]
        unknown = {line.entry_id: line.entry_id for old in listings for line in old.results}
        known = cls({**unknown, **boat_of})
        if not listings:
            return known
        for edition in (*club.ledger.of_kind(Edition), *records):
            if isinstance(edition, Edition):
                known.editions[edition.publication_id].append(edition)
        for listing in listings:
            known.add(listing)
        return known

    def add(self, listing: Listing) -> None:
        """Add the race in a file's `listing` to the index, or only its new boats if it is there."""
        race = self.races.get(listing.race_id) or self.race_in(listing)
        race.lines = by_boat(listing.results, self.boat_of) | race.lines
        race._accounts.clear()
        self._add(race, [listing])

    def race_in(self, listing: Listing) -> KnownRace:
        """Return a file's results for one race as a `KnownRace`, without adding it to the index."""
        lines = by_boat(listing.results, self.boat_of)
        heading = listing.race_id, listing.season, listing.day, listing.label, listing.start
        return KnownRace(*heading, lines, is_typed=listing.author == "paste")

    def _add(self, race: KnownRace, listings: Iterable[Listing]) -> None:
        """Index the race by its day, its label and its boats' times.

        It is also indexed by the series and the results site's ids in `listings`, which are what
        each file said about it.
        """
        self.races[race.id] = race
        self._file(race, ("day", race.date))
        self._file(race, ("label", race.season, label_key(race.label)))
        for boat, line in race.lines.items():
            if line.seconds:
                self._file(race, ("time", boat, line.seconds))
        for listing in listings:
            race.labels[listing.publication_id] = listing.label
            self._file(race, ("publication", listing.publication_id))
            for publisher_id in listing.publisher_ids:
                self._file(race, ("id", publisher_id))

    def _file(self, race: KnownRace, key: Hashable) -> None:
        """Put the race in the index under this key."""
        self._index[key][race] = None

    def _filed(self, *key: Hashable) -> list[KnownRace]:
        """Return the races that the index has under this key."""
        return list(self._index.get(key, ()))

    def with_id_of(self, listing: Listing) -> list[KnownRace]:
        """Return the races that have the same id on the results site as this one: `halsail:123`."""
        return [race for key in listing.publisher_ids for race in self._filed("id", key)]

    def on_day(self, day: dt.date | None) -> list[KnownRace]:
        """Return the races of that day, or none if no day is given."""
        return self._filed("day", day) if day else []

    def labelled_as(self, race: KnownRace) -> list[KnownRace]:
        """Return the races that have this race's season and label."""
        return self._filed("label", race.season, label_key(race.label))

    def with_a_time_of(self, race: KnownRace) -> list[KnownRace]:
        """Return the races in which any boat has the same corrected time as in this race."""
        times = (("time", boat, line.seconds) for boat, line in race.lines.items() if line.seconds)
        return list(dict.fromkeys(other for key in times for other in self._filed(*key)))

    def listed_by(self, publication_id: str) -> list[KnownRace]:
        """Return the races of one uploaded series, or with "" those that came in no series."""
        return self._filed("publication", publication_id)

    @property
    def publication_ids(self) -> list[str]:
        """Return the id of each uploaded series, after "", which stands for races in no series."""
        return ["", *self.editions]

    @property
    def has_undated(self) -> bool:
        """Return whether any of the races was published without a date."""
        return ("day", None) in self._index
