"""Under a post: what did not fit in it, and the ways on to the next race."""

import datetime as dt
from collections.abc import Iterable

from bot.chat.buttons import my_boat
from bot.chat.buttons.lasting import LastingButton
from bot.chat.buttons.picks import PicksButton
from bot.chat.buttons.site import Buttons, post_extras
from bot.chat.buttons.standings import StandingsButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.present.common import shortened
from bot.present.fleet import fleet_card
from bot.present.post import next_race_lines
from bot.present.race import race_card
from bot.present.voice import Voice
from bot.service.context import Context
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import Moment
from bot.service.members import intentions
from bot.service.members.fleet import fleets
from bot.service.members.my_boat import Posted
from bot.service.members.race import race_view
from bot.service.posting.report import Report, favourites_of
from bot.service.programme.race_days import races_between
from bot.service.series.choosing import Asked
from bot.text import UserError

COURSE = r"(?P<course>[0-9a-f]{12})"
DAY = r"\d{4}-\d\d-\d\d"
MAX_RACES = 6
SECOND_ROW = 1
MAX_TABLES = 3  # with two other buttons, they fill a row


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
        siblings = context.results.siblings_of(course)
        each_gets = max(1, MAX_RACES // len(siblings))
        races = [
            race
            for each in siblings
            for race in races_between(each, first_day, last_day)[-each_gets:]
        ]
        if not races:
            raise UserError("button.gone")
        views = [await request.compute(race_view, context, race) for race in races]
        return [race_card(request.say, view) for view in views]


class IntentionButton(LastingButton, template=rf"sailing:{COURSE}:(?P<answer>yes|no)"):
    """Notes a member's word. Posts from before 0.4 have it, where later ones have **My boat**."""

    async def press(self, request: Request) -> Reply:
        sailing = self.parts["answer"] == "yes"
        context = request.context
        boat = await intentions.declare(context, request.user_id, self.parts["course"], sailing)
        key = "sailing.noted" if sailing else "sailing.noted_ashore"
        card = note(request.say(key, boat=boat.name, course=boat.course.name))
        when = request.when(boat.course.name)
        lineups = await intentions.lineups(context)
        fleet, *_ = await request.compute(fleets, context, when, Asker(), lineups)
        if favourites := await request.compute(favourites_of, fleet, {}):
            card.add(*next_race_lines(request.say, fleet, favourites))
        return card


def post_buttons(say: Voice, context: Context, report: Report, digest: str) -> Buttons:
    """A row about the races that were sailed, and one with My boat, the picks and the links."""
    second_row: Buttons = []
    if report.scorings:
        posted = Posted(report.course.id, report.period.first_day, report.day)
        second_row = [
            my_boat.MyBoatButton(my_boat.my_boat_id(posted), say("mine.button")),
            *_picks(say, report),
            *post_extras(say, context, report.course, report.day),
        ]
    for button in second_row:
        button.row = SECOND_ROW
    return [*_about_the_past(say, report, digest), *second_row]


def _about_the_past(say: Voice, report: Report, digest: str) -> list[LastingButton]:
    course_id = report.course.id
    fleet_id = PostButton.id_for(course_id, report.day)
    if not report.scorings:
        return [PostButton(fleet_id, say("post.button"))]
    main = report.scorings[0]
    results_id = f"sailed:{course_id}:{report.period.first_day}:{report.day}:{digest}"
    buttons: list[LastingButton] = [ResultsButton(results_id, say("post.results_button"))]
    with_tables = [scoring for scoring in report.scorings if scoring.tables][:MAX_TABLES]
    labels = _table_labels(say, [scoring.course.name for scoring in with_tables])
    for scoring, label in zip(with_tables, labels, strict=True):
        standings = scoring.tables[0]
        moment = Moment(scoring.course, standings.forecast.season, report.day)
        buttons.append(StandingsButton.of(Asked(standings, moment, ()), label))
    label = say("post.counts_button" if main.fleet.too_early else "post.button")
    return [*buttons, PostButton(fleet_id, label)]


def _table_labels(say: Voice, courses: list[str]) -> list[str]:
    """Siblings are told apart by the words in which their names differ, as in "IRC"."""
    if len(courses) == 1:
        return [say("post.table_button")]
    words = [name.split() for name in courses]
    own = [" ".join(w for w in name if not all(w in other for other in words)) for name in words]
    tags = [shortened(tag or name) for tag, name in zip(own, courses, strict=True)]
    return [say("post.table_button_of", course=tag) for tag in tags]


def _picks(say: Voice, report: Report) -> list[LastingButton]:
    main = report.scorings[0]
    if main.favourites and main.fleet.upcoming and (series := main.fleet.upcoming.series):
        return [PicksButton(f"picks:open:{report.course.id}:{series.id}", say("picks.button"))]
    return []


BUTTONS = (PostButton, ResultsButton, IntentionButton, *my_boat.BUTTONS)
