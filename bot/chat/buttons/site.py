"""The ways out of Discord: a picture to forward, and links to the club's web pages."""

import datetime as dt
from typing import Any

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.picture import picture_card
from bot.present.voice import Voice
from bot.service.context import Context
from bot.service.forecasts.when import Moment
from bot.service.hosting import site_url
from bot.service.results.club import CourseResults
from bot.service.site.addresses import course_page
from bot.text import UserError

MAX_URL = 512  # in a button


class ShareButton(
    LastingButton, template=r"share:(?P<course>[0-9a-f]{12}):(?P<day>\d{4}-\d\d-\d\d)"
):
    """Gives a post as a picture."""

    async def press(self, request: Request) -> Reply:
        context = request.context
        course = context.results.course_of_button(self.parts["course"])
        day = dt.date.fromisoformat(self.parts["day"])
        if not any(race.date == day for race in course.races):
            raise UserError("button.gone")
        moment = Moment(course, course.course.season_of(day), day)
        return await request.compute(picture_card, request.say, context, moment)


def link_to(say: Voice, context: Context, page: str) -> list[discord.ui.Item[Any]]:
    """A button that opens one of the club's pages. None if it has no site to link to."""
    url = site_url(context.club)
    if not url or len(url + page) > MAX_URL:
        return []
    return [discord.ui.Button(label=say("site.button"), url=url + page)]


def post_extras(
    say: Voice, context: Context, course: CourseResults, day: dt.date
) -> list[discord.ui.Item[Any]]:
    """For under a post."""
    share = ShareButton(f"share:{course.id}:{day}", say("share.button"))
    return [share, *link_to(say, context, course_page(course.name, course.course.season_of(day)))]
