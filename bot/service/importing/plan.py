"""Everything that saving a draft would do. Planning changes nothing."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.importers.cells import KNOWN_CODES
from bot.importers.source import Skipped
from bot.names import name_key
from bot.service.admin.boats import renamed, renaming
from bot.service.importing.boat_identity import BoatMatcher
from bot.service.importing.dating import given_date
from bot.service.importing.draft import Draft, OpenQuestionError, Question
from bot.service.importing.merging import Workbench, check_comparable
from bot.service.importing.placing import Batch, Placer
from bot.service.importing.race_identity import RaceMatcher
from bot.service.logbook import Logbook
from bot.text import UserError
from model.results import Race
from storage.ledger import Edit

MAX_BOATS = 500


class RaceChange(NamedTuple):
    before: Race | None
    after: Race

    @property
    def is_same(self) -> bool:
        """Whether a sailor would see no difference. Classes and source ids may still be new."""
        return self.before is not None and _visible(self.before) == _visible(self.after)


def _visible(race: Race) -> object:
    return (
        race.date,
        race.label,
        race.order,
        [(row.boat, row.code, row.seconds) for row in race.results],
    )


@dataclass
class Plan:
    edit: Edit = field(default_factory=Edit)
    races: list[RaceChange] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    new_boats: list[str] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)
    unknown_codes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def blocked(self) -> bool:
        return any(question.blocking for question in self.questions)

    @property
    def proposals(self) -> list[Question]:
        return [question for question in self.questions if question.proposal]


def plan_import(book: Logbook, draft: Draft, today: dt.date) -> Plan:
    plan = Plan()
    placer = Placer(book, draft, today, plan.edit)
    try:
        batches = [batch for source in draft.sources for batch in placer.batches(source)]
    except OpenQuestionError as error:
        return Plan(questions=[error.question])
    if not batches:
        raise UserError("import.no_races")
    _check_fleet_sizes(race for batch in batches for race in batch.races)
    plan.skipped = list(dict.fromkeys(placer.skipped))
    codes = {row.code for batch in batches for race in batch.races for row in race.results}
    plan.unknown_codes = sorted(codes - KNOWN_CODES - {""})

    boats = BoatMatcher(book, draft, batches)
    for batch in batches:
        names = boats.names(batch)
        batch.races = [renamed(race, names) for race in batch.races]
    merging = renaming(book, boats.merges) if boats.merges else Edit()
    bench = Workbench(merging.races.get(race.id) or race for race in book.ledger.races.values())
    for batch in batches:
        plan.questions += _lay(batch, bench, boats, draft, today)

    after = {race.id: race for race in bench.races()}
    _check_fleet_sizes(after.values())
    _list_changes(plan, book, after, [*bench.touched, *merging.races])
    plan.read_as = boats.merges | boats.short_forms
    plan.questions += boats.questions(list(after.values()), plan.new_boats)
    plan.questions.sort(key=lambda question: not question.blocking)
    if not plan.blocked:
        for change in plan.races:
            check_comparable(change.after)
    for kind in merging.facts.keys() | draft.taught.keys():
        for key, value in (merging.facts.get(kind, {}) | draft.taught.get(kind, {})).items():
            if book.ledger.known(kind).get(key) != value:
                plan.edit.remember(kind, key, value)
    return plan


def _lay(
    batch: Batch, bench: Workbench, boats: BoatMatcher, draft: Draft, today: dt.date
) -> list[Question]:
    matcher = RaceMatcher(batch.races, bench.stored_for(batch), batch.boat_class)
    matcher.run(draft)
    for at, stored in matcher.matches.items():
        boats.compare(batch, batch.races[at], stored)
    bench.lay(batch, matcher.matches, given_date(draft, today))
    return matcher.questions


def _list_changes(
    plan: Plan, book: Logbook, after: dict[str, Race], touched: Sequence[str]
) -> None:
    for race_id in dict.fromkeys(touched):
        before, race = book.ledger.races.get(race_id), after.get(race_id)
        if race != before:
            plan.edit.races[race_id] = race
        if shown := race or (before and replace(before, results=())):
            plan.races.append(RaceChange(before, shown))
    boats = {row.boat for change in plan.races for row in change.after.results}
    plan.new_boats = sorted(boat for boat in boats if name_key(boat) not in book.boats)


def _check_fleet_sizes(races: Iterable[Race]) -> None:
    fleets: dict[tuple[str, int], set[str]] = defaultdict(set)
    for race in races:
        fleet = fleets[race.course, race.season]
        fleet.update(name_key(row.boat) for row in race.results)
        if len(fleet) > MAX_BOATS:
            raise UserError(
                "import.too_many_boats", course=race.course, season=race.season, limit=MAX_BOATS
            )
