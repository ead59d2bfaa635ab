"""A series' length and discards as they were known after some race, and where each came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median
from typing import Literal

from bot.service.programme.catalogue import CourseSeries
from bot.service.programme.forerunner import same_series_last_season
from bot.service.programme.precedents import Precedent, latest_ended
from bot.service.programme.stated import chosen_length, stated_length, stated_rule
from bot.service.series.discards import Published, agree, inferred_steps, known_after
from bot.service.series.published import non_finishers, published_discards
from model.records import NonFinishers, SeriesRules
from model.series.programme import longest_drawn

# Where a rule came from. `stated` is by an admin or the source, and the others are assumptions.
# `outrun` is a stated length that the series has passed, and `usual` that of the course's others.
LengthFrom = Literal["stated", "outrun", "last_season", "usual", "unknown"]
DiscardsFrom = Literal["stated", "last_season", "earlier_series", "published_so_far", "unknown"]
Steps = tuple[int, ...]  # the races that each bring a discard: (4, 8) is one from R4, two from R8


@dataclass(frozen=True)
class Rules:
    """The rules that a table is scored by. An assumed length may be less than has been sailed."""

    races: int | None
    races_from: LengthFrom
    steps: Steps
    steps_from: DiscardsFrom
    published_discards: int | None  # in force, if the club published a table after these races
    fewest_discards: int  # that the tables up to then have had
    non_finishers: NonFinishers

    @property
    def for_scoring(self) -> SeriesRules:
        """Return the rules as the scorer takes them.

        A length that is only assumed, and unknown discards, are None, so that a simulation draws
        them.
        """
        return SeriesRules(
            self.races if self.races_from == "stated" else None,
            None if self.steps_from == "unknown" else self.steps,
            self.non_finishers,
        )


def rules_after(series: CourseSeries, sailed: int) -> Rules:
    """Return the series' length, discards and score for non-finishers, as known after a race.

    `sailed` is how many of its races had been sailed. Discards are listed as far as the longest
    series that a simulation may draw.
    """
    races, races_from = length_after(series, sailed)
    longest = races or sailed
    if races_from != "stated":
        longest = max(longest_drawn(longest), sailed + 1)
    published = known_after(published_discards(series), sailed)
    steps, steps_from = _steps(series, published, races or sailed, longest)
    return Rules(
        races,
        races_from,
        steps,
        steps_from,
        published_discards=series.record.discards.get(sailed),
        fewest_discards=max((published[at] for at in published if at <= sailed), default=0),
        non_finishers=non_finishers(series, sailed),
    )


def length_after(series: CourseSeries, sailed: int) -> tuple[int | None, LengthFrom]:
    """Return the series' length as it was known after `sailed` races, and where that came from.

    It is the stated length, else that of the same series last season, else the median of the
    course's latest ended series. A class goes by its combined course, unless it has a length of its
    own.
    """
    whole = series.whole
    stated_races = stated_length(series)
    if whole and not chosen_length(series) and (chosen_length(whole) or not stated_races):
        # A race that the class did not sail still used up a place in the programme.
        sailed_in_all = whole.races.index(series.races[sailed - 1]) + 1
        races, races_from = length_after(whole, sailed_in_all)
        return races and max(1, races - (sailed_in_all - sailed)), races_from
    if stated_races:
        return stated_races, "stated" if stated_races >= sailed else "outrun"
    if last := same_series_last_season(series):
        return max(len(last.races), stated_length(last) or 0), "last_season"
    if ended := latest_ended(series, series.catalogue.position[series.races[sailed - 1].id]):
        return round(median(precedent.races for precedent in ended)), "usual"
    return None, "unknown"


def _steps(
    series: CourseSeries, published: Published, length: int, longest: int
) -> tuple[Steps, DiscardsFrom]:
    """Return the races that each bring a discard, and where that knowledge came from.

    They are as stated, else as in an earlier series that agrees with the tables `published` so far,
    else spaced evenly to fit those tables. The series is likely to have `length` races, and
    inferred discards are listed up to race `longest`.
    """
    stated_steps = stated_rule(series, lambda rules: rules.discards_from)
    if stated_steps is not None:
        return stated_steps, "stated"
    for precedent, steps_from in _precedents(series):
        steps = _steps_of(precedent, length, longest)
        if steps is not None and agree(steps, published):
            return steps, steps_from
    if any(published.values()):
        return inferred_steps(published, longest), "published_so_far"
    return (), "unknown"


def _precedents(series: CourseSeries) -> Iterator[tuple[Precedent, DiscardsFrom]]:
    """Yield the earlier series whose discards this one may share, and what kind each is.

    The same series last season comes first, then the course's latest ended ones. They are taken as
    they were when this series began, so that no assumed discard is taken back later.
    """
    if last := same_series_last_season(series):
        yield Precedent(last, len(last.races)), "last_season"
    for precedent in latest_ended(series, series.catalogue.position[series.races[0].id]):
        yield precedent, "earlier_series"


def _steps_of(precedent: Precedent, length: int, longest: int) -> Steps | None:
    """Return the races that each brought a discard in an earlier series, or None if unknown.

    A series that had no discards says nothing of a longer one, so it too gives None if it had fewer
    than `length` races. Inferred discards are continued up to race `longest`.
    """
    stated_steps = stated_rule(precedent.series, lambda rules: rules.discards_from)
    if stated_steps is not None:
        return stated_steps
    published = known_after(published_discards(precedent.series), precedent.races)
    if any(published.values()) or max(published, default=0) >= length:
        return inferred_steps(published, longest)
    return None
