"""Under the weekly post: the whole fleet's odds."""

import datetime as dt

from bot.chat.buttons.lasting import LastingButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.fleet import fleet_card
from bot.service.forecasts.fleet import fleet_views
from bot.service.forecasts.when import forecasts


class PostButton(LastingButton, template=r"post:(?P<course>[0-9a-f]{12}):(?P<day>\d{4}-\d\d-\d\d)"):
    """Shows the fleet as it stood. Its id is also how a post is recognised in the channel."""

    @staticmethod
    def id_for(course_id: str, day: dt.date) -> str:
        return f"post:{course_id}:{day}"

    async def press(self, request: Request) -> Reply:
        course = request.context.results.course_of_button(self.parts["course"]).name
        when = request.when(course, date=self.parts["day"])
        found = await request.compute(forecasts, request.context, when)
        fleets = await request.compute(fleet_views, found)
        return [fleet_card(request.say, fleet) for fleet in fleets]
