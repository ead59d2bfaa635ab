"""Head-to-head questions, from the words typed to the matchups meant."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from bot.languages import versus_words
from bot.names import short_id, tidy
from bot.service.context import Context
from bot.service.forecasts.finder import MAX_ANSWERS, MAX_PAIRS, Asker, BoatFinder, meetings, splits
from bot.service.forecasts.forecast import Chance, Forecast, Matchup, forecast_after
from bot.service.forecasts.when import When
from bot.service.results.boats import Boat
from bot.service.results.club import CourseResults
from bot.text import UserError
from bot.workers.progress import step


class BoatOdds(NamedTuple):
    """One boat against each of the others."""

    forecast: Forecast
    boat: str
    matchups: Sequence[Matchup]  # closest first


@dataclass(frozen=True)
class Odds:
    """Either the pairs that were asked for, or boats with all their matchups."""

    pairs: Sequence[Matchup] = ()
    boats: Sequence[BoatOdds] = ()

    @property
    def matchups(self) -> list[Matchup]:
        """Return every matchup in the answer, whether of pairs or of single boats."""
        return [*self.pairs, *(matchup for boat in self.boats for matchup in boat.matchups)]


def odds(context: Context, boat: str, opponent: str | None, when: When, asker: Asker) -> Odds:
    """Return the odds of `boat` against `opponent` or, with no opponent, against each other boat.

    Both are as a member typed them, so `boat` may hold the whole question: "Auk vs Tern".
    """
    finder = BoatFinder(context, when, asker)
    if opponent and opponent.strip():
        first, _, rest = tidy(opponent).partition(" ")
        if rest and first.casefold() in versus_words() and not finder.match(opponent):
            opponent = rest
        return Odds(pairs=_pairs(finder, [(boat, opponent)]))
    halves = list(splits(boat))
    if finder.match(boat) or not halves or context.results.every_boat.known_as(boat):
        return Odds(boats=[_all_matchups(finder, found) for found in finder.few(boat)])
    whole = [split for split in halves if all(map(finder.match, split))]
    # Blame the half that fits no boat, in the split whose other half is longest.
    closest = max(halves, key=lambda split: sum(len(half) for half in split if finder.match(half)))
    if not whole and not any(map(finder.match, closest)):
        finder.require(boat)
    return Odds(pairs=_pairs(finder, whole or [closest]))


def _all_matchups(finder: BoatFinder, boat: Boat) -> BoatOdds:
    """Return the boat's matchup with every other boat on her course."""
    forecast = finder.forecast_of(boat)
    return BoatOdds(forecast, boat.name, forecast.matchups_of(boat.name))


def _pairs(finder: BoatFinder, halves: Sequence[tuple[str, str]]) -> list[Matchup]:
    """Return the matchups for these pairs of typed names, on each course that both boats sail.

    Refuse if the names mean one boat, boats on different courses, or too many pairs.
    """
    sides = [(finder.require(left), finder.require(right)) for left, right in halves]
    pairs: dict[frozenset[Boat], tuple[Boat, Boat]] = {}
    for left, right in sides:
        for pair in islice(meetings(left, right), MAX_PAIRS):
            pairs.setdefault(frozenset(pair), pair)
    named = list(dict.fromkeys(boat for left, right in sides for boat in (*left, *right)))
    if not pairs and len({boat.name for boat in named}) == 1:
        raise UserError("odds.same_boat", boat=named[0].name)
    if not pairs:
        raise UserError("odds.different_courses", boats=[boat.with_course for boat in named])
    # Two boats on sibling courses are one pair, with an answer for each scoring.
    if len({(a.lead.id, b.lead.id) for a, b in pairs.values()}) > MAX_ANSWERS:
        names = list(dict.fromkeys(boat.name for pair in pairs.values() for boat in pair))
        if len(names) == 2:
            raise UserError("course.which", courses=[a.course.name for a, _ in pairs.values()])
        raise UserError("odds.which", boats=names)
    in_course_order = sorted(pairs.values(), key=lambda pair: pair[0].course.name)
    return [finder.forecast_of(a).matchup(a.name, b.name) for a, b in in_course_order]


class TrendPoint(NamedTuple):
    """A pair's chance after one race of the season."""

    race: int  # races sailed this season
    date: dt.date | None
    chance: Chance


def reference(matchup: Matchup) -> str:
    """Return a text that names a matchup and fits in a button's id, for `trend` to find again."""
    forecast = matchup.forecast
    boats = (short_id(name) for name in (matchup.boat, matchup.opponent))
    return ":".join([forecast.results.id, *boats, str(forecast.season), str(len(forecast.races))])


def _boat_of_button(course: CourseResults, boat_id: str) -> str:
    """Return the present name of the boat that a button's id names. Refuse if she is gone."""
    names = (name for boat in course.boats.values() for name in (boat.name, *boat.boat_names))
    boat = next((course.boat_now_called(n) for n in names if short_id(n) == boat_id), None)
    if not boat:
        raise UserError("button.gone")
    return boat.name


def trend(context: Context, matchup_reference: str) -> tuple[Matchup, list[TrendPoint]]:
    """Return the matchup that a `reference` names, and its chance after each race of the season.

    Races after which the pair did not yet have odds are left out.
    """
    course_id, *boat_ids, year, count = matchup_reference.split(":")
    course = context.results.course_of_button(course_id)
    boat, opponent = (_boat_of_button(course, boat_id) for boat_id in boat_ids)
    races = course.races
    season = int(year)
    before = sum(race.season < season for race in races)
    sailed = min(int(count), sum(race.season == season for race in races))
    forecast = forecast_after(course, before + sailed, season, context.settings.forecaster)
    points = course.worked_out(_trend_points, forecast, boat, opponent)
    if not points or boat == opponent:
        raise UserError("button.gone")
    return forecast.matchup(boat, opponent), points


def _trend_points(
    course: CourseResults, forecast: Forecast, boat: str, opponent: str
) -> list[TrendPoint]:
    """Return the chance that `boat` beats `opponent`, as it was after each race this season."""
    points = []
    with step("progress.fitting", course=course.name):
        for sailed, chance in forecast.chances_so_far(boat, opponent):
            last = next((race for race in reversed(forecast.races[:sailed]) if race.order), None)
            points.append(TrendPoint(sailed, last.date if last else None, chance))
    return points
