"""The change that is being planned. It is the only thing that the stages share and add to."""

from collections.abc import Iterable

from bot.service.results.club import ClubResults
from model.records import Stamp
from storage.ledger import Record


class Proposal:
    """The club as it was before an import, and the records that the import would add so far."""

    def __init__(self, before: ClubResults, stamp: Stamp) -> None:
        """Start with nothing to save, on top of the club's stored results, `before`.

        `stamp` says who makes the change and when.
        """
        self.before = before
        self.records: list[Record] = []
        self._stamp = stamp
        self._results = before
        self._records_in_results = 0

    def state(self, *records: Record) -> None:
        """Add these records, such as races or admins' decisions, to what the upload will save."""
        self.records += records

    def results(self) -> ClubResults:
        """Return the club as it would be with the records so far. It is slow after new ones."""
        if self._records_in_results < len(self.records):
            self._results = self.results_with([])
            self._records_in_results = len(self.records)
        return self._results

    def results_with(self, extra: Iterable[Record]) -> ClubResults:
        """Return the club as it would be with these records too, without adding them."""
        records = [*self.records[self._records_in_results :], *extra]
        return ClubResults(self._results.ledger.stating(records, self._stamp), 0, self._results)
