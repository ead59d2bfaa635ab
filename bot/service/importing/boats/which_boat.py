"""Giving each competitor in a file its entry on the course, and with that its boat."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bot.names import free_id, identity, name_key
from bot.readers.source import Source, SourceRace
from bot.service.importing.pending import Pending
from bot.service.importing.questions import NEW, Bulk, Choice, Question
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.club import CourseResults
from bot.service.results.erased import erased_entry
from bot.text import Text, UserError
from model.records import Entrant, Entry, Result
from storage.decisions import BoatMerge, BoatSplit
from storage.records import Listing


def boat_question(
    key: str, name: str, others: Sequence[str], blocking: bool, bulk: Bulk | None = None
) -> Question:
    choices = [Choice(other, Text("choice.same_boat", boat=other)) for other in others]
    choices.append(Choice(NEW, Text("choice.new_boat")))
    text = Text(key, boat=name, others=others)
    return Question("boat-is", text, choices, name, blocking, bulk=bulk)


def new_entry(course: CourseResults, entrant: Entrant) -> Entry:
    """The id follows from the entrant, so members keep their boats if an upload is made again."""
    entry_id = free_id("/".join((course.id, *entrant, "0")), course.boat_of)
    return Entry(entry_id, course.id, entrant)


def merge_of(boat: Boat, into: Boat) -> BoatMerge:
    return BoatMerge(boat.entry_ids, into.entry_ids, boat.course.rates)


class EntryList:
    """One course's entries, while one file is read into it."""

    def __init__(self, pending: Pending, course: CourseResults, source: Source) -> None:
        self._pending = pending
        self._findings = pending.findings
        self._answers = pending.answers.boats
        self._course = course
        self._source = source
        now = pending.results.families.course_ids.now
        stored = (each.record for each in reversed(course.family.entries))
        self._known = {identity(e.entrant): e for e in stored if now(e.course_id) == course.id}
        self.entry_of: dict[Entrant, Entry] = {}

    def enter(self, races: Sequence[SourceRace], season: int) -> None:
        recent = self._recent_boats(season) if self._source.typed else None
        for entrant in dict.fromkeys(row.entrant for race in races for row in race.results):
            self.entry_of[entrant] = self._entry_for(entrant, recent)

    def results_of(self, race: SourceRace) -> tuple[Result, ...]:
        lines: dict[str, Result] = {}
        for row in race.results:
            entry = self.entry_of[row.entrant]
            earlier = lines.get(entry.id)
            if earlier and not row.finished:
                continue
            if earlier and earlier.finished:
                boat = self._course.boat_names.get(entry.id, entry.entrant.shown)
                raise UserError("boat.finished_twice", boat=boat, race=race.title or "?")
            lines[entry.id] = Result(entry.id, row.code, row.place, row.seconds, row.boat_class)
        return tuple(lines[entry_id] for entry_id in sorted(lines))

    def settle(self, listings: Sequence[Listing]) -> CourseResults:
        """State the answers about boats, and ask about the rest.

        Returns the course with these listings as new races, to tell which boat each entry is.
        """
        trial = self._trial(listings)
        answers = list(self._as_answered(trial))
        if answers:
            self._pending.state(*answers)
            trial = self._trial(listings)
        for merge in (each for each in answers if isinstance(each, BoatMerge)):
            boat, into = (trial.boat_of[ids[0]] for ids in (merge.entry_ids, merge.other_ids))
            if boat is not into:
                raise UserError("boat.met", boat=boat.lead.entrant.shown, other=into.name)
        stated: set[BoatMerge | BoatSplit] = set()
        while needed := [each for each in self._as_exported(trial) if each not in stated]:
            stated.update(needed)  # a boat that is parted from one namesake may join the next
            self._pending.state(*needed)
            trial = self._trial(listings)
        doubts = {} if self._source.exported else trial.doubts
        for entry_id, others in doubts.items():
            boat = trial.boat_of[entry_id]
            if self._is_new(entry_id) and name_key(boat.name) not in self._answers:
                names = [trial.boat_names[each] for each in others]
                question = boat_question(
                    "ask.which_boat", boat.name, names, boat.lead.entrant.is_bare
                )
                self._findings.questions.append((question, entry_id))
        return trial

    def _trial(self, listings: Sequence[Listing]) -> CourseResults:
        return self._pending.trying([*self.entry_of.values(), *listings]).by_id[self._course.id]

    def _is_new(self, entry_id: str) -> bool:
        return entry_id not in self._course.boat_of

    def _recent_boats(self, season: int) -> BoatIndex:
        races = (race for race in self._course.races if 0 <= season - race.season <= 1)
        return BoatIndex({self._course.boats[name] for race in races for name in race.results})

    def _entry_for(self, entrant: Entrant, recent: BoatIndex | None) -> Entry:
        if self._source.exported:
            return self._exported_entry(entrant)
        if entrant.is_bare and (boat := self._boat_meant(entrant.name, recent)):
            if name_key(boat.name) != name_key(entrant.name):
                self._findings.read_as[entrant.name] = boat.lead.id
            return boat.lead
        return self._entry(entrant)

    def _entry(self, entrant: Entrant) -> Entry:
        if identity(entrant) not in self._known:
            entry = new_entry(self._course, entrant)
            if self._pending.before.erased_entries:
                entry = erased_entry(self._pending.before, self._course, entry)
            if not entry.erased:  # where an erased helm's name is replaced, it may be known
                entry = self._known.get(identity(entry.entrant), entry)
            self._known[identity(entrant)] = entry
        return self._known[identity(entrant)]

    def _boat_meant(self, name: str, recent: BoatIndex | None) -> Boat | None:
        """A typed short form, or a name that several boats have, is read for this once."""
        fitting = self._course.index.known_as(name)
        if recent and not self._course.index.called(name):
            fitting = recent.match(name) or fitting
        elif len(fitting) == 1 and not recent:
            return None
        if name_key(name) in self._answers and fitting:
            answer = self._answers[name_key(name)]
            return self._course.index.one(answer) if answer else None
        if len(fitting) > 1:
            question = boat_question("ask.which_boat", name, [boat.name for boat in fitting], True)
            self._findings.questions.append((question, self._entry(Entrant(name)).id))
        return fitting[0] if len(fitting) == 1 else None

    def _exported_entry(self, entrant: Entrant) -> Entry:
        """In our own export, the `boat` column says which boat a row is."""
        boat = self._course.boat_now_called(entrant.team)
        for entry in boat.entries if boat else ():
            if identity(entry.entrant)[:3] == identity(entrant)[:3]:
                return entry
        if boat and not any(entrant[:3]):
            return boat.lead
        if entrant._replace(team="") in (Entrant(entrant.team), Entrant()):
            return self._entry(Entrant(entrant.team))
        return self._entry(entrant)

    def _as_exported(self, trial: CourseResults) -> Iterator[BoatMerge | BoatSplit]:
        """What it takes for an export's new entries to be the boats that it says they are."""
        named: dict[str, dict[str, None]] = defaultdict(dict)
        for entrant, entry in self.entry_of.items() if self._source.exported else ():
            stored = self._course.boat_now_called(entrant.team)
            name = stored.name if stored else entrant.team
            named[name_key(name)] |= dict.fromkeys(
                [*(stored.entry_ids if stored else ()), entry.id]
            )
        sides = [tuple(ids) for ids in named.values()]
        side_of = {entry_id: side for side in sides for entry_id in side}
        rated = trial.course.rates
        for side in (each for each in sides if any(map(self._is_new, each))):
            boats = dict.fromkeys(trial.boat_of[entry_id] for entry_id in side)
            fused = {side_of.get(e, side): None for boat in boats for e in boat.entry_ids}
            yield from (BoatSplit(side, other, rated) for other in fused if other != side)
            parted = (e for e in side if trial.boat_of[e] is not trial.boat_of[side[0]])
            yield from (BoatMerge((entry_id,), side[:1], rated) for entry_id in parted)

    def _as_answered(self, trial: CourseResults) -> Iterator[BoatMerge | BoatSplit]:
        if not self._answers:
            return
        index = BoatIndex(set(trial.boat_of.values()))
        for boat, name in self._answered(trial):
            answer = self._answers[name_key(name)]
            if answer is None:
                new = tuple(filter(self._is_new, boat.entry_ids))
                old = tuple(each for each in boat.entry_ids if each not in new)
                if new and old:
                    yield BoatSplit(new, old, boat.course.rates)
                continue
            fitting = index.known_as(answer)
            if len(fitting) != 1:
                raise index.unknown(answer)
            if fitting[0] is not boat:
                self._findings.read_as[name] = fitting[0].lead.id
                yield merge_of(boat, fitting[0])

    def _answered(self, trial: CourseResults) -> Iterable[tuple[Boat, str]]:
        """Each boat that an answer is about, with the name that it was given for."""
        found = {}
        for entrant, entry in self.entry_of.items():
            boat = trial.boat_of[entry.id]
            for name in (entrant.shown, boat.name):
                is_read_as_another = self._findings.read_as.get(name) == entry.id
                if name_key(name) in self._answers and not is_read_as_another:
                    found[boat] = name
        return found.items()
