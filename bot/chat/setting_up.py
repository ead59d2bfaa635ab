"""Changing a club's settings for an admin in Discord."""

from collections.abc import Mapping

from bot.chat.channel_rights import channel_problem
from bot.chat.request import Request
from bot.present.status import notice_text
from bot.service.admin import settings
from bot.text import UserError


async def change_settings(request: Request, given: Mapping[str, object]) -> Request:
    """Save settings, and return the request as it now stands.

    The admin becomes the one who hears about problems, and a new club takes on their language.
    """
    implied: dict[str, object] = {"contact_id": request.user_id}
    if settings.has_no_language_yet(request.context.settings):
        implied["language"] = request.say.language.code
    await settings.change(request.context, {**implied, **given})
    return await request.refreshed()


def usable_channel_id(request: Request, channel_id: int) -> int:
    """Return the id, or refuse with the reason why the bot cannot post there."""
    guild = request.interaction.guild
    assert guild  # a request always comes from a server
    if problem := channel_problem(guild, channel_id):
        raise UserError("setup.refused", problem=notice_text(problem))
    return channel_id
