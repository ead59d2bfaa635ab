"""What every model offers, and the rule for when a boat has odds at all."""

from collections.abc import Hashable, Iterator
from typing import Literal, Protocol

from model.belief import Belief
from model.orders import History

ModelName = Literal["season", "form"]
MODEL_NAMES: tuple[ModelName, ...] = ("season", "form")
MIN_FINISHES = 3


def qualifies(finishes: int) -> bool:
    """The three-finish rule. Every reply, post, chart and score asks here."""
    return finishes >= MIN_FINISHES


class Forecaster(Hashable, Protocol):
    """A model with its settings: a hashable value, from `model.forecaster_for`.

    `history` is one course's races in sailing order, earlier seasons included, over boats
    numbered from 0 to `boats - 1`. Races after `year` are ignored.

    Work is remembered by the content of the races. Ask again after a reload, under any numbering
    of the boats, and only the races that are new or changed cost anything.
    """

    @property
    def name(self) -> ModelName: ...

    @property
    def label(self) -> str:
        """The name, with any setting that someone chose."""

    @property
    def tunable(self) -> bool:
        """Whether a club's choice of prior SD applies."""

    def learns_from(self, year: int) -> int:
        """The first season whose races shape the strengths in `year`."""

    def counts_finishes_from(self, year: int) -> int:
        """The first season whose finishes count towards the three-finish rule in `year`."""

    def has_narrowed(self, history: History, year: int) -> bool:
        """Whether it has found the course a lottery, and narrowed its prior by itself."""

    def fit(self, history: History, boats: int, year: int) -> Belief:
        """The belief about the next race of `year`."""

    def walk(self, history: History, boats: int, year: int, start: int = 0) -> Iterator[Belief]:
        """The beliefs after `start`, `start + 1` ... and finally all of the races of `year`."""
