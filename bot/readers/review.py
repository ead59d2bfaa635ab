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
    """The source without its faulty races, and with its orders and discards worked out."""
    check_rows(sum(len(race.results) for series in source.series for race in series.races))
    _leave_out_faulty_races(source)
    source.series = [series for series in source.series if series.races]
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
    """List and drop each race with a fault. If none is left, refuse the file for the first."""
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
    """Drop a start time that two of a day's races share: it was copied from one to the other."""
    starts = Counter((race.date, race.start) for race in series.races)
    for race in series.races:
        if race.date and starts[race.date, race.start] > 1:
            race.start = None


def _forget_years_of_birth(source: Source, series: SourceSeries) -> None:
    """Drop a `Year` from long before the titles' season: it is when an age group was born."""
    titled = source.heading_season
    for race in series.races:
        if source.is_page and titled and race.season and race.season.year < titled.year - 1:
            race.season = None


def _note_doubts(source: Source, series: SourceSeries, race: SourceRace) -> None:
    for result in race.results:
        if result.code in PENALTY_CODES and not result.finished:
            source.skipped.append(note("points_only", series.where(race), result.entrant.shown))
    for result in placed_behind_slower_boats(race.results):
        source.skipped.append(note("times_disagree", series.where(race), result.entrant.shown))
