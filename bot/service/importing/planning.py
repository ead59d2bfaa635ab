"""Planning an import: the stages from a draft to its plan, in order. Nothing is saved here."""

from collections.abc import Sequence

from bot.service.importing.boats import identify_boats
from bot.service.importing.column_questions import column_questions
from bot.service.importing.courses import find_courses
from bot.service.importing.days import date_races, read_dates
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.first_questions import with_first_answers
from bot.service.importing.holding import Held, still_being_entered
from bot.service.importing.plan import Plan
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import OpenQuestionError
from bot.service.importing.review import review
from bot.service.importing.stating import state_races
from bot.service.results.club import ClubResults
from bot.text import UserError
from model.records import Stamp


def plan_import(before: ClubResults, draft: Draft, stamp: Stamp) -> Plan:
    """Return what saving the draft would do to the club, with any questions for the admin.

    A stage that cannot go on without an answer raises its question, and the plan then holds only
    that. Each answer is added to the draft, which is planned again from the start.
    """
    if draft.unread:
        table = draft.unread[0].table
        named = {**before.habits.columns, **draft.answers.columns}
        return Plan(questions=column_questions(table, named), columns=table.columns)
    if not any(series.races for source in draft.sources for series in source.series):
        raise UserError("import.no_races")
    try:
        draft = with_first_answers(before, draft)
        held = still_being_entered(draft)
        # A fetch has no admin to ask, so it holds back each doubtful race and saves the rest. That
        # can put another race in doubt, so it is planned again until no more are held back.
        while True:
            plan = _run_stages(Proposal(before, stamp), draft, held)
            if len(plan.held) == len(held):
                return plan
            held = plan.held
    except OpenQuestionError as error:
        return Plan(questions=[error.question])


def _run_stages(proposal: Proposal, draft: Draft, held: Sequence[Held]) -> Plan:
    """Take each file through the stages, one course at a time, and return the plan.

    Records gather in the proposal, so a later file sees the courses, boats and races of an earlier.
    """
    answers = draft.answers
    findings = Findings(held=tuple(held))
    for source in draft.sources:
        # 1. Which of the club's courses (its stored fleets) is each of the file's fleets?
        courses = find_courses(proposal, source, answers)
        findings += courses.findings
        dates = read_dates(proposal, source, draft)
        for course_id, series in courses.series.items():
            # 2. On which day, and in which season, was each race sailed?
            dated = date_races(proposal, course_id, series, dates, draft)
            findings += dated.findings
            if not dated.series:
                continue
            # 3. Which boat is each row?
            boats = identify_boats(proposal, course_id, dated.series, source, answers, findings)
            findings += boats.findings
            # 4. Is each race and series a stored one, or new? The rules are in `matching/`, and
            # this stage returns the records that Save would store.
            stated = state_races(proposal.results(), boats, source, draft, findings)
            proposal.state(*stated.records)
            findings += stated.findings
    # 5. How would the club differ, and what is left to ask?
    return review(proposal, findings, draft)
