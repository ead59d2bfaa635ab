"""Where each page lies, from the top of a club's site.

Members keep these links, so they are made of stored ids, which no change of name or date touches:

    COURSE/SEASON/index.html
    COURSE/SEASON/compare.html?boat=BOAT&opponent=BOAT
    COURSE/SEASON/boats/BOAT.html
    COURSE/SEASON/races/RACE.html
    COURSE/SEASON/series/SERIES.html
"""

import re
from typing import NamedTuple, Self

from bot.names import short_id
from bot.service.programme.catalogue import CourseSeries
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet
from model.records import Entry

HOME = "index.html"
ABOUT = "about.html"
SEASONS = "seasons.html"
_PAGE = re.compile(r"([0-9a-f]{12})/(\d+)/(index|compare|boats|races|series)/?([0-9a-f-]*)\.html")


class Address(NamedTuple):
    """The address of one of a season's pages, in its parts."""

    course_id: str
    season: int
    kind: str = "index"
    id: str = ""  # of the boat, race or series

    def __str__(self) -> str:
        name = f"{self.kind}/{self.id}" if self.id else self.kind
        return f"{season_folder(self.course_id, self.season)}/{name}.html"

    @classmethod
    def parse(cls, name: str) -> Self | None:
        """Return None for any other file, such as a chart or the second part of a long page."""
        parts = _PAGE.fullmatch(name)
        return cls(parts[1], int(parts[2]), parts[3], parts[4]) if parts else None


def season_folder(course_id: str, season: int) -> str:
    return f"{course_id}/{season}"


def course_page(course_id: str, season: int) -> str:
    return str(Address(course_id, season))


def public_id(entry: Entry) -> str:
    """Return the id by which addresses know an entry.

    An erased boat gets a new one. The stored id is a digest of its name, and an old link to it
    would tell who "Boat 1" is.
    """
    return short_id(f"{entry.course_id} {entry.entrant.shown}") if entry.erased else entry.id


def boat_id(course: CourseResults, boat: str) -> str:
    """Return the id of the entry that gives a boat its name. It is the same on sibling courses."""
    return public_id(course.boats[boat].lead)


def boat_page(course: CourseResults, season: int, boat: str) -> str:
    return str(Address(course.id, season, "boats", boat_id(course, boat)))


def chooser_page(course: CourseResults, season: int, boat: str = "", opponent: str = "") -> str:
    chosen = {"boat": boat, "opponent": opponent}
    query = "&".join(f"{side}={boat_id(course, name)}" for side, name in chosen.items() if name)
    return f"{Address(course.id, season, 'compare')}?{query}".removesuffix("?")


def race_page(race: RaceSheet) -> str:
    return str(Address(race.course.id, race.season, "races", race.id))


def class_id(series: CourseSeries) -> str:
    return short_id(series.record.boat_class)


def series_page(series: CourseSeries, season: int) -> str:
    """Return a series' page. One that runs on into another season has a page in each.

    A class's table that is worked out from the whole series goes by that series and the class.
    """
    whole = None if series.is_stored else series.whole
    page_id = f"{whole.id}-{class_id(series)}" if whole else series.id
    return str(Address(series.course.id, season, "series", page_id))
