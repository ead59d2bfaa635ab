"""`/help`: the commands that the member can use, with what each is for."""

from discord import app_commands

from bot.chat.request import Request, is_admin
from bot.chat.responding import Reply, responds
from bot.chat.translation import AnyCommand
from bot.present.card import Card
from bot.present.voice import Markup, Voice


@app_commands.command()
@responds(private=True)
async def help(request: Request) -> Reply:
    say = request.say
    commands = request.resources.commands
    for_admins = [each for each in commands if each.extras.get("admin")]
    for_members = [each for each in commands if each not in for_admins]
    card = Card(say("help.title"))
    card.add(say("help.example"))
    card.add(say("help.members"), *_lines(say, for_members))
    if is_admin(request.interaction, request.context.settings):
        card.add(say("help.admins"), *_lines(say, for_admins))
    card.add(say("help.reading"))
    card.add(say("privacy.help"), say("picks.privacy"))
    return card


def _lines(say: Voice, commands: list[AnyCommand]) -> list[str]:
    lines: list[str] = []
    for command in commands:
        if isinstance(command, app_commands.Group):
            lines += _lines(say, command.commands)
        else:
            path = command.qualified_name
            about = say(f"command.{path.replace(' ', '.')}.about")
            lines.append(say("help.line", name=Markup(say.command(path)), about=about))
    return lines
