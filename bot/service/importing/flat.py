"""A source's series as one flat list of races, with each boat under one name."""

from collections import Counter
from dataclasses import dataclass, field

from bot.importers import source as read
from bot.importers.source import Skipped
from bot.names import name_key
from model.results import Result


@dataclass
class SourceRace:
    fleet: str = ""
    label: str = ""
    date: str = ""
    season: int | None = None
    results: list[Result] = field(default_factory=list)
    source_id: str = ""
    boat_class: str = ""
    row: int | None = None


@dataclass
class Source:
    races: list[SourceRace]
    skipped: list[Skipped] = field(default_factory=list)
    series: bool = False
    heading_year: int | None = None
    typed: bool = False
    name: str = ""


def flattened(source: read.Source) -> Source:
    races = []
    for series in source.series:
        shared = {
            name
            for race in series.races
            for name, count in Counter(name_key(r.entrant.shown) for r in race.results).items()
            if count > 1
        }
        for race in series.races:
            results = []
            for who, code, place, seconds, boat_class, *_ in race.results:
                name = who.shown
                if name_key(name) in shared:
                    name = f"{name} ({who.sail or who.helm})"
                results.append(Result(name, code, place, seconds, boat_class))
            label = race.label
            if not race.date and not source.is_page and race.row:
                label = f"{series.title} {label}".strip()
            season = race.season.year if race.season else None
            races.append(
                SourceRace(
                    series.fleet,
                    label,
                    race.date,
                    season,
                    results,
                    race.publisher_id,
                    series.boat_class,
                    race.row,
                )
            )
    if not source.is_page:
        races.sort(key=lambda race: race.row or 0)
    year = source.heading_season.year if source.heading_season else None
    return Source(races, source.skipped, source.is_page, year, source.typed)
