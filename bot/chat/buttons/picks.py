"""Picks: opening a course's duels, picking a side, the table, and erasing one's picks."""

import discord

from bot.chat.buttons.lasting import LastingButton, LastingMenu
from bot.chat.messages import MAX_CHOICES, Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.present.common import shortened
from bot.present.picks import slate_card, table_card
from bot.present.voice import Voice
from bot.service.picks import playing
from bot.service.picks.overview import Overview, overview
from bot.service.picks.playing import Slate
from bot.service.results.club import CourseResults

ID = r"[0-9a-f]{12}"


class PicksButton(LastingButton, template=rf"picks:open:(?P<course>{ID})(:(?P<series>{ID}))?"):
    """Opens this week's duels in a post's series, even from under an earlier post."""

    look = discord.ButtonStyle.primary

    async def press(self, request: Request) -> Reply:
        course = request.context.results.course_of_button(self.parts["course"])
        return await slate_message(request, course, self.parts["series"])


class PicksMenu(LastingMenu, template=r"picks:courses"):
    """The courses whose duels can be opened."""

    admin = False
    in_place = False

    async def choose(self, request: Request) -> Reply:
        course = request.context.results.course_of_button(self.item.values[0])
        return await slate_message(request, course)


class SideButton(LastingButton, template=rf"picks:side:(?P<duel>{ID}):(?P<side>[01])"):
    """Picks one boat of a duel."""

    in_place = True

    async def press(self, request: Request) -> Reply:
        name = request.interaction.user.display_name
        side = int(self.parts["side"])
        slate = await playing.pick(request.context, request.user_id, name, self.parts["duel"], side)
        return _with_buttons(request.say, slate)


class PickersButton(LastingButton, template=r"picks:table"):
    """Shows the table of pickers."""

    async def press(self, request: Request) -> Reply:
        found = await overview(request.context, request.when(), await request.asker())
        return table_message(request, found)


class ErasePicksButton(LastingButton, template=r"picks:erase"):
    """Asks whether to erase the member's picks."""

    async def press(self, request: Request) -> Reply:
        sure = SureEraseButton("picks:erase:sure", request.say.plain("picks.erase_sure_button"))
        return Message(note(request.say("picks.erase_question")), [sure])


class SureEraseButton(LastingButton, template=r"picks:erase:sure"):
    """Erases the member's picks."""

    look = discord.ButtonStyle.danger
    in_place = True

    async def press(self, request: Request) -> Reply:
        await playing.erase_picks(request.context, request.user_id)
        return note(request.say("picks.erased"))


async def slate_message(
    request: Request, course: CourseResults, series_id: str | None = None
) -> Message:
    slate = await playing.open_slate(request.context, course, request.user_id, series_id)
    return _with_buttons(request.say, slate)


def table_message(request: Request, found: Overview, with_menu: bool = False) -> Message:
    say = request.say.plain
    card = table_card(request.say, found, request.user_id)
    erase = ErasePicksButton("picks:erase", say("picks.erase_button"))
    if not with_menu:
        return Message(card, [erase])
    courses = {course.id: course.name for course in found.courses[:MAX_CHOICES]}
    return Message(card, [PicksMenu.of("picks:courses", say("picks.menu"), courses), erase])


def _with_buttons(say: Voice, slate: Slate) -> Message:
    """A row for each duel. Its number keeps the labels apart when a boat is in two."""
    buttons: list[LastingButton] = []
    for row, view in enumerate(slate.duels):
        if view.is_off:
            continue
        for side, boat in enumerate(view.boats):
            button = SideButton(
                f"picks:side:{view.duel.id}:{side}", f"{row + 1}. {shortened(boat)}"
            )
            button.row = row
            if slate.sides.get(view.duel.id) == side:
                button.item.style = discord.ButtonStyle.success
            buttons.append(button)
    table = PickersButton("picks:table", say.plain("picks.table_button"))
    table.row = len(slate.duels)
    return Message(slate_card(say, slate), [*buttons, table])


BUTTONS = (PicksButton, PicksMenu, SideButton, PickersButton, ErasePicksButton, SureEraseButton)
