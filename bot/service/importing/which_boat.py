"""Giving each competitor in a file its entry on the course, and with that its boat."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from bot.importers.entrants import identity
from bot.importers.source import Source, SourceRace
from bot.names import name_key, short_id
from bot.service.importing.findings import Findings
from bot.service.importing.questions import NEW, Answers, Bulk, Choice, Question
from bot.service.results import rulings
from bot.service.results.boats import Boat, BoatIndex, name_boats
from bot.service.results.club import CourseResults
from bot.service.results.grouping import regroup
from bot.text import Text, UserError
from model.records import Entrant, Entry, Result
from storage.records import Records


def boat_question(
    key: str, name: str, others: Sequence[str], blocking: bool, bulk: Bulk | None = None
) -> Question:
    choices = [Choice(other, Text("choice.same_boat", boat=other)) for other in others]
    choices.append(Choice(NEW, Text("choice.new_boat")))
    text = Text(key, boat=name, others=others)
    return Question("boat-is", text, choices, name, blocking, bulk=bulk)


def add_entry(records: Records, course_id: str, entrant: Entrant, number: int) -> Entry:
    """The id follows from the entrant, so members keep their boats if an upload is made again."""
    ids = (short_id("/".join((course_id, *entrant, str(attempt)))) for attempt in count())
    entry_id = next(each for each in ids if each not in records.entries)
    entry = Entry(entry_id, course_id, entrant, entry_id, number)
    records.put(entry)
    return entry


class EntryList:
    """One course's, while one file is read into it."""

    def __init__(
        self, records: Records, course_id: str, source: Source, answers: Answers, findings: Findings
    ) -> None:
        self._records = records
        self._source = source
        self._answers = answers
        self._findings = findings
        self._course = CourseResults(records, records.courses[course_id])
        stored = records.entries_of(course_id)
        self._known = {identity(entry.entrant): entry.id for entry in reversed(stored)}
        self._numbers = count(stored[-1].number + 1 if stored else 0)
        self._new: set[str] = set()
        self._exported: dict[str, str] = {}  # an entry of each new boat, by its name
        self.entry_of: dict[Entrant, str] = {}

    def enter(self, races: Sequence[SourceRace], season: int) -> None:
        recent = self._recent_boats(season) if self._source.typed else None
        for entrant in dict.fromkeys(row.entrant for race in races for row in race.results):
            self.entry_of[entrant] = self._entry_for(entrant, recent)
        self._findings.entries.update(self.entry_of.values())
        self._settle_what_is_rated()
        results = [self.results_of(race) for race in races]
        doubts = regroup(self._records, self._course.id, results)
        if self._answers.boats:
            merged = self._apply_answers()
            doubts = regroup(self._records, self._course.id, results)
            self._check_still_one(merged)
        self._ask_about(doubts)

    def results_of(self, race: SourceRace) -> tuple[Result, ...]:
        lines = {}
        for row in race.results:
            entry_id = self.entry_of[row.entrant]
            if entry_id in lines:
                boat = self._boats()[entry_id].name
                raise UserError(
                    "boat.finished_twice", boat=boat, race=race.label or race.date or "?"
                )
            lines[entry_id] = Result(entry_id, row.code, row.place, row.seconds, row.boat_class)
        return tuple(lines[entry_id] for entry_id in sorted(lines))

    def _recent_boats(self, season: int) -> BoatIndex:
        races = (race for race in self._course.races if 0 <= season - race.season <= 1)
        return BoatIndex({self._course.boats[name] for race in races for name in race.results})

    def _entry_for(self, entrant: Entrant, recent: BoatIndex | None) -> str:
        if self._source.exported:
            return self._exported_entry(entrant)
        if entrant.is_bare and (boat := self._boat_meant(entrant.name, recent)):
            if name_key(boat.name) != name_key(entrant.name):
                self._findings.read_as[entrant.name] = boat.lead.id
            return boat.lead.id
        return self._known.get(identity(entrant)) or self._add(entrant)

    def _add(self, entrant: Entrant) -> str:
        entry = add_entry(self._records, self._course.id, entrant, next(self._numbers))
        self._known[identity(entrant)] = entry.id
        self._new.add(entry.id)
        return entry.id

    def _boat_meant(self, name: str, recent: BoatIndex | None) -> Boat | None:
        """A typed short form, or a name that several boats have, is read for this once."""
        fitting = self._course.index.known_as(name)
        if recent and not self._course.index.called(name):
            fitting = recent.match(name) or fitting
        elif len(fitting) == 1 and not recent:
            return None
        if name_key(name) in self._answers.boats and fitting:
            answer = self._answers.boats[name_key(name)]
            return self._course.index.one(answer) if answer else None
        if len(fitting) > 1:
            others = [boat.name for boat in fitting]
            self._findings.questions.append(boat_question("ask.which_boat", name, others, True))
        return fitting[0] if len(fitting) == 1 else None

    def _exported_entry(self, entrant: Entrant) -> str:
        """In our own export, the `boat` column says which boat a row is."""
        name = entrant.team
        boat = self._course.boat_now_called(name)
        for entry in boat.entries if boat else ():
            if identity(entry.entrant)[:3] == identity(entrant)[:3]:
                return entry.id
        if boat and not any(entrant[:3]):
            return boat.lead.id
        if entrant._replace(team="") in (Entrant(name), Entrant()):
            entrant = Entrant(name)
        entry_id = self._known.get(identity(entrant)) or self._add(entrant)
        first = boat.lead.id if boat else self._exported.setdefault(name_key(name), entry_id)
        together = [entry_id, *(entry.id for entry in boat.entries)] if boat else [entry_id]
        rulings.settle(self._records, together, self._records.entries[first].boat)
        return entry_id

    def _settle_what_is_rated(self) -> None:
        course = self._records.courses[self._course.id]
        entrants = (self._records.entries[each].entrant for each in self.entry_of.values())
        described = [entrant for entrant in entrants if entrant.helm or entrant.sail]
        named = any(entrant.name for entrant in described)
        if not course.rates and (named or any(entrant.helm for entrant in described)):
            self._records.put(replace(course, rates="boats" if named else "helms"))
        if self._answers.rate:
            rulings.rate(self._records, course.id, self._answers.rate)

    def _boats(self) -> dict[str, Boat]:
        """By entry, as they will be named."""
        racing = {e.id for boat in self._course.index.items for e in boat.entries}
        course = self._records.courses[self._course.id]
        entries = self._records.entries_of(course.id)
        boats = name_boats(course, entries, racing.union(self.entry_of.values()))
        return {entry.id: boat for boat in boats for entry in boat.entries}

    def _answered(self, boats: dict[str, Boat]) -> Iterable[tuple[str, str, str | None]]:
        """Each entry that an answer is about, with the name it was given for and the answer."""
        for entrant, entry_id in self.entry_of.items():
            for name in {boats[entry_id].name, entrant.shown} - self._findings.read_as.keys():
                if name_key(name) in self._answers.boats:
                    yield entry_id, name, self._answers.boats[name_key(name)]

    def _apply_answers(self) -> list[tuple[str, Boat]]:
        boats = self._boats()
        index = BoatIndex(set(boats.values()))
        merged = []
        for entry_id, name, answer in list(self._answered(boats)):
            if answer is None:
                self._keep_apart(boats[entry_id])
                continue
            fitting = index.known_as(answer)
            if len(fitting) != 1:
                raise index.unknown(answer)
            if fitting[0] is not boats[entry_id]:
                rulings.merge(self._records, boats[entry_id], fitting[0])
                merged.append((entry_id, fitting[0]))
                self._findings.read_as[name] = fitting[0].lead.id
        return merged

    def _keep_apart(self, boat: Boat) -> None:
        new = [entry.id for entry in boat.entries if entry.id in self._new]
        old = [entry.id for entry in boat.entries if entry.id not in self._new]
        for entry_ids in (new, old) if new else ():
            rulings.settle(self._records, entry_ids, min(entry_ids, default=""))

    def _check_still_one(self, merged: Iterable[tuple[str, Boat]]) -> None:
        entries = self._records.entries
        for entry_id, into in merged:
            if entries[entry_id].boat != entries[into.lead.id].boat:
                raise UserError("boat.met", boat=entries[entry_id].entrant.shown, other=into.name)

    def _ask_about(self, doubts: dict[str, list[str]]) -> None:
        boats = self._boats() if doubts.keys() & self._new else {}
        asked = {question.subject for question in self._findings.questions}
        for entry_id in doubts.keys() & self._new:
            entrant = self._records.entries[entry_id].entrant
            others = [boats[each].name for each in doubts[entry_id]]
            if boats[entry_id].name not in asked:
                self._findings.questions.append(
                    boat_question("ask.which_boat", boats[entry_id].name, others, entrant.is_bare)
                )
