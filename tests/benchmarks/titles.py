"""Title chances scored on Dublin 2023-25, cut into series of 12 with discards at 4, 8 and 12."""

from contextlib import contextmanager
from statistics import fmean
from unittest.mock import patch

from model import forecaster_for
from model.forecaster import MODEL_NAMES
from model.memory import forget_everything
from model.series import certainties, sailing, score_title_forecasts
from model.series.evaluation import gap_brier
from tests.support import dublin


@contextmanager
def without_streaks_and_drift():
    forget_everything()
    with patch.multiple(sailing, STREAK=0, DRIFT_SD=0):
        yield
    forget_everything()


def champions_of(forecast):
    return {row.boat for row in forecast.final_table if row.rank == 1}


def report(name, forecasts):
    scores = score_title_forecasts(forecasts)
    given, won = zip(
        *(
            (chance.title, boat in champions_of(forecast))
            for forecast in forecasts
            for boat, chance in forecast.chances.items()
            if 0.5 <= chance.title <= 0.95
        ),
        strict=True,
    )
    print(f"{name}, {scores.forecasts} forecasts")
    print(
        f"  Brier {scores.brier:.3f}; gap {scores.gap_brier:.3f}; leader {scores.leader_brier:.3f}"
    )
    print(f"  favourites given {scores.favourite_chance:.1%}, won {scores.favourite_won:.1%}")
    print(f"  chances of 50 to 95% averaged {fmean(given):.1%}, won {fmean(won):.1%}")
    print(f"  the central 80% of places held {scores.places_covered:.1%}")


if __name__ == "__main__":
    with without_streaks_and_drift():
        plain = [forecast for _, forecast in dublin.title_forecasts(forecaster_for("season"))]
    report("season without streaks and drift", plain)
    for name in MODEL_NAMES:
        past = list(dublin.title_forecasts(forecaster_for(name)))
        forecasts = [forecast for _, forecast in past]
        report(name, forecasts)
    print("the gap, by scale:", {s: round(gap_brier(forecasts, s), 3) for s in range(1, 9)})

    claims = []
    for series, forecast in past:
        has_won, cannot_win = certainties(series)
        claims += [boat in champions_of(forecast) for boat in has_won]
        claims += [boat not in champions_of(forecast) for boat in cannot_win]
    print(f"certainties: {len(claims)} claimed, {claims.count(False)} wrong")
