"""What is still in doubt about a course's boats once an upload has been laid."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator

from bot.names import likely_misspelling, name_key
from bot.service.importing.findings import Findings
from bot.service.importing.questions import Bulk, Choice, Question
from bot.service.importing.which_boat import boat_question
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.duplicates import likely_duplicates
from bot.text import Text


def same_results(course: CourseResults, findings: Findings) -> Iterator[Question]:
    """Boats that mostly have the results that are stored under a name which the upload lacks."""
    listed: Counter[Boat] = Counter()
    alike: dict[Boat, Counter[Boat]] = defaultdict(Counter)
    for entry_id in findings.newly_listed.keys() & course.boat_of.keys():
        listed[course.boat_of[entry_id]] += findings.newly_listed[entry_id]
    for (entry_id, other_id), count in findings.same_results.items():
        if entry_id in course.boat_of:
            alike[course.boat_of[entry_id]][course.boat_of[other_id]] += count
    touched = [sheet for sheet in course.stored if sheet.id in findings.races]
    seasons = {sheet.season for sheet in touched}
    untouched = [sheet for sheet in course.stored if sheet.id not in findings.races]
    for boat, found in alike.items():
        others = [
            other.name
            for other, count in found.most_common()
            if count * 2 > listed[boat] and other is not boat
            if not any({boat.name, other.name} <= sheet.places.keys() for sheet in untouched)
        ]
        if others:
            this_season = (sheet for sheet in course.stored if sheet.season in seasons)
            twice = any(not sheet.places.keys().isdisjoint(others) for sheet in this_season)
            bulk: Bulk | None = "matches" if len(others) == 1 else None
            yield boat_question("ask.same_results", boat.name, others, twice, bulk)


def misspelt(course: CourseResults, findings: Findings) -> Iterator[Question]:
    """A new name in a stored race, beside a like one that the upload lacks, would count twice."""
    unlisted = {course.boat_of[e].name for _, e in findings.unlisted if e in course.boat_of}
    newly_listed = {course.boat_of[e].name for e in findings.newly_listed if e in course.boat_of}
    for name in sorted(newly_listed - unlisted):
        if others := likely_misspelling(name, unlisted):
            yield boat_question("ask.which_boat", name, others, blocking=True)


def duplicates(course: CourseResults, new: Collection[Boat]) -> Iterator[Question]:
    for boat, other in likely_duplicates(course, new):
        yield boat_question("ask.duplicate", boat.name, [other.name], False, "duplicates")


def rate_helms(course: CourseResults) -> Iterator[Question]:
    """Offered where most hulls are sailed by several helms, who also sail other hulls."""
    if course.course.rates != "boats" or course.course.rates_chosen:
        return
    entrants = [entry.entrant for boat in course.boats.values() for entry in boat.entries]
    sailed = {(name_key(e.name), name_key(e.helm)) for e in entrants if e.name and e.helm}
    hulls_sailed = Counter(helm for _, helm in sailed)
    swapping_helms = Counter(hull for hull, helm in sailed if hulls_sailed[helm] > 1)
    if sum(count > 1 for count in swapping_helms.values()) * 2 > len({hull for hull, _ in sailed}):
        choices = [Choice("helms", Text("choice.helms")), Choice("boats", Text("choice.boats"))]
        yield Question("rate", Text("ask.rate", course=course.name), choices, blocking=False)
