"""The picture that a chat shows with a link to a page.

Every boat and race has its own, so they are drawn with Pillow: matplotlib takes ten times as long.
"""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageColor, ImageDraw, ImageFont

from bot.present.figure import FONT, fitted
from bot.present.picture import GOLD, NAVY

# In pixels. Chats crop a picture that has other proportions.
WIDTH = 764
HEIGHT = 400
MARGIN = 32
BANNER = 152
ROW = 76
MAX_ROWS = 3

# The picture has 16 shades from navy to white, and gold. That makes its file small.
DARK = 0
LIGHT = 15
ACCENT = 16


class LinkPreview(NamedTuple):
    """What a page's picture says."""

    title: str
    subtitle: str
    rows: Sequence[tuple[str, str]] = ()  # each has words on the left, and a figure on the right

    def draw(self) -> bytes:
        image = Image.new("L", (WIDTH, HEIGHT), LIGHT)
        image.paste(DARK, (0, 0, WIDTH, BANNER))
        image.paste(ACCENT, (0, BANNER - 6, WIDTH, BANNER))
        across = WIDTH - 2 * MARGIN
        _write(image, _lettering(self.title, 46, across, bold=True), MARGIN, 24, LIGHT)
        _write(image, _lettering(self.subtitle, 28, across), MARGIN, 90, LIGHT)
        for number, (words, figure) in enumerate(self.rows[:MAX_ROWS]):
            top = BANNER + 26 + number * ROW
            right = _lettering(figure, 34, across // 2, bold=True)
            _write(image, right, WIDTH - MARGIN - right.width, top, DARK)
            _write(image, _lettering(words, 34, across - right.width - MARGIN), MARGIN, top, DARK)
        image.putpalette(_palette())
        file = io.BytesIO()
        image.save(file, "png", compress_level=3)
        return file.getvalue()


def _write(image: Image.Image, lettering: Image.Image, left: int, top: int, shade: int) -> None:
    image.paste(shade, (left, top), mask=lettering)


@lru_cache(maxsize=256)
def _lettering(words: str, size: int, room: int, bold: bool = False) -> Image.Image:
    """Return a stencil of the words. If they lack room they are set smaller, and then cut."""
    words = fitted(words, 80)
    share = room / max(_font(size, bold).getlength(words), 1)
    font = _font(int(size * min(max(share, 0.7), 1)), bold)
    while font.getlength(words) > room:
        words = fitted(words, len(words) - 1)
    stencil = Image.new("L", (round(font.getlength(words)) + 2, round(1.3 * size)))
    ImageDraw.Draw(stencil).text((0, size), words, fill=255, font=font, anchor="ls")
    return stencil


@cache
def _font(size: int, bold: bool) -> ImageFont.FreeTypeFont:
    from matplotlib.font_manager import FontProperties, findfont

    path = findfont(FontProperties(family=FONT, weight="bold" if bold else "normal"))
    return ImageFont.truetype(str(path), size, layout_engine=ImageFont.Layout.BASIC)


@cache
def _palette() -> list[int]:
    navy = ImageColor.getrgb(NAVY)
    shades = [part + (255 - part) * shade // LIGHT for shade in range(LIGHT + 1) for part in navy]
    return [*shades, *ImageColor.getrgb(GOLD)]
