"""The two questions that come before any stage: a paste's day, and what a file's points mean."""

from collections import defaultdict
from dataclasses import replace

from bot.names import name_key
from bot.readers import points
from bot.readers.source import Source
from bot.service.importing.draft import Draft
from bot.service.importing.matching.night_notes import without_notes
from bot.service.importing.questions import Choice, OpenQuestionError, Question
from bot.service.results.club import ClubResults
from bot.text import Text


def with_first_answers(club: ClubResults, draft: Draft) -> Draft:
    """Return the draft with a paste's day, places for bare points, and no notes in its titles."""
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
    if not source.points_unsettled:
        return source
    if high_points is None:
        high_points = _high_points_as_before(club, source)
    if high_points is None:
        choices = [Choice("low", Text("choice.low")), Choice("high", Text("choice.high"))]
        raise OpenQuestionError(Question("points", Text("ask.points"), choices))
    return points.settled(source, high_points)


def _high_points_as_before(club: ClubResults, source: Source) -> bool | None:
    """Return whether high points won in the club's stored series of the same titles and fleets.

    Return None if one of the file's series is the first of its kind, or the stored ones differ.
    """
    stored = defaultdict(set)
    for course in club.by_id.values():
        for publication in course.publications.values():
            if publication.has_points:
                edition = publication.latest
                stored[edition.title, name_key(edition.fleet)].add(edition.high_points)
    unsettled = (series for series in source.series if series.points_unsettled)
    found = [stored[name_key(series.title), name_key(series.fleet)] for series in unsettled]
    kinds = set[bool]().union(*found)
    return kinds.pop() if all(found) and len(kinds) == 1 else None
