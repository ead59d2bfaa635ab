"""World Rugby's points exchange."""

from collections.abc import Iterator, Mapping, Sequence

from model.matches import Match

EQUAL_START = 50.0


def gap(match: Match, home: float, away: float) -> float:
    """The home side's lead in rating points, home advantage included."""
    return home - away + (0 if match.neutral else 3)


def points_won(match: Match, home: float, away: float) -> float:
    """What the home side gains and the away side loses."""
    result = (match.margin > 0) - (match.margin < 0)
    points = result - max(-10.0, min(10.0, gap(match, home, away))) / 10
    return points * (1.5 if abs(match.margin) >= 16 else 1) * (2 if match.world_cup else 1)


def play(matches: Sequence[Match], ratings: dict[str, float]) -> Iterator[float]:
    """Update `ratings` match by match, yielding the gap before each."""
    for match in matches:
        home = ratings.setdefault(match.home, EQUAL_START)
        away = ratings.setdefault(match.away, EQUAL_START)
        yield gap(match, home, away)
        points = points_won(match, home, away)
        ratings[match.home] = home + points
        ratings[match.away] = away - points


def final_ratings(matches: Sequence[Match], start: Mapping[str, float]) -> dict[str, float]:
    ratings = dict(start)
    for _ in play(matches, ratings):
        pass
    return ratings
