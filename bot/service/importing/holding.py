"""Holding a fetched race back, so that one race's problem does not keep the others from members."""

from typing import Literal, NamedTuple

from bot.readers.source import SourceRace
from bot.service.importing.draft import Draft
from bot.service.importing.questions import OpenQuestionError
from bot.text import Text, UserError

HoldReason = Literal[
    "incomplete",  # the scorer is still entering it
    "question",  # an admin must answer one first
    "future",  # its date is after today
    "error",  # an upload of it would be refused
    "undone",  # an admin has undone these very results
    "differs",  # it would replace what an admin saved
    "already_overruled",  # likewise, but the admin had seen these results when saving
    "boat_gone",  # it would drop a boat that has a result in the stored race
]


class Held(NamedTuple):
    """A fetched race that is not saved, while the others are."""

    race: SourceRace
    reason: HoldReason
    cause: Text | None = None


def still_being_entered(draft: Draft) -> list[Held]:
    """Return the races of a fetch that the scorer has not finished entering."""
    if not draft.site:
        return []
    races = (race for source in draft.sources for series in source.series for race in series.races)
    return [Held(race, "incomplete") for race in races if not race.complete]


def hold_or_raise(problem: OpenQuestionError | UserError, race: SourceRace, draft: Draft) -> Held:
    """Raise a race's problem for the admin to see, or return a note to leave the race unsaved.

    For an uploaded file it is always raised: the admin answers the question, or mends the file. An
    admin who loads a followed link is asked questions, but cannot mend the site's errors. When the
    bot fetches by itself, nothing is raised.
    """
    if isinstance(problem, OpenQuestionError):
        if not draft.is_unattended:
            raise problem
        return Held(race, "question", problem.question.text)
    if not draft.site:
        raise problem
    if problem.text.key == "import.future":
        return Held(race, "future", Text("follow.after_today", date=draft.answers.today))
    return Held(race, "error", problem.text)
