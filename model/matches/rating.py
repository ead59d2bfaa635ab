"""Bradley-Terry with a prior, home advantage, fading memory and Davidson's (1970) draws.

With `lead` the home side's strength plus home advantage minus the away side's strength, a win,
a draw and a loss have chances `softmax(lead / 2, drawishness, -lead / 2)`. Given no draw, that
is `logistic(lead)`.
"""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.special import log_softmax, softmax

from model.matches import Match
from model.orders import Floats
from model.pairs import NODES, WEIGHTS, Z_90
from model.posterior import Posterior, Terms, laplace


class RatingSettings(NamedTuple):
    """The prior, how fast old matches fade, and whether the home side is favoured."""

    prior_sd: float = 3.0
    half_life_years: float = 4.0
    home_advantage: bool = True


DEFAULT = RatingSettings()
PRIOR_ALONE = RatingSettings(2.0, np.inf, home_advantage=False)
# The two parameters that follow the sides' strengths.
HOME = -2
DRAW = -1


@dataclass(frozen=True)
class Rating:
    """Fitted strengths, with each side's index in the posterior."""

    sides: dict[str, int]
    posterior: Posterior

    def strength(self, side: str) -> tuple[float, float, float]:
        """The side's lead over the average side, and its 90% interval."""
        contrast = np.zeros(len(self.posterior.mean))
        contrast[:HOME] = -1 / len(self.sides)
        contrast[self.sides[side]] += 1
        mean = float(contrast @ self.posterior.mean)
        margin = Z_90 * float(np.sqrt(contrast @ self.posterior.covariance @ contrast))
        return mean, mean - margin, mean + margin

    def chances(self, home: str, away: str, neutral: bool = False) -> tuple[float, float, float]:
        """Win, draw and loss for the home side, by Gauss-Hermite in lead and drawishness."""
        known = self.posterior.of([self.sides[home], self.sides[away], HOME, DRAW])
        mix = np.array([[1, -1, not neutral, 0], [0, 0, 0, 1]], dtype=float)
        root = np.linalg.cholesky(mix @ known.covariance @ mix.T)
        grid = np.reshape(np.meshgrid(NODES, NODES), (2, -1))
        lead, draw = (mix @ known.mean)[:, None] + root @ grid
        outcomes = softmax([lead / 2, draw, -lead / 2], axis=0)
        win, drawn, loss = (outcomes @ np.outer(WEIGHTS, WEIGHTS).ravel()).tolist()
        return win, drawn, loss


class MatchLikelihood:
    """Weighted Davidson terms, as a function of strengths, home advantage and drawishness."""

    def __init__(self, matches: Sequence[Match], sides: dict[str, int], weights: Floats) -> None:
        size = len(sides) + 2
        columns = [(sides[m.home], sides[m.away], size + HOME) for m in matches]
        values = [(1.0, -1.0, float(not m.neutral)) for m in matches]
        cells = np.arange(len(matches)).repeat(3), np.array(columns, dtype=np.intp).ravel()
        self._design = coo_array((np.ravel(values), cells), shape=(len(matches), size)).tocsr()
        margins = np.array([match.margin for match in matches])
        self._seen = np.array([margins > 0, margins == 0, margins < 0])
        self._weights = weights

    def __call__(self, parameters: Floats) -> Terms:
        design = self._design
        weights = self._weights
        lead = design @ parameters
        log_chance = log_softmax(
            [lead / 2, np.full_like(lead, parameters[DRAW]), -lead / 2], axis=0
        )
        chance = np.exp(log_chance)
        win, draw, loss = chance
        surprise = (self._seen - chance) * weights
        gradient = design.T @ ((surprise[0] - surprise[2]) / 2)
        gradient[DRAW] = surprise[1].sum()
        variance = weights * (win + loss - (win - loss) ** 2) / 4
        hessian = -(design.T @ design.multiply(variance[:, None])).toarray()
        hessian[DRAW] = hessian[:, DRAW] = design.T @ (weights * draw * (win - loss) / 2)
        hessian[DRAW, DRAW] = -(weights * draw * (1 - draw)).sum()
        return Terms(float((log_chance * self._seen * weights).sum()), gradient, hessian)


def rate(
    matches: Sequence[Match],
    sides: Sequence[str],
    today: dt.date | None,
    settings: RatingSettings = DEFAULT,
) -> Rating:
    """Fit the matches, each weighted by its age on `today`. Undated matches count in full."""
    index = {side: number for number, side in enumerate(sides)}
    years = np.array([(today - m.date).days / 365.25 if today and m.date else 0 for m in matches])
    likelihood = MatchLikelihood(matches, index, 0.5 ** (years / settings.half_life_years))
    home_sd = 1.0 if settings.home_advantage else 1e-6
    prior_sd = np.array([settings.prior_sd] * len(sides) + [home_sd, 2.0])
    prior_mean = np.array([0.0] * len(sides) + [0.0, -2.0])  # about one even match in 16 is drawn
    posterior, _ = laplace(likelihood, prior_mean, np.diag(prior_sd**-2))
    return Rating(index, posterior)
