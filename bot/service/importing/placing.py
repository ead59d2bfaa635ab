"""Giving a file's races their course, date and season."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.importers.source import Skipped
from bot.names import MAX_NAME_LENGTH, name_key
from bot.service.importing.dating import date_races, given_date
from bot.service.importing.draft import Choice, Draft, OpenQuestionError, Question, plain_choices
from bot.service.importing.flat import Source, SourceRace
from bot.service.importing.race_identity import agreement
from bot.service.importing.scorings import repeated_scorings
from bot.service.logbook import Logbook
from bot.text import Text, UserError
from model.results import Race
from storage.ledger import Edit, FactKind, in_stored_order


@dataclass
class Batch:
    """One file's races for one course and season; with `boat_class`, that class's rows only."""

    races: list[Race]
    boat_class: str
    typed: bool

    @property
    def course(self) -> str:
        return self.races[0].course

    @property
    def season(self) -> int:
        return self.races[0].season


class Placer:
    def __init__(self, book: Logbook, draft: Draft, today: dt.date, edit: Edit) -> None:
        self._book, self._draft, self._today, self._edit = book, draft, today, edit
        self._courses = book.course_spellings()
        self.skipped: list[Skipped] = []

    def batches(self, source: Source) -> list[Batch]:
        self.skipped += source.skipped
        races = self._counted_once(source) if source.series else source.races
        by_fleet = defaultdict(list)
        for race in races:
            by_fleet[name_key(race.fleet)].append(race)
        courses = {
            key: self._course(found[0], source, alone=len(by_fleet) == 1)
            for key, found in by_fleet.items()
        }
        given = given_date(self._draft, self._today)
        placed = defaultdict(list)
        for race, (date, season) in zip(
            races, date_races(source, races, self._draft, self._today), strict=True
        ):
            key = name_key(race.fleet)
            if given and not date and len(by_fleet[key]) == 1:
                date, season = given, given.year
            sources = {name_key(race.boat_class): race.source_id} if race.source_id else {}
            label = race.label[:MAX_NAME_LENGTH].strip()
            placed[key, season].append(
                Race(courses[key], season, date, label, in_stored_order(race.results), sources)
            )
        batches = []
        for (key, _), found in placed.items():
            first = by_fleet[key][0]
            batch = Batch(found, first.boat_class, source.typed)
            self._check_not_stored_elsewhere(batch)
            self._remember(first, batch.course)
            batches.append(batch)
        return batches

    def _counted_once(self, source: Source) -> list[SourceRace]:
        ledger = self._book.ledger
        in_use = {*self._courses, *ledger.known("fleet"), *ledger.known("class")}
        dropped = repeated_scorings(source.races, self._draft, in_use)
        self.skipped += [Skipped("scorings", fleet) for fleet in sorted(dropped)]
        return [race for race in source.races if race.fleet not in dropped]

    def _course(self, race: SourceRace, source: Source, alone: bool) -> str:
        draft, key, ledger = self._draft, name_key(race.fleet), self._book.ledger
        given = draft.answer("course")
        if race.boat_class:
            name = draft.answer("class", race.fleet) or given or ledger.known("class").get(key)
        elif alone or not race.fleet:
            name = given or self._courses.get(key) or ledger.known("fleet").get(key)
        else:
            name = self._courses.get(key) or ledger.known("fleet").get(key)
            self.skipped += (
                [Skipped("course", given)] if given and all(r.fleet for r in source.races) else []
            )
        name = name or race.fleet
        if not name:
            choices = plain_choices(list(self._book.stored))
            raise OpenQuestionError(
                Question("course", "", Text("ask.course"), choices, free_text=True)
            )
        if source.typed and self._book.course_names.match(name):
            name = self._book.course(name)
        name = draft.answer("fleet-is", name) or name
        if len(name) > MAX_NAME_LENGTH:
            raise UserError("import.long_course", limit=MAX_NAME_LENGTH)
        return self._courses.setdefault(name_key(name), name)

    def _remember(self, race: SourceRace, course: str) -> None:
        kind: FactKind = "class" if race.boat_class else "fleet"
        key = name_key(race.fleet)
        news = self._book.ledger.known(kind).get(key) != course
        if key and news and (race.boat_class or key != name_key(course)):
            self._edit.remember(kind, key, course)

    def _check_not_stored_elsewhere(self, batch: Batch) -> None:
        """The same races under another course name would count twice."""
        stored = self._book.stored
        settled = any(
            name_key(written).endswith(f"={name_key(batch.course)}")
            for written in self._draft.answers.get("fleet-is", [])
        )
        if settled or any(race.season == batch.season for race in stored.get(batch.course, [])):
            return
        for course, races in stored.items():
            if _mostly_among(batch, [race for race in races if race.season == batch.season]):
                choices = [
                    Choice(course, Text("choice.same_course", course=course)),
                    Choice(batch.course, Text("choice.own_course")),
                ]
                text = Text("ask.fleet", fleet=batch.course, course=course)
                raise OpenQuestionError(Question("fleet-is", batch.course, text, choices))


def _mostly_among(batch: Batch, stored: Sequence[Race]) -> bool:
    by_day = defaultdict(list)
    for race in stored:
        # A class that the admin gives another course is moved there, not copied.
        if name_key(batch.boat_class) not in race.sources or not batch.boat_class:
            by_day[race.date].append(race)
    comparable = [race for race in batch.races if len(race.places) > 1 and by_day[race.date]]
    found = sum(any(_holds(other, race) for other in by_day[race.date]) for race in comparable)
    return found * 2 > len(comparable)


def _holds(stored: Race, race: Race) -> bool:
    boats = {name_key(result.boat): result.boat for result in stored.results}
    shared = tuple(
        r._replace(boat=boats[name_key(r.boat)]) for r in race.results if name_key(r.boat) in boats
    )
    enough = len(shared) * 2 > min(len(race.results), len(stored.results))
    return enough and agreement(replace(race, results=shared), stored, partial=True) > 0.5
