"""Ranking sides from a file of two-sided matches."""

import datetime as dt
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.options import ChartFile, Json
from bot.cli.terminal import read_limited
from bot.importers.dates import typed_date
from bot.importers.matches import read_by_side, read_matches
from bot.languages import DateOrder
from bot.present.rank import ranking_card
from bot.service import rank as ranking
from bot.text import UserError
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
    say, matches = terminal.voice(), read_matches(read_limited(file), date_order)
    ratings = read_by_side(read_limited(start), "points", sides_of(matches)) if start else {}
    result = ranking.rank(
        matches,
        "plain" if plain else "exchange" if exchange else "default",
        _day(date, date_order),
        ratings,
    )
    card = ranking_card(say, result)
    rows = [
        {"position": position, **side._asdict()}
        for position, side in enumerate(result.sides, start=1)
    ]
    value: dict[str, object] = {
        "method": result.method,
        "ranking": rows,
        "left_out": result.left_out,
    }
    if official:
        positions = read_by_side(read_limited(official), "position", sides_of(matches))
        errors = result.position_errors(positions)
        unlisted = [side.team for side in result.sides[:20] if side.team not in positions]
        value |= {f"rmse_{name}": error for name, error in errors.items()} | {
            "not_in_official": unlisted
        }
        card.add(
            *(
                say("rank.error", first=first, last=last, error=errors[name])
                for name, (first, last) in ranking.ERROR_RANGES.items()
                if errors[name] is not None
            )
        )
        card.add(say("rank.unlisted", sides=unlisted) if unlisted else "")
    if fixture:
        home, away, (win, draw, loss) = result.fixture(*fixture, neutral)
        chances = value["fixture"] = {
            "home": home,
            "away": away,
            "win": win,
            "draw": draw,
            "loss": loss,
        }
        card.add(say("rank.fixture", **chances))
    if since := _day(score_from, date_order):
        count, losses = ranking.compare_methods(result.matches, since, ratings)
        value["walk_forward"] = {"matches": count, "log_loss": losses}
        card.add(say("rank.scores", count=count, date=since, **losses))
    if json:
        terminal.show_json(value)
        terminal.save_charts([card], chart)
    else:
        terminal.show([card], chart)
