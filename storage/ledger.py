"""A club's ledger: for each record, what the latest standing change states."""

import secrets
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Generic, TypeVar, cast

from model.records import Stamp
from storage.decisions import Decision
from storage.records import CourseOpening, Listing, SourceRecord

Record = SourceRecord | Decision
R_co = TypeVar("R_co", covariant=True)
R = TypeVar("R")

UNSAVED = 2**63  # the id of a change that is being planned


@dataclass(frozen=True, slots=True)
class Statement(Generic[R_co]):
    """A record as one change states it. A club's statements are numbered in the order made."""

    record: R_co
    number: int
    first: int  # the number of the first standing statement of this record
    first_change_id: int
    change_id: int
    made: Stamp


def key_of(record: Record) -> str:
    """A source's record is known by its id, while each decision is a record of its own."""
    own = record.id if isinstance(record, SourceRecord) else secrets.token_hex(6)
    return f"{type(record).__name__}/{own}"


@dataclass(frozen=True)
class Ledger:
    """Both mappings are by key, and `standing` is in the order first stated."""

    standing: Mapping[str, Statement[Record]] = field(default_factory=dict)
    undone: Mapping[str, Statement[Record]] = field(default_factory=dict)  # and not stated since
    last_number: int = 0
    by_digest: Mapping[str, Record] = field(default_factory=dict)  # so none is loaded twice

    def of_kind(self, kind: type[R]) -> Iterator[R]:
        records = (statement.record for statement in self.standing.values())
        return (record for record in records if isinstance(record, kind))

    def opening(self, course_id: str) -> CourseOpening:
        return cast(CourseOpening, self.standing[f"CourseOpening/{course_id}"].record)

    def has_entry(self, entry_id: str) -> bool:
        return f"Entry/{entry_id}" in self.standing

    def listing(self, listing_id: str) -> Listing | None:
        statement = self.standing.get(f"Listing/{listing_id}")
        return cast(Listing, statement.record) if statement else None

    def undone_listing(self, listing_id: str) -> Listing | None:
        statement = self.undone.get(f"Listing/{listing_id}")
        return cast(Listing, statement.record) if statement else None

    def stating(self, records: Iterable[Record], made: Stamp) -> "Ledger":
        """The ledger as it would be after a change that states these."""
        standing = dict(self.standing)
        number = self.last_number
        for record in records:
            number += 1
            key = key_of(record)
            earlier = standing.get(key)
            first = (earlier.first, earlier.first_change_id) if earlier else (number, UNSAVED)
            standing[key] = Statement(record, number, *first, UNSAVED, made)
        return Ledger(standing, self.undone, number, self.by_digest)
