"""The `season` model: one strength per boat and season, fitted afresh."""

from model.season.fitting import DEFAULT_PRIOR_SD, fit
from model.season.forecaster import SeasonBelief, SeasonForecaster

__all__ = ["DEFAULT_PRIOR_SD", "SeasonBelief", "SeasonForecaster", "fit"]
