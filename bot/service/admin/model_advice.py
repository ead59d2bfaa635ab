"""Offering a club, once, to remember last season, so that its new one has odds from the start."""

from bot.service.context import Context
from bot.service.forecasts.forecast import forecast_after
from bot.service.results.club import CourseResults
from model import forecaster_for
from storage import clubs, posts
from storage.posts import Post


def is_worth_offering(context: Context) -> bool:
    """Return whether a course has begun a season with no odds, where `form` would give it some."""
    has_chosen = "model" in context.settings.model_fields_set
    if has_chosen or context.settings.told_of_form:
        return False
    return any(_would_gain_odds(context, course) for course in context.results.courses.values())


def _would_gain_odds(context: Context, course: CourseResults) -> bool:
    season = course.course.season_of(context.today)
    afresh, remembering = (
        forecast_after(course, len(course.races), season, forecaster)
        for forecaster in (context.settings.forecaster, forecaster_for("form"))
    )
    return bool(afresh.races) and afresh.too_early and not remembering.too_early


async def take_offer(context: Context) -> bool:
    """Return True if the caller is to make the offer. Nobody else will then be told to."""
    return await context.compute(is_worth_offering, context) and await _set_told(context, True)


async def put_offer_back(context: Context) -> None:
    """Let an offer that could not be delivered be made again."""
    await _set_told(context, False)


async def _set_told(context: Context, told: bool) -> bool:
    """Return whether this changed anything."""
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        await clubs.save_settings(sql, club.id, club.settings.with_values({"told_of_form": told}))
    return club.settings.told_of_form != told


async def remember_earlier_seasons(context: Context) -> None:
    """Switch to `form`. If this season's last post went out with no odds, it now gets them."""
    lacking_odds = await context.compute(
        lambda: {c.id for c in context.results.courses.values() if _would_gain_odds(context, c)}
    )
    async with context.database.write() as sql:
        club = await clubs.find_or_create(sql, context.club.server_id)
        await clubs.save_settings(sql, club.id, club.settings.with_values({"model": "form"}))
        made = await posts.of_club(sql, club.id)
        for course_id in lacking_odds:
            of_course = (post for post in made if post.course_id == course_id)
            latest = max(of_course, key=lambda post: post.day, default=None)
            if latest and _is_of_this_season(context, course_id, latest):
                latest.history_digest = ""  # fits no results, so the next round rewrites the post
                await posts.put(sql, club.id, latest)


def _is_of_this_season(context: Context, course_id: str, post: Post) -> bool:
    season_of = context.results.by_id[course_id].course.season_of
    return season_of(post.day) == season_of(context.today)
