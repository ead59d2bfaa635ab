"""What admins have decided. Decisions apply in the order made, and none replaces another.

One about a race, a boat or a series that no listing has lies dormant.
"""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field

from model.records import Correction, Rated, SeriesRules


@dataclass(frozen=True)
class CourseSetting:
    """None leaves that part as it was."""

    course_id: str
    name: str | None = None
    rates: Rated | None = None
    start_month: int | None = None


@dataclass(frozen=True)
class CourseMerge:
    """One course is part of another from now on."""

    course_id: str
    into_id: str


@dataclass(frozen=True)
class RaceEdit:
    """Corrections that were made together, or a new date or label."""

    race_id: str
    corrections: tuple[Correction, ...] = ()
    date: dt.date | None = None
    label: str | None = None
    for_every_scoring: bool = False  # its codes and date hold for the start on sibling courses too
    is_in_listings: bool = False  # it is not applied again to listings that include edits


@dataclass(frozen=True)
class EditsKept:
    """A race's edits stand against one version of its published results."""

    race_id: str
    version: str


@dataclass(frozen=True)
class EditsDropped:
    """A race's edits so far give way to its published results."""

    race_id: str


@dataclass(frozen=True)
class Voiding:
    """A race stops counting, or counts again."""

    race_id: str
    void: bool = True
    for_every_scoring: bool = False  # it holds for the same start on sibling courses too


@dataclass(frozen=True)
class RaceMerge:
    """Two courses that were merged both had this race."""

    race_id: str
    into_id: str


@dataclass(frozen=True)
class BoatName:
    """A boat is named by its entries, of which the first that is still there counts."""

    entry_ids: tuple[str, ...]
    name: str
    rated: Rated | None = None  # it lapses while an admin has the course rate the other kind


@dataclass(frozen=True)
class Nickname:
    """A short name for a boat, or its removal."""

    entry_ids: tuple[str, ...]
    name: str
    rated: Rated | None = None
    removed: bool = False


@dataclass(frozen=True)
class BoatMerge:
    """The merged boat is called as `other_ids` was."""

    entry_ids: tuple[str, ...]
    other_ids: tuple[str, ...]
    rated: Rated | None = None


@dataclass(frozen=True)
class BoatSplit:
    """Each side is one boat, and the two are not the same."""

    entry_ids: tuple[str, ...]
    other_ids: tuple[str, ...]
    rated: Rated | None = None


@dataclass(frozen=True)
class SeriesRef:
    """A publication or, with none, a course's own series in one season."""

    course_id: str
    publication_id: str = ""
    season: int = 0
    day: dt.date | None = None  # of one of its races, which it follows if the seasons move


@dataclass(frozen=True)
class SeriesSetting:
    """None leaves that part as it was."""

    series: SeriesRef
    name: str | None = None
    rules: SeriesRules = field(default_factory=SeriesRules)


@dataclass(frozen=True)
class SeriesMerge:
    """One series is part of another from now on."""

    series: SeriesRef
    into: SeriesRef
    race_ids: tuple[str, ...] = ()  # of `series`, where they were in no publication


@dataclass(frozen=True)
class FileHabits:
    """How the club's files are written."""

    columns: Mapping[str, str] = field(default_factory=dict)  # roles, by heading
    encoding: str | None = None
    dates: Mapping[str, dt.date | None] = field(default_factory=dict)  # by their faulty spelling
    scorings: tuple[str, ...] = ()  # keys of the fleets that were picked, of races scored twice
    date_order: str | None = None  # "dmy", "mdy" or "ymd", as one file showed or an admin answered


RaceDecision = RaceEdit | EditsKept | EditsDropped | Voiding
BoatDecision = BoatName | Nickname | BoatMerge | BoatSplit
SeriesDecision = SeriesSetting | SeriesMerge
Decision = (
    CourseSetting
    | CourseMerge
    | RaceMerge
    | RaceDecision
    | BoatDecision
    | SeriesDecision
    | FileHabits
)
