"""A chart for a phone: 390 points wide, on its own white ground so that any theme can show it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.present.card import cut_in_the_middle

WIDTH = 3.9  # inches, so that one hundredth is one point on the phone
ABOVE = 0.62
BELOW = 0.5
GAP = 0.05  # between the plot and its labels
BLUE = "#0072B2"
PALE = "#A9D3EE"
ORANGE = "#D55E00"
INK = "#1F2328"
GREY = "#D5D9DE"
QUARTERS = ((0, "0%"), (0.25, "25%"), (0.5, "50%"), (0.75, "75%"), (1, "100%"))

Point = tuple[float, float]
Span = tuple[float, float]
Ticks = Iterable[tuple[float, str]]


class Titles(NamedTuple):
    title: str
    subtitle: str
    axis: str = ""


def fitted(text: str, width: int) -> str:
    from bot.present.canvas import drawable

    return cut_in_the_middle(drawable(text), width, kept_at_end=6)


def short_name(name: str, width: int) -> str:
    """Given names become initials, the last of them first, until the name fits."""
    parts = name.split()
    for at in reversed(range(len(parts) - 1)):
        if len(" ".join(parts)) > width and parts[at].isalpha() and parts[-1].isalpha():
            parts[at] = f"{parts[at][0]}."
    return fitted(" ".join(parts), width)


class Plot:
    """Titles, and a rectangle in which values have their places on the `canvas`."""

    def __init__(
        self, titles: Titles, height: float, margins: Span, across: Span, up: Span
    ) -> None:
        """`margins` are the inches to the left and right. `across` and `up` are in values."""
        from bot.present.canvas import Canvas  # slow to import, and most commands draw nothing

        self.left = margins[0]
        self.right = WIDTH - margins[1]
        self.bottom = BELOW
        self.top = BELOW + height
        self._across = across
        self._up = up
        self.canvas = Canvas(WIDTH, self.top + ABOVE)
        self.canvas.text((0.12, self.top + 0.44), fitted(titles.title, 38), INK, 11, bold=True)
        self.canvas.text((0.12, self.top + 0.22), fitted(titles.subtitle, 56), INK)
        self.canvas.text((WIDTH / 2, 0.14), fitted(titles.axis, 56), INK, align="centre")

    def x(self, value: float) -> float:
        first, last = self._across
        return self.left + (self.right - self.left) * (value - first) / (last - first)

    def y(self, value: float) -> float:
        first, last = self._up
        return self.bottom + (self.top - self.bottom) * (value - first) / (last - first)

    def places(self, values: Iterable[Point]) -> list[Point]:
        return [(self.x(x), self.y(y)) for x, y in values]

    def box(self, across: Span, up: Span, colour: str) -> None:
        (left, bottom), (right, top) = self.places(zip(across, up, strict=True))
        self.canvas.box((left, right), (bottom, top), colour)

    def joined_marks(
        self, values: Iterable[Point], colour: str, size: float, shape: str = "o"
    ) -> None:
        if places := self.places(values):
            self.canvas.line(places, colour, 1.5)
            self.canvas.marks(places, colour, size, shape)

    def label_below(self, ticks: Ticks, grid: bool = False) -> None:
        for value, label in ticks:
            x = self.x(value)
            self.canvas.text((x, self.bottom - 2 * GAP), label, INK, align="centre")
            if grid:
                self.canvas.line([(x, self.bottom), (x, self.top)], GREY, 0.8)

    def label_left(self, ticks: Ticks, grid: bool = False, size: float = 9) -> None:
        for value, label in ticks:
            y = self.y(value)
            self.canvas.text((self.left - GAP, y), label, INK, size, "right")
            if grid:
                self.canvas.line([(self.left, y), (self.right, y)], GREY, 0.8)

    def label_races(self, labels: Sequence[str]) -> None:
        """The last, and up to three more."""
        shown = range(len(labels) - 1, -1, -(1 + (len(labels) - 1) // 4))
        self.label_below((at, fitted(labels[at], 10)) for at in shown)


def left_to_right(count: int) -> Span:
    return -0.5, count - 0.5


def top_to_bottom(count: int) -> Span:
    return count - 0.5, -0.5
