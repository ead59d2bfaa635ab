"""How many races and discards a series will come to. What is not known is drawn in each ending."""

import math
from typing import NamedTuple

import numpy as np

from model.orders import Ints
from model.series.races import SeriesSoFar

LENGTH_SD = 0.25  # of the log of a series' length, around its course's usual one
LENGTH_SDS_DRAWN = 2


class Programme(NamedTuple):
    """The rest of a series. Discards are listed for 0, 1, 2 ... more races scored."""

    sailed: int
    length: int
    length_sd: float  # 0 where the length is known
    fewest_discards: tuple[int, ...]
    most_discards: tuple[int, ...]

    @classmethod
    def of(cls, series: SeriesSoFar) -> "Programme":
        """Raises ValueError if the series has neither a length nor a usual one."""
        sailed = len(series.races)
        if series.rules.races is None and series.usual_length:
            length = series.usual_length
            length_sd = LENGTH_SD
            most_left = max(1, longest_drawn(length) - sailed)
        else:
            most_left = series.races_left
            length = sailed + most_left
            length_sd = 0
        more = range(most_left + 1)
        fewest = tuple(map(series.discards_after, more))
        return cls(sailed, length, length_sd, fewest, tuple(map(series.most_discards_after, more)))

    @property
    def is_over(self) -> bool:
        return not self.length_sd and self.length == self.sailed

    def draw_races_left(self, endings: int, random: np.random.Generator) -> Ints:
        """At least one in each ending: only a known length says that a series is over."""
        normals = random.standard_normal(endings).clip(-LENGTH_SDS_DRAWN, LENGTH_SDS_DRAWN)
        lengths = np.rint(self.length * np.exp(self.length_sd * normals)).astype(np.int64)
        return np.asarray(np.maximum(1, lengths - self.sailed))

    def draw_discards(self, more_races: Ints, random: np.random.Generator) -> Ints:
        """The final discards of endings in which so many more races were scored."""
        fewest = np.array(self.fewest_discards)[more_races]
        most = np.array(self.most_discards)[more_races]
        return random.integers(fewest, most, endpoint=True)


def longest_drawn(usual_length: int) -> int:
    return round(usual_length * math.exp(LENGTH_SD * LENGTH_SDS_DRAWN))
