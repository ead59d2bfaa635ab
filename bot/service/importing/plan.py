"""Everything that saving a draft would do, with an outcome for each race."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bot.readers.source import Skipped
from bot.readers.unknown_columns import Column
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
    """What saving a draft would do. Each race is either in `races`, changed or not, or `held`."""

    records: list[Record] = field(default_factory=list)  # none if nothing would change
    races: list[RaceChange] = field(default_factory=list)
    held: list[Held] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)  # all that were matched, held or not
    removed: list[BoatInRace] = field(default_factory=list)  # results that saving takes away
    unlisted: list[BoatInRace] = field(default_factory=list)  # not in the file, but they stay
    races_unlisted: list[RaceSheet] = field(default_factory=list)  # likewise
    edits_kept: list[RaceSheet] = field(default_factory=list)  # though the file disagrees
    republished: list[RaceSheet] = field(default_factory=list)  # changed, yet unlike their edit
    new_series: list[Series] = field(default_factory=list)
    new_boats: list[str] = field(default_factory=list)
    new_siblings: list[list[str]] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)  # a boat's name, by the name in the file
    relisted: list[Boat] = field(default_factory=list)  # now with another helm or sail number too
    unknown_codes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    columns: list[Column] = field(default_factory=list)  # of a table that the questions are about

    @property
    def blocked(self) -> bool:
        """Return whether a question must be answered before the plan can be saved."""
        return any(question.blocking for question in self.questions)

    def answerable_at_once(self, bulk: Bulk) -> list[Question]:
        """Return the questions that one button answers together, such as all likely duplicates."""
        return [question for question in self.questions if question.bulk == bulk]
