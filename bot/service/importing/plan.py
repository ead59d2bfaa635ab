"""Everything that saving a draft would do, with an outcome for each race. It changes nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.importers import points
from bot.importers.cells import KNOWN_CODES
from bot.importers.source import Skipped, Source
from bot.names import name_key
from bot.service.importing import boat_questions, moving_classes, overruling
from bot.service.importing.draft import Draft
from bot.service.importing.edits import Edited, settle_edits
from bot.service.importing.intake import MAX_BOATS, FileIntake, too_many_boats
from bot.service.importing.pending import Held, Pending
from bot.service.importing.questions import NEW, SAME, Bulk, Choice, OpenQuestionError, Question
from bot.service.importing.series_questions import settle_discards, which_day
from bot.service.results.boats import Boat
from bot.service.results.changes import RaceChange, is_unchanged, race_change
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.sheet import RaceSheet, check_comparable
from bot.text import Text, UserError
from model.records import Series, Stamp
from storage.decisions import FileHabits
from storage.ledger import Record
from storage.records import Listing


class BoatInRace(NamedTuple):
    boat: str
    race: RaceSheet


@dataclass
class Plan:
    """Each race is new, changed or unchanged in `races`, or else is `held`."""

    records: list[Record] = field(default_factory=list)  # none if nothing would change
    races: list[RaceChange] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)  # all that were matched, held or not
    removed: list[BoatInRace] = field(default_factory=list)
    unlisted: list[BoatInRace] = field(default_factory=list)  # finishers that stay even so
    races_unlisted: list[RaceSheet] = field(default_factory=list)
    edits_kept: list[RaceSheet] = field(default_factory=list)
    republished: list[RaceSheet] = field(default_factory=list)  # and still against an edit
    new_series: list[Series] = field(default_factory=list)
    new_boats: list[str] = field(default_factory=list)
    new_siblings: list[list[str]] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)
    relisted: list[Boat] = field(default_factory=list)  # now with another helm or sail number too
    unknown_codes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def blocked(self) -> bool:
        return any(question.blocking for question in self.questions)

    def answerable_at_once(self, bulk: Bulk) -> list[Question]:
        return [question for question in self.questions if question.bulk == bulk]


def plan_import(before: ClubResults, draft: Draft, stamp: Stamp) -> Plan:
    if not any(series.races for source in draft.sources for series in source.series):
        raise UserError("import.no_races")
    try:
        draft = _with_first_answers(draft)
        races = (race for source in draft.sources for each in source.series for race in each.races)
        held = [Held(race, "incomplete") for race in races if draft.site and not race.complete]
        while True:  # without the races that turn out to be held, the others may look different
            pending = Pending(before, draft, stamp, held)
            for source in draft.sources:
                FileIntake(pending, source).run()
            plan = _Planner(pending).plan()
            if len(plan.held) == len(held):
                return plan
            held = plan.held
    except OpenQuestionError as error:
        return Plan(questions=[error.question])


def _with_first_answers(draft: Draft) -> Draft:
    """With a paste's day and the meaning of points settled."""
    answers = draft.answers
    if draft.sources[0].typed and not answers.date:
        if len(draft.race_days) > 1:
            choices = [Choice(str(day), Text("choice.day", date=day)) for day in draft.race_days]
            raise OpenQuestionError(
                Question("date", Text("ask.paste_day"), choices, free_text=True)
            )
        answers = replace(answers, date=draft.race_days[0])
    sources = [_with_points_settled(source, answers.high_points) for source in draft.sources]
    return replace(draft, sources=sources, answers=answers)


def _with_points_settled(source: Source, high_points: bool | None) -> Source:
    if not source.points_unsettled:
        return source
    if high_points is None:
        choices = [Choice("low", Text("choice.low")), Choice("high", Text("choice.high"))]
        raise OpenQuestionError(Question("points", Text("ask.points"), choices))
    return points.settled(source, high_points)


def _habits_learnt(draft: Draft) -> Iterator[FileHabits]:
    # "TBC" would mean another day next time, but a mistyped whole date would not.
    dates = {t: day for t, day in draft.answers.dates.items() if len(re.findall(r"\d+", t)) > 2}
    if draft.columns or draft.encoding or dates:
        yield FileHabits(draft.columns, draft.encoding, dates)


class _Planner:
    """Says what would come of the records that are pending."""

    def __init__(self, pending: Pending) -> None:
        self._pending = pending
        self._findings = pending.findings
        self._before = pending.before
        pending.state(*_habits_learnt(pending.draft))
        left_courses = moving_classes.courses_left(pending)
        pending.state(*moving_classes.decisions_taken_along(pending))
        self._edited: Edited = settle_edits(pending)
        self._asked_of_series = settle_discards(pending)
        self._after = after = pending.results
        written = self._findings.written
        taken = [key for key in written if not all(map(pending.is_held, written[key]))]
        # A class that is given another course leaves its races there.
        left = [key for key, race in self._before.races.items() if race.course_id in left_courses]
        changes = (race_change(self._before, after, key) for key in taken if key in after.races)
        self._races = {change.after.id: change for change in changes}
        others = (race_change(self._before, after, key) for key in left if key not in self._races)
        self._races |= {change.after.id: change for change in others if not change.is_same}
        course_ids = dict.fromkeys(change.after.course.id for change in self._races.values())
        self._courses = [after.opened[each] for each in course_ids]

    def plan(self) -> Plan:
        findings = self._findings
        for course in self._courses:
            _check_fleet_size(course)
        new_boats = {course: self._new_boats(course) for course in self._courses}
        removed = [each for change in self._races.values() for each in self._removed(change)]
        tied = [*self._race_questions(), *self._boat_questions(new_boats)]
        questions = sorted((question for question, _ in tied), key=lambda each: not each.blocking)
        if self._pending.draft.is_unattended:
            self._hold_for_an_admin(tied, removed)
            questions = [question for question in questions if not question.blocking]
        if not any(question.blocking for question in questions):
            for race_id, change in self._races.items():
                with self._pending.holding(*findings.written.get(race_id, ())):
                    check_comparable(change.after)
        codes = {line.code for change in self._races.values() for line in change.after.race.results}
        return Plan(
            [] if self._changes_nothing() else self._pending.records,
            list(self._races.values()),
            list(self._pending.held.values()),
            questions,
            [listing for own in findings.listings.values() for listing in own],
            removed,
            unlisted=[each for change in self._races.values() for each in self._unlisted(change)],
            races_unlisted=self._races_unlisted(),
            edits_kept=self._sheets(self._edited.kept),
            republished=self._sheets(self._edited.republished),
            new_series=self._new_series(),
            new_boats=sorted({boat.name for new in new_boats.values() for boat in new}),
            new_siblings=self._new_siblings(),
            read_as=self._read_as(),
            relisted=self._relisted(),
            unknown_codes=sorted(codes - KNOWN_CODES - {""}),
            skipped=list(dict.fromkeys(findings.skipped)),
        )

    def _changes_nothing(self) -> bool:
        if not self._pending.draft.is_unattended:
            return is_unchanged(self._before, self._after)
        if self._pending.held:  # or an undo would be followed at once by all that is not a race
            return all(change.is_same for change in self._races.values())
        # A fetch that repeats an upload is saved too, so that the site has the last word again.
        takes_over = any(
            not self._is_fetched(self._before, key) and self._is_fetched(self._after, key)
            for key in self._races
        )
        return not takes_over and is_unchanged(self._before, self._after)

    @staticmethod
    def _is_fetched(results: ClubResults, race_id: str) -> bool:
        return race_id in results.races and results.sources_of(race_id).as_published.is_fetched

    def _sheets(self, race_ids: Sequence[str]) -> list[RaceSheet]:
        return [self._races[each].after for each in race_ids if each in self._races]

    def _hold_for_an_admin(
        self, questions: Sequence[tuple[Question, Sequence[str]]], removed: Sequence[BoatInRace]
    ) -> None:
        pending = self._pending
        written = self._findings.written
        losing = {each.race.id for each in removed if not self._has_changed_fleet(each)}
        for race_id in self._races.keys() & written.keys():
            if reason := overruling.objection(pending, race_id, race_id in losing):
                pending.hold(written[race_id], reason)
        for question, race_ids in questions:
            for race_id in race_ids if question.blocking else ():
                pending.hold(written.get(race_id, ()), "question", question.text)

    def _has_changed_fleet(self, removed: BoatInRace) -> bool:
        boat, race = removed
        return any(
            after.course.id != race.course.id and boat in after.results
            for _, after in self._races.values()
            if (after.date, after.label) == (race.date, race.label)
        )

    def _removed(self, change: RaceChange) -> Iterator[BoatInRace]:
        before, after = change
        course = self._after.opened[after.course.id]
        for boat, line in before.results.items() if before and after.results else ():
            if boat not in after.results and line.code != "DNC":
                others = [each.entry_id for each in after.results.values()]
                if not boat_questions.is_now_named_in_full(course, line.entry_id, others):
                    yield BoatInRace(boat, after)

    def _unlisted(self, change: RaceChange) -> Iterator[BoatInRace]:
        """A class or a paste is not expected to list every boat."""
        listings = self._findings.listings.get(change.after.id, [])
        lines = [line for listing in listings for line in listing.results]
        if change.before and lines and not lines[0].boat_class and listings[0].author != "paste":
            sources = self._after.sources_of(change.after.id)
            ids = {listing.id for listing in listings}
            lines += [x for each in sources.listings if each.id in ids for x in each.results]
            names = self._after.opened[change.after.course.id].boat_names
            listed = {names.get(line.entry_id) for line in lines}
            yield from (BoatInRace(b, change.after) for b in change.after.places if b not in listed)

    def _races_unlisted(self) -> list[RaceSheet]:
        return [
            course.sheet(sources.race)
            for course in self._courses
            for key in self._findings.pages & course.publications.keys()
            for sources in course.publications[key].races
            if sources.race.id not in self._findings.written and not sources.race.void
        ]

    def _new_series(self) -> list[Series]:
        known = {key for course in self._before.opened.values() for key in course.series}
        every = (series for course in self._courses for series in course.series.values())
        return [series for series in every if series.name and series.id not in known]

    def _new_siblings(self) -> list[list[str]]:
        def count(course_id: str) -> int:
            known = self._before.opened.get(course_id)
            return len(known.siblings) if known else 1

        families = {course.siblings[0]: course.siblings for course in self._courses}
        grown = (each for main, each in families.items() if len(each) > count(main.id))
        return [[course.name for course in family] for family in grown]

    def _is_new(self, entry_id: str) -> bool:
        return not self._before.ledger.has_entry(entry_id)

    def _new_boats(self, course: CourseResults) -> list[Boat]:
        return [
            b for b in course.boats.values() if b.racing and all(map(self._is_new, b.entry_ids))
        ]

    def _read_as(self) -> dict[str, str]:
        names = {e: name for course in self._courses for e, name in course.boat_names.items()}
        return {
            typed: names[entry] for typed, entry in self._findings.read_as.items() if entry in names
        }

    def _relisted(self) -> list[Boat]:
        """Boats that were taken as one on their name, though they have several helms or sails."""
        relisted = {
            boat.name: boat
            for course in self._courses
            if course.course.rates == "boats"
            for boat in course.boats.values()
            if any(map(self._is_new, boat.entry_ids)) and boat.name not in self._read_as().values()
            if 1 not in (len(boat.helms), len(boat.sails)) and len(boat.helms + boat.sails) > 1
        }
        return [relisted[name] for name in sorted(relisted)]

    def _race_questions(self) -> Iterator[tuple[Question, Sequence[str]]]:
        """Each is asked once, for all the races that it concerns."""
        if doubts := self._findings.doubts:
            pairs = []
            for listing, stored_id, _ in doubts:
                course = self._after.opened[self._after.races[stored_id].course_id]
                stored = course.sheet(self._after.races[stored_id])
                ours = replace(
                    stored.race, date=listing.day, label=listing.label, season=listing.season
                )
                pairs.append(
                    Text("ask.race_pair", race=RaceSheet(ours, course.course, {}), stored=stored)
                )
            choices = [Choice(SAME, Text("choice.same_race")), Choice(NEW, Text("choice.new_race"))]
            bulk: Bulk | None = "matches" if all(each.has_same_results for each in doubts) else None
            question = Question(
                "race-is", Text("ask.race", count=len(pairs), pairs=pairs), choices, bulk=bulk
            )
            in_doubt = [each.listing.race_id for each in doubts]
            if not all(each.listing.date for each in doubts):  # then any new race may be an old one
                in_doubt += [key for key, change in self._races.items() if not change.before]
            yield question, in_doubt
        elif about_the_day := which_day(self._pending, self._races):
            yield about_the_day, ()
        if disputed := self._sheets(self._edited.in_dispute):
            choices = [Choice(each, Text(f"choice.{each}")) for each in ("keep", "replace")]
            yield Question("edits", Text("ask.edits", races=disputed), choices), ()
        yield from ((question, ()) for question in self._asked_of_series)

    def _boat_questions(
        self, new_boats: dict[CourseResults, list[Boat]]
    ) -> Iterator[tuple[Question, Sequence[str]]]:
        """One for each name, with the races that the boat sailed."""
        sailed = defaultdict(list)
        for race_id, listings in self._findings.listings.items():
            for line in (line for listing in listings for line in listing.results):
                if line.code != "DNC":
                    sailed[line.entry_id].append(race_id)
        asked = list(self._findings.questions)
        for course, new in new_boats.items():
            asked += boat_questions.about_results(course, self._findings)
            asked += ((question, "") for question in boat_questions.duplicates(course, new))
        settled = set(self._pending.answers.boats)
        for question, entry_id in asked:
            if name_key(question.subject) not in settled:
                settled.add(name_key(question.subject))
                yield question, sailed[entry_id]
        for course in {each.siblings[0]: None for each in new_boats}:
            yield from ((question, ()) for question in boat_questions.rate_helms(course))


def _check_fleet_size(course: CourseResults) -> None:
    fleets: dict[int, set[str]] = defaultdict(set)
    for sheet in course.stored if len(course.boats) > MAX_BOATS else ():
        fleets[sheet.season].update(sheet.results)
        if len(fleets[sheet.season]) > MAX_BOATS:
            raise too_many_boats(course.name, sheet.season)
