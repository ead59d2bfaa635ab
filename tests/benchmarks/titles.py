"""Title chances scored on Dublin 2023-25, cut into series of 12 with discards at 4, 8 and 12."""

from model import forecaster_for
from model.forecaster import MODEL_NAMES
from model.series import certainties, score_title_forecasts
from tests.support import dublin

if __name__ == "__main__":
    for name in MODEL_NAMES:
        past = list(dublin.title_forecasts(forecaster_for(name)))
        scores = score_title_forecasts([forecast for _, forecast in past])
        saved = 1 - scores.brier / scores.leader_brier
        print(f"{name}, {scores.forecasts} forecasts")
        print(
            f"  Brier {scores.brier:.3f}, {saved:.0%} below the leader's {scores.leader_brier:.3f}"
        )
        print(f"  favourites given {scores.favourite_chance:.1%}, won {scores.favourite_won:.1%}")
        print(f"  the central 80% of places held {scores.places_covered:.1%}")

    claims = []
    for series, forecast in past:
        has_won, cannot_win = certainties(series)
        champions = {row.boat for row in forecast.final_table if row.rank == 1}
        claims += [boat in champions for boat in has_won]
        claims += [boat not in champions for boat in cannot_win]
    print(f"certainties: {len(claims)} claimed, {claims.count(False)} wrong")
