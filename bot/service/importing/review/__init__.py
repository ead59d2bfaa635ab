"""Stage 5: how the club would differ, and what is left to ask. This makes the plan.

`effects` compares the club before and after. The questions come from `race_questions`,
`boat_questions`, `race_day`, `edits` and `discards`. A fetch has nobody to ask, and `unattended`
has the rules for what it holds back instead.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from bot.service.importing.boats.fleet_size import check_fleet_size
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.holding import Held, hold_or_raise
from bot.service.importing.plan import Plan
from bot.service.importing.proposal import Proposal
from bot.service.importing.review import moving_classes, unattended
from bot.service.importing.review.boat_questions import about_boats
from bot.service.importing.review.discards import settle_discards
from bot.service.importing.review.edits import settle_edits
from bot.service.importing.review.effects import Effects
from bot.service.importing.review.race_questions import about_races
from bot.service.results.changes import is_unchanged
from bot.service.results.sheet import check_comparable
from bot.text import UserError
from storage.decisions import FileHabits


def review(proposal: Proposal, findings: Findings, draft: Draft) -> Plan:
    """Return the plan for an upload: what saving it would change, and what to ask the admin first.

    The admin's answers about edited races, discards and how the club's files are written are added
    to `proposal`.
    """
    moves = moving_classes.moves_in(proposal, findings)
    proposal.state(*_habits_learnt(draft))
    proposal.state(*moving_classes.decisions_taken_along(proposal.before, findings, moves))
    edited = settle_edits(proposal, findings, draft)
    about_discards = [] if draft.is_unattended else settle_discards(proposal, findings, draft)

    before = proposal.before
    after = proposal.results()
    effects = Effects(before, after, findings, courses_left={course.id for course, _ in moves})
    for course in effects.courses:
        check_fleet_size(course)
    asked = [
        *about_races(after, findings, effects, edited, draft),
        *about_discards,
        *about_boats(findings, effects, draft.answers),
    ]

    held = list(findings.held)
    questions = sorted(asked, key=lambda question: not question.blocking)
    if draft.is_unattended:
        held += unattended.races_to_hold(before, after, findings, effects, asked, draft)
        questions = [question for question in questions if not question.blocking]
    if not any(question.blocking for question in questions):
        held += _races_with_no_order(findings, effects, draft)

    if draft.is_unattended:
        changes_nothing = unattended.changes_nothing(before, after, effects, any_held=bool(held))
    else:
        changes_nothing = is_unchanged(before, after)
    return Plan(
        records=[] if changes_nothing else proposal.records,
        races=list(effects.races.values()),
        held=_once_each(held),
        questions=questions,
        listings=list(chain.from_iterable(findings.listings.values())),
        removed=effects.removed,
        unlisted=effects.unlisted(),
        races_unlisted=effects.races_unlisted(),
        edits_kept=effects.sheets(edited.kept),
        republished=effects.sheets(edited.republished),
        new_series=effects.new_series(),
        new_boats=sorted({boat.name for new in effects.new_boats.values() for boat in new}),
        new_siblings=effects.new_siblings(),
        read_as=effects.read_as(),
        relisted=effects.relisted(),
        unknown_codes=effects.unknown_codes(),
        skipped=list(dict.fromkeys(findings.skipped)),
    )


def _habits_learnt(draft: Draft) -> Iterator[FileHabits]:
    """Yield what the admin has said about this upload that holds for the club's later files."""
    # "TBC" would mean another day next time, but a mistyped whole date such as 22/0/24 would not.
    answered = draft.answers.dates.items()
    dates = {written: day for written, day in answered if len(re.findall(r"\d+", written)) > 2}
    if draft.answers.columns or draft.encoding or dates:
        yield FileHabits(draft.answers.columns, draft.encoding, dates)


def _races_with_no_order(findings: Findings, effects: Effects, draft: Draft) -> Iterator[Held]:
    """Check that each race can be put in one order, as it cannot if its classes lack times.

    For an uploaded file, such a race raises `UserError`. From a followed site it is yielded, to be
    left unsaved.
    """
    for race_id, change in effects.races.items():
        try:
            check_comparable(change.after)
        except UserError as problem:
            if not draft.site:
                raise
            for race in findings.as_read.get(race_id, ()):
                yield hold_or_raise(problem, race, draft)


def _once_each(held: Iterable[Held]) -> list[Held]:
    """Return each held race once, with the first reason that was found."""
    first: dict[int, Held] = {}
    for one in held:
        first.setdefault(id(one.race), one)
    return list(first.values())
