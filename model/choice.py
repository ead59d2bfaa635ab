"""From a club's settings to its model."""

from model.forecaster import Forecaster, ModelName
from model.form import FormForecaster
from model.season import SeasonForecaster


def forecaster_for(name: ModelName = "season", prior_sd: float | None = None) -> Forecaster:
    """`prior_sd` is None unless someone has set it. `form` learns its own."""
    if name == "form":
        return FormForecaster()
    return SeasonForecaster(prior_sd)
