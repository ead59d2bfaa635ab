"""`/courses`: what a course rates, when its season starts, and its name."""

from discord import app_commands

from bot.chat import completion
from bot.chat.commands.options import Name
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.present.boats import course_line
from bot.present.card import note
from bot.service.admin import courses
from model.records import Rated

group = app_commands.Group(name="courses", description="…", extras={"admin": True})


@group.command(name="set")
@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def set_course(
    request: Request,
    course: Name | None = None,
    rate: Rated | None = None,
    season_start: Name | None = None,
) -> Reply:
    changed = await courses.change(request.context, course, rate, season_start)
    return note(course_line(request.say, changed))


@group.command()
@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def rename(request: Request, course: Name, name: Name) -> Reply:
    return note(request.say.say(await courses.rename(request.context, course, name)))


@group.command()
@app_commands.autocomplete(course=completion.course, into=completion.course)
@responds(admin=True)
async def merge(request: Request, course: Name, into: Name) -> Reply:
    return note(request.say.say(await courses.merge(request.context, course, into)))
