"""A change that is being planned: what it states so far, and what has turned up on the way."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.readers.source import Skipped, SourceRace
from bot.service.importing.draft import Draft
from bot.service.importing.questions import OpenQuestionError, Question
from bot.service.results.club import ClubResults
from bot.text import Text, UserError
from model.records import Entry, Stamp
from storage.decisions import RaceEdit
from storage.ledger import Record
from storage.records import Edition, Listing

HoldReason = Literal[
    "incomplete",  # the site is still entering it
    "question",
    "future",
    "error",
    "undone",
    "differs",  # from what an admin saved
    "already_overruled",  # likewise, but the admin knew of it
    "boat_gone",
]


class Held(NamedTuple):
    """A fetched race that is not saved, while the others are."""

    race: SourceRace
    reason: HoldReason
    cause: Text | None = None


class Doubt(NamedTuple):
    """A race in the file that may be a stored one."""

    listing: Listing
    stored_id: str
    has_same_results: bool


@dataclass
class Findings:
    """For the preview and its questions. Races are given by id, and boats by an entry's id."""

    listings: dict[str, list[Listing]] = field(default_factory=lambda: defaultdict(list))  # by race
    written: dict[str, list[SourceRace]] = field(default_factory=lambda: defaultdict(list))
    questions: list[tuple[Question, str]] = field(default_factory=list)  # each with its boat
    skipped: list[Skipped] = field(default_factory=list)
    read_as: dict[str, str] = field(default_factory=dict)  # by the name as written
    doubts: list[Doubt] = field(default_factory=list)
    undone: set[str] = field(default_factory=set)  # races that only undone changes list
    pages: set[str] = field(default_factory=set)  # the publications of titled pages
    # How often a boat was new to a stored race, and how often it then had another's result.
    newly_listed: Counter[str] = field(default_factory=Counter)
    same_results: Counter[tuple[str, str]] = field(default_factory=Counter)


class Pending:
    """The records that saving a draft would state."""

    def __init__(
        self, before: ClubResults, draft: Draft, stamp: Stamp, held: Iterable[Held]
    ) -> None:
        self.before = before
        self.draft = draft
        self.answers = draft.answers
        self.stamp = stamp
        self.records: list[Record] = []
        self.findings = Findings()
        self.held = {id(each.race): each for each in held}
        self._results = before
        self._worked_out = 0  # how many of the records

    def state(self, *records: Record) -> None:
        self.records += records

    @property
    def results(self) -> ClubResults:
        """As they would be with all that is stated so far."""
        if self._worked_out < len(self.records):
            self._results = self.trying([])
            self._worked_out = len(self.records)
        return self._results

    def trying(self, records: Iterable[Record]) -> ClubResults:
        """The results as they would be with these records as well."""
        stated = [*self.records[self._worked_out :], *records]
        return ClubResults(self._results.ledger.stating(stated, self.stamp), 0, self._results)

    def sort_since(self, begun: int, key: Callable[[Listing], int]) -> None:
        """Reorder the listings from that record on, and put the other records after them."""
        records = self.records[begun:]
        listings = sorted((each for each in records if isinstance(each, Listing)), key=key)
        self.records[begun:] = [*listings, *(r for r in records if not isinstance(r, Listing))]

    def state_entries_since(self, begun: int, entries: Iterable[Entry]) -> None:
        """State those of the entries that the records from that one on refer to."""
        used: set[str] = set()
        for record in self.records[begun:]:
            if isinstance(record, Listing):
                used.update(line.entry_id for line in record.results)
            elif isinstance(record, Edition):
                used.update(record.table)
            elif isinstance(record, RaceEdit):
                used.update(each.entry_id for each in record.corrections)
        self.state(*dict.fromkeys(entry for entry in entries if entry.id in used))

    def is_held(self, race: SourceRace) -> bool:
        return id(race) in self.held

    def hold(
        self, races: Iterable[SourceRace], reason: HoldReason, cause: Text | None = None
    ) -> None:
        for race in races:
            self.held.setdefault(id(race), Held(race, reason, cause))

    @contextmanager
    def holding(self, *races: SourceRace) -> Iterator[None]:
        """A fetch leaves these races out if they bring an error, or a question for nobody."""
        try:
            yield
        except OpenQuestionError as error:
            if not self.draft.is_unattended:
                raise
            self.hold(races, "question", error.question.text)
        except UserError as error:
            if not self.draft.site:
                raise
            if error.text.key == "import.future":
                self.hold(races, "future", Text("follow.after_today", date=self.answers.today))
            self.hold(races, "error", error.text)
