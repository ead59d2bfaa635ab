"""Scores as JSON, at full precision. These shapes are promised in docs/reference/json.md."""

from bot.present.json_shapes import Json
from bot.service.forecasts.accuracy import Evaluation, NextRaceAccuracy, Tuning, race_scores
from model.scored_pairs import brier, log_loss


def evaluation_json(result: Evaluation) -> Json:
    shape: Json = {
        "model": result.forecaster.name,
        "seasons": result.seasons,
        "races": len(result.races),
        "pairs": len(result.pairs()),
    }
    for prefix, baseline in (("", False), ("baseline_", True)):
        for name, score in (("log_loss", log_loss), ("brier", brier)):
            shape[f"{prefix}{name}"] = result.means[f"{prefix}{name}"]
            shape[f"{prefix}pair_weighted_{name}"] = score(result.pairs(baseline))
    shape["advantage_low"], shape["advantage_high"] = result.advantage
    shape["log_loss_by_course"] = result.by_course
    shape["next_race"] = result.next_race and _next_race(result.next_race)
    shape["per_race"] = race_scores(result)
    return shape


def _next_race(accuracy: NextRaceAccuracy) -> Json:
    if_all_sail = {f"if_all_sail_{k}": v for k, v in accuracy.if_all_sail._asdict().items()}
    return {"races": accuracy.races, **accuracy.with_turnout._asdict(), **if_all_sail}


def tuning_json(tuning: Tuning) -> Json:
    candidates = [{"prior_sd": sd, "log_loss": loss} for sd, loss in tuning.losses.items()]
    return {"chosen": tuning.chosen, "candidates": candidates}
