"""The questions that are left once an upload has been matched, each with its races."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.names import name_key
from bot.service.importing.pending import Pending
from bot.service.importing.questions import NEW, SAME, Bulk, Choice, Question
from bot.service.importing.review import boat_questions
from bot.service.importing.review.edits import Edited
from bot.service.importing.review.effects import Effects
from bot.service.importing.review.series_questions import which_day
from bot.service.results.sheet import RaceSheet
from bot.text import Text


class TiedQuestion(NamedTuple):
    """A question, and the races that a fetch must hold back until it is answered."""

    question: Question
    race_ids: Sequence[str] = ()


def about_races(pending: Pending, effects: Effects, edited: Edited) -> Iterator[TiedQuestion]:
    """Each is asked once, for all the races that it concerns."""
    if pending.findings.doubts:
        yield _same_or_new(pending, effects)
    elif about_the_day := which_day(pending, effects.races):
        yield TiedQuestion(about_the_day)
    if disputed := effects.sheets(edited.in_dispute):
        choices = [Choice(each, Text(f"choice.{each}")) for each in ("keep", "replace")]
        yield TiedQuestion(Question("edits", Text("ask.edits", races=disputed), choices))


def _same_or_new(pending: Pending, effects: Effects) -> TiedQuestion:
    doubts = pending.findings.doubts
    results = pending.results
    pairs = []
    for listing, stored_id, _ in doubts:
        race = results.races[stored_id]
        course = results.by_id[race.course_id]
        ours = replace(race, date=listing.day, label=listing.label, season=listing.season)
        pairs.append(
            Text(
                "ask.race_pair", race=RaceSheet(ours, course.course, {}), stored=course.sheet(race)
            )
        )
    choices = [Choice(SAME, Text("choice.same_race")), Choice(NEW, Text("choice.new_race"))]
    bulk: Bulk | None = "matches" if all(each.has_same_results for each in doubts) else None
    text = Text("ask.race", count=len(pairs), pairs=pairs)
    in_doubt = [each.listing.race_id for each in doubts]
    if not all(each.listing.date for each in doubts):  # then any new race may be an old one
        in_doubt += [key for key, change in effects.races.items() if not change.before]
    return TiedQuestion(Question("race-is", text, choices, bulk=bulk), in_doubt)


def about_boats(pending: Pending, effects: Effects) -> Iterator[TiedQuestion]:
    """One for each name, with the races that the boat sailed."""
    findings = pending.findings
    sailed = defaultdict(list)
    for race_id, listings in findings.listings.items():
        for line in (line for listing in listings for line in listing.results):
            if line.code != "DNC":
                sailed[line.entry_id].append(race_id)
    asked = list(findings.questions)
    for course, new in effects.new_boats.items():
        asked += boat_questions.about_results(course, findings)
        asked += ((question, "") for question in boat_questions.duplicates(course, new))
    settled = set(pending.answers.boats)
    for question, entry_id in asked:
        if name_key(question.subject) not in settled:
            settled.add(name_key(question.subject))
            yield TiedQuestion(question, sailed[entry_id])
    for course in dict.fromkeys(each.siblings[0] for each in effects.courses):
        yield from map(TiedQuestion, boat_questions.rate_helms(course))
