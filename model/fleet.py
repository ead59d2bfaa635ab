"""Chances over a fleet in which every boat finishes, averaged over the posterior."""

from dataclasses import dataclass

import numpy as np

from model.belief import Belief
from model.orders import Floats
from model.sobol import sobol_draws


@dataclass(frozen=True)
class FleetChances:
    """Per boat: the chance to win, its 90% interval, and `places[boat, place - 1]`."""

    win: Floats
    low: Floats
    high: Floats
    places: Floats

    def top(self, count: int) -> Floats:
        """Each boat's chance of one of the first `count` places."""
        # First place is integrated rather than counted, so this is never below `win`.
        chance: Floats = self.win + self.places[:, 1:count].sum(axis=1)
        return np.minimum(chance, 1.0)

    def likely_places(self, boat: int) -> tuple[int, int]:
        return central_places(self.places[boat])


def central_places(chances: Floats) -> tuple[int, int]:
    """The best and worst place of the central 80%, from the chance of each place."""
    best, worst = np.searchsorted(chances.cumsum(), [0.1, 0.9]) + 1
    return int(best), int(worst)


def fleet_chances(belief: Belief) -> FleetChances:
    """Chances if every boat of the belief races and finishes."""
    boats = len(belief.mean)
    # Points are dealt by strength, so that names and row order cannot move the result.
    by_strength = np.argsort(-belief.mean.round(7), kind="stable")
    ranked = belief.of(by_strength.tolist())
    normals, waits = sobol_draws(boats)
    strengths = ranked.strengths(normals)
    luck = ranked.luck(waits)

    wins = ranked.win_chances(strengths)
    low, high = np.quantile(wins, [0.05, 0.95], axis=0)
    home = np.argsort(-(strengths + luck), axis=1)
    counts = np.bincount((home * boats + np.arange(boats)).ravel(), minlength=boats * boats)
    places = counts.reshape(boats, boats) / len(home)

    back = np.argsort(by_strength)
    return FleetChances(wins.mean(axis=0)[back], low[back], high[back], places[back])
