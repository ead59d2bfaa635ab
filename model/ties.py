"""The chance that a tied block all finish ahead of the boats behind it, in any order.

Plackett-Luce is a race of exponential clocks, so with `lead[i]` the log of boat i's worth over
the summed worth behind, the chance is the integral over u > 0 of
`exp(-u) * prod(1 - exp(-u * exp(lead)))`. In log u the integrand is smooth and falls fast on
both sides, where the trapezoid rule converges geometrically.
"""

from functools import lru_cache

import numpy as np

from model.orders import Floats


@lru_cache(maxsize=64)
def _nodes(size: int) -> tuple[Floats, Floats]:
    """Nodes in log u and their log weights. The peak narrows as the block grows."""
    width = np.sqrt(size + 1)
    step = 0.45 / width
    log_u = np.arange(-30.0, np.log(size + 35 + 10 * width), step)
    return log_u, log_u - np.exp(log_u) + np.log(step)


def block_terms(lead: Floats) -> tuple[float, Floats, Floats]:
    """Summed log chance, gradients (blocks, size) and Hessians (blocks, size, size) in `lead`."""
    size = lead.shape[1]
    log_u, log_weight = _nodes(size)
    rate = np.exp(np.minimum(lead[:, :, None] + log_u, 6.0))  # beyond this a boat is surely home
    home = -np.expm1(-rate)
    log_mass = np.log(home).sum(axis=1) + log_weight
    peak = log_mass.max(axis=1, keepdims=True)
    mass = np.exp(log_mass - peak)
    total = mass.sum(axis=1, keepdims=True)

    slope = rate * np.exp(-rate) / home
    weighted = slope * (mass / total)[:, None, :]
    gradient = weighted.sum(axis=2)
    hessian = weighted @ slope.transpose(0, 2, 1) - gradient[:, :, None] * gradient[:, None, :]
    own = np.arange(size)
    hessian[:, own, own] += (weighted * (1 - rate - slope)).sum(axis=2)
    return float((peak + np.log(total)).sum()), gradient, hessian
