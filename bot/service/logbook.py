"""One revision of a club's results, indexed for questions."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache

from bot.names import NameIndex, name_key, short_id
from bot.service.forecasts.forecast import Forecast
from bot.text import UserError
from model.forecaster import Forecaster
from model.results import in_sailing_order
from storage.ledger import Ledger


class Logbook:
    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        by_course = defaultdict(list)
        for race in ledger.races.values():
            by_course[race.course].append(race)
        # Void races are kept in `stored` only.
        self.stored = {course: in_sailing_order(by_course[course]) for course in sorted(by_course)}
        self.courses = {
            course: counted
            for course, races in self.stored.items()
            if (counted := [r for r in races if not r.void])
        }
        self.seasons = sorted({race.season for races in self.courses.values() for race in races})
        names = {result.boat for race in ledger.races.values() for result in race.results}
        self.boats = {name_key(name): name for name in names}
        self.aliases = {
            key: boat
            for key, boat in {**ledger.known("spelling"), **ledger.known("nickname")}.items()
            if boat in names
        }
        self.forecast = lru_cache(maxsize=64)(self._forecast)
        self.names = lru_cache(maxsize=16)(self._names)

    def _forecast(self, course: str, season: int, races: int, forecaster: Forecaster) -> Forecast:
        """The course after its first `races` races, looking ahead to one in `season`."""
        return Forecast(course, season, self.courses[course][:races], forecaster)

    def _names(self, boats: frozenset[str]) -> NameIndex:
        return NameIndex(boats, self.aliases)

    @property
    def every_name(self) -> NameIndex:
        return self.names(frozenset(self.boats.values()))

    def known_as(self, name: str) -> str | None:
        """The boat with exactly this name, spelling or nickname."""
        return self.boats.get(name_key(name)) or self.aliases.get(name_key(name))

    @cached_property
    def course_names(self) -> NameIndex:
        return NameIndex(self.stored)

    def course_spellings(self) -> dict[str, str]:
        """Each course by its name's key, in a dict that the caller may add to."""
        return {name_key(course): course for course in self.stored}

    def course_of_button(self, course_id: str) -> str:
        for course in self.courses:
            if short_id(course) == course_id:
                return course
        raise UserError("button.gone")

    def course(self, typed: str) -> str:
        found = self.course_names.match(typed)
        if len(found) != 1:
            raise UserError("course.unknown", value=typed[:100], courses=list(self.stored))
        return found[0]

    def require_results(self) -> None:
        if not self.courses:
            raise UserError("results.none")


def one_boat(names: NameIndex, typed: str) -> str:
    """Never a guess: the one boat that fits, or a question."""
    found = names.match(typed)
    if len(found) > 1:
        raise UserError("boat.which", value=typed[:100], boats=found)
    if not found:
        raise unknown_boat(names, typed)
    return found[0]


def unknown_boat(names: NameIndex, typed: str) -> UserError:
    close: Sequence[str] = names.suggest(typed)
    return UserError("boat.near_miss" if close else "boat.unknown", value=typed[:100], boats=close)
