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
        """Return a pair of boat and points for each line, for comparing two scorings of a race."""
        return {(roster.boat_of[entry], score.points) for entry, score in self.scores.items()}


def as_published(listings: Sequence[Listing], roster: Roster) -> Scored:
    """Return the results and points that one series' files give a race, before any correction.

    `listings` are that series' versions of the race, oldest first. Usually there is just one. If
    there are several, as from two tables with the same title, each boat gets the latest points that
    any gives her.
    """
    if len(listings) == 1:
        return Scored(listings[0].results, _scores(listings[0]))
    results = combine(listings, roster)
    last = listings[-1]
    boats = {roster.boat_of[line.entry_id] for line in last.results}
    # A mended table has every boat again, and a merged one twice. Combining would lose a line.
    if last.scores and len(results) == len(boats) < len(last.results):
        return Scored(last.results, _scores(last))
    latest = {
        roster.boat_of[entry]: score
        for listing in listings
        for entry, score in _scores(listing).items()
        if score.points is not None
    }
    scores = {line.entry_id: latest.get(roster.boat_of[line.entry_id], Score()) for line in results}
    return Scored(results, scores)


def _scores(listing: Listing) -> dict[str, Score]:
    """Return a listing's score for each entry id. They are blank if it gives no points."""
    entry_ids = [line.entry_id for line in listing.results]
    return dict(zip(entry_ids, listing.scores or [Score()] * len(entry_ids), strict=True))


def series_race(
    series_id: str, edition: Edition, sources: RaceSources, roster: Roster
) -> SeriesRace:
    """Return a race's results and points in one series: as published, with later corrections.

    After an admin's DSQ, for example, the boats behind move up. `edition` is the series' latest
    upload, which gives its id, its class and whether high points win.
    """
    boat_of = roster.boat_of
    listings = sources.listings
    own = [listing for listing in listings if listing.publication_id == edition.publication_id]
    with_points = [listing for listing in own if listing.scores] or own
    # An admin who uploads the race again as a table with no points can only mean to correct it.
    later_tables = [
        listing
        for listing in listings[listings.index(with_points[-1]) + 1 :]
        if not listing.scores and listing.publication_id in ("", edition.publication_id)
    ]
    scored = as_published(with_points, roster)
    if withdrawn := withdrawn_boats(listings, boat_of):
        lines = with_dnc(by_boat(scored.results, boat_of), withdrawn)
        scored = _rescored(scored, lines, edition, boat_of)
    corrections = [c for edit in sources.edits_to_apply for c in edit.corrections]
    if later_tables or corrections:
        uncorrected = [listing for listing in listings if listing not in later_tables]
        race_then = by_boat(combine(uncorrected, roster), boat_of)
        lines = _corrected(by_boat(scored.results, boat_of), race_then, sources, edition, boat_of)
        scored = _rescored(scored, lines, edition, boat_of, summed_up(corrections, boat_of))
    return SeriesRace(series_id, sources.race.id, own[-1].label, scored.scores, scored.results)


def _rescored(
    published: Scored,
    now: Lines,
    edition: Edition,
    boat_of: Mapping[str, str],
    corrections: Iterable[Correction] = (),
) -> Scored:
    """Return a race's corrected results, `now`, with the series' published points moved to match.

    If the winner is disqualified, the second boat gets the winner's points, and so on. Any points
    in the `corrections` are an admin's, and overrule those.
    """
    was = by_boat(published.results, boat_of)
    points = {boat: published.scores[line.entry_id].points for boat, line in was.items()}
    worth = moved_points(points, was, now, edition.high_points)
    for correction in corrections:
        if correction.points is not None:
            worth[boat_of[correction.entry_id]] = correction.points
    # A page may list a boat twice, as under two sail numbers. Her second line keeps its points.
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


def _corrected(
    series_lines: Lines,
    race_then: Lines,
    sources: RaceSources,
    edition: Edition,
    boat_of: Mapping[str, str],
) -> dict[str, Result]:
    """Return one series' results in a race, by boat, with the corrections made to the race since.

    `series_lines` are those results as the series published them, and `race_then` is the whole race
    before the corrections. A boat that an admin has added to the race joins the series, unless that
    scores another class.
    """
    race_now = by_boat(sources.race.results, boat_of)
    published = {boat_of[line.entry_id] for line in sources.as_published.results}
    added = {
        boat
        for boat in race_now.keys() - published
        if edition.boat_class in ("", race_now[boat].boat_class)
    }
    finishers = {boat for boat, line in series_lines.items() if line.finished}
    in_race = {boat: race_then[boat] for boat in finishers & race_then.keys()}
    if finishing_order(series_lines) != finishing_order(in_race):
        # The series has an order of its own, as a trophy may under other handicaps. It cannot take
        # the race's new order, so the edits are applied to its own.
        boats = {*series_lines, *added}
        results = tuple(series_lines.values())
        for edit in sources.edits_to_apply:
            ours = [c for c in edit.corrections if boat_of.get(c.entry_id) in boats]
            results = corrected(results, ours, boat_of)
        return by_boat(results, boat_of)
    lines = {boat: race_now[boat] for boat in race_now if boat in added}
    for boat, line in series_lines.items():
        old = race_then.get(boat)
        new = race_now.get(boat)
        if new and (line.finished or not old or old.code != new.code):
            lines[boat] = new._replace(entry_id=line.entry_id)
        elif new or not old:  # such as the DNC of a finisher who is not entered in this series
            lines[boat] = line
    return lines
