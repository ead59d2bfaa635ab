"""What every importer produces: races as a file states them, before any question is settled."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.text import UserError
from model.results import Result

MAX_FILE_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 100_000_000
MAX_ROWS = 200_000

SkipReason = Literal[
    "rows", "columns", "sheets", "empty_races", "points_only", "scorings", "grid_races", "course"
]


class Skipped(NamedTuple):
    reason: SkipReason
    what: str


@dataclass
class SourceRace:
    fleet: str = ""  # the file's own name for the course
    label: str = ""
    date: str = ""  # as written
    season: int | None = None
    results: list[Result] = field(default_factory=list)
    source_id: str = ""
    boat_class: str = ""  # set when these are one class's rows in a start that others may share
    row: int | None = None


@dataclass
class Source:
    """One file. A `series` is a page or grid: one season, perhaps scored in several ways."""

    races: list[SourceRace]
    skipped: list[Skipped] = field(default_factory=list)
    series: bool = False
    heading_year: int | None = None
    typed: bool = False  # names may be short forms
    name: str = ""


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError("file.too_big", megabytes=MAX_FILE_BYTES // 10**6)


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise UserError("file.too_many_rows", limit=MAX_ROWS)
