"""A PDF's tables and the lines of text between them, as the rows of one sheet.

A PDF holds only letters and lines at positions, so a table can come out with boats or columns
missing. Most of this module looks for the signs of that, and then refuses the file.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from bot.readers.cells import KNOWN_CODES, score_in
from bot.readers.printed.pages import Line, PrintedPage, Table, printed_pages
from bot.readers.rows import Row, clean_rows
from bot.readers.source import Skipped, check_rows
from bot.readers.tables.blocks import Sheet, best_header
from bot.readers.titles import BOILERPLATE, read_title
from bot.text import UserError

_MARGIN = 28  # points. A browser prints the date and the page's address outside this margin.
_LONG_LINE = 70  # characters, about as many as fit across a page
_PAGE_NUMBER = re.compile(r"(?:(?:page|side) )?\d{1,3}(?: (?:of|af|/) \d+)?|- \d+ -", re.IGNORECASE)
_TIME = re.compile(r"\d+[:.]\d\d[:.]\d\d(?:[.,]\d+)?|\d+:\d\d")
_PLACE_AND_NAME = re.compile(r"\d{1,3}(?:st|nd|rd|th|[.=])? (?:\d+ )?[^\W\d_a-zæøå]")
_NAME_AND_RESULT = re.compile(r"(?!Start)[^:=]* (?:\d+:\d\d:\d\d|DN[CFS]|DSQ|RET|OCS)")


def as_sheet(data: bytes, named: Mapping[str, str], skipped: list[Skipped]) -> Sheet:
    """Return a PDF's titles and table rows as one sheet, or raise `UserError` if that is unsafe.

    `named` holds the roles that the admin has given to headings.
    """
    pages = _without_headers_and_footers(printed_pages(data))
    if not any(page.parts for page in pages) or any(page.is_picture for page in pages):
        raise UserError("pdf.no_text")
    if not any(isinstance(part, Table) for page in pages for part in page.parts):
        raise UserError("pdf.no_tables")
    for page in pages:
        _check_page(page)
    rows = list(_rows(pages, named, skipped))
    check_rows(len(rows))
    width = max((row.width for row in rows), default=0)
    return Sheet("", [row._replace(number=at, width=width) for at, row in enumerate(rows, start=1)])


def _without_headers_and_footers(pages: Sequence[PrintedPage]) -> list[PrintedPage]:
    """Return the pages without what printing added, whose date would pass for a race's.

    That is page numbers, what a browser puts in the margins, and footers.
    """
    footers = _footers(pages)

    def is_added(part: Line | Table, page: PrintedPage) -> bool:
        """Return whether this part of the page is a header, a footer or a page number."""
        if isinstance(part, Table):
            return False
        is_outermost = part in (page.parts[0], page.parts[-1])
        is_page_number = is_outermost and _PAGE_NUMBER.fullmatch(part.text) is not None
        is_in_margin = not _MARGIN < (part.top + part.bottom) / 2 < page.height - _MARGIN
        # A browser's line has two ends, such as the date and the title. More is a boat's row.
        is_from_a_browser = is_in_margin and len(part.pieces) < 3
        return is_page_number or is_from_a_browser or _footer_key(part) in footers

    return [
        page._replace(parts=[part for part in page.parts if not is_added(part, page)])
        for page in pages
    ]


def _footers(pages: Sequence[PrintedPage]) -> set[tuple[int, str]]:
    """Return the `_footer_key` of each line that is at the foot of every page, even of the last."""
    if len(pages) < 2:
        return set()
    keys = [{_footer_key(part) for part in page.parts if isinstance(part, Line)} for page in pages]
    last = pages[-1]
    end = max([0.8 * last.height, *(part.bottom for part in last.parts if isinstance(part, Table))])
    return {(top, text) for top, text in set.intersection(*keys) if top > end}


def _footer_key(line: Line) -> tuple[int, str]:
    """Return how far down a line is, and its text without digits. A footer repeats both."""
    return round(line.top), re.sub(r"\d+", "", line.text)


def _check_page(page: PrintedPage) -> None:
    """Raise `UserError` if a result on the page lies outside the tables, or cells run together."""
    tables = [part for part in page.parts if isinstance(part, Table)]
    for line in (part for part in page.parts if isinstance(part, Line)):
        beside_a_table = any(t.top < (line.top + line.bottom) / 2 < t.bottom for t in tables)
        if beside_a_table or _looks_like_a_result(line):
            raise UserError("pdf.outside_tables", page=page.number, value=line.text[:60])
    for table in tables:
        texts = [text for row in table.rows for text in row]
        has_merged_rows = any(sum(map(_is_a_figure, text.split("\n"))) > 1 for text in texts)
        has_unknown_letters = any("(cid:" in text for text in texts)  # pdfminer's stand-in
        is_side_by_side = any(table.top <= t.top < table.bottom for t in tables if t is not table)
        if table.is_cut or has_merged_rows or has_unknown_letters or is_side_by_side:
            raise UserError("pdf.unclear_cells", page=page.number)


def _looks_like_a_result(line: Line) -> bool:
    """Return whether a line of text reads like a boat's row, and not like a title or a note.

    In a printed web page with striped rows, only the shaded rows have edges, and every other boat
    comes out as such a line.
    """
    first, *others = line.pieces
    if first in KNOWN_CODES and not others:
        return True  # from a column that was printed on a page of its own
    if others and not first.endswith(":") and any(map(_is_a_result, line.pieces)):
        return True
    titled = read_title(line.text)
    if titled.names_a_race or titled.fleet or titled.series:
        return False  # such as `13 May` or `420 Fleet`
    return bool(_PLACE_AND_NAME.match(line.text) or _NAME_AND_RESULT.fullmatch(line.text))


def _is_a_figure(text: str) -> bool:
    """Return whether a text is a place, points or a time. A year is not."""
    score = score_in(text)
    is_a_score = score.points is not None and score.code in ("", *KNOWN_CODES)
    return bool(_TIME.fullmatch(text)) or (is_a_score and not re.fullmatch(r"20\d\d", text))


def _is_a_result(text: str) -> bool:
    """Return whether a text is a place, points, a time or a code such as DNF."""
    return _is_a_figure(text) or text.strip("()") in KNOWN_CODES


def _rows(
    pages: Sequence[PrintedPage], named: Mapping[str, str], skipped: list[Skipped]
) -> Iterator[Row]:
    """Yield a one-cell row for each line of text, and the rows of each table of results.

    Raises `UserError` if a table has no header and is not the rest of the table before it, as when
    a wide sheet's last columns are printed on a page of their own.
    """
    before: Table | None = None  # the last table that had a header
    headings: set[str] = set()  # that table's
    unheaded: list[Table] = []  # the tables before the first that has a header
    for page in pages:
        first_table = next((part for part in page.parts if isinstance(part, Table)), None)
        for part in _with_stamps_unwrapped(page.parts):
            if isinstance(part, Line):
                yield from (row._replace(spans=True) for row in clean_rows([(0, [part.text])]))
                continue
            rows = clean_rows(enumerate(part.rows))
            at, header = best_header(rows, named)
            headless = rows[:at] if header.likely else rows
            if not rows or not (before or header.likely):
                fits = True
                unheaded.append(part)
            elif not before:
                fits = not any(_has_the_same_rows(table, part) for table in unheaded)
            elif not header.likely or any(map(_is_a_boat, headless)):
                fits = _has_the_same_columns(before, part) and _is_a_boat(rows[0])
            else:
                fits = part is not first_table or not headings.isdisjoint(header.cells)
            if fits:
                yield from rows
            elif part is first_table or header.likely:
                raise UserError("pdf.split_table", page=page.number)
            else:  # such as a key to the scoring codes
                skipped.append(Skipped("sheets", " ".join(rows[0].cells)[:60]))
            if header.likely:
                before = part
                headings = set(header.cells) - {""}


def _with_stamps_unwrapped(parts: Sequence[Line | Table]) -> Iterator[Line | Table]:
    """Yield the parts of a page, without the second line of a long `Sailed: 6, Discards: 1, ...`.

    That line, such as `Appendix A`, would pass for a fleet's title.
    """
    yield from parts[:1]
    for above, part in pairwise(parts):
        is_wrapped = (
            isinstance(above, Line)
            and isinstance(part, Line)
            and len(above.text) > _LONG_LINE
            and BOILERPLATE.search(above.text)
            and part.top - above.bottom < (above.bottom - above.top) / 2
        )
        if not is_wrapped:
            yield part


def _is_a_boat(row: Row) -> bool:
    """Return whether a table's row has both a name and a result, as no row of headings has."""
    results = [_is_a_result(cell) for cell in row.cells if cell]
    return any(results) and not all(results)


def _has_the_same_rows(one: Table, other: Table) -> bool:
    """Return whether tables on two pages are level, as a wide sheet's left and right parts are."""
    return abs(one.top - other.top) < 3 and abs(one.bottom - other.bottom) < 3


def _has_the_same_columns(one: Table, other: Table) -> bool:
    """Return whether two tables' columns have the same edges, to within a ruled line's width."""
    if len(one.edges) != len(other.edges):
        return False
    return all(abs(ours - theirs) < 3 for ours, theirs in zip(one.edges, other.edges, strict=True))
