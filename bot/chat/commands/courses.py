"""`/courses`: what a course rates, when its season starts, its channel and its name."""

from typing import get_args

import discord
from discord import app_commands

from bot.chat import completion
from bot.chat.commands.options import ADMINS_ONLY, Name
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.chat.setting_up import change_settings, usable_channel_id
from bot.chat.translation import worded_choices
from bot.present.boats import course_line
from bot.present.card import Card, note
from bot.present.status import channel_line
from bot.service.admin import courses
from bot.service.admin.settings import has_no_language_yet
from bot.service.posting import channels
from model.records import Rated

group = app_commands.Group(name="courses", description="…", default_permissions=ADMINS_ONLY)


@group.command(name="set")
@app_commands.choices(rate=worded_choices("rate", get_args(Rated)))
@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def set_course(
    request: Request,
    course: Name | None = None,
    rate: Rated | None = None,
    season_start: Name | None = None,
    channel: discord.TextChannel | None = None,
) -> Reply:
    channel_id = usable_channel_id(request, channel.id) if channel else None
    changed = await courses.change(request.context, course, rate, season_start)
    if channel_id and has_no_language_yet(request.context.settings):
        await change_settings(request, {})  # this is the club's first channel
    posts_in = await channels.change(request.context, changed.id, channel_id)
    card = Card()
    card.add(
        course_line(request.say, changed), channel_line(request.say, posts_in) if posts_in else ""
    )
    return card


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
