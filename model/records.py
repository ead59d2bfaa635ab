"""Courses, entries, races and series, as plain values that never change."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from model.finishing import is_finish

Rated = Literal["boats", "helms"]
NonFinishers = Literal["entries", "starters"]


@dataclass(frozen=True)
class Actor:
    """Who or what made a change."""

    name: str
    via: Literal["discord", "terminal", "site"] = "discord"
    user_id: int | None = None


@dataclass(frozen=True)
class Stamp:
    """Who made a change, and when."""

    by: Actor
    at: dt.datetime


@dataclass(frozen=True)
class Course:
    """Boats that race each other."""

    id: str
    name: str
    rates: Rated | None = None  # None while the results list only names
    rates_chosen: bool = False  # by an admin
    start_month: int | None = None  # of a season. None is January, with nobody asked yet
    fleets: tuple[str, ...] = ()  # keys of the other titles under which it is published
    classes: tuple[str, ...] = ()  # keys of the Manage2Sail classes that sail it
    overruns: tuple[dt.date, ...] = ()  # the last day of each season that a series has prolonged

    @property
    def through_new_year(self) -> bool:
        return (self.start_month or 1) > 1

    def season_of(self, day: dt.date) -> int:
        """A season goes by the year in which it starts."""
        season = self.season_by_month(day)
        for last in self.overruns:
            if day <= last and self.season_by_month(last) == season:
                return season - 1
        return season

    def season_by_month(self, day: dt.date) -> int:
        return day.year - (day.month < (self.start_month or 1))

    def season_name(self, season: int) -> str:
        return f"{season}/{(season + 1) % 100:02}" if self.through_new_year else str(season)


class Entrant(NamedTuple):
    """A competitor as one file lists it. Any field may be blank, but not all of them."""

    name: str = ""  # of the boat
    helm: str = ""
    sail: str = ""
    team: str = ""  # the name that the publisher shows, where it has one of its own
    publisher_id: str = ""

    @property
    def shown(self) -> str:
        return self.team or self.name or self.helm or self.sail

    @property
    def is_bare(self) -> bool:
        """A name and no more, which may as well be a helm's or a sail number."""
        return not any(self[1:])


@dataclass(frozen=True)
class Entry:
    """One way in which a boat has been listed on a course.

    Results belong to entries, so boats can be merged and split without touching a race.
    """

    id: str
    course_id: str
    entrant: Entrant
    erased: tuple[tuple[str, str], ...] = ()  # fingerprints of its details, if those were erased
    # The fingerprint and the neutral name of each sailor who was erased from it, or with it.
    erased_sailors: tuple[tuple[str, str], ...] | None = None

    @property
    def has_lost_a_name(self) -> bool:
        return bool(self.erased or self.erased_sailors)


class Result(NamedTuple):
    """One entry's line in one race. An empty code is an ordinary finish."""

    entry_id: str
    code: str = ""
    place: int | None = None  # within its class
    seconds: float | None = None  # corrected
    boat_class: str = ""

    @property
    def finished(self) -> bool:
        return is_finish(self)


@dataclass(frozen=True)
class Correction:
    """An admin's word on one boat in one race. None leaves that part as published."""

    entry_id: str
    code: str | None = None
    place: int | None = None
    seconds: float | None = None
    points: float | None = None
    removed: bool = False
    boat_class: str = ""  # for a boat that it adds to the race
    gives_up_place: bool = False  # redress as format 2 gave it, which moves the others up


@dataclass(frozen=True)
class Race:
    """One start, as worked out from its listings and from admins' decisions."""

    id: str
    course_id: str
    season: int
    date: dt.date | None
    label: str
    results: tuple[Result, ...]
    position: int = 0  # the order in which the club's races were first saved
    start: dt.time | None = None
    published: dt.date | None = None  # of the first page that held it, if it has no date
    void: bool = False
    corrections: tuple[Correction, ...] = ()  # already in `results`, one for each boat
    is_fetched: bool = field(default=False, compare=False)  # a followed site had the last word
    saved: Stamp | None = field(default=None, compare=False)


class Placing(NamedTuple):
    """A boat's line in a published series table."""

    rank: int | None
    net: float | None
    total: float | None = None


@dataclass(frozen=True)
class SeriesRules:
    """How long a series is and how it is scored. None is not known."""

    races: int | None = None
    discards_from: tuple[int, ...] | None = None  # (6, 9): one from race 6, two from race 9
    non_finishers: NonFinishers | None = None


@dataclass(frozen=True)
class Series:
    """Races that are scored together, as worked out from publications and admins' decisions."""

    id: str
    course_id: str
    season: int  # of its first race
    name: str  # empty goes by the course's
    titles: tuple[str, ...] = ()  # keys of the titles under which it is published
    is_own: bool = False  # the course's own, which also holds every race that is in no other
    boat_class: str = ""  # set where it scores one class of a combined course
    high_points: bool = False
    # By entry, for all of its races. Empty once its points are no longer those published.
    table: Mapping[str, Placing] = field(default_factory=dict)
    ranked_on: str = ""  # the heading of the table's figures, where they are no sum of points
    # By races sailed, those of earlier editions that did not state their discards.
    earlier_tables: Mapping[int, Mapping[str, Placing]] = field(default_factory=dict)
    discards: Mapping[int, int] = field(default_factory=dict)  # as published, by races sailed
    listed: SeriesRules = field(default_factory=SeriesRules)  # by the source
    chosen: SeriesRules = field(default_factory=SeriesRules)  # by an admin
    race_days: tuple[dt.date, ...] = ()  # still to come when it was last published


class Score(NamedTuple):
    """A boat's published points in one race."""

    points: float | None = None  # None is worked out under Appendix A
    discarded: bool = False


@dataclass(frozen=True)
class SeriesRace:
    """A race as one series has it, with a line and a score for each entry that it lists."""

    series_id: str
    race_id: str
    label: str
    scores: Mapping[str, Score]
    results: tuple[Result, ...]
