"""Under the weekly post: what did not fit in it, and a member's word on the next race."""

import datetime as dt
from collections.abc import Iterable

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.buttons.picks import PicksButton
from bot.chat.buttons.standings import StandingsButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.present.fleet import fleet_card
from bot.present.race import race_card
from bot.present.voice import Voice
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import Moment
from bot.service.members import intentions
from bot.service.members.fleet import fleets
from bot.service.members.race import race_view
from bot.service.posting.report import Report, races_between
from bot.service.series.choosing import Asked
from bot.text import UserError

COURSE = r"(?P<course>[0-9a-f]{12})"
DAY = r"\d{4}-\d\d-\d\d"
MAX_RACES = 6


class PostButton(LastingButton, template=rf"post:{COURSE}:(?P<day>{DAY})"):
    """Shows the fleet as it stood. Its id is also how a post is recognised in the channel."""

    @staticmethod
    def id_for(course_id: str, day: dt.date) -> str:
        return f"post:{course_id}:{day}"

    async def press(self, request: Request) -> Reply:
        course = request.context.results.course_of_button(self.parts["course"]).name
        when = request.when(course, date=self.parts["day"])
        found = await request.compute(fleets, request.context, when, Asker(), {})
        return [await request.compute(fleet_card, request.say, fleet) for fleet in found]


class ResultsButton(
    LastingButton,
    template=rf"sailed:{COURSE}:(?P<first>{DAY}):(?P<last>{DAY}):(?P<digest>[0-9a-f]+)",
):
    """Shows the post's races in full. Its id also tells which results the post was made from."""

    @classmethod
    def digest_among(cls, ids: Iterable[str]) -> str | None:
        own = (cls(each) for each in ids if each.startswith("sailed:"))
        return next((button.parts["digest"] for button in own), None)

    async def press(self, request: Request) -> Reply:
        context = request.context
        course = context.results.course_of_button(self.parts["course"])
        first_day = dt.date.fromisoformat(self.parts["first"])
        last_day = dt.date.fromisoformat(self.parts["last"])
        races = races_between(course, first_day, last_day)[-MAX_RACES:]
        if not races:
            raise UserError("button.gone")
        views = [await request.compute(race_view, context, race) for race in races]
        return [race_card(request.say, view) for view in views]


class IntentionButton(LastingButton, template=rf"sailing:{COURSE}:(?P<answer>yes|no)"):
    async def press(self, request: Request) -> Reply:
        sailing = self.parts["answer"] == "yes"
        context = request.context
        boat = await intentions.declare(context, request.user_id, self.parts["course"], sailing)
        key = "sailing.noted" if sailing else "sailing.noted_ashore"
        return note(request.say(key, boat=boat.name, course=boat.course.name))


def post_buttons(say: Voice, report: Report, digest: str) -> list[LastingButton]:
    course = report.course.id
    buttons: list[LastingButton] = []
    if report.races:
        results_id = f"sailed:{course}:{report.first_day}:{report.day}:{digest}"
        buttons.append(ResultsButton(results_id, say("post.results_button")))
    if report.series:
        standings = report.series[0].standings
        moment = Moment(report.course, standings.forecast.season, report.day)
        buttons.append(StandingsButton.of(Asked(standings, moment, ()), say("post.table_button")))
    too_early = report.fleet and report.fleet.forecast.too_early
    label = say("post.counts_button" if too_early else "post.button")
    buttons.append(PostButton(PostButton.id_for(course, report.day), label))
    if report.looks_ahead:
        sailing = IntentionButton(f"sailing:{course}:yes", say("sailing.yes"))
        sailing.item.style = discord.ButtonStyle.success
        ashore = IntentionButton(f"sailing:{course}:no", say("sailing.no"))
        sailing.row = 1
        ashore.row = 1
        buttons += [sailing, ashore]
    if report.favourites:
        picks = PicksButton(f"picks:open:{course}", say("picks.button"))
        picks.row = 1
        buttons.append(picks)
    return buttons


BUTTONS = (PostButton, ResultsButton, IntentionButton)
