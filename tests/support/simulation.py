"""Races drawn from the models themselves."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from model import forecaster_for
from model.form import filters
from model.orders import Floats, SeasonOrder


def draw_order(
    strengths: Floats, starters: int, random: np.random.Generator, from_last: bool = False
) -> list[int]:
    """The finishing order of a random `starters` of the boats."""
    field = random.choice(len(strengths), starters, replace=False)
    luck = random.gumbel(size=starters) * (-1 if from_last else 1)
    return [int(boat) for boat in field[np.argsort(-(strengths[field] + luck))]]


def draw_form_history(
    seasons: Sequence[int], boats: int, starters: int, random: np.random.Generator
) -> tuple[list[SeasonOrder], Floats]:
    """One race for each item of `seasons` under `form`, and the strengths in the last of them."""
    spread = random.choice(filters.SPREADS)
    strengths = random.normal(0, spread, boats)
    history: list[SeasonOrder] = []
    for season in seasons:
        kept = filters.persistence(season - history[-1].season if history else 0)
        strengths = kept * strengths + random.normal(0, spread * np.sqrt(1 - kept**2), boats)
        history.append(SeasonOrder(season, draw_order(strengths, starters, random, True)))
    return history, strengths


def coverage(name, races, fleets, boats=15, starters=10):
    """How often the 90% interval holds the true chance, for the race after `races` this season."""
    random = np.random.default_rng(42)
    held = []
    a, b = np.triu_indices(boats, 1)
    for _ in range(fleets):
        if name == "form":
            history, truth = draw_form_history(
                [2025] * 8 + [2026] * (races + 1), boats, starters, random
            )
            history.pop()
        else:
            truth = random.normal(0, 2, boats)
            history = [SeasonOrder(2026, draw_order(truth, starters, random)) for _ in range(races)]
        _, low, high = forecaster_for(name).fit(history, boats, 2026).ahead(a, b)
        chance = expit(truth[a] - truth[b])
        held.append((low <= chance) & (chance <= high))
    return float(np.mean(held))
