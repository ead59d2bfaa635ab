"""The `form` model: strengths that drift and carry over, filtered one race at a time.

The likelihood is Plackett-Luce from last place upward, since bad days are commoner than
brilliant ones. One filter runs for each candidate spread of the fleet, and the forecast weighs
them by how well they predicted the races so far.
"""

from model.form.forecaster import FormBelief, FormForecaster

__all__ = ["FormBelief", "FormForecaster"]
