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
from bot.readers.tables.sampling import with_its_columns
from bot.readers.titles import heading_season, published_on, read_title


def read_sheets(
    sheets: Sequence[Sheet], named: Mapping[str, str], page_headings: Sequence[str] = ()
) -> Source:
    """Return the series in a file's sheets, or raise `UserError` if they have no table of results.

    `named` holds the roles that the admin has given to headings. `page_headings` are a web page's
    top headings, which may name the series.
    """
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
    """Return the sheets' tables that have both boats and results, or raise `UserError` if none."""
    blocks = [block for sheet in sheets for block in cut_into_blocks(sheet, named, skipped)]
    for block in blocks:
        settle_race_columns(block.header, block.rows, block.above[-1].cells if block.above else [])
        if _has_dates_of_finishing(block.header) and any(read_title(t).date for t in block.titles):
            block.header.columns["finish_date"] = block.header.columns.pop("date")
    skipped += [Skipped("sheets", block.sheet) for block in blocks if not block.header.usable]
    blocks = [block for block in blocks if block.header.usable]
    if not blocks:
        refusal = best_header(sheets[0].rows if sheets else [], named)[1].not_understood()
        raise with_its_columns(refusal, (sheet.rows for sheet in sheets), named)
    _agree_on_helms([block.header for block in blocks])
    return blocks


def _agree_on_helms(headers: Sequence[Header]) -> None:
    """Make a heading that is the helm in one of a file's tables the helm in the others too.

    `Deltager` is the helm beside `Bådnavn`, but would be the boat's name in standings that have no
    `Bådnavn`. The same boats would then be listed twice.
    """
    helm_headings = {header.key("helm") for header in headers} - {""}
    for header in headers:
        is_open = "helm" not in header.columns and "boat" not in header.named
        if is_open and header.key("boat") in helm_headings:
            header.columns["helm"] = header.columns.pop("boat")


def _has_dates_of_finishing(header: Header) -> bool:
    """Return whether the `Date` column is when each boat finished, and not the day of the race.

    Offshore results have `Date` and `Time` side by side for that, and no column of races.
    """
    date = header.columns.get("date")
    if date is None or "race" in header.columns:
        return False
    return header.columns.get("elapsed") == date + 1


def _without_rankings(blocks: Sequence[Block], skipped: list[Skipped]) -> list[Block]:
    """Return the blocks without any table of overall standings, which would pass for a race.

    Such a table has no race or date in its titles or columns, and mostly has the boats of the
    tables that do. It is noted in `skipped`.
    """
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
    """Return the series, with those that have the same fleet, season and title made into one."""
    merged: dict[tuple[object, ...], SourceSeries] = {}
    for part in parts:
        key = name_key(part.fleet), part.races[0].season, name_key(part.title)
        if merged.setdefault(key, part) is not part:
            merged[key].races += part.races
    return list(merged.values())


def _joined(
    grids: Sequence[SourceSeries], others: Sequence[SourceSeries], skipped: list[Skipped]
) -> list[SourceSeries]:
    """Return all the series, with each summary grid joined to the race tables that have its boats.

    `others` are the series that were read from race tables. A grid that repeats their races, and
    cannot be joined to just one of them, is dropped and noted in `skipped`.
    """
    kept = []
    spare = list(others)
    for grid in grids:
        names = [set(identity(entrant)) - {""} for entrant in grid.table]
        rivals = [series for series in others if _mostly_in(names, series)]
        own = [series for series in rivals if name_key(series.fleet) == name_key(grid.fleet)]
        own = [series for series in own or rivals if any(series is unjoined for unjoined in spare)]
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
    """Return whether over half of `boats`, each given as a set of its names, are in the series."""
    known = {name for entrant in series.entrants for name in identity(entrant)}
    return sum(not names.isdisjoint(known) for names in boats) * 2 > len(boats)
