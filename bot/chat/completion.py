"""Autocomplete. It is only a hint, so a failure gives an empty list."""

import datetime as dt
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from itertools import islice
from typing import Any

from discord.app_commands import Choice

from bot.chat.messages import MAX_CHOICE, MAX_CHOICES
from bot.chat.request import Interaction, Request, request_for
from bot.languages import me_words
from bot.name_index import NameIndex
from bot.names import name_key
from bot.present.card import clip
from bot.present.results import change_line
from bot.service.admin import results, settings, undoing
from bot.service.forecasts import classes
from bot.service.forecasts.finder import Asker, BoatFinder
from bot.service.results.boats import Boat, BoatIndex
from bot.service.results.sheet import RaceSheet
from bot.text import UserError

Offers = Iterable[tuple[str, str]]  # what is shown, and what is sent
Completer = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]
log = logging.getLogger(__name__)


def completer(offers: Callable[[Request, str], Offers]) -> Completer:
    """Make an autocomplete of a function that needs nothing from the database."""
    return _completer(lambda request, typed: request.glance(_choices, offers, request, typed))


def boat_completer(offers: Callable[[Request, str, Asker], Offers]) -> Completer:
    """Make an autocomplete of a function that also needs the member's own boats."""

    async def choices(request: Request, typed: str) -> list[Choice[str]]:
        return await request.glance(_choices, offers, request, typed, await request.asker())

    return _completer(choices)


def _completer(choices: Callable[[Request, str], Awaitable[list[Choice[str]]]]) -> Completer:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            return await choices(await request_for(interaction, at_once=True), typed[:200])
        except UserError:
            return []
        except Exception:  # exceptions here never reach the error handler
            log.exception("Autocomplete failed")
            return []

    return complete


def _choices(offers: Callable[..., Offers], *given: object) -> list[Choice[str]]:
    fitting = (
        Choice(name=clip(shown, MAX_CHOICE), value=sent)
        for shown, sent in offers(*given)
        if len(sent) <= MAX_CHOICE
    )
    return list(islice(fitting, MAX_CHOICES))


def _as_typed(names: Iterable[str]) -> Offers:
    return ((name, name) for name in names)


def _boats(request: Request, typed: str, asker: Asker) -> tuple[BoatFinder, list[Boat]]:
    """The boats that fit the text and the options filled in so far, the member's own first."""
    filled = request.interaction.namespace
    when = request.when(filled.course, filled.season)
    finder = BoatFinder(request.context, when, asker)
    boats = finder.index.complete(typed)
    means_me = any(word.startswith(name_key(typed)) for word in me_words())
    own = [boat for boat in finder.own_boats if means_me or boat in boats]
    return finder, list(dict.fromkeys(own + boats))


def _boat_offers(index: BoatIndex, boats: Iterable[Boat], typed: str) -> Offers:
    """The boats as offers. One that was found by another of its names shows that name too."""
    for boat in islice(boats, MAX_CHOICES):
        label = index.label(boat)
        yield index.described(boat, typed), label if len(label) <= MAX_CHOICE else boat.name


@boat_completer
def boat(request: Request, typed: str, asker: Asker) -> Offers:
    finder, boats = _boats(request, typed, asker)
    return _boat_offers(finder.index, boats, typed)


@boat_completer
def boat_or_nobody(request: Request, typed: str, asker: Asker) -> Offers:
    forget = request.say.plain("iam.forget"), request.say.language.nobody[0]
    finder, boats = _boats(request, typed, asker)
    return [*_boat_offers(finder.index, boats[: MAX_CHOICES - 1], typed), forget]


@boat_completer
def boat_or_pair(request: Request, typed: str, asker: Asker) -> Offers:
    """Boats, or pairs once the text runs past one name, so that no typed name is lost."""
    finder, boats = _boats(request, typed, asker)
    versus = request.say.language.versus[0]
    label = finder.index.label
    pairs = [f"{label(a)} {versus} {label(b)}" for a, b in finder.half_typed_pairs(typed)]
    return _as_typed(pairs) if pairs else _boat_offers(finder.index, boats, typed)


@boat_completer
def several_boats(request: Request, typed: str, asker: Asker) -> Offers:
    """Completes the name after the last comma, and keeps those before it."""
    *listed, last = [name.strip() for name in typed.split(",")]
    finder, boats = _boats(request, last, asker)
    named = [boat for name in listed for boat in finder.match(name)[:MAX_CHOICES]]
    courses = {boat.course.id for boat in named}
    others = (b for b in boats if b not in named and (not named or b.course.id in courses))
    return _as_typed(", ".join([*listed, boat.name]) for boat in islice(others, MAX_CHOICES))


@boat_completer
def opponent(request: Request, typed: str, asker: Asker) -> Offers:
    finder, boats = _boats(request, typed, asker)
    first = finder.match(request.interaction.namespace.boat or "")
    courses = {each.course.id for each in first}
    rivals = (b for b in boats if not first or (b.course.id in courses and [b] != first))
    return _boat_offers(finder.index, rivals, typed)


@completer
def any_boat(request: Request, typed: str) -> Offers:
    results = request.context.results
    chosen = request.interaction.namespace.course
    index = results.course(chosen).index if chosen else results.every_boat
    return _boat_offers(index, index.complete(typed), typed)


@completer
def name_of_boat(request: Request, typed: str) -> Offers:
    filled = request.interaction.namespace
    chosen = request.context.results.boat(filled.boat or "", filled.course)
    return _as_typed(
        NameIndex.of([*chosen.boat_names, *chosen.helms, *chosen.sails]).complete(typed)
    )


@_completer
async def change(request: Request, typed: str) -> list[Choice[str]]:
    """The changes that the command can act on: standing ones for undo, and the others for redo."""
    redo = getattr(request.interaction.command, "name", "") == "redo"
    zone = request.context.settings.zone
    changes = [each for each in await undoing.history(request.context) if bool(each.undone) == redo]
    lines = ((change_line(request.say.plain, each, zone), str(each.id)) for each in changes[:100])
    found = (
        (" ".join(line.split()), n) for line, n in lines if typed.casefold() in line.casefold()
    )
    return _choices(lambda: found)


@completer
def course(request: Request, typed: str) -> Offers:
    return _as_typed(each.name for each in request.context.results.course_index.complete(typed))


@completer
def course_or_class(request: Request, typed: str) -> Offers:
    club = request.context.results
    courses = [each.name for each in club.course_index.complete(typed)]
    of_courses = [each.name for each in classes.class_index(club).complete(typed)]
    return _as_typed([*courses, *of_courses])


def _stored_races(request: Request) -> list[RaceSheet]:
    """Those of the course and season that are filled in so far."""
    filled = request.interaction.namespace
    club = request.context.results
    course = filled.course and classes.course_or_class(club, filled.course).course.name
    return results.stored_races(request.context, course, filled.season)


def _days(request: Request, days: Iterable[dt.date], typed: str) -> Offers:
    shown = ((request.say.plain.show(day), day.isoformat()) for day in days)
    return [(label, iso) for label, iso in shown if typed.casefold() in f"{label} {iso}".casefold()]


@completer
def race_day(request: Request, typed: str) -> Offers:
    races = _stored_races(request)
    days = sorted({race.date for race in races if race.date}, reverse=True)
    return _days(request, days[:100], typed)


@completer
def recent_day(request: Request, typed: str) -> Offers:
    days = [request.context.today - dt.timedelta(days=back) for back in range(8)]
    return _days(request, days, typed)


def _race_label(request: Request, race: RaceSheet) -> str:
    return f"{request.say.plain.race(race)} · {race.course.name}"


@completer
def race(request: Request, typed: str) -> Offers:
    races = _stored_races(request)
    newest = sorted(
        races,
        key=lambda race: (race.season, race.date or dt.date.min, race.race.position),
        reverse=True,
    )[:200]
    shown = ((_race_label(request, each), each) for each in newest)
    return [
        (label, each.id)
        for label, each in shown
        if all(w in f"{label} {each.date}".casefold() for w in typed.casefold().split())
    ]


def race_meant(request: Request, submitted: str) -> str:
    """The id of the race whose label was submitted, or else the text as it is.

    After a paste or a change of channel, Discord submits a choice's label in place of its value.
    """
    races = results.stored_races(request.context, None, None)
    meant = [each.id for each in races if clip(_race_label(request, each), MAX_CHOICE) == submitted]
    return meant[0] if len(meant) == 1 else submitted


@completer
def timezone(request: Request, typed: str) -> Offers:
    return _as_typed(
        zone
        for zone in settings.timezones()
        if typed.casefold().replace(" ", "_") in zone.casefold()
    )
