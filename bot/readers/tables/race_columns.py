"""Which of a table's columns are races. Headings alone cannot always tell, but the cells can."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from bot.race_labels import race_number
from bot.readers import cells
from bot.readers.dates import heads_a_day, looks_like_date
from bot.readers.headings import NAME_ROLES, Header, could_mean, heading_key
from bot.readers.labels import split_heading
from bot.readers.rows import Row
from bot.readers.tables.ranking import NO_SUM, find_rank

# Columns of numbers that add to a total and are not races, such as points carried forward.
_NO_RACE = re.compile(
    r"bonus|penal|carr|straf|hcap|handicap|adjust|disc|drop|total|sailed|races|starts|\bage\b|"
    r"^[bc][/.]?f(?:wd)?\b|forward|overført",
    re.IGNORECASE,
)
# What a race's several columns hold, the most telling first.
_PARTS = (
    r"place|pl|pos|position|finish|rank|plac|placering",
    r"points?|pts|score",
)
_PART = re.compile(rf"\b(?:{'|'.join(_PARTS)})\b\.?", re.IGNORECASE)


def settle_race_columns(header: Header, rows: Sequence[Row], above: Sequence[str]) -> None:
    """Decide which of a table's columns are races, by their cells too, and set `header.races`.

    `above` is the row over the header, which may hold the races' names or dates.
    """
    if header.is_long:
        return
    header.races = _repeated_results(header, above) or _named_parts(header) or header.races
    names = _leftmost_name(header)
    for at, (label, _) in list(header.races.items()):
        if label and race_number(label) is None and not _holds_a_race(rows, at):
            del header.races[at]  # such as "Handicap 1/5"
    found = [
        at
        for at in header.unused
        if at > names and _holds_a_race(rows, at) and _could_head_a_race(header, at)
        if not _is_a_subtotal(rows, at, names) and not _is_part_of_a_race(header, at)
    ]
    found += _needed_for_the_totals(header, rows, [*header.races, *found])
    if header.races or len(found) > 1:
        _add_races(header, found)
    _pair_places_with_points(header, rows)
    for at, (label, date) in header.races.items():
        if not date and at < len(above) and heads_a_day(above[at]):
            header.races[at] = label, above[at]
    if header.is_grid and not {"rank", "place"} & header.columns.keys():
        find_rank(header, rows)
    if header.is_grid and header.key("race") == "lob":  # in a grid, "løb" is a division
        header.columns.setdefault("course", header.columns.pop("race"))


def check_race_columns(header: Header, rows: Sequence[Row]) -> None:
    """Correct `header.races` in place, where Sailwave's <col> classes marked the wrong columns.

    A column of words is not a race, and a column that the totals need is one.
    """
    header.races = {at: race for at, race in header.races.items() if not _is_text(header, rows, at)}
    unconfirmed = [
        role
        for role, at in header.columns.items()
        if role not in (*NAME_ROLES, "total", *header.named)
        and not could_mean(header.cells[at], role)
    ]
    needed = _needed_for_the_totals(header.without(*unconfirmed), rows, list(header.races))
    header.columns = {role: at for role, at in header.columns.items() if at not in needed}
    _add_races(header, needed)


def _leftmost_name(header: Header) -> int:
    """Return the index of the first column that holds a boat name, a helm or a sail number."""
    return min(header.columns[role] for role in NAME_ROLES if role in header.columns)


def _add_races(header: Header, columns: Sequence[int]) -> None:
    """Add these columns to `header.races`, keeping all the races in the table's order."""
    found = {at: _label(header.cells[at]) for at in columns}
    header.races = dict(sorted((header.races | found).items()))


def _is_text(header: Header, rows: Sequence[Row], at: int) -> bool:
    """Return whether a column that was taken for a race really holds only words, as `Club` does."""
    label, date = header.races[at]
    texts = [row.cells[at] for row in rows if not cells.is_empty(row.cells[at])]
    if date or race_number(label) is not None or not texts:
        return False
    return not any(map(_could_be_a_score, texts))


def _could_be_a_score(text: str) -> bool:
    """Return whether a cell could be in a race's column: points, a code, or `cancelled`."""
    score = cells.score_in(text)
    is_unsailed = cells.is_to_come(text) or cells.is_called_off(text)
    return is_unsailed or score.points is not None or score.code in cells.KNOWN_CODES


def _repeated_results(header: Header, above: Sequence[str]) -> dict[int, tuple[str, str]]:
    """Return each race's label and date by column, for headings that repeat under the races' names.

    That is `Place, Pts, Place, Pts` under a row `above` that has `Race 1` and `Race 2`. The
    repeated columns lose their roles in `header`. Any other table gives an empty dict.
    """
    for role in ("place", "points"):
        repeats = [
            at
            for at, cell in enumerate(header.cells)
            if cell and heading_key(cell) == header.key(role)
        ]
        titles = [next((cell for cell in above[at::-1] if cell), "") for at in repeats]
        races = {
            at: _label(title)
            for at, title in zip(repeats, titles, strict=True)
            if any(map(str.isdigit, title))
        }
        if len(set(races.values())) == len(races) > 1:
            header.columns = {
                other: at
                for other, at in header.columns.items()
                if other != "points" and at not in races
            }
            header.cells = [
                "" if heading_key(cell) in ("pts", "point", "points") and at not in races else cell
                for at, cell in enumerate(header.cells)
            ]
            return races
    return {}


def _without_part(heading: str) -> tuple[str, str]:
    """Return the race's label and date from a heading such as `R1 Pts`, ignoring `Pts` or `Pos`."""
    return _label(" ".join(_PART.sub("", heading).split()).strip(" -:"))


def _named_parts(header: Header) -> dict[int, tuple[str, str]]:
    """Return each race's label and date by column, for headings like `R1 Pos, R1 Pts, R2 Pos`.

    A race's column of places is chosen before its points. Any other table gives an empty dict.
    """
    races: dict[tuple[str, str], int] = {}
    for part in _PARTS:
        for at, heading in enumerate(header.cells):
            race = _without_part(heading)
            found = _PART.search(heading)
            if not found or not re.fullmatch(part, found[0].rstrip("."), re.IGNORECASE):
                continue
            if race[1] or race_number(race[0]) is not None:
                races.setdefault(race, at)
    if not races:
        return {}
    for at, race in header.races.items():
        if not _PART.search(header.cells[at]):
            races.setdefault(race, at)
    return dict(sorted((at, race) for race, at in races.items()))


def _is_part_of_a_race(header: Header, at: int) -> bool:
    """Return whether column `at`, such as `R1 Pts`, is a second column of a known race."""
    heading = header.cells[at]
    return bool(_PART.search(heading)) and _without_part(heading) in header.races.values()


def _is_a_subtotal(rows: Sequence[Row], at: int, names: int) -> bool:
    """Return whether column `at` is on every row the sum of the few before it, as `Day 1` may be.

    `names` is the index of the column of names. Only columns to the right of it are added up.
    """

    def adds_up(first: int) -> bool:
        """Return whether column `at` is always the sum of the columns from `first` up to it."""
        try:
            lines = [
                [cells.read_score(cell).points or 0 for cell in row.cells[first : at + 1]]
                for row in rows[:50]
            ]
        except ValueError:
            return False
        return all(abs(sum(line[:-1]) - line[-1]) < cells.ROUNDING for line in lines)

    return any(map(adds_up, range(max(at - 8, names + 1), at - 1)))


def _pair_places_with_points(header: Header, rows: Sequence[Row]) -> None:
    """Make one race of two columns that have the same heading and hold its places and its points.

    A table headed `R1, R1, R2, R2` or `R1, R2, R1, R2` has two races. But `13/5, 13/5` may be two
    races on one day, so most of the pairs must also put the boats in the same order.
    """
    under_heading = defaultdict(list)
    for at, race in header.races.items():
        under_heading[race].append(at)
    pairs = [columns for columns in under_heading.values() if len(columns) == 2]
    is_labelled = all(header.races[first][0] for first, _ in pairs)
    agreeing = sum(_in_the_same_order(rows, *pair) for pair in pairs)
    if agreeing * 2 <= len(pairs) or (not is_labelled and agreeing < 2):
        return
    for pair in pairs:
        places, points = sorted(pair, key=lambda at: -_count_places(rows, at))
        if not any(cells.score_in(row.cells[points]).points is not None for row in rows):
            places, points = points, places  # the other column is only for codes, such as DNF
        del header.races[places]
        header.places_beside[points] = places


def _in_the_same_order(rows: Sequence[Row], first: int, second: int) -> bool:
    """Return whether two columns rank the boats alike, with either low or high numbers best."""
    scores = [(cells.score_in(row.cells[first]), cells.score_in(row.cells[second])) for row in rows]
    plain = sorted(
        (one.points, other.points)
        for one, other in scores
        if one.points and other.points and not (one.code or other.code)
    )
    numbers = [other for _, other in plain]
    # Under high points the order is reversed. With the very same numbers, that is another race.
    is_high_point = numbers == sorted(numbers, reverse=True) and set(numbers) != dict(plain).keys()
    return numbers == sorted(numbers) or is_high_point


def _count_places(rows: Sequence[Row], at: int) -> int:
    """Return how many of a column's cells are a bare code, or a place that fits the fleet."""
    texts = (row.cells[at].strip("()[]. ") for row in rows)
    return sum(text.isalpha() or (text.isdecimal() and int(text) <= len(rows)) for text in texts)


def _could_head_a_race(header: Header, at: int) -> bool:
    """Return whether an unknown heading could be a race's, by its wording and where it stands.

    It must stand between known races, or be spelled like them. If none is known, it must have a
    digit or stand before the total.
    """
    heading = header.cells[at]
    if NO_SUM.search(heading):
        return False
    if not header.races:
        total = header.columns.get("total", header.columns.get("points", 0))
        return any(map(str.isdigit, heading)) or (bool(heading) and at < total)
    starts = {header.cells[race][:1].casefold() for race in header.races}
    alike = heading[:1].casefold() in starts or (
        heading[:1].isdecimal() and any(start.isdecimal() for start in starts)
    )
    return bool(heading) and (
        min(header.races) < at < max(header.races) or (alike and any(map(str.isdigit, heading)))
    )


def _needed_for_the_totals(header: Header, rows: Sequence[Row], races: Sequence[int]) -> list[int]:
    """Return the unknown columns that must be races, as the totals do not add up without them.

    This finds a race with a heading such as `Pursuit`. `races` are the columns already known.
    """
    total = header.columns.get("total", header.columns.get("points"))
    if total is None or not races:
        return []

    def rows_that_add_up(columns: Sequence[int]) -> int:
        """Return how many of the first 50 rows have a total that is the sum of these columns."""
        count = 0
        for row in rows[:50]:
            with suppress(ValueError):
                scores = [cells.read_score(row.cells[at]) for at in columns]
                counted = sum(score.points or 0 for score in scores if not score.discarded)
                published = cells.read_mark(row.cells[total])[0]
                count += published is not None and abs(published - counted) < cells.ROUNDING
        return count

    names = _leftmost_name(header)
    others = [
        at
        for at in header.unused
        if at > names
        and at not in races
        and header.cells[at]
        and not _NO_RACE.search(header.cells[at])
        and not NO_SUM.search(header.cells[at])
        and not _is_part_of_a_race(header, at)
        and _holds_a_race(rows, at, best=len(rows))
    ][:20]
    runs = [others[start:end] for start, end in combinations(range(len(others) + 1), 2)]
    best = max([[], *runs], key=lambda run: rows_that_add_up([*races, *run]))
    return best if rows_that_add_up([*races, *best]) * 2 > min(len(rows), 50) else []


def _label(heading: str) -> tuple[str, str]:
    """Return the label and the date in the heading of a column that is known to be a race."""
    if heading.replace(".", "", 1).isdecimal() and looks_like_date(f"{heading}."):
        return "", heading  # the Danish 6.5, which elsewhere would be a number
    return split_heading(heading)


def _holds_a_race(rows: Sequence[Row], at: int, best: int = 2) -> bool:
    """Return whether the cells in column `at` look like one race's scores.

    They must be points and codes that are mostly known, not all equal, and the lowest must be
    `best` or less. A column of ratings or ages has no such winner.
    """
    try:
        marks = [
            cells.read_score(row.cells[at])[:2]
            for row in rows
            if sum(map(bool, row.cells)) > 1 and not heads_a_day(row.cells[at])
        ]
    except ValueError:
        return False
    points = {score for score, code in marks if score and not code}
    unknown = sum(bool(code) and code not in cells.KNOWN_CODES for _, code in marks)
    return (
        len(points) > 1 and min(points) <= best and max(points) >= 1.5 and unknown * 4 < len(marks)
    )
