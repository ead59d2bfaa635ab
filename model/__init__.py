"""Bayesian ranking of boats from finishing orders. Pure functions: plain data in, arrays out."""

from model.choice import forecaster_for
from model.posterior import Posterior
from model.season import fit

__all__ = ["Posterior", "fit", "forecaster_for"]
