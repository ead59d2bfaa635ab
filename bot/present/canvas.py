"""A chart's ground, and the few marks that our charts are made of.

It draws straight on matplotlib's renderer. A `Figure` with its `Axes` takes five times as long.
Import it only to draw, as matplotlib is slow to load, and draw in one thread at a time.
"""

import io
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Literal

import numpy as np
from anyascii import anyascii
from matplotlib import colormaps
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_hex, to_rgba
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

Point = tuple[float, float]
Span = tuple[float, float]
Align = Literal["left", "centre", "right"]

DOTS_PER_INCH = 200
POINTS_PER_INCH = 72
CAPITALS = 0.73  # their height, as a share of the font's size
_SHARE_LEFT_OF_ANCHOR = {"left": 0.0, "centre": 0.5, "right": 1.0}


@cache
def _font(bold: bool) -> FontProperties:
    return FontProperties(family="DejaVu Sans", weight="bold" if bold else "normal")


@cache
def _letters() -> frozenset[int]:
    regular, bold = (get_font(findfont(_font(bold))).get_charmap() for bold in (False, True))
    return frozenset(regular.keys() & bold.keys())


def drawable(text: str) -> str:
    return "".join(letter if ord(letter) in _letters() else anyascii(letter) for letter in text)


@lru_cache(maxsize=1024)
def _outline(text: str, bold: bool) -> tuple[Path, float]:
    """With its width, for a font of size 1. Nothing in the text is taken for a formula."""
    corners, codes = text_to_path.get_text_path(_font(bold), drawable(text), ismath=False)
    points = np.asarray(corners, dtype=float).reshape(-1, 2) / text_to_path.FONT_SCALE
    return Path(points, codes), float(points[:, 0].max(initial=0))


def red_to_blue(share: float) -> str:
    return _reds_and_blues()[min(int(share * 256), 255)]


@cache
def _reds_and_blues() -> list[str]:
    return [to_hex(tuple(colour)) for colour in colormaps["RdBu"](np.arange(256))]


@lru_cache(maxsize=512)
def _pen(colour: str, width: float = 0, dashed: bool = False) -> GraphicsContextBase:
    pen = GraphicsContextBase()
    pen.set_foreground(to_rgba(colour))
    pen.set_linewidth(width)
    if dashed:
        pen.set_dashes(0, [3.7, 1.6])
    return pen


class Canvas:
    """Places are in inches from the bottom left corner. Sizes and widths are in points."""

    def __init__(self, width: float, height: float) -> None:
        size = round(width * DOTS_PER_INCH), round(height * DOTS_PER_INCH)
        self._renderer = RendererAgg(*size, DOTS_PER_INCH)
        self._inches = Affine2D().scale(DOTS_PER_INCH)
        np.asarray(self._renderer.buffer_rgba())[:] = 255  # white

    def text(
        self,
        at: Point,
        text: str,
        colour: str,
        size: float = 9,
        align: Align = "left",
        bold: bool = False,
    ) -> None:
        """The middle of its capitals is level with `at`."""
        if text.strip():
            outline, width = _outline(text, bold)
            placing = Affine2D().translate(-width * _SHARE_LEFT_OF_ANCHOR[align], -CAPITALS / 2)
            placing.scale(size / POINTS_PER_INCH).translate(*at).scale(DOTS_PER_INCH)
            self._renderer.draw_path(_pen(colour), outline, placing, to_rgba(colour))

    def line(
        self, points: Sequence[Point], colour: str, width: float, dashed: bool = False
    ) -> None:
        """A point with a NaN leaves a gap."""
        self._renderer.draw_path(_pen(colour, width, dashed), Path(points), self._inches)

    def area(self, corners: Sequence[Point], colour: str) -> None:
        outline = Path([*corners, corners[0]], closed=True)
        self._renderer.draw_path(_pen(colour), outline, self._inches, to_rgba(colour))

    def box(self, across: Span, up: Span, colour: str) -> None:
        left, right = across
        bottom, top = up
        self.area([(left, bottom), (right, bottom), (right, top), (left, top)], colour)

    def marks(self, points: Iterable[Point], colour: str, size: float, shape: str = "o") -> None:
        """`shape` is one of matplotlib's markers. A point with a NaN gets none."""
        if places := list(points):
            marker = MarkerStyle(shape)
            sizing = marker.get_transform() + Affine2D().scale(
                size * DOTS_PER_INCH / POINTS_PER_INCH
            )
            pen = _pen(colour, 1 if marker.is_filled() else 2)
            self._renderer.draw_markers(
                pen, marker.get_path(), sizing, Path(places), self._inches, to_rgba(colour)
            )

    def png(self) -> bytes:
        file = io.BytesIO()
        image = Image.fromarray(np.asarray(self._renderer.buffer_rgba())).convert("RGB")
        image.save(file, "png", compress_level=2)
        return file.getvalue()
