"""What sources have said about a club's racing. Nothing that can be worked out is here."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from model.records import Entry, Placing, Result, Score, SeriesRules

Author = Literal["file", "paste", "site"]


@dataclass(frozen=True)
class CourseOpening:
    """A course, under the name that it first had."""

    id: str
    name: str


@dataclass(frozen=True)
class FleetTitle:
    """A title under which a course is published, or a Manage2Sail class that sails it."""

    key: str
    is_class: bool
    course_id: str

    @property
    def id(self) -> str:
        return f"{'class' if self.is_class else 'fleet'}/{self.key}"


@dataclass(frozen=True)
class Siblings:
    """Two courses that score the same starts, such as under two handicaps."""

    course_id: str  # the main one
    other_id: str

    @property
    def id(self) -> str:
        return f"{self.course_id}/{self.other_id}"


@dataclass(frozen=True)
class Edition:
    """A publication, which is one source's series on one course, after so many races."""

    publication_id: str
    sailed: int
    course_id: str
    title: str  # as a `name_key`, for matching. Empty for a table with no title
    name: str  # the title as shown, unless another series has it
    fleet: str = ""  # the fleet's title on the page
    boat_class: str = ""  # set where it scores one class of a combined course
    timed: bool = False
    high_points: bool = False
    table: Mapping[str, Placing] = field(default_factory=dict)  # by entry
    ranked_on: str = ""
    discards: int | None = None
    rules: SeriesRules = field(default_factory=SeriesRules)
    race_days: tuple[dt.date, ...] = ()  # still to come
    bare_title: str = ""  # what stays of a title that has a new note each night

    @property
    def id(self) -> str:
        return f"{self.publication_id}/{self.sailed}"


@dataclass(frozen=True)
class Listing:
    """What one source says about one race, with the race that it was found to be."""

    id: str
    course_id: str
    race_id: str
    season: int
    label: str
    results: tuple[Result, ...]
    scores: tuple[Score, ...] = ()  # one for each result, or none if it gives no points
    publication_id: str = ""  # empty for bare results and pastes
    date: dt.date | None = None
    assumed_date: dt.date | None = None  # for want of its own: as answered, or as it appeared
    start: dt.time | None = None
    published: dt.date | None = None  # of the first page that held it, if it has no date
    publisher_ids: tuple[str, ...] = ()
    author: Author = "file"
    # The entries that have DNC here, though an earlier edition gave them a result.
    withdrawn: tuple[str, ...] = ()
    # Entries and their classes, if the race has no times and its places run across the classes.
    # Its results then have no class, since a result's place is within its class.
    classes: tuple[tuple[str, str], ...] = ()
    includes_edits: bool = False  # it is the race as format 2 held it, with admins' edits in it

    @property
    def day(self) -> dt.date | None:
        return self.date or self.assumed_date


# A later statement of one of these replaces the earlier that has the same id.
SourceRecord = CourseOpening | FleetTitle | Siblings | Entry | Edition | Listing
