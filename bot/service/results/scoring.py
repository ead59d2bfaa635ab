"""A race as one series scores it: that series' own lines and points, with admins' corrections."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bot.service.results.combining import Lines, Roster, by_boat, combine
from bot.service.results.corrections import corrected, summed_up
from bot.service.results.races import RaceSources
from bot.service.results.withdrawals import with_dnc, withdrawn_boats
from model.finishing import finishing_order
from model.records import Correction, Result, Score, SeriesRace
from model.rescoring import moved_points
from storage.records import Edition, Listing


class Scored(NamedTuple):
    """A publication's lines in one race, and their scores by entry."""

    results: tuple[Result, ...]
    scores: dict[str, Score]

    def points_by_boat(self, roster: Roster) -> set[tuple[str, float | None]]:
        return {(roster.boat_of[entry], score.points) for entry, score in self.scores.items()}


def as_published(listings: Sequence[Listing], roster: Roster) -> Scored:
    """From one publication's listings of a race, oldest first. Usually there is just one."""
    if len(listings) == 1:
        return Scored(listings[0].results, _scores(listings[0]))
    results = combine(listings, roster)
    latest = {
        roster.boat_of[entry]: score
        for listing in listings
        for entry, score in _scores(listing).items()
        if score.points is not None
    }
    scores = {line.entry_id: latest.get(roster.boat_of[line.entry_id], Score()) for line in results}
    return Scored(results, scores)


def _scores(listing: Listing) -> dict[str, Score]:
    entry_ids = [line.entry_id for line in listing.results]
    return dict(zip(entry_ids, listing.scores or [Score()] * len(entry_ids), strict=True))


def series_race(
    series_id: str, edition: Edition, sources: RaceSources, roster: Roster
) -> SeriesRace:
    """`edition` is the publication's latest."""
    listings = sources.listings
    own = [each for each in listings if each.publication_id == edition.publication_id]
    scored = [each for each in own if each.scores] or own
    # A later table with no points can only be meant as a correction.
    later = [
        each
        for each in listings[listings.index(scored[-1]) + 1 :]
        if not each.scores and each.publication_id in ("", edition.publication_id)
    ]
    published = as_published(scored, roster)
    if withdrawn := withdrawn_boats(listings, roster.boat_of):
        lines = with_dnc(by_boat(published.results, roster.boat_of), withdrawn)
        published = _rescored(published, lines, edition, roster.boat_of)
    if later or any(edit.corrections for edit in sources.edits_to_apply):
        before = combine([each for each in listings if each not in later], roster)
        published = _corrected(published, by_boat(before, roster.boat_of), sources, edition, roster)
    return SeriesRace(
        series_id, sources.race.id, own[-1].label, published.scores, published.results
    )


def _corrected(
    published: Scored, before: Lines, sources: RaceSources, edition: Edition, roster: Roster
) -> Scored:
    """`before` is the whole race as it was when these points were published."""
    boat_of = roster.boat_of
    was = by_boat(published.results, boat_of)
    now = _as_they_now_are(was, before, sources, edition, boat_of)
    corrections = (correction for edit in sources.edits_to_apply for correction in edit.corrections)
    return _rescored(published, now, edition, boat_of, summed_up(corrections, boat_of))


def _rescored(
    published: Scored,
    now: Lines,
    edition: Edition,
    boat_of: Mapping[str, str],
    corrections: Iterable[Correction] = (),
) -> Scored:
    """Return a series' lines as they are `now`, with its published points moved to match.

    Any points in the `corrections` are an admin's, and overrule those.
    """
    was = by_boat(published.results, boat_of)
    points = {boat: published.scores[line.entry_id].points for boat, line in was.items()}
    worth = moved_points(points, was, now, edition.high_points)
    for correction in corrections:
        if correction.points is not None:
            worth[boat_of[correction.entry_id]] = correction.points
    second_entries = [
        line
        for line in published.results
        if was[boat_of[line.entry_id]] is not line and boat_of[line.entry_id] in now
    ]
    scores = {line.entry_id: published.scores[line.entry_id] for line in second_entries}
    for boat, line in now.items():
        unmoved = boat in was and worth[boat] == points[boat]
        scores[line.entry_id] = published.scores[line.entry_id] if unmoved else Score(worth[boat])
    return Scored((*now.values(), *second_entries), scores)


def _as_they_now_are(
    was: Lines, before: Lines, sources: RaceSources, edition: Edition, boat_of: Mapping[str, str]
) -> dict[str, Result]:
    """The series' boats under its own entries, with any that an admin has added to the race."""
    after = by_boat(sources.race.results, boat_of)
    published = {boat_of[line.entry_id] for line in sources.as_published.results}
    added = {b for b in after.keys() - published if edition.boat_class in ("", after[b].boat_class)}
    finishers = {boat for boat, line in was.items() if line.finished}
    if finishing_order(was) != finishing_order({b: before[b] for b in finishers & before.keys()}):
        # The series has an order of its own, as under other handicaps.
        results = tuple(was.values())
        for edit in sources.edits_to_apply:
            ours = [c for c in edit.corrections if boat_of.get(c.entry_id) in {*was, *added}]
            results = corrected(results, ours, boat_of)
        return by_boat(results, boat_of)
    now = {boat: after[boat] for boat in after if boat in added}
    for boat, line in was.items():
        old = before.get(boat)
        new = after.get(boat)
        if new and (line.finished or not old or old.code != new.code):
            now[boat] = new._replace(entry_id=line.entry_id)
        elif new or not old:
            now[boat] = line
    return now
