"""An upload that disagrees with an admin's edit asks first, once for each version of the race."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.names import short_id
from bot.race_labels import label_key
from bot.service.importing.draft import Draft
from bot.service.importing.findings import Findings
from bot.service.importing.proposal import Proposal
from bot.service.results.club import CourseResults
from bot.service.results.combining import racing_in
from bot.service.results.races import RaceSources
from storage.decisions import EditsDropped, EditsKept
from storage.records import Listing


class Edited(NamedTuple):
    """The ids of the races where an upload disagrees with an edit."""

    in_dispute: list[str]
    kept: list[str]
    republished: list[str]  # those of either kind whose published results have changed


def settle_edits(proposal: Proposal, findings: Findings, draft: Draft) -> Edited:
    """Return the races in which the upload disagrees with an admin's edit, such as a DSQ.

    They are sorted into those whose edits are kept and those to ask about. An answer that the admin
    has given is added to `proposal`. When the bot fetches by itself, the edits always stay.
    """
    edited = Edited([], [], [])
    results = proposal.results()
    keep = draft.answers.keep_edits
    for race_id, listings in findings.listings.items():
        if race_id not in results.races:
            continue
        course = results.course_of_race(race_id)
        sources = course.sources[race_id]
        if listings[0].author == "paste" or not _disagrees(course, sources, listings):
            continue
        version = _version(sources)
        before = proposal.before.sources_of(race_id) if race_id in proposal.before.races else None
        is_as_before = before is not None and version == _version(before)
        if not is_as_before:
            edited.republished.append(race_id)
        # Another series' page with the same results, such as a trophy's, is no reason to ask.
        known = {"", *(old.publication_id for old in before.listings)} if before else {""}
        only_repeats = is_as_before and listings[0].publication_id not in known
        # The HPH page may come after an admin has disqualified a boat on the IRC page.
        is_new_scoring = not before and all(edit.race_id != race_id for edit in sources.edits)
        is_no_news = version in sources.kept_against or only_repeats or is_new_scoring
        if keep is False:
            proposal.state(EditsDropped(race_id))
        elif is_no_news or draft.is_unattended:
            edited.kept.append(race_id)
        elif keep:
            proposal.state(EditsKept(race_id, version))
            edited.kept.append(race_id)
        else:
            edited.in_dispute.append(race_id)
    return edited


def _disagrees(course: CourseResults, sources: RaceSources, listings: Sequence[Listing]) -> bool:
    """Return whether an admin's edits give the race other results, points, date or label.

    A boat that only an admin has added, or a date where none is published, is no dispute.
    """
    if not sources.edits:
        return False
    boat_of = course.roster.boat_of
    published = sources.as_published
    race = sources.race
    listed = {boat_of[line.entry_id] for line in published.results}
    edited = [line for line in race.results if boat_of[line.entry_id] in listed]
    points = {boat_of[edit.entry_id]: edit.points for edit in race.corrections}
    other_points = any(
        score.points is not None
        and points.get(boat_of.get(line.entry_id, "")) not in (None, score.points)
        for listing in listings
        for line, score in zip(listing.results, listing.scores, strict=False)
    )
    other_day = any(listing.date not in (None, race.date) for listing in listings)
    other_label = any(e.label for e in sources.edits) and any(
        listing.label and label_key(listing.label) != label_key(race.label) for listing in listings
    )
    other_racing = racing_in(edited, boat_of) != racing_in(published.results, boat_of)
    return other_racing or other_points or other_day or other_label


def _version(sources: RaceSources) -> str:
    """Return a digest of the race's published date and results, which changes when they do."""
    race = sources.as_published
    entry_ids = {line.entry_id: line.entry_id for line in race.results}
    return short_id(repr((race.date, racing_in(race.results, entry_ids))))
