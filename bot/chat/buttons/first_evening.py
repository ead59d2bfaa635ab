"""The buttons and forms that lead a new club's admin from the hello to the first post."""

import re
from typing import Any, Self

import discord
from discord.ui import ChannelSelect, DynamicItem

from bot.chat.buttons.follow import offer_message
from bot.chat.buttons.lasting import FormButton, LastingButton
from bot.chat.buttons.preview import preview_message
from bot.chat.forms import FileForm, Form
from bot.chat.messages import Message
from bot.chat.next_step import channel_menu, towards_a_post, with_next_step
from bot.chat.posting_by_hand import post_now
from bot.chat.request import Request
from bot.chat.responding import Reply, respond
from bot.chat.setting_up import change_settings, usable_channel_id
from bot.present.card import Card, note
from bot.present.status import channel_chosen
from bot.present.voice import Voice
from bot.readers.source import check_size
from bot.service.admin import editing
from bot.service.following import offers
from bot.service.importing import uploads
from bot.service.posting import first_post
from bot.text import UserError


class StartButton(LastingButton, template=r"first:start"):
    """Under the hello. Shows an admin the menu of channels."""

    look = discord.ButtonStyle.primary
    admin = True

    async def press(self, request: Request) -> Reply:
        return Message(note(request.say("first.channel")), [channel_menu(request.say)])


class ChannelMenu(DynamicItem[ChannelSelect[Any]], template=r"first:channel"):
    """Sets the channel for posts."""

    @classmethod
    async def from_custom_id(
        cls,
        interaction: discord.Interaction[Any],
        item: discord.ui.Item[Any],
        match: re.Match[str],
        /,
    ) -> Self:
        return cls(ChannelSelect(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        await respond(interaction, self.choose, admin=True, in_place=True)

    async def choose(self, request: Request) -> Reply:
        channel_id = usable_channel_id(request, self.item.values[0].id)
        request = await change_settings(request, {"channel_id": channel_id})
        card = note(channel_chosen(request.say, request.context.settings))
        return await with_next_step(request, card)


class UploadButton(FormButton, template=r"first:upload"):
    """Opens the form for a file of results."""

    async def form(self, request: Request) -> FileForm:
        say = request.say.plain
        return UploadForm(say("first.upload_button"), say("first.file"), say("option.file.about"))


class UploadForm(FileForm):
    """Previews a file, as `/results upload` does."""

    async def submit(self, request: Request) -> Reply:
        check_size(self.file.size)
        files = [(self.file.filename, await self.file.read())]
        draft = await request.compute(uploads.read_files, request.context, files, [], None)
        draft.answers.typed_order = request.say.language.date_order
        return await preview_message(request, draft)


class LinkButton(FormButton, template=r"first:link"):
    """Opens the form for a link to follow."""

    async def form(self, request: Request) -> Form:
        say = request.say.plain
        return LinkForm(say("first.link_button"), say("first.link"), example=say("first.sites"))


class LinkForm(Form):
    """Offers to follow a link, as `/results follow` does."""

    one_line = True

    async def submit(self, request: Request) -> Reply:
        offer = await offers.look_up(request.context, request.resources.web, self.typed, None)
        return offer_message(request, offer)


class DateButton(FormButton, template=r"first:date:(?P<race>\w+)"):
    """Opens the form for the day of a course's latest race."""

    async def form(self, request: Request) -> Form:
        return DateForm(request.say.plain, self.parts["race"])


class DateForm(Form):
    """Gives a race its date, as `/results edit` does."""

    one_line = True
    in_place = True

    def __init__(self, say: Voice, race_id: str) -> None:
        super().__init__(say("first.date_title"), say("first.date"), example=say("first.a_date"))
        self._race_id = race_id

    async def submit(self, request: Request) -> Reply:
        races = first_post.undated_scorings(request.context, self._race_id)
        if not races:
            raise UserError("button.gone")
        card = Card()
        for race in races:
            wanted = editing.Wanted(date=self.typed)
            change = await editing.edit_race(request.context, race.id, request.when(), wanted)
            card.add(request.say("first.dated", race=change.after))
            request = await request.refreshed()
        return await towards_a_post(request, card)


class PostNowButton(LastingButton, template=r"first:post"):
    """Sends the first post, as `/results post` does, and says how the club goes on from here."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        card = await post_now(request, course=None)
        card.add(request.say("first.done"), request.say("first.routine"))
        return await towards_a_post(request, card)  # another course may still lack its date


BUTTONS = (StartButton, ChannelMenu, UploadButton, LinkButton, DateButton, PostNowButton)
