"""`/results follow`: having the bot fetch results by itself."""

from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.follow import following_message, offer_message
from bot.chat.commands.options import Name
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.service.following import control, offers


@app_commands.autocomplete(course=completion.course)
@responds(admin=True)
async def follow(
    request: Request,
    link: app_commands.Range[str, 1, 1000] | None = None,
    course: Name | None = None,
    stop: bool = False,
) -> Reply:
    context = request.context
    web = request.resources.web
    if stop:
        await control.stop(context, await control.matching(context, web, link, course), course)
    elif link:
        return offer_message(request, await offers.look_up(context, web, link, course))
    return await following_message(request)
