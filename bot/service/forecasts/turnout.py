"""Who is likely to come to a course's next race."""

from collections.abc import Sequence

from bot.service.results.sheet import RaceSheet
from model.turnout import turnout

REGULAR_DAYS = 3  # with fewer race days than this, a weekday says too little by itself


def chances_of_finishing(
    boats: Sequence[str], races: Sequence[RaceSheet], weekday: int | None
) -> dict[str, float]:
    """Return each boat's chance of finishing the next race, from its turnout in `races`.

    Some crews sail on weeknights and others at weekends, so a regular `weekday` goes by its own
    races alone. The boats that have never finished on it share one boat's chance between them.
    Otherwise nine Tuesday boats, each unlikely to come, would together be Saturday's favourite.
    """
    alike = [race for race in races if race.order and race.date and race.date.weekday() == weekday]
    if len({race.date for race in alike}) < REGULAR_DAYS:
        return _turnout_in(boats, races)
    chances = _turnout_in(boats, alike)
    strangers = set(boats).difference(*(race.places for race in alike))
    return chances | {boat: chances[boat] / len(strangers) for boat in strangers}


def _turnout_in(boats: Sequence[str], races: Sequence[RaceSheet]) -> dict[str, float]:
    """Return each boat's share of these races finished, with the latest weighing most."""
    numbers = {boat: number for number, boat in enumerate(boats)}
    another_boat = len(boats)
    finishers = [[numbers.get(boat, another_boat) for boat in race.places] for race in races]
    return dict(zip(boats, turnout(range(len(boats)), finishers).chance.tolist(), strict=True))
