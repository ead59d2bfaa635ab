"""`/help`: the members' commands on one phone screen, with buttons for the rest."""

from discord import app_commands

from bot.chat.buttons.help import HelpButton
from bot.chat.messages import Message
from bot.chat.request import Request, is_admin
from bot.chat.responding import Reply, responds
from bot.present.help import members_help


@app_commands.command()
@responds(private=True)
async def help(request: Request) -> Reply:
    say = request.say
    buttons = [
        HelpButton("help:odds", say("help.odds_button")),
        HelpButton("help:data", say("help.data_button")),
    ]
    if is_admin(request.interaction, request.context.settings):
        buttons.append(HelpButton("help:admins", say("help.admins_button")))
    commands = request.resources.commands
    names = [each.name for each in commands if not each.default_permissions and each is not help]
    return Message(members_help(say, names), buttons)
