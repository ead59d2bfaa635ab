"""Bayesian ranking of boats from finishing orders. Pure functions: plain data in, arrays out."""

from model.posterior import Posterior
from model.season import fit

__all__ = ["Posterior", "fit"]
