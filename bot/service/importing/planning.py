"""Making the plan for a draft. Nothing is changed by it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.readers import points
from bot.readers.source import Source
from bot.service.importing.draft import Draft
from bot.service.importing.intake import MAX_BOATS, FileIntake, too_many_boats
from bot.service.importing.pending import Held, Pending
from bot.service.importing.plan import Plan
from bot.service.importing.questions import Choice, OpenQuestionError, Question
from bot.service.importing.review import asking, moving_classes, unattended
from bot.service.importing.review.asking import TiedQuestion
from bot.service.importing.review.edits import settle_edits
from bot.service.importing.review.effects import Effects
from bot.service.importing.review.series_questions import settle_discards
from bot.service.results.changes import is_unchanged
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import check_comparable
from bot.text import Text, UserError
from model.records import Stamp
from storage.decisions import FileHabits


def plan_import(before: ClubResults, draft: Draft, stamp: Stamp) -> Plan:
    if not any(series.races for source in draft.sources for series in source.series):
        raise UserError("import.no_races")
    try:
        draft = _with_first_answers(draft)
        races = (race for source in draft.sources for each in source.series for race in each.races)
        held = [Held(race, "incomplete") for race in races if draft.site and not race.complete]
        while True:  # without the races that turn out to be held, the others may look different
            pending = Pending(before, draft, stamp, held)
            for source in draft.sources:
                FileIntake(pending, source).run()
            plan = _plan_of(pending)
            if len(plan.held) == len(held):
                return plan
            held = plan.held
    except OpenQuestionError as error:
        return Plan(questions=[error.question])


def _with_first_answers(draft: Draft) -> Draft:
    """With a paste's day and the meaning of points settled."""
    answers = draft.answers
    if draft.sources[0].typed and not answers.date:
        if len(draft.race_days) > 1:
            choices = [Choice(str(day), Text("choice.day", date=day)) for day in draft.race_days]
            raise OpenQuestionError(
                Question("date", Text("ask.paste_day"), choices, free_text=True)
            )
        answers = replace(answers, date=draft.race_days[0])
    sources = [_with_points_settled(source, answers.high_points) for source in draft.sources]
    return replace(draft, sources=sources, answers=answers)


def _with_points_settled(source: Source, high_points: bool | None) -> Source:
    if not source.points_unsettled:
        return source
    if high_points is None:
        choices = [Choice("low", Text("choice.low")), Choice("high", Text("choice.high"))]
        raise OpenQuestionError(Question("points", Text("ask.points"), choices))
    return points.settled(source, high_points)


def _habits_learnt(draft: Draft) -> Iterator[FileHabits]:
    # "TBC" would mean another day next time, but a mistyped whole date would not.
    dates = {t: day for t, day in draft.answers.dates.items() if len(re.findall(r"\d+", t)) > 2}
    if draft.columns or draft.encoding or dates:
        yield FileHabits(draft.columns, draft.encoding, dates)


def _plan_of(pending: Pending) -> Plan:
    """States what is left to state, and says what would come of it all."""
    findings = pending.findings
    moves = moving_classes.moves_in(pending)
    pending.state(*_habits_learnt(pending.draft))
    pending.state(*moving_classes.decisions_taken_along(pending, moves))
    edited = settle_edits(pending)
    about_discards = settle_discards(pending)
    effects = Effects(pending, courses_left={course.id for course, _ in moves})
    for course in effects.courses:
        _check_fleet_size(course)
    asked = [
        *asking.about_races(pending, effects, edited),
        *map(TiedQuestion, about_discards),
        *asking.about_boats(pending, effects),
    ]
    questions = sorted((each.question for each in asked), key=lambda each: not each.blocking)
    if pending.draft.is_unattended:
        _hold_for_an_admin(pending, effects, asked)
        questions = [question for question in questions if not question.blocking]
    if not any(question.blocking for question in questions):
        for race_id, change in effects.races.items():
            with pending.holding(*findings.written.get(race_id, ())):
                check_comparable(change.after)
    return Plan(
        [] if _changes_nothing(pending, effects) else pending.records,
        list(effects.races.values()),
        list(pending.held.values()),
        questions,
        [listing for own in findings.listings.values() for listing in own],
        effects.removed,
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


def _hold_for_an_admin(pending: Pending, effects: Effects, asked: Sequence[TiedQuestion]) -> None:
    written = pending.findings.written
    losing = effects.races_losing_a_boat()
    for race_id in effects.races.keys() & written.keys():
        if reason := unattended.objection(pending, race_id, race_id in losing):
            pending.hold(written[race_id], reason)
    for question, race_ids in asked:
        if question.blocking:
            races = (race for race_id in race_ids for race in written.get(race_id, ()))
            pending.hold(races, "question", question.text)


def _changes_nothing(pending: Pending, effects: Effects) -> bool:
    before = pending.before
    after = pending.results
    if not pending.draft.is_unattended:
        return is_unchanged(before, after)
    if pending.held:  # or an undo would be followed at once by all that is not a race
        return all(change.is_same for change in effects.races.values())
    # A fetch that repeats an upload is saved too, so that the site has the last word again.
    takes_over = any(
        _is_fetched(after, key) and not _is_fetched(before, key) for key in effects.races
    )
    return not takes_over and is_unchanged(before, after)


def _is_fetched(results: ClubResults, race_id: str) -> bool:
    return race_id in results.races and results.sources_of(race_id).as_published.is_fetched


def _check_fleet_size(course: CourseResults) -> None:
    fleets: dict[int, set[str]] = defaultdict(set)
    for sheet in course.all_races if len(course.boats) > MAX_BOATS else ():
        fleets[sheet.season].update(sheet.results)
        if len(fleets[sheet.season]) > MAX_BOATS:
            raise too_many_boats(course.name, sheet.season)
