"""Which of a table's columns are races. Headings alone cannot always tell, but the cells can."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from bot.race_labels import race_number
from bot.readers import cells
from bot.readers.dates import heads_a_day, looks_like_date
from bot.readers.headings import NAME_ROLES, Header, could_mean, heading_key
from bot.readers.labels import split_heading
from bot.readers.rows import Row
from bot.readers.tables.ranking import NO_SUM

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
    """Complete `header.races`. `above` is the row over the header, which may name the races."""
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
    for at, (label, date) in header.races.items():
        if not date and at < len(above) and heads_a_day(above[at]):
            header.races[at] = label, above[at]
    if header.is_grid and not {"rank", "place"} & header.columns.keys():
        _find_rank(header, rows)
    if header.is_grid and header.key("race") == "lob":  # in a grid, "løb" is a division
        header.columns.setdefault("course", header.columns.pop("race"))


def check_race_columns(header: Header, rows: Sequence[Row]) -> None:
    """Mend a header that follows a page's hidden column classes, where the cells gainsay them."""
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
    """The first column that says who a boat is. Races are looked for to the right of it."""
    return min(header.columns[role] for role in NAME_ROLES if role in header.columns)


def _add_races(header: Header, columns: Sequence[int]) -> None:
    """Take these columns as races too, keeping all in the table's order."""
    found = {at: _label(header.cells[at]) for at in columns}
    header.races = dict(sorted((header.races | found).items()))


def _is_text(header: Header, rows: Sequence[Row], at: int) -> bool:
    """Whether, like `Club`, a column has words, no score, and a heading unlike a race's."""
    label, date = header.races[at]
    texts = [row.cells[at] for row in rows if not cells.is_empty(row.cells[at])]
    if date or race_number(label) is not None or not texts:
        return False
    return not any(map(_could_be_a_score, texts))


def _could_be_a_score(text: str) -> bool:
    score = cells.score_in(text)
    is_unsailed = cells.is_to_come(text) or cells.is_called_off(text)
    return is_unsailed or score.points is not None or score.code in cells.KNOWN_CODES


def _repeated_results(header: Header, above: Sequence[str]) -> dict[int, tuple[str, str]]:
    """The races in `Place, Pts, Place, Pts` under `Race 1` and `Race 2`."""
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
    return _label(" ".join(_PART.sub("", heading).split()).strip(" -:"))


def _named_parts(header: Header) -> dict[int, tuple[str, str]]:
    """The races in `R1 Pos, R1 Pts, R2 Pos, R2 Pts`, each by its most telling column."""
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
    heading = header.cells[at]
    return bool(_PART.search(heading)) and _without_part(heading) in header.races.values()


def _is_a_subtotal(rows: Sequence[Row], at: int, names: int) -> bool:
    """Whether, like `Day 1`, the column is on every row the sum of the few before it."""

    def adds_up(first: int) -> bool:
        try:
            lines = [
                [cells.read_score(cell).points or 0 for cell in row.cells[first : at + 1]]
                for row in rows[:50]
            ]
        except ValueError:
            return False
        return all(abs(sum(line[:-1]) - line[-1]) < cells.ROUNDING for line in lines)

    return any(map(adds_up, range(max(at - 8, names + 1), at - 1)))


def _find_rank(header: Header, rows: Sequence[Row]) -> None:
    """Take `Overall` as the rank if it has a first and no gaps. Otherwise it may be a total."""
    for at in header.unused:
        if heading_key(header.cells[at]) not in ("overall", "final", "oa"):
            continue
        with suppress(ValueError):
            ranks = sorted(filter(None, (cells.read_mark(row.cells[at])[0] for row in rows)))
            if ranks and all(rank <= place for place, rank in enumerate(ranks, 1)):
                header.columns["rank"] = at


def _could_head_a_race(header: Header, at: int) -> bool:
    """Whether the heading could be a race's: among or like the known ones, if there are any."""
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
    """Columns with any heading, such as `Pursuit`, without which the totals do not add up."""
    total = header.columns.get("total", header.columns.get("points"))
    if total is None or not races:
        return []

    def rows_that_add_up(columns: Sequence[int]) -> int:
        count = 0
        for row in rows[:50]:
            with suppress(ValueError):
                scores = [cells.read_score(row.cells[at]) for at in columns]
                counted = sum(score.points or 0 for score in scores if not score.discarded)
                stated = cells.read_mark(row.cells[total])[0]
                count += stated is not None and abs(stated - counted) < cells.ROUNDING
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
    if heading.replace(".", "", 1).isdecimal() and looks_like_date(f"{heading}."):
        return "", heading  # the Danish 6.5, which elsewhere would be a number
    return split_heading(heading)


def _holds_a_race(rows: Sequence[Row], at: int, best: int = 2) -> bool:
    """Whether it has only points and codes, with a boat on `best` or fewer and one behind."""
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
