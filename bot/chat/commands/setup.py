"""`/setup`: show or change a club's settings."""

import discord
from discord import app_commands
from discord.app_commands import Choice, locale_str

from bot.chat import completion
from bot.chat.buttons.publish import publish_message, require_right_to_publish
from bot.chat.commands.options import Name, Season
from bot.chat.jobs.board import channel_problem
from bot.chat.request import Request, manages_server
from bot.chat.responding import Reply, responds
from bot.languages import DEFAULT, languages
from bot.present.status import notice_text, posting_day, status_card
from bot.present.voice import Voice
from bot.service.admin import settings
from bot.service.posting.timetable import timetable
from bot.text import UserError
from model.forecaster import MODEL_NAMES

_ENGLISH = Voice(languages()[DEFAULT], discord=False)
_WEEKDAYS = [
    Choice(name=locale_str(posting_day(_ENGLISH, day), weekday=day), value=day)
    for day in (settings.EACH_RACE_DAY, *range(7))
]


@app_commands.command(extras={"admin": True})
@app_commands.autocomplete(timezone=completion.timezone)
@app_commands.choices(weekday=_WEEKDAYS)
@app_commands.choices(
    language=[Choice(name=each.name, value=each.code) for each in languages().values()],
    model=[Choice(name=name, value=name) for name in MODEL_NAMES],
)
@responds(admin=True)
async def setup(
    request: Request,
    channel: discord.TextChannel | None = None,
    weekday: int | None = None,
    time: Name | None = None,
    timezone: Name | None = None,
    language: str | None = None,
    role: discord.Role | None = None,
    model: str | None = None,
    prior_sd: float | None = None,
    tuned_on: Season | None = None,
    site: bool | None = None,
    club_name: Name | None = None,
) -> Reply:
    chosen = {
        "weekday": weekday,
        "time": time,
        "timezone": timezone,
        "language": language,
        "model": model,
        "prior_sd": prior_sd,
        "tuned_on": tuned_on and [tuned_on],
        "site": None if site else site,  # only the button under the names turns them on
        "club_name": club_name,
    }
    given: dict[str, object] = {name: value for name, value in chosen.items() if value is not None}
    if site:
        await require_right_to_publish(request)
    if channel:
        given["channel_id"] = usable_channel_id(channel)
    if role:
        given["role_id"] = _role_id(request, role)
    if given:
        await settings.change(request.context, given | {"contact_id": request.user_id})
        request = await request.refreshed()
    if site:
        return await publish_message(request)
    return status_card(
        request.say, await settings.status(request.context), await timetable(request.context)
    )


def usable_channel_id(channel: discord.TextChannel) -> int:
    if problem := channel_problem(channel.guild, channel.id):
        raise UserError("setup.refused", problem=notice_text(problem))
    return channel.id


def _role_id(request: Request, role: discord.Role) -> int | None:
    if not manages_server(request.interaction):
        raise UserError("access.role_needs_manager")
    # Choosing @everyone clears the role; it must never make everyone an admin.
    return None if role.is_default() else role.id
