"""The questions to an admin about the end of a series."""

from bot.present.post_series import series_name, some_of
from bot.present.voice import Markup, Voice
from bot.service.endings.questions import EndQuestion


def question_text(say: Voice, question: EndQuestion) -> Markup:
    """Return the question, as in "Was 23 September the last race of the Wednesday Series?"."""
    series = series_asked_about(say, question)
    last = question.last_race
    if question.kind == "discards":
        return say("ending.discards", series=series, races=len(question.series[0].races))
    if last.date:
        return say("ending.last_day", date=last.date, series=series)
    return say("ending.last_race", race=say.label(last.label_in_series), series=series)


def series_asked_about(say: Voice, question: EndQuestion) -> Markup:
    """Return the series' name with its courses, as in "Spring Series (Bay and Sound)"."""
    first = question.series[0]
    courses = some_of(say, [standings.series.course.name for standings in question.series])
    if not first.series.record.name:
        return say("ending.unnamed", courses=courses)
    if all(each.series.course.name == first.name for each in question.series):
        return series_name(say, first)  # a class that has a course to itself
    return say("ending.named", series=series_name(say, first), courses=courses)


def question_in_terminal(say: Voice, question: EndQuestion) -> list[str]:
    """Return the question, and how to answer it with a command."""
    if question.kind == "discards":
        return [question_text(say, question), say("ending.discards_command")]
    races = len(question.series[0].series.races)
    return [question_text(say, question), say("ending.last_command", races=races)]
