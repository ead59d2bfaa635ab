"""Slow, obvious versions of the model's sums."""

from itertools import permutations, product

import numpy as np
from hypothesis import strategies as st

from model.orders import blocks


def order_chance(order, strengths):
    worth = np.exp(strengths[list(order)])
    return np.prod([worth[at] / worth[at:].sum() for at in range(len(order))])


def log_chance_by_listing(order, strengths):
    strict = product(*(permutations(block) for block in blocks(order)))
    return np.log(sum(order_chance(sum(parts, ()), strengths) for parts in strict))


def differences(function, point, step=1e-5):
    return np.array(
        [
            (function(point + step * e) - function(point - step * e)) / (2 * step)
            for e in np.eye(len(point))
        ]
    )


@st.composite
def orders(draw, boats=6):
    field = draw(st.permutations(range(boats)))[: draw(st.integers(0, boats))]
    steps = []
    for boat in field:
        if steps and draw(st.integers(0, 2)) == 0:
            steps[-1] += (boat,)
        else:
            steps.append((boat,))
    return [step if len(step) > 1 else step[0] for step in steps]


strengths = st.lists(st.floats(-5, 5), min_size=6, max_size=6).map(np.array)
races = st.lists(orders(), max_size=5)


def places_by_listing(strengths, is_form):
    """[boat, place - 1], averaged over the rows. Half of form's races run from last place up."""
    boats = strengths.shape[1]
    places = np.zeros((boats, boats))
    for order in permutations(range(boats)):
        worths = [np.exp(strengths[:, order])]
        if is_form:
            worths.append(np.exp(-strengths[:, order[::-1]]))
        chances = [(w / w[:, ::-1].cumsum(axis=1)[:, ::-1]).prod(axis=1) for w in worths]
        places[order, range(boats)] += np.mean(chances)
    return places
