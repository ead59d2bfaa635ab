"""Short digests of the results behind a post, which show when it needs correcting.

To change what they cover, remove the stored ones in a migration. An absent digest is taken afresh,
where one that differs would mark every old post as corrected.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import astuple, replace

from bot.service.context import Context
from bot.service.forecasts.gaps import behind_winner
from bot.service.forecasts.when import races_up_to
from bot.service.programme.race_days import races_between
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from model.records import SeriesRules
from storage.posts import Post


def with_digests(context: Context, courses: Sequence[CourseResults], original: Post) -> Post:
    """Return a copy of the post with hashes of the present results, to notice changes by."""
    post = original.model_copy()
    season = courses[0].course.season_of(post.day)
    post.first_season = context.settings.forecaster.learns_from(season)
    races = [
        race for course in courses for race in (*_history(course, post), *_reported(course, post))
    ]
    post.boats = sorted({boat for race in races for boat in race.places})
    post.day_digest = day_digest(courses, post)
    post.history_digest = history_digest(courses, post)
    post.scoring_digest = history_digest(courses, post, with_lengths=False)
    return post


def day_digest(courses: Sequence[CourseResults], post: Post) -> str:
    """Return a hash of the races that the post reports: their orders, gaps and admins' points."""
    content = []
    for course in courses:
        races = _reported(course, post)
        gaps = [[behind_winner(race, boat) for boat in list(race.places)[:3]] for race in races]
        content += [*_orders(course, races, post.boats), gaps, _points_given(races)]
    return _digest(content)


def history_digest(courses: Sequence[CourseResults], post: Post, with_lengths: bool = True) -> str:
    """Return a hash of all the races and rules that the post's odds and tables rest on."""
    content = []
    for course in courses:
        races = _history(course, post)
        season = course.course.season_of(post.day)
        chosen = [s.chosen for s in course.series.values() if s.season == season]
        if not with_lengths:
            chosen = [replace(rule, races=None) for rule in chosen]
        rules = sorted(str(astuple(rule)) for rule in chosen if rule != SeriesRules())
        content += [*_orders(course, races, post.boats), rules, _points_given(races)]
    return _digest(content)


def _history(course: CourseResults, post: Post) -> list[RaceSheet]:
    """Return the course's races that the post's odds were learnt from, up to its day."""
    sailed = races_up_to(course.races, course.course.season_of(post.day), post.day)
    return [race for race in course.races[:sailed] if race.season >= post.first_season]


def _reported(course: CourseResults, post: Post) -> list[RaceSheet]:
    """Return the course's races on the days that the post covers."""
    return races_between(course, post.first_day, post.day)


def _orders(
    course: CourseResults, races: Iterable[RaceSheet], boats: Sequence[str]
) -> list[object]:
    """Return each race's date and finishing order, in a form that renaming a boat does not change.

    Each boat is written as her position in `boats`, the names that the post was made with.
    """
    now_called = (course.boat_now_called(name) for name in boats)
    number = {boat.name: index for index, boat in enumerate(now_called) if boat}
    return [
        (str(race.date), [sorted(number.get(boat, -1) for boat in tie) for tie in race.order])
        for race in races
    ]


def _points_given(races: Iterable[RaceSheet]) -> list[object]:
    """Return the codes and points that admins have given in these races.

    Published points are left out, as each new entry moves every old DNC.
    """
    corrections = (edit for race in races for edit in race.race.corrections)
    return [
        (edit.code, edit.points) for edit in corrections if edit.points is not None or edit.code
    ]


def _digest(content: list[object]) -> str:
    """Return a short hash of these values."""
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
