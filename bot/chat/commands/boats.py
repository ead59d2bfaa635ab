"""`/boats`: keeping identities straight."""

from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.duplicates import boats_message
from bot.chat.buttons.erase import erase_message
from bot.chat.commands.options import ADMINS_ONLY, Name
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.present.card import note
from bot.service.admin import boats, erasing

group = app_commands.Group(name="boats", description="…", default_permissions=ADMINS_ONLY)


@group.command(name="list")
@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def list_boats(request: Request, course: Name | None = None) -> Reply:
    return await boats_message(request, course)


@group.command()
@app_commands.autocomplete(boat=completion.any_boat, course=completion.course)
@responds(admin=True)
async def rename(request: Request, boat: Name, name: Name, course: Name | None = None) -> Reply:
    return note(request.say.say(await boats.rename(request.context, boat, name, course)))


@group.command()
@app_commands.autocomplete(
    boat=completion.any_boat, into=completion.any_boat, course=completion.course
)
@responds(admin=True)
async def merge(request: Request, boat: Name, into: Name, course: Name | None = None) -> Reply:
    return note(request.say.say(await boats.merge(request.context, boat, into, course)))


@group.command()
@app_commands.autocomplete(
    boat=completion.any_boat, other=completion.name_of_boat, course=completion.course
)
@responds(admin=True)
async def split(
    request: Request, boat: Name, other: Name | None = None, course: Name | None = None
) -> Reply:
    return note(request.say.say(await boats.split(request.context, boat, other, course)))


@group.command()
@app_commands.autocomplete(boat=completion.any_boat, course=completion.course)
@responds(admin=True)
async def nickname(
    request: Request, boat: Name, nickname: Name, remove: bool = False, course: Name | None = None
) -> Reply:
    done = await boats.nickname(request.context, boat, nickname, remove, course)
    return note(request.say.say(done))


@group.command()
@app_commands.autocomplete(boat=completion.any_boat, course=completion.course)
@responds(admin=True)
async def erase(request: Request, boat: Name, course: Name | None = None) -> Reply:
    return erase_message(request, await erasing.plan_erasure(request.context, boat, course))
