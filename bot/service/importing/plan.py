"""Everything that saving a draft would do. Planning changes nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.importers.cells import KNOWN_CODES
from bot.importers.source import Skipped
from bot.names import name_key
from bot.service.importing import boat_questions
from bot.service.importing.draft import Draft
from bot.service.importing.file_import import MAX_BOATS, FileImport, too_many_boats
from bot.service.importing.findings import Findings, Origin
from bot.service.importing.questions import (
    NEW,
    SAME,
    Bulk,
    Choice,
    OpenQuestionError,
    Question,
)
from bot.service.results.boats import Boat
from bot.service.results.changes import RaceChange
from bot.service.results.club import CourseResults
from bot.service.results.sheet import RaceSheet, check_comparable
from bot.text import Text, UserError
from model.records import Series
from storage.records import Edit, Records


class BoatInRace(NamedTuple):
    boat: str
    race: RaceSheet


@dataclass
class Plan:
    edit: Edit = field(default_factory=Edit)
    races: list[RaceChange] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    removed: list[BoatInRace] = field(default_factory=list)
    unlisted: list[BoatInRace] = field(default_factory=list)  # finishers that stay even so
    races_unlisted: list[RaceSheet] = field(default_factory=list)
    edits_kept: list[RaceSheet] = field(default_factory=list)
    new_series: list[Series] = field(default_factory=list)
    new_boats: list[str] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)
    relisted: list[Boat] = field(default_factory=list)  # now with another helm or sail number too
    unknown_codes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    origins: dict[str, list[Origin]] = field(default_factory=dict)  # by race id
    in_doubt: set[str] = field(default_factory=set)  # ids of new races that may be stored ones

    @property
    def blocked(self) -> bool:
        return any(question.blocking for question in self.questions)

    def answerable_at_once(self, bulk: Bulk) -> list[Question]:
        return [question for question in self.questions if question.bulk == bulk]


def plan_import(before: Records, draft: Draft) -> Plan:
    if not any(series.races for source in draft.sources for series in source.series):
        raise UserError("import.no_races")
    if len(draft.paste_days) > 1 and not draft.answers.date:
        choices = [Choice(str(day), Text("choice.day", date=day)) for day in draft.paste_days]
        return Plan(questions=[Question("date", Text("ask.paste_day"), choices, free_text=True)])
    answers = replace(draft.answers, date=draft.answers.date or next(iter(draft.paste_days), None))
    after = before.copy()
    findings = Findings()
    try:
        for source in draft.sources:
            FileImport(after, source, answers, findings).run()
    except OpenQuestionError as error:
        return Plan(questions=[error.question])
    _learn_habits(after, draft)
    return _Planner(before, after, draft, findings).plan()


def _learn_habits(records: Records, draft: Draft) -> None:
    habits = records.habits
    # "TBC" would mean another day next time, but a mistyped whole date would not.
    dates = {t: day for t, day in draft.answers.dates.items() if len(re.findall(r"\d+", t)) > 2}
    learnt = replace(
        habits,
        columns={**habits.columns, **draft.columns},
        encoding=draft.encoding or habits.encoding,
        dates={**habits.dates, **dates},
    )
    if learnt != habits:
        records.put(learnt)


class _Planner:
    def __init__(self, before: Records, after: Records, draft: Draft, findings: Findings) -> None:
        self._before = before
        self._after = after
        self._draft = draft
        self._findings = findings
        races = filter(None, (after.races.get(r) or before.races.get(r) for r in findings.races))
        self._races = {race.id: race for race in races}
        course_ids = dict.fromkeys(race.course_id for race in self._races.values())
        self._courses = {each: CourseResults(after, after.courses[each]) for each in course_ids}

    def plan(self) -> Plan:
        findings = self._findings
        for course in self._courses.values():
            _check_fleet_size(course)
        new_boats = {course: self._new_boats(course) for course in self._courses.values()}
        questions = [*self._race_questions(), *findings.questions]
        for course, new in new_boats.items():
            questions += self._boat_questions(course, new, asked=questions)
        codes = {row.code for race in self._races.values() for row in race.results}
        series = (self._after.series[each] for each in findings.series)
        plan = Plan(
            self._before.edit_to(self._after),
            [self._change(race_id) for race_id in self._races],
            sorted(questions, key=lambda question: not question.blocking),
            removed=[self._boat_in_race(*each) for each in findings.removed],
            unlisted=[self._boat_in_race(*each) for each in findings.unlisted],
            races_unlisted=self._races_unlisted(),
            edits_kept=[self._sheet(race_id) for race_id in findings.edits_kept],
            new_series=[
                each for each in series if each.name and each.id not in self._before.series
            ],
            new_boats=sorted(boat.name for new in new_boats.values() for boat in new),
            read_as={name: self._boat(entry).name for name, entry in findings.read_as.items()},
            relisted=self._relisted(),
            unknown_codes=sorted(codes - KNOWN_CODES - {""}),
            skipped=list(dict.fromkeys(findings.skipped)),
            origins=findings.origins,
            in_doubt={pair.ours.id for pair in findings.races_in_doubt},
        )
        for change in [] if plan.blocked else plan.races:
            check_comparable(change.after)
        return plan

    def _sheet(self, race_id: str) -> RaceSheet:
        race = self._races[race_id]
        gone = race_id not in self._after.races
        return self._courses[race.course_id].sheet(replace(race, results=()) if gone else race)

    def _change(self, race_id: str) -> RaceChange:
        old = self._before.races.get(race_id)
        before = self._courses[old.course_id].sheet(old) if old else None
        return RaceChange(before, self._sheet(race_id))

    def _boat(self, entry_id: str) -> Boat:
        return self._courses[self._after.entries[entry_id].course_id].boat_of[entry_id]

    def _boat_in_race(self, race_id: str, entry_id: str) -> BoatInRace:
        return BoatInRace(self._boat(entry_id).name, self._sheet(race_id))

    def _races_unlisted(self) -> list[RaceSheet]:
        ids = self._findings.races_unlisted - self._races.keys()
        courses = self._courses.values() if ids else ()
        return [sheet for course in courses for sheet in course.races if sheet.id in ids]

    def _new_boats(self, course: CourseResults) -> list[Boat]:
        return [
            boat
            for boat in course.boats.values()
            if boat.racing and not any(entry.id in self._before.entries for entry in boat.entries)
        ]

    def _relisted(self) -> list[Boat]:
        """Boats that were taken as one on their name, though they have several helms or sails."""
        new_entries = self._findings.entries - self._before.entries.keys()
        boats = {self._boat(entry_id) for entry_id in new_entries}
        return sorted(
            (
                boat
                for boat in boats
                if boat.course.rates == "boats" and not boat.lead.settled
                if 1 not in (len(boat.helms), len(boat.sails)) and len(boat.helms + boat.sails) > 1
            ),
            key=lambda boat: boat.name,
        )

    def _race_questions(self) -> Iterator[Question]:
        """Each is asked once, for all the races that it concerns."""
        if pairs := self._findings.races_in_doubt:
            listed = [
                Text(
                    "ask.race_pair",
                    race=self._courses[pair.ours.course_id].sheet(pair.ours),
                    stored=self._courses[pair.ours.course_id].sheet(pair.stored),
                )
                for pair in pairs
            ]
            choices = [Choice(SAME, Text("choice.same_race")), Choice(NEW, Text("choice.new_race"))]
            proven = all(pair.undated and pair.likeness.identical for pair in pairs)
            text = Text("ask.race", count=len(pairs), pairs=listed)
            yield Question("race-is", text, choices, bulk="matches" if proven else None)
        if disputed := self._findings.edits_in_dispute:
            choices = [Choice(each, Text(f"choice.{each}")) for each in ("keep", "replace")]
            yield Question("edits", Text("ask.edits", races=[*map(self._sheet, disputed)]), choices)

    def _boat_questions(
        self, course: CourseResults, new: list[Boat], asked: list[Question]
    ) -> Iterator[Question]:
        settled = {name_key(question.subject) for question in asked if question.option == "boat-is"}
        settled |= self._draft.answers.boats.keys()
        same = boat_questions.same_results(course, self._findings)
        misspelt = boat_questions.misspelt(course, self._findings)
        for question in (*same, *misspelt, *boat_questions.duplicates(course, new)):
            if name_key(question.subject) not in settled:
                settled.add(name_key(question.subject))
                yield question
        yield from boat_questions.rate_helms(course)


def _check_fleet_size(course: CourseResults) -> None:
    fleets: dict[int, set[str]] = defaultdict(set)
    for sheet in course.stored if len(course.boats) > MAX_BOATS else ():
        fleets[sheet.season].update(sheet.results)
        if len(fleets[sheet.season]) > MAX_BOATS:
            raise too_many_boats(course.name, sheet.season)
