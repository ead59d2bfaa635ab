"""A club's settings, and the state of its posts and checks."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from bot.names import MAX_NAME_LENGTH, tidy
from bot.service.admin.public_courses import is_left_out
from bot.service.admin.upkeep import disk_problem
from bot.service.context import Context
from bot.service.following.courses import FollowedLink, links
from bot.service.hosting import site_url
from bot.text import UserError
from storage import clubs, notices
from storage.clubs import Settings
from storage.notices import Notice

PRIOR_SD_RANGE = (0.1, 10.0)
EACH_RACE_DAY = 7  # as a weekday


@dataclass(frozen=True)
class Status:
    """A club's settings, links and problems."""

    settings: Settings
    site_url: str  # blank unless the club has pages to link to
    left_off_site: list[str]  # the names of courses
    links: list[FollowedLink]
    notices: list[Notice]


async def status(context: Context) -> Status:
    async with context.database.read() as sql:
        current = await notices.of_club(sql, context.club.id)
    if disk := await disk_problem(context.database):
        current.insert(0, disk)
    courses = context.results.all_courses
    left_off = [name for name, course in courses.items() if is_left_out(context, course.id)]
    return Status(context.settings, site_url(context.club), left_off, await links(context), current)


def has_no_language_yet(settings: Settings) -> bool:
    """Return whether none was chosen, and members have seen no post or page in the default one."""
    is_public = settings.channel_id or settings.course_channels or settings.site
    return "language" not in settings.model_fields_set and not is_public


@cache
def timezones() -> list[str]:
    return sorted(available_timezones())


def _timezone(typed: str) -> str:
    wanted = typed.strip().casefold().replace(" ", "_")
    exact = [zone for zone in timezones() if zone.casefold() == wanted]
    found = exact or [zone for zone in timezones() if zone.casefold().endswith(f"/{wanted}")]
    if len(found) != 1:
        raise UserError("setup.bad_timezone", value=typed[:60])
    return found[0]


def _time(typed: str) -> dt.time:
    match = re.fullmatch(r"([01]?\d|2[0-3])(?:[:.]?([0-5]\d))? ?(am|pm)?", typed.strip().casefold())
    if not match or (match[3] and not 1 <= int(match[1]) <= 12):
        raise UserError("setup.bad_time", value=typed[:60])
    hour = int(match[1]) % 12 + 12 * (match[3] == "pm") if match[3] else int(match[1])
    return dt.time(hour, int(match[2] or 0))


def _club_name(typed: str) -> str:
    """Discord cannot send an empty option, so a dash stands for no name."""
    name = tidy(typed)
    if len(name) > MAX_NAME_LENGTH:
        raise UserError("site.bad_name", limit=MAX_NAME_LENGTH)
    return "" if name == "-" else name


def checked_prior_sd(value: float) -> float:
    low, high = PRIOR_SD_RANGE
    if not low <= value <= high:
        raise UserError("setup.bad_prior_sd", low=low, high=high)
    return value


async def change(context: Context, given: Mapping[str, object]) -> None:
    """Set the fields of Settings that are given, all or none. Time and zone are as typed."""
    values = dict(given)
    if values.get("weekday") == EACH_RACE_DAY:
        del values["weekday"]
        values["posts_weekly"] = False
    elif "weekday" in values:
        values["posts_weekly"] = True
    if isinstance(time := values.get("time"), str):
        values["time"] = _time(time)
    if isinstance(zone := values.get("timezone"), str):
        values["timezone"] = _timezone(zone)
    if isinstance(name := values.get("club_name"), str):
        values["club_name"] = _club_name(name)
    if isinstance(prior_sd := values.get("prior_sd"), float | int):
        checked_prior_sd(prior_sd)
        values.setdefault("tuned_on", context.results.seasons)  # any of them may have been in view
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        await clubs.save_settings(sql, club.id, club.settings.with_values(values))
        if "channel_id" in values:
            await notices.delete(sql, club.id, "channel")
