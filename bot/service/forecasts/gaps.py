"""How far behind the winner a boat was."""

from bot.service.results.sheet import RaceSheet


def behind_winner(race: RaceSheet, boat: str) -> float | None:
    """Return how many corrected seconds the boat finished behind the winner.

    Return None if she did not finish, either has no time, or her time was better than the winner's.
    """
    if boat not in race.places:
        return None
    own = race.results[boat].seconds
    best = race.results[race.order[0][0]].seconds
    if own is None or best is None or own < best:
        return None
    return round(own - best, 3)
