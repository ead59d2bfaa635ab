"""**My boat** under a post, and the menu and buttons of the private card that it opens."""

import datetime as dt
from collections.abc import Mapping, Sequence

import discord

from bot.chat.buttons.lasting import LastingButton, LastingMenu
from bot.chat.messages import MAX_CHOICES, Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import Card
from bot.present.common import shortened
from bot.present.my_boat import my_boat_card
from bot.present.voice import Voice
from bot.service.members import intentions, profile
from bot.service.members.my_boat import MyBoat, Posted, boats_to_choose_among, my_boat
from bot.service.results.boats import Boat
from bot.text import UserError

POSTED = r"mine:(?P<course>[0-9a-f]{12}):(?P<first>\d{4}-\d\d-\d\d):(?P<day>\d{4}-\d\d-\d\d)"
MAX_MENUS = 5  # the rows of a message


def my_boat_id(posted: Posted) -> str:
    return f"mine:{posted.course_id}:{posted.first_day}:{posted.day}"


def _posted(parts: Mapping[str, str]) -> Posted:
    days = map(dt.date.fromisoformat, (parts["first"], parts["day"]))
    return Posted(parts["course"], *days)


async def _my_boat(request: Request, posted: Posted) -> list[MyBoat]:
    context = request.context
    own = await profile.own_boats(context, request.user_id)
    return await request.compute(my_boat, context, posted, own, await intentions.lineups(context))


async def _card_or_menu(request: Request, posted: Posted) -> Message:
    scorings = await _my_boat(request, posted)
    if not scorings:
        return await _menu(request, posted)
    say = request.say
    start = my_boat_id(posted)
    buttons: list[LastingButton] = []
    if scorings[0].fleet.upcoming:
        sailing = SailingButton(f"{start}:yes", say("sailing.yes"))
        sailing.item.style = discord.ButtonStyle.success
        buttons += [sailing, SailingButton(f"{start}:no", say("sailing.no"))]
    buttons.append(ChangeBoatButton(f"{start}:change", say("mine.change")))
    return Message(await request.compute(my_boat_card, say, scorings), buttons)


async def _menu(request: Request, posted: Posted) -> Message:
    say = request.say
    boats = await request.compute(boats_to_choose_among, request.context, posted)
    own = await profile.own_boats(request.context, request.user_id)
    card = Card()
    card.add(say("mine.which"))
    if own:
        card.add(say("mine.replaces", boats=[boat.with_course for boat in own]))
    card.add(say("mine.not_listed"))
    pages = [boats[first : first + MAX_CHOICES] for first in range(0, len(boats), MAX_CHOICES)]
    menus = [
        BoatMenu.of(
            f"{my_boat_id(posted)}:menu:{number}",
            _prompt(say.plain, page) if pages[1:] else say.plain("mine.choose"),
            {boat.lead.id: boat.name for boat in page},
        )
        for number, page in enumerate(pages[:MAX_MENUS])
    ]
    return Message(card, menus)


def _prompt(say: Voice, boats: Sequence[Boat]) -> str:
    return say("mine.from_to", first=shortened(boats[0].name), last=shortened(boats[-1].name))


class MyBoatButton(LastingButton, template=POSTED):
    """Shows the member's card, or first asks which boat is theirs."""

    look = discord.ButtonStyle.primary

    async def press(self, request: Request) -> Reply:
        return await _card_or_menu(request, _posted(self.parts))


class ChangeBoatButton(LastingButton, template=rf"{POSTED}:change"):
    """Brings the menu back, for a member who chose wrongly."""

    in_place = True

    async def press(self, request: Request) -> Reply:
        return await _menu(request, _posted(self.parts))


class BoatMenu(LastingMenu, template=rf"{POSTED}:menu:\d"):
    """Remembers the member's boat, as `/iam` does, and shows its card."""

    admin = False

    async def choose(self, request: Request) -> Reply:
        boat = request.context.results.boat_of(self.item.values[0])
        if not boat:
            raise UserError("button.gone")
        await profile.remember_entries(request.context, request.user_id, boat.entries)
        return await _card_or_menu(request, _posted(self.parts))


class SailingButton(LastingButton, template=rf"{POSTED}:(?P<answer>yes|no)"):
    """Notes whether the boat sails the race that the card is about, and shows the card afresh."""

    in_place = True

    async def press(self, request: Request) -> Reply:
        posted = _posted(self.parts)
        for mine in (await _my_boat(request, posted))[:1]:
            if race := mine.fleet.upcoming:
                is_sailing = self.parts["answer"] == "yes"
                await intentions.declare(
                    request.context, request.user_id, mine.boat.course.id, is_sailing, race.weekday
                )
        return await _card_or_menu(request, posted)


BUTTONS = (MyBoatButton, ChangeBoatButton, BoatMenu, SailingButton)
