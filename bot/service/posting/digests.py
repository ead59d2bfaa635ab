"""Short digests of the results behind a post, which show when it needs correcting."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple

from bot.service.context import Context
from bot.service.forecasts.gaps import behind_winner
from bot.service.forecasts.when import races_up_to
from bot.service.posting.report import races_between
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from model.records import SeriesRules
from storage.posts import Post


def history(course: CourseResults, post: Post) -> list[RaceSheet]:
    """The races behind its odds."""
    sailed = races_up_to(course.races, course.course.season_of(post.day), post.day)
    return [race for race in course.races[:sailed] if race.season >= post.first_season]


def reported(course: CourseResults, post: Post) -> list[RaceSheet]:
    return races_between(course, post.first_day or post.day, post.day)


def day_digest(course: CourseResults, post: Post) -> str:
    """Of the races that it reports. A post of format 1 showed no gaps or points."""
    races = reported(course, post)
    content = _orders(course, races, post.boats)
    if post.first_day:
        gaps = [[behind_winner(race, boat) for boat in list(race.places)[:3]] for race in races]
        content += [gaps, _points_given(races)]
    return _digest(content)


def history_digest(context: Context, course: CourseResults, post: Post) -> str:
    races = history(course, post)
    content = _orders(course, races, post.boats)
    if post.first_day:
        season = course.course.season_of(post.day)
        chosen = [s.chosen for s in context.records.series_of(course.id) if s.season == season]
        rules = sorted(str(astuple(each)) for each in chosen if each != SeriesRules())
        content += [rules, _points_given(races)]
    return _digest(content)


def _orders(
    course: CourseResults, races: Iterable[RaceSheet], boats: Sequence[str]
) -> list[object]:
    """Dates and finishing orders. Renaming a boat leaves them as they were."""
    now_called = (course.boat_now_called(name) for name in boats)
    number = {boat.name: index for index, boat in enumerate(now_called) if boat}
    return [
        (str(race.date), [sorted(number.get(boat, -1) for boat in tie) for tie in race.order])
        for race in races
    ]


def _points_given(races: Iterable[RaceSheet]) -> list[object]:
    """By an admin. Published points are left out, as each new entry moves every old DNC."""
    corrections = (each for race in races for each in race.race.corrections.boats)
    return [
        (each.code, each.points) for each in corrections if each.points is not None or each.code
    ]


def _digest(content: list[object]) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
