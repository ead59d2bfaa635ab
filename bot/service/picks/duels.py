"""A stored duel as the results now stand: its boats, the race that settles it, and who won."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from bot.service.context import Context
from bot.service.programme.catalogue import Catalogue, CourseSeries, catalogue_of
from bot.service.programme.course import main_series_of
from bot.service.programme.race_days import came_to_the_start
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from storage.picks import Duel

NOON = dt.time(12)


@dataclass(frozen=True)
class DuelView:
    """A duel with its boats, and the race that settles it once that is in."""

    duel: Duel
    course: CourseResults
    series: CourseSeries | None  # None if any race of the course settles it
    boats: tuple[str, str]  # the same name twice, once the two have been merged
    after_day: dt.date
    race: RaceSheet | None  # None until the results are in

    @property
    def season(self) -> int:
        """Return the season in which the duel was set."""
        return self.course.course.season_of(self.after_day)

    @property
    def is_off(self) -> bool:
        """Return whether the duel is cancelled, because its two boats have been merged into one."""
        return self.boats[0] == self.boats[1]

    @property
    def winner(self) -> int | None:
        """Return the side that finished ahead, 0 or 1.

        Return None unless both finished, not tied, in a race that counts.
        """
        race = self.race
        if not race or race.race.void:
            return None
        first, second = (race.places.get(boat) for boat in self.boats)
        if not first or not second or first == second:
            return None
        return 0 if first < second else 1

    def points(self, side: int) -> int:
        """Return what a pick of this side scores: 100 less its chance if it won, else nothing."""
        return 100 - self.duel.percents[side] if side == self.winner else 0

    @property
    def par(self) -> float:
        """Return what a pick of either side scores on average, if the odds are right."""
        first, second = self.duel.percents
        return first * second / 100

    def deadline(self, zone: dt.tzinfo) -> dt.datetime:
        """Return the moment at which picks closed, for a duel whose results are in."""
        assert self.race and self.race.date
        closes = self.duel.closes or self.race.race.start or NOON
        return dt.datetime.combine(self.race.date, closes, zone)


def settling_races(
    course: CourseResults, series: CourseSeries | None, today: dt.date
) -> dict[dt.date, RaceSheet]:
    """Return, for each of a series' race days, its first race that counts and has a finisher.

    A day whose races are void or unfinished still uses up its duels.
    """
    days: dict[dt.date, RaceSheet] = {}
    races = [race for race in course.all_races if not series or series.holds(race)]
    for race in sorted(races, key=lambda race: (race.race.void, not race.order)):
        if race.date and race.date <= today and came_to_the_start(race):
            days.setdefault(race.date, race)
    return days


def as_they_stand(context: Context, duels: Iterable[Duel]) -> list[DuelView]:
    """Return the duels with their boats and races, less any whose boats have been taken back."""
    found = (_view(context, duel) for duel in duels)
    return [view for view in found if view]


def _view(context: Context, duel: Duel) -> DuelView | None:
    """Return a duel with its boats and the race that settles it, or None if a boat is gone."""
    course = _course_of(context, duel)
    if not course or not course.boat_of.keys() >= set(duel.entry_ids):
        return None
    first, second = (course.boat_of[entry_id].name for entry_id in duel.entry_ids)
    after_race = course.worked_out(_races_by_id).get(duel.after_race_id)
    after_day = (after_race and after_race.date) or duel.after_day
    series = _series_of(catalogue_of(context.results, course), duel, after_race)
    days = course.worked_out(settling_races, series, context.today)
    next_day = min((day for day in days if day > after_day), default=None)
    race = days[next_day] if next_day else None
    return DuelView(duel, course, series, (first, second), after_day, race)


def _course_of(context: Context, duel: Duel) -> CourseResults | None:
    """Return the duel's course or, if that was merged into another, the one that has its boats."""
    results = context.results
    with_the_boat = (
        course for course in results.all_courses.values() if duel.entry_ids[0] in course.boat_of
    )
    return results.course_by_id(duel.course_id) or next(with_the_boat, None)


def _series_of(catalogue: Catalogue, duel: Duel, after: RaceSheet | None) -> CourseSeries | None:
    """Return the duel's series, or else the one that now has the race `after` which it was set.

    A typed race moves to the club's series when the official file comes, and series get merged.
    """
    if duel.series_id is None:
        return None
    season = catalogue.course.course.season_of(duel.after_day)
    for series in catalogue.sailed_in(season):
        if series.id == duel.series_id and (not after or series.holds(after)):
            return series
    return main_series_of(catalogue, after) if after and not after.race.void else None


def _races_by_id(course: CourseResults) -> dict[str, RaceSheet]:
    """Return the course's races by id, void ones included."""
    return {race.id: race for race in course.all_races}
