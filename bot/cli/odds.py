"""Head-to-head odds."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import read_club
from bot.cli.options import AsOf, Course, Json, Model, Season, Server, when
from bot.cli.terminal import run_async
from bot.present.json_shapes import odds_json
from bot.present.odds import odds_card, trend_card
from bot.service.context import Context
from bot.service.forecasts import odds as matchups
from bot.service.forecasts.finder import Asker

app = typer.Typer()


@app.command()
@run_async
async def odds(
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
    say = terminal.voice()
    context = await read_club(server, model)
    first, second = _boat_and_opponent(context, names)
    found = matchups.odds(context, first, second, when(course, season, date), Asker())
    if json:
        terminal.show_json(odds_json(found))
    else:
        terminal.show([odds_card(say, found)])
    if chart:
        references = [matchups.reference(pair) for pair in found.pairs if pair.chance]
        cards = [trend_card(say, *matchups.trend(context, each)) for each in references]
        terminal.save_charts(cards, chart)


def _boat_and_opponent(context: Context, names: list[str]) -> tuple[str, str | None]:
    """The arguments as one name or two. Two may be the first name and surname of one boat."""
    boats = context.results.every_boat
    whole = " ".join(names)
    if len(names) == 2 and (all(map(boats.known_as, names)) or not boats.match(whole)):
        return names[0], names[1]
    return whole, None
