"""How good the forecasts have been: accuracy, evaluate and tune."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import terminal
from bot.cli.options import ChartFile, Course, Json, Model, Season, Server
from bot.importers.cells import as_spreadsheet_text
from bot.present.accuracy import accuracy_card, evaluation_card
from bot.service.forecasts import accuracy as scoring
from model.evaluation import brier, log_loss

app = typer.Typer()


@app.command()
def accuracy(
    season: Season = None, model: Model = None, chart: ChartFile = None, server: Server = None
) -> None:
    """How both models have scored, in a sailor's words."""
    terminal.show(
        [
            accuracy_card(
                terminal.voice(), *scoring.both_models(terminal.club_under(server, model), season)
            )
        ],
        chart,
    )


def _save_scores(rows: list[dict[str, object]], path: Path) -> None:
    import pandas as pd  # slow to import, and no other command needs it

    table = pd.DataFrame(rows)
    table[["course", "race"]] = table[["course", "race"]].map(as_spreadsheet_text)
    table.to_csv(path, index=False)


@app.command()
def evaluate(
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
    context = terminal.club_under(server, model, prior_sd)
    result = scoring.evaluate(context, season or [], course, context.settings.forecaster)
    rows, card = scoring.race_scores(result), evaluation_card(terminal.voice(), result)
    if csv:
        _save_scores(rows, csv)
    if not json:
        terminal.show([card], chart)
        return
    scores: dict[str, object] = {
        "model": result.forecaster.name,
        "seasons": result.seasons,
        "races": len(rows),
        "pairs": len(result.pairs()),
    }
    for prefix, baseline in (("", False), ("baseline_", True)):
        for score in (log_loss, brier):
            scores[f"{prefix}{score.__name__}"] = result.mean(score, baseline)
            scores[f"{prefix}pair_weighted_{score.__name__}"] = score(result.pairs(baseline))
    low, high = result.advantage
    terminal.show_json(
        scores
        | {
            "advantage_low": low,
            "advantage_high": high,
            "log_loss_by_course": result.by_course,
            "per_race": rows,
        }
    )
    terminal.save_charts([card], chart)


@app.command()
def tune(
    season: Annotated[int, typer.Option(help="The season to tune on.")],
    json: Json = False,
    server: Server = None,
) -> None:
    """Compare prior SDs for the season model. Changes nothing."""
    losses, say = scoring.tune(terminal.club(server), season), terminal.voice()
    chosen = min(losses, key=losses.__getitem__)
    if json:
        terminal.show_json(
            {
                "chosen": chosen,
                "candidates": [{"prior_sd": sd, "log_loss": loss} for sd, loss in losses.items()],
            }
        )
    else:
        print(*(say("tune.line", prior_sd=sd, loss=loss) for sd, loss in losses.items()), sep="\n")
        print(say("tune.chosen", prior_sd=f"{chosen:g}", season=season))
