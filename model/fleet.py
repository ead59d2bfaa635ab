"""Chances over a whole fleet, averaged over scrambled Sobol points of the posterior."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from model.belief import Belief
from model.orders import Floats

SEED = 42


@dataclass(frozen=True)
class FleetChances:
    """Per boat: the chance to win, its 90% interval, and `places[boat, place - 1]`."""

    win: Floats
    low: Floats
    high: Floats
    places: Floats

    def top(self, count: int) -> Floats:
        # First place is integrated rather than counted, so this is never below `win`.
        chance: Floats = self.win + self.places[:, 1:count].sum(axis=1)
        return np.minimum(chance, 1.0)

    def likely_places(self, boat: int) -> tuple[int, int]:
        """The best and worst place of the central 80%."""
        best, worst = np.searchsorted(self.places[boat].cumsum(), [0.1, 0.9]) + 1
        return int(best), int(worst)


def fleet_chances(belief: Belief) -> FleetChances:
    """Chances if every boat of the posterior races and finishes."""
    from scipy.stats import qmc  # slow to import, and most commands never need it

    boats = len(belief.mean)
    # Points are dealt by strength, so that names and row order cannot move the result.
    by_strength = np.argsort(-belief.mean.round(9), kind="stable")
    ranked, back = belief.of(by_strength.tolist()), np.argsort(by_strength)
    points = qmc.Sobol(2 * boats, rng=SEED).random_base2(14 if boats <= 40 else 12)
    points += 2.0**-31  # off the grid's edge, where a quantile is infinite
    strengths = ranked.strengths(ndtri(points[:, :boats]))

    wins = ranked.win_chances(strengths)
    low, high = np.quantile(wins, [0.05, 0.95], axis=0)
    luck = ranked.luck(-np.log(points[:, boats:]))
    home = np.argsort(-(strengths + luck), axis=1)
    counts = np.bincount((home * boats + np.arange(boats)).ravel(), minlength=boats * boats)
    places = counts.reshape(boats, boats) / len(points)
    return FleetChances(wins.mean(axis=0)[back], low[back], high[back], places[back])
