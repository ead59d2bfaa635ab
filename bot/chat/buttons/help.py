"""The buttons under `/help`."""

from bot.chat.buttons.lasting import LastingButton
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.help import admins_help, data_help, odds_help

PAGES = {"odds": odds_help, "data": data_help, "admins": admins_help}


class HelpButton(LastingButton, template=r"help:(?P<page>odds|data|admins)"):
    """Shows one more page of help."""

    async def press(self, request: Request) -> Reply:
        return PAGES[self.parts["page"]](request.say)
