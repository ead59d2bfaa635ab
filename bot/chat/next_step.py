"""The one next step under an admin's reply, from choosing a channel up to the club's first post.

What the buttons do is in `buttons/first_evening.py` and `buttons/model.py`. Here they are only ids
and labels, since those modules end their own replies with the next step.
"""

from typing import Any

import discord
from discord import ButtonStyle

from bot.chat.messages import MAX_BUTTON_LABEL, Message
from bot.chat.request import Request
from bot.present.card import Card, clip
from bot.present.common import shortened
from bot.present.voice import Voice
from bot.service.admin import model_advice
from bot.service.posting import first_post
from bot.service.posting.first_post import Unposted

MAX_DATE_BUTTONS = 10

Items = list[discord.ui.Item[Any]]


async def with_next_step(request: Request, card: Card) -> Message:
    """Return a reply that ends with what to do next. A club that is up and running gets nothing."""
    request = await request.refreshed()
    context = request.context
    if await model_advice.take_offer(context):
        card.add(request.say("advice.offer"))
        remember = remember_button(request.say, context.club.server_id or 0)
        return Message(card, [remember, _button("start-afresh", request.say("advice.decline"))])
    if await first_post.has_posted(context):
        return Message(card)
    return await towards_a_post(request, card)


async def towards_a_post(request: Request, card: Card) -> Message:
    """Return a reply that ends with the first thing that a post still lacks."""
    say = request.say
    context = request.context
    if not context.settings.channel_id:
        card.add(say("first.channel"))
        return Message(card, [channel_menu(say)])
    if not any(race.order for course in context.results.courses.values() for race in course.races):
        card.add(say("first.results"))
        return Message(card, _ways_to_add_results(say))
    unposted = await first_post.unposted(context)
    items: Items = []
    if unposted.dated:
        card.add(_when_the_post_comes(request, unposted))
        card.add(say("first.routine") if unposted.due else "")  # the admin may stop here and wait
        items.append(_button("first:post", say("first.post_button"), ButtonStyle.primary))
    if undated := unposted.undated[:MAX_DATE_BUTTONS]:
        card.add(say("first.undated", courses=[race.course.name for race in undated]))
        for race in undated:
            label = say.plain("first.date_button", course=shortened(race.course.name))
            items.append(_button(f"first:date:{race.id}", label, ButtonStyle.primary))
    if unposted.dated and not unposted.due:
        items += _ways_to_add_results(say, ButtonStyle.secondary)
    return Message(card, items)


def _when_the_post_comes(request: Request, unposted: Unposted) -> str:
    context = request.context
    if not unposted.due:
        return request.say("first.old", date=max(unposted.dated))
    if unposted.due <= context.now:
        return request.say("first.on_its_way")
    return request.say("first.due", when=unposted.due.astimezone(context.settings.zone))


def channel_menu(say: Voice) -> discord.ui.ChannelSelect[Any]:
    return discord.ui.ChannelSelect(
        custom_id="first:channel",
        placeholder=say.plain("hello.button"),
        channel_types=[discord.ChannelType.text, discord.ChannelType.news],
    )


def remember_button(say: Voice, server_id: int) -> discord.ui.Button[Any]:
    return _button(f"use-form:{server_id}", say("advice.button"), ButtonStyle.primary)


def _ways_to_add_results(say: Voice, style: ButtonStyle = ButtonStyle.primary) -> Items:
    return [
        _button("first:upload", say("first.upload_button"), style),
        _button("first:link", say("first.link_button")),
    ]


def _button(
    custom_id: str, label: str, style: ButtonStyle = ButtonStyle.secondary
) -> discord.ui.Button[Any]:
    return discord.ui.Button(custom_id=custom_id, label=clip(label, MAX_BUTTON_LABEL), style=style)
