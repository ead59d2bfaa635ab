"""Asking whether an undated race was sailed today, since a race with no day gets no post."""

from collections.abc import Mapping

from bot.names import name_key
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.questions import NO_DATE, Choice, Question
from bot.service.programme.race_days import is_race_day
from bot.service.results.changes import RaceChange
from bot.service.results.club import ClubResults
from bot.text import Text


def which_day(
    after: ClubResults, findings: Findings, races: Mapping[str, RaceChange], draft: Draft
) -> Question | None:
    """Return a question if a series' last race is new and undated, and is uploaded on a race day.

    A fetch is not asked, as following has seen on which day the race appeared.
    """
    answers = draft.answers
    if draft.site or answers.date:
        return None
    new = {id(findings.as_read[key][0]): c.after for key, c in races.items() if not c.before}
    for source in draft.sources:
        for race in (series.races[-1] for series in source.series if series.races):
            sheet = new.get(id(race))
            if not sheet or sheet.date or race.date or name_key(race.label) in answers.dates:
                continue
            course = after.by_id[sheet.course.id]
            race_days = [other.date for other in course.races if other.season == sheet.season]
            days = [
                day
                for day in draft.race_days
                if course.course.season_of(day) == sheet.season and day <= (source.published or day)
                if is_race_day(day, race_days, draft.usual_weekday)
            ]
            if days:
                choices = [Choice(str(day), Text("choice.day", date=day)) for day in days]
                choices.append(Choice(NO_DATE, Text("choice.no_date")))
                text = Text("ask.undated_race", race=sheet, date=days[0])
                return Question("date-is", text, choices, race.label or "?", free_text=True)
    return None
