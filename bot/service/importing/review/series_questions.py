"""What an upload leaves open about a series: the day of its latest race, and its discards."""

import datetime as dt
from collections.abc import Mapping

from bot.names import name_key
from bot.service.importing.pending import Pending
from bot.service.importing.questions import NO_DATE, Choice, Question
from bot.service.results.changes import RaceChange
from bot.service.results.club import CourseResults
from bot.text import Text
from model.records import Series, SeriesRules
from storage.decisions import SeriesSetting

USUAL_DISCARDS = ("4", "3,6,9,12", "4,8,12,16", "5,10,15,20")


def which_day(pending: Pending, races: Mapping[str, RaceChange]) -> Question | None:
    """Asked where a series' latest race is new and undated, and comes on a race day."""
    draft = pending.draft
    if draft.site or pending.answers.date:
        return None
    new = {
        id(pending.findings.written[key][0]): c.after for key, c in races.items() if not c.before
    }
    for source in draft.sources:
        for race in (series.races[-1] for series in source.series if series.races):
            sheet = new.get(id(race))
            if (
                not sheet
                or sheet.date
                or race.date
                or name_key(race.label) in pending.answers.dates
            ):
                continue
            course = pending.results.by_id[sheet.course.id]
            days = [
                day
                for day in draft.race_days
                if course.course.season_of(day) == sheet.season and day <= (source.published or day)
                if is_race_day(day, [each.date for each in course.races], draft.usual_weekday)
            ]
            if days:
                choices = [Choice(str(day), Text("choice.day", date=day)) for day in days]
                choices.append(Choice(NO_DATE, Text("choice.no_date")))
                text = Text("ask.undated_race", race=sheet, date=days[0])
                return Question("date-is", text, choices, race.label or "?", free_text=True)
    return None


def is_race_day(day: dt.date, sailed: list[dt.date | None], usual_weekday: int | None) -> bool:
    """Whether it is the club's usual weekday, or one that it has raced on in the last weeks."""
    recent = {each.weekday() for each in sailed if each and 0 <= (day - each).days <= 21}
    return day.weekday() in {usual_weekday, *recent}


def settle_discards(pending: Pending) -> list[Question]:
    """State the discards that an admin gave with the upload, or else offer to, for a new series."""
    if pending.draft.is_unattended:
        return []
    results = pending.results
    touched = {
        results.races[key].course_id for key in pending.findings.written if key in results.races
    }
    unknown = [
        (results.by_id[course_id], series)
        for course_id in sorted(touched)
        for series in _uploaded_series(pending, results.by_id[course_id])
    ]
    if (steps := pending.answers.discards) is not None:
        rules = SeriesRules(discards_from=steps)
        changed = ((c, s) for c, s in unknown if s.chosen.discards_from != steps)
        pending.state(*(SeriesSetting(c.reference(s), rules=rules) for c, s in changed))
        return []
    names = [
        series.name or course.name
        for course, series in unknown
        if _is_new(pending, course, series) and not _has_discards(series)
    ]
    choices = [Choice("0", Text("choice.no_discards"))]
    choices += [
        Choice(each, Text("choice.discards", races=each.split(","))) for each in USUAL_DISCARDS
    ]
    text = Text("ask.discards", names=list(dict.fromkeys(names)))
    return [Question("discards", text, choices, blocking=False, free_text=True)] if names else []


def _uploaded_series(pending: Pending, course: CourseResults) -> list[Series]:
    """Those of the course's latest season that the upload has races of."""
    season = course.all_races[-1].season
    uploaded = [
        listing
        for race_id, listings in pending.findings.listings.items()
        if race_id in course.sources and course.sources[race_id].race.season == season
        for listing in listings
    ]
    ids = dict.fromkeys(course.series_of.get(listing.publication_id) for listing in uploaded)
    return [course.series[key] if key else course.own_series(season) for key in ids]


def _is_new(pending: Pending, course: CourseResults, series: Series) -> bool:
    before = pending.before.by_id.get(course.id)
    if before and series.is_own:
        return all(sheet.season != series.season for sheet in before.all_races)
    return not before or series.id not in before.series


def _has_discards(series: Series) -> bool:
    stated = (series.chosen.discards_from, series.listed.discards_from)
    return bool(series.discards or series.table) or stated != (None, None)
