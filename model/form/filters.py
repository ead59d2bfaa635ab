"""The belief about every boat, carried from race to race by a Laplace step for each."""

from dataclasses import dataclass

import numpy as np

from model.form.update import observe
from model.orders import Floats, Ints, Order, finishers
from model.posterior import Posterior

SPREADS = (0.3, 0.6, 1.2, 2.4)  # SD of strengths, from a handicap lottery to an open fleet
DRIFT = 0.03  # SD of the change between two races, as a share of the spread
CARRY_OVER = 0.95  # correlation between one season's last race and the next one's first


def persistence(seasons_apart: int) -> float:
    """The correlation of a boat's strength from one race to the next."""
    return float(CARRY_OVER**seasons_apart if seasons_apart else (1 - DRIFT**2) ** 0.5)


@dataclass(frozen=True)
class Filters:
    """One filter for each spread, stacked along the first axis, over the boats seen so far.

    The last race's finishers have the first rows, so that a race updates whole blocks.
    """

    boats: Ints  # the boat of each row
    mean: Floats  # (spreads, boats)
    covariance: Floats  # (spreads, boats, boats)
    log_evidence: Floats  # (spreads,)

    @classmethod
    def before_any_race(cls) -> "Filters":
        count = len(SPREADS)
        return cls(np.arange(0), np.zeros((count, 0)), np.zeros((count, 0, 0)), np.zeros(count))

    def joined_by_boats_up_to(self, boats: int) -> "Filters":
        """New boats start at the prior."""
        seen = len(self.boats)
        if boats == seen:
            return self
        new = np.arange(seen, boats)
        mean = np.zeros((len(SPREADS), boats))
        mean[:, :seen] = self.mean
        covariance = np.zeros((len(SPREADS), boats, boats))
        covariance[:, :seen, :seen] = self.covariance
        covariance[:, new, new] = np.square(SPREADS)[:, None]
        return Filters(np.concatenate([self.boats, new]), mean, covariance, self.log_evidence)

    def after(self, order: Order, correlation: float) -> "Filters":
        """Strengths drift, the race updates its finishers, and the others follow."""
        last_first = self.boats.argsort()[finishers(order)[::-1]]
        is_ashore = np.ones(len(self.boats), dtype=bool)
        is_ashore[last_first] = False
        rows = np.concatenate([last_first, is_ashore.nonzero()[0]])

        mean = correlation * self.mean.take(rows, axis=1)
        covariance = self.covariance.take(rows, axis=1).take(rows, axis=2)
        covariance *= correlation**2
        own = np.arange(len(rows))
        covariance[:, own, own] += (1 - correlation**2) * np.square(SPREADS)[:, None]
        evidence = observe(order, mean, covariance)
        return Filters(self.boats[rows], mean, covariance, self.log_evidence + evidence)

    def blend(self, correlation: float) -> tuple[Posterior, float]:
        """The evidence-weighted mixture as one Normal, after drifting to the next race.

        Also its variance for a boat that has not been seen.
        """
        weights = np.exp(self.log_evidence - self.log_evidence.max())
        weights /= weights.sum()
        prior_variance = float(weights @ np.square(SPREADS))
        mean = weights @ self.mean
        between = (self.mean - mean).T * weights @ (self.mean - mean)
        covariance = correlation**2 * (between + np.einsum("s,sab->ab", weights, self.covariance))
        covariance += (1 - correlation**2) * prior_variance * np.eye(len(mean))
        by_number = self.boats.argsort().tolist()
        return Posterior(correlation * mean, covariance).of(by_number), prior_variance
