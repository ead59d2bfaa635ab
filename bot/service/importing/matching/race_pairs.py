"""A course's stored races, and what each has in common with a race in a file."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from bot.names import name_key
from bot.race_labels import label_key, race_number
from bot.service.importing.incoming import Incoming
from bot.service.importing.matching.likeness import Likeness
from bot.service.results.sheet import by_boat
from bot.workers.once import once
from model.records import Heading, Race, Result, Series
from storage.records import Records

RACES_A_DAY = 5

StoredSeries = Sequence[tuple[str, Race]]  # its races in order, each with its label there


def rows_of_class(race: Race, boat_class: str) -> list[Result]:
    """The results that an upload of this class speaks for: its own, and those of no class."""
    own = ("", name_key(boat_class))
    return [row for row in race.results if not boat_class or name_key(row.boat_class) in own]


class Pair:
    """A race in a file, and a stored one."""

    def __init__(
        self, ours: Race, stored: Race, same_title: bool, boat_class: str, boats: Mapping[str, str]
    ) -> None:
        self.ours = ours
        self.stored = stored
        self.same_title = same_title  # or one of them names no series
        self.same_label = label_key(ours.label) == label_key(stored.label)
        self.unlabelled = not (ours.label and stored.label)
        self.follows_a_paste = stored.typed and not ours.typed
        self.undated = not (ours.date and stored.date)
        self.days_apart = abs((ours.date - stored.date).days) if ours.date and stored.date else 0
        self.other_start = bool(ours.start and stored.start and ours.start != stored.start)
        self._boat_class = boat_class
        self._boats = boats

    @once
    def likeness(self) -> Likeness:
        """What an admin has corrected is left out, since the publisher may not know of it."""
        ours = by_boat(self.ours.results, self._boats)
        theirs = by_boat(rows_of_class(self.stored, self._boat_class), self._boats)
        corrected = {self._boats.get(each.entry_id) for each in self.stored.corrections.boats}
        if not self.ours.typed and len(theirs.keys() - corrected) > 2:
            ours = {boat: line for boat, line in ours.items() if boat not in corrected}
            theirs = {boat: line for boat, line in theirs.items() if boat not in corrected}
        return Likeness(ours, theirs)

    @property
    def is_only_codes(self) -> bool:
        """Such as a pasted "Viggo DSQ", which has no order to tell its race by."""
        return self.ours.typed and not any(result.finished for result in self.ours.results)

    @property
    def numbered_apart(self) -> bool:
        """Such as R3 and R4 of one series, sailed on one day."""
        ours = race_number(self.ours.label)
        theirs = race_number(self.stored.label)
        if ours is None or theirs is None:
            return False
        return self.same_title and 0 < abs(ours - theirs) <= RACES_A_DAY

    def closeness(self) -> tuple[object, ...]:
        likeness = self.likeness
        exact_label = self.ours.label == self.stored.label
        results = likeness.identical, likeness.similar, likeness.same_finishers
        heading = self.same_label, exact_label, self.same_title, -self.days_apart
        return *results, *heading, likeness.agreement


class StoredRaces:
    def __init__(self, records: Records, incoming: Incoming, left_out: Collection[str]) -> None:
        """`left_out` are races that the file itself says are others."""
        self._incoming = incoming
        self._boats = records.boats_by_entry(incoming.course_id)
        self._all = records.races_of(incoming.course_id)
        self._races = {race.id: race for race in self._all if race.id not in left_out}
        self._seasons = {race.season for race in incoming.races}
        self._series_of: dict[str, list[Series]] = defaultdict(list)
        self._places: dict[str, list[tuple[str, Race]]] = defaultdict(list)  # "" holds loose races
        self._series = {each.id: each for each in records.series_of(incoming.course_id)}
        for member in records.series_races.values():
            if member.race_id in self._races:
                self._series_of[member.race_id].append(self._series[member.series_id])
                self._places[member.series_id].append((member.label, self._races[member.race_id]))
        self._by_day: dict[dt.date | None, list[Race]] = defaultdict(list)
        self._by_label: dict[tuple[int, str], list[Race]] = defaultdict(list)
        for race in self._races.values():
            self._by_day[race.date].append(race)
            self._by_label[race.season, label_key(race.label)].append(race)
            if not self._series_of[race.id]:
                self._places[""].append((race.label, race))
        self._by_name: dict[object, list[Race]] = defaultdict(list)
        for race in self._all:
            for name in self._names(race, race.corrections.published_as):
                self._by_name[name].append(race)
        self._pairs: dict[tuple[str, str], Pair] = {}

    def _names(self, race: Race, published_as: Heading | None) -> Iterator[object]:
        yield from race.publisher_ids
        if self._incoming.source.exported:
            yield race.season, race.date, name_key(race.label)
        if published_as and published_as.date:
            yield published_as.date, label_key(published_as.label)

    def known_as(self, race: Race) -> list[Race]:
        """By the publisher's id, our own export's heading, or a heading that an admin changed."""
        names = self._names(race, Heading(race.date, race.label))
        return [stored for name in names for stored in self._by_name.get(name, ())]

    def on_day_of(self, race: Race) -> list[Race]:
        return self._by_day[race.date] if race.date else []

    def near(self, race: Race, days: int) -> list[Race]:
        """Codes typed in with no finisher can only be about a race that has been sailed."""
        if not race.date:
            return []
        around = [race.date + dt.timedelta(days=gap) for gap in range(-days, days + 1)]
        found = [stored for day in around for stored in self._by_day[day]]
        if race.typed and not found and not any(result.finished for result in race.results):
            return self.labelled_as(race) or list(self._races.values())[-1:]
        return found

    def labelled_as(self, race: Race) -> list[Race]:
        return self._by_label[race.season, label_key(race.label)] if race.label else []

    def undated_beside(self, race: Race) -> list[Race]:
        candidates = self._by_day[None] if race.date else self._races.values()
        return [stored for stored in candidates if stored.season == race.season]

    def every_series(self) -> Iterator[StoredSeries]:
        return filter(None, map(self._this_season, list(self._places)))

    def under_same_title(self) -> Iterator[StoredSeries]:
        ids = [each.id for each in self._series.values() if self._has_our_title(each)]
        return filter(None, map(self._this_season, ids + ([] if self._incoming.title else [""])))

    def _this_season(self, series_id: str) -> StoredSeries:
        places = (place for place in self._places[series_id] if place[1].season in self._seasons)
        return sorted(places, key=lambda place: place[1].position)

    def _has_our_title(self, series: Series) -> bool:
        return self._incoming.title in series.titles and self._our_fleet(series)

    def _our_fleet(self, series: Series) -> bool:
        return not (series.fleet and self._incoming.fleet) or series.fleet == self._incoming.fleet

    def in_same_places(self, series: StoredSeries) -> list[Pair]:
        """Our races beside the series' races with the same labels, where those are unique."""
        ours = Counter(label_key(race.label) for race in self._incoming.races)
        places = defaultdict(list)
        for label, stored in series:
            places[label_key(label)].append(stored)
        return [
            max((self.pair(race, stored) for stored in places[key]), key=Pair.closeness)
            for race in self._incoming.races
            if ours[key := label_key(race.label)] == 1 and places[key]
            if len(places[key]) == 1 or not race.date
        ]

    def pair(self, ours: Race, stored: Race) -> Pair:
        if (ours.id, stored.id) not in self._pairs:
            series = self._series_of[stored.id]
            same_title = not series or any(map(self._could_hold_ours, series))
            pair = Pair(ours, stored, same_title, self._incoming.boat_class, self._boats)
            self._pairs[ours.id, stored.id] = pair
        return self._pairs[ours.id, stored.id]

    def _could_hold_ours(self, series: Series) -> bool:
        """Classes that share a start number their races alike."""
        if series.boat_class and self._incoming.boat_class:
            return True
        return not self._incoming.title or "" in series.titles or self._has_our_title(series)
