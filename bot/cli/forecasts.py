"""The fleet's odds, and one boat's season."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import read_club_with_lineups
from bot.cli.options import AsOf, ChartFile, Course, Json, Model, Season, Server, when
from bot.cli.terminal import run_async
from bot.present.boat import profile_card
from bot.present.card import Card
from bot.present.finale import finale_card
from bot.present.fleet import fleet_card
from bot.present.json_shapes import fleet_json
from bot.present.picture import picture_card
from bot.present.post import post_card
from bot.service.context import Context
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.fleet import FleetView, Lineups
from bot.service.forecasts.forecast import Forecast
from bot.service.forecasts.when import Moment
from bot.service.members.fleet import fleet_of, fleets
from bot.service.members.profile import profiles
from bot.service.posting.finale_report import FinaleReport, final_table, has_champion
from bot.service.posting.report import as_if_posted_weekly

app = typer.Typer()


@app.command()
@run_async
async def fleet(
    course: Course = None,
    season: Season = None,
    date: AsOf = None,
    model: Model = None,
    boat: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A starter. Give it for each.")
    ] = None,
    weekly: Annotated[bool, typer.Option("--weekly", help="Show it as the weekly post.")] = False,
    chart: ChartFile = None,
    picture: Annotated[
        Path | None, typer.Option(metavar="PNG", help="Save the post as one picture here.")
    ] = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """Each boat's chance of winning the next race."""
    context, lineups = await read_club_with_lineups(server, model)
    asked = when(course, season, date)
    if boat:
        found = [fleet_of(context, boat, asked, Asker())]
    else:
        found = fleets(context, asked, Asker(), lineups)
    cards = [card for each in found for card in _cards(context, each, lineups, weekly and not boat)]
    cards = list({card.as_text(): card for card in cards}.values())  # siblings share a post
    if json:
        terminal.show_json(fleet_json(found))
    else:
        terminal.show(cards)
    saved = terminal.save_charts(cards, chart)
    if picture:
        for_members = terminal.voice(default=context.settings.language)
        moments = [_as_posted(each.forecast) for each in found]
        pictures = [picture_card(for_members, context, each, lineups) for each in moments]
        saved |= terminal.save_charts(pictures, picture)
    for path, card in saved.items():
        line = terminal.voice()("share.saved", path=str(path), title=card.title)
        print(line, file=sys.stderr if json else sys.stdout)


def _as_posted(forecast: Forecast) -> Moment:
    """On the evening of its last race, if that has a date."""
    return Moment(
        forecast.results, forecast.season, forecast.races[-1].date if forecast.races else None
    )


def _cards(context: Context, fleet: FleetView, lineups: Lineups, weekly: bool) -> list[Card]:
    """Return the fleet's odds or, if `weekly`, its post and the finale of a series that it ends."""
    say = terminal.voice()
    forecast = fleet.forecast
    if not weekly or not forecast.last_day:
        return [fleet_card(say, fleet)]
    report = as_if_posted_weekly(context, forecast.results, forecast.last_day, lineups)
    tables = (table for scoring in report.scorings for table in scoring.tables)
    ended = [final_table(context, t) for t in tables if has_champion(t) and not t.series.whole]
    return [post_card(say, report), *([finale_card(say, FinaleReport(ended))] if ended else [])]


@app.command()
@run_async
async def boat(
    name: Annotated[list[str], typer.Argument(metavar="NAME")],
    course: Course = None,
    season: Season = None,
    date: AsOf = None,
    model: Model = None,
    chart: ChartFile = None,
    server: Server = None,
) -> None:
    """One boat's season."""
    context, lineups = await read_club_with_lineups(server, model)
    found = profiles(context, " ".join(name), when(course, season, date), Asker(), lineups)
    terminal.show([profile_card(terminal.voice(), each) for each in found], chart)
