"""Taking the ruled tables and the other lines of text off a PDF's pages, with pdfplumber."""

import gc
import io
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pdfplumber
from pdfminer.pdfpage import PDFPage
from pdfplumber.page import Page
from pdfplumber.table import Table as FoundTable
from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.text import extract_text, extract_words

from bot.text import UserError

MAX_PAGES = 300
_NEAR = 4  # points: more than a thick ruled line, and less than a line of text

Letter = dict[str, Any]  # one character with its position, as pdfplumber gives it


class Line(NamedTuple):
    """A line of text that lies outside every table. Positions are in points from the top left."""

    top: float
    bottom: float
    pieces: list[str]  # the text, cut where there is more room than a space takes

    @property
    def text(self) -> str:
        """Return the whole line."""
        return " ".join(self.pieces)


class Table(NamedTuple):
    """A ruled table, or as much of it as is on one page."""

    top: float
    bottom: float
    edges: list[float]  # of its columns, from left to right
    rows: list[list[str]]  # a cell's lines are joined by newlines
    is_cut: bool  # a ruled line or the page's edge cuts through some cell's text


class PrintedPage(NamedTuple):
    """What is on one page, from top to bottom."""

    number: int
    height: float
    parts: list[Line | Table]
    is_picture: bool  # it has an image and no text, as a scan has


def printed_pages(data: bytes) -> list[PrintedPage]:
    """Return what is on each page of a PDF. Raises `UserError` if it is damaged or too long."""
    try:
        with pdfplumber.open(io.BytesIO(data)) as pdf:
            if any(islice(PDFPage.create_pages(pdf.doc), MAX_PAGES, None)):
                raise UserError("pdf.too_many_pages", limit=MAX_PAGES)
            return [_printed(page) for page in pdf.pages]
    except (UserError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise nearly anything in pdfminer
        raise UserError("pdf.damaged") from error


def _printed(page: Page) -> PrintedPage:
    """Return the page's tables and lines, and free the memory that its letters took."""
    tables = [table for table in page.find_tables() if not _is_a_banner(table)]
    tables = [table for table in tables if not any(_frames(table, other) for other in tables)]
    outside = page.chars
    parts: list[Line | Table] = []
    for table in tables:
        inside, outside = _split(outside, table.bbox)
        parts.append(_table(table, inside, page))
    parts += _lines(outside)
    is_picture = not page.chars and bool(page.images)
    printed = PrintedPage(page.page_number, page.height, sorted(parts, key=_top), is_picture)
    page.close()
    gc.collect(0)  # the process that reads files has automatic collection turned off
    return printed


def _top(part: Line | Table) -> float:
    """Return how far down its page a line or a table begins."""
    return part.top


def _is_a_banner(table: FoundTable) -> bool:
    """Return whether a table is only a box or two around a title, one above the other."""
    return len(table.cells) < 3 and len({cell[0] for cell in table.cells}) == 1


def _frames(outer: FoundTable, inner: FoundTable) -> bool:
    """Return whether `outer` lies all around `inner`, and so is only the page's layout."""
    left, top, right, bottom = outer.bbox
    x0, y0, x1, y1 = inner.bbox
    return left < x0 and top < y0 and x1 < right and y1 < bottom


def _split(letters: Sequence[Letter], box: Sequence[float]) -> tuple[list[Letter], list[Letter]]:
    """Return the letters whose middles are inside a box, and those whose middles are not."""
    left, top, right, bottom = box
    inside: list[Letter] = []
    outside: list[Letter] = []
    for letter in letters:
        x = (letter["x0"] + letter["x1"]) / 2
        y = (letter["top"] + letter["bottom"]) / 2
        (inside if left <= x < right and top <= y < bottom else outside).append(letter)
    return inside, outside


def _table(table: FoundTable, letters: list[Letter], page: Page) -> Table:
    """Return a table's cells as text, given the letters that lie within its outline."""
    _, top, right, bottom = table.bbox
    is_cut = right > page.bbox[2] or _has_half_a_row(table, page)
    rows = []
    for row in table.rows:
        texts = []
        in_row, letters = _split(letters, row.bbox)
        for cell in row.cells:
            own: list[Letter] = []
            if cell:  # otherwise a merged cell covers it
                own, in_row = _split(in_row, cell)
                is_cut |= any(_overhangs(letter, cell) for letter in own)
            texts.append(extract_text(own) if own else "")
        rows.append(texts)
        letters += in_row  # beside a cell that spans several rows
    is_cut |= any(letter["text"].strip() for letter in letters)  # in a gap between the cells
    edges = sorted({cell[0] for cell in table.cells} | {right})
    return Table(top, bottom, edges, rows, is_cut)


def _has_half_a_row(table: FoundTable, page: Page) -> bool:
    """Return whether a line between two columns runs on below the table's last whole row.

    A browser may break the page inside a row, and so between a sailor's first and last names.
    """
    left, _, right, bottom = table.bbox
    return any(
        left + _NEAR < edge["x0"] < right - _NEAR
        and edge["top"] < bottom + 1 < edge["bottom"] - _NEAR
        for edge in page.vertical_edges
    )


def _overhangs(letter: Letter, cell: Sequence[float]) -> bool:
    """Return whether a visible letter lies across the left or the right side of its cell.

    That is where a spreadsheet cuts off a text that is too long for its column.
    """
    is_within = cell[0] - 0.5 < letter["x0"] and letter["x1"] < cell[2]
    return not is_within and not letter["text"].isspace()


def _lines(letters: list[Letter]) -> list[Line]:
    """Return the lines of text that these letters make."""
    lines = []
    for words in cluster_objects(extract_words(letters), "top", tolerance=3):
        words.sort(key=lambda word: word["x0"])
        pieces = [words[0]["text"]]
        for before, word in pairwise(words):
            if word["x0"] - before["x1"] > 0.65 * word["height"]:  # wider than any font's space
                pieces.append(word["text"])
            else:
                pieces[-1] += f" {word['text']}"
        lines.append(Line(words[0]["top"], words[0]["bottom"], pieces))
    return lines
