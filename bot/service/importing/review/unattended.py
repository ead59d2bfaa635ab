"""Holding back a fetched race where it would overrule a person: an upload, a paste or an undo.

An edit needs nothing from here, as it is applied to whatever the site says.
"""

from bot.service.importing.pending import HoldReason, Pending
from bot.service.results.club import ClubResults
from bot.service.results.combining import by_boat, combine, same_racing
from bot.service.results.races import RaceSources
from storage.records import Listing


def objection(pending: Pending, race_id: str, loses_a_boat: bool) -> HoldReason | None:
    """Why the race's new listings are for an admin to decide on, if they are."""
    before = pending.before
    after = pending.results
    if race_id not in before.races:
        return "undone" if _was_undone(pending, race_id) else None
    old = before.sources_of(race_id)
    new = after.sources_of(race_id)
    then, now = (each.course_of_race(race_id).roster for each in (before, after))
    boat_of = {**then.boat_of, **now.boat_of}
    same_day = old.as_published.date in (None, new.as_published.date)
    if same_day and same_racing(old.as_published.results, new.as_published.results, boat_of):
        return None
    ours = pending.findings.listings[race_id]
    if any(
        _repeats(listing, before.ledger.undone_listing(listing.id), boat_of) for listing in ours
    ):
        return "undone"
    is_addition = same_day and _only_adds(old, new, boat_of)
    if not is_addition and not _is_as_fetched(before, old):
        known = (_repeats(each, before.ledger.listing(each.id), boat_of) for each in ours)
        return "already_overruled" if all(known) else "differs"
    return "boat_gone" if loses_a_boat else None


def _is_as_fetched(results: ClubResults, sources: RaceSources) -> bool:
    """Whether whatever people have saved since the last fetch leaves the race as it was."""
    race = sources.as_published
    fetched = list(sources.listings)
    while fetched and fetched[-1].author != "site":
        fetched.pop()
    if not fetched or fetched[-1].date not in (None, race.date):
        return False
    roster = results.by_id[race.course_id].roster
    return same_racing(combine(fetched, roster), race.results, roster.boat_of)


def _was_undone(pending: Pending, race_id: str) -> bool:
    """An upload that was undone before the link was followed says nothing of the site."""
    if race_id not in pending.findings.undone:
        return False
    since = pending.draft.followed_since
    race_ids = pending.before.families.race_ids
    return any(
        listing.author == "site" or (since and each.made.at >= since.replace(microsecond=0))
        for each in pending.before.ledger.undone.values()
        if isinstance(listing := each.record, Listing) and race_ids.now(listing.race_id) == race_id
    )


def _repeats(listing: Listing, earlier: Listing | None, boat_of: dict[str, str]) -> bool:
    if not earlier or earlier.date != listing.date:
        return False
    unknown = {line.entry_id: line.entry_id for line in (*earlier.results, *listing.results)}
    return same_racing(earlier.results, listing.results, unknown | boat_of)


def _only_adds(old: RaceSources, new: RaceSources, boat_of: dict[str, str]) -> bool:
    """Such as another class of the same start, or the rest of a race that was typed in."""
    had = by_boat((line for line in old.as_published.results if line.code != "DNC"), boat_of)
    kept = [
        line if had[boat].seconds else line._replace(seconds=None)
        for boat, line in by_boat(new.as_published.results, boat_of).items()
        if boat in had
    ]
    return same_racing(had.values(), kept, boat_of)
