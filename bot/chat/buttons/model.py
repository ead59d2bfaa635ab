"""The buttons under the offer to remember last season."""

from bot.chat.buttons.lasting import LastingButton
from bot.chat.next_step import with_next_step
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.service.admin import model_advice


class UseFormButton(LastingButton, template=r"use-form:(?P<server>\d{1,19})"):
    """Switches a club to `form`. It may be in a direct message."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        await model_advice.remember_earlier_seasons(request.context)
        card = note(request.say("advice.switched"))
        return await with_next_step(request, card) if request.interaction.guild_id else card


class StartAfreshButton(LastingButton, template=r"start-afresh"):
    """Declines the offer."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        return await with_next_step(request, note(request.say("advice.declined")))


BUTTONS = (UseFormButton, StartAfreshButton)
