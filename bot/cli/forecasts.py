"""Questions: odds, fleet, boat, and how good the answers have been."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import session
from bot.cli.session import AsOf, ChartFile, Course, Json, Season, Server
from bot.present.accuracy import accuracy_card, evaluation_card
from bot.present.fleet import fleet_card, weekly_card
from bot.present.language import asker
from bot.present.odds import odds_card, profile_card, trend_card
from bot.service import accuracy as scoring
from bot.service import odds as matchups
from bot.service.context import Context
from bot.service.profile import profiles
from bot.service.report import race_day_report
from bot.service.results import as_csv
from bot.service.settings import checked_prior_sd
from bot.service.standing import Chance, Matchup, Standing
from bot.service.when import standings
from model.evaluation import brier, log_loss
from model.forecaster import ModelName

app = typer.Typer()
Model = Annotated[ModelName | None, typer.Option(help="Instead of the club's model.")]


def _club(server: str | None, model: ModelName | None, prior_sd: float | None = None) -> Context:
    context = session.club(server)
    chosen: dict[str, object] = {"model": model} if model else {}
    if prior_sd is not None:
        chosen["prior_sd"] = checked_prior_sd(prior_sd)
    return replace(
        context, club=replace(context.club, settings=context.settings.model_copy(update=chosen))
    )


def _basis(standing: Standing) -> dict[str, object]:
    last_race = standing.last_day and standing.last_day.isoformat()
    return {
        "course": standing.course,
        "season": standing.season,
        "model": standing.forecaster.name,
        "last_race": last_race,
    }


def _chance(chance: Chance | None) -> dict[str, object]:
    return chance._asdict() if chance else dict.fromkeys(Chance._fields)


def _matchup_json(matchup: Matchup) -> dict[str, object]:
    record = {"wins": matchup.wins, "losses": matchup.losses, "ties": matchup.ties}
    return {
        "boat": matchup.boat,
        "opponent": matchup.opponent,
        **_basis(matchup.standing),
        **_chance(matchup.chance),
        **record,
    }


def _fleet_json(standing: Standing) -> list[dict[str, object]]:
    outlooks = {outlook.boat: outlook for outlook in standing.outlooks}
    return [
        {
            **_basis(standing),
            "boat": boat,
            "finishes": standing.finishes[boat],
            **_chance(outlooks[boat].win if boat in outlooks else None),
            "top_three": outlooks[boat].top_three if boat in outlooks else None,
            "too_early": standing.too_early,
        }
        for boat in dict.fromkeys([*outlooks, *standing.qualified, *standing.waiting])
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
    context, say, when = _club(server, model), session.voice(), session.when(course, season, date)
    # Two arguments may be the first name and surname of one boat.
    book = context.book
    two = len(names) == 2 and (
        all(map(book.known_as, names)) or not book.every_name.match(" ".join(names))
    )
    found = matchups.odds(
        context, names[0] if two else " ".join(names), names[1] if two else None, when, asker()
    )
    if json:
        session.show_json([_matchup_json(matchup) for matchup in found.matchups])
    else:
        session.show([odds_card(say, found)])
    trends = (
        matchups.trend(context, matchups.reference(m)) for m in found.pairs if chart and m.chance
    )
    session.save_charts([trend_card(say, *each) for each in trends], chart)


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
    context, say = _club(server, model), session.voice()
    found = standings(context, session.when(course, season, date))
    cards = [
        weekly_card(say, race_day_report(context, each.course, each.last_day))
        if weekly and each.last_day
        else fleet_card(say, each)
        for each in found
    ]
    if json:
        session.show_json([row for standing in found for row in _fleet_json(standing)])
        session.save_charts(cards, chart)
    else:
        session.show(cards, chart)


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
        _club(server, model), " ".join(name), session.when(course, season, date), asker()
    )
    session.show([profile_card(session.voice(), each) for each in found], chart)


@app.command()
def accuracy(
    season: Season = None, model: Model = None, chart: ChartFile = None, server: Server = None
) -> None:
    """How both models have scored, in a sailor's words."""
    session.show(
        [accuracy_card(session.voice(), *scoring.both_models(_club(server, model), season))], chart
    )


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
    context = _club(server, model, prior_sd)
    result = scoring.evaluate(context, season or [], course, context.settings.forecaster)
    rows, card = scoring.race_scores(result), evaluation_card(session.voice(), result)
    if csv:
        csv.write_text(
            as_csv([list(row.values()) for row in rows], list(rows[0])), encoding="utf-8"
        )
    if not json:
        session.show([card], chart)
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
    session.show_json(
        scores
        | {
            "advantage_low": low,
            "advantage_high": high,
            "log_loss_by_course": result.by_course,
            "per_race": rows,
        }
    )
    session.save_charts([card], chart)


@app.command()
def tune(
    season: Annotated[int, typer.Option(help="The season to tune on.")],
    json: Json = False,
    server: Server = None,
) -> None:
    """Compare prior SDs for the season model. Changes nothing."""
    losses, say = scoring.tune(session.club(server), season), session.voice()
    chosen = min(losses, key=losses.__getitem__)
    if json:
        session.show_json(
            {
                "chosen": chosen,
                "candidates": [{"prior_sd": sd, "log_loss": loss} for sd, loss in losses.items()],
            }
        )
    else:
        print(*(say("tune.line", prior_sd=sd, loss=loss) for sd, loss in losses.items()), sep="\n")
        print(say("tune.chosen", prior_sd=f"{chosen:g}", season=season))
