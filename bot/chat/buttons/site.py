"""The ways out of Discord: a picture to forward, and links to the club's web pages."""

import datetime as dt
from typing import Any

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.picture import picture_card
from bot.present.voice import Voice
from bot.service.admin.public_courses import is_left_out
from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast
from bot.service.forecasts.odds import Odds
from bot.service.forecasts.when import Moment
from bot.service.hosting import site_url
from bot.service.members import intentions
from bot.service.programme.race_days import races_between
from bot.service.results.club import CourseResults
from bot.service.site.addresses import boat_page, chooser_page, course_page
from bot.text import UserError

MAX_URL = 512  # in a button

Buttons = list[discord.ui.Item[Any]]


class ShareButton(
    LastingButton, template=r"share:(?P<course>[0-9a-f]{12}):(?P<day>\d{4}-\d\d-\d\d)"
):
    """Gives a post as a picture, or as one for each of its scorings."""

    async def press(self, request: Request) -> Reply:
        context = request.context
        course = context.results.course_of_button(self.parts["course"])
        day = dt.date.fromisoformat(self.parts["day"])
        raced = [
            each for each in context.results.siblings_of(course) if races_between(each, day, day)
        ]
        if not raced:
            raise UserError("button.gone")
        moments = [Moment(each, each.course.season_of(day), day) for each in raced]
        lineups = await intentions.lineups(context)
        return [
            await request.compute(picture_card, request.say, context, moment, lineups)
            for moment in moments
        ]


def link_to(say: Voice, context: Context, course_id: str, page: str) -> Buttons:
    """Return a button that opens one of a course's pages, or none if the course has no pages."""
    url = site_url(context.club)
    if not url or is_left_out(context, course_id) or len(url + page) > MAX_URL:
        return []
    return [discord.ui.Button(label=say("site.button"), url=url + page)]


def link_to_course(say: Voice, context: Context, forecast: Forecast) -> Buttons:
    page = course_page(forecast.results.id, forecast.season)
    return _link_in_season(say, context, forecast, page)


def link_to_boat(say: Voice, context: Context, forecast: Forecast, boat: str) -> Buttons:
    page = boat_page(forecast.results, forecast.season, boat)
    return _link_in_season(say, context, forecast, page)


def link_to_odds(say: Voice, context: Context, odds: Odds) -> Buttons:
    """For an answer about one boat or one pair."""
    if len(odds.boats) + len(odds.pairs) != 1:
        return []
    if odds.boats:
        return link_to_boat(say, context, odds.boats[0].forecast, odds.boats[0].boat)
    (pair,) = odds.pairs
    page = chooser_page(pair.forecast.results, pair.forecast.season, pair.boat, pair.opponent)
    return _link_in_season(say, context, pair.forecast, page)


def _link_in_season(say: Voice, context: Context, forecast: Forecast, page: str) -> Buttons:
    """A season has odds before its first race under the `form` model, but no pages."""
    return link_to(say, context, forecast.results.id, page) if forecast.races else []


def post_extras(say: Voice, context: Context, course: CourseResults, day: dt.date) -> Buttons:
    """For under a post."""
    share = ShareButton(f"share:{course.id}:{day}", say("share.button"))
    page = course_page(course.id, course.course.season_of(day))
    return [share, *link_to(say, context, course.id, page)]
