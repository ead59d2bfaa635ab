"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import voice
from bot.service.forecasts.when import When
from model.forecaster import ModelName

Server = Annotated[
    str | None, typer.Option(metavar="ID", help="A Discord server's id, or a name from `clubs`.")
]
Course = Annotated[str | None, typer.Option(help="The course.")]
Season = Annotated[
    int | None,
    typer.Option(min=1900, max=9999, help="The year; by default the latest with results."),
]
AsOf = Annotated[str | None, typer.Option("--date", help="As of this day's results.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON at full precision.")]
ChartFile = Annotated[Path | None, typer.Option(metavar="PNG", help="Save the chart here.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Skip the confirmation.")]
Model = Annotated[ModelName | None, typer.Option(help="Instead of the club's model.")]


def when(course: str | None, season: int | None, date: str | None = None) -> When:
    return When(course, season, date, voice().language.date_order)
