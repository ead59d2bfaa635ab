"""The charts, as PNG or SVG. Each takes finished strings and tuples, to be sent to a process."""

from math import isnan
from typing import Any, NamedTuple

from bot.present.card import ImageType
from bot.present.figure import (
    BLUE,
    FAINT,
    INK,
    ORANGE,
    PALE,
    WIDTH,
    CellText,
    image_of,
    label_below,
    label_chances,
    label_left,
    label_races,
    label_rows,
    new_chart,
    short_name,
    write_in_cells,
)
from bot.present.figure import Titles as Titles

MAX_BOATS = 16  # more rows than this cannot be read on a phone

# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers repeat them.
LINE_STYLES = (
    (BLUE, "o"),
    (ORANGE, "s"),
    ("#009E73", "^"),
    ("#CC79A7", "D"),
    ("#555555", "v"),
)


class Band(NamedTuple):
    """A chance with its interval."""

    label: str
    value: float
    low: float
    high: float
    text: str = ""


class ChanceLine(NamedTuple):
    """One boat's chance after each race day."""

    name: str
    chances: tuple[float, ...]  # NaN leaves a gap
    now: str


def bars(
    titles: Titles,
    bands: tuple[Band, ...],
    ticks: tuple[tuple[float, str], ...],
    image_type: ImageType = "png",
) -> bytes:
    """Bars from zero to the last tick, so that twice as long is twice as much.

    A thin line spans a band's interval, if it has one.
    """
    rows = range(len(bands))
    axes = new_chart(titles, 0.22 * len(bands), left=1.45, right=0.68)
    axes.barh(rows, [band.value for band in bands], height=0.66, color=BLUE)
    axes.hlines(rows, [b.low for b in bands], [b.high for b in bands], INK, linewidth=1)
    for row, band in enumerate(bands):
        axes.annotate(
            band.text,
            (0.985, row),
            xycoords=("figure fraction", "data"),
            ha="right",
            va="center_baseline",
            weight="bold",
        )
    label_rows(axes, [short_name(band.label, 18) for band in bands])
    label_below(axes, ticks)
    axes.set_xlim(0, ticks[-1][0])
    axes.grid(axis="x", clip_on=False)
    return image_of(axes, image_type)


def counts(
    titles: Titles, rows: tuple[tuple[str, int], ...], needed: int, image_type: ImageType = "png"
) -> bytes:
    """Finishes so far, against the number needed."""
    finishes = [count for _, count in rows]
    most = max(needed, *finishes)
    axes = new_chart(titles, 0.23 * len(rows), left=1.62, right=0.15)
    colours = [BLUE if count >= needed else PALE for count in finishes]
    axes.barh(range(len(rows)), finishes, height=0.6, color=colours)
    axes.axvline(needed, color=INK, linewidth=1, linestyle="--")
    label_rows(axes, [short_name(name, 20) for name, _ in rows])
    label_below(axes, ((count, str(count)) for count in range(0, most + 1, 1 + most // 8)))
    axes.set_xlim(0, most + 0.3)
    return image_of(axes, image_type)


def matrix(
    titles: Titles,
    names: tuple[str, ...],
    shares: tuple[tuple[float, ...], ...],
    texts: tuple[tuple[str, ...], ...],
    image_type: ImageType = "png",
) -> bytes:
    """A heat map of rows against columns. Colour only repeats the numbers, and NaN is blank."""
    size = len(names)
    left, right = 1.4, 0.05
    cell = (WIDTH - left - right) / size
    points = min(11.0, cell * 45)
    axes = new_chart(titles, size * min(max(cell, 0.19), 0.4), left, right)
    # The range is wider than the shares', as the darkest colours would hide the text.
    axes.pcolormesh(
        range(size), range(size), shares, shading="nearest", cmap="RdBu", vmin=-0.15, vmax=1.15
    )
    cells = [
        CellText(column, row, text, "white" if abs(share - 0.5) > 0.36 else "black")
        for row in range(size)
        for column, (share, text) in enumerate(zip(shares[row], texts[row], strict=True))
        if text and not isnan(share)
    ]
    write_in_cells(axes, cells, points)
    label_rows(axes, [f"{short_name(name, 15)} {row + 1}" for row, name in enumerate(names)])
    label_below(axes, ((column, str(column + 1)) for column in range(size)))
    axes.tick_params(labelsize=min(9, points + 2))
    axes.tick_params(axis="x", labelsize=points)
    return image_of(axes, image_type)


def trend(titles: Titles, bands: tuple[Band, ...], image_type: ImageType = "png") -> bytes:
    """A chance after each race day, inside its interval."""
    days = range(len(bands))
    lows = [band.low for band in bands]
    highs = [band.high for band in bands]
    axes = new_chart(titles, 2.1, left=0.52, right=0.3)
    if len(bands) == 1:
        axes.vlines(days, lows, highs, PALE, linewidth=6)
    axes.fill_between(days, lows, highs, color=PALE, linewidth=0)
    axes.plot([band.value for band in bands], "o-", color=BLUE, markersize=4, clip_on=False)
    label_races(axes, [band.label for band in bands])
    label_chances(axes)
    axes.set_ylim(-0.005, 1.005)
    return image_of(axes, image_type)


def lines(
    titles: Titles,
    labels: tuple[str, ...],
    boats: tuple[ChanceLine, ...],
    image_type: ImageType = "png",
) -> bytes:
    """Several boats' chances after each race day, under a key that has today's."""
    plot_height = 1.9
    key_row = 0.2 / plot_height  # in the units of the chances
    top = 1 + key_row * (len(boats) + 0.5)
    axes = new_chart(titles, plot_height * top, left=0.52, right=0.3)
    beside: dict[str, Any] = {"transform": axes.get_yaxis_transform(), "clip_on": False}
    for row, (boat, (colour, marker)) in enumerate(zip(boats, LINE_STYLES, strict=False)):
        first_on_top = 3 - row / len(boats)
        axes.plot(boat.chances, color=colour, marker=marker, markersize=4, zorder=first_on_top)
        level = top - (row + 0.3) * key_row
        axes.plot(-0.06, level, color=colour, marker=marker, markersize=6, **beside)
        axes.text(0, level, short_name(boat.name, 26), va="center_baseline", **beside)
        axes.text(1.04, level, boat.now, ha="right", va="center_baseline", weight="bold", **beside)
    label_races(axes, labels)
    label_chances(axes)
    axes.set_ylim(-0.03, top)
    return image_of(axes, image_type)


def season(
    titles: Titles, races: tuple[tuple[str, int | None, int], ...], image_type: ImageType = "png"
) -> bytes:
    """A boat's places. Per race: its label, the place or None, and the number of finishers."""
    fleets = [finishers for _, _, finishers in races]
    placed = {at: place for at, (_, place, _) in enumerate(races) if place}
    missed = [at for at in range(len(races)) if at not in placed]
    last = max(2, *fleets)
    axes = new_chart(titles, 2.1, left=0.4, right=0.3)
    axes.bar(range(len(races)), fleets, width=0.7, bottom=0.5, color=FAINT, zorder=0)
    axes.plot(list(placed), list(placed.values()), "o-", color=BLUE, markersize=5)
    axes.plot(missed, [last + 1] * len(missed), "x", color=ORANGE, markeredgewidth=2)
    label_races(axes, [label for label, _, _ in races])
    label_left(axes, ((place, str(place)) for place in range(1, last + 1, 1 + last // 8)))
    axes.set_ylim(last + 1.6, 0.4)
    axes.grid(axis="y")
    return image_of(axes, image_type)


def calibration(
    titles: Titles, points: tuple[tuple[float, float, int], ...], image_type: ImageType = "png"
) -> bytes:
    """Forecasts against outcomes. Per band: the chance, the share that came true, and the pairs."""
    lowest = min(4, *(int(observed * 10) for _, observed, _ in points))
    tenths = [(tenth / 10, f"{tenth * 10}%") for tenth in range(11)]
    axes = new_chart(titles, 2.5, left=0.52, right=0.25)
    axes.plot([0.5, 1], [0.5, 1], "--", color=INK, linewidth=1)
    for stated, observed, pairs in points:
        axes.plot(stated, observed, "o", color=BLUE, markersize=7, clip_on=False)
        is_above = observed >= stated  # its label keeps clear of the dashed line
        axes.annotate(
            f"n={pairs}",
            (stated, observed),
            xytext=(-7, 5) if is_above else (0, -14),
            textcoords="offset points",
            ha="right" if is_above else "center",
            size=8,
        )
    label_below(axes, tenths[5:])
    label_left(axes, tenths[lowest:])
    axes.set(xlim=(0.45, 1.01), ylim=(lowest / 10 - 0.002, 1.02))
    axes.grid()
    return image_of(axes, image_type)
