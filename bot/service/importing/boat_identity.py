"""Which known boat, if any, a name in an upload is. Anything short of certain is a question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bot.names import NameIndex, likely_misspelling, name_key
from bot.service.importing.draft import NEW, Choice, Draft, Question
from bot.service.importing.placing import Batch
from bot.service.importing.race_identity import both_timed, rows_of_class
from bot.service.logbook import Logbook
from bot.text import Text, UserError
from model.results import Race


def _question(
    key: str, name: str, others: Sequence[str], blocking: bool, proposal: str = ""
) -> Question:
    choices = [Choice(other, Text("choice.same_boat", boat=other)) for other in others]
    choices.append(Choice(NEW, Text("choice.new_boat")))
    return Question(
        "boat-is", name, Text(key, boat=name, others=others), choices, blocking, proposal=proposal
    )


class BoatMatcher:
    def __init__(self, book: Logbook, draft: Draft, batches: Sequence[Batch]) -> None:
        self._book, self._draft = book, draft
        self._first_spelling: dict[str, str] = {}
        for name in (
            result.boat for batch in batches for race in batch.races for result in race.results
        ):
            self._first_spelling.setdefault(name_key(name), name)
        self._evidence: dict[tuple[str, int, str], Counter[str | None]] = defaultdict(Counter)
        self._questions: dict[str, Question] = {}
        self._close: dict[str, list[str]] = {}
        self.merges: dict[str, str] = {}  # answers that hold for good
        self.short_forms: dict[str, str] = {}  # typed names, read for this once

    def names(self, batch: Batch) -> dict[str, str]:
        """The boat for each name in the batch."""
        recent = [
            race
            for race in self._book.courses.get(batch.course, [])
            if 0 <= batch.season - race.season <= 1
        ]
        fleet = (
            self._book.names(frozenset(r.boat for race in recent for r in race.results))
            if batch.typed
            else None
        )
        written = dict.fromkeys(result.boat for race in batch.races for result in race.results)
        return {name: self._boat(self._spelling(name), fleet) for name in written}

    def _spelling(self, name: str) -> str:
        return self._book.known_as(name) or self._first_spelling[name_key(name)]

    def _boat(self, name: str, fleet: NameIndex | None) -> str:
        answer = self._draft.answer("boat-is", name)
        fitting = fleet.match(name) if fleet and not self._book.known_as(name) else []
        if answer and answer != NEW and name_key(answer) != name_key(name):
            if not self._book.known_as(answer) and name_key(answer) not in self._first_spelling:
                raise UserError("boat.unknown", value=answer[:100])
            (self.short_forms if fitting else self.merges)[name] = self._spelling(answer)
            return self._spelling(answer)
        if len(fitting) == 1 and not answer:
            return self.short_forms.setdefault(name, fitting[0])
        if fitting and not answer:
            self._questions[name] = _question("ask.which_boat", name, fitting, blocking=True)
        elif fleet and not self._book.known_as(name):
            self._close[name] = fleet.suggest(name)
        return name

    def compare(self, batch: Batch, race: Race, stored: Race) -> None:
        """Note finishers whose result is stored under a name that the upload lacks."""
        timed = both_timed(race, stored)
        listed, before = {r.boat for r in race.results}, stored.places
        missing = defaultdict(list)
        for row in rows_of_class(stored, name_key(batch.boat_class)):
            if row.boat in before and row.boat not in listed:
                missing[row.seconds if timed else before[row.boat]].append(row.boat)
        places = race.places
        unmoved = all(places[boat] == before[boat] for boat in places.keys() & before.keys())
        if not timed and not (unmoved and len(places) == len(before)):
            missing.clear()  # a place alone says little once the rest of the race has changed
        for row in race.results:
            if row.boat in places and row.boat not in before:
                # None counts the races in which the two names could have been told apart.
                found = missing[row.seconds if timed else places[row.boat]]
                self._evidence[race.course, race.season, row.boat].update([None, *found])

    def questions(self, races: Sequence[Race], new_boats: Iterable[str]) -> list[Question]:
        """`races` are all the club's, as they would stand after saving."""
        sailed: dict[str, set[int]] = defaultdict(set)
        finished: dict[tuple[str, int], set[str]] = defaultdict(set)
        courses: dict[str, set[str]] = defaultdict(set)
        for number, race in enumerate(races):
            finished[race.course, race.season].update(race.places)
            for row in race.results:
                sailed[row.boat].add(number)
                courses[race.course].add(row.boat)
        for (course, season, name), seen in self._evidence.items():
            others = [
                other
                for other, count in seen.most_common()
                if other and count * 2 > seen[None] and not self._rivals(name, other)
            ]
            if others and name not in self._questions:
                twice = any(other in finished[course, season] for other in others)
                self._questions[name] = _question(
                    "ask.same_results", name, others, twice, others[0] if len(others) == 1 else ""
                )
        new = set(new_boats)
        for boats in courses.values():
            index = NameIndex(boats)
            for name in sorted((new & boats) - self._questions.keys()):
                close = [
                    *self._close.get(name, []),
                    *likely_misspelling(name, boats),
                    *index.containing(name),
                ]
                # Two rows of one race are two boats; of two new names, the rarer is the slip.
                others = [
                    other
                    for other in dict.fromkeys(close)
                    if not sailed[name] & sailed[other]
                    and (
                        other not in new or (len(sailed[other]), other) > (len(sailed[name]), name)
                    )
                ]
                if others:
                    self._questions[name] = _question(
                        "ask.misspelling", name, others[:5], blocking=False
                    )
        return [
            question
            for name, question in self._questions.items()
            if not self._draft.answer("boat-is", name)
        ]

    def _rivals(self, name: str, other: str) -> bool:
        """Whether both have finished one race, which makes them two boats."""
        known = name_key(name) in self._book.boats
        return known and any(
            {name, other} <= race.places.keys() for race in self._book.ledger.races.values()
        )
