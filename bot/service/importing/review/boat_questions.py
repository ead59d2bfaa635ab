"""What is still in doubt about the boats once an upload's races have been matched."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bot.names import likely_misspelling, name_key
from bot.service.importing.boats.renamed import is_now_named_in_full, with_same_results
from bot.service.importing.boats.which_boat import boat_question
from bot.service.importing.findings import BoatQuestion, Findings
from bot.service.importing.questions import Answers, Bulk, Choice, Question
from bot.service.importing.review.effects import Effects
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.service.results.duplicates import likely_duplicates
from bot.text import Text


def about_boats(findings: Findings, effects: Effects, answers: Answers) -> Iterator[Question]:
    """Yield one question for each name in doubt, and then any offer to rate helms."""
    asked = list(findings.boat_questions)
    for course, new_boats in effects.new_boats.items():
        asked += _about_same_results(course, findings)
        asked += _about_misspellings(course, findings)
        for boat, other in likely_duplicates(course, new_boats):
            question = boat_question("ask.duplicate", boat.name, [other.name], False, "duplicates")
            asked.append(BoatQuestion(question, entry_id=""))
    races_sailed = _races_sailed(findings)
    settled = set(answers.boats)
    for question, entry_id in asked:
        if name_key(question.subject) not in settled:
            settled.add(name_key(question.subject))
            yield replace(question, race_ids=races_sailed.get(entry_id, ()))
    for course in dict.fromkeys(course.siblings[0] for course in effects.courses):
        if _helms_swap_hulls(course):
            choices = [Choice("helms", Text("choice.helms")), Choice("boats", Text("choice.boats"))]
            yield Question("rate", Text("ask.rate", course=course.name), choices, blocking=False)


def _races_sailed(findings: Findings) -> dict[str, list[str]]:
    """Return the ids of the uploaded races that each entry came to, by entry id."""
    sailed = defaultdict(list)
    for race_id, listings in findings.listings.items():
        for line in (line for listing in listings for line in listing.results):
            if line.code != "DNC":
                sailed[line.entry_id].append(race_id)
    return sailed


def _about_same_results(course: CourseResults, findings: Findings) -> Iterator[BoatQuestion]:
    """Yield a question for each new name that has a stored boat's results, as after a renaming.

    It blocks saving if the old name stays in those seasons, since the boat would count twice.
    """
    seasons = {sheet.season for sheet in course.all_races if sheet.id in findings.listings}
    other_races = [sheet for sheet in course.all_races if sheet.id not in findings.listings]
    for (boat, entry_id), alike in with_same_results(course, findings).items():
        others = [
            other
            for other, other_id in alike
            if not is_now_named_in_full(course, other_id, [entry_id])
            # Two boats that have both finished one race are not the same boat.
            if not any({boat.name, other.name} <= sheet.places.keys() for sheet in other_races)
        ]
        if others:
            counts_twice = _are_still_listed(course, others, seasons)
            names = list(dict.fromkeys(other.name for other in others))
            bulk: Bulk | None = "matches" if len(names) == 1 else None
            question = boat_question("ask.same_results", boat.name, names, counts_twice, bulk)
            yield BoatQuestion(question, entry_id)


def _about_misspellings(course: CourseResults, findings: Findings) -> Iterator[BoatQuestion]:
    """Yield a question for each newcomer to a race who is spelt like a finisher that it now lacks.

    If a race is uploaded again with "Fridda" for Frida, both would have a result in it.
    """
    newcomers = [e for e in dict.fromkeys(findings.newcomers) if e in course.boat_of]
    if not newcomers:
        return
    unlisted = set()
    for sheet in course.all_races:
        if listings := findings.listings.get(sheet.id):
            lines = (line for listing in listings for line in listing.results)
            unlisted |= sheet.places.keys() - {course.boat_names.get(x.entry_id) for x in lines}
    for entry_id in newcomers:
        name = course.boat_names[entry_id]
        if name not in unlisted and (alike := likely_misspelling(name, unlisted)):
            question = boat_question("ask.which_boat", name, alike, blocking=True)
            yield BoatQuestion(question, entry_id)


def _are_still_listed(course: CourseResults, boats: Iterable[Boat], seasons: set[int]) -> bool:
    """Return whether any of the boats has a line left in these seasons' races or series."""
    entry_ids = {entry_id for boat in boats for entry_id in boat.entry_ids}
    races = {sheet.id: sheet.race for sheet in course.all_races if sheet.season in seasons}
    members = (m for own in course.members.values() for m in own.values() if m.race_id in races)
    every = [*(race.results for race in races.values()), *(member.results for member in members)]
    return any(line.entry_id in entry_ids for lines in every for line in lines)


def _helms_swap_hulls(course: CourseResults) -> bool:
    """Return whether most hulls are sailed by several helms, who also sail other hulls.

    That is a fleet of club boats, where the helms are worth rating. It is False once an admin has
    chosen what the course rates.
    """
    if course.course.rates != "boats" or course.course.rates_chosen:
        return False
    entrants = [entry.entrant for boat in course.boats.values() for entry in boat.entries]
    sailed = {(name_key(e.name), name_key(e.helm)) for e in entrants if e.name and e.helm}
    hulls_of_helm = Counter(helm for _, helm in sailed)
    swapping_helms_of_hull = Counter(hull for hull, helm in sailed if hulls_of_helm[helm] > 1)
    shared_hulls = sum(count > 1 for count in swapping_helms_of_hull.values())
    return shared_hulls * 2 > len({hull for hull, _ in sailed})
