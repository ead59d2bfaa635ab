"""The commands that anyone can use."""

import asyncio
from collections.abc import Callable
from typing import Any

from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.lasting import TrendButton
from bot.chat.messages import Message
from bot.chat.responding import Interaction, Reply, Request, respond
from bot.languages import means_nobody
from bot.present.accuracy import accuracy_card
from bot.present.card import Card, note
from bot.present.fleet import fleet_card
from bot.present.odds import odds_card, profile_card
from bot.present.voice import Markup
from bot.service.forecasts import accuracy, odds, profile
from bot.service.forecasts.odds import Asker
from bot.service.forecasts.when import forecasts
from bot.text import UserError

MAX_COURSES_AT_ONCE = 4
Season = app_commands.Range[int, 1900, 9999]
Name = app_commands.Range[str, 1, 250]


async def _answer(interaction: Interaction, compute: Callable[[Request, Asker], Reply]) -> None:
    """Questions may fit a model, so they are worked out off the event loop."""

    async def handler(request: Request) -> Reply:
        own = await profile.own_boat(request.context, interaction.user.id)
        return await asyncio.to_thread(compute, request, Asker(own))

    await respond(interaction, handler)


@app_commands.command(name="odds")
@app_commands.autocomplete(
    boat=completion.boat_or_pair,
    opponent=completion.opponent,
    course=completion.course,
    date=completion.race_day,
)
async def odds_command(
    interaction: Interaction,
    boat: Name,
    opponent: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
) -> None:
    def compute(request: Request, who: Asker) -> Reply:
        found = odds.odds(request.context, boat, opponent, request.when(course, season, date), who)
        buttons = [
            TrendButton.of(request.say, m, alone=len(found.pairs) == 1)
            for m in found.pairs
            if m.chance
        ]
        return Message(odds_card(request.say, found), buttons)

    await _answer(interaction, compute)


@app_commands.command(name="fleet")
@app_commands.autocomplete(course=completion.course, date=completion.race_day)
async def fleet_command(
    interaction: Interaction,
    course: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
) -> None:
    def compute(request: Request, _: Asker) -> Reply:
        found = forecasts(request.context, request.when(course, season, date))
        if len(found) > MAX_COURSES_AT_ONCE:
            raise UserError("course.which", courses=[forecast.course for forecast in found])
        return [fleet_card(request.say, forecast) for forecast in found]

    await _answer(interaction, compute)


@app_commands.command(name="boat")
@app_commands.autocomplete(boat=completion.boat, course=completion.course, date=completion.race_day)
async def boat_command(
    interaction: Interaction,
    boat: Name,
    season: Season | None = None,
    course: Name | None = None,
    date: Name | None = None,
) -> None:
    def compute(request: Request, who: Asker) -> Reply:
        found = profile.profiles(request.context, boat, request.when(course, season, date), who)
        return [profile_card(request.say, each) for each in found]

    await _answer(interaction, compute)


@app_commands.command(name="iam")
@app_commands.autocomplete(boat=completion.boat_or_nobody)
async def iam_command(interaction: Interaction, boat: Name) -> None:
    async def handler(request: Request) -> Reply:
        forget = means_nobody(boat) and not request.context.book.known_as(boat)
        own = await profile.set_own_boat(
            request.context, interaction.user.id, None if forget else boat
        )
        return note(
            request.say("iam.remembered", boat=own) if own else request.say("iam.forgotten")
        )

    await respond(interaction, handler, private=True)


@app_commands.command(name="accuracy")
async def accuracy_command(interaction: Interaction, season: Season | None = None) -> None:
    await _answer(
        interaction,
        lambda request, _: accuracy_card(
            request.say, *accuracy.both_models(request.context, season)
        ),
    )


@app_commands.command(name="help")
async def help_command(interaction: Interaction) -> None:
    async def handler(request: Request) -> Reply:
        say, card = request.say, Card(request.say("help.title"))
        card.add(say("help.example"))
        commands = [
            each
            for each in interaction.client.tree.walk_commands()
            if isinstance(each, app_commands.Command)
        ]
        for heading, wanted in (("help.members", True), ("help.admins", False)):
            paths = [each.qualified_name for each in commands if (each in COMMANDS) == wanted]
            card.add(
                say(heading),
                *(
                    say(
                        "help.line",
                        name=Markup(say.command(path)),
                        about=say(f"command.{path.replace(' ', '.')}.about"),
                    )
                    for path in paths
                ),
            )
        card.add(say("help.reading"))
        return card

    await respond(interaction, handler, private=True)


COMMANDS: tuple[app_commands.Command[Any, ..., None], ...] = (
    odds_command,
    fleet_command,
    boat_command,
    iam_command,
    accuracy_command,
    help_command,
)
