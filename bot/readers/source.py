"""What every reader produces: series as a file states them, before any question is settled."""

import datetime as dt
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, PlainSerializer

from bot.text import UserError
from model.finishing import is_finish
from model.records import Entrant, Placing, SeriesRules

DEFAULT_CODE_PAGE = "cp1252"
MAX_FILE_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 200_000
MAX_EXPORT_ROWS = 500_000
MAX_CELLS = 6_000_000

FaultReason = Literal[
    "unreadable",
    "blank",
    "boat_twice",
    "too_wide",
    "mixed_times",
    "several_winners",
    "classes_need_times",
]
SkipReason = Literal[
    # Parts of a file
    "rows",
    "hidden_rows",
    "columns",
    "sheets",
    "scorings",
    "course",
    # Whole races
    "empty_races",
    "abandoned",
    "grid_races",
    FaultReason,
    # One boat's result
    "no_boat",
    "long_name",
    "no_result",
    "shifted_row",
    "points_only",
    "bare_points",
    "unrated",
    "odd_cell",
    # Nothing is left out, but the admin should look
    "times_disagree",
    "name_or_code",
    "twins",
]


class Skipped(NamedTuple):
    """Something in a file that was left out or looks odd, for the preview to list."""

    reason: SkipReason
    what: str


class Fault(NamedTuple):
    """Why a race cannot be saved. The rest of its file still can."""

    reason: FaultReason
    row: int = 0
    boat: str = ""
    value: str = ""
    heading: str = ""
    other: int = 0  # the row that it clashes with


class Season(NamedTuple):
    """A season as a file writes it."""

    year: int  # in which it starts
    through_new_year: bool = False  # written as 2025/26, 2025-26 or 2025/2026


class SourceResult(NamedTuple):
    """One boat's result in one race, as read."""

    entrant: Entrant
    code: str = ""
    place: int | None = None  # as sailed, never including a penalty
    seconds: float | None = None  # corrected
    boat_class: str = ""
    points: float | None = None  # as published in this series; positive even if written -4
    discarded: bool = False
    listed_class: str = ""  # instead of `boat_class`, where untimed places run across the classes

    @property
    def finished(self) -> bool:
        """Return whether the boat has a place or a time, and no code that rules out a finish."""
        return is_finish(self)


@dataclass
class SourceRace:
    """One race, as read."""

    label: str = ""
    date: str = ""  # as written
    start: dt.time | None = None
    season: Season | None = None  # from a season column
    results: list[SourceResult] = field(default_factory=list)  # no two with an equal entrant
    publisher_id: str = ""
    row: int | None = None  # of its first result, in a long table
    complete: bool = True  # False while Manage2Sail is still entering it
    on_points: bool = False  # the file gives no place or time, so the points give the order
    numbered: bool = False  # a paste that states its places, and does not just list boats
    fault: Fault | None = None  # only while reading: a race with a fault never leaves `review`
    appeared: dt.date | None = None  # set by following: the race day on which it came onto its page

    @property
    def title(self) -> str:
        """Return the race's label and date as one text, for messages."""
        day = self.date.removesuffix("T00:00:00")
        return f"{self.label} {day}".strip()


# JSON has no keys but text, so a stored draft holds this as a list of pairs.
Table = Annotated[
    dict[Entrant, Placing],
    PlainSerializer(lambda table: list(table.items())),
    BeforeValidator(lambda pairs: {Entrant(*entrant): placing for entrant, placing in pairs}),
]


@dataclass
class SourceSeries:
    """One fleet's races that are scored together, with the table that the file gives for them."""

    races: list[SourceRace]  # in the file's order
    fleet: str = ""  # the file's own name for the course
    title: str = ""
    boat_class: str = ""  # Manage2Sail only: one class's rows in starts that others may share
    table: Table = field(default_factory=dict)  # as published; rank 0 is DNQ or the like
    discards: int | None = None  # in force on this page: stated, else counted
    rules: SeriesRules = field(default_factory=SeriesRules)  # only what the source itself lists
    race_days: list[str] = field(default_factory=list)  # as written, of races still to come
    high_points: bool = False
    points_unsettled: bool = False
    # The heading of the table's `net` figures, such as "Average", where the ranks do not follow
    # from the sum of the points. Empty for an ordinary net or total.
    ranked_on: str = ""
    points_assumed: bool = False  # only the look of its numbers says that low points win
    title_with_note: str = ""  # as written, if importing has dropped a note from `title`

    def where(self, race: SourceRace) -> str:
        """Return the fleet and the race's title as one text, to name the race in a message."""
        return f"{self.fleet} {race.title}".strip()

    @property
    def entrants(self) -> list[Entrant]:
        """Return everyone who is in the series' table or in any of its races, once each."""
        in_races = (result.entrant for race in self.races for result in race.results)
        return list(dict.fromkeys([*self.table, *in_races]))


@dataclass
class Source:
    """Everything that was read from one file: its series, and notes on what was left out."""

    series: list[SourceSeries]
    skipped: list[Skipped] = field(default_factory=list)
    is_page: bool = False  # holds one season's series whole, so far, as a grid or a web page does
    heading_season: Season | None = None  # never the year of publishing alone
    published: dt.date | None = None
    points_unsettled: bool = False  # places rest on points, and nothing says if high or low wins
    typed: bool = False  # names may be short forms
    exported: bool = False  # fleetodds' own export
    name: str = ""


def note(reason: SkipReason, race: str, boat: str = "", value: str = "") -> Skipped:
    """Return a note for the preview on something left out or odd, as in `R1 13/05: Auk “1:0x:05”`.

    It holds only the file's own words, so it needs no translation.
    """
    what = ": ".join(part[:100] for part in (race, boat) if part)
    if value:
        what += f" “{value[:60]}”"
    return Skipped(reason, what.strip() or "?")


def check_size(size: int) -> None:
    """Raise `UserError` if a file of `size` bytes is over the limit."""
    if size > MAX_FILE_BYTES:
        raise UserError("file.too_big", megabytes=MAX_FILE_BYTES // 10**6)


def check_unpacked_size(size: int) -> None:
    """Raise `UserError` if a file that unpacks to `size` bytes is over the limit."""
    if size > MAX_UNPACKED_BYTES:
        raise UserError("file.too_big_unpacked", megabytes=MAX_UNPACKED_BYTES // 10**6)


def check_rows(count: int, limit: int = MAX_ROWS) -> None:
    """Raise `UserError` if `count` rows are more than the limit."""
    if count > limit:
        raise UserError("file.too_many_rows", limit=limit)


def check_cells(count: int) -> None:
    """Raise `UserError` if a table has too many cells, as when one stray cell lies far away."""
    if count > MAX_CELLS:
        raise UserError("file.stray_cell")
