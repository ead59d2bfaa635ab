"""Sailwave's published pages: race tables where there are any, else the series grids."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from lxml.html import HtmlElement

from bot.importers.dates import looks_like_date, readings, split_label
from bot.importers.entrants import Heat, name_boats
from bot.importers.grid import read_grid
from bot.importers.headings import Header, read_header
from bot.importers.long_table import read_race_table
from bot.importers.pages import rows_of, text_of
from bot.importers.race_columns import settle_race_columns
from bot.importers.rows import Row
from bot.importers.source import Skipped, Source, SourceRace
from bot.importers.titles import FLEET_WORD, heading_year
from bot.names import tidy
from bot.text import UserError
from model.results import race_number

_COLUMN_CLASSES = {
    "rank": "rank",
    "boat": "boat",
    "helmname": "helm",
    "sailno": "sail",
    "class": "type",
    "rating": "rating",
    "finish": "finish",
    "elapsed": "elapsed",
    "corrected": "time",
    "place": "place",
    "code": "status",
    "points": "points",
    "nett": "total",
}
_SCRIPT_VALUE = re.compile(
    r"^\s*(swRace\.(?:Date|Name)|swSummary\.Value)\s*=\s*'(.*)';", re.MULTILINE
)


def is_sailwave(page: HtmlElement) -> bool:
    return any(_kind(table) for table in page.iter("table"))


def read_sailwave(page: HtmlElement, named: Mapping[str, str]) -> Source:
    skipped: list[Skipped] = []
    tabled: list[Heat] = []
    gridded: list[Heat] = []
    has_race_tables = bool(page.find_class("racetable"))
    for table, race in _titled_tables(page):
        if not (rows := rows_of(table)):
            continue
        top, *body = rows
        header = _header(table, top.cells, named)
        if _kind(table) == "racetable":
            tabled += read_race_table(header, body, race, skipped)
        elif not has_race_tables:
            gridded += _summary(table, header, body, race.fleet, skipped)
        else:
            try:
                gridded += _summary(table, header, body, race.fleet, [])
            except UserError:  # the race tables are enough
                skipped.append(Skipped("grid_races", race.fleet or "Overall"))
    heats = _only_in_grids(gridded, tabled, skipped) + tabled
    if {heat.race.fleet for heat in heats} == {"Overall"}:
        heats = [Heat(replace(heat.race, fleet=""), heat.entries) for heat in heats]
    titles = [*page.iter("title", "h1", "h2"), *page.find_class("seriestitle")]
    year = heading_year([text_of(title) for title in titles if "racetitle" not in title.classes])
    return Source(name_boats(heats), skipped, series=True, heading_year=year)


def _summary(
    table: HtmlElement, header: Header, rows: Sequence[Row], fleet: str, skipped: list[Skipped]
) -> list[Heat]:
    if not header.has_names:
        raise header.not_understood()
    if table.find(".//col") is None:
        settle_race_columns(header, rows, [])
    return read_grid(header, rows, fleet, skipped)


def _kind(table: HtmlElement) -> str:
    return next((kind for kind in ("racetable", "summarytable") if kind in table.classes), "")


def _titled_tables(page: HtmlElement) -> Iterator[tuple[HtmlElement, SourceRace]]:
    fleets = [text_of(title) for title in page.find_class("summarytitle")]
    fleets += _fleets_in([text_of(title) for title in page.find_class("racetitle")])
    race = SourceRace()
    for element in page.iter("h2", "h3", "h4", "script", "table"):
        if "summarytitle" in element.classes:
            race = SourceRace(text_of(element))
        elif "racetitle" in element.classes:
            race = _race_title(text_of(element), fleets, element.get("id", ""))
        elif element.tag == "script":  # version 2.5 writes its headings by script
            for name, value in _SCRIPT_VALUE.findall(element.text or ""):
                part = {"swRace.Date": "date", "swRace.Name": "label"}.get(name, "fleet")
                race = replace(race, **{part: tidy(value.replace("\\'", "'"))})  # type: ignore[arg-type]
        elif element.tag == "table" and _kind(element):
            yield element, race


def _fleets_in(titles: Sequence[str]) -> list[str]:
    """What tells apart two titles of one race is a fleet."""
    seconds = defaultdict(set)
    for name, second, *_ in (title.split(" - ") for title in titles if " - " in title):
        if not looks_like_date(second):
            seconds[name].add(second)
    return sorted({fleet for found in seconds.values() if len(found) > 1 for fleet in found})


def _race_title(title: str, fleets: Sequence[str], anchor: str) -> SourceRace:
    """`name - fleet - date at time`, every part optional."""
    padded = f" - {title} - "
    fleet = max((name for name in fleets if f" - {name} - " in padded), key=len, default="")
    parts = [part for part in padded.replace(f" - {fleet} - ", " - ", 1).split(" - ") if part]
    label, date = split_label(parts[0]) if parts else ("", "")
    date = max([date, *filter(looks_like_date, parts[1:])], key=len)
    others = [part for part in parts[1:] if not looks_like_date(part)]
    # The anchor is the race's number followed by its fleet, if it has one.
    if (
        not fleet
        and others
        and (FLEET_WORD.search(others[0].split()[-1]) or re.fullmatch(r"r\d+\D.*", anchor))
    ):
        fleet = others[0]
    return SourceRace(fleet or ("Overall" if fleets == ["Overall"] else ""), label, date)


def _header(table: HtmlElement, headings: Sequence[str], named: Mapping[str, str]) -> Header:
    """Column classes outlast translated headings; the admin's names outrank both."""
    header = read_header(headings, named)
    chosen = {role: at for role, at in header.columns.items() if named.get(header.key(role))}
    classes = [column.get("class", "") for column in table.iter("col")]
    if len(classes) == len(headings):
        for at, name in enumerate(classes):
            if role := _COLUMN_CLASSES.get(name.removeprefix("race")):
                header.columns = {other: i for other, i in header.columns.items() if i != at}
                header.columns[role] = at
        header.races = {
            at: split_label(headings[at]) for at, name in enumerate(classes) if name == "race"
        }
    # A table is one scoring, whatever fleets or divisions its boats also belong to.
    kept = {
        r: at
        for r, at in header.columns.items()
        if r not in ("course", "division", "class") and at not in chosen.values()
    }
    return Header(headings, kept | chosen, header.races)


def _only_in_grids(
    gridded: Sequence[Heat], tabled: Sequence[Heat], skipped: list[Skipped]
) -> list[Heat]:
    """A page may show tables for its latest races only."""
    extra = []
    for fleet in dict.fromkeys(heat.race.fleet for heat in gridded):
        grid = [heat for heat in gridded if heat.race.fleet == fleet]
        tables = [heat.race for heat in tabled if heat.race.fleet == fleet]
        missing = [heat for heat in grid if not any(_same_race(heat.race, race) for race in tables)]
        if len(missing) + len(tables) == len(grid):
            extra += missing
        elif len(grid) > len(tables):
            skipped += [
                Skipped("grid_races", f"{fleet} {h.race.label or h.race.date}".strip())
                for h in missing
            ]
    return extra


def _same_race(column: SourceRace, table: SourceRace) -> bool:
    if column.label and table.label:
        return (race_number(column.label) or column.label) == (
            race_number(table.label) or table.label
        )
    days = [{day[1:] for day in readings(race.date).values()} for race in (column, table)]
    return bool(days[0] & days[1])
