"""Which stored series a series in a file is: one with its title that has its races."""

import secrets
from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from rapidfuzz import fuzz

from bot.names import MAX_NAME_LENGTH, folded, name_key, words
from bot.race_labels import label_key
from bot.service.importing.incoming import Incoming
from model.records import Race, Series
from storage.records import Records

RETYPED = 85  # the likeness of two titles, in per cent


class _Candidate:
    """A stored series beside the one in the file."""

    def __init__(
        self, records: Records, series: Series, incoming: Incoming, matches: Mapping[str, Race]
    ) -> None:
        self.series = series
        self._incoming = incoming
        self._members = {member.race_id: member for member in records.races_in(series.id)}
        self.shared = [
            (ours, stored)
            for ours in incoming.races
            if (stored := matches.get(ours.id)) and stored.id in self._members
        ]
        self._omitted = 0
        self._added = 0
        self._finishers = 0
        self._listed: set[str] = set()  # boats, in the stored series
        self._lists: set[str] = set()  # and in the file
        for ours, stored in self.shared:
            listed = {records.entries[each].boat for each in self._members[stored.id].scores}
            had = {records.entries[r.entry_id].boat for r in stored.results if r.finished} & listed
            has = {records.entries[r.entry_id].boat: r.finished for r in ours.results}
            self._listed |= listed
            self._lists |= has.keys()
            self._finishers += len(had)
            self._omitted += len(had - has.keys())
            self._added += sum(finished for boat, finished in has.items() if boat not in listed)

    @property
    def same_kind(self) -> bool:
        incoming = self._incoming
        return (self.series.timed, self.series.fleet) == (incoming.timed, incoming.fleet)

    @property
    def is_this_series(self) -> bool:
        if self._incoming.title not in self.series.titles:
            return self._is_retyped
        if not self.shared:
            return self._is_continued
        if self._incoming.boat_class or not self._incoming.source.is_page:
            return True
        # A trophy or a division is scored from the same races, often under the same title.
        if not self.same_kind:
            has_grown = len(self._incoming.races) > len(self._members) and not self._added
            return self._listed == self._lists or (has_grown and self._listed < self._lists)
        return self._omitted <= max(1, self._finishers / 3)

    @property
    def _is_continued(self) -> bool:
        """A page that ranks a series holds all of it, so there an old title is only stale."""
        incoming = self._incoming
        labels = {label_key(member.label) for member in self._members.values()}
        begins_again = any(
            label_key(race.label) in labels
            for race in incoming.races
            if not race.date or (incoming.source.is_page and race.label)
        )
        this_season = any(race.season == self.series.season for race in incoming.races)
        fleets = {self.series.fleet, incoming.fleet} - {""}
        fresh_table = bool(incoming.table and self._members)
        return this_season and len(fleets) < 2 and not begins_again and not fresh_table

    @property
    def _is_retyped(self) -> bool:
        title = self._incoming.series.title
        ours = set(words(title))
        theirs = set(words(self.series.name))
        alike = fuzz.ratio(folded(title), folded(self.series.name)) >= RETYPED
        if not (ours and theirs and (alike or ours <= theirs or theirs <= ours)):
            return False
        same_places = all(
            label_key(race.label) == label_key(self._members[stored.id].label)
            and set(race.publisher_ids) <= set(stored.publisher_ids)
            for race, stored in self.shared
        )
        whole = len(self.shared) == len(self._members) > 0 and not self._omitted + self._added
        return whole and same_places and self.same_kind and not self._incoming.source.exported


def which_series(
    records: Records, incoming: Incoming, matches: Mapping[str, Race]
) -> Series | None:
    seasons = {race.season - back for race in incoming.races for back in (0, 1)}
    candidates = (
        _Candidate(records, series, incoming, matches)
        for series in records.series_of(incoming.course_id)
        if series.season in seasons
        if not incoming.boat_class or name_key(series.boat_class) == name_key(incoming.boat_class)
    )
    best = max(
        (candidate for candidate in candidates if candidate.is_this_series),
        key=lambda c: (incoming.title in c.series.titles, c.same_kind, len(c.shared)),
        default=None,
    )
    return best.series if best else None


def new_series(records: Records, incoming: Incoming, beside_loose_races: bool) -> Series:
    """`beside_loose_races` gives an untitled series a name, to keep it apart from those."""
    season = incoming.races[0].season
    series = Series(secrets.token_hex(6), incoming.course_id, season, "", (incoming.title,))
    return replace(series, name=free_name(records, series, incoming, beside_loose_races))


def free_name(
    records: Records, series: Series, incoming: Incoming, beside_loose_races: bool = False
) -> str:
    others = [
        other
        for other in records.series_of(series.course_id)
        if other.season == series.season and other.id != series.id
    ]
    taken = {name_key(other.name) for other in others} | ({""} if beside_loose_races else set())
    title = incoming.series.title.replace("|", "/")[: MAX_NAME_LENGTH - 20].strip()
    fleet = incoming.series.fleet.replace("|", "/")
    other_fleet = any(o.fleet != incoming.fleet for o in others if incoming.title in o.titles)
    names = [] if incoming.division else [title]
    if fleet and (other_fleet or incoming.division):
        names.append(f"{title}, {fleet}".strip(", ")[:MAX_NAME_LENGTH])
    stem = title or records.courses[series.course_id].name[: MAX_NAME_LENGTH - 20]
    numbered = (f"{stem} ({number})" for number in count(2))
    return next(name for each in (names, numbered) for name in each if name_key(name) not in taken)
