"""Under `/results follow`: follow an event's classes, group them, and load the season so far."""

import discord

from bot.chat.buttons.lasting import FormButton, LastingButton
from bot.chat.buttons.preview import preview_message
from bot.chat.forms import Form
from bot.chat.messages import Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import Card
from bot.present.status import follow_lines
from bot.present.voice import Voice
from bot.service.following import control

FOLLOW = r"follow:(?P<event>[0-9a-f]{16})"


async def classes_message(request: Request, link: str) -> Message:
    say = request.say
    event = await control.look_up(request.context, request.resources.web, link)
    card = Card()
    card.add(say("follow.classes"), *(say.show(line) for line in event.lines))
    card.add(say("follow.how"))
    buttons = [
        FollowButton(f"follow:{event.reference}:follow", say.plain("button.follow")),
        GroupButton(f"follow:{event.reference}:group", say.plain("button.group")),
    ]
    return Message(card, buttons)


async def following_message(request: Request) -> Message:
    current = await control.current(request.context)
    card = Card()
    card.add(*follow_lines(request.say, current, request.context.settings.zone))
    if not current or current.state == "off":
        return Message(card)
    return Message(card, [LoadButton("load:", request.say.plain("button.load"))])


class FollowButton(LastingButton, template=rf"{FOLLOW}:follow"):
    look = discord.ButtonStyle.success
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        event = await control.looked_up(request.context, self.parts["event"])
        await control.start(request.context, event, event.lines, request.user_id)
        return await following_message(await request.refreshed())


class GroupButton(FormButton, template=rf"{FOLLOW}:group"):
    async def form(self, request: Request) -> Form:
        event = await control.looked_up(request.context, self.parts["event"])
        return GroupForm(request.say.plain, self.parts["event"], "\n".join(event.lines))


class GroupForm(Form):
    in_place = True

    def __init__(self, say: Voice, reference: str, classes: str) -> None:
        super().__init__(say("button.group"), say("follow.form_label"), text=classes)
        self._reference = reference

    async def submit(self, request: Request) -> Reply:
        event = await control.looked_up(request.context, self._reference)
        await control.start(request.context, event, self.typed.splitlines(), request.user_id)
        return await following_message(await request.refreshed())


class LoadButton(LastingButton, template=r"load:"):
    look = discord.ButtonStyle.primary
    admin = True

    async def press(self, request: Request) -> Reply:
        draft = await control.season_so_far(request.context, request.resources.web)
        return await preview_message(await request.refreshed(), draft)


BUTTONS = (FollowButton, GroupButton, LoadButton)
