"""Stage 4: the records that say which stored race and series, if any, each incoming one is.

`course_intake` asks `matching`, and acts on its answer. A race gets a listing, whose id decides
which earlier listing it replaces (`listing_ids`), and a series gets an edition (`editions`). A
paste about a stored race becomes an edit instead (`pasting`).
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from bot.readers.source import Source
from bot.service.importing.boats import IdentifiedBoats
from bot.service.importing.boats.renamed import named_placeholders
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.stating.course_intake import CourseIntake
from bot.service.importing.stating.editions import as_incoming
from bot.service.results.club import ClubResults
from model.records import Entry
from storage.decisions import RaceEdit
from storage.ledger import Record
from storage.records import Edition, Listing


class StatedRaces(NamedTuple):
    """The records for one course's part of a file, with the races taken and any doubts."""

    records: list[Record]
    findings: Findings


def state_races(
    club: ClubResults, boats: IdentifiedBoats, source: Source, draft: Draft, earlier: Findings
) -> StatedRaces:
    """Match one course's races in a file with the stored ones, and return the records to save.

    The answer also says which races were found to be stored already, and which are in doubt. `club`
    includes the upload's earlier files, and `earlier` is all that has been found so far.
    """
    intake = CourseIntake(club, boats.course, boats.trial.roster.boat_of, draft, earlier.is_held)
    records: list[Record] = []
    findings = Findings()
    for series in boats.series:
        incoming = as_incoming(series, boats.entry_of, source, is_fetched=bool(draft.site))
        new_records, found = intake.take(incoming, series.dated)
        records += new_records
        findings += found
    if source.exported:
        records = _in_order_of_rows(records, club, findings, earlier)
    records += _entries_used(records, boats.entry_of.values())
    records += named_placeholders(boats.trial, earlier + findings)
    return StatedRaces(records, findings)


def _in_order_of_rows(
    records: Sequence[Record], club: ClubResults, findings: Findings, earlier: Findings
) -> list[Record]:
    """Return an export's records to save, with the races first, in the order of the file's rows.

    The records come series by series, but undated races are shown in the order in which they are
    saved.
    """

    def first_row(listing: Listing) -> int:
        """Return the row at which the race begins in the export, or 0 if an earlier file had it."""
        race_id = club.families.race_ids.now(listing.race_id)
        return 0 if race_id in earlier.as_read else findings.as_read[race_id][0].row or 0

    listings = sorted((record for record in records if isinstance(record, Listing)), key=first_row)
    return [*listings, *(record for record in records if not isinstance(record, Listing))]


def _entries_used(records: Iterable[Record], entries: Iterable[Entry]) -> list[Entry]:
    """Return those of the `entries` (names, helms and sail numbers) that the records to save use.

    So a boat is not stored if she is only in a race that is left unsaved.
    """
    used: set[str] = set()
    for record in records:
        if isinstance(record, Listing):
            used.update(line.entry_id for line in record.results)
        elif isinstance(record, Edition):
            used.update(record.table)
        elif isinstance(record, RaceEdit):
            used.update(correction.entry_id for correction in record.corrections)
    return list(dict.fromkeys(entry for entry in entries if entry.id in used))
