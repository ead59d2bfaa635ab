"""Asking before a boat's names are erased."""

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.messages import Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.service.admin import erasing
from bot.text import UserError


def erase_message(request: Request, plan: erasing.Erasure) -> Message:
    say = request.say
    custom_id = f"erase:{plan.boat.lead.id}:{request.context.results.revision}"
    buttons = [
        EraseButton(custom_id, say.plain("button.erase")),
        KeepButton("erase:no", say.plain("button.cancel")),
    ]
    return Message(note(say("boat.erase_ask", names=plan.names, name=plan.neutral)), buttons)


class EraseButton(LastingButton, template=r"erase:(?P<entry>\w+):(?P<revision>\d+)"):
    """Erases the boat, unless the results have changed since its names were listed."""

    look = discord.ButtonStyle.danger
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        context = request.context
        plan = await request.compute(erasing.plan_erasure_by_entry, context, self.parts["entry"])
        if not plan:
            raise UserError("button.gone")
        if int(self.parts["revision"]) != context.results.revision:
            message = erase_message(request, plan)
            message.card.sections.insert(0, [request.say("change.stale")])
            return message
        return note(request.say.say(await erasing.erase(context, plan)))


class KeepButton(LastingButton, template=r"erase:no"):
    """Leaves the boat as it is."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        return note(request.say("boat.not_erased"))


BUTTONS = (EraseButton, KeepButton)
