"""Autocomplete. It is only a hint, so a failure gives an empty list."""

import datetime as dt
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any

from discord.app_commands import Choice

from bot.chat.messages import MAX_CHOICE, MAX_CHOICES
from bot.chat.request import Interaction, Request, request_for
from bot.languages import me_words
from bot.names import name_key
from bot.present.card import clip
from bot.service.admin import results, settings
from bot.service.forecasts.odds import BoatFinder
from bot.text import UserError
from model.results import Race

Offers = Iterable[tuple[str, str]]  # what is shown, and what is sent
Completer = Callable[[Interaction, str], Coroutine[Any, Any, list[Choice[str]]]]
log = logging.getLogger(__name__)


def completer(offers: Callable[[Request, str], Awaitable[Offers]]) -> Completer:
    async def complete(interaction: Interaction, typed: str) -> list[Choice[str]]:
        try:
            request = await request_for(interaction)
            found = list(await offers(request, typed[:200]))
        except UserError:
            return []
        except Exception:  # exceptions here never reach the error handler
            log.exception("Autocomplete failed")
            return []
        fitting = [
            Choice(name=clip(shown, MAX_CHOICE), value=sent)
            for shown, sent in found
            if len(sent) <= MAX_CHOICE
        ]
        return fitting[:MAX_CHOICES]

    return complete


def _as_typed(names: Iterable[str]) -> Offers:
    return ((name, name) for name in names)


async def _boats(request: Request, typed: str) -> tuple[BoatFinder, list[str]]:
    """The boats that fit the text and the options filled in so far, the member's own first."""
    asker = await request.asker()
    own = asker.boat
    filled = request.interaction.namespace
    finder = BoatFinder(request.context, request.when(filled.course, filled.season), asker)
    names = finder.names.complete(typed)
    means_me = any(word.startswith(name_key(typed)) for word in me_words())
    first = [own] if own and finder.courses(own) and (means_me or own in names) else []
    return finder, list(dict.fromkeys(first + names))


@completer
async def boat(request: Request, typed: str) -> Offers:
    _, names = await _boats(request, typed)
    return _as_typed(names)


@completer
async def boat_or_nobody(request: Request, typed: str) -> Offers:
    forget = request.say.plain("iam.forget"), request.say.language.nobody[0]
    _, names = await _boats(request, typed)
    return [*_as_typed(names[: MAX_CHOICES - 1]), forget]


@completer
async def boat_or_pair(request: Request, typed: str) -> Offers:
    """Once the text runs past one name, suggesting one boat would throw the other away."""
    finder, names = await _boats(request, typed)
    pairs = [f"{a} {request.say.language.versus[0]} {b}" for a, b in finder.half_typed_pairs(typed)]
    return _as_typed(pairs or names)


@completer
async def opponent(request: Request, typed: str) -> Offers:
    finder, names = await _boats(request, typed)
    first = finder.match(request.interaction.namespace.boat or "")
    return _as_typed(
        name for name in names if not first or any(finder.meet(each, name) for each in first)
    )


@completer
async def any_boat(request: Request, typed: str) -> Offers:
    return _as_typed(request.context.book.every_name.complete(typed))


@completer
async def course(request: Request, typed: str) -> Offers:
    return _as_typed(request.context.book.course_names.complete(typed))


def _days(request: Request, days: Iterable[dt.date], typed: str) -> Offers:
    shown = ((request.say.plain.show(day), day.isoformat()) for day in days)
    return [(label, iso) for label, iso in shown if typed.casefold() in f"{label} {iso}".casefold()]


@completer
async def race_day(request: Request, typed: str) -> Offers:
    filled = request.interaction.namespace
    races = results.stored_races(request.context, filled.course, filled.season)
    days = sorted({race.date for race in races if race.date}, reverse=True)
    return _days(request, days[:100], typed)


@completer
async def recent_day(request: Request, typed: str) -> Offers:
    days = [request.context.today - dt.timedelta(days=back) for back in range(8)]
    return _days(request, days, typed)


def _race_label(request: Request, race: Race) -> str:
    return f"{request.say.plain.race(race)} · {race.course}"


@completer
async def race(request: Request, typed: str) -> Offers:
    filled = request.interaction.namespace
    races = results.stored_races(request.context, filled.course, filled.season)
    newest = sorted(
        races, key=lambda race: (race.season, race.date or dt.date.min, race.position), reverse=True
    )[:200]
    shown = ((_race_label(request, each), each) for each in newest)
    return [
        (label, each.id)
        for label, each in shown
        if all(w in f"{label} {each.date}".casefold() for w in typed.casefold().split())
    ]


def race_meant(request: Request, submitted: str) -> str:
    """After a paste or a change of channel, Discord submits a choice's label, not its value."""
    races = results.stored_races(request.context, None, None)
    meant = [each.id for each in races if clip(_race_label(request, each), MAX_CHOICE) == submitted]
    return meant[0] if len(meant) == 1 else submitted


@completer
async def timezone(request: Request, typed: str) -> Offers:
    return _as_typed(
        zone
        for zone in settings.timezones()
        if typed.casefold().replace(" ", "_") in zone.casefold()
    )
