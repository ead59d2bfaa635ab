"""`/boats`: keeping identities straight."""

from discord import app_commands

from bot.chat import completion
from bot.chat.commands.options import Name
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.present.card import note
from bot.service.admin import boats

group = app_commands.Group(name="boats", description="…", extras={"admin": True})


@group.command()
@app_commands.autocomplete(boat=completion.any_boat)
@responds(admin=True)
async def rename(request: Request, boat: Name, name: Name) -> Reply:
    old, new = await boats.rename(request.context, boat, name)
    return note(request.say("boat.renamed", boat=old, name=new))


@group.command()
@app_commands.autocomplete(boat=completion.any_boat, into=completion.any_boat)
@responds(admin=True)
async def merge(request: Request, boat: Name, into: Name) -> Reply:
    gone, kept = await boats.merge(request.context, boat, into)
    return note(request.say("boat.merged", boat=gone, name=kept))


@group.command()
@app_commands.autocomplete(boat=completion.any_boat)
@responds(admin=True)
async def nickname(request: Request, boat: Name, nickname: Name, remove: bool = False) -> Reply:
    found, name = await boats.nickname(request.context, boat, nickname, remove)
    key = "boat.nickname_removed" if remove else "boat.nicknamed"
    return note(request.say(key, boat=found, name=name))
