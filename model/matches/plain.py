"""Classic maximum-likelihood Bradley-Terry, with draws dropped."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from model.likelihood import Likelihood
from model.matches import Match
from model.posterior import laplace


def decided(matches: Sequence[Match]) -> list[tuple[str, str]]:
    """(winner, loser) for each match that had one."""
    return [(m.home, m.away) if m.margin > 0 else (m.away, m.home) for m in matches if m.margin]


def plain_strengths(matches: Sequence[Match]) -> dict[str, float]:
    """Strengths with mean zero. Only the largest strongly connected group has finite ones."""
    outcomes = decided(matches)
    if not outcomes:
        return {}
    sides, codes = np.unique(outcomes, return_inverse=True)
    winners, losers = codes.reshape(-1, 2).T
    graph = coo_array((np.ones(len(outcomes)), (winners, losers)), shape=(len(sides),) * 2)
    _, group = connected_components(graph, connection="strong")
    main = sides[group == np.bincount(group).argmax()].tolist()
    if len(main) < 2:
        return {}
    index = {side: number for number, side in enumerate(main)}
    orders = [[index[w], index[v]] for w, v in outcomes if w in index and v in index]
    # A prior on the sum alone pins the level and leaves every difference to the data.
    size = len(main)
    posterior, _ = laplace(Likelihood(orders, size), np.zeros(size), np.ones((size, size)))
    return dict(zip(main, posterior.mean.tolist(), strict=True))
