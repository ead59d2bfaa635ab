"""A file's tables as series. Where there are several, their boats tell how they belong together."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.importers.entrants import identity
from bot.importers.headings import NAME_ROLES, Header
from bot.importers.rows import column
from bot.importers.source import Skipped, Source, SourceSeries
from bot.importers.tables.blocks import SEARCHED_ROWS, Sheet, Table, best_header, find_tables
from bot.importers.tables.export import is_export, read_export
from bot.importers.tables.grid import read_grid
from bot.importers.tables.joining import join
from bot.importers.tables.long_table import read_long_table
from bot.importers.tables.race_columns import settle_race_columns
from bot.importers.titles import (
    BOILERPLATE,
    FLEET_WORD,
    SERIES_WORD,
    Titled,
    heading_season,
    labelled_facts,
    published_on,
    race_in_title,
    read_race_title,
    series_title,
    split_fleet,
    stated_discards,
)
from bot.names import name_key


def read_sheets(sheets: Sequence[Sheet], named: Mapping[str, str], title: str = "") -> Source:
    """`title` is the series' name, where the file has a place for one outside its rows."""
    for sheet in sheets:
        for at, row in enumerate(sheet.rows[:SEARCHED_ROWS]):
            if is_export(row.cells):
                return read_export(row, sheet.rows[at + 1 :])
    skipped: list[Skipped] = []
    tables = _usable_tables(sheets, named, skipped)
    headings = [heading for table in tables for heading in table.titles]
    tables = _without_rankings(tables, skipped)
    givens = _given_by_titles(tables)
    title = title or _first_title(tables[0], givens[0])
    grids: list[SourceSeries] = []
    others: list[SourceSeries] = []
    for table, given in zip(tables, givens, strict=True):
        header = table.header
        if given.date and _dates_are_of_finishing(header):
            del header.columns["date"]
        if not header.is_long:
            given.series = given.series or title
        if header.is_grid:
            grids += read_grid(header, table.rows, given, skipped)
        else:
            others += read_long_table(header, table.rows, given, skipped)
        skipped += [
            Skipped("columns", header.cells[at][:30]) for at in header.unused if header.cells[at]
        ]
    is_page = bool(grids) and not any(table.header.is_long for table in tables)
    series = _joined(grids, _merged(others), skipped)
    return Source(series, skipped, is_page, heading_season(headings), published_on(headings))


def _usable_tables(
    sheets: Sequence[Sheet], named: Mapping[str, str], skipped: list[Skipped]
) -> list[Table]:
    tables = [table for sheet in sheets for table in find_tables(sheet, named, skipped)]
    for table in tables:
        settle_race_columns(table.header, table.rows, table.above[-1].cells if table.above else [])
    skipped += [Skipped("sheets", table.sheet) for table in tables if not table.header.usable]
    tables = [table for table in tables if table.header.usable]
    if not tables:
        raise best_header(sheets[0].rows if sheets else [], named)[1].not_understood()
    return tables


def _dates_are_of_finishing(header: Header) -> bool:
    """`Date` and `Time` side by side tell when each boat finished, perhaps on the next day."""
    columns = header.columns
    return (
        "date" in columns
        and "race" not in columns
        and columns["date"] + 1 == columns.get("elapsed")
    )


def _boats(table: Table) -> set[str]:
    role = next(role for role in NAME_ROLES if role in table.header.columns)
    return set(map(name_key, set(column(table.header, table.rows, role))))


def _titles(table: Table, several: bool) -> list[str]:
    titles = [title for title in table.titles if not BOILERPLATE.search(title)]
    return [table.sheet, *titles] if several and table.sheet else titles


def _first_title(table: Table, given: Titled) -> str:
    """A grid's first title names its series, unless it names the fleet."""
    titles = [split_fleet(title)[0] for title in _titles(table, False) if title != given.fleet]
    return series_title(titles[:1]) if table.header.is_grid else ""


def _without_rankings(tables: Sequence[Table], skipped: list[Skipped]) -> list[Table]:
    """Beside tables of races, an untitled ranking of the same boats only sums them up."""

    def names_its_races(table: Table) -> bool:
        titled = any(map(race_in_title, _titles(table, True)))
        labelled = labelled_facts(row.cells for row in table.above) is not None
        return table.header.is_long or (not table.header.is_grid and (titled or labelled))

    racers = {boat for table in tables if names_its_races(table) for boat in _boats(table)}
    kept = []
    for table in tables:
        boats = _boats(table)
        if names_its_races(table) or table.header.is_grid or len(boats & racers) * 2 <= len(boats):
            kept.append(table)
        else:
            skipped.append(Skipped("scorings", next(iter(_titles(table, True)), "?")))
    return kept


def _given_by_titles(tables: Sequence[Table]) -> list[Titled]:
    """Tables that share their boats are races of one fleet; others are fleets of their own."""
    givens = []
    for is_grid in (True, False):  # a grid and the tables of its races are not each other's rivals
        alike = [table for table in tables if table.header.is_grid == is_grid]
        tables_per_boat = Counter(boat for table in alike for boat in _boats(table))
        for table in alike:
            boats = _boats(table)
            shared = sum(tables_per_boat[boat] > 1 for boat in boats) * 2 > len(boats)
            titles = _titles(table, several=len(tables) > 1)
            givens.append((table, _given(table, titles, len(alike) > 1, shared)))
    by_table = {id(table): given for table, given in givens}
    return [by_table[id(table)] for table in tables]


def _given(table: Table, titles: list[str], several: bool, shared: bool) -> Titled:
    header = table.header
    if not header.is_grid and (facts := labelled_facts(row.cells for row in table.above)):
        return facts
    given = Titled(discards=stated_discards(table.titles))
    one_race = not header.is_grid and not header.is_long
    fleets = [title for title in titles if FLEET_WORD.search(title) and not race_in_title(title)]
    for title in list(titles) if one_race else []:
        if race := race_in_title(title):
            parts = read_race_title(title, [])
            given.label = race[0] or given.label
            given.date = parts.date or race[1] or given.date
            given.start = parts.start
            fleets += [parts.fleet] if parts.fleet else []
            titles.remove(title)
    others = [title for title in titles if title not in fleets] if several else []
    names_a_race = bool(given.label or given.date)
    if one_race and shared and others and not names_a_race:
        given.label = others[-1]
    elif header.is_grid and shared and others and SERIES_WORD.search(others[-1]):
        given.series = series_title(others[-1:])
    elif (header.is_grid or not shared) and not names_a_race:
        fleets = fleets or others
    if fleets and (header.is_grid or "course" not in header.columns):
        given.fleet = split_fleet(fleets[-1])[1] or fleets[-1]
    return given


def _merged(parts: Sequence[SourceSeries]) -> list[SourceSeries]:
    """A series may be spread over several tables or sheets."""
    merged: dict[tuple[object, ...], SourceSeries] = {}
    for part in parts:
        key = name_key(part.fleet), part.races[0].season, name_key(part.title)
        if merged.setdefault(key, part) is not part:
            merged[key].races += part.races
    return list(merged.values())


def _joined(
    grids: Sequence[SourceSeries], others: Sequence[SourceSeries], skipped: list[Skipped]
) -> list[SourceSeries]:
    """A grid of the same boats as some tables of races is their summary."""
    kept = []
    spare = list(others)
    for grid in grids:
        names = [set(identity(entrant)) - {""} for entrant in grid.table]
        rivals = [series for series in others if _mostly_in(names, series)]
        own = [series for series in rivals if name_key(series.fleet) == name_key(grid.fleet)]
        own = [series for series in own or rivals if any(series is each for each in spare)]
        if not rivals:
            kept.append(grid)
        elif len(own) == 1 and len(own[0].races) <= len(grid.races):
            join(grid, [[race] for race in own[0].races], skipped)
            grid.fleet = own[0].fleet or grid.fleet
            spare = [series for series in spare if series is not own[0]]
            kept.append(grid)
        else:
            skipped.append(Skipped("scorings", grid.fleet or grid.title or "?"))
    return kept + spare


def _mostly_in(boats: Sequence[set[str]], series: SourceSeries) -> bool:
    known = {name for entrant in series.entrants for name in identity(entrant)}
    return sum(not names.isdisjoint(known) for names in boats) * 2 > len(boats)
