"""Evenly spread points for averaging over many dimensions: a shifted, folded lattice rule.

They are about as accurate as scrambled Sobol points, and spare the slow import of scipy.stats.
"""

from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from model.orders import Floats, Ints

SEED = 42


class Lattice(NamedTuple):
    points: int  # a prime
    root: int  # whose powers run through every number from 1 to points - 1

    def levels(self, dimensions: int) -> Ints:
        """(points, dimensions). Each column takes every level from 0 to points - 1 once."""
        shift = np.random.default_rng(SEED).integers(self.points, size=dimensions)
        level = np.arange(self.points, dtype=np.int32)  # which divides several times faster
        steps = level[:, None] * _strides(self, dimensions).astype(np.int32)
        steps += shift.astype(np.int32)
        steps -= steps // self.points * self.points
        # Hickernell's (2002) fold, up and down again, suits functions that are not periodic.
        folded = np.minimum(2 * level, 2 * (self.points - level) - 1)
        return np.asarray(folded.astype(np.intp).take(steps))

    def uniforms(self) -> Floats:
        """The value of each level, between 0 and 1."""
        return (np.arange(self.points) + 0.5) / self.points

    def normals(self) -> Floats:
        """The same as standard Normal values."""
        return _normals(self)


FINE = Lattice(18_433, 5)
COARSE = Lattice(4_001, 3)


@cache
def _normals(lattice: Lattice) -> Floats:
    return np.array(list(map(NormalDist().inv_cdf, lattice.uniforms().tolist())))


@lru_cache(maxsize=64)
def _strides(lattice: Lattice, dimensions: int) -> Ints:
    """Each dimension's stride is the best given those before it (Nuyens and Cools, 2006).

    With points and strides both listed as powers of the root, one FFT scores every stride.
    """
    powers = np.empty(lattice.points - 1, dtype=np.intp)
    power = 1
    for exponent in range(len(powers)):
        powers[exponent] = power
        power = power * lattice.root % lattice.points
    position = powers / lattice.points
    error = position**2 - position + 1 / 6
    spectrum = np.fft.rfft(error)

    so_far = np.ones(len(powers))
    strides = []
    for dimension in range(dimensions):
        errors = np.fft.irfft(spectrum * np.fft.rfft(so_far).conj(), len(powers))
        best = int(errors.round(9).argmin())  # equally good strides must not be parted by noise
        strides.append(powers[best])
        so_far *= 1 + 2 / (dimension + 1) * np.roll(error, -best)
    return np.array(strides, dtype=np.intp)
