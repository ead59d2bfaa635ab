"""The odds for a course's races to come, which the front, course and boat pages all show."""

from typing import NamedTuple

from bot.present.fleet import next_race_heading
from bot.present.voice import Voice
from bot.service.forecasts.forecast import NextRaceOdds
from bot.service.site.seasons import CourseSeason


class NextRaceView(NamedTuple):
    """One race to come, in words and figures."""

    heading: str
    series: str
    odds: NextRaceOdds
    anchor: str  # of its table on the course's page


def next_race_views(say: Voice, season: CourseSeason) -> list[NextRaceView]:
    """Return the soonest first. There are none while it is too early, or with no race to come."""
    return [
        NextRaceView(next_race_heading(say, fleet), fleet.upcoming.series_name, odds, anchor)
        for fleet, anchor in zip(season.fleets, ("next", "later"), strict=False)
        if fleet.upcoming and (odds := fleet.next_race)
    ]
