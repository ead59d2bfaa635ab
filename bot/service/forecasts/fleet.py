"""The answer to "who wins the next race?", for one course."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.service.forecasts.forecast import Forecast, Outlook

MAX_COMPARED = 16  # a larger table of pairs cannot be read on a phone


@dataclass(frozen=True)
class FleetView:
    forecast: Forecast
    outlooks: list[Outlook]  # favourite first; none while it is too early
    pair_chances: list[list[float]]  # [i][j]: that outlook i is ahead of j, among the first few


def fleet_view(forecast: Forecast) -> FleetView:
    leaders = [outlook.boat for outlook in forecast.outlooks[:MAX_COMPARED]]
    return FleetView(forecast, forecast.outlooks, forecast.pair_chances(leaders) if leaders else [])


def fleet_views(forecasts: Sequence[Forecast]) -> list[FleetView]:
    return [fleet_view(forecast) for forecast in forecasts]
