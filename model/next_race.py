"""Each boat's chance of winning the next race, when any boat may stay ashore."""

import numpy as np

from model.belief import Belief
from model.orders import Floats
from model.sobol import Draws, sobol_draws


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
    showings = ranked.strengths(normals[:, :boats]) + ranked.luck(waits[:, :boats])
    orders = dealt[np.argsort(-showings, axis=1)]

    first_to_turn_up = turnout[orders]
    all_missing_so_far = np.cumprod(1 - first_to_turn_up, axis=1)
    first_to_turn_up[:, 1:] *= all_missing_so_far[:, :-1]
    wins = np.bincount(orders.ravel(), first_to_turn_up.ravel(), boats)
    return np.asarray(wins / wins.sum())
