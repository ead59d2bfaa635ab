"""The menu under a question of which course was meant."""

from typing import Any

import discord
from discord import app_commands

from bot.chat.buttons.lasting import LastingMenu
from bot.chat.course_question import MENU_ID, SlashCommand, options_in_footer
from bot.chat.request import Interaction


class CourseMenu(LastingMenu, template=MENU_ID):
    """Runs the command again with the chosen course. The command checks rights, as always."""

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        _, name, option, _ = self.custom_id.split(":")
        command = _command_named(interaction, name)
        assert interaction.message  # a menu is always in one
        options = options_in_footer(command, interaction.message.embeds[0].footer.text or "")
        options[option] = self.item.values[0]
        run: Any = command.callback
        await run(interaction, **options)


def _command_named(interaction: Interaction, name: str) -> SlashCommand:
    for top in interaction.client.resources.commands:
        for command in top.walk_commands() if isinstance(top, app_commands.Group) else [top]:
            if isinstance(command, app_commands.Command) and command.qualified_name == name:
                return command
    raise LookupError(name)
