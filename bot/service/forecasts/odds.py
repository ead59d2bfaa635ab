"""Head-to-head questions, from the words typed to the matchups meant."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import NamedTuple

from bot.languages import me_words, versus_words
from bot.names import name_key, short_id, tidy
from bot.service.context import Context
from bot.service.forecasts.forecast import Chance, Forecast, Matchup
from bot.service.forecasts.when import When, forecasts, names_in
from bot.service.logbook import unknown_boat
from bot.text import UserError

MAX_ANSWERS = 3
MAX_WORDS = 24


class Asker(NamedTuple):
    """Who is asking, for the word "me"."""

    boat: str | None = None


class BoatOdds(NamedTuple):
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
        return [*self.pairs, *(matchup for each in self.boats for matchup in each.matchups)]


class BoatFinder:
    """Finds boats among those that are entered at one time."""

    def __init__(self, context: Context, when: When, asker: Asker) -> None:
        self._book = context.book
        self._asker = asker
        self.forecasts = forecasts(context, when)
        self.names = names_in(context, self.forecasts)

    def match(self, typed: str) -> list[str]:
        if name_key(typed) in me_words() and not self._book.known_as(typed):
            if not self._asker.boat:
                raise UserError("boat.no_me")
            typed = self._asker.boat
            return self._entered(self._book.known_as(typed))
        # A boat's whole name never stands for another boat, even in a season that it missed.
        known = self._book.known_as(typed)
        return self._entered(known) if known else self.names.match(typed)

    def _entered(self, boat: str | None) -> list[str]:
        return [boat] if boat and self.courses(boat) else []

    def courses(self, boat: str) -> list[str]:
        return [forecast.course for forecast in self.forecasts if boat in forecast.entered]

    def meet(self, boat: str, other: str) -> bool:
        return boat != other and any(
            {boat, other} <= forecast.entered for forecast in self.forecasts
        )

    def half_typed_pairs(self, typed: str) -> list[tuple[str, str]]:
        """Pairs for text that names one boat and has begun on another."""
        if self.names.beginning_with(typed):
            return []
        splits = _splits(typed)
        pairs = (
            pair
            for left, right in splits
            for pair in product(
                self.match(left), self.match(right) or self.names.beginning_with(right)
            )
        )
        return list(dict.fromkeys(islice((pair for pair in pairs if self.meet(*pair)), 25)))

    def require(self, typed: str) -> list[str]:
        if found := self.match(typed):
            return found
        if name_key(typed) in me_words():
            typed = self._asker.boat or typed
        elsewhere = set(self._book.every_name.match(typed))
        races = (race for races in self._book.courses.values() for race in races)
        sailed = (
            [race for race in races if any(result.boat in elsewhere for result in race.results)]
            if elsewhere
            else []
        )
        if sailed:
            last = max(sailed, key=lambda race: race.season)
            raise UserError(
                "boat.elsewhere", value=typed[:100], season=last.season, course=last.course
            )
        raise unknown_boat(self.names, typed)

    def entries(self, typed: str) -> list[tuple[Forecast, str]]:
        boats = self.require(typed)
        found = [
            (forecast, boat)
            for forecast in self.forecasts
            for boat in boats
            if boat in forecast.entered
        ]
        if len(found) > MAX_ANSWERS:
            raise UserError(
                "boat.which" if len(boats) > 1 else "course.which",
                value=typed[:100],
                boats=boats,
                courses=self.courses(boats[0]),
            )
        return found


def odds(context: Context, boat: str, opponent: str | None, when: When, asker: Asker) -> Odds:
    finder = BoatFinder(context, when, asker)
    if opponent and opponent.strip():
        first, _, rest = tidy(opponent).partition(" ")
        if rest and first.casefold() in versus_words() and not finder.match(opponent):
            opponent = rest
        return Odds(pairs=_pairs(finder, [(boat, opponent)]))
    splits = list(_splits(boat))
    if finder.match(boat) or not splits or context.book.known_as(boat):
        entries = finder.entries(boat)
        return Odds(
            boats=[
                BoatOdds(forecast, name, forecast.matchups_of(name)) for forecast, name in entries
            ]
        )
    whole = [split for split in splits if all(map(finder.match, split))]
    # Blame the half that fits no boat, in the split whose other half is longest.
    closest = max(splits, key=lambda split: sum(len(half) for half in split if finder.match(half)))
    if not whole and not any(map(finder.match, closest)):
        finder.require(boat)
    return Odds(pairs=_pairs(finder, whole or [closest]))


def _splits(text: str) -> Iterator[tuple[str, str]]:
    words = tidy(text.replace(",", ", ")).split()[:MAX_WORDS]
    versus = versus_words()
    for cut in range(1, len(words)):
        if words[cut].casefold() in versus and cut + 1 < len(words):
            yield " ".join(words[:cut]), " ".join(words[cut + 1 :])
        elif words[cut - 1].casefold() not in versus or cut == 1:
            yield " ".join(words[:cut]).rstrip(","), " ".join(words[cut:])


def _pairs(finder: BoatFinder, splits: Sequence[tuple[str, str]]) -> list[Matchup]:
    candidates = [
        pair
        for left, right in splits
        for pair in product(finder.require(left), finder.require(right))
    ]
    different = [(a, b) for a, b in candidates if a != b]
    if not different:
        raise UserError("odds.same_boat", boat=candidates[0][0])
    meetings: dict[tuple[str, frozenset[str]], tuple[Forecast, str, str]] = {}
    for forecast, (a, b) in product(finder.forecasts, different):
        if a in forecast.entered and b in forecast.entered:
            meetings.setdefault((forecast.course, frozenset((a, b))), (forecast, a, b))
    boats = list(dict.fromkeys(boat for pair in different for boat in pair))
    if not meetings:
        raise UserError(
            "odds.different_courses",
            boats=[f"{boat} ({', '.join(finder.courses(boat))})" for boat in boats],
        )
    if len(meetings) > MAX_ANSWERS:
        boats = list(dict.fromkeys(boat for _, *pair in meetings.values() for boat in pair))
        if len(boats) == 2:
            raise UserError("course.which", courses=[course for course, _ in meetings])
        raise UserError("odds.which", boats=boats)
    return [forecast.matchup(a, b) for forecast, a, b in meetings.values()]


class TrendPoint(NamedTuple):
    race: int  # races sailed this season
    date: dt.date | None
    chance: Chance


def reference(matchup: Matchup) -> str:
    """Names a matchup in under 100 characters, for `trend` to find again."""
    forecast = matchup.forecast
    names = (short_id(name) for name in (forecast.course, matchup.boat, matchup.opponent))
    return ":".join([*names, str(forecast.season), str(len(forecast.races))])


def trend(context: Context, matchup_reference: str) -> tuple[Matchup, list[TrendPoint]]:
    """The matchup after each race of the season in which it had odds."""
    book = context.book
    course_id, *boat_ids, year, count = matchup_reference.split(":")
    boats = {short_id(key): boat for key, boat in {**book.aliases, **book.boats}.items()}
    course = book.course_of_button(course_id)
    if not boats.keys() >= set(boat_ids):
        raise UserError("button.gone")
    boat, opponent = (boats[each] for each in boat_ids)
    races = book.courses[course]
    season = int(year)
    before = sum(race.season < season for race in races)
    points = []
    for sailed in range(min(int(count), sum(race.season == season for race in races)) + 1):
        forecast = book.forecast(course, season, before + sailed, context.settings.forecaster)
        matchup = forecast.matchup(boat, opponent)
        if matchup.chance:
            points.append(TrendPoint(sailed, forecast.last_day if sailed else None, matchup.chance))
    if not points or boat == opponent:
        raise UserError("button.gone")
    return matchup, points
