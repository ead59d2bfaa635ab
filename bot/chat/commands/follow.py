"""`/results follow`: having the bot fetch results by itself."""

from discord import app_commands

from bot.chat.buttons.follow import classes_message, following_message
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.service.following import control


@responds(admin=True)
async def follow(
    request: Request, link: app_commands.Range[str, 1, 1000] | None = None, stop: bool = False
) -> Reply:
    if stop:
        await control.stop(request.context)
    elif link:
        return await classes_message(request, link)
    return await following_message(request)
