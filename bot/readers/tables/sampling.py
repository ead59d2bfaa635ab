"""Finding a table by its shape where its headings are unknown, and sampling its columns."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from bot.names import MAX_NAME_LENGTH
from bot.readers import cells
from bot.readers.dates import heads_a_day
from bot.readers.headings import Header, read_header
from bot.readers.rows import Row, padded
from bot.readers.tables.race_columns import settle_race_columns
from bot.readers.unknown_columns import Column, Content, UnknownColumnsError, UnknownTable
from bot.text import UserError

MAX_COLUMNS = 99  # as many as Discord's menus can offer
SAMPLED_ROWS = 200  # enough to reach a second race or fleet
SHORTEST_RACE = 300  # seconds. Smaller numbers are ratings, points or the like


def with_its_columns(
    refusal: UserError, sheets: Iterable[Sequence[Row]], named: Mapping[str, str]
) -> UserError:
    """Return the "unknown headings" error, with a sample of the file's first table attached.

    The bot uses the sample to ask the admin what the columns mean. If no sheet has a table with
    headings, `refusal` is returned as it is.
    """
    for rows in sheets:
        top = rows[:SAMPLED_ROWS]
        for at, row in enumerate(top):
            # Rows with a single text are titles, such as a fleet's name under the headings.
            below = [other for other in top[at + 1 :] if sum(map(bool, other.cells)) > 1]
            if below and _could_head(row, below[0], named):
                header = read_header(row.cells[:MAX_COLUMNS], named)
                return with_this_table(refusal, header, below)
    return refusal


def with_this_table(refusal: UserError, header: Header, rows: Sequence[Row]) -> UserError:
    """Return the "unknown headings" error, with this table's headings and first rows attached.

    The bot uses them to ask the admin what the columns mean.
    """
    headings = header.cells[:MAX_COLUMNS]
    body = [
        row._replace(cells=padded(row.cells[: len(headings)], len(headings)))
        for row in rows[:SAMPLED_ROWS]
        if row.cells[: len(headings)] != headings  # the headings may come again
    ]
    columns = []
    for at, heading in enumerate(headings):
        texts = [row.cells[at] for row in body]
        shown = heading if len(heading) <= MAX_NAME_LENGTH else ""
        columns.append(Column(shown, [text[:40] for text in texts], _contents(texts)))
    return UnknownColumnsError(UnknownTable(columns, _is_a_grid(header, body)), refusal)


def _could_head(row: Row, first_boat: Row, named: Mapping[str, str]) -> bool:
    """Return whether the row could be the headings over `first_boat`, the next row of a table.

    A file with no headings must not pass, or its winner would be taken for them and lost. So the
    row may have numbers only as the headings of races, such as `1, 2, 3` or `6/5, 13/5`.
    """
    filled = sum(map(bool, row.cells))
    if filled < 2 or filled * 2 <= sum(map(bool, first_boat.cells)):
        return False
    if not any(map(_is_a_result, first_boat.cells)):
        return False
    results = {at for at, cell in enumerate(row.cells) if _is_a_result(cell)}
    if not results:
        return True
    races = read_header(row.cells[:MAX_COLUMNS], named).races
    numbers = [int(label) for label, _ in races.values() if label.isdecimal()]
    return len(results) > 1 and results <= races.keys() and numbers == [*range(1, len(numbers) + 1)]


def _is_a_result(text: str) -> bool:
    """Return whether a cell begins with a digit or is a code, as a boat's result does."""
    return text[:1].isdigit() or text.upper() in cells.KNOWN_CODES


def _is_a_grid(header: Header, rows: Sequence[Row]) -> bool:
    """Return whether a table with unknown headings has a row per boat and a column per race.

    If no column is known to hold the boats, the first unknown column of words is taken for them.
    """
    header = header.without()
    if not header.has_names:
        with_words = (at for at in header.unused if _holds_words(rows, at))
        if (names := next(with_words, None)) is None:
            return False
        header.columns["boat"] = names
    if not header.likely or len(header.cells) > MAX_COLUMNS:
        return False
    settle_race_columns(header, rows, [])
    return header.is_grid


def _holds_words(rows: Sequence[Row], at: int) -> bool:
    """Return whether the column has any cell that is not a result, such as a name."""
    texts = (row.cells[at] for row in rows if at < len(row.cells))
    return any(text and not _is_a_result(text.lstrip("([-")) for text in texts)


def _contents(texts: Sequence[str]) -> list[Content]:
    """Return which of "date", "place" and "time" most of a column's cells could be.

    `1, 2, 3` gives ["place"], and `1.02.10` could be both a date and a time.
    """
    filled = [text for text in texts if text and text.upper() not in cells.KNOWN_CODES]

    def mostly(fits: Callable[[str], bool]) -> bool:
        return sum(map(fits, filled)) * 2 > len(filled)

    found: list[Content] = []
    if mostly(heads_a_day):
        found.append("date")
    if mostly(lambda text: _place_in(text) is not None) and 1 in map(_place_in, filled):
        found.append("place")
    elif mostly(_is_a_race_time):
        found.append("time")
    return found


def _place_in(text: str) -> float | None:
    """Return the whole number in a cell such as `3`, `3.` or `2=`, or None."""
    number = cells.score_in(text).points
    return number if number and number % 1 == 0 else None


def _is_a_race_time(text: str) -> bool:
    """Return whether a cell could be the time that a boat took."""
    try:
        return (cells.read_time(text)[0] or 0) >= SHORTEST_RACE
    except ValueError:
        return False
