"""What a fitted model believes about the next race."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from model.orders import Floats
from model.pairs import PairChances, head_to_head
from model.posterior import Posterior


class Belief(Posterior, ABC):
    """A belief about strengths, with its model's way of turning strengths into a race.

    In a race each boat's showing is its strength plus its luck, and the best showing wins.
    `belief.of(boats)` is the belief about just those boats.
    """

    def ahead(self, boat: ArrayLike, opponent: ArrayLike) -> PairChances:
        """The chance that `boat` is ahead of `opponent` if both finish. Indices broadcast."""
        return head_to_head(self, boat, opponent)

    def strengths(self, normals: Floats) -> Floats:
        """Draws (count, boats) of the strengths, from standard Normal draws of that shape."""
        return self.mean + normals @ np.linalg.cholesky(self.covariance).T

    @abstractmethod
    def luck(self, waits: Floats) -> Floats:
        """Luck from standard exponential draws: (draws, boats) or (draws, races, boats)."""

    @abstractmethod
    def win_chances(self, strengths: Floats) -> Floats:
        """Each boat's chance of winning (count, boats), were these its fleet's true strengths."""


def softmax(strengths: Floats) -> Floats:
    """Each boat's share of its row's worth. SciPy has one, but takes 0.3 s to import."""
    worth = np.exp(strengths - strengths.max(axis=1, keepdims=True))
    return np.asarray(worth / worth.sum(axis=1, keepdims=True))
