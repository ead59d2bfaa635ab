"""A file's tables as races. Where there are several, their boats tell how they belong together."""

from collections import Counter
from collections.abc import Mapping, Sequence

from bot.importers.entrants import Heat, name_boats
from bot.importers.grid import read_grid
from bot.importers.headings import NAME_ROLES
from bot.importers.long_table import read_long_table
from bot.importers.race_columns import settle_race_columns
from bot.importers.source import Skipped, Source, SourceRace
from bot.importers.tables import Sheet, Table, best_header, find_tables
from bot.importers.titles import BOILERPLATE, FLEET_WORD, heading_year, race_in_title
from bot.names import name_key


def read_sheets(sheets: Sequence[Sheet], named: Mapping[str, str]) -> Source:
    skipped: list[Skipped] = []
    tables = [table for sheet in sheets for table in find_tables(sheet, named, skipped)]
    for table in tables:
        settle_race_columns(table.header, table.rows, table.above[-1].cells if table.above else [])
    skipped += [Skipped("sheets", table.sheet) for table in tables if not table.header.usable]
    tables = [table for table in tables if table.header.usable]
    if not tables:
        raise best_header(sheets[0].rows if sheets else [], named)[1].not_understood()
    tables = _without_standings(tables, skipped)
    tables_per_boat = Counter(boat for table in tables for boat in _boats(table))
    heats: list[Heat] = []
    for table in tables:
        header, boats = table.header, _boats(table)
        shared = sum(tables_per_boat[boat] > 1 for boat in boats) * 2 > len(boats)
        given = _given_by_titles(table, several=len(tables) > 1, shared=shared)
        if header.is_grid:
            heats += read_grid(header, table.rows, given.fleet, skipped)
        else:
            heats += read_long_table(header, table.rows, given, skipped)
        skipped += [
            Skipped("columns", header.cells[at][:30]) for at in header.unused if header.cells[at]
        ]
    year = heading_year([title for table in tables for title in table.titles])
    return Source(name_boats(heats), skipped, all(table.header.is_grid for table in tables), year)


def _boats(table: Table) -> set[str]:
    role = next(role for role in NAME_ROLES if role in table.header.columns)
    return {name_key(table.header.cell(row.cells, role)) for row in table.rows}


def _titles(table: Table, several: bool) -> list[str]:
    titles = [title for title in table.titles if not BOILERPLATE.search(title)]
    return [table.sheet, *titles] if several and table.sheet else titles


def _without_standings(tables: Sequence[Table], skipped: list[Skipped]) -> list[Table]:
    """Beside tables of races, a grid or an untitled ranking of the same boats only sums them up."""

    def names_its_races(table: Table) -> bool:
        return table.header.is_long or (
            not table.header.is_grid and any(map(race_in_title, _titles(table, True)))
        )

    racers = {boat for table in tables if names_its_races(table) for boat in _boats(table)}
    kept = []
    for table in tables:
        if names_its_races(table) or len(_boats(table) & racers) * 2 <= len(_boats(table)):
            kept.append(table)
        else:
            skipped.append(Skipped("scorings", next(iter(_titles(table, True)), "?")))
    return kept


def _given_by_titles(table: Table, several: bool, shared: bool) -> SourceRace:
    """Tables that share their boats are races of one fleet; others are fleets of their own."""
    given, header, titles = SourceRace(), table.header, _titles(table, several)
    one_race = not header.is_grid and not header.is_long
    fleets = [title for title in titles if FLEET_WORD.search(title) and not race_in_title(title)]
    for title in list(titles) if one_race else []:
        if race := race_in_title(title):
            given.label, given.date = race[0] or given.label, race[1] or given.date
            titles.remove(title)
    others = [title for title in titles if title not in fleets] if several else []
    if one_race and shared and others and not (given.label or given.date):
        given.label = others[-1]
    elif (header.is_grid or not shared) and not (given.label or given.date):
        fleets = fleets or others
    given.fleet = fleets[-1] if fleets and "course" not in header.columns else ""
    return given
