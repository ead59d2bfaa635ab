"""Ranking sides from a file of two-sided matches."""

import datetime as dt
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.files import read_limited
from bot.cli.options import ChartFile, Json
from bot.languages import DateOrder
from bot.present.rank import ranking_card, ranking_json
from bot.readers.dates import typed_date
from bot.readers.matches import read_by_side, read_matches
from bot.service import rank as ranking
from bot.text import UserError
from bot.workers.reading import read_safely
from model.matches.scoring import sides_of

app = typer.Typer()


def _day(typed: str | None, order: DateOrder | None) -> dt.date | None:
    return typed_date(typed, dt.date.today().year, order) if typed else None


@app.command()
def rank(
    file: Path,
    plain: Annotated[
        bool, typer.Option("--plain", help="Maximum likelihood, with draws dropped.")
    ] = False,
    exchange: Annotated[
        bool, typer.Option("--exchange", help="World Rugby's points exchange.")
    ] = False,
    start: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The exchange's starting ratings: team, points."),
    ] = None,
    date: Annotated[
        str | None, typer.Option(help="Rank as of this day, from earlier matches only.")
    ] = None,
    official: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table to compare with: position, team.")
    ] = None,
    fixture: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="HOME AWAY", help="Win, draw and loss chances."),
    ] = None,
    neutral: Annotated[
        bool, typer.Option("--neutral", help="The fixture is on neutral ground.")
    ] = False,
    score_from: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Score the methods walk-forward from this day."),
    ] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read 06/05/26.")] = None,
    chart: ChartFile = None,
    json: Json = False,
) -> None:
    """Rank sides from a file of matches, with Bradley-Terry."""
    if plain and exchange:
        raise UserError("rank.one_method")
    method: ranking.Method = "default"
    if plain:
        method = "plain"
    elif exchange:
        method = "exchange"
    matches = read_safely(read_matches, read_limited(file), date_order)
    sides = sides_of(matches)
    ratings = read_safely(read_by_side, read_limited(start), "points", sides) if start else {}
    result = ranking.rank(matches, method, _day(date, date_order), ratings)
    view = ranking.RankView(result)
    if official:
        positions = read_safely(read_by_side, read_limited(official), "position", sides)
        view.agreement = result.agreement(positions)
    if fixture:
        view.fixture = result.fixture(*fixture, neutral)
    if since := _day(score_from, date_order):
        view.comparison = ranking.compare_methods(result.matches, since, ratings)
    card = ranking_card(terminal.voice(), view)
    if json:
        terminal.show_json(ranking_json(view))
    else:
        terminal.show([card])
    terminal.save_charts([card], chart)
