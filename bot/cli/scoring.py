"""How good the forecasts have been: accuracy, evaluate and tune."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.opening import read_club
from bot.cli.options import ChartFile, Course, Json, Model, Season, Server
from bot.cli.terminal import run_async
from bot.present.accuracy import accuracy_card, evaluation_card, tuning_card
from bot.present.score_shapes import evaluation_json, tuning_json
from bot.present.title_accuracy import title_json, title_lines
from bot.service.admin.export import as_csv
from bot.service.admin.settings import checked_prior_sd
from bot.service.forecasts import accuracy as scoring
from bot.service.series.accuracy import title_accuracy

app = typer.Typer()


@app.command()
@run_async
async def accuracy(
    season: Season = None, model: Model = None, chart: ChartFile = None, server: Server = None
) -> None:
    """How both models have scored, in a sailor's words."""
    context = await read_club(server, model)
    own, other = scoring.both_models(context, season)
    titles = title_accuracy(context, own.seasons)
    terminal.show([accuracy_card(terminal.voice(), own, other, titles)], chart)


def _save_scores(result: scoring.Evaluation, path: Path) -> None:
    scores = scoring.race_scores(result)
    path.write_text(as_csv((list(race.values()) for race in scores), list(scores[0])), "utf-8")


@app.command()
@run_async
async def evaluate(
    season: Annotated[
        list[int] | None, typer.Option(help="Repeat for several; by default the latest.")
    ] = None,
    course: Course = None,
    model: Model = None,
    prior_sd: Annotated[
        float | None, typer.Option(help="Instead of the club's; for the season model.")
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save each race's scores here.")
    ] = None,
    chart: ChartFile = None,
    json: Json = False,
    server: Server = None,
) -> None:
    """Walk-forward scores, beside the head-to-head baseline."""
    if prior_sd is not None:
        checked_prior_sd(prior_sd)
    context = await read_club(server, model, prior_sd)
    result = scoring.evaluate(context, season or [], course, context.settings.forecaster)
    titles = title_accuracy(context, result.seasons, course)
    card = evaluation_card(terminal.voice(), result)
    if titles:
        card.add(*title_lines(terminal.voice(), titles))
    if csv:
        _save_scores(result, csv)
    if json:
        terminal.show_json(evaluation_json(result) | {"titles": title_json(titles)})
    else:
        terminal.show([card])
    terminal.save_charts([card], chart)


@app.command()
@run_async
async def tune(
    season: Annotated[int, typer.Option(help="The season to tune on.")],
    json: Json = False,
    server: Server = None,
) -> None:
    """Compare prior SDs for the season model. Changes nothing."""
    tuning = scoring.tune(await read_club(server), season)
    if json:
        terminal.show_json(tuning_json(tuning))
    else:
        terminal.show([tuning_card(terminal.voice(), tuning)])
