"""`/picks`: the table of pickers, and this week's duels."""

from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.picks import slate_message, table_message
from bot.chat.commands.options import Name, Season
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.present.picks import MAX_COURSES
from bot.service.picks.overview import overview


@app_commands.command()
@app_commands.autocomplete(course=completion.course)
@responds(private=True)  # it shows the member's own picks
async def picks(
    request: Request, course: Name | None = None, season: Season | None = None
) -> Reply:
    found = await overview(request.context, request.when(course, season), await request.asker())
    if found.is_past:
        return table_message(request, found)
    if len(found.courses) > MAX_COURSES:
        return table_message(request, found, with_menu=True)
    slates = [await slate_message(request, each) for each in found.courses]
    return [table_message(request, found), *slates]
