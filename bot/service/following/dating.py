"""What following knows of dates that a file cannot: when each race appeared."""

import datetime as dt
from collections import Counter
from dataclasses import replace

from bot.importers.dates import possible_orders, readings
from bot.importers.source import Season, SourceRace
from bot.languages import DateOrder
from bot.names import name_key
from bot.service.context import Context
from bot.service.following.reading import Edition, Listed, name_in
from storage.follows import Follow, Progress, Sighting

JUST_SAILED = dt.timedelta(days=7)
LONGEST_BREAK = dt.timedelta(days=120)  # a page that changes after this has begun another season
WRONG_CLOCK = dt.timedelta(days=200)  # between the page's date and ours
LATE_MONTHS = 2  # in which a page may still be published with last year's results
FIRST_RESULTS = dt.time(11)  # on a race day
RECENT_DAYS = 6
ONE_DAY = dt.timedelta(days=1)


def race_weekdays(context: Context, days: set[dt.date]) -> set[int]:
    return {context.settings.weekday, *(day.weekday() for day in sorted(days)[-RECENT_DAYS:])}


def settle_reading(context: Context, follow: Follow, edition: Edition) -> None:
    """Settle the order of dates and the year where they are clear, for this read and the next."""
    follow.settled.date_order = follow.settled.date_order or _date_order(context, edition)
    _settle_year(context, follow, edition)


def _date_order(context: Context, edition: Edition) -> DateOrder | None:
    """The only order that fits, or the only one by which the last race has just been sailed."""
    dates = [found for race in edition.races if (found := readings(race.race.date))]
    if all("dmy" in found and found["dmy"] == found.get("mdy") for found in dates):
        return None  # they would read the same either way, and so say nothing of later ones
    orders = possible_orders(race.race.date for race in edition.races)
    today = context.today

    def just_sailed(order: DateOrder) -> bool:
        days = (found[order] for found in dates)
        last = max((day.year or today.year, day.month, day.day) for day in days)
        return (today - JUST_SAILED).timetuple()[:3] <= last <= today.timetuple()[:3]

    fitting = orders if len(orders) == 1 else list(filter(just_sailed, orders))
    return fitting[0] if len(fitting) == 1 else None


def _settle_year(context: Context, follow: Follow, edition: Edition) -> None:
    """For a page that names no year: this year, if the page is evidently this year's."""
    settled = follow.settled
    source = edition.source
    if not edition.races:
        return
    progress = follow.progress.get(edition.feeds[0].address, Progress())
    is_new = bool(progress.read_at) and not progress.listed.keys() >= {r.key for r in edition.races}
    as_of = source.published or (context.today if is_new else settled.season_as_of)
    if as_of and settled.season_as_of and as_of - settled.season_as_of > LONGEST_BREAK:
        settled.season = None
        settled.year = None
    settled.season_as_of = as_of
    if not as_of and follow.started_at.month > LATE_MONTHS:
        settled.year = settled.year or follow.started_at.year
    # An old page may have been published again in a later year than it was sailed.
    is_current = as_of and as_of.year == context.today.year
    if as_of and is_current and (as_of.month > LATE_MONTHS or (is_new and not progress.listed)):
        settled.year = settled.year or as_of.year
    if settled.year and not source.heading_season:
        edition.source = replace(source, heading_season=Season(settled.year))


def for_planning(
    context: Context, follow: Follow, edition: Edition, progress: Progress
) -> dict[Listed, SourceRace]:
    """An undated series stays in the season that it was saved in, whatever year the page shows."""
    races = context.records.races
    saved = {race: races.get(progress.as_taken.get(race.digest, "")) for race in edition.races}
    seasons = {id(r.series): stored.season for r, stored in reversed(saved.items()) if stored}
    # An admin has dated the race that said "TBC". The next that says so is another day's.
    no_dates = follow.settled.no_dates - context.records.habits.dates.keys()
    planned = {}
    for race, stored in saved.items():
        if stored:
            seasons[id(race.series)] = stored.season
        written = race.race
        if name_key(written.date) in no_dates:
            written = replace(written, date="")
        if not written.date and id(race.series) in seasons:
            written = replace(written, season=Season(seasons[id(race.series)]))
        planned[race] = written
    return planned


def lies_ahead(context: Context, follow: Follow, race: SourceRace) -> bool:
    """Whether its date is after today, however it is read."""
    today = context.today.timetuple()[:3]
    order = follow.settled.date_order
    days = [day for each, day in readings(race.date).items() if order in (None, each)]
    return bool(days) and all(day.year and day > today for day in days)


def days_written(context: Context, follow: Follow, texts: list[str]) -> list[dt.date]:
    """Those that can be read without asking."""
    days = set()
    for text in texts:
        day = readings(text).get(follow.settled.date_order or "dmy")
        if day and (day.year or (day.month, day.day) != (2, 29)):
            days.add(dt.date(day.year or context.today.year, day.month, day.day))
    return sorted(days)


def note_calendar(context: Context, follow: Follow, edition: Edition, progress: Progress) -> None:
    """Many scorers add each race as its day comes, which says nothing of the series' length."""
    to_come = [text for series in edition.source.series for text in series.race_days]
    progress.scheduled = days_written(context, follow, to_come)
    progress.has_calendar |= any(day > context.today for day in progress.scheduled)
    progress.has_programme |= sum(day >= context.today for day in progress.scheduled) > 1
    for series in edition.source.series:  # a grid may list its races with no days
        progress.has_programme |= (series.rules.races or 0) - len(series.races) > 1


def note_sightings(context: Context, edition: Edition, progress: Progress) -> None:
    """Note the undated races that are new. One that comes back, as after an outage, is not."""
    if not progress.read_at:
        return
    keys = {race.key for race in edition.races}
    earlier = progress.vanished | progress.listed
    previous = progress.listed or progress.vanished
    known = set(earlier.values())
    all_changed = bool(keys) and known.isdisjoint(race.digest for race in edition.races)
    begun_anew = all_changed and len(keys) < len(previous)
    retitled = keys.isdisjoint(previous) and not all_changed
    labels = {name_in(key) for key in previous}
    progress.vanished = {} if all_changed else {key: earlier[key] for key in earlier.keys() - keys}
    for key in progress.sightings.keys() - keys - progress.vanished.keys():
        del progress.sightings[key]
    sighting = Sighting(after=progress.read_at, by=context.now, published=edition.source.published)
    for race in edition.races:
        was_there = race.key in previous or (retitled and race.race.label in labels)
        if not race.race.date and race.digest not in known and (begun_anew or not was_there):
            progress.sightings[race.key] = sighting.model_copy()


def race_day(
    context: Context, sighting: Sighting, count: int, sailed: Counter[dt.date]
) -> dt.date | None:
    """The day of `count` races that appeared together, if only one race day fits.

    `sailed` is the number of races that the course has on each day.
    """
    zone = context.settings.zone
    after = sighting.after.astimezone(zone)
    by = sighting.by.astimezone(zone)
    published = sighting.published
    if not after < by < after + LONGEST_BREAK:
        return None
    if published and abs(by.date() - published) > WRONG_CLOCK:
        return None
    weekdays = race_weekdays(context, set(sailed))
    span = _days_from(after.date() - ONE_DAY, by.date())
    days = [
        day
        for day in span
        if day.weekday() in weekdays
        if dt.datetime.combine(day, FIRST_RESULTS, zone) < by and after < context.noon_after(day)
        if day >= after.date() or not sailed[day]
    ]
    if published and after.date() <= published <= by.date():
        days = [day for day in days if published - ONE_DAY <= day <= published]
    if len(days) != 1:
        return None
    return None if _may_be_catching_up(days[0], count, sailed) else days[0]


def _days_from(first: dt.date, last: dt.date) -> list[dt.date]:
    return [first + ONE_DAY * number for number in range((last - first).days + 1)]


def _may_be_catching_up(day: dt.date, count: int, sailed: Counter[dt.date]) -> bool:
    """More races than a day has ever had, after a week that brought none."""
    earlier = [other for other in sailed if other < day]
    if not earlier:
        return False
    return JUST_SAILED < day - max(earlier) < LONGEST_BREAK and count > max(sailed.values())
