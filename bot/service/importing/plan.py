"""Everything that saving a draft would do, with an outcome for each race."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.readers.source import Skipped
from bot.service.importing.holding import Held
from bot.service.importing.questions import Bulk, Question
from bot.service.results.boats import Boat
from bot.service.results.changes import RaceChange
from bot.service.results.sheet import RaceSheet
from model.records import Series
from storage.ledger import Record
from storage.records import Listing


class BoatInRace(NamedTuple):
    """A boat, by name, and a race that it has a result in."""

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
