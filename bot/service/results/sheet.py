"""A race as it is posted on the notice board: with the boats' names, in finishing order."""

import datetime as dt
import re
from collections.abc import Iterable, Mapping

from bot.names import name_key
from bot.race_labels import race_number
from bot.service.results.combining import by_boat
from bot.text import UserError
from bot.workers.once import once
from model.finishing import FinishingOrder, all_timed, finishing_order, places_in
from model.records import Course, Race, Result


class RaceSheet:
    """A race with its boats' names."""

    def __init__(
        self, race: Race, course: Course, boat_names: Mapping[str, str], series: str = ""
    ) -> None:
        """`boat_names` is by entry. `series` names the longest series that the race is in."""
        self.race = race
        self.course = course
        self.series = series
        self.id = race.id
        self.season = race.season
        self.date = race.date
        self.label = race.label
        self._boat_names = boat_names

    @property
    def label_in_series(self) -> str:
        """Without the number that tells it from another series' race, as in `R1 (2)`."""
        return re.sub(r" \(\d+\)$", "", self.label)

    @property
    def title(self) -> str:
        """Names the race in any language, as in `Bay 2026-05-06 R1`."""
        parts = self.course.name, str(self.date or self.season), self.label
        return " ".join(filter(None, parts))

    @property
    def sailed_by(self) -> dt.date | None:
        """Its day or, for want of that, the day on which it was first published."""
        return self.date or self.race.published

    @once
    def results(self) -> Mapping[str, Result]:
        """By boat name."""
        return by_boat(self.race.results, self._boat_names)

    @once
    def order(self) -> FinishingOrder:
        return finishing_order(self.results)

    @once
    def places(self) -> Mapping[str, int]:
        """Each finisher's place in the whole race, first home first."""
        return places_in(self.order)

    @once
    def places_by_class(self) -> Mapping[str, Mapping[str, int]]:
        """Each class's own places, by the class's name. Empty unless the race has several."""
        spellings: dict[str, str] = {}
        classes: dict[str, dict[str, Result]] = {}
        for boat, line in self.results.items():
            if line.boat_class:
                name = spellings.setdefault(name_key(line.boat_class), line.boat_class)
                classes.setdefault(name, {})[boat] = line
        if len(classes) < 2:
            return {}
        return {name: places_in(finishing_order(classes[name])) for name in sorted(classes)}

    @property
    def codes_and_times(self) -> dict[str, tuple[str, float | None]]:
        return {boat: (line.code, line.seconds) for boat, line in self.results.items()}

    @property
    def as_seen(self) -> object:
        """Equal if a sailor would see no difference, though classes, helms and ids may differ."""
        return self.date, self.label, self.order, self.codes_and_times

    @property
    def lines(self) -> list[tuple[str, Result]]:
        """Finishers in order, then the others by code."""
        last = len(self.places) + 1
        return sorted(
            self.results.items(),
            key=lambda line: (self.places.get(line[0], last), line[1].code, line[0]),
        )


def in_sailing_order(races: Iterable[Race]) -> list[Race]:
    """One course's races by season, day and number.

    An undated race goes by when it was published, or else follows those that were saved first.
    """
    days = {}
    reached: dict[int, dt.date] = {}
    untimed_days = set()
    for race in sorted(races, key=lambda race: race.position):
        day = race.date or race.published or reached.get(race.season, dt.date.min)
        reached[race.season] = max(day, reached.get(race.season, day))
        days[race.id] = race, day
        if not race.start:
            untimed_days.add(day)

    def when(race: Race, day: dt.date) -> tuple[object, ...]:
        start = None if day in untimed_days else race.start
        number = race_number(race.label) if race.date else None
        return race.season, day, start, number is None, number, not race.date

    return [race for race, _ in sorted(days.values(), key=lambda each: when(*each))]


def check_comparable(sheet: RaceSheet) -> None:
    """Places never compare across classes."""
    classes = {name_key(line.boat_class) for line in sheet.results.values() if line.finished}
    if len(classes - {""}) > 1 and not all_timed(sheet.results.values()):
        race = sheet.label or str(sheet.date)
        raise UserError("import.classes_need_times", course=sheet.course.name, race=race)
