"""Which points stand for no finish, where a scorer writes only 0 or the points and no code."""

from collections import Counter
from collections.abc import Sequence

from bot.readers.source import SourceRace, SourceSeries
from model.finishing import PENALTY_CODES

_MAY_HOLD_A_PLACE = PENALTY_CODES | {"RDG"}


def points_for_absence(
    series: SourceSeries, races: Sequence[SourceRace], high_wins: bool
) -> list[set[float]]:
    """For each of these races, the points that stand for no finish."""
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
    # An extract from a larger fleet has gaps anywhere, and a scorer who writes DNC always does.
    gaps = sum(set(found) != explained for found, explained in zip(beyond, suspects, strict=True))
    trusted = not for_dnc and gaps * 4 <= len(races)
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
        boats_on = _boats_on(race)
        if boats_on[0] > 1 or 1 in boats_on:  # else 0 is the bonus-point system's first place
            absent.add(0)
        absences.append(absent | _averages(race))
    return absences


def _averages(race: SourceRace) -> set[float]:
    """The points such as 4.3 which, among places, can only be an average for duty or redress."""
    boats_on = _boats_on(race)
    odd = {points for points in boats_on if points > 1 and points * 2 % 1}
    among_places = 1 in boats_on and 2 in boats_on and len(odd) * 4 <= boats_on.total()
    return odd if among_places else set()


def _boats_on(race: SourceRace) -> Counter[float]:
    return Counter(r.points for r in race.results if r.points is not None and not r.code)


def _beyond_the_places(race: SourceRace) -> Counter[float]:
    """The boats on each number of points, from where the points stop counting 1, 2, 3."""
    boats_on = _boats_on(race)
    for points in {0, *_averages(race)}:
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
    """Whether the points are one more than the entries (A5.2), starters (A5.3) or finishers."""
    boats_on = _boats_on(race)
    ahead = sum(count for other, count in boats_on.items() if 0 < other < points)
    retired = sum(result.code not in ("", "DNC") for result in race.results)
    starters = ahead + boats_on[points] + retired
    return ahead > 0 and points - 1 in (max(entries, len(race.results)), starters, ahead)


def _is_a_weighted_tie(points: float, race: SourceRace) -> bool:
    boats_on = _boats_on(race)
    weight = min(filter(None, boats_on))
    average_place = boats_on.total() - (boats_on[points] - 1) / 2
    return points == weight * average_place
