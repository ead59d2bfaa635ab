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
    """A race with its results by boat name, its finishing order and its places."""

    def __init__(
        self, race: Race, course: Course, boat_names: Mapping[str, str], series: str = ""
    ) -> None:
        """Pair a race with its course, and with the name of each entry's boat.

        `series` is the name of the longest series that the race is in, if any.
        """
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
        """Return its label less what tells it from another series' race: `R1` for `R1 (2)`."""
        return re.sub(r" \(\d+\)$", "", self.label)

    @property
    def title(self) -> str:
        """Return a name for the race that suits any language, as in `Bay 2026-05-06 R1`."""
        parts = self.course.name, str(self.date or self.season), self.label
        return " ".join(filter(None, parts))

    @property
    def sailed_by(self) -> dt.date | None:
        """Return the race's day or, if it has none, the day on which it was first published."""
        return self.date or self.race.published

    @once
    def results(self) -> Mapping[str, Result]:
        """Return each boat's line in the race, by the boat's name."""
        return by_boat(self.race.results, self._boat_names)

    @once
    def order(self) -> FinishingOrder:
        """Return the finishers' names, first home first, with tied boats grouped together."""
        return finishing_order(self.results)

    @once
    def places(self) -> Mapping[str, int]:
        """Return each finisher's place in the whole race, by name, first home first."""
        return places_in(self.order)

    @once
    def places_by_class(self) -> Mapping[str, Mapping[str, int]]:
        """Return each class's own places, by class and boat. It is empty unless it has several."""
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
        """Return each boat's code and corrected time in seconds, by the boat's name."""
        return {boat: (line.code, line.seconds) for boat, line in self.results.items()}

    @property
    def as_seen(self) -> object:
        """Return a value for comparing two races: the date, label, order, codes and times.

        Classes, helms and ids are left out, as a sailor would not call those another result.
        """
        return self.date, self.label, self.order, self.codes_and_times

    @property
    def lines(self) -> list[tuple[str, Result]]:
        """Return each boat's name and line: the finishers in order, then the others by code."""
        last = len(self.places) + 1
        return sorted(
            self.results.items(),
            key=lambda line: (self.places.get(line[0], last), line[1].code, line[0]),
        )


def in_sailing_order(races: Iterable[Race]) -> list[Race]:
    """Return one course's races in the order sailed: by season, day, starting time and number.

    An undated race goes by the day on which it was published, or else follows the races that were
    saved before it.
    """
    days = {}
    latest_day: dict[int, dt.date] = {}  # by season, of the races saved so far
    days_lacking_a_start = set()
    for race in sorted(races, key=lambda race: race.position):
        day = race.date or race.published or latest_day.get(race.season, dt.date.min)
        latest_day[race.season] = max(day, latest_day.get(race.season, day))
        days[race.id] = race, day
        if not race.start:
            days_lacking_a_start.add(day)

    def when(race: Race, day: dt.date) -> tuple[object, ...]:
        """Return a race's sort key. Starting times count only if all that day's races have one."""
        start = None if day in days_lacking_a_start else race.start
        # Two undated series each have an R1, so the numbers of undated races show no order.
        number = race_number(race.label) if race.date else None
        return race.season, day, start, number is None, number, not race.date

    return [race for race, _ in sorted(days.values(), key=lambda pair: when(*pair))]


def check_comparable(sheet: RaceSheet) -> None:
    """Raise an error if a race has finishers in several classes, and not all have a time.

    Places are within each class, so only corrected times can put such boats in one order.
    """
    classes = {name_key(line.boat_class) for line in sheet.results.values() if line.finished}
    if len(classes - {""}) > 1 and not all_timed(sheet.results.values()):
        race = sheet.label or str(sheet.date)
        raise UserError("import.classes_need_times", course=sheet.course.name, race=race)
