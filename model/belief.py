"""What a fitted model believes about the next race."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from model.orders import Floats, Ints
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

    def draw_orders(self, count: int, random: np.random.Generator) -> Ints:
        """Finishing orders (count, boats), first home first, if every boat races and finishes."""
        shape = (count, len(self.mean))
        strengths = self.strengths(random.standard_normal(shape))
        showing = strengths + self.luck(random.standard_exponential(shape))
        return np.argsort(-showing, axis=1)

    def strengths(self, normals: Floats) -> Floats:
        """Draws (count, boats) of the strengths, from standard Normal draws of that shape."""
        return self.mean + normals @ np.linalg.cholesky(self.covariance).T

    @abstractmethod
    def luck(self, waits: Floats) -> Floats:
        """One race's luck, from standard exponential draws of any shape."""

    @abstractmethod
    def win_chances(self, strengths: Floats) -> Floats:
        """Each boat's chance of winning (count, boats), were these its fleet's true strengths."""
