"""HalSail's published and live pages: a summary grid, then a table per race."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from bot.readers.dates import time_of_day
from bot.readers.file import File
from bot.readers.headings import read_header
from bot.readers.labels import split_label
from bot.readers.markup import (
    Element,
    attribute,
    children,
    rows_of,
    text_of,
    without_notes,
)
from bot.readers.source import Skipped, Source, SourceRace, SourceSeries, note
from bot.readers.tables.grid import read_grid
from bot.readers.tables.joining import join
from bot.readers.tables.long_table import read_race_table
from bot.readers.titles import Titled, heading_season, published_on
from model.records import SeriesRules

_RACE_ID = re.compile(r"\b(?:race|R)(\d+)\b")
_CALLED_OFF = re.compile(r"[\d(] ?,? ?(?:cancelled|abandoned)\b", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[/.-]\d\d?[/.-]\d{2,4}|\d\d? \w{3,9} \d{4}")
_CLASS_AND_SERIES = re.compile(r"Class '(.+?)', series '(.*)'")
_FLEET_AND_SERIES = re.compile(r"(.+?), (.*)")


@dataclass
class _Section:
    """One series' part of the page: its summary grid, and the races that are listed after it."""

    summary: SourceSeries
    races: list[SourceRace] = field(default_factory=list)  # scheduled, whether sailed or not


def identify(file: File) -> bool:
    """Return whether the file is a web page with at least one of HalSail's race tables."""
    return file.is_html and any(_race_id(table) for table in file.page.css("table"))


def extract(file: File) -> Source:
    """Return the series on a HalSail page, each with its summary and its race tables combined."""
    page = file.page
    named = file.named_columns
    # The live site repeats everything for five screen widths; the widest has every column.
    live_tables = page.css(".sizeframe.d-xl-block table")
    skipped: list[Skipped] = []
    sections = [_Section(SourceSeries([]))]
    for table in live_tables or page.css("table"):
        caption = _caption(table)
        if _race_id(table):
            race = _race(table, caption)
            if _CALLED_OFF.search(caption):
                skipped.append(note("abandoned", race.title))
                continue
            rows = rows_of(table)
            if len(rows) > 1:
                header = read_header(rows[0].cells, named)
                read_race_table(header, without_notes(rows, skipped), race, skipped)
            sections[-1].races.append(race)
        elif found := _CLASS_AND_SERIES.search(caption) or _FLEET_AND_SERIES.search(caption):
            titled = Titled(fleet=found[1], series=found[2].strip())
            sections.append(_Section(_summary(table, titled, named, skipped)))
    all_series = [_series(section, bool(live_tables), skipped) for section in sections]
    stamps = [attribute(element, "title") for element in page.css("caption [title]")]
    season = heading_season([series.title for series in all_series])
    return Source(
        all_series, skipped, is_page=True, heading_season=season, published=published_on(stamps)
    )


def _caption(table: Element) -> str:
    """Return the text of a table's caption, or "" if it has none."""
    return " ".join(text_of(caption) for caption in children(table, "caption"))


def _race_id(table: Element) -> str:
    """Return HalSail's id for a table's race, such as `halsail:123`, or "" if it is no race."""
    found = _RACE_ID.search(f"{attribute(table, 'id')} {attribute(table, 'class')}")
    return f"halsail:{found[1]}" if found and any(children(table, "caption")) else ""


def _race(table: Element, caption: str) -> SourceRace:
    """Return a race with no results yet, with the label, date and start in its table's caption.

    A caption reads `Race 9 (provisional) 23/06/2022 19:00:00`.
    """
    date = _DATE.search(caption)
    name = caption[: date.start()] if date else caption.split(",")[0]
    race = SourceRace(re.sub(r"\(.*", "", name).strip(" ,"), publisher_id=_race_id(table))
    if date:
        race.date = date[0]
        race.start = time_of_day(caption[date.end() :][:12])
    return race


def _summary(
    table: Element, titled: Titled, named: Mapping[str, str], skipped: list[Skipped]
) -> SourceSeries:
    """Return the series in HalSail's overall table, which has a row per boat and a column per race.

    `titled` gives the series' fleet and name, and `named` what the admin has said that headings
    mean. If the table lists no boats, the series has no races.
    """
    empty = SourceSeries([], titled.fleet, titled.series)
    rows = rows_of(table)
    if not rows:
        return empty
    header = read_header(rows[0].cells, named).as_one_scoring()
    # A race's heading links to its table, whatever the club has called the race.
    first_row = table.css("tr")[0]
    for at, cell in enumerate(children(first_row, "th", "td")):
        if cell.css_first("[data-race], a[href^='#race']") is not None:
            header.races[at] = split_label(header.cells[at])
    header.races = dict(sorted(header.races.items()))
    if not header.has_names:
        return empty
    return next(iter(read_grid(header, without_notes(rows, skipped), titled, skipped)), empty)


def _series(section: _Section, live: bool, skipped: list[Skipped]) -> SourceSeries:
    """Return one series of a HalSail page, combining its overall table with each race's own table.

    Empty races after the last sailed one become the race days to come. `live` says that the page is
    from the live site, which lists every scheduled race, and so gives the series' length.
    """
    series = section.summary
    sailed = []
    to_come: list[SourceRace] = []
    for race in section.races:
        if race.results or race.fault:
            sailed.append(race)
            to_come.clear()
        else:
            skipped.append(note("empty_races", race.label or race.date))
            to_come.append(race)
    join(series, [[race] for race in sailed], skipped)
    series.race_days = [race.date for race in to_come if race.date]
    if live or to_come:  # an archived page lists only the races that were sailed
        series.rules = SeriesRules(races=len(sailed) + len(to_come))
    return series
