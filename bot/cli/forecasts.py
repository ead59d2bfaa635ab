"""Questions: odds, fleet and boat."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.options import AsOf, ChartFile, Course, Json, Model, Season, Server
from bot.present.fleet import fleet_card, weekly_card
from bot.present.odds import odds_card, profile_card, trend_card
from bot.service.forecasts import odds as matchups
from bot.service.forecasts.forecast import Chance, Forecast, Matchup
from bot.service.forecasts.odds import Asker
from bot.service.forecasts.profile import profiles
from bot.service.forecasts.when import forecasts
from bot.service.posting.report import race_day_report

app = typer.Typer()


def _basis(forecast: Forecast) -> dict[str, object]:
    last_race = forecast.last_day and forecast.last_day.isoformat()
    return {
        "course": forecast.course,
        "season": forecast.season,
        "model": forecast.forecaster.name,
        "last_race": last_race,
    }


def _chance(chance: Chance | None) -> dict[str, object]:
    return chance._asdict() if chance else dict.fromkeys(Chance._fields)


def _matchup_json(matchup: Matchup) -> dict[str, object]:
    record = {"wins": matchup.wins, "losses": matchup.losses, "ties": matchup.ties}
    return {
        "boat": matchup.boat,
        "opponent": matchup.opponent,
        **_basis(matchup.forecast),
        **_chance(matchup.chance),
        **record,
    }


def _fleet_json(forecast: Forecast) -> list[dict[str, object]]:
    outlooks = {outlook.boat: outlook for outlook in forecast.outlooks}
    return [
        {
            **_basis(forecast),
            "boat": boat,
            "finishes": forecast.finishes[boat],
            **_chance(outlooks[boat].win if boat in outlooks else None),
            "top_three": outlooks[boat].top_three if boat in outlooks else None,
            "too_early": forecast.too_early,
        }
        for boat in dict.fromkeys([*outlooks, *forecast.qualified, *forecast.waiting])
    ]


@app.command()
def odds(
    names: Annotated[list[str], typer.Argument(metavar="NAME [NAME]", help="One boat, or two.")],
    course: Course = None,
    season: Season = None,
    date: AsOf = None,
    model: Model = None,
    chart: Annotated[
        Path | None,
        typer.Option(metavar="PNG", help="Save how the matchup moved through the season."),
    ] = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """Head to head; with one boat, all its matchups."""
    context, say, when = (
        terminal.club_under(server, model),
        terminal.voice(),
        terminal.when(course, season, date),
    )
    # Two arguments may be the first name and surname of one boat.
    book = context.book
    two = len(names) == 2 and (
        all(map(book.known_as, names)) or not book.every_name.match(" ".join(names))
    )
    found = matchups.odds(
        context, names[0] if two else " ".join(names), names[1] if two else None, when, Asker()
    )
    if json:
        terminal.show_json([_matchup_json(matchup) for matchup in found.matchups])
    else:
        terminal.show([odds_card(say, found)])
    trends = (
        matchups.trend(context, matchups.reference(m)) for m in found.pairs if chart and m.chance
    )
    terminal.save_charts([trend_card(say, *each) for each in trends], chart)


@app.command()
def fleet(
    course: Course = None,
    season: Season = None,
    date: AsOf = None,
    model: Model = None,
    weekly: Annotated[bool, typer.Option("--weekly", help="Show it as the weekly post.")] = False,
    chart: ChartFile = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """Each boat's chance of winning the next race."""
    context, say = terminal.club_under(server, model), terminal.voice()
    found = forecasts(context, terminal.when(course, season, date))
    cards = [
        weekly_card(say, race_day_report(context, each.course, each.last_day))
        if weekly and each.last_day
        else fleet_card(say, each)
        for each in found
    ]
    if json:
        terminal.show_json([row for forecast in found for row in _fleet_json(forecast)])
        terminal.save_charts(cards, chart)
    else:
        terminal.show(cards, chart)


@app.command()
def boat(
    name: Annotated[list[str], typer.Argument(metavar="NAME")],
    course: Course = None,
    season: Season = None,
    date: AsOf = None,
    model: Model = None,
    chart: ChartFile = None,
    server: Server = None,
) -> None:
    """One boat's season."""
    found = profiles(
        terminal.club_under(server, model),
        " ".join(name),
        terminal.when(course, season, date),
        Asker(),
    )
    terminal.show([profile_card(terminal.voice(), each) for each in found], chart)
