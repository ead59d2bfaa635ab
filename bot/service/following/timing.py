"""When to look at Manage2Sail, and when to stop."""

import datetime as dt

from bot.service.context import Context
from storage.follows import Follow

MIN_GAP = dt.timedelta(minutes=25)
MAX_DOUBLINGS = 5  # of the gap after failures: about 13 hours
RACE_EVENING_HOURS = range(19, 23)
DAILY_HOUR = 9
QUIET_LIMIT = dt.timedelta(days=60)
REMINDER_AFTER = dt.timedelta(days=365 - 14)


def check_is_due(context: Context, follow: Follow) -> bool:
    last, now = follow.last_check_at, context.local_now
    if not last:
        return True
    # abs: a clock that was set back must not stop the checks until it has caught up.
    if abs(context.now - last) < MIN_GAP * 2 ** min(follow.failures, MAX_DOUBLINGS):
        return False
    weekdays = {context.settings.weekday, *(day.weekday() for day in follow.race_days[-6:])}
    race_evening = now.weekday() in weekdays and now.hour in RACE_EVENING_HOURS
    mornings = [
        (moment - dt.timedelta(hours=DAILY_HOUR)).date()
        for moment in (now, last.astimezone(now.tzinfo))
    ]
    return race_evening or mornings[0] != mornings[1] or follow.unconfirmed or follow.failures > 0


def has_gone_quiet(context: Context, follow: Follow) -> bool:
    """Only after a check past the limit, so that a bot that was down looks once more."""
    return (follow.last_check_at or context.now) - follow.last_news_at > QUIET_LIMIT


def reminder_is_due(context: Context, follow: Follow) -> bool:
    return (
        not follow.reminded
        and bool(follow.race_days)
        and context.today >= follow.race_days[0] + REMINDER_AFTER
    )
