"""The two questions that come before any stage: a paste's day, and what a file's points mean."""

from dataclasses import replace

from bot.readers import points
from bot.readers.source import Source
from bot.service.importing.draft import Draft
from bot.service.importing.questions import Choice, OpenQuestionError, Question
from bot.text import Text


def with_first_answers(draft: Draft) -> Draft:
    """Return the draft with a day for a paste, and places for races that have only points."""
    answers = draft.answers
    if draft.sources[0].typed and not answers.date:
        if len(draft.race_days) > 1:  # typed on the morning after race day
            choices = [Choice(str(day), Text("choice.day", date=day)) for day in draft.race_days]
            raise OpenQuestionError(
                Question("date", Text("ask.paste_day"), choices, free_text=True)
            )
        answers = replace(answers, date=draft.race_days[0])
    sources = [_with_points_settled(source, answers.high_points) for source in draft.sources]
    return replace(draft, sources=sources, answers=answers)


def _with_points_settled(source: Source, high_points: bool | None) -> Source:
    """Return the source with its races in order. Ask if it does not show which points win."""
    if not source.points_unsettled:
        return source
    if high_points is None:
        choices = [Choice("low", Text("choice.low")), Choice("high", Text("choice.high"))]
        raise OpenQuestionError(Question("points", Text("ask.points"), choices))
    return points.settled(source, high_points)
