"""From the words that a member types to the boats that they mean."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from bot.languages import me_words, versus_words
from bot.names import name_key, tidy
from bot.service.context import Context
from bot.service.forecasts.forecast import Forecast
from bot.service.forecasts.when import When, forecasts
from bot.service.results.boats import Boat
from bot.text import UserError

MAX_ANSWERS = 3
MAX_WORDS = 24
MAX_PAIRS = 25


class Asker(NamedTuple):
    """Who is asking, for the word "me"."""

    boats: Sequence[Boat] = ()  # several if their boat has been split, or sails two courses

    def own_courses(self, found: Sequence[Forecast]) -> list[Forecast]:
        """Return the forecasts in which the member's boat is entered or, if there are none, all."""
        own = {(boat.course.name, boat.name) for boat in self.boats}
        entered = [f for f in found if any((f.course, boat) in own for boat in f.entered)]
        return entered or list(found)


class BoatFinder:
    """Finds boats among those that are entered at one time."""

    def __init__(self, context: Context, when: When, asker: Asker) -> None:
        self._results = context.results
        self._asker = asker
        self.forecasts = forecasts(context, when)
        self._forecast_of = {
            forecast.results.boats[name]: forecast
            for forecast in self.forecasts
            for name in forecast.entered
        }
        self.index = context.results.index_of(frozenset(self._forecast_of))

    @property
    def own_boats(self) -> list[Boat]:
        """Return the asker's boats that are entered at this time."""
        return self._entered(self._asker.boats)

    def _entered(self, boats: Sequence[Boat]) -> list[Boat]:
        """Return those of these boats that are entered at this time."""
        return [boat for boat in boats if boat in self._forecast_of]

    def forecast_of(self, boat: Boat) -> Forecast:
        """Return the forecast for an entered boat's course."""
        return self._forecast_of[boat]

    def _means_me(self, typed: str) -> bool:
        """Return whether the text is a word for "me", and no boat is called that."""
        return name_key(typed) in me_words() and not self._results.every_boat.called(typed)

    def match(self, typed: str) -> list[Boat]:
        """Return the entered boats that a typed name fits, perhaps none.

        "Me" gives the asker's own, and is refused if they have not chosen a boat.
        """
        if self._means_me(typed):
            if not self._asker.boats:
                raise UserError("boat.no_me")
            return self.own_boats
        # A boat's whole name never stands for a part of another's, even in a season that it missed.
        if called := self._results.every_boat.called(typed):
            return self._entered(called) or self.index.known_as(typed)
        return self.index.match(typed)

    def require(self, typed: str) -> list[Boat]:
        """Return the entered boats that a typed name fits. Refuse if there is none."""
        if found := self.match(typed):
            return found
        if self._means_me(typed):
            return self.require_own()
        raise self._not_here(typed, self._results.every_boat.match(typed))

    def require_own(self) -> list[Boat]:
        """Return the asker's entered boats. Refuse if they have chosen none, or none is entered."""
        boats = self._asker.boats
        if not boats:
            raise UserError("boat.no_me")
        if not self.own_boats:
            raise self._not_here(boats[0].name, boats)
        return self.own_boats

    def _not_here(self, typed: str, elsewhere: Sequence[Boat]) -> UserError:
        """Return the error for a name that fits no entered boat.

        If it fits boats `elsewhere`, the error says on which course and in which season one last
        sailed.
        """
        sailed = (
            race
            for boat in elsewhere[:MAX_PAIRS]
            for race in self._results.all_courses[boat.course.name].races
            if boat.name in race.results
        )
        if last := max(sailed, key=lambda race: race.season, default=None):
            season = last.course.season_name(last.season)
            return UserError(
                "boat.elsewhere", value=typed[:100], season=season, course=last.course.name
            )
        return self.index.unknown(typed)

    def few(self, typed: str) -> list[Boat]:
        """Return the boats that a typed name fits. Refuse if none does, or too many do."""
        boats = self.require(typed)
        if len(boats) <= MAX_ANSWERS:
            return boats
        if len({boat.name for boat in boats}) == 1:
            raise UserError("course.which", courses=[boat.course.name for boat in boats])
        raise UserError("boat.which", value=typed[:100], boats=[*map(self.index.label, boats)])

    def each_in(self, text: str) -> Iterator[tuple[str, list[Boat]]]:
        """Yield each name in a typed list of boats, with the boats that it fits.

        Commas may be left out, so the longest run of words that names a boat is taken. An unknown
        name is refused.
        """
        is_one_name = cache(self._is_one_name)
        words = list_words(text)
        while words:
            runs = (" ".join(words[:n]).rstrip(",") for n in range(1, MAX_WORDS + 1))
            names = list(islice(runs, len(words)))
            name = next((name for name in reversed(names) if is_one_name(name)), None)
            if name is None and names[0].casefold() not in {"", *versus_words()}:
                name = " ".join(words).partition(",")[0]
            if name is not None:
                yield name, self.require(name)
            words = words[len(name.split()) if name else 1 :]

    def _is_one_name(self, typed: str) -> bool:
        """Return whether the text names a boat. With a comma in it, it must be her whole name."""
        if "," in typed or typed.casefold() in versus_words():
            return bool(self.index.known_as(typed))
        return bool(self.match(typed) or self._results.every_boat.known_as(typed))

    def half_typed_pairs(self, typed: str) -> list[tuple[Boat, Boat]]:
        """Return pairs to suggest for a text that names one boat and has begun on another."""
        if self.index.beginning_with(typed):
            return []
        pairs = (
            pair
            for left, right in splits(typed)
            if (first := self.match(left))
            for pair in meetings(first, self.match(right) or self.index.beginning_with(right))
        )
        return list(dict.fromkeys(islice(pairs, MAX_PAIRS)))


def meetings(boats: Sequence[Boat], others: Sequence[Boat]) -> Iterator[tuple[Boat, Boat]]:
    """Yield each pair of one of `boats` and a different one of `others` on the same course."""
    on_course: dict[str, list[Boat]] = {}
    for other in others:
        on_course.setdefault(other.course.id, []).append(other)
    for boat in boats:
        rivals = on_course.get(boat.course.id, [])
        yield from ((boat, other) for other in rivals if other is not boat)


def list_words(text: str) -> list[str]:
    """Split a typed list into words. A comma or semicolon stays, as a comma, on the word before."""
    return tidy(re.sub(r"\s*[,;]", ", ", text)).split()


def splits(text: str) -> Iterator[tuple[str, str]]:
    """Yield each way to read the text as two names, dropping a "vs" or comma between them."""
    words = tidy(text.replace(",", ", ")).split()[:MAX_WORDS]
    versus = versus_words()
    for cut in range(1, len(words)):
        if words[cut].casefold() in versus and cut + 1 < len(words):
            yield " ".join(words[:cut]), " ".join(words[cut + 1 :])
        elif words[cut - 1].casefold() not in versus or cut == 1:
            yield " ".join(words[:cut]).rstrip(","), " ".join(words[cut:])
