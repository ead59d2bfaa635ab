"""Who is likely to come to a course's next race."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

from bot.service.results.sheet import RaceSheet
from model.turnout import turnout

REGULAR_DAYS = 3  # a weekday with this many race days in the season is one of the course's own


def chances_of_finishing(
    boats: Sequence[str], races: Sequence[RaceSheet], weekday: int | None
) -> dict[str, float]:
    """By each boat's turnout in `races`.

    Some crews sail on weeknights and others at weekends, so where the next race's `weekday` is
    given, the races on that weekday count for half and all the races for the other half.
    """
    numbers = {boat: number for number, boat in enumerate(boats)}
    everyone = range(len(boats))

    def finishers(race: RaceSheet) -> list[int]:
        return [numbers.get(boat, len(boats)) for boat in race.places]  # others share a number

    chances = turnout(everyone, [finishers(race) for race in races]).chance
    if weekday is not None:
        alike = [finishers(race) for race in races if race.date and race.date.weekday() == weekday]
        chances = (chances + turnout(everyone, alike).chance) / 2
    return dict(zip(boats, chances.tolist(), strict=True))


def next_weekday(races: Sequence[RaceSheet], earliest: dt.date) -> int | None:
    """The first of a course's weekdays to come, from `earliest` on. None unless it has several."""
    days = {race.date for race in races if race.date and race.order}
    counts = Counter(day.weekday() for day in days)
    regular = [weekday for weekday, count in counts.items() if count >= REGULAR_DAYS]
    if len(regular) < 2:
        return None
    earliest = max(earliest, max(days) + dt.timedelta(days=1))
    return min(regular, key=lambda weekday: (weekday - earliest.weekday()) % 7)
