"""What a post says of each series: who leads and may win it or, at its end, how it went."""

import datetime as dt
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.fleet import Lineups
from bot.service.forecasts.when import Moment
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Goal, Standings, every_series
from bot.service.series.table import Line, table_after
from storage.posts import Figures

PODIUM = 3
MOST_LEADERS = 5
LEAD_TRACED = 20  # races back, as each costs a table
CONTENDER = 0.05  # a boat with this chance of the title is shown, wherever it lies


class Leader(NamedTuple):
    """A line of a table in the post."""

    line: Line
    goal: Goal | None = None  # if it has chances that may be shown
    was: float | None = None  # its chance of the title in the last post, if that gave one

    @property
    def chance(self) -> float | None:
        """Of the title, while that is within its reach."""
        return self.goal.chance if self.goal and self.goal.place == 1 else None


class LookBack(NamedTuple):
    """How a series went, for the post after its last race."""

    led_from: int | None  # the race since which the champion has led. None is long ago
    wins: Counter[str]
    podiums: Counter[str]
    finishes: Counter[str]


@dataclass(frozen=True)
class SeriesNews:
    """One series in a post. It has no leaders if it did not race, and is only found to be over."""

    standings: Standings
    leaders: list[Leader]
    look_back: LookBack | None = None


def by_boat(course: CourseResults, figures: Mapping[str, float]) -> dict[str, float]:
    """Figures are stored by entry, so that they outlast a rename."""
    known = (entry for entry in figures if entry in course.boat_of)
    return {course.boat_of[entry].name: figures[entry] for entry in known}


def series_news(
    context: Context, moment: Moment, races: Sequence[RaceSheet], before: Figures, lineups: Lineups
) -> list[SeriesNews]:
    """Every series that these races count in, classes too. The main one comes first."""
    begun = [each for each in every_series(context, moment, lineups) if each.lines]
    sailed = [each for each in begun if each.last_race in races]
    if not sailed:
        return []
    main, *others = sailed
    others.sort(key=lambda each: (each.series.whole is not main.series, each.name))
    return [_main_news(main, before), *(SeriesNews(each, _first(each, PODIUM)) for each in others)]


def closed_since(context: Context, moment: Moment, first_day: dt.date) -> list[SeriesNews]:
    """The series that have not raced since then, and only now prove to be over."""
    eve = moment._replace(day=first_day - dt.timedelta(days=1))
    earlier = {each.series: each for each in every_series(context, eve)}
    closed = []
    for now in every_series(context, moment):
        then = earlier.get(now.series)
        if then and not then.ended and then.races == now.races and now.lines and now.ended:
            closed.append(SeriesNews(now, []))
    return closed


def ends_a_series(context: Context, course: CourseResults, race: RaceSheet) -> bool:
    """One that has a champion: a series in which no boat ever finished has none."""
    begun = every_series(context, Moment(course, race.season, race.date))
    ended = (each for each in begun if each.races[-1] is race and each.ended)
    return any(sailed.order for each in ended for sailed in each.races)


def shows_chances(standings: Standings) -> bool:
    """Whether it has races left to give chances for, and enough boats with odds."""
    is_running = standings.has_chances and bool(standings.races_left)
    return is_running and not standings.forecast.too_early


def _first(standings: Standings, count: int) -> list[Leader]:
    return [Leader(line) for line in standings.lines[:count]]


def _main_news(standings: Standings, before: Figures) -> SeriesNews:
    if standings.ended:
        look_back = _look_back(standings) if standings.champions else None
        return SeriesNews(standings, _first(standings, PODIUM), look_back)
    if not shows_chances(standings):
        return SeriesNews(standings, _first(standings, MOST_LEADERS))
    titles = before.titles if before.series_id == standings.series.id else {}
    was = by_boat(standings.series.course, titles)
    everyone = [
        Leader(line, standings.racing_for(line), was.get(line.name)) for line in standings.lines
    ]
    outsiders = [each for each in everyone[PODIUM:] if (each.chance or 0) >= CONTENDER]
    outsiders.sort(key=lambda each: -(each.chance or 0))
    shown = everyone[:PODIUM] + outsiders[: MOST_LEADERS - PODIUM]
    return SeriesNews(standings, sorted(shown, key=lambda each: each.line.rank))


def _look_back(standings: Standings) -> LookBack:
    entered = {line.boat for line in standings.lines}
    places = [
        (boat, place)
        for race in standings.races
        for boat, place in race.places.items()
        if boat in entered
    ]
    return LookBack(
        _led_from(standings),
        wins=Counter(boat for boat, place in places if place == 1),
        podiums=Counter(boat for boat, place in places if place <= PODIUM),
        finishes=Counter(boat for boat, _ in places),
    )


def _led_from(standings: Standings) -> int | None:
    champion = standings.lines[0].number
    sailed = len(standings.races)
    for races in range(sailed - 1, 0, -1):
        if sailed - races == LEAD_TRACED:
            return None
        table = table_after(standings.series, races).lines
        if not any(line.number == champion and line.rank == 1 for line in table):
            return races + 1
    return 1
