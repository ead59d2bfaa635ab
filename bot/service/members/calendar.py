"""When a course races next, and whether its season is over."""

import datetime as dt

from bot.service.context import Context
from bot.service.forecasts.fleet import Calendar
from bot.service.forecasts.when import Moment
from bot.service.series.catalogue import catalogue_of
from bot.service.series.standings import running_all

LONGEST_BREAK = dt.timedelta(days=70)  # a summer holiday is shorter
YEAR = dt.timedelta(weeks=52)
CALENDAR_SHIFT = dt.timedelta(weeks=2)  # by which a season's end may move from year to year


def calendar_at(context: Context, moment: Moment) -> Calendar:
    """As it looks on the moment's day, or else today."""
    races = moment.course.races
    if later := races[moment.sailed : moment.sailed + 1]:
        season_goes_on = later[0].season == moment.season
        if season_goes_on or not moment.day:
            return Calendar(season_is_over=not season_goes_on)
    sailed = [race for race in races[: moment.sailed] if race.season == moment.season]
    today = moment.day or context.today
    last_day = sailed[-1].sailed_by if sailed else None
    if next_day := _scheduled(context, moment, today, last_day):
        return Calendar(next_day)
    if not sailed:
        return Calendar()
    if not last_day:
        return Calendar(season_is_over=moment.course.course.season_of(today) > moment.season)
    is_over = today - last_day > LONGEST_BREAK or _last_series_has_ended(context, moment, last_day)
    return Calendar(season_is_over=is_over)


def _scheduled(
    context: Context, moment: Moment, today: dt.date, last_day: dt.date | None
) -> dt.date | None:
    """The first race day still to come in any of the season's series."""
    every_series = catalogue_of(context.results, moment.course).sailed_in(moment.season)
    days = (day for series in every_series for day in series.record.race_days)
    return min((day for day in days if day >= today and day != last_day), default=None)


def _last_series_has_ended(context: Context, moment: Moment, last_day: dt.date) -> bool:
    """Whether every running series has ended, and last season had no racing later in the year."""
    a_year_earlier = last_day - YEAR + CALENDAR_SHIFT
    last_season = (race for race in moment.course.races if race.season == moment.season - 1)
    if any(race.date and race.date > a_year_earlier for race in last_season):
        return False
    running = running_all(context, moment)
    return bool(running) and all(standings.ended for standings in running)
