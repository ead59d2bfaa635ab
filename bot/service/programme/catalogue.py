"""The series that a course has in a season, each with its races.

1. A series for each title that the club has published, such as "Spring Series".
2. The course's own series, of the races that have no title, such as pasted ones. Where classes are
   published one by one, as on Manage2Sail, it is also their combined table.
3. A series for each class: as published, or else made from the classes that the results name.
"""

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
FEWEST_RACES = 3  # a shorter series is a cup, or a stray race or two
SEASONS_KEPT = 200  # in a course's cache: more than any club has, so none is put together twice


@dataclass(eq=False)
class CourseSeries:
    """Races of one course that are scored together.

    `record` holds its name and rules. For a class that is only named in the results, it is made
    here and not stored.
    """

    catalogue: "Catalogue"
    record: Series
    races: Sequence[RaceSheet]  # that count, in sailing order
    # The label and scores that it gives each race, by the race's id. A race that is not here is
    # scored from its results.
    members: Mapping[str, SeriesRace]
    is_own: bool = False  # the course's own: its combined classes, and races in no other series
    whole: "CourseSeries | None" = None  # for a class, the series of all the classes
    classes: list["CourseSeries"] = field(default_factory=list)

    def __post_init__(self) -> None:
        """Start with an empty cache for `kept`."""
        self.forget_kept()

    def forget_kept(self) -> None:
        """Free the memory of what `kept` has worked out."""
        self._kept = kept(call, 64)

    def kept(self, work: Callable[..., T], *given: Hashable) -> T:
        """Return `work(self, *given)`, cached until the club's results change."""
        return self._kept(work, self, *given)

    @property
    def course(self) -> CourseResults:
        """Return the course that the series is sailed on, with all its results."""
        return self.catalogue.course

    @property
    def id(self) -> str:
        """Return the series' id."""
        return self.record.id

    @property
    def season(self) -> int:
        """Return the season of the series' first race."""
        return self.record.season

    @property
    def name(self) -> str:
        """Return the name to show. A series with no name of its own goes by its course's.

        If one of its classes has that name too, the season is added to tell them apart.
        """
        if self.record.name:
            return self.record.name
        if any(name_key(part.name) == name_key(self.course.name) for part in self.classes):
            return f"{self.course.name[: MAX_NAME_LENGTH - 5]} {self.season}"
        return self.course.name

    @property
    def is_stored(self) -> bool:
        """Return whether the series is among the course's stored ones, and not made up here."""
        return self.id in self.course.series

    @property
    def is_stray_races(self) -> bool:
        """Return whether it is only an untitled race or two, on a course that has titled series.

        An admin who pastes one night's result, as the scorer is away, has not begun a series.
        """
        if not self.is_own or self.classes or self.record.chosen.races:
            return False
        has_titled = any(not each.is_own for each in self.catalogue.sailed_in(self.season))
        return has_titled and len(self.races) < FEWEST_RACES

    def holds(self, race: RaceSheet) -> bool:
        """Return whether a race belongs to the series, even if it is void.

        A race that was published in no series, such as a pasted one, belongs to the course's own
        series for its season, or to the course's only class.
        """
        if any(race.id in series.members for series in (self, *self.classes)):
            return True
        takes_loose_races = self.is_own or bool(self.record.boat_class and not self.whole)
        is_loose = race.season == self.season and not self.course.memberships[race.id]
        return takes_loose_races and is_loose

    def label(self, race: RaceSheet) -> str:
        """Return the race's label in this series: one race may be R3 of a cup and R7 overall."""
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
        """Start the catalogue of one of the club's courses, with no season built yet."""
        self.course = course
        self.club = club
        self._seasons = kept(self._put_together, SEASONS_KEPT)

    @once
    def position(self) -> dict[str, int]:
        """Return each race's number in the course's sailing order, from 1 through all seasons.

        It is keyed by the race's id. Void races are left out.
        """
        return {race.id: sailed for sailed, race in enumerate(self.course.races, start=1)}

    def starting_in(self, season: int) -> list[CourseSeries]:
        """Return the series, classes included, whose first race was in this season."""
        return self._seasons(season)

    def sailed_in(self, season: int) -> list[CourseSeries]:
        """Return the series that start in this season, after any that run on from the last."""
        carried_over = [
            series for series in self.starting_in(season - 1) if series.races[-1].season >= season
        ]
        return carried_over + self.starting_in(season)

    def _put_together(self, season: int) -> list[CourseSeries]:
        """Build the series that start in this season, each followed by its classes."""
        records = (record for record in self.course.series.values() if not record.is_own)
        stored = [self._as_stored(record) for record in records]
        stored = [series for series in stored if series.races and series.races[0].season == season]
        stored.sort(key=lambda series: series.record.name)
        classes = [series for series in stored if series.record.boat_class]
        named = [series for series in stored if not series.record.boat_class]
        own = self._own(season, classes)
        # A class that has the course to itself needs no combined table, and takes pasted races.
        if len(classes) == 1 and _has_every_finisher(classes[0]):
            classes[0].races = self._in_order([*classes[0].races, *own.races])
            return [*classes, *named]
        for series in classes:
            series.whole = own
        own.classes = classes
        wholes = [own, *named] if own.races else named
        if not classes:
            for whole in wholes:
                whole.classes = _class_tables(whole)
        return [series for whole in wholes for series in (whole, *whole.classes)]

    def _as_stored(self, record: Series) -> CourseSeries:
        """Return a stored series with its races that count, in sailing order."""
        members = self.course.members[record.id]
        counted = sorted(self.position[race] for race in members if race in self.position)
        return CourseSeries(self, record, [self.course.races[at - 1] for at in counted], members)

    def _own(self, season: int, classes: Sequence[CourseSeries]) -> CourseSeries:
        """Return the course's own series for a season: its classes' races and the untitled ones."""
        own = self.course.own_series(season)
        members = self.course.members.get(own.id, {})
        of_classes = {race for series in classes for race in series.members}
        races = [
            race
            for race in self.course.races
            if race.id in members
            or race.id in of_classes
            or (race.season == season and not self.course.memberships[race.id])
        ]
        return CourseSeries(self, own, races, members, is_own=True)

    def _in_order(self, races: Sequence[RaceSheet]) -> list[RaceSheet]:
        """Return these races in sailing order, each only once."""
        return sorted(set(races), key=lambda race: self.position[race.id])


def catalogue_of(club: ClubResults, course: CourseResults) -> Catalogue:
    """Return the catalogue of a course's series, cached until the club's results change."""
    return club.worked_out(Catalogue, course)


def _has_every_finisher(series: CourseSeries) -> bool:
    """Return whether the series lists every boat that finished each of its races.

    A class's series does not if another class shared its starts.
    """
    boat_of = series.course.boat_of
    return all(
        race.places.keys() <= {boat_of[entry].name for entry in series.members[race.id].scores}
        for race in series.races
    )


def _class_tables(whole: CourseSeries) -> list[CourseSeries]:
    """Return a series for each class that the results of `whole` name, if there are several.

    This is for a file with a `Class` column, which has no published series for each class.
    """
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
    """Return a made-up record for one class of a series, named like "Spring Series, Big".

    It has no published table and no rules of its own, and so takes the whole series' rules.
    """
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


def as_scored(results: ClubResults, series: Series) -> CourseSeries | None:
    """Return the series with the races that count in it, or None if it has no table."""
    catalogue = catalogue_of(results, results.by_id[series.course_id])
    # A void may have taken away all of its races in the season in which it began.
    seasons = (series.season, series.season + 1)
    every = (scored for season in seasons for scored in catalogue.starting_in(season))
    return next((scored for scored in every if scored.id == series.id), None)
