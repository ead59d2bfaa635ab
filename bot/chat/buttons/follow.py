"""`/results follow`: list an event's classes, group them, and load the season so far."""

from typing import Any

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.buttons.preview import preview_message
from bot.chat.forms import Form
from bot.chat.messages import Message
from bot.chat.responding import Reply, Request, open_form, respond
from bot.present.card import Card
from bot.present.status import follow_lines
from bot.service.following import control


async def follow(request: Request, link: str | None, stop: bool) -> Reply:
    if stop:
        await control.stop(request.context)
    elif link:
        say, card = request.say, Card()
        event = await control.look_up(request.context, request.interaction.client.site, link)
        card.add(say("follow.classes"), *(say.show(line) for line in event.lines))
        card.add(say("follow.how"))
        buttons = [
            FollowButton(f"follow:{event.reference}:{action}", say.plain(f"button.{action}"), style)
            for action, style in (
                ("follow", discord.ButtonStyle.success),
                ("group", discord.ButtonStyle.secondary),
            )
        ]
        return Message(card, buttons)
    return await _status(request)


async def _status(request: Request) -> Reply:
    current, card = await control.current(request.context), Card()
    card.add(*follow_lines(request.say, current, request.context.settings.zone))
    if not current or current.state == "off":
        return card
    return Message(
        card, [LoadButton("load:", request.say.plain("button.load"), discord.ButtonStyle.primary)]
    )


class FollowButton(LastingButton, template=r"follow:[0-9a-f]{16}:(?:follow|group)"):
    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        reference, action = self.reference.split(":")

        async def start(request: Request, text: str | None = None) -> Reply:
            event = await control.looked_up(request.context, reference)
            await control.start(
                request.context,
                event,
                event.lines if text is None else text.splitlines(),
                interaction.user.id,
            )
            return await _status(await request.refreshed())

        async def form(request: Request) -> Form:
            say, event = request.say.plain, await control.looked_up(request.context, reference)
            return Form(
                say("button.group"),
                say("follow.form_label"),
                start,
                text="\n".join(event.lines),
                in_place=True,
            )

        await (
            open_form(interaction, form)
            if action == "group"
            else respond(interaction, start, admin=True, in_place=True)
        )


class LoadButton(LastingButton, template=r"load:"):
    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        async def handler(request: Request) -> Reply:
            draft = await control.season_so_far(request.context, interaction.client.site)
            return await preview_message(await request.refreshed(), draft)

        await respond(interaction, handler, admin=True)
