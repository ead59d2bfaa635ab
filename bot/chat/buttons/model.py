"""The buttons under the offer to remember last season."""

from contextlib import suppress
from typing import Any

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.messages import Message, render
from bot.chat.next_step import with_next_step
from bot.chat.request import Interaction, Request, voice_for
from bot.chat.responding import Reply, show_error
from bot.present.card import note
from bot.service.admin import model_advice
from bot.service.context import Context
from bot.text import UserError


class UseFormButton(LastingButton, template=r"use-form:(?P<server>\d{1,19})"):
    """Switches a club to `form`.

    It may be in a direct message, which has no server. So its id names one, and it checks rights.
    """

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        await model_advice.remember_earlier_seasons(request.context)
        return await with_next_step(request, note(request.say("advice.switched")))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.guild_id:
            await super().callback(interaction)
        else:
            await self._press_in_direct_message(interaction)

    async def _press_in_direct_message(self, interaction: Interaction) -> None:
        await interaction.response.defer()
        try:
            context = await _context_of_admin(interaction, int(self.parts["server"]))
            await model_advice.remember_earlier_seasons(context)
        except Exception as error:
            await show_error(interaction, error)
            return
        say = voice_for(interaction)
        done = await render(say, Message(note(say("advice.switched"))))
        await interaction.edit_original_response(**done.for_editing())


class StartAfreshButton(LastingButton, template=r"start-afresh"):
    """Declines the offer."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        return await with_next_step(request, note(request.say("advice.declined")))


async def _context_of_admin(interaction: Interaction, server_id: int) -> Context:
    guild = interaction.client.get_guild(server_id)
    if not guild:
        raise UserError("button.gone")
    context = await interaction.client.resources.service.context(server_id)
    role_id = context.settings.role_id
    with suppress(discord.NotFound):  # they have left the server
        member = await guild.fetch_member(interaction.user.id)
        if member.guild_permissions.manage_guild or (role_id and member.get_role(role_id)):
            return context
    raise UserError("access.admin_only")


BUTTONS = (UseFormButton, StartAfreshButton)
