"""Short digests of the results behind a post, which show when it needs correcting.

To change what they cover, remove the stored ones in a migration. An absent digest is taken afresh,
where one that differs would mark every old post as corrected.
"""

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


def with_digests(context: Context, courses: Sequence[CourseResults], original: Post) -> Post:
    """The post, recording the results of its courses as they now stand."""
    post = original.model_copy()
    season = courses[0].course.season_of(post.day)
    post.first_season = context.settings.forecaster.learns_from(season)
    races = [
        race for course in courses for race in (*_history(course, post), *_reported(course, post))
    ]
    post.boats = sorted({boat for race in races for boat in race.places})
    post.day_digest = day_digest(courses, post)
    post.history_digest = history_digest(courses, post)
    return post


def day_digest(courses: Sequence[CourseResults], post: Post) -> str:
    """Of the races that it reports."""
    content = []
    for course in courses:
        races = _reported(course, post)
        gaps = [[behind_winner(race, boat) for boat in list(race.places)[:3]] for race in races]
        content += [*_orders(course, races, post.boats), gaps, _points_given(races)]
    return _digest(content)


def history_digest(courses: Sequence[CourseResults], post: Post) -> str:
    """Of all that its odds and tables rest on."""
    content = []
    for course in courses:
        races = _history(course, post)
        season = course.course.season_of(post.day)
        chosen = [s.chosen for s in course.series.values() if s.season == season]
        rules = sorted(str(astuple(each)) for each in chosen if each != SeriesRules())
        content += [*_orders(course, races, post.boats), rules, _points_given(races)]
    return _digest(content)


def _history(course: CourseResults, post: Post) -> list[RaceSheet]:
    sailed = races_up_to(course.races, course.course.season_of(post.day), post.day)
    return [race for race in course.races[:sailed] if race.season >= post.first_season]


def _reported(course: CourseResults, post: Post) -> list[RaceSheet]:
    return races_between(course, post.first_day, post.day)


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
    corrections = (each for race in races for each in race.race.corrections)
    return [
        (each.code, each.points) for each in corrections if each.points is not None or each.code
    ]


def _digest(content: list[object]) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
