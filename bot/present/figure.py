"""The ground that every chart is drawn on: a matplotlib `Figure` as wide as a phone.

It is white, so that any theme can show it. matplotlib is slow to load, so it is imported only
when something is drawn.
"""

import io
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from anyascii import anyascii

from bot.present.card import ImageType, cut_in_the_middle

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.path import Path

WIDTH = 3.9  # inches, so that one hundredth is one point on the phone
ABOVE = 0.62  # inches for the titles
BELOW = 0.5  # inches for the labels and the axis' title
BLUE = "#0072B2"
PALE = "#A9D3EE"
FAINT = "#D4E9F6"
ORANGE = "#D55E00"
INK = "#1F2328"
GREY = "#D5D9DE"
FONT = "DejaVu Sans"  # comes with matplotlib

Ticks = Iterable[tuple[float, str]]


class Titles(NamedTuple):
    """The words above a chart, and under its horizontal axis."""

    title: str
    subtitle: str
    axis: str = ""


class CellText(NamedTuple):
    """A short text in the middle of one cell of a grid."""

    column: int
    row: int
    text: str
    colour: str


@cache
def load_matplotlib() -> None:
    """Imports matplotlib and gives it our style, whatever a `matplotlibrc` says."""
    import matplotlib.figure

    matplotlib.rcdefaults()
    matplotlib.rc("font", size=9, family="sans-serif", **{"sans-serif": [FONT]})
    matplotlib.rc("text", color=INK, parse_math=False)  # a name with two $ is no formula
    matplotlib.rc("axes", axisbelow=True)
    matplotlib.rc("axes.spines", left=False, right=False, top=False, bottom=False)
    matplotlib.rc("xtick", labelcolor=INK, **{"major.size": 0, "major.pad": 4})
    matplotlib.rc("ytick", labelcolor=INK, **{"major.size": 0, "major.pad": 4})
    matplotlib.rc("grid", color=GREY)
    matplotlib.rc("savefig", dpi=200)
    matplotlib.rc("svg", fonttype="none", hashsalt="fleetodds")  # equal charts are equal files


def new_figure(width: float, height: float) -> "Figure":
    """An empty figure, in inches. matplotlib is not thread-safe, so only one thread may draw."""
    load_matplotlib()
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height))


def new_chart(titles: Titles, height: float, left: float, right: float) -> "Axes":
    """Axes of this height with their titles, between margins of `left` and `right` inches."""
    whole = BELOW + height + ABOVE
    figure = new_figure(WIDTH, whole)
    inches: dict[str, Any] = {"transform": figure.dpi_scale_trans}
    figure.text(0.12, whole - 0.24, fitted(titles.title, 38), size=11, weight="bold", **inches)
    figure.text(0.12, whole - 0.45, fitted(titles.subtitle, 56), **inches)
    figure.text(WIDTH / 2, 0.1, fitted(titles.axis, 56), ha="center", **inches)
    inside = WIDTH - left - right
    return figure.add_axes((left / WIDTH, BELOW / whole, inside / WIDTH, height / whole))


def image_of(drawn: "Axes | Figure", image_type: ImageType) -> bytes:
    """The whole figure as a file."""
    figure = drawn.get_figure(root=True)
    assert figure
    file = io.BytesIO()
    if image_type == "svg":
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    else:
        figure.savefig(file, format="png", pil_kwargs={"compress_level": 3})
    return file.getvalue()


def label_below(axes: "Axes", ticks: Ticks) -> None:
    labels = dict(ticks)
    axes.set_xticks(list(labels), list(labels.values()))


def label_left(axes: "Axes", ticks: Ticks) -> None:
    labels = dict(ticks)
    axes.set_yticks(list(labels), list(labels.values()))


def label_rows(axes: "Axes", labels: Sequence[str]) -> None:
    """Makes a row for each label, the first at the top."""
    label_left(axes, enumerate(labels))
    axes.set_ylim(len(labels) - 0.5, -0.5)


def label_races(axes: "Axes", labels: Sequence[str]) -> None:
    """Makes a column for each race, and labels the last and up to three more."""
    step = 1 + (len(labels) - 1) // 4
    label_below(axes, ((at, fitted(labels[at], 10)) for at in range(len(labels) - 1, -1, -step)))
    axes.set_xlim(-0.5, len(labels) - 0.5)


def label_chances(axes: "Axes") -> None:
    label_left(axes, ((percent / 100, f"{percent}%") for percent in range(0, 101, 25)))
    axes.grid(axis="y")


def write_in_cells(axes: "Axes", cells: Sequence[CellText], points: float) -> None:
    """As one collection of outlines: hundreds of texts would double the time of drawing."""
    from matplotlib.collections import PathCollection
    from matplotlib.transforms import Affine2D

    outlines = PathCollection(
        [_outline(cell.text) for cell in cells],
        offsets=[(cell.column, cell.row) for cell in cells] or None,
        offset_transform=axes.transData,
        transform=Affine2D().scale(points / 72) + axes.figure.dpi_scale_trans,
        facecolors=[cell.colour for cell in cells],
        linewidths=0,
        snap=False,
    )
    axes.add_collection(outlines, autolim=False)


@lru_cache(maxsize=256)
def _outline(text: str) -> "Path":
    """One point high, around its own middle."""
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    path = TextPath((0, 0), text, size=1)
    middle = path.get_extents().get_points().mean(axis=0)
    return path.transformed(Affine2D().translate(*-middle))


def fitted(text: str, width: int) -> str:
    """At most `width` letters, with those that the font lacks spelled in Latin ones."""
    drawable = "".join(each if ord(each) in _letters() else anyascii(each) for each in text)
    return cut_in_the_middle(drawable, width, kept_at_end=6)


def short_name(name: str, width: int) -> str:
    """Given names become initials, the last of them first, until the name fits."""
    parts = name.split()
    for at in reversed(range(len(parts) - 1)):
        if len(" ".join(parts)) > width and parts[at].isalpha() and parts[-1].isalpha():
            parts[at] = f"{parts[at][0]}."
    return fitted(" ".join(parts), width)


@cache
def _letters() -> frozenset[int]:
    """The code points that the font has in both weights."""
    from matplotlib.font_manager import FontProperties, findfont, get_font

    regular, bold = (
        get_font(findfont(FontProperties(family=FONT, weight=weight))).get_charmap()
        for weight in ("normal", "bold")
    )
    return frozenset(regular.keys() & bold.keys())
