"""What is still in doubt about a course's boats once an upload has been matched."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator

from bot.names import is_placeholder, likely_misspelling, name_key
from bot.service.importing.boats.which_boat import boat_question, merge_of
from bot.service.importing.pending import Findings
from bot.service.importing.questions import Bulk, Choice, Question
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.duplicates import likely_duplicates
from bot.service.results.grouping import stands_for
from bot.text import Text
from model.records import Entrant
from storage.decisions import BoatMerge


def about_results(course: CourseResults, findings: Findings) -> Iterator[tuple[Question, str]]:
    """About boats that are new to stored races, and so may count twice. Each with its entry."""
    touched = [sheet for sheet in course.all_races if sheet.id in findings.written]
    untouched = [sheet for sheet in course.all_races if sheet.id not in findings.written]
    for (boat, entry_id), found in _with_same_results(course, findings).items():
        others = [
            other
            for other, other_id in found
            if not is_now_named_in_full(course, other_id, [entry_id])
            if not any({boat.name, other.name} <= sheet.places.keys() for sheet in untouched)
        ]
        if others:
            twice = _are_still_listed(course, others, {sheet.season for sheet in touched})
            names = list(dict.fromkeys(other.name for other in others))
            bulk: Bulk | None = "matches" if len(names) == 1 else None
            yield boat_question("ask.same_results", boat.name, names, twice, bulk), entry_id
    unlisted = set()
    for sheet in touched if findings.newly_listed else ():
        lines = (line for listing in findings.listings[sheet.id] for line in listing.results)
        unlisted |= sheet.places.keys() - {course.boat_names.get(x.entry_id) for x in lines}
    for entry_id in findings.newly_listed.keys() & course.boat_of.keys():
        name = course.boat_names[entry_id]
        if name not in unlisted and (alike := likely_misspelling(name, unlisted)):
            yield boat_question("ask.which_boat", name, alike, blocking=True), entry_id


def _with_same_results(
    course: CourseResults, findings: Findings
) -> dict[tuple[Boat, str], list[tuple[Boat, str]]]:
    """For each boat, the others whose results it mostly has. Each comes with an entry's id."""
    boat_of = course.boat_of
    listed: Counter[Boat] = Counter()
    alike: Counter[tuple[Boat, Boat]] = Counter()
    entry_ids: dict[Boat, str] = {}
    for entry_id in findings.newly_listed.keys() & boat_of.keys():
        listed[boat_of[entry_id]] += findings.newly_listed[entry_id]
    for ids, count in findings.same_results.items():
        if all(each in boat_of for each in ids):
            alike[boat_of[ids[0]], boat_of[ids[1]]] += count
            entry_ids |= {boat_of[each]: each for each in ids}
    found = defaultdict(list)
    for (boat, other), count in alike.most_common():
        if count * 2 > listed[boat] and other is not boat:
            found[boat, entry_ids[boat]].append((other, entry_ids[other]))
    return found


def _are_still_listed(course: CourseResults, boats: Iterable[Boat], seasons: set[int]) -> bool:
    """Whether any of the boats has a line left in these seasons' races or series."""
    entry_ids = {entry_id for boat in boats for entry_id in boat.entry_ids}
    races = {sheet.id: sheet.race for sheet in course.all_races if sheet.season in seasons}
    members = (m for own in course.members.values() for m in own.values() if m.race_id in races)
    every = [*(race.results for race in races.values()), *(member.results for member in members)]
    return any(line.entry_id in entry_ids for lines in every for line in lines)


def is_now_named_in_full(course: CourseResults, entry_id: str, others: Iterable[str]) -> bool:
    """Whether the entry is a placeholder such as `No Name`, or a short name for one of these."""
    entrants = course.roster.entrants
    entrant = entrants.get(entry_id)
    if not entrant or any(_is_nameless(each.entrant) for each in course.boat_of[entry_id].entries):
        return True
    return any(stands_for(entrant, entrants[each]) for each in others)


def _is_nameless(entrant: Entrant) -> bool:
    return entrant.is_bare and is_placeholder(entrant.name)


def named_placeholders(course: CourseResults, findings: Findings) -> Iterator[BoatMerge]:
    """Merge each boat that only an admin has named with the one that now has its results."""
    heirs = defaultdict(list)
    for (boat, _), others in _with_same_results(course, findings).items():
        for other, _ in others:
            entrants = [entry.entrant for entry in other.entries]
            is_nameless = all(e.is_bare for e in entrants) and any(map(_is_nameless, entrants))
            if other.given.name and is_nameless:
                heirs[other].append(boat)
    yield from (merge_of(boats[0], other) for other, boats in heirs.items() if len(boats) == 1)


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
