"""Finding the boats that did not finish, where the scorer writes their points and no code.

In a fleet of 12, such a scorer writes 13 (or 0) where another would write DNC. Read as a place,
that would be a finish.
"""

from collections import Counter
from collections.abc import Sequence

from bot.readers.source import SourceRace, SourceSeries
from model.finishing import PENALTY_CODES

# A boat with one of these codes may have taken a place, which leaves a gap in the others' points.
_MAY_HOLD_A_PLACE = PENALTY_CODES | {"RDG"}


def points_for_absence(
    series: SourceSeries, races: Sequence[SourceRace], high_wins: bool
) -> list[set[float]]:
    """Return, for each of `races`, the point scores that mean a boat did not finish that race.

    In a fleet of 12 whose race reads 1, 2, 3, 13, 13, that is {13}. `high_wins` says that the
    series gives the most points to the winner, and then only 0 means no finish.
    """
    if high_wins:
        return [{0} for _ in races]
    for_dnc = {r.points for race in series.races for r in race.results if r.code == "DNC"}
    beyond = [_beyond_the_places(race) for race in races]
    suspects = [
        {
            points
            for points in sorted(found)[-2:]
            if _fits_appendix_a(points, race, len(series.table))
        }
        for race, found in zip(races, beyond, strict=True)
    ]
    # Trust those suspects only if they explain the gaps in three races of four: one club's boats
    # taken from a larger fleet have gaps anywhere. A scorer who writes DNC never leaves it out.
    gaps = sum(set(found) != explained for found, explained in zip(beyond, suspects, strict=True))
    trusted = not for_dnc and gaps * 4 <= len(races)
    # A last score that several boats share, and that is worse than last place, is always absence.
    shared_by_absentees = {
        last
        for race, found in zip(races, beyond, strict=True)
        if found[last := max(found, default=0)] > 1
        and last > max(len(series.table), len(race.results))
        and (last in for_dnc or not for_dnc)
        and not _is_a_weighted_tie(last, race)
    }
    absences = []
    for race, found, explained in zip(races, beyond, suspects, strict=True):
        absent = explained if trusted and explained == set(found) else set()
        absent |= shared_by_absentees & {max(found, default=0)}
        boats_on = _boats_by_points(race)
        if boats_on[0] > 1 or 1 in boats_on:  # else 0 is the bonus-point system's first place
            absent.add(0)
        absences.append(absent | _average_points(race))
    return absences


def _average_points(race: SourceRace) -> set[float]:
    """Return the scores such as 4.3 that, among places, must be average points for duty or redress.

    Ties give only whole and half points. If over a quarter of the boats have other fractions, the
    club has a points system of its own, and none is returned.
    """
    boats_on = _boats_by_points(race)
    odd = {points for points in boats_on if points > 1 and points * 2 % 1}
    among_places = 1 in boats_on and 2 in boats_on and len(odd) * 4 <= boats_on.total()
    return odd if among_places else set()


def _boats_by_points(race: SourceRace) -> Counter[float]:
    """Return how many boats have each point score in the race, leaving out those with a code."""
    return Counter(r.points for r in race.results if r.points is not None and not r.code)


def _beyond_the_places(race: SourceRace) -> Counter[float]:
    """Return the scores that are too high to be places, with the number of boats on each.

    In a race that reads 1, 2, 3, 13, 13, the places stop after 3, so this is {13: 2}.
    """
    boats_on = _boats_by_points(race)
    for points in {0, *_average_points(race)}:
        del boats_on[points]
    ahead = sum(result.code in _MAY_HOLD_A_PLACE for result in race.results)
    for points in sorted(boats_on):
        sharing = boats_on[points]
        # Three or more "tied for last" on whole points have the score of finishers plus one.
        crowd_at_the_back = sharing > 2 and len(boats_on) == 1 and points == ahead + 1 > 1
        if points > ahead + (sharing + 1) / 2 or crowd_at_the_back:
            break
        ahead += boats_on.pop(points)
    return boats_on


def _fits_appendix_a(points: float, race: SourceRace, entries: int) -> bool:
    """Return whether `points` is what the racing rules would give a boat that did not finish.

    That is one more than the series' entries (rule A5.2), than the race's starters (A5.3) or, at
    some clubs, than its finishers.
    """
    boats_on = _boats_by_points(race)
    ahead = sum(count for other, count in boats_on.items() if 0 < other < points)
    retired = sum(result.code not in ("", "DNC") for result in race.results)
    starters = ahead + boats_on[points] + retired
    return ahead > 0 and points - 1 in (max(entries, len(race.results)), starters, ahead)


def _is_a_weighted_tie(points: float, race: SourceRace) -> bool:
    """Return whether the boats on `points` tied for last in a race that counts double or the like.

    Four boats on 2, 4, 7, 7 all finished: 7 is twice the average of third and fourth.
    """
    boats_on = _boats_by_points(race)
    weight = min(filter(None, boats_on))
    average_place = boats_on.total() - (boats_on[points] - 1) / 2
    return points == weight * average_place
