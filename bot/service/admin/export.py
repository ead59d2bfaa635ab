"""Results as CSV."""

import csv
import io
from collections.abc import Sequence

from bot.importers.cells import THOUSANDS, as_spreadsheet_text
from bot.service.admin.results import in_finishing_order, stored_races
from bot.service.context import Context
from model.results import Result

EXPORT_COLUMNS = (
    "season",
    "course",
    "date",
    "race",
    "boat",
    "status",
    "place",
    "corrected_seconds",
    "class",
)


def as_csv(rows: Sequence[Sequence[object]], columns: Sequence[str]) -> str:
    """CSV in which no cell is a formula."""
    text = io.StringIO()
    safe = ([as_spreadsheet_text(c) if isinstance(c, str) else c for c in row] for row in rows)
    csv.writer(text, lineterminator="\n").writerows([columns, *safe])
    return text.getvalue()


def export_csv(context: Context, course: str | None = None, season: int | None = None) -> str:
    """Every race that counts. Void races are left out, or importing the file would revive them."""
    races = stored_races(context, course, season) if context.book.stored else []
    rows = [
        (
            race.season,
            race.course,
            race.date,
            race.label,
            row.boat,
            row.code,
            row.place,
            _seconds(row),
            row.boat_class,
        )
        for race in sorted(races, key=lambda race: race.season)
        if not race.void
        for row in in_finishing_order(race)
    ]
    return as_csv(rows, EXPORT_COLUMNS)


def _seconds(row: Result) -> str:
    text = "" if row.seconds is None else f"{row.seconds:.6f}".rstrip("0").rstrip(".")
    return f"{text}0" if THOUSANDS.fullmatch(text) else text
