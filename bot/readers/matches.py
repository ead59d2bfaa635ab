"""Reading files for two-sided sports such as rugby: matches, official tables and ratings."""

import datetime as dt
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import isfinite
from typing import Any

from bot.names import name_key
from bot.readers import cells, dates
from bot.readers.file import File, unpacked
from bot.readers.formats import delimited, unsupported, workbook
from bot.readers.headings import Header, heading_key
from bot.readers.rows import Row, read_cell
from bot.readers.tables.blocks import SEARCHED_ROWS
from bot.text import UserError
from model.matches import Match

MAX_SIDES = 500
_HEADINGS = {
    "date": "date, dato",
    "home": "home, home team, team 1, hjemme, hjemmehold",
    "away": "away, away team, team 2, ude, udehold",
    "home_score": "home score, home points, home goals, score 1, hjemmescore",
    "away_score": "away score, away points, away goals, score 2, udescore",
    "winner": "winner, vinder",
    "loser": "loser, taber",
    "neutral": "neutral, neutral ground, neutral bane",
    "world_cup": "world cup, vm",
    "team": "team, side, name, hold, navn",
    "position": "position, pos, rank, place, placering",
    "points": "points, pts, rating, point",
}
_ROLES = {heading_key(name): role for role, names in _HEADINGS.items() for name in names.split(",")}


def _possible_tables(data: bytes) -> Iterable[Sequence[Row]]:
    """Return each way to see the file as rows: each sheet, or its text split by each separator."""
    file = File(unpacked(data))
    if workbook.identify(file):
        return (sheet.rows for sheet in workbook.visible_sheets(file.data))
    if unsupported.identify(file):
        unsupported.extract(file)
    return (delimited.split_rows(file.text, separator) for separator in delimited.SEPARATORS)


def _table(data: bytes, *layouts: Sequence[str]) -> tuple[Header, list[Row]]:
    """Return the first header in the file that fits one of `layouts`, and the rows under it.

    A layout lists the roles for which there must be columns. Raises `UserError` if none fits.
    """

    def header_of(row: Row) -> Header:
        """Return the row as a header, with a role for each heading that is known."""
        keys = enumerate(map(heading_key, row.cells))
        return Header(row.cells, {_ROLES[key]: at for at, key in keys if key in _ROLES}, {})

    def fits(row: Row) -> bool:
        """Return whether the row has a heading for every role of some layout."""
        return any(set(layout) <= header_of(row).columns.keys() for layout in layouts)

    for rows in _possible_tables(data):
        for at, row in enumerate(rows[:SEARCHED_ROWS]):
            if fits(row):
                body = [
                    below
                    for below in rows[at + 1 :]
                    if sum(map(bool, below.cells)) > 1 and not fits(below)
                ]
                if wide := next((below for below in body if len(below.cells) > row.width), None):
                    raise UserError("row.too_wide", row=wide.number)
                return header_of(row), body
    raise UserError("rank.no_header", layouts=" / ".join(",".join(layout) for layout in layouts))


def _read_role(header: Header, row: Row, reader: Callable[[str], Any], role: str) -> Any:
    """Return the row's cell for `role`, parsed by `reader`, or raise `UserError` naming it."""
    return read_cell(reader, header, row, header.columns.get(role))


def _number(text: str) -> float:
    """Return the finite number in a cell, which may have a decimal comma, or raise `ValueError`."""
    if not isfinite(number := float(text.replace(",", "."))):
        raise ValueError(text)
    return number


def _name(text: str) -> str:
    """Return a side's name as it is, or raise `ValueError` if it is blank."""
    if not text:
        raise ValueError(text)
    return text


def _date_reader(texts: Sequence[str], order: str | None) -> Callable[[str], dt.date]:
    """Return a function that parses this file's dates, day-first or month-first as they all fit.

    `texts` are all the file's dates, and `order` is the order that the user gave, if any. Raises
    `UserError` if the order is neither given nor clear.
    """
    orders = [found for found in dates.ORDERS if found == order] or dates.possible_orders(texts)
    if len(orders) != 1:
        unclear = [text for text in texts if len(set(dates.readings(text).values())) > 1]
        raise UserError("rank.date_order", value=unclear[0] if orders else texts[0])

    def read(text: str) -> dt.date:
        """Return the date in a cell, or raise `ValueError` if it is unreadable or has no year."""
        day = dates.readings(text).get(orders[0])
        if not day or not day.year:
            raise ValueError(text)
        return dt.date(day.year, day.month, day.day)

    return read


def read_matches(data: bytes, date_order: str | None = None) -> list[Match]:
    """Return the played matches in a CSV file or workbook, in date order.

    Spellings of a side that differ only in case or spacing all become the first one.
    """
    header, rows = _table(data, ("home", "away", "home_score", "away_score"), ("winner", "loser"))
    read_date = _date_reader([header.cell(row.cells, "date") for row in rows], date_order)
    scored = {"home", "away", "home_score", "away_score"} <= header.columns.keys()
    spelled: dict[str, str] = {}
    matches = []
    for row in rows:
        if scored and all(
            cells.is_empty(header.cell(row.cells, f"{side}_score")) for side in ("home", "away")
        ):
            continue  # not played yet
        read = partial(_read_role, header, row)
        sides = ("home", "away") if scored else ("winner", "loser")
        names = [read(_name, side) for side in sides]
        home, away = (spelled.setdefault(name_key(name), name) for name in names)
        if home == away:
            raise UserError("rank.plays_itself", row=row.number, side=home)
        margin = read(_number, "home_score") - read(_number, "away_score") if scored else 1
        neutral = bool(read(cells.read_flag, "neutral")) or not scored
        world_cup = bool(read(cells.read_flag, "world_cup"))
        date = read(read_date, "date") if "date" in header.columns else None
        matches.append(Match(date, home, away, margin, neutral, world_cup))
    if len(spelled) > MAX_SIDES:
        raise UserError("rank.too_many_sides", limit=MAX_SIDES)
    return sorted(matches, key=lambda match: match.date or dt.date.min)


def read_by_side(data: bytes, role: str, sides: Sequence[str]) -> Mapping[str, float]:
    """Return the number that a table file gives for each of `sides`, leaving out those it lacks.

    `role` says which column to read: `position` or `points`.
    """
    header, rows = _table(data, ("team", role))
    values = {
        name_key(header.cell(row.cells, "team")): _read_role(header, row, _number, role)
        for row in rows
    }
    return {side: values[name_key(side)] for side in sides if name_key(side) in values}
