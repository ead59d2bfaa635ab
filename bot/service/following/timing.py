"""When to look at a followed link, and when to stop."""

import datetime as dt

from bot.service.context import Context
from bot.service.following import watching
from bot.service.following.dating import ONE_DAY
from bot.service.programme.race_days import is_race_day
from storage.follows import Follow

# The gap and the hours are those of a club's own checker of Manage2Sail, which states no limit.
MIN_GAP = dt.timedelta(minutes=25)
MAX_DOUBLINGS = 5  # of the gap after failures: about 13 hours
RACE_EVENING_HOURS = range(19, 23)
DAILY_HOUR = 9  # the morning's check finds results that were published overnight
# A link is given up after so many days with no new race.
QUIET_DAYS = 60
QUIET_DAYS_WHILE_COURSE_RACES = 180  # Saturdays may rest for the summer while Tuesdays go on
QUIET_DAYS_BEFORE_FIRST_RACE = 365  # a club may give its link in March, and first race in May


def check_is_due(context: Context, follow: Follow) -> bool:
    """Return whether it is time to fetch the link again.

    It is fetched each morning, through race evenings, and at noon after a race day that lacks
    results. It is also fetched again after a change or a failure. Checks are at least 25 minutes
    apart, and that gap doubles with each failure.
    """
    last = follow.last_check_at
    if not last:
        return True
    # abs: a clock that was set back must not stop the checks until it has caught up.
    if abs(context.now - last) < MIN_GAP * 2 ** min(follow.failures, MAX_DOUBLINGS):
        return False
    retrying = any(0 < feed.failures < watching.FAILURES_BEFORE_TELLING for feed in follow.feeds)
    if follow.look_again or follow.failures or retrying or is_new_day(context, last):
        return True
    if context.local_now.hour in RACE_EVENING_HOURS and _is_race_day(context, follow):
        return True
    # A last look, before an admin is told that results are late.
    yesterday = context.today - ONE_DAY
    return last < context.noon_after(yesterday) <= context.now and watching.awaits(
        context, follow, yesterday
    )


def is_new_day(context: Context, last: dt.datetime) -> bool:
    """Return whether 09:00, club time, has come since `last`, so that the daily check is due."""
    early = dt.timedelta(hours=DAILY_HOUR)
    then = last.astimezone(context.settings.zone)
    return (context.local_now - early).date() != (then - early).date()


def _is_race_day(context: Context, follow: Follow) -> bool:
    """Return whether the link may get a race today, by the site's calendar or the usual weekdays.

    The weekdays no longer count once the link has long had no new race.
    """
    parts = watching.parts_of(context, follow)
    days = {day for part in parts for day in part.race_days}
    scheduled = any(context.today in part.progress.scheduled for part in parts)
    resting = follow.raced and follow.quiet_days >= QUIET_DAYS
    return scheduled or (not resting and is_race_day(context.today, days, context.settings.weekday))


def has_gone_quiet(context: Context, follow: Follow) -> bool:
    """Return whether the link has had no new race for so long that it should be given up.

    It never is while the site lists a race to come. Only days on which the link was read are
    counted, so that a jump of the clock cannot end it.
    """
    scheduled = (day for progress in follow.progress.values() for day in progress.scheduled)
    if any(day >= context.today for day in scheduled):
        return False
    if not follow.raced:
        return follow.quiet_days >= QUIET_DAYS_BEFORE_FIRST_RACE
    if follow.quiet_days < QUIET_DAYS:
        return False
    days = (day for part in watching.parts_of(context, follow) for day in part.course_days)
    racing = (context.today - max(days, default=dt.date.min)).days < QUIET_DAYS
    return not racing or follow.quiet_days >= QUIET_DAYS_WHILE_COURSE_RACES
