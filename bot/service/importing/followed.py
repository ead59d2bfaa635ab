"""What loading a followed link settles, so that the unattended checks need not ask again."""

from bot.service import notices
from bot.service.context import Context
from bot.service.importing.draft import Draft
from bot.service.importing.questions import Answers
from storage import follows
from storage.follows import Follow, Problem


async def remember(context: Context, draft: Draft) -> None:
    """After an admin has loaded a followed link's results, keep the answers for its later fetches.

    The link's problems that this has settled are cleared. For any other upload, nothing happens.
    """
    if not draft.follow_id:
        return
    async with context.database.write() as sql:
        if follow := await follows.get(sql, context.club.id, draft.follow_id):
            _keep_answers(follow, draft.answers)
            _drop_settled_problems(follow, draft.follow_marks)
            follow.token = follows.new_token()
            follow.look_again = True
            await follows.put(sql, context.club.id, follow)
    await notices.report_follows(context)


def _keep_answers(follow: Follow, answers: Answers) -> None:
    """Copy the admin's answers to the followed link, for its later fetches."""
    settled = follow.settled
    settled.season = answers.season
    settled.date_order = answers.date_order
    settled.high_points = answers.high_points
    settled.scorings = answers.scorings
    settled.fleets = answers.fleets
    settled.no_dates |= answers.dates.keys()
    settled.boats |= answers.boats
    for feed in follow.feeds:
        feed.course = feed.course or answers.course or ""


def _drop_settled_problems(follow: Follow, marks: list[str]) -> None:
    """Clear the link's problems that the admin has now dealt with, so they are not told again."""
    for progress in follow.progress.values():
        progress.excused.update(marks)
        progress.against_edits.clear()
        progress.waiting = _unsettled(progress.waiting, marks)
        progress.held = _unsettled(progress.held, marks)
        progress.handled = ""
    follow.problems = _unsettled(follow.problems, marks)


def _unsettled(problems: list[Problem], marks: list[str]) -> list[Problem]:
    """Return a followed link's problems that remain after an admin has loaded its results.

    `marks` identify what the admin has now dealt with. A problem goes only if all its own marks are
    among them, and never if its `marks` is None.
    """
    return [p for p in problems if p.marks is None or not set(p.marks) <= set(marks)]
