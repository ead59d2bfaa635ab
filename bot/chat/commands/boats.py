"""`/boats`: keeping identities straight."""

from collections.abc import Awaitable, Callable

from discord import app_commands

from bot.chat import completion
from bot.chat.commands.forecasts import Name
from bot.chat.responding import Interaction, Reply, Request, respond
from bot.present.card import note
from bot.service.admin import boats
from bot.service.context import Context

group = app_commands.Group(name="boats", description="…")


async def _change(
    interaction: Interaction, key: str, change: Callable[[Context], Awaitable[tuple[str, str]]]
) -> None:
    async def handler(request: Request) -> Reply:
        boat, name = await change(request.context)
        return note(request.say(key, boat=boat, name=name))

    await respond(interaction, handler, admin=True)


@group.command()
@app_commands.autocomplete(boat=completion.any_boat)
async def rename(interaction: Interaction, boat: Name, name: Name) -> None:
    await _change(interaction, "boat.renamed", lambda context: boats.rename(context, boat, name))


@group.command()
@app_commands.autocomplete(boat=completion.any_boat, into=completion.any_boat)
async def merge(interaction: Interaction, boat: Name, into: Name) -> None:
    await _change(interaction, "boat.merged", lambda context: boats.merge(context, boat, into))


@group.command()
@app_commands.autocomplete(boat=completion.any_boat)
async def nickname(
    interaction: Interaction, boat: Name, nickname: Name, remove: bool = False
) -> None:
    key = "boat.nickname_removed" if remove else "boat.nicknamed"
    await _change(interaction, key, lambda context: boats.nickname(context, boat, nickname, remove))
