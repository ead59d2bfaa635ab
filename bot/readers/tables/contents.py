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

# Words under `Status` that describe the sailor or the entry, and not the finish.
_CATEGORY = re.compile(
    r"junior|senior|youth|(?:grand ?)?master|veteran|adult|novice|apprentice|lady|ladies|female|"
    r"male|(?:non ?)?member|guest|visitor|amateur|corinthian|pro|provisional|final|official|"
    r"confirmed|paid|medlem|gæst|ungdom|u",
    re.IGNORECASE,
)
_MISHAP = re.compile(r"capsiz|kæntr|havari|damage|protest|absent|missed|(?:did )?not? ", re.I)
# What a course card calls a route round the marks: `W2`, `14` or `B`.
_ROUTE = re.compile(r"[A-Z]{0,2} ?\d\d?[A-Z]?|[A-Z]", re.IGNORECASE)
# Codes that cannot be anything else. `AP` and `RC` may be someone's initials or club.
_SURE_CODES = frozenset({"DNF", "DSQ", "DNS", "DNC", "OCS", "RET"})


def judge_columns(header: Header, rows: Sequence[Row]) -> None:
    """Correct the header's roles, in place, where a column's cells show that its heading misleads.

    `Year` may be a year of birth, `Status` may say Junior, and `Course` may be the route sailed.
    The table has a row per boat and race.
    """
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
    """Return every row's cell in the column of places, or else in the column of ranks."""
    return column(header, rows, "place" if "place" in header.columns else "rank")


def _holds_prize_groups(header: Header, rows: Sequence[Row]) -> bool:
    """Return whether the column of fleets only names prize groups within one start.

    It does if, in most races, the groups have one winner between them.
    """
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
    """Return whether the `Course` column names the route sailed, such as W2, and not a fleet.

    It does if each race has one course, and most boats have sailed more than one of them.
    """
    courses = column(header, rows, "course")
    like_routes = len(set(courses)) > 2 or all(map(_ROUTE.fullmatch, courses))
    surely_fleets = "course" in header.named or is_old_export(header.cells)
    if surely_fleets or not like_routes or not all(courses):
        return False
    races = set(zip(column(header, rows, "race"), courses, strict=True))
    if len({race for race, _ in races}) < len(races):
        return False
    boats = columns(header, rows, *NAME_ROLES)
    routes_sailed = Counter(boat for boat, _ in set(zip(boats, courses, strict=True)))
    return sum(count > 1 for count in routes_sailed.values()) * 2 > len(routes_sailed)


def find_codes(header: Header, rows: Sequence[Row], ask: bool) -> None:
    """Find columns that hold codes such as DSQ under an unknown heading, and add them to `header`.

    To miss one would count a disqualified boat as a finisher. If `ask` is set, a column that has
    codes inside longer remarks raises `UserError`, so that the admin says what it is.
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
    """Add to `header` the columns that are headed by a code, such as DNF, and hold ticks.

    If `ask` is set, such a column that holds other text raises `UserError`.
    """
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
    """Return whether a cell is a yes, a no, a tick or blank."""
    try:
        cells.read_flag(text)
    except ValueError:
        return False
    return True


def _is_a_remark_with_a_code(text: str) -> bool:
    """Return whether a cell has a code among other words, as `DNF last week` has."""
    words = _words(text)
    return not _SURE_CODES.isdisjoint(words) and not cells.KNOWN_CODES.issuperset(words)


def _words(text: str) -> list[str]:
    """Return a cell's words in capitals, with spelled-out codes shortened: `retired` to RET."""
    return re.findall(r"[^\W\d_]+", cells.with_short_codes(text).upper())


def season_in(text: str) -> Season | None:
    """Return the season in a cell, or None if it is blank or unreadable."""
    try:
        return cells.read_season(text)
    except ValueError:
        return None


def _holds_seasons(header: Header, rows: Sequence[Row]) -> bool:
    """Return whether the column headed `Season` or `Year` really holds the races' seasons.

    `Year` may instead be a sailor's year of birth or school year, or when a boat was built.
    """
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
    """Return the words in a `Status` column that are not codes but categories, such as JUNIOR.

    An unknown word normally means that the boat did not finish. But if most rows have such words,
    they cannot mean that.
    """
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
    """Return whether each boat keeps one value in the column for `role`, while boats differ.

    The column then describes the boats, and not the races.
    """
    boats = columns(header, rows, *NAME_ROLES)
    values = defaultdict(set)
    for boat, value in zip(boats, column(header, rows, role), strict=True):
        values[boat].add(value)
    several = len(set().union(*values.values())) > 1
    return several and all(len(found) == 1 for found in values.values())
