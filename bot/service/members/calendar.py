"""When a course races next, and whether its season is over."""

import datetime as dt

from bot.service.context import Context
from bot.service.forecasts.fleet import Calendar
from bot.service.forecasts.when import Moment
from bot.service.programme.ending import LONGEST_SILENCE
from bot.service.series.catalogue import catalogue_of
from bot.service.series.standings import running_all

YEAR = dt.timedelta(weeks=52)
LEEWAY = dt.timedelta(weeks=2)  # by which a season's end may move from year to year


def calendar_at(context: Context, moment: Moment) -> Calendar:
    """As it looks on the moment's day, or else today."""
    sailed = moment.course.races[: moment.sailed]
    later = moment.course.races[moment.sailed :]
    if later and later[0].season == moment.season:
        return Calendar(earliest_day=moment.day)  # that day's schedule is no longer known
    if later and not moment.day:
        return Calendar(season_is_over=True)

    today = moment.day or context.today
    has_begun = bool(sailed) and sailed[-1].season == moment.season
    last_day = sailed[-1].sailed_by if has_begun else None
    if next_day := _scheduled(context, moment, today, last_day):
        return Calendar(next_day, earliest_day=next_day)
    if last_day:
        is_over = _seems_over(context, moment, today, last_day)
    else:
        is_over = moment.course.course.season_of(today) > moment.season
    return Calendar(season_is_over=True) if is_over else Calendar(earliest_day=today)


def _scheduled(
    context: Context, moment: Moment, today: dt.date, last_day: dt.date | None
) -> dt.date | None:
    """The first race day still to come in any of the season's series."""
    every_series = catalogue_of(context.results, moment.course).sailed_in(moment.season)
    days = (day for series in every_series for day in series.record.race_days)
    return min((day for day in days if day >= today and day != last_day), default=None)


def _seems_over(context: Context, moment: Moment, today: dt.date, last_day: dt.date) -> bool:
    """With no race scheduled: by a long silence, by last season's dates, or by the series' end."""
    silence = today - last_day
    if silence > LONGEST_SILENCE:
        return True
    last_season = [race for race in moment.course.races if race.season == moment.season - 1]
    if last_season and (ended_last_year := last_season[-1].date):
        if ended_last_year + YEAR > last_day + LEEWAY:
            return False  # another series is likely to follow
        if silence > LEEWAY:
            return True
    running = running_all(context, moment)
    return bool(running) and all(standings.ended for standings in running)
