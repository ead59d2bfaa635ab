"""A series' table as a message, with buttons for scores, more boats and other series."""

from typing import Literal, Self

from bot.chat.buttons.lasting import LastingButton
from bot.chat.buttons.site import link_to
from bot.chat.messages import Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.common import shortened
from bot.present.standings import scores_page, table_page
from bot.present.title_race import title_race_card, title_race_chart
from bot.present.voice import Voice
from bot.service.forecasts.when import Moment
from bot.service.members import intentions
from bot.service.posting.finale_report import FinaleReport
from bot.service.series import choosing
from bot.service.series.choosing import Asked
from bot.service.series.title_race import scores_in_a_draw
from bot.service.site.addresses import series_page

View = Literal["table", "scores", "chart"]
MAX_OTHER_SERIES = 4  # the rest are asked for by name
MAX_FINAL_TABLES = 10
MAX_SCORES_WITH_CHART = 1000  # boats times races. A larger series' chart would hold up its table
SERIES = r"[0-9a-f]{12}:[0-9a-f]{12}:\d{4}:(?:\d{4}-\d\d-\d\d)?"


class StandingsButton(
    LastingButton,
    template=rf"standings:(?P<view>table|scores|chart):(?P<first>\d{{1,4}}):(?P<series>{SERIES})",
):
    """Shows a page of a series' table or of its scores, or its chart."""

    @classmethod
    def of(cls, asked: Asked, label: str, view: View = "table", first: int = 0) -> Self:
        return cls(f"standings:{view}:{first}:{choosing.reference(asked)}", label)

    async def press(self, request: Request) -> Reply:
        context = request.context
        said = await intentions.lineups(context)
        asked = await request.compute(choosing.referred_to, context, self.parts["series"], said)
        first = int(self.parts["first"])
        if self.parts["view"] == "scores":
            return await scores_message(request, asked, first)
        if self.parts["view"] == "chart":
            return await request.compute(title_race_card, request.say, asked.standings)
        return await table_message(request, asked, first)


async def table_message(request: Request, asked: Asked, first: int = 0) -> Message:
    say = request.say.plain
    asker = await request.asker()
    own = [boat.name for boat in asker.boats if boat.course.id == asked.series.course.id]
    page = await request.compute(table_page, request.say, asked, first, own)
    buttons = [StandingsButton.of(asked, say("standings.scores_button"), "scores", first)]
    if not first and asked.standings.has_chances:
        if scores_in_a_draw(asked.standings) > MAX_SCORES_WITH_CHART:
            buttons.append(StandingsButton.of(asked, say("standings.chart_button"), "chart"))
        else:
            page.card.chart = await request.compute(title_race_chart, say, asked.standings)
    if page.next_line:
        buttons.append(StandingsButton.of(asked, say("standings.next"), "table", page.next_line))
    if not first:
        for other in asked.others[:MAX_OTHER_SERIES]:
            label = shortened(other.name)
            buttons.append(StandingsButton.of(asked._replace(standings=other), label))
    address = series_page(asked.series, asked.moment.season)
    link = link_to(say, request.context, asked.series.course.id, address)
    return Message(page.card, [*buttons, *link])


async def scores_message(request: Request, asked: Asked, first: int) -> Message:
    page = await request.compute(scores_page, request.say, asked, first)
    if not page.next_line:
        return Message(page.card)
    label = request.say.plain("standings.next")
    return Message(page.card, [StandingsButton.of(asked, label, "scores", page.next_line)])


def finale_buttons(say: Voice, report: FinaleReport) -> list[StandingsButton]:
    """Return a button for each of a finale's tables, named for its course if there are several."""
    buttons = []
    for standings, _ in report.tables[:MAX_FINAL_TABLES]:
        series = standings.series
        moment = Moment(series.course, series.season, None)
        has_sibling = any(t.standings.series.course is not series.course for t in report.tables)
        name = series.course.name if has_sibling else series.name
        label = shortened(name) if report.tables[1:] else say("finale.button")
        buttons.append(StandingsButton.of(Asked(standings, moment, ()), label))
    return buttons
