"""Sheets as series: cut them into blocks, see what the titles say, and read each block."""

from collections.abc import Mapping, Sequence

from bot.names import identity, name_key
from bot.readers.headings import Header
from bot.readers.source import Skipped, Source, SourceSeries
from bot.readers.tables.blocks import SEARCHED_ROWS, Block, Sheet, best_header, cut_into_blocks
from bot.readers.tables.export import is_export, read_export
from bot.readers.tables.grid import read_grid
from bot.readers.tables.joining import join
from bot.readers.tables.long_table import read_long_table
from bot.readers.tables.outline import outline, titles_of
from bot.readers.tables.race_columns import settle_race_columns
from bot.readers.titles import heading_season, published_on, read_title


def read_sheets(
    sheets: Sequence[Sheet], named: Mapping[str, str], page_headings: Sequence[str] = ()
) -> Source:
    """Read a file's sheets. `page_headings` name the series, if the file is a web page."""
    for sheet in sheets:
        for at, row in enumerate(sheet.rows[:SEARCHED_ROWS]):
            if is_export(row.cells):
                return read_export(row, sheet.rows[at + 1 :])
    skipped: list[Skipped] = []
    blocks = _usable_blocks(sheets, named, skipped)
    titles = [title for block in blocks for title in block.titles]
    blocks = _without_rankings(blocks, skipped)
    grids: list[SourceSeries] = []
    others: list[SourceSeries] = []
    for block, titled in zip(blocks, outline(blocks, page_headings), strict=True):
        header = block.header
        if header.is_grid:
            found = read_grid(header, block.rows, titled, skipped)
            grids += found
        else:
            found = read_long_table(header, block.rows, titled, skipped)
            others += found
        used = {"", *(series.ranked_on for series in found)}
        unused = [header.cells[at][:30] for at in header.unused]
        skipped += [Skipped("columns", heading) for heading in unused if heading not in used]
    return Source(
        _joined(grids, _merged(others), skipped),
        skipped,
        is_page=bool(grids) and not any(block.header.is_long for block in blocks),
        heading_season=heading_season(titles),
        published=published_on(titles),
    )


def _usable_blocks(
    sheets: Sequence[Sheet], named: Mapping[str, str], skipped: list[Skipped]
) -> list[Block]:
    """The blocks that have both boats and results. A file with none is refused."""
    blocks = [block for sheet in sheets for block in cut_into_blocks(sheet, named, skipped)]
    for block in blocks:
        settle_race_columns(block.header, block.rows, block.above[-1].cells if block.above else [])
        if _has_dates_of_finishing(block.header) and any(read_title(t).date for t in block.titles):
            block.header.columns["finish_date"] = block.header.columns.pop("date")
    skipped += [Skipped("sheets", block.sheet) for block in blocks if not block.header.usable]
    blocks = [block for block in blocks if block.header.usable]
    if not blocks:
        raise best_header(sheets[0].rows if sheets else [], named)[1].not_understood()
    return blocks


def _has_dates_of_finishing(header: Header) -> bool:
    """Whether `Date` and `Time` side by side tell when each boat finished, perhaps a day later."""
    date = header.columns.get("date")
    if date is None or "race" in header.columns:
        return False
    return header.columns.get("elapsed") == date + 1


def _without_rankings(blocks: Sequence[Block], skipped: list[Skipped]) -> list[Block]:
    """The blocks, but for those that name no race and only rank the boats of those that do."""
    racers: set[str] = set()
    titles_of_races: set[str] = set()
    unnamed = []
    for block in blocks:
        titles = titles_of(block, several=True)
        if block.header.is_grid:
            continue
        if block.header.is_long or any(read_title(title).names_a_race for title in titles):
            racers |= block.boats()
            titles_of_races.update(titles)
        else:
            unnamed.append(block)
    rankings = set()
    for block in unnamed:
        titles = titles_of(block, several=True)
        # A fleet's title may stand alone, under the date of the block before.
        is_a_fleet = bool(block.titles) and titles_of_races.issuperset(titles)
        boats = block.boats()
        if len(boats & racers) * 2 > len(boats) and not is_a_fleet:
            skipped.append(Skipped("scorings", titles[0] if titles else "?"))
            rankings.add(id(block))
    return [block for block in blocks if id(block) not in rankings]


def _merged(parts: Sequence[SourceSeries]) -> list[SourceSeries]:
    """One series of each that is spread over several tables or sheets."""
    merged: dict[tuple[object, ...], SourceSeries] = {}
    for part in parts:
        key = name_key(part.fleet), part.races[0].season, name_key(part.title)
        if merged.setdefault(key, part) is not part:
            merged[key].races += part.races
    return list(merged.values())


def _joined(
    grids: Sequence[SourceSeries], others: Sequence[SourceSeries], skipped: list[Skipped]
) -> list[SourceSeries]:
    """The series, with each grid joined to the tables of races that have its boats."""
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
