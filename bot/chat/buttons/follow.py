"""The buttons, menus and form of `/results follow`: choose what to follow, load it, or stop."""

from typing import Any

import discord

from bot.chat.buttons.lasting import FormButton, LastingButton, LastingMenu
from bot.chat.buttons.preview import preview_message
from bot.chat.forms import Form
from bot.chat.messages import MAX_CHOICES, Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import Card
from bot.present.offer import offer_card
from bot.present.status import follow_lines
from bot.present.voice import Voice
from bot.service.following import control, courses, offers
from bot.service.following.offers import Offer

OFFER = r"follow:(?P<offer>[0-9a-f]{16})"
MAX_FLEET_MENUS = 3  # a message has five rows, and the series and the buttons need one each


def offer_message(request: Request, offer: Offer) -> Message:
    say = request.say.plain
    items: list[discord.ui.Item[Any]] = []
    if offer.fleets and len(offer.options) > 1:
        items += [*_fleet_menus(say, offer), _series_menu(say, offer)]
    items.append(FollowButton(f"follow:{offer.reference}:follow", say("button.follow")))
    items.append(GroupButton(f"follow:{offer.reference}:group", say("button.group")))
    return Message(offer_card(request.say, offer, offer.lines), items)


def _fleet_menus(say: Voice, offer: Offer) -> list[LastingMenu]:
    numbered = [(str(number), fleet) for number, fleet in enumerate(offer.fleets)]
    pages = [numbered[at : at + MAX_CHOICES] for at in range(0, len(numbered), MAX_CHOICES)]
    return [
        FleetMenu.of(f"follow:{offer.reference}:fleet:{at}", say("follow.pick_fleet"), dict(page))
        for at, page in enumerate(pages[:MAX_FLEET_MENUS])
        if len(numbered) > 1
    ]


def _series_menu(say: Voice, offer: Offer) -> LastingMenu:
    names = {option.feed.address: option.feed.name for option in offer.shown}
    ticked = [option.feed.address for option in offer.shown if option.suggested]
    prompt = say("follow.pick_series", fleet=offer.fleet_shown)
    return SeriesMenu.of(f"follow:{offer.reference}:series", prompt, names, ticked)


async def following_message(request: Request) -> Message:
    say = request.say.plain
    links = await courses.links(request.context)
    card = Card()
    card.add(*follow_lines(request.say, links, request.context.settings.zone))
    titles = {link.follow.id: link.follow.title for link in links[:MAX_CHOICES]}
    if len(links) > 1:
        load = LoadMenu.of("following:load", say("button.load"), titles)
        return Message(card, [load, StopMenu.of("following:stop", say("follow.pick_stop"), titles)])
    return Message(card, [LoadButton(f"load:{each}", say("button.load")) for each in titles])


async def _started(request: Request, offer: Offer, lines: list[str]) -> Message:
    await control.start(request.context, offer, lines, request.user_id)
    message = await following_message(await request.refreshed())
    if not request.context.results.courses:
        message.card.add(request.say("first.load"))
    return message


async def _loaded(request: Request, follow_id: str) -> Message:
    follow = await control.by_id(request.context, follow_id)
    draft, left_out = await control.season_so_far(request.context, request.resources.web, follow)
    draft.answers.typed_order = request.say.language.date_order
    message = await preview_message(await request.refreshed(), draft)
    message.card.add(*map(request.say.say, left_out))
    return message


class FollowButton(LastingButton, template=rf"{OFFER}:follow"):
    """Starts following what the offer suggests."""

    look = discord.ButtonStyle.success
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        offer = await offers.kept(request.context, self.parts["offer"])
        return await _started(request, offer, offer.lines)


class GroupButton(FormButton, template=rf"{OFFER}:group"):
    """Opens the form in which the offer's courses can be changed."""

    async def form(self, request: Request) -> Form:
        offer = await offers.kept(request.context, self.parts["offer"])
        return GroupForm(request.say.plain, offer)


class GroupForm(Form):
    """The offer as `name = course` lines. Submitting it starts following them."""

    in_place = True

    def __init__(self, say: Voice, offer: Offer) -> None:
        super().__init__(say("button.group"), say("follow.form_label"), text="\n".join(offer.lines))
        self._reference = offer.reference

    async def submit(self, request: Request) -> Reply:
        offer = await offers.kept(request.context, self._reference)
        return await _started(request, offer, self.typed.splitlines())


class LoadButton(LastingButton, template=r"load:(?P<follow>[0-9a-f]*)"):
    """Previews the season so far of the one followed link."""

    look = discord.ButtonStyle.primary
    admin = True

    async def press(self, request: Request) -> Reply:
        return await _loaded(request, self.parts["follow"])


class FleetMenu(LastingMenu, template=rf"{OFFER}:fleet:\d"):
    """Chooses which fleet's series the offer shows."""

    async def choose(self, request: Request) -> Reply:
        offer = await offers.kept(request.context, self.custom_id.split(":")[1])
        offer.fleet_shown = offer.fleets[int(self.item.values[0])]
        await offers.keep(request.context, offer)
        return offer_message(request, offer)


class SeriesMenu(LastingMenu, template=rf"{OFFER}:series"):
    """Ticks which of the shown fleet's series to follow."""

    async def choose(self, request: Request) -> Reply:
        offer = await offers.kept(request.context, self.custom_id.split(":")[1])
        offers.choose_in_fleet(offer, self.item.values)
        await offers.keep(request.context, offer)
        return offer_message(request, offer)


class LoadMenu(LastingMenu, template=r"following:load"):
    """Previews the season so far of one of several followed links."""

    in_place = False

    async def choose(self, request: Request) -> Reply:
        return await _loaded(request, self.item.values[0])


class StopMenu(LastingMenu, template=r"following:stop"):
    """Stops following one of several links."""

    async def choose(self, request: Request) -> Reply:
        follow = await control.by_id(request.context, self.item.values[0])
        await control.stop(request.context, [follow])
        return await following_message(request)


BUTTONS = (FollowButton, GroupButton, LoadButton, FleetMenu, SeriesMenu, LoadMenu, StopMenu)
