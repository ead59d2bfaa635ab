"""Results that a scorer has taken back, by giving a boat DNC in a new edition of a series.

DNC usually says little: a trophy's page gives it to every boat that was not entered for the
trophy. But DNC in place of a result that the same series had published says that the boat never
sailed. That holds in every series that has the race, even if their pages are not corrected.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from model.correcting import corrected_lines
from model.records import Correction, Result
from storage.records import Listing


def with_results_withdrawn(
    listing: Listing, stored: Iterable[Listing], boat_of: Mapping[str, str]
) -> Listing:
    """Return a series' new results for a race, with `withdrawn` set to the boats that lost theirs.

    Last week's page had Frida third, and this week's gives her DNC. That must be noted now, since
    the new results replace last week's, which are among `stored`.
    """
    had_a_result: set[str] = set()
    for earlier in stored:
        if listing.publication_id and earlier.publication_id == listing.publication_id:
            had_a_result |= _with_a_result(earlier, boat_of)
            had_a_result.update(boat_of[entry_id] for entry_id in earlier.withdrawn)
    lost_it = had_a_result - _with_a_result(listing, boat_of)
    withdrawn = (line.entry_id for line in listing.results if boat_of[line.entry_id] in lost_it)
    return replace(listing, withdrawn=tuple(withdrawn))


def withdrawn_boats(listings: Sequence[Listing], boat_of: Mapping[str, str]) -> set[str]:
    """Return the boats whose result in a race is taken back. `listings` are oldest first.

    The same series can give the result again, and so can an admin's table that is in no series.
    """
    withdrawn_by: dict[str, str] = {}  # the publication, by boat
    for listing in listings:
        if withdrawn_by:
            for boat in _with_a_result(listing, boat_of) & withdrawn_by.keys():
                if listing.publication_id in ("", withdrawn_by[boat]):
                    del withdrawn_by[boat]
        for entry_id in listing.withdrawn:
            withdrawn_by[boat_of[entry_id]] = listing.publication_id
    return set(withdrawn_by)


def with_dnc(lines: Mapping[str, Result], boats: Collection[str]) -> dict[str, Result]:
    """Return a race's lines, by boat, with DNC for these boats and the others moved up."""
    corrections = {
        boat: Correction(line.entry_id, "DNC")
        for boat, line in lines.items()
        if boat in boats and line.code != "DNC"
    }
    if not corrections:
        return dict(lines)
    corrected = corrected_lines(lines, corrections)
    return corrected | {boat: corrected[boat]._replace(seconds=None) for boat in corrections}


def _with_a_result(listing: Listing, boat_of: Mapping[str, str]) -> set[str]:
    """Return the boats that a listing gives anything but DNC."""
    return {boat_of[line.entry_id] for line in listing.results if line.code != "DNC"}
