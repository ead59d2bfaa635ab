"""`standings`: the series table, with title chances."""

import sys
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import read_club_with_lineups
from bot.cli.options import AsOf, ChartFile, Course, Json, Model, Season, Server, when
from bot.cli.terminal import run_async
from bot.present.card import Card
from bot.present.standings import scores_page, standings_json, table_page
from bot.present.title_race import title_race_card
from bot.service.series import choosing
from bot.service.series.choosing import Asked

app = typer.Typer()


@app.command()
@run_async
async def standings(
    course: Course = None,
    series: Annotated[
        str | None, typer.Option(help="Part of its name; by default the one that is running.")
    ] = None,
    season: Season = None,
    date: AsOf = None,
    model: Model = None,
    scores: Annotated[bool, typer.Option("--scores", help="Show each race's score.")] = False,
    chart: ChartFile = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """The series table, with each boat's chance of the title."""
    say = terminal.voice()
    context, lineups = await read_club_with_lineups(server, model)
    asked = when(course, season, date)
    shown = choosing.to_show(context, asked, series, lineups=lineups)
    if json:
        terminal.show_json(standings_json(choosing.fitting(context, asked, series, lineups)))
    else:
        terminal.show([_card(each, scores, name_others=not series) for each in shown])
    if chart:
        charts = [title_race_card(say, each.standings) for each in shown]
        if not any(each.chart for each in charts):
            print(say("standings.no_chart"), file=sys.stderr)
        terminal.save_charts(charts, chart)


def _card(asked: Asked, scores: bool, name_others: bool) -> Card:
    say = terminal.voice()
    page = scores_page(say, asked) if scores else table_page(say, asked)
    if name_others and asked.others:
        page.card.add(say("standings.others", series=[each.name for each in asked.others]))
    return page.card
