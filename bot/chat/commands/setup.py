"""`/setup`: show or change a club's settings."""

import discord
from discord import app_commands
from discord.app_commands import Choice, locale_str

from bot.chat import completion
from bot.chat.buttons.endings import with_questions
from bot.chat.buttons.publish import publish_message, require_right_to_publish
from bot.chat.commands.options import ADMINS_ONLY, Name, Season
from bot.chat.next_step import with_next_step
from bot.chat.request import Request, manages_server
from bot.chat.responding import Reply, responds
from bot.chat.setting_up import change_settings, usable_channel_id
from bot.chat.translation import worded_choices
from bot.languages import DEFAULT, languages
from bot.present.status import posting_day, role_needs_showing, status_card
from bot.present.voice import Voice
from bot.service.admin import settings
from bot.service.endings.questions import open_questions
from bot.service.posting.timetable import timetable
from bot.text import UserError
from model.forecaster import MODEL_NAMES

_ENGLISH = Voice(languages()[DEFAULT], discord=False)
_WEEKDAYS = [
    Choice(name=locale_str(posting_day(_ENGLISH, day), weekday=day), value=day)
    for day in (settings.EACH_RACE_DAY, *range(7))
]


@app_commands.command()
@app_commands.default_permissions(ADMINS_ONLY)
@app_commands.autocomplete(timezone=completion.timezone)
@app_commands.choices(weekday=_WEEKDAYS)
@app_commands.choices(
    language=[Choice(name=each.name, value=each.code) for each in languages().values()],
    model=worded_choices("model", MODEL_NAMES),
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
        given["channel_id"] = usable_channel_id(request, channel.id)
    if role:
        given["role_id"] = _role_id(request, role)
    if given or site:
        request = await change_settings(request, given)
    if site:
        return await publish_message(request)
    context = request.context
    card = status_card(request.say, await settings.status(context), await timetable(context))
    if given.get("role_id"):
        card.sections.insert(0, [role_needs_showing(request.say, context.settings)])
    message = await with_next_step(request, card)
    return with_questions(
        request.say, message, context.club.server_id or 0, await open_questions(context)
    )


def _role_id(request: Request, role: discord.Role) -> int | None:
    if not manages_server(request.interaction):
        raise UserError("access.role_needs_manager")
    # Choosing @everyone clears the role; it must never make everyone an admin.
    return None if role.is_default() else role.id
