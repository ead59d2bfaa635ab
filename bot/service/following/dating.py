"""Working out the dates that a followed page leaves out, from today's date and earlier reads.

An upload would ask an admin. A followed link is read as the races are sailed, so it can often tell
the year, whether `06/05` is in May, and the day of an undated race.
"""

import datetime as dt
from collections import Counter
from dataclasses import replace

from bot.languages import DateOrder
from bot.names import name_key
from bot.readers.dates import possible_orders, readings
from bot.readers.source import Season, SourceRace, SourceSeries
from bot.service.context import Context
from bot.service.following.reading import Read, racing_digest
from bot.service.importing.days.date_order import JUST_SAILED, orders_used
from bot.service.programme.race_days import is_race_day
from bot.service.results.seasons import LONGEST_BREAK
from storage.follows import CheckProgress, Follow, Sighting

WRONG_CLOCK = dt.timedelta(days=200)  # if the page's date is so far from ours, one of them is wrong
LATE_MONTHS = 2  # in January and February, a page may still be published with last year's results
FIRST_RESULTS = dt.time(11)  # a race that appears earlier than this was not sailed that day
ONE_DAY = dt.timedelta(days=1)


def settle_reading(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    """Decide the page's order of day and month, and its year, where those are clear without asking.

    They are kept in `follow.settled` for later reads, and the year is given to `read`. A text such
    as "TBC" that an admin has said is no date is blanked.
    """
    # An admin has dated the race that said "TBC". The next race that says so is another day's.
    no_dates = follow.settled.no_dates - context.results.habits.dates.keys()
    for race in read.races:
        if name_key(race.date) in no_dates:
            race.date = ""
    follow.settled.date_order = follow.settled.date_order or _date_order(context, read)
    if read.races:
        _settle_year(context, follow, read, progress)


def _date_order(context: Context, read: Read) -> DateOrder | None:
    """Return whether the page writes the day or the month first, or None if that is not clear.

    It is the only order in which all its dates exist, or else the one that the club's files have
    always had, or else the only one in which its last race was sailed in the past week: read on
    6 May, `06/05/2026` has the day first.
    """
    dates = [found for race in read.races if (found := readings(race.date))]
    if all("dmy" in found and found["dmy"] == found.get("mdy") for found in dates):
        return None  # they would read the same either way, and so say nothing of later ones
    orders = possible_orders(race.date for race in read.races)
    today = context.today

    def sailed_since(order: DateOrder, earliest: dt.date) -> bool:
        """Return whether, read in this order, the page's last date lies between then and today."""
        days = (found[order] for found in dates)
        last = max((day.year or today.year, day.month, day.day) for day in days)
        return earliest.timetuple()[:3] <= last <= today.timetuple()[:3]

    if len(orders) == 1:
        return orders[0]
    usual = orders_used(context.results)
    if len(usual) == 1 and usual[0] in orders and sailed_since(usual[0], dt.date.min):
        return usual[0]
    fitting = [order for order in orders if sailed_since(order, today - JUST_SAILED)]
    return fitting[0] if len(fitting) == 1 else None


def _settle_year(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    """Give the read a year if its heading has none and the races are evidently this year's.

    They are if the page was published, or gained a race, this year. In January and February they
    may still be last year's, unless its first race has only just appeared. A page that gives no
    such sign takes the year in which the club followed it, if that was after February.
    """
    settled = follow.settled
    source = read.source
    has_grown = bool(progress.read_at) and len(read.races) > progress.race_count
    as_of = source.published or (context.today if has_grown else settled.season_as_of)
    # Clubs overwrite last year's page, so after a long break its year is worked out afresh.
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
    """Return the days that these date texts give, sorted, leaving out any that cannot be read.

    Until the link's date order is settled, the day is taken to come first. A date with no year is
    this year's. That is good enough to know when to expect results, and no race is dated by it.
    """
    days = set()
    for text in texts:
        day = readings(text).get(follow.settled.date_order or "dmy")
        if day and (day.year or (day.month, day.day) != (2, 29)):
            days.add(dt.date(day.year or context.today.year, day.month, day.day))
    return sorted(days)


def note_calendar(context: Context, follow: Follow, read: Read, progress: CheckProgress) -> None:
    """Note in `progress` the days of the races that the site lists as still to come.

    The site has a calendar only once it lists a race ahead of its day. Some scorers add each race
    on the night.
    """
    to_come = [text for series in read.source.series for text in series.race_days]
    progress.scheduled = days_written(context, follow, to_come)
    progress.has_calendar |= any(day > context.today for day in progress.scheduled)


def note_sightings(
    context: Context, read: Read, progress: CheckProgress, sailed: Counter[dt.date]
) -> None:
    """Note in `progress` when each undated race first appeared, and so on which day it was sailed.

    A race is recognised by its results, since scorers renumber races, or else by its name, since
    they correct results. `sailed` is the number of races that the course has on each day.
    """
    if not read.races:  # such as during an outage, after which the old races come back
        return
    earlier = progress.sightings
    now = {racing_digest(race) for race in read.races}
    # The next series has taken over the page, so its R1 is no correction of the old R1.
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
    """Return a race's fleet, series and label as one text, which a correction leaves unchanged."""
    return f"{series.fleet} {series.title} {race.label}"


def date_by_sightings(read: Read, progress: CheckProgress) -> None:
    """Set each undated race's `appeared` to the race day that was noted when it was first seen."""
    for race in read.races:
        if sighting := progress.sightings.get(racing_digest(race)):
            race.appeared = sighting.day


def _race_day(
    context: Context, read: Read, progress: CheckProgress, count: int, sailed: Counter[dt.date]
) -> dt.date | None:
    """Return the day on which `count` undated races, new since the previous read, were sailed.

    It is the only race day whose results could have appeared between the two reads: from 11:00 that
    day until noon the next. Return None if no day fits or several do, as after the bot was down for
    two race days, and at a link's first read.
    """
    if not progress.read_at:
        return None
    zone = context.settings.zone
    previous_read = progress.read_at.astimezone(zone)
    now = context.local_now
    published = read.source.published
    if not previous_read < now < previous_read + LONGEST_BREAK:  # the clock has jumped
        return None
    if published and abs(now.date() - published) > WRONG_CLOCK:
        return None
    days = [
        day
        for day in _days_from(previous_read.date() - ONE_DAY, now.date())
        if is_race_day(day, sailed, context.settings.weekday)
        if dt.datetime.combine(day, FIRST_RESULTS, zone) < now
        if previous_read < context.noon_after(day)
        if day >= previous_read.date() or not sailed[day]  # last night, if it has no results yet
    ]
    # "Results as of" narrows it to the day on which the page was published, or the day before.
    if published and previous_read.date() <= published <= now.date():
        days = [day for day in days if published - ONE_DAY <= day <= published]
    if len(days) != 1 or _may_be_catching_up(days[0], count, sailed):
        return None
    return days[0]


def _days_from(first: dt.date, last: dt.date) -> list[dt.date]:
    """Return every day from `first` to `last`, both included."""
    return [first + ONE_DAY * number for number in range((last - first).days + 1)]


def _may_be_catching_up(day: dt.date, count: int, sailed: Counter[dt.date]) -> bool:
    """Return whether `count` new races may include an earlier week's, and so not all be `day`'s.

    That is so when over a week has brought no results, and then more races appear than the course
    has ever sailed in a day.
    """
    earlier = [other for other in sailed if other < day]
    if not earlier:
        return False
    return JUST_SAILED < day - max(earlier) < LONGEST_BREAK and count > max(sailed.values())
