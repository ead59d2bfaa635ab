"""The rules for a fetch with no admin at hand: what it holds back, and when it saves nothing.

It never answers a question itself, and never overrules what a person has uploaded, pasted or
undone. An edit needs no rule here, as it is applied to whatever the site says.
"""

import datetime as dt
from collections.abc import Iterator, Sequence

from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.holding import Held, HoldReason
from bot.service.importing.questions import Question
from bot.service.importing.review.effects import Effects
from bot.service.results.changes import is_unchanged
from bot.service.results.club import ClubResults
from bot.service.results.combining import by_boat, combine, same_racing
from bot.service.results.races import RaceSources
from storage.records import Listing


def races_to_hold(
    before: ClubResults,
    after: ClubResults,
    findings: Findings,
    effects: Effects,
    questions: Sequence[Question],
    draft: Draft,
) -> Iterator[Held]:
    """Yield the fetched races that would overrule a person, or that wait for an answer."""
    losing_a_boat = effects.races_losing_a_boat()
    for race_id in effects.races.keys() & findings.as_read.keys():
        reason: HoldReason | None = None
        if race_id in before.races:
            listings = findings.listings[race_id]
            reason = _objection(before, after, race_id, listings, race_id in losing_a_boat)
        elif race_id in findings.undone_race_ids:
            reason = "undone" if _was_undone(before, race_id, draft.followed_since) else None
        if reason:
            yield from (Held(race, reason) for race in findings.as_read[race_id])
    for question in questions:
        if question.blocking:
            for race_id in question.race_ids:
                races = findings.as_read.get(race_id, ())
                yield from (Held(race, "question", question.text) for race in races)


def changes_nothing(
    before: ClubResults, after: ClubResults, effects: Effects, any_held: bool
) -> bool:
    """Return whether the fetch is not worth saving as a change."""
    if any_held:
        # An admin has undone a fetch, so its races are held. If the page's course and title were
        # saved again at once, the admin's next undo would take back only those.
        return all(change.is_same for change in effects.races.values())
    # A fetch that repeats an upload is saved too, so that the site has the last word again.
    takes_over = any(
        _is_fetched(after, race_id) and not _is_fetched(before, race_id)
        for race_id in effects.races
    )
    return not takes_over and is_unchanged(before, after)


def _is_fetched(results: ClubResults, race_id: str) -> bool:
    """Return whether the club has this race, and a followed site had the last word on it."""
    return race_id in results.races and results.sources_of(race_id).as_published.is_fetched


def _objection(
    before: ClubResults,
    after: ClubResults,
    race_id: str,
    listings: Sequence[Listing],
    loses_a_boat: bool,
) -> HoldReason | None:
    """Return why a site's new results for a stored race must wait for an admin, or None to save.

    It is "undone" if an admin has undone these very results, and "boat_gone" if the race would lose
    a boat. If they would overrule what a person saved, it is "differs", or "already_overruled" if
    the site said the same before.
    """
    old = before.sources_of(race_id)
    new = after.sources_of(race_id)
    boat_of = {
        **before.course_of_race(race_id).roster.boat_of,
        **after.course_of_race(race_id).roster.boat_of,
    }
    same_day = old.as_published.date in (None, new.as_published.date)
    if same_day and same_racing(old.as_published.results, new.as_published.results, boat_of):
        return None
    ledger = before.ledger
    if any(_repeats(listing, ledger.undone_listing(listing.id), boat_of) for listing in listings):
        return "undone"
    is_addition = same_day and _only_adds(old, new, boat_of)
    if not is_addition and not _is_as_fetched(before, old):
        seen = all(_repeats(listing, ledger.listing(listing.id), boat_of) for listing in listings)
        return "already_overruled" if seen else "differs"
    return "boat_gone" if loses_a_boat else None


def _is_as_fetched(results: ClubResults, sources: RaceSources) -> bool:
    """Return whether the race was fetched, and nothing that people saved since has changed it."""
    race = sources.as_published
    fetched = list(sources.listings)
    while fetched and fetched[-1].author != "site":
        fetched.pop()
    if not fetched or fetched[-1].date not in (None, race.date):
        return False
    roster = results.by_id[race.course_id].roster
    return same_racing(combine(fetched, roster), race.results, roster.boat_of)


def _was_undone(before: ClubResults, race_id: str, followed_since: dt.datetime | None) -> bool:
    """Return whether an admin has undone a fetch of this race, or an upload of it while following.

    An upload that was undone before the link was followed says nothing about the site.
    """
    id_now = before.families.race_ids.now
    since = followed_since and followed_since.replace(microsecond=0)
    return any(
        listing.author == "site" or (since and statement.made.at >= since)
        for statement in before.ledger.undone.values()
        if isinstance(listing := statement.record, Listing) and id_now(listing.race_id) == race_id
    )


def _repeats(listing: Listing, earlier: Listing | None, boat_of: dict[str, str]) -> bool:
    """Return whether two versions of a race agree on date, order, codes and times, DNC aside."""
    if not earlier or earlier.date != listing.date:
        return False
    unknown = {line.entry_id: line.entry_id for line in (*earlier.results, *listing.results)}
    return same_racing(earlier.results, listing.results, unknown | boat_of)


def _only_adds(old: RaceSources, new: RaceSources, boat_of: dict[str, str]) -> bool:
    """Return whether the race only gains boats or times, and its stored boats keep their order.

    An example is another class of the same start, or the full results of a race that was pasted.
    """
    stored = by_boat((line for line in old.as_published.results if line.code != "DNC"), boat_of)
    kept = [
        line if stored[boat].seconds else line._replace(seconds=None)
        for boat, line in by_boat(new.as_published.results, boat_of).items()
        if boat in stored
    ]
    return same_racing(stored.values(), kept, boat_of)
