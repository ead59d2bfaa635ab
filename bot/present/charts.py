"""Charts for a phone: 390 points wide, on their own white ground so that any theme can show them.

Each takes finished strings and tuples, so that equal charts are drawn once.
"""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from anyascii import anyascii

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.path import Path

MAX_BOATS = 16  # more rows than this cannot be read on a phone
CACHED = 64  # of each kind, at about 60 kB
WIDTH = 3.9  # inches, so that one hundredth is one point on the phone
BLUE = "#0072B2"
PALE = "#A9D3EE"
ORANGE = "#D55E00"
INK = "#1F2328"
GREY = "#D5D9DE"


class Titles(NamedTuple):
    title: str
    subtitle: str
    axis: str = ""


class Band(NamedTuple):
    """A chance with its interval."""

    label: str
    value: float
    low: float
    high: float
    text: str = ""


@cache
def _glyphs() -> frozenset[int]:
    from matplotlib.font_manager import findfont, get_font

    return frozenset(get_font(findfont("DejaVu Sans")).get_charmap())


def _literal(text: str, width: int) -> str:
    """Drawable, never taken for a formula, and cut in the middle, as names differ at the end."""
    text = "".join(letter if ord(letter) in _glyphs() else anyascii(letter) for letter in text)
    if len(text) > width:
        text = f"{text[: width - 7].rstrip()}…{text[-6:]}"
    return text.replace("$", r"\$")


def short_name(name: str, width: int) -> str:
    """Given names become initials, the last of them first, until the name fits."""
    parts = name.split()
    for at in reversed(range(len(parts) - 1)):
        if len(" ".join(parts)) > width and parts[at].isalpha() and parts[-1].isalpha():
            parts[at] = f"{parts[at][0]}."
    return _literal(" ".join(parts), width)


def new_axes(titles: Titles, height: float, left: float, right: float = 0.15) -> "Axes":
    """Margins are in inches. Automatic layout would double the time to draw."""
    from matplotlib.figure import Figure  # slow to import, and most commands draw nothing

    top = 0.62 if titles.subtitle else 0.42
    bottom = 0.5
    total = height + top + bottom
    figure = Figure(figsize=(WIDTH, total), dpi=200, facecolor="white")
    figure.text(
        0.03, 1 - 0.24 / total, _literal(titles.title, 38), size=11, weight="bold", color=INK
    )
    figure.text(0.03, 1 - 0.45 / total, _literal(titles.subtitle, 56), size=9, color=INK)
    figure.text(0.5, 0.09 / total, _literal(titles.axis, 56), size=9, color=INK, ha="center")
    axes = figure.add_axes(
        (left / WIDTH, bottom / total, 1 - (left + right) / WIDTH, height / total)
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=9, colors=INK)
    axes.set_axisbelow(True)
    return axes


def png(axes: "Axes") -> bytes:
    buffer = io.BytesIO()
    figure = axes.get_figure(root=True)
    assert figure
    figure.savefig(buffer, format="png", pil_kwargs={"compress_level": 3})
    return buffer.getvalue()


def _name_rows(axes: "Axes", names: Sequence[str], size: float = 9) -> None:
    """Plain texts are much quicker to draw than ticks."""
    axes.set(ylim=(len(names) - 0.5, -0.5), yticks=[])
    for row, name in enumerate(names):
        axes.text(
            -0.03,
            row,
            name,
            transform=axes.get_yaxis_transform(),
            ha="right",
            va="center",
            size=size,
            color=INK,
        )


@lru_cache(maxsize=CACHED)
def bars(titles: Titles, bands: tuple[Band, ...], ticks: tuple[tuple[float, str], ...]) -> bytes:
    """Bars from zero to the last tick, so that twice as long is twice as much.

    A thin line spans a band's interval, if it has one.
    """
    axes = new_axes(titles, 0.22 * len(bands), left=1.45, right=0.68)
    rows = range(len(bands))
    axes.barh(rows, [band.value for band in bands], 0.66, color=BLUE)
    axes.hlines(rows, [band.low for band in bands], [band.high for band in bands], INK, linewidth=1)
    _name_rows(axes, [short_name(band.label, 18) for band in bands])
    for row, band in enumerate(bands):
        axes.text(
            1.35,
            row,
            band.text,
            transform=axes.get_yaxis_transform(),
            ha="right",
            va="center",
            size=9,
            weight="bold",
            color=INK,
        )
    axes.set_xticks([tick for tick, _ in ticks], [label for _, label in ticks])
    axes.set_xlim(0, ticks[-1][0] * 1.005)
    axes.grid(axis="x", color=GREY)
    return png(axes)


@lru_cache(maxsize=CACHED)
def counts(titles: Titles, rows: tuple[tuple[str, int], ...], needed: int) -> bytes:
    """Finishes so far, against the number needed."""
    axes = new_axes(titles, 0.23 * len(rows), left=1.62)
    values = [count for _, count in rows]
    axes.barh(
        range(len(rows)), values, 0.6, color=[BLUE if count >= needed else PALE for count in values]
    )
    axes.axvline(needed, color=INK, linestyle="--", linewidth=1)
    _name_rows(axes, [short_name(name, 20) for name, _ in rows])
    top = max(needed, *values)
    axes.set(xlim=(0, top + 0.3), xticks=range(0, top + 1, 1 + top // 8))
    return png(axes)


@lru_cache(maxsize=256)
def _outline(text: str, points: float) -> "Path":
    from matplotlib.textpath import TextPath
    from matplotlib.transforms import Affine2D

    path = TextPath((0, 0), text, size=points)
    corners = np.asarray(path.vertices)
    middle = (corners[:, 0].min() + corners[:, 0].max()) / 2
    return path.transformed(Affine2D().translate(-middle, -0.36 * points).scale(1 / 72))


def _stamp(axes: "Axes", numbers: Sequence[tuple[float, float, str, bool]], points: float) -> None:
    """Draw (x, y, text, on dark ground) as one collection: hundreds of texts would be slow."""
    from matplotlib.collections import PathCollection

    stamps = PathCollection(
        [_outline(text, points) for _, _, text, _ in numbers],
        offsets=[(x, y) for x, y, _, _ in numbers],
        offset_transform=axes.transData,
        transform=axes.figure.dpi_scale_trans,
        facecolors=["white" if dark else "black" for *_, dark in numbers],
        linewidths=0,
        clip_on=False,
    )
    axes.add_collection(stamps, autolim=False)


@lru_cache(maxsize=CACHED)
def matrix(
    titles: Titles,
    names: tuple[str, ...],
    shares: tuple[tuple[float, ...], ...],
    texts: tuple[tuple[str, ...], ...],
) -> bytes:
    """Rows against columns. Colour only repeats the numbers, and NaN leaves a cell blank."""
    size = len(names)
    left = 1.5 if size < 10 else 1.25
    side = WIDTH - left - 0.05
    axes = new_axes(titles, min(max(side, 0.19 * size), 0.4 * size), left, right=0.05)
    axes.imshow(shares, cmap="RdBu", vmin=-0.15, vmax=1.15, aspect="auto", interpolation="nearest")
    points = min(10.0, side / size * 45)
    cells = [
        (column, row, text, abs(shares[row][column] - 0.5) > 0.36)
        for row, line in enumerate(texts)
        for column, text in enumerate(line)
        if text
    ]
    _stamp(
        axes,
        cells
        + [
            (column, size + 0.1 - 0.25 * (size < 10), str(column + 1), False)
            for column in range(size)
        ],
        points,
    )
    _name_rows(
        axes,
        [f"{short_name(name, 17 if size < 10 else 14)} {row}" for row, name in enumerate(names, 1)],
        8,
    )
    axes.set_xticks([])
    return png(axes)


def label_races(axes: "Axes", labels: Sequence[str]) -> None:
    shown = range(len(labels) - 1, -1, -(1 + (len(labels) - 1) // 4))
    axes.set_xticks(shown, [_literal(labels[at], 10) for at in shown])
    axes.set_xlim(-0.5, len(labels) - 0.5)
    axes.grid(axis="y", color=GREY)


@lru_cache(maxsize=CACHED)
def trend(titles: Titles, bands: tuple[Band, ...]) -> bytes:
    axes = new_axes(titles, 2.1, left=0.52, right=0.3)
    races = range(len(bands))
    low = [band.low for band in bands]
    high = [band.high for band in bands]
    axes.fill_between(races, low, high, color=PALE, linewidth=6 if len(bands) == 1 else 0)
    axes.plot(races, [band.value for band in bands], "o-", color=BLUE, markersize=4, clip_on=False)
    axes.set_yticks([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])
    label_races(axes, [band.label for band in bands])
    return png(axes)


@lru_cache(maxsize=CACHED)
def season(titles: Titles, races: tuple[tuple[str, int | None, int], ...]) -> bytes:
    """Per race: its label, the boat's place or None, and the number of finishers."""
    axes = new_axes(titles, 2.1, left=0.4, right=0.3)
    last = max(2, *(finishers for _, _, finishers in races))
    axes.bar(
        range(len(races)), [finishers for _, _, finishers in races], 0.7, 0.5, color=PALE, alpha=0.5
    )
    placed = [(at, place) for at, (_, place, _) in enumerate(races) if place]
    axes.plot(
        [at for at, _ in placed], [place for _, place in placed], "o-", color=BLUE, markersize=5
    )
    missed = [at for at, (_, place, _) in enumerate(races) if not place]
    axes.plot(missed, [last + 1] * len(missed), "x", color=ORANGE, markeredgewidth=2)
    axes.set(ylim=(last + 1.6, 0.4), yticks=range(1, last + 1, 1 + last // 8))
    label_races(axes, [label for label, _, _ in races])
    return png(axes)


@lru_cache(maxsize=CACHED)
def calibration(titles: Titles, points: tuple[tuple[float, float, int], ...]) -> bytes:
    """Per band: the chance stated, the share that came true, and the number of pairs."""
    axes = new_axes(titles, 2.5, left=0.52, right=0.25)
    stated, observed, _ = zip(*points, strict=True)
    axes.plot([0.5, 1], [0.5, 1], "--", color=INK, linewidth=1)
    axes.plot(stated, observed, "o", color=BLUE, markersize=7, clip_on=False)
    for x, y, pairs in points:
        axes.annotate(
            f"n={pairs}",
            (x, y),
            (-7, 5),
            textcoords="offset points",
            ha="right",
            size=8,
            color=INK,
        )
    axes.set_xlim(0.45, 1.01)
    tenths = range(min(4, int(min(observed) * 10)), 11)
    axes.set_xticks(
        [tenth / 10 for tenth in range(5, 11)], [f"{tenth}0%" for tenth in range(5, 11)]
    )
    axes.set_yticks([tenth / 10 for tenth in tenths], [f"{tenth * 10}%" for tenth in tenths])
    axes.grid(color=GREY)
    return png(axes)
