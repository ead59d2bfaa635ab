"""What following knows of dates that a file cannot: this year, and when each race appeared."""

import datetime as dt
from collections import Counter
from dataclasses import replace

from bot.languages import DateOrder
from bot.names import name_key
from bot.readers.dates import possible_orders, readings
from bot.readers.source import Season, SourceRace, SourceSeries
from bot.service.context import Context
from bot.service.following.reading import Read, racing_digest
from bot.service.programme.race_days import is_race_day
from bot.service.results.seasons import LONGEST_BREAK
from storage.follows import CheckProgress, Follow, Sighting

JUST_SAILED = dt.timedelta(days=7)
WRONG_CLOCK = dt.timedelta(days=200)  # between the page's date and ours
LATE_MONTHS = 2  # in which a page may still be published with last year's results
FIRST_RESULTS = dt.time(11)  # on a race day
ONE_DAY = dt.timedelta(days=1)


def settle_reading(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    """Settle the order of dates and the year where they are clear, for this read and the next."""
    # An admin has dated the race that said "TBC". The next that says so is another day's.
    no_dates = follow.settled.no_dates - context.results.habits.dates.keys()
    for race in read.races:
        if name_key(race.date) in no_dates:
            race.date = ""
    follow.settled.date_order = follow.settled.date_order or _date_order(context, read)
    if read.races:
        _settle_year(context, follow, read, progress)


def _date_order(context: Context, read: Read) -> DateOrder | None:
    """The only order that fits, or the only one by which the last race has just been sailed."""
    dates = [found for race in read.races if (found := readings(race.date))]
    if all("dmy" in found and found["dmy"] == found.get("mdy") for found in dates):
        return None  # they would read the same either way, and so say nothing of later ones
    orders = possible_orders(race.date for race in read.races)
    today = context.today

    def just_sailed(order: DateOrder) -> bool:
        days = (found[order] for found in dates)
        last = max((day.year or today.year, day.month, day.day) for day in days)
        return (today - JUST_SAILED).timetuple()[:3] <= last <= today.timetuple()[:3]

    fitting = orders if len(orders) == 1 else list(filter(just_sailed, orders))
    return fitting[0] if len(fitting) == 1 else None


def _settle_year(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    """A page that names no year is this year's, if it evidently is."""
    settled = follow.settled
    source = read.source
    has_grown = bool(progress.read_at) and len(read.races) > progress.race_count
    as_of = source.published or (context.today if has_grown else settled.season_as_of)
    if as_of and settled.season_as_of and as_of - settled.season_as_of > LONGEST_BREAK:
        settled.season = None
        settled.year = None
    settled.season_as_of = as_of
    if not as_of and follow.started_at.month > LATE_MONTHS:
        settled.year = settled.year or follow.started_at.year
    # An old page may have been published again in a later year than it was sailed.
    is_current = as_of and as_of.year == context.today.year
    is_begun_now = has_grown and not progress.race_count
    if as_of and is_current and (as_of.month > LATE_MONTHS or is_begun_now):
        settled.year = settled.year or as_of.year
    if settled.year and not source.heading_season:
        read.source = replace(source, heading_season=Season(settled.year))


def days_written(context: Context, follow: Follow, texts: list[str]) -> list[dt.date]:
    """Those that can be read without asking."""
    days = set()
    for text in texts:
        day = readings(text).get(follow.settled.date_order or "dmy")
        if day and (day.year or (day.month, day.day) != (2, 29)):
            days.add(dt.date(day.year or context.today.year, day.month, day.day))
    return sorted(days)


def note_calendar(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    to_come = [text for series in read.source.series for text in series.race_days]
    progress.scheduled = days_written(context, follow, to_come)
    progress.has_calendar |= any(day > context.today for day in progress.scheduled)


def note_sightings(
    context: Context, read: Read, progress: CheckProgress, sailed: Counter[dt.date]
) -> None:
    """Give each undated race that is new on its page the race day on which it appeared.

    `sailed` is the number of races that the course has on each day.
    """
    if not read.races:  # such as during an outage, after which the old races come back
        return
    earlier = progress.sightings
    now = {racing_digest(race) for race in read.races}
    is_begun_anew = now.isdisjoint(earlier) and len(now) < len(earlier)
    corrected = {} if is_begun_anew else {s.name: s for key, s in earlier.items() if key not in now}
    progress.sightings = {}
    for series in read.source.series:
        undated = [race for race in series.races if not race.date]
        known = [earlier.get(racing_digest(r)) or corrected.get(_name(series, r)) for r in undated]
        day = _race_day(context, read, progress, known.count(None), sailed)
        fresh = Sighting(name="", day=day, seen_at=context.now if progress.read_at else None)
        for race, sighting in zip(undated, known, strict=True):
            named = (sighting or fresh).model_copy(update={"name": _name(series, race)})
            progress.sightings[racing_digest(race)] = named


def _name(series: SourceSeries, race: SourceRace) -> str:
    return f"{series.fleet} {series.title} {race.label}"


def date_by_sightings(read: Read, progress: CheckProgress) -> None:
    for race in read.races:
        if sighting := progress.sightings.get(racing_digest(race)):
            race.appeared = sighting.day


def _race_day(
    context: Context, read: Read, progress: CheckProgress, count: int, sailed: Counter[dt.date]
) -> dt.date | None:
    """The day of `count` races that have appeared since the last read, if only one fits."""
    if not progress.read_at:
        return None
    zone = context.settings.zone
    after = progress.read_at.astimezone(zone)
    by = context.local_now
    published = read.source.published
    if not after < by < after + LONGEST_BREAK:
        return None
    if published and abs(by.date() - published) > WRONG_CLOCK:
        return None
    days = [
        day
        for day in _days_from(after.date() - ONE_DAY, by.date())
        if is_race_day(day, sailed, context.settings.weekday)
        if dt.datetime.combine(day, FIRST_RESULTS, zone) < by and after < context.noon_after(day)
        if day >= after.date() or not sailed[day]
    ]
    if published and after.date() <= published <= by.date():
        days = [day for day in days if published - ONE_DAY <= day <= published]
    if len(days) != 1 or _may_be_catching_up(days[0], count, sailed):
        return None
    return days[0]


def _days_from(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + ONE_DAY * number for number in range((last - first).days + 1)]


def _may_be_catching_up(day: dt.date, count: int, sailed: Counter[dt.date]) -> bool:
    """Whether there are more races than a day has ever had, after a week that brought none."""
    earlier = [other for other in sailed if other < day]
    if not earlier:
        return False
    return JUST_SAILED < day - max(earlier) < LONGEST_BREAK and count > max(sailed.values())
