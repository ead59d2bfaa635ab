"""The series that a course has in a season: those that are stored, and those that follow."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import call
from typing import TypeVar

from bot.names import MAX_NAME_LENGTH, name_key, short_id
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import RaceSheet
from bot.workers.once import kept, once
from model.records import Series, SeriesRace, SeriesRules

T = TypeVar("T")
SEASONS_KEPT = 200


@dataclass(eq=False)
class CourseSeries:
    """Races that are scored together. `record` need not be stored."""

    catalogue: "Catalogue"
    record: Series
    races: Sequence[RaceSheet]  # that count, in sailing order
    members: Mapping[str, SeriesRace]  # by race. A race with none is scored from its results
    is_own: bool = False  # the course's own: its combined classes, and races in no other series
    whole: "CourseSeries | None" = None  # for a class, the series of all the classes
    classes: list["CourseSeries"] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.forget_kept()

    def forget_kept(self) -> None:
        """Free the memory of what `kept` has worked out."""
        self._kept = kept(call, 64)

    def kept(self, work: Callable[..., T], *given: Hashable) -> T:
        """`work(self, *given)`, which is kept for as long as the results stand."""
        return self._kept(work, self, *given)

    @property
    def course(self) -> CourseResults:
        return self.catalogue.course

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def season(self) -> int:
        return self.record.season

    @property
    def name(self) -> str:
        """A series with no name goes by its course's."""
        if self.record.name:
            return self.record.name
        if any(name_key(each.name) == name_key(self.course.name) for each in self.classes):
            return f"{self.course.name[: MAX_NAME_LENGTH - 5]} {self.season}"
        return self.course.name

    @property
    def is_stored(self) -> bool:
        return self.id in self.course.series

    def holds(self, race: RaceSheet) -> bool:
        """Return whether a race is one of the series' own, even if it is void."""
        if any(race.id in series.members for series in (self, *self.classes)):
            return True
        takes_loose_races = self.is_own or bool(self.record.boat_class and not self.whole)
        is_loose = race.season == self.season and not self.course.memberships[race.id]
        return takes_loose_races and is_loose

    def label(self, race: RaceSheet) -> str:
        """A race may have another number in each series."""
        member = self.members.get(race.id)
        return (member.label if member else "") or race.label

    def classes_for_untimed(self, race: RaceSheet) -> dict[str, str]:
        """Return each boat's class in a race whose results have none. Other races give {}.

        Such a race has places across the whole fleet and no times. A boat is in the class that the
        file listed for her, or else in the one that she has in the series' other races.
        """
        if any(line.boat_class for line in race.race.results):
            return {}
        listed = {
            self.course.boat_names.get(entry): name
            for listing in self.course.sources[race.id].listings
            for entry, name in listing.classes
        }
        found = {boat: listed.get(boat) or self.latest_classes.get(boat) for boat in race.results}
        return {boat: name for boat, name in found.items() if name}

    @once
    def latest_classes(self) -> dict[str, str]:
        """Return each boat's class in the last of the series' races that gives her one."""
        lines = (item for race in self.races for item in race.results.items())
        return {boat: line.boat_class for boat, line in lines if line.boat_class}


class Catalogue:
    """A course's series. A season's are put together when they are first asked for."""

    def __init__(self, club: ClubResults, course: CourseResults) -> None:
        self.course = course
        self.club = club
        self._seasons = kept(self._put_together, SEASONS_KEPT)

    @once
    def position(self) -> dict[str, int]:
        """By race: how many of the course's races had been sailed once it was."""
        return {race.id: sailed for sailed, race in enumerate(self.course.races, start=1)}

    def starting_in(self, season: int) -> list[CourseSeries]:
        return self._seasons(season)

    def sailed_in(self, season: int) -> list[CourseSeries]:
        """With any that began the season before."""
        carried_over = [
            each for each in self.starting_in(season - 1) if each.races[-1].season >= season
        ]
        return carried_over + self.starting_in(season)

    def _put_together(self, season: int) -> list[CourseSeries]:
        stored = [self._as_stored(each) for each in self.course.series.values() if not each.is_own]
        stored = [each for each in stored if each.races and each.races[0].season == season]
        stored.sort(key=lambda each: each.record.name)
        classes = [each for each in stored if each.record.boat_class]
        named = [each for each in stored if not each.record.boat_class]
        own = self._own(season, classes)
        if len(classes) == 1 and _has_every_finisher(classes[0]):
            classes[0].races = self._in_order([*classes[0].races, *own.races])
            return [*classes, *named]
        for each in classes:
            each.whole = own
        own.classes = classes
        wholes = [own, *named] if own.races else named
        if not classes:
            for whole in wholes:
                whole.classes = _class_tables(whole)
        return [each for whole in wholes for each in (whole, *whole.classes)]

    def _as_stored(self, record: Series) -> CourseSeries:
        members = self.course.members[record.id]
        counted = sorted(self.position[race] for race in members if race in self.position)
        return CourseSeries(self, record, [self.course.races[at - 1] for at in counted], members)

    def _own(self, season: int, classes: Sequence[CourseSeries]) -> CourseSeries:
        own = self.course.own_series(season)
        members = self.course.members.get(own.id, {})
        of_classes = {race for each in classes for race in each.members}
        races = [
            race
            for race in self.course.races
            if race.id in members
            or race.id in of_classes
            or (race.season == season and not self.course.memberships[race.id])
        ]
        return CourseSeries(self, own, races, members, is_own=True)

    def _in_order(self, races: Sequence[RaceSheet]) -> list[RaceSheet]:
        return sorted(set(races), key=lambda race: self.position[race.id])


def catalogue_of(club: ClubResults, course: CourseResults) -> Catalogue:
    return club.worked_out(Catalogue, course)


def _has_every_finisher(series: CourseSeries) -> bool:
    boat_of = series.course.boat_of
    return all(
        race.places.keys() <= {boat_of[entry].name for entry in series.members[race.id].scores}
        for race in series.races
    )


def _class_tables(whole: CourseSeries) -> list[CourseSeries]:
    """For results that name two or more classes, and have no series for each."""
    names: dict[str, str] = {}
    races: dict[str, list[RaceSheet]] = defaultdict(list)
    if not whole.latest_classes:
        return []  # where no race has times, a `Class` column is taken for the types of boat
    for race in whole.races:
        in_race = {line.boat_class for line in race.race.results} - {""}
        in_race = in_race or set(whole.classes_for_untimed(race).values())
        for key, name in {name_key(name): name for name in sorted(in_race)}.items():
            names.setdefault(key, name)
            races[key].append(race)
    if len(names) < 2:
        return []
    return [
        CourseSeries(
            whole.catalogue,
            _class_record(whole, names[key]),
            races[key],
            whole.members,
            whole=whole,
        )
        for key in sorted(names)
    ]


def _class_record(whole: CourseSeries, boat_class: str) -> Series:
    record = whole.record
    name = f"{record.name[: MAX_NAME_LENGTH // 2]}, {boat_class}" if record.name else boat_class
    return replace(
        record,
        id=short_id(f"{record.id} {boat_class}"),
        name=name[:MAX_NAME_LENGTH],
        titles=(),
        is_own=False,
        earlier_tables={},
        boat_class=boat_class,
        table={},
        listed=SeriesRules(),
        chosen=SeriesRules(),
    )
