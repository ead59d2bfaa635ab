"""Asking what a table's columns are, where the bot does not know the headings.

Each answer names one column, as the `columns` option does, and is remembered in the same way. The
boat and the result are always needed. The date, the race and the fleet are asked for only where a
column looks as if it could be that.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from bot.readers.cells import score_in
from bot.readers.headings import NAME_ROLES, RESULT_ROLES, heading_key, read_header
from bot.readers.unknown_columns import Column, UnknownTable
from bot.service.importing.questions import Choice, Question
from bot.text import Text


def column_questions(table: UnknownTable, named: Mapping[str, str]) -> list[Question]:
    """Return the questions that are left about the table, given the roles `named` so far.

    There are none once it is worth reading the file again, or if no column could be what it lacks.
    """
    header = read_header([column.heading for column in table.columns], named)
    known = {role: table.columns[at] for role, at in header.columns.items() if role != "ignore"}
    # Of two columns with one heading, an answer would name the last.
    last_of_its_name = {heading_key(column.heading): column for column in table.columns}
    unknown = [
        column
        for column in last_of_its_name.values()
        if column.heading and column.examples and not any(column is c for c in known.values())
    ]
    free = [column for column in unknown if heading_key(column.heading) not in named]

    needed = []
    if not header.has_names:
        choices = [_choice(column, "boat") for column in free if _could_name_boats(column)]
        needed.append(Question("columns", Text("ask.boat_column"), choices, free_text=True))
    if not table.is_grid and known.keys().isdisjoint(RESULT_ROLES):
        choices = [
            Choice(f"{column.heading}={role}", Text(words, **_shown(column)))
            for column in free
            for role, words in (("place", "choice.place_column"), ("time", "choice.time_column"))
            if role in column.could_hold
        ]
        needed.append(Question("columns", Text("ask.result_column"), choices, free_text=not needed))
    if not all(question.choices for question in needed):
        return []
    if table.is_grid:
        return needed

    if "date" not in known:
        dates = [column for column in unknown if "date" in column.could_hold]
        needed += _if_any(Text("ask.date_column"), "date", dates, named)
    return needed or list(_about_several_starts(known, unknown, named))[:1]


def _about_several_starts(
    known: Mapping[str, Column], unknown: Sequence[Column], named: Mapping[str, str]
) -> Iterator[Question]:
    """Yield questions about the columns that may part the rows into several races or fleets."""
    boats = next(known[role] for role in NAME_ROLES if role in known)
    starts = [known[role] for role in ("season", "date", "race", "course") if role in known]
    # A column of races or fleets has a few values, each on several rows.
    grouping = [c for c in unknown if 1 < len(set(c.cells) - {""}) <= len(c.cells) / 2]

    if "race" not in known and _repeats([boats, *starts]):
        races = [column for column in grouping if not _repeats([boats, *starts, column])]
        yield from _if_any(Text("ask.race_column"), "race", races, named)

    # Places that run from one winner to the last show one fleet. Times cannot show that.
    places = known.get("place") or known.get("rank")
    if "course" not in known and (not places or _has_several_winners(places, starts)):
        boat_count = len(set(boats.cells))
        fleets = [column for column in grouping if len(set(_rows([boats, column]))) == boat_count]
        yield from _if_any(Text("ask.fleet_column"), "course", fleets, named)


def _could_name_boats(column: Column) -> bool:
    """Return whether the column holds neither dates nor times. Numbers may be sail numbers."""
    return not column.could_hold or all(map(str.isdecimal, column.examples))


def _if_any(
    text: Text, role: str, candidates: Sequence[Column], named: Mapping[str, str]
) -> list[Question]:
    """Return the question which of these columns holds `role`, such as the date, in a list.

    The list is empty if there are no candidates, or the admin has answered about one of them in
    `named`. "None of these" is stored as "ignore the first candidate", so it is not asked again.
    """
    if not candidates or any(heading_key(column.heading) in named for column in candidates):
        return []
    choices = [_choice(column, role) for column in candidates]
    choices.append(Choice(f"{candidates[0].heading}=ignore", Text("choice.no_column")))
    return [Question("columns", text, choices)]


def _choice(column: Column, role: str) -> Choice:
    """Return the answer that gives the column this role."""
    return Choice(f"{column.heading}={role}", Text("choice.column", **_shown(column)))


def _shown(column: Column) -> dict[str, object]:
    """Return the column's `heading` and a few `examples` of its cells, to fill in a message."""
    return {"heading": column.heading, "examples": column.examples}


def _rows(columns: Sequence[Column]) -> list[tuple[str, ...]]:
    """Return each row's cells in these columns."""
    return list(zip(*(column.cells for column in columns), strict=True))


def _repeats(columns: Sequence[Column]) -> bool:
    """Return whether two rows have the same cells in these columns, the first being filled."""
    rows = [row for row in _rows(columns) if row[0]]
    return len(set(rows)) < len(rows)


def _has_several_winners(places: Column, starts: Sequence[Column]) -> bool:
    """Return whether any race has two first places. `starts` are the columns that tell the race."""
    rows = _rows([places, *starts])
    winners = Counter(tuple(start) for place, *start in rows if score_in(place).points == 1)
    return max(winners.values(), default=0) > 1
