"""A series from a file, once its course, days and entries are known."""

import datetime as dt
from dataclasses import dataclass

from bot.importers.source import Source, SourceSeries
from bot.names import name_key
from model.finishing import all_timed
from model.records import Placing, Race, Score

Scores = dict[str, Score]  # by entry


@dataclass
class Incoming:
    source: Source
    series: SourceSeries
    course_id: str
    races: list[Race]  # with ids of their own, which they keep if they turn out to be new
    scores: list[Scores]  # for each race
    table: dict[str, Placing]
    race_days: tuple[dt.date, ...] = ()  # still to come
    division: bool = False  # it only scores part of a race that the file also has whole

    @property
    def title(self) -> str:
        return name_key(self.series.title)

    @property
    def fleet(self) -> str:
        return name_key(self.series.fleet)

    @property
    def boat_class(self) -> str:
        return self.series.boat_class

    @property
    def timed(self) -> bool:
        return any(map(is_timed, self.races))


def is_timed(race: Race) -> bool:
    return all_timed(race.results) and any(result.finished for result in race.results)
