"""Correcting a column's role by what it holds, where its heading misleads."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from bot.readers import cells
from bot.readers.dates import readings
from bot.readers.headings import NAME_ROLES, Header
from bot.readers.rows import Row, column, columns
from bot.readers.source import Season
from bot.readers.tables.export import is_old_export
from bot.text import UserError

_CATEGORY = re.compile(
    r"junior|senior|youth|(?:grand ?)?master|veteran|adult|novice|apprentice|lady|ladies|female|"
    r"male|(?:non ?)?member|guest|visitor|amateur|corinthian|pro|provisional|final|official|"
    r"confirmed|paid|medlem|gæst|ungdom|u",
    re.IGNORECASE,
)
_MISHAP = re.compile(r"capsiz|kæntr|havari|damage|protest|absent|missed|(?:did )?not? ", re.I)
_ROUTE = re.compile(r"[A-Z]{0,2} ?\d\d?[A-Z]?|[A-Z]", re.IGNORECASE)
_SURE_CODES = frozenset({"DNF", "DSQ", "DNS", "DNC", "OCS", "RET"})


def judge_columns(header: Header, rows: Sequence[Row]) -> None:
    """Correct the roles of a table with a row per boat and race."""
    if "season" not in header.named and not _holds_seasons(header, rows):
        header.columns.pop("season", None)
    if "status" in header.columns:
        header.categories = _categories(column(header, rows, "status"))
    if header.key("race") == "lob" and _each_boat_has_one(header, rows, "race"):
        # Danish clubs use "løb" both for a race and for a division.
        role = "class" if "course" in header.columns else "course"
        header.columns[role] = header.columns.pop("race")
    elif _holds_prize_groups(header, rows) or _holds_routes(header, rows):
        del header.columns["course"]


def _places(header: Header, rows: Sequence[Row]) -> list[str]:
    return column(header, rows, "place" if "place" in header.columns else "rank")


def _holds_prize_groups(header: Header, rows: Sequence[Row]) -> bool:
    """Whether the fleets are prize groups in one start, with one winner between them."""
    if header.key("course") in ("", "course", "bane") or "course" in header.named:
        return False
    races = columns(header, rows, "season", "date", "race")
    groups = column(header, rows, "course")
    places = _places(header, rows)
    placed = defaultdict(set)
    for race, group, place in zip(races, groups, places, strict=True):
        if place.isdecimal():
            placed[race].add((group, place))
    mixed = [found for found in placed.values() if len({group for group, _ in found}) > 1]
    winners = [sum(place == "1" for _, place in found) for found in mixed]
    return winners.count(1) * 2 > len(mixed)


def _holds_routes(header: Header, rows: Sequence[Row]) -> bool:
    """Whether the courses are routes such as W2, in one fleet's races numbered in one run."""
    courses = column(header, rows, "course")
    like_routes = len(set(courses)) > 2 or all(map(_ROUTE.fullmatch, courses))
    stated = "course" in header.named or is_old_export(header.cells)
    if stated or not like_routes or not all(courses):
        return False
    races = set(zip(column(header, rows, "race"), courses, strict=True))
    if len({race for race, _ in races}) < len(races):
        return False
    boats = columns(header, rows, *NAME_ROLES)
    routes_sailed = Counter(boat for boat, _ in set(zip(boats, courses, strict=True)))
    return sum(count > 1 for count in routes_sailed.values()) * 2 > len(routes_sailed)


def find_codes(header: Header, rows: Sequence[Row], ask: bool) -> None:
    """Find codes under any heading: to miss them would count a disqualified boat as a finisher.

    With `ask`, a column that has codes inside longer remarks is for the admin to name.
    """
    _find_ticks(header, rows, ask)
    if "status" in header.columns:
        return
    for at in header.unused:
        texts = {row.cells[at] for row in rows}
        codes = {cells.read_code(text) for text in texts} - {""}
        if any(map(_is_a_remark_with_a_code, texts)):
            if ask:
                raise UserError("file.codes_in_column", heading=header.cells[at])
        elif codes & _SURE_CODES or (ask and codes and codes <= cells.KNOWN_CODES):
            header.asides.append(at)


def _find_ticks(header: Header, rows: Sequence[Row], ask: bool) -> None:
    """Find columns headed by a code such as DNF, with a cross for each boat that has it."""
    for at in header.unused:
        words = _words(header.cells[at])
        if not words or not cells.KNOWN_CODES.issuperset(words):
            continue
        texts = {row.cells[at] for row in rows}
        if all(map(_is_a_flag, texts)):
            header.ticks[at] = cells.strongest(*words)
        elif cells.KNOWN_CODES.issuperset(filter(None, map(cells.read_code, texts))):
            header.asides.append(at)
        elif ask and not _SURE_CODES.isdisjoint(words):
            raise UserError("file.text_under_code", heading=header.cells[at])


def _is_a_flag(text: str) -> bool:
    try:
        cells.read_flag(text)
    except ValueError:
        return False
    return True


def _is_a_remark_with_a_code(text: str) -> bool:
    """Whether it is like `DNF last week`, which may or may not be about this race."""
    words = _words(text)
    return not _SURE_CODES.isdisjoint(words) and not cells.KNOWN_CODES.issuperset(words)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", cells.with_short_codes(text).upper())


def season_in(text: str) -> Season | None:
    try:
        return cells.read_season(text)
    except ValueError:
        return None


def _holds_seasons(header: Header, rows: Sequence[Row]) -> bool:
    """Whether `Year` is the season, and not an age or when a sailor or boat came into being."""
    texts = column(header, rows, "season")
    seasons = {text: season_in(text) for text in set(texts) if text}
    if sum(seasons[text] is None for text in texts if text) * 2 >= sum(map(bool, texts)):
        return False
    if header.key("season") not in ("year", "ar"):
        return True
    near = [
        abs(day.year - season.year) <= 1
        for text, date in set(zip(texts, column(header, rows, "date"), strict=True))
        if (season := seasons.get(text)) and (day := readings(date).get("dmy")) and day.year
    ]
    if near:
        return sum(near) * 2 > len(near)
    if not _each_boat_has_one(header, rows, "season"):
        return True
    # Seasons with other boats each have a winner of R1. Age groups share one.
    places = _places(header, rows)
    races = columns(header, rows, "course", "date", "race")
    years = defaultdict(set)
    winners = defaultdict(set)
    for race, year, place in zip(races, texts, places, strict=True):
        years[race].add(year)
        if re.match(r"1(?!\d)", place):
            winners[race].add(year)
    return all(years[race] == found for race, found in winners.items())


def _categories(texts: Sequence[str]) -> frozenset[str]:
    """The words under Status that are no codes: Junior and the like, and any on most rows."""
    codes = [cells.read_code(text) for text in texts]
    words = Counter(
        code
        for code in codes
        if code and code not in cells.KNOWN_CODES
        if not (cells.is_called_off(code) or cells.is_to_come(code))
    )
    found = set(filter(_CATEGORY.fullmatch, words))
    if sum(count for word, count in words.items() if len(word) != 3) * 2 > len(texts):
        # A word that stands once, on the last row, is more likely that boat's mishap.
        found.update(word for word in words if words[word] > 1 or word != codes[-1])
        found.difference_update(word for word in words if _MISHAP.match(word))
    return frozenset(found)


def _each_boat_has_one(header: Header, rows: Sequence[Row], role: str) -> bool:
    """Whether a column with several values describes the boats, and not the races."""
    boats = columns(header, rows, *NAME_ROLES)
    values = defaultdict(set)
    for boat, value in zip(boats, column(header, rows, role), strict=True):
        values[boat].add(value)
    several = len(set().union(*values.values())) > 1
    return several and all(len(found) == 1 for found in values.values())
