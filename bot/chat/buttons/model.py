"""The button under the advice that the `form` model has done better."""

from contextlib import suppress
from typing import Any

import discord

from bot.chat.buttons.lasting import LastingButton
from bot.chat.messages import Message, render
from bot.chat.request import Interaction, voice_for
from bot.chat.responding import show_error
from bot.present.card import note
from bot.service.admin import settings
from bot.service.context import Context
from bot.text import UserError


class UseFormButton(LastingButton, template=r"use-form:(?P<server>\d{1,19})"):
    """Switches a club to `form`.

    It is sent in a direct message, which has no server. So its id names one, and it checks rights.
    """

    look = discord.ButtonStyle.primary

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await interaction.response.defer()
        try:
            context = await _context_of_admin(interaction, int(self.parts["server"]))
            await settings.change(context, {"model": "form"})
        except Exception as error:
            await show_error(interaction, error)
            return
        say = voice_for(interaction)
        done = await render(say, Message(note(say("advice.switched"))))
        await interaction.edit_original_response(**done.for_editing())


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
