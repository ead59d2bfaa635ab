"""Stage 1: which course each fleet in a file is.

`scorings` finds the fleets that score the same races twice. `which_course` then finds or opens a
course for each fleet, and asks `likeness` how much a fleet has in common with a stored course.
"""

from collections import defaultdict
from typing import NamedTuple

from bot.names import name_key
from bot.readers.source import Skipped, Source, SourceSeries
from bot.service.importing.courses.scorings import Scorings, sort_scorings
from bot.service.importing.courses.which_course import CourseFinder
from bot.service.importing.findings import Findings
from bot.service.importing.proposal import Proposal
from bot.service.importing.questions import Answers
from storage.decisions import FileHabits


class SeriesOnCourse(NamedTuple):
    """A series as it was read, once its course is known."""

    as_read: SourceSeries
    is_division: bool = False  # it scores some of the boats of an overall result in the same file


class FoundCourses(NamedTuple):
    """A file's series by course id, and the parts of the file that were left out."""

    series: dict[str, list[SeriesOnCourse]]
    findings: Findings


def find_courses(proposal: Proposal, source: Source, answers: Answers) -> FoundCourses:
    """Decide which of the club's courses each fleet in the file is, and return each one's series.

    New courses, and which fleet's title means which course, are added to `proposal` to be saved.
    """
    scorings = sort_scorings(proposal.results(), source, answers)
    skipped = [*source.skipped, *(Skipped("scorings", f) for f in sorted(scorings.left_out))]
    if picked := set(map(name_key, scorings.picked)) - set(proposal.results().habits.scorings):
        proposal.state(FileHabits(scorings=tuple(sorted(picked))))

    fleets = _fleets_needing_a_course(source, scorings)
    groups = _grouped_by_start(fleets, scorings)
    names_its_fleets = all(series.fleet and not series.boat_class for series in source.series)
    if answers.course and len(groups) > 1 and names_its_fleets:
        skipped.append(Skipped("course", answers.course))  # it cannot name them all
    finder = CourseFinder(proposal, source, answers, fleets)
    course_ids: dict[str, str] = {}
    for group in groups:
        course_ids |= finder.courses_of(group, is_whole_file=len(groups) == 1)

    by_course: dict[str, list[SeriesOnCourse]] = defaultdict(list)
    for key, fleet in fleets.items():
        if key in course_ids:
            by_course[course_ids[key]] += map(SeriesOnCourse, fleet)
            by_course[course_ids[key]] += _divisions_of(key, source, scorings)
        else:
            skipped.append(Skipped("scorings", fleet[0].fleet))
    return FoundCourses(by_course, Findings(skipped=tuple(skipped)))


def _fleets_needing_a_course(source: Source, scorings: Scorings) -> dict[str, list[SourceSeries]]:
    """Return the series of each fleet that needs a course, by the `name_key` of the fleet's title.

    A division of an overall result needs none, and nor does a fleet that the club does not use.
    """
    fleets = defaultdict(list)
    for series in source.series:
        if series.fleet not in scorings.left_out and series.fleet not in scorings.divisions:
            fleets[name_key(series.fleet)].append(series)
    return fleets


def _grouped_by_start(fleets: dict[str, list[SourceSeries]], scorings: Scorings) -> list[list[str]]:
    """Return the keys of `fleets`, grouped where they are the same races under several handicaps.

    An example is [["irc", "echo"], ["dinghies"]].
    """
    groups = [[name_key(title) for title in siblings] for siblings in scorings.siblings]
    grouped = {key for group in groups for key in group}
    return groups + [[key] for key in fleets if key not in grouped]


def _divisions_of(fleet_key: str, source: Source, scorings: Scorings) -> list[SeriesOnCourse]:
    """Return the file's series that score a part of this overall fleet."""
    overall = scorings.divisions
    return [
        SeriesOnCourse(series, is_division=True)
        for series in source.series
        if series.fleet in overall and name_key(overall[series.fleet]) == fleet_key
    ]
