"""The checks that follow reading, which are the same for every format."""

from collections import Counter

from bot.readers.entrants import blank_class_names
from bot.readers.places import placed_behind_slower_boats
from bot.readers.points import count_discards, order_on_points
from bot.readers.race_order import sailing_order
from bot.readers.source import Source, SourceRace, SourceSeries, check_rows, note
from bot.text import UserError
from model.finishing import PENALTY_CODES


def reviewed(source: Source) -> Source:
    """Finish a source that a format's reader has made, changing it in place, and return it.

    Faulty races are dropped, races are put in sailing order, boats that have only points get
    places, discards are counted, and doubtful results are noted for the preview.
    """
    check_rows(sum(len(race.results) for series in source.series for race in series.races))
    _leave_out_faulty_races(source)
    source.series = [series for series in source.series if series.races]
    # Sailwave heads a page's only table "Overall", which is not the name of a course.
    if {series.fleet for series in source.series} == {"Overall"}:
        for series in source.series:
            series.fleet = ""
    blank_class_names(source.series)
    order_on_points(source)
    for series in source.series:
        order = sailing_order([(race.label, race.date) for race in series.races])
        series.races = [series.races[at] for at in order]
        series.title = series.title.replace("|", "/")  # exports join titles with a bar
        if series.discards is None and not series.boat_class:
            series.discards = count_discards(series)
        _forget_shared_starts(series)
        _forget_years_of_birth(source, series)
        for race in series.races:
            _note_doubts(source, series, race)
    source.skipped = list(dict.fromkeys(source.skipped))
    return source


def _leave_out_faulty_races(source: Source) -> None:
    """Remove each race that has a fault, and note it for the preview.

    If no race is left, raise `UserError` with the first fault.
    """
    faults = []
    for series in source.series:
        for race in series.races:
            if fault := race.fault:
                faults.append(fault)
                where = series.where(race)
                source.skipped.append(note(fault.reason, where, fault.boat, fault.value))
        series.races = [race for race in series.races if not race.fault]
    if faults and not any(series.races for series in source.series):
        raise UserError(f"row.{faults[0].reason}", **faults[0]._asdict())


def _forget_shared_starts(series: SourceSeries) -> None:
    """Clear the start time of races that have the same date and start.

    The scorer copied the first race to make the second, and left its time.
    """
    starts = Counter((race.date, race.start) for race in series.races)
    for race in series.races:
        if race.date and starts[race.date, race.start] > 1:
            race.start = None


def _forget_years_of_birth(source: Source, series: SourceSeries) -> None:
    """Clear a race's season if it is over a year before the season in the page's titles.

    It then came from a `Year` column that says when an age group was born.
    """
    titled = source.heading_season
    for race in series.races:
        if source.is_page and titled and race.season and race.season.year < titled.year - 1:
            race.season = None


def _note_doubts(source: Source, series: SourceSeries, race: SourceRace) -> None:
    """Add notes to `source.skipped` on the results in a race that the admin should look at.

    These are penalised boats with no place or time, and boats placed behind slower ones.
    """
    for result in race.results:
        if result.code in PENALTY_CODES and not result.finished:
            source.skipped.append(note("points_only", series.where(race), result.entrant.shown))
    for result in placed_behind_slower_boats(race.results):
        source.skipped.append(note("times_disagree", series.where(race), result.entrant.shown))
