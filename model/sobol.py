"""Scrambled Sobol points with a fixed seed, for averaging over a posterior and a race's luck."""

from threading import Condition
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from model.orders import Floats

SEED = 42
POINTS = 2**14
LARGE_FLEET = 40  # beyond this, fewer points keep the work in bounds
LARGE_FLEET_POINTS = 2**12
KEPT_BYTES = 12_000_000  # one answer about a fleet asks for the same draws more than once


class Draws(NamedTuple):
    """Standard variates (points, boats), as `Belief.strengths` and `Belief.luck` take them."""

    normals: Floats
    waits: Floats  # exponential


@cached(LRUCache(KEPT_BYTES, lambda draws: 2 * draws.normals.nbytes), condition=Condition())
def sobol_draws(boats: int, points: int | None = None) -> Draws:
    """The same draws every time. `points` must be a power of two."""
    # These take half a second to import, which a question about one pair should not pay.
    from scipy.special import ndtri
    from scipy.stats.qmc import Sobol

    points = points or (POINTS if boats <= LARGE_FLEET else LARGE_FLEET_POINTS)
    sobol = Sobol(2 * boats, scramble=True, rng=SEED)
    uniforms = sobol.random(points).clip(min=1e-12)  # a coordinate can be exactly zero
    return Draws(ndtri(uniforms[:, :boats]), -np.log(uniforms[:, boats:]))
