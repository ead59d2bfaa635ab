"""Races that are not all there yet: half entered, or lacking a class that shares their start."""

import datetime as dt
from collections.abc import Sequence

from bot.importers.dates import full_date
from bot.race_labels import label_key
from bot.service.context import Context
from bot.service.following.reading import Edition, Listed
from bot.service.results.club import course_titled
from storage.follows import Problem, Progress

MISSED_DAYS = 3  # a class that has missed this many race days is no longer waited for


def fully_entered(edition: Edition) -> list[Listed]:
    """Without the starts that any of their classes is still entering."""
    entering = {race.start for race in edition.races if not race.race.complete}
    return [race for race in edition.races if race.start not in entering]


def ready(context: Context, edition: Edition, progress: Progress) -> list[Listed]:
    """The races that need not wait. What the others wait for is noted in `progress`."""
    entered = fully_entered(edition)
    problems = [
        _problem(context, edition, race, "notice.half_entered", [race.series.fleet])
        for race in edition.races
        if not race.race.complete and not _stands_in(context, edition, race)
    ]
    starts: dict[str, list[Listed]] = {}
    for race in entered:
        starts.setdefault(race.start, []).append(race)
    short = set()
    for start, races in starts.items():
        mark = f"{edition.feeds[0].address}|{start}"
        if mark in progress.seen or any(race.key in progress.stored for race in races):
            continue
        if awaited := _awaited_classes(edition, races):
            short.add(start)
            if not _stands_in(context, edition, races[0]):
                problem = _problem(context, edition, races[0], "notice.class_missing", awaited)
                problems.append(problem.model_copy(update={"marks": [mark]}))
    since = {(each.message, *each.items): each.day for each in progress.waiting}
    for problem in problems:
        problem.day = since.get((problem.message, *problem.items), problem.day)
    progress.waiting = problems
    return [race for race in entered if race.start not in short]


def _awaited_classes(edition: Edition, start: Sequence[Listed]) -> list[str]:
    """Those that have raced lately, and have neither this start nor a later day."""
    day = _day(start[0])
    present = {race.series.boat_class for race in start}
    if not day or "" in present:
        return []
    days: dict[str, set[dt.date]] = {}
    for race in edition.races:
        days.setdefault(race.series.boat_class, set()).add(_day(race) or dt.date.min)
    race_days = set().union(*days.values())
    return [
        name
        for name, own in days.items()
        if name not in present and max(own) <= day
        if sum(other > max(own) for other in race_days) < MISSED_DAYS
    ]


def _day(race: Listed) -> dt.date | None:
    return full_date(race.race.date)


def _stands_in(context: Context, edition: Edition, race: Listed) -> bool:
    """Whether an admin has given the race meanwhile, so that nobody is waiting for it."""
    course = course_titled(context.records, edition.course)
    return any(
        stored.date == _day(race) and stored.saved and not stored.is_fetched
        for stored in (context.records.races_of(course.id) if course else ())
        if stored.typed or label_key(stored.label) == label_key(race.race.label)
    )


def _problem(
    context: Context, edition: Edition, race: Listed, message: str, classes: Sequence[str]
) -> Problem:
    items = [f"{name} {race.title}".strip() for name in classes]
    day = _day(race) or context.today
    return Problem(message=message, scope=edition.scope, items=items, day=day)
