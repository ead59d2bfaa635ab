"""The two questions that come before any stage: a paste's day, and what a file's points mean."""

from collections import defaultdict
from dataclasses import replace

from bot.names import name_key
from bot.readers import points
from bot.readers.source import Source, SourceSeries
from bot.service.importing.draft import Draft
from bot.service.importing.matching.night_notes import without_notes
from bot.service.importing.questions import Choice, OpenQuestionError, Question
from bot.service.results.club import ClubResults
from bot.text import Text


def with_first_answers(club: ClubResults, draft: Draft) -> Draft:
    """Return the upload with three things settled that the later stages need, or raise a question.

    Typed results get their day. Races with only points get places, once it is known whether high
    points win. A known series' title loses the night's remark, such as `Cook: Anna`.
    """
    answers = draft.answers
    if draft.sources[0].typed and not answers.date:
        if len(draft.race_days) > 1:  # typed on the morning after race day
            choices = [Choice(str(day), Text("choice.day", date=day)) for day in draft.race_days]
            raise OpenQuestionError(
                Question("date", Text("ask.paste_day"), choices, free_text=True)
            )
        answers = replace(answers, date=draft.race_days[0])
    sources = [
        _with_points_settled(club, without_notes(club, source), answers.high_points)
        for source in draft.sources
    ]
    return replace(draft, sources=sources, answers=answers)


def _with_points_settled(club: ClubResults, source: Source, high_points: bool | None) -> Source:
    """Return the source with its races in order. Ask if it does not show which points win."""
    if not any(series.points_unsettled or series.points_assumed for series in source.series):
        return source
    stored = _high_points_so_far(club)
    # In a high-point series, 1, 2, 3 down the page may be places, or points listed worst first.
    reopened = [
        points.reopened(series)
        if series.points_assumed and stored[_kind(series)] == {True}
        else series
        for series in source.series
    ]
    unsettled = [series for series in reopened if series.points_unsettled]
    if not unsettled:
        return source
    if high_points is None and not any(series.points_assumed for series in unsettled):
        high_points = _as_before([stored[_kind(series)] for series in unsettled])
    if high_points is None:
        choices = [Choice("low", Text("choice.low")), Choice("high", Text("choice.high"))]
        raise OpenQuestionError(Question("points", Text("ask.points"), choices))
    return points.settled(replace(source, series=reopened), high_points)


def _kind(series: SourceSeries) -> tuple[str, str]:
    """Return the keys of the series' title and fleet."""
    return name_key(series.title), name_key(series.fleet)


def _high_points_so_far(club: ClubResults) -> defaultdict[tuple[str, str], set[bool]]:
    """Return whether high points won in each stored series, by the keys of its title and fleet."""
    stored = defaultdict(set)
    for course in club.by_id.values():
        for publication in course.publications.values():
            if publication.has_points:
                edition = publication.latest
                stored[edition.title, name_key(edition.fleet)].add(edition.high_points)
    return stored


def _as_before(found: list[set[bool]]) -> bool | None:
    """Return whether high points win in the file, going by the club's earlier series, or None.

    `found` has a set for each of the file's series: whether high points won in the stored ones with
    its title and fleet. [{True}, {True}] gives True. An empty set or a disagreement gives None.
    """
    kinds = set[bool]().union(*found)
    return kinds.pop() if all(found) and len(kinds) == 1 else None
