"""Each boat's chance of winning the next race, when any boat may stay ashore."""

import numpy as np

from model.belief import Belief
from model.orders import Floats
from model.sobol import Draws, sobol_draws

NEGLIGIBLE = 1e-12


def next_race_chances(belief: Belief, turnout: Floats, draws: Draws | None = None) -> Floats:
    """The chances of winning, given that some boat finishes. All zero if none can.

    `turnout` is each boat's chance of finishing. The whole fleet's order is drawn, and the winner
    is the first boat in it that turns up, which needs no drawing. `draws` may cover more boats.
    """
    boats = len(turnout)
    if not turnout.any():
        return np.zeros(boats)
    normals, waits = draws or sobol_draws(boats)
    # Draws are dealt by what is known of each boat, so that names and row order move nothing.
    dealt = np.lexsort((turnout, -belief.mean.round(7)))
    ranked = belief.of(dealt.tolist())
    showings = ranked.strengths(normals[:, :boats])
    showings += ranked.luck(waits[:, :boats])
    by_place = np.argsort(showings, axis=1).T[::-1]

    wins = np.zeros(boats)
    nobody_yet = np.ones(len(showings))  # in each draw, the chance that all ahead stayed ashore
    for in_this_place in by_place:
        boat = dealt[in_this_place]
        first_to_turn_up = nobody_yet * turnout[boat]
        wins += np.bincount(boat, first_to_turn_up, boats)
        nobody_yet -= first_to_turn_up
        if nobody_yet.mean() < NEGLIGIBLE:
            break
    return np.asarray(wins / wins.sum())
