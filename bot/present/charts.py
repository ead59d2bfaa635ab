"""The charts. Each takes finished strings and tuples, so that equal charts are drawn once."""

from functools import lru_cache
from math import isnan
from typing import NamedTuple

from bot.present.plot import (
    BLUE,
    GAP,
    INK,
    ORANGE,
    PALE,
    QUARTERS,
    WIDTH,
    Plot,
    left_to_right,
    short_name,
    top_to_bottom,
)
from bot.present.plot import Titles as Titles

MAX_BOATS = 16  # more rows than this cannot be read on a phone
CACHED = 128  # of each kind, at about 60 kB
FAINT = "#D4E9F6"


class Band(NamedTuple):
    """A chance with its interval."""

    label: str
    value: float
    low: float
    high: float
    text: str = ""


@lru_cache(maxsize=CACHED)
def bars(titles: Titles, bands: tuple[Band, ...], ticks: tuple[tuple[float, str], ...]) -> bytes:
    """Bars from zero to the last tick, so that twice as long is twice as much.

    A thin line spans a band's interval, if it has one.
    """
    most = ticks[-1][0]
    plot = Plot(titles, 0.22 * len(bands), (1.45, 0.68), (0, most), top_to_bottom(len(bands)))
    plot.label_below(ticks, grid=True)
    plot.label_left(enumerate(short_name(band.label, 18) for band in bands))
    for row, band in enumerate(bands):
        plot.box((0, min(band.value, most)), (row - 0.33, row + 0.33), BLUE)
        plot.canvas.line(plot.places([(band.low, row), (min(band.high, most), row)]), INK, 1)
        plot.canvas.text((WIDTH - 0.06, plot.y(row)), band.text, INK, align="right", bold=True)
    return plot.canvas.png()


@lru_cache(maxsize=CACHED)
def counts(titles: Titles, rows: tuple[tuple[str, int], ...], needed: int) -> bytes:
    """Finishes so far, against the number needed."""
    most = max(needed, *(count for _, count in rows))
    plot = Plot(titles, 0.23 * len(rows), (1.62, 0.15), (0, most + 0.3), top_to_bottom(len(rows)))
    plot.label_below((count, str(count)) for count in range(0, most + 1, 1 + most // 8))
    plot.label_left(enumerate(short_name(name, 20) for name, _ in rows))
    for row, (_, count) in enumerate(rows):
        plot.box((0, count), (row - 0.3, row + 0.3), BLUE if count >= needed else PALE)
    mark = plot.x(needed)
    plot.canvas.line([(mark, plot.bottom), (mark, plot.top)], INK, 1, dashed=True)
    return plot.canvas.png()


@lru_cache(maxsize=CACHED)
def matrix(
    titles: Titles,
    names: tuple[str, ...],
    shares: tuple[tuple[float, ...], ...],
    texts: tuple[tuple[str, ...], ...],
) -> bytes:
    """Rows against columns. Colour only repeats the numbers, and NaN leaves a cell blank."""
    from bot.present.canvas import red_to_blue

    size = len(names)
    left, name_width = (1.5, 17) if size < 10 else (1.25, 14)
    side = WIDTH - left - GAP
    height = min(max(side, 0.19 * size), 0.4 * size)
    points = min(10.0, side / size * 45)
    plot = Plot(titles, height, (left, GAP), left_to_right(size), top_to_bottom(size))
    for row, name in enumerate(names):
        plot.label_left([(row, f"{short_name(name, name_width)} {row + 1}")], size=8)
        plot.canvas.text((plot.x(row), plot.bottom - 0.11), str(row + 1), INK, points, "centre")
        for column, (share, text) in enumerate(zip(shares[row], texts[row], strict=True)):
            if not isnan(share):
                ground = red_to_blue((share + 0.15) / 1.3)  # the darkest ends would hide the text
                plot.box((column - 0.5, column + 0.5), (row - 0.5, row + 0.5), ground)
            ink = "white" if abs(share - 0.5) > 0.36 else "black"
            plot.canvas.text((plot.x(column), plot.y(row)), text, ink, points, "centre")
    return plot.canvas.png()


@lru_cache(maxsize=CACHED)
def trend(titles: Titles, bands: tuple[Band, ...]) -> bytes:
    plot = Plot(titles, 2.1, (0.52, 0.3), left_to_right(len(bands)), (0, 1))
    plot.label_left(QUARTERS, grid=True)
    plot.label_races([band.label for band in bands])
    lows = plot.places(enumerate(band.low for band in bands))
    highs = plot.places(enumerate(band.high for band in bands))
    if len(bands) == 1:
        plot.canvas.line(lows + highs, PALE, 6)
    plot.canvas.area(lows + highs[::-1], PALE)
    plot.joined_marks(enumerate(band.value for band in bands), BLUE, 4)
    return plot.canvas.png()


@lru_cache(maxsize=CACHED)
def season(titles: Titles, races: tuple[tuple[str, int | None, int], ...]) -> bytes:
    """Per race: its label, the boat's place or None, and the number of finishers."""
    last = max(2, *(finishers for _, _, finishers in races))
    plot = Plot(titles, 2.1, (0.4, 0.3), left_to_right(len(races)), (last + 1.6, 0.4))
    for at, (_, _, finishers) in enumerate(races):
        plot.box((at - 0.35, at + 0.35), (0.5, finishers + 0.5), FAINT)
    plot.label_left(((place, str(place)) for place in range(1, last + 1, 1 + last // 8)), grid=True)
    plot.label_races([label for label, _, _ in races])
    plot.joined_marks([(at, place) for at, (_, place, _) in enumerate(races) if place], BLUE, 5)
    missed = [(at, last + 1) for at, (_, place, _) in enumerate(races) if not place]
    plot.canvas.marks(plot.places(missed), ORANGE, 6, "x")
    return plot.canvas.png()


@lru_cache(maxsize=CACHED)
def calibration(titles: Titles, points: tuple[tuple[float, float, int], ...]) -> bytes:
    """Per band: the chance stated, the share that came true, and the number of pairs."""
    lowest = min(4, *(int(observed * 10) for _, observed, _ in points))
    tenths = [(tenth / 10, f"{tenth * 10}%") for tenth in range(11)]
    plot = Plot(titles, 2.5, (0.52, 0.25), (0.45, 1.01), (lowest / 10, 1.02))
    plot.label_below(tenths[5:], grid=True)
    plot.label_left(tenths[lowest:], grid=True)
    plot.canvas.line(plot.places([(0.5, 0.5), (1, 1)]), INK, 1, dashed=True)
    places = plot.places((stated, observed) for stated, observed, _ in points)
    plot.canvas.marks(places, BLUE, 7)
    for (x, y), (_, _, pairs) in zip(places, points, strict=True):
        plot.canvas.text((x - 0.1, y + 0.11), f"n={pairs}", INK, 8, "right")
    return plot.canvas.png()
