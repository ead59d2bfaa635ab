"""An admin's answers about the end of a series. They set its rules, as `/series set` does."""

from collections.abc import Callable

from bot.service.admin.proposals import Proposal, carried_out
from bot.service.context import Context
from bot.service.endings import watching
from bot.service.endings.questions import EndQuestion, open_questions
from bot.service.importing.questions import MAX_RACES
from bot.service.programme.catalogue import CourseSeries
from bot.service.series.discards import inferred_steps
from bot.text import UserError
from model.records import SeriesRules
from storage.decisions import SeriesSetting
from storage.endings import Watch


async def find(context: Context, question_id: str) -> EndQuestion:
    """Return the open question with this id, or refuse if it is answered or out of date."""
    for question in await open_questions(context):
        if question.id == question_id:
            return question
    raise UserError("ending.settled")


async def it_was_the_last(context: Context, question: EndQuestion) -> None:
    """Give each series the length that it has now, which ends it."""
    await _set_rules(context, question, lambda series: SeriesRules(races=len(series.races)))


def read_races_to_come(typed: str, question: EndQuestion) -> int | None:
    """Return the number that an admin typed, or None if they left the box empty."""
    if not typed.strip():
        return None
    limit = MAX_RACES - max(len(standings.series.races) for standings in question.series)
    if not typed.strip().isdecimal() or not 1 <= int(typed) <= limit:
        raise UserError("ending.bad_number", value=typed[:40], limit=limit)
    return int(typed)


async def more_to_come(context: Context, question: EndQuestion, races: int) -> None:
    """Make each series so many `races` longer than it is now."""
    await _set_rules(context, question, lambda series: SeriesRules(len(series.races) + races))


async def stop_asking(context: Context, question: EndQuestion) -> None:
    """Ask no more about these series until they have raced again."""
    watches = (
        Watch(series_id=standings.series.id, more_after_race_id=standings.last_race.id)
        for standings in question.series
    )
    await watching.save(context, watches)


def possible_discards(question: EndQuestion) -> range:
    """Return the numbers of discards to choose from. At least one race must count."""
    return range(min(len(standings.races) for standings in question.series))


async def set_discards(context: Context, question: EndQuestion, count: int) -> None:
    """Give each series so many discards at its end, spread evenly over its races."""

    def rules(series: CourseSeries) -> SeriesRules:
        races = len(series.races)
        return SeriesRules(discards_from=inferred_steps({races: count}, races))

    await _set_rules(context, question, rules)


@carried_out
def _set_rules(
    context: Context, question: EndQuestion, rules: Callable[[CourseSeries], SeriesRules]
) -> Proposal[None]:
    """Save the rules of all the question's series as one change, which one undo takes back."""
    every = [standings.series for standings in question.series]
    settings = [
        SeriesSetting(series.course.reference(series.record), rules=rules(series))
        for series in every
    ]
    return Proposal("series", every[0].name, settings, None)
