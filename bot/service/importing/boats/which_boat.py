"""Giving each competitor in a file its entry on the course: a stored one, or a new one."""

from collections.abc import Sequence

from bot.names import free_id, identity, name_key
from bot.readers.source import Source, SourceRace
from bot.service.importing.days import DatedSeries
from bot.service.importing.findings import BoatQuestion
from bot.service.importing.questions import NEW, Answers, Bulk, Choice, Question
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.club import ClubResults, CourseResults
from bot.service.results.erased import erased_entry
from bot.text import Text, UserError
from model.records import Entrant, Entry, Result
from storage.decisions import BoatMerge


def boat_question(
    key: str, name: str, others: Sequence[str], blocking: bool, bulk: Bulk | None = None
) -> Question:
    """Return the question "is `name` one of these `others`, or a new boat?".

    `key` picks its wording in the language files. `blocking` says that nothing is saved until it is
    answered, and `bulk` names the group of questions that one button can answer together.
    """
    choices = [Choice(other, Text("choice.same_boat", boat=other)) for other in others]
    choices.append(Choice(NEW, Text("choice.new_boat")))
    text = Text(key, boat=name, others=others)
    return Question("boat-is", text, choices, name, blocking, bulk=bulk)


def new_entry(course: CourseResults, entrant: Entrant) -> Entry:
    """Return a new entry on the course.

    Its id follows from the entrant, so members keep their boats if an upload is undone and then
    made again.
    """
    entry_id = free_id("/".join((course.id, *entrant, "0")), course.boat_of)
    return Entry(entry_id, course.id, entrant)


def merge_of(boat: Boat, into: Boat) -> BoatMerge:
    """Return the decision that the two are one boat, which is called as `into` is."""
    return BoatMerge(boat.entry_ids, into.entry_ids, boat.course.rates)


class EntryList:
    """The entries of one file's competitors on one course."""

    def __init__(
        self,
        before: ClubResults,
        club: ClubResults,
        course: CourseResults,
        source: Source,
        answers: Answers,
    ) -> None:
        """Start an empty list of who is in one file's races on `course`.

        `before` is the club's results as stored, and `club` also has this upload's earlier files.
        """
        self.course = course
        self.entry_of: dict[Entrant, Entry] = {}
        self.read_as: dict[str, str] = {}  # an entry's id, by the other name that was taken for it
        self.questions: list[BoatQuestion] = []
        self._before = before
        self._source = source
        self._answers = answers.boats
        course_now = club.families.course_ids.now
        stored = (statement.record for statement in reversed(course.family.entries))
        self._known = {
            identity(e.entrant): e for e in stored if course_now(e.course_id) == course.id
        }

    def enter(self, all_series: Sequence[DatedSeries]) -> None:
        """Fill `entry_of` with a stored or new entry for each competitor in these series' races.

        An entry is a name, helm and sail number as a file wrote them, with an id.
        """
        races = [race for series in all_series for race in series.races]
        recent = self._recent_boats(races[0].season) if self._source.typed else None
        for entrant in dict.fromkeys(row.entrant for race in races for row in race.as_read.results):
            self.entry_of[entrant] = self._entry_for(entrant, recent)

    def results_of(self, race: SourceRace) -> tuple[Result, ...]:
        """Return the race's results by entry.

        If two rows are one entry, its finish counts rather than its DNC. Two finishes are refused.
        """
        lines: dict[str, Result] = {}
        for row in race.results:
            entry = self.entry_of[row.entrant]
            earlier = lines.get(entry.id)
            if earlier and not row.finished:
                continue
            if earlier and earlier.finished:
                boat = self.course.boat_names.get(entry.id, entry.entrant.shown)
                raise UserError("boat.finished_twice", boat=boat, race=race.title or "?")
            lines[entry.id] = Result(entry.id, row.code, row.place, row.seconds, row.boat_class)
        return tuple(lines[entry_id] for entry_id in sorted(lines))

    def is_new(self, entry_id: str) -> bool:
        """Return whether the course does not have this entry yet."""
        return entry_id not in self.course.boat_of

    def _recent_boats(self, season: int) -> BoatIndex:
        """Return the boats that raced in this season or the last, which a paste may shorten."""
        races = (race for race in self.course.races if 0 <= season - race.season <= 1)
        return BoatIndex({self.course.boats[name] for race in races for name in race.results})

    def _entry_for(self, entrant: Entrant, recent: BoatIndex | None) -> Entry:
        """Return the stored or new entry for a row's name, helm and sail number.

        `recent` is given only for results that an admin typed, where `Vig` may mean Viggo. It holds
        the boats that raced this season or last.
        """
        if self._source.exported:
            return self._exported_entry(entrant)
        if entrant.is_bare and (boat := self._boat_meant(entrant.name, recent)):
            if name_key(boat.name) != name_key(entrant.name):
                self.read_as[entrant.name] = boat.lead.id
            return boat.lead
        return self._entry(entrant)

    def _entry(self, entrant: Entrant) -> Entry:
        """Return the entry with just these details, which is new unless the course has it."""
        if identity(entrant) not in self._known:
            entry = new_entry(self.course, entrant)
            if self._before.erased_entries:
                entry = erased_entry(self._before, self.course, entry)
            if not entry.erased:  # where an erased helm's name is replaced, it may be known
                entry = self._known.get(identity(entry.entrant), entry)
            self._known[identity(entrant)] = entry
        return self._known[identity(entrant)]

    def _boat_meant(self, name: str, recent: BoatIndex | None) -> Boat | None:
        """Return the known boat that a row with only a name means, or None to store it as written.

        In typed results, `Vig` may be short for Viggo, one of the `recent` boats. If several boats
        fit, a question is added for the admin. The name is not stored for the boat, as it may mean
        another next time.
        """
        fitting = self.course.index.known_as(name)
        if recent and not self.course.index.called(name):
            fitting = recent.match(name) or fitting
        elif len(fitting) == 1 and not recent:
            return None
        if name_key(name) in self._answers and fitting:
            answer = self._answers[name_key(name)]
            return self.course.index.one(answer) if answer else None
        if len(fitting) > 1:
            question = boat_question("ask.which_boat", name, [boat.name for boat in fitting], True)
            self.questions.append(BoatQuestion(question, self._entry(Entrant(name)).id))
        return fitting[0] if len(fitting) == 1 else None

    def _exported_entry(self, entrant: Entrant) -> Entry:
        """Return the stored or new entry for a row of a file that fleetodds itself exported.

        In such a row, `entrant.team` holds the name that the bot showed the boat by.
        """
        boat = self.course.boat_now_called(entrant.team)
        if boat:
            for entry in boat.entries:
                if identity(entry.entrant)[:3] == identity(entrant)[:3]:  # name, helm and sail
                    return entry
            if not any(entrant[:3]):
                return boat.lead
        elif second_line := self._second_line(entrant):
            return second_line
        if entrant._replace(team="") in (Entrant(entrant.team), Entrant()):
            return self._entry(Entrant(entrant.team))
        return self._entry(entrant)

    def _second_line(self, entrant: Entrant) -> Entry | None:
        """Return the stored entry that an export's row such as `Auk (7)` is, if it is Auk's.

        A table that ranks one boat twice has such a name for her second line.
        """
        name, bracket, _ = entrant.team.partition(" (")
        namesakes = (b for b in self.course.boats.values() if b.name.partition(" (")[0] == name)
        entries = (entry for boat in namesakes for entry in boat.entries) if bracket else ()
        return next((e for e in entries if identity(e.entrant)[:3] == identity(entrant)[:3]), None)
