"""Getting results in and out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import previewing
from bot.cli.files import read_results
from bot.cli.opening import database_path, open_club, read_club
from bot.cli.options import Course, Server, Yes
from bot.cli.previewing import (
    AcceptMatches,
    BoatIs,
    Classes,
    DateIs,
    DatesRead,
    Discards,
    Edits,
    FleetIs,
    MergeDuplicates,
    Points,
    RaceDate,
    RaceIs,
    Rate,
    Scoring,
    SeasonStart,
    SeriesIs,
    Several,
    StrayDates,
)
from bot.cli.terminal import run_async
from bot.readers import decode
from bot.readers.source import MAX_FILE_BYTES, check_size
from bot.service.admin import upkeep
from bot.service.admin.export import export_csv
from bot.service.importing import uploads

app = typer.Typer()


@app.command("import")
@run_async
async def import_files(
    command: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    course: Annotated[
        str | None, typer.Option(help="Names a file's one fleet, and combines Manage2Sail classes.")
    ] = None,
    season: Annotated[
        str | None, typer.Option(help="For a file that does not state it: 2026, or 2025/26.")
    ] = None,
    date: RaceDate = None,
    columns: Annotated[
        Several,
        typer.Option("--columns", "--column", metavar="HEADING=ROLE", help="What a heading means."),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(help="The code page, if not Western European: cp1257.")
    ] = None,
    classes: Classes = None,
    date_order: DatesRead = None,
    stray_dates: StrayDates = None,
    points: Points = None,
    rate: Rate = None,
    discards: Discards = None,
    scoring: Scoring = None,
    fleet_is: FleetIs = None,
    date_is: DateIs = None,
    race_is: RaceIs = None,
    series_is: SeriesIs = None,
    boat_is: BoatIs = None,
    edits: Edits = None,
    season_start: SeasonStart = None,
    accept_matches: AcceptMatches = False,
    merge_duplicates: MergeDuplicates = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Preview results files, then save them."""
    contents = ((path.name, read_results(path)) for path in files)
    async with open_club(server, create=True) as context:
        draft = uploads.read_files(context, contents, columns or [], encoding)
        previewing.give(draft, previewing.given_to(command, "columns"))
        await previewing.preview_and_save(context, draft, yes, accept_matches, merge_duplicates)


@run_async
async def paste(
    command: typer.Context,
    course: Course = None,
    date: Annotated[str | None, typer.Option(help="By default today.")] = None,
    label: Annotated[str | None, typer.Option(help="The race's name, such as R7.")] = None,
    fleet_is: FleetIs = None,
    race_is: RaceIs = None,
    boat_is: BoatIs = None,
    edits: Edits = None,
    season_start: SeasonStart = None,
    accept_matches: AcceptMatches = False,
    merge_duplicates: MergeDuplicates = False,
    yes: Yes = False,
    server: Server = None,
) -> None:
    """Read names in finishing order from standard input, one per line."""
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    check_size(len(data))
    async with open_club(server, create=True) as context:
        draft = uploads.read_typed(context, decode(data), label)
        previewing.give(draft, previewing.given_to(command))
        await previewing.preview_and_save(context, draft, yes, accept_matches, merge_duplicates)


@app.command()
@run_async
async def export(
    course: Course = None,
    season: Annotated[int | None, typer.Option(help="By default all.")] = None,
    server: Server = None,
) -> None:
    """Write the results as CSV to standard output."""
    upkeep.require_sound(database_path())
    context = await read_club(server)
    sys.stdout.write(export_csv(context, course, season))
