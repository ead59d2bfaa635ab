"""`demo`: the main job, on a simulated club."""

import datetime as dt
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import open_service
from bot.cli.terminal import run_async
from bot.present.odds import odds_card
from bot.present.post import post_card
from bot.present.standings import table_page
from bot.service.context import Context
from bot.service.demo_club import COURSES, LAST_DAY, load_demo
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.odds import odds
from bot.service.forecasts.when import When
from bot.service.posting.report import as_if_posted_weekly
from bot.service.series.choosing import to_show

app = typer.Typer()


@app.command()
@run_async
async def demo(
    chart: Annotated[
        Path | None, typer.Option(metavar="PNG", help="By default a temporary file.")
    ] = None,
    site: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also write its web pages here.")
    ] = None,
) -> None:
    """Run the main job on a simulated club. Needs no token, and leaves your database alone."""
    say = terminal.voice()
    chart = chart or Path(tempfile.mkdtemp(prefix="fleetodds-")) / "weekly-post.png"
    context = await _simulated_club()

    matchup = odds(context, "Casper Christian", None, When(), Asker())
    print(say("demo.odds"), end="\n\n")
    terminal.show([odds_card(say, matchup)])

    course = next(iter(COURSES))
    (series,) = to_show(context, When(course), None)
    print("", say("demo.standings"), sep="\n", end="\n\n")
    terminal.show([table_page(say, series).card])

    report = as_if_posted_weekly(context, context.results.course(course), LAST_DAY)
    print("", say("demo.post"), sep="\n", end="\n\n")
    terminal.show([post_card(say, report)], chart)
    print("", say("demo.chart", path=str(chart)), sep="\n")
    if site:
        from bot.cli.site import write_site  # slow to import, and only this option needs it

        write_site(context, site)


async def _simulated_club() -> Context:
    with tempfile.TemporaryDirectory() as folder:
        async with open_service(Path(folder) / "demo.db") as service:
            context = await load_demo(service)
    that_night = dt.datetime.combine(LAST_DAY, context.settings.time, context.settings.zone)
    settings = context.settings.model_copy(update={"club_name": "Simulated Sailing Club"})
    club = replace(context.club, settings=settings)
    return replace(context, club=club, now=that_night.astimezone(dt.UTC))
