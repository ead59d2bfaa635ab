"""Asking before a change is taken back."""

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.messages import Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.present.results import change_line, undo_card
from bot.service.admin import undoing


async def undo_message(request: Request, number: int | None) -> Message:
    context = request.context
    step = await undoing.plan_undo(context, number)
    card = await request.compute(undo_card, request.say, step, context.settings.zone)
    say = request.say.plain
    buttons = [
        UndoButton(f"undo:{step.change.id}:{context.results.revision}", say("button.undo")),
        LeaveButton("undo:no", say("button.cancel")),
    ]
    return Message(card, buttons)


class UndoButton(LastingButton, template=r"undo:(?P<change>\d+):(?P<revision>\d+)"):
    """Takes the change back."""

    look = discord.ButtonStyle.danger
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        context = request.context
        number = int(self.parts["change"])
        if int(self.parts["revision"]) != context.results.revision:
            message = await undo_message(request, number)
            message.card.sections.insert(0, [request.say("change.stale")])
            return message
        undone = await undoing.take(context, await undoing.plan_undo(context, number))
        return note(change_line(request.say, undone, context.settings.zone))


class LeaveButton(LastingButton, template=r"undo:no"):
    """Leaves the change standing."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        return note(request.say("change.left"))


BUTTONS = (UndoButton, LeaveButton)
