"""What a post says of a series: who leads and may win it or, at its end, how it went."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.service.context import Context
from bot.service.forecasts.when import Moment
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from bot.service.series.standings import Standings, every_series
from bot.service.series.table import Line, table_after
from storage.posts import Figures

PODIUM = 3
MOST_LEADERS = 5
MOST_SERIES = 4
LEAD_TRACED = 20  # races back, as each costs a table
CONTENDER = 0.05  # a boat with this chance of the title is shown, wherever it lies


class Leader(NamedTuple):
    line: Line
    chance: float | None = None  # of the title, if that is still open and may be shown
    was: float | None = None  # in the last post, if that gave one


class LookBack(NamedTuple):
    led_from: int | None  # the race since which the champion has led. None is long ago
    wins: Counter[str]
    podiums: Counter[str]
    finishes: Counter[str]


@dataclass(frozen=True)
class SeriesNews:
    standings: Standings
    leaders: list[Leader]
    look_back: LookBack | None = None  # after the last race


def by_boat(course: CourseResults, figures: Mapping[str, float]) -> dict[str, float]:
    """Figures are stored by entry, so that they outlast a rename."""
    known = (entry for entry in figures if entry in course.boat_of)
    return {course.boat_of[entry].name: figures[entry] for entry in known}


def series_news(
    context: Context, moment: Moment, races: Sequence[RaceSheet], before: Figures
) -> list[SeriesNews]:
    """The main series of these races, and then any other that they have ended or followed."""
    begun = [each for each in every_series(context, moment) if each.lines]
    sailed = [each for each in begun if set(races) & set(each.races)]
    if not sailed:
        return []
    main, *others = sailed
    ended = [each for each in others if each.ended]
    if main.races[0] in races:
        last_shown = (each for each in begun if each.series.id == before.series_id)
        ended += [each for each in last_shown if each not in sailed and _may_be_over(each)]
    return [_main_news(main, before), *(SeriesNews(each, []) for each in ended)][:MOST_SERIES]


def ends_a_series(context: Context, course: CourseResults, race: RaceSheet) -> bool:
    """One that has a champion: a series in which no boat ever finished has none."""
    begun = every_series(context, Moment(course, race.season, race.date))
    ended = (each for each in begun if each.races[-1] is race and each.races_left == 0)
    return any(sailed.order for each in ended for sailed in each.races)


def _may_be_over(standings: Standings) -> bool:
    """Without a stated length, the only sign of a series' end is that another begins."""
    return standings.races_left != 0 and standings.rules.races_from != "stated"


def _main_news(standings: Standings, before: Figures) -> SeriesNews:
    lines = standings.lines
    if standings.races_left == 0:
        leaders = [Leader(line) for line in lines[:MOST_LEADERS]]
        return SeriesNews(standings, leaders, _look_back(standings))
    if standings.forecast.too_early or standings.champions or not standings.has_chances:
        return SeriesNews(standings, [Leader(line) for line in lines[:MOST_LEADERS]])
    titles = before.titles if before.series_id == standings.series.id else {}
    was = by_boat(standings.series.course, titles)
    everyone = [Leader(line, _title_chance(standings, line), was.get(line.name)) for line in lines]
    outsiders = [each for each in everyone[PODIUM:] if (each.chance or 0) >= CONTENDER]
    outsiders.sort(key=lambda each: -(each.chance or 0))
    shown = everyone[:PODIUM] + outsiders[: MOST_LEADERS - PODIUM]
    return SeriesNews(standings, sorted(shown, key=lambda each: each.line.rank))


def _title_chance(standings: Standings, line: Line) -> float | None:
    chance = standings.chance(line)
    return chance.title if chance and not standings.cannot_win(line) else None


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
