"""The discards of an uploaded series: as the admin has given them, or else as an offer to."""

from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import Choice, Question
from bot.service.results.club import ClubResults, CourseResults
from bot.text import Text
from model.records import Series, SeriesRules
from storage.decisions import SeriesSetting

USUAL_DISCARDS = ("4", "3,6,9,12", "4,8,12,16", "5,10,15,20")  # the races that each bring one


def settle_discards(proposal: Proposal, findings: Findings, draft: Draft) -> list[Question]:
    """Add the admin's answer about discards to `proposal`, or else return a question about them.

    The question is optional, and is asked only for a new series whose file does not show its
    discards. Otherwise the list is empty.
    """
    uploaded = _uploaded_series(proposal.results(), findings)
    if (steps := draft.answers.discards) is not None:
        rules = SeriesRules(discards_from=steps)
        for course, series in uploaded:
            if series.chosen.discards_from != steps:
                proposal.state(SeriesSetting(course.reference(series), rules=rules))
        return []
    names = [
        series.name or course.name
        for course, series in uploaded
        if _is_new(proposal.before, course, series) and not _has_discards(series)
    ]
    if not names:
        return []
    choices = [Choice("0", Text("choice.no_discards"))]
    choices += [
        Choice(usual, Text("choice.discards", races=usual.split(","))) for usual in USUAL_DISCARDS
    ]
    text = Text("ask.discards", names=list(dict.fromkeys(names)))
    return [Question("discards", text, choices, blocking=False, free_text=True)]


def _uploaded_series(after: ClubResults, findings: Findings) -> list[tuple[CourseResults, Series]]:
    """Return the series that the upload has races of, in each course's latest season alone."""
    course_ids = {after.races[key].course_id for key in findings.listings if key in after.races}
    uploaded = []
    for course in (after.by_id[course_id] for course_id in sorted(course_ids)):
        season = course.all_races[-1].season
        series_ids = dict.fromkeys(
            course.series_of.get(listing.publication_id)
            for race_id, listings in findings.listings.items()
            if race_id in course.sources and course.sources[race_id].race.season == season
            for listing in listings
        )
        for series_id in series_ids:
            series = course.series[series_id] if series_id else course.own_series(season)
            uploaded.append((course, series))
    return uploaded


def _is_new(before: ClubResults, course: CourseResults, series: Series) -> bool:
    """Return whether the club had no race of this series before the upload."""
    stored = before.by_id.get(course.id)
    if stored and series.is_own:
        return all(sheet.season != series.season for sheet in stored.all_races)
    return not stored or series.id not in stored.series


def _has_discards(series: Series) -> bool:
    """Return whether an admin or the source has given the discards, or its table shows them."""
    rules = (series.chosen.discards_from, series.listed.discards_from)
    return bool(series.discards or series.table) or rules != (None, None)
