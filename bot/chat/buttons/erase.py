"""Asking before names are erased. The ids carry what was asked for and which ticks were changed."""

from collections.abc import Mapping

import discord

from bot.chat.buttons.lasting import LastingButton, LastingMenu
from bot.chat.messages import Message, in_menus, whole_or_attached
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.present.erasure import erased_card, match_line, question_card
from bot.service.admin.erasing.erasure import Erasure, erase, plan_again
from bot.service.admin.erasing.search import Wanted

# `changed` has a bit for each match, in hexadecimal.
STATE = r"(?P<entry>\w*):(?P<sailor>\w*):(?P<revision>\d+):(?P<changed>[0-9a-f]+)"


def erase_message(request: Request, erasure: Erasure) -> Message:
    say = request.say.plain
    wanted = erasure.wanted
    bits = sum(1 << at for at in erasure.changed)
    state = f"{wanted.entry_id}:{wanted.sailor}:{request.context.results.revision}:{bits:x}"
    labels = {
        str(at): f"{at + 1}. {match_line(say, match)}"
        for at, match in enumerate(erasure.matches)
        if match.likeness != "asked"
    }
    ticked = [value for value in labels if erasure.is_ticked(int(value))]
    menus = [
        TickMenu.of(f"erase-ticks:{number}:{state}", say("erase.menu"), part, ticked)
        for number, part in enumerate(in_menus(labels))
    ]
    erase_button = EraseButton(f"erase:{state}", say("erase.button"))
    items = [*menus, erase_button, KeepButton("erase:no", say("button.cancel"))]
    return whole_or_attached(request.say, lambda voice: question_card(voice, erasure), items)


async def _as_shown(request: Request, state: Mapping[str, str]) -> Erasure | Message:
    """Return the erasure that was shown or, if the results have changed since, a new question."""
    erasure = await plan_again(request.context, Wanted(state["entry"], state["sailor"]))
    if int(state["revision"]) != request.context.results.revision:
        message = erase_message(request, erasure)
        message.card.sections.insert(0, [request.say("change.stale")])
        return message
    bits = int(state["changed"], 16)
    return erasure.changing(at for at in range(len(erasure.matches)) if bits >> at & 1)


class TickMenu(LastingMenu, template=rf"erase-ticks:\d:{STATE}"):
    """Ticks the matches that are to be erased."""

    async def choose(self, request: Request) -> Reply:
        erasure = await _as_shown(request, self.parts)
        if isinstance(erasure, Message):
            return erasure
        offered = map(int, self.offered_in(request.interaction))
        changed = [at for at in offered if erasure.is_ticked(at) != (str(at) in self.item.values)]
        return erase_message(request, erasure.changing(changed))


class EraseButton(LastingButton, template=rf"erase:{STATE}"):
    """Erases what is ticked."""

    look = discord.ButtonStyle.danger
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        erasure = await _as_shown(request, self.parts)
        if isinstance(erasure, Message):
            return erasure
        erased = await erase(request.context, erasure)
        return whole_or_attached(request.say, lambda voice: erased_card(voice, erased))


class KeepButton(LastingButton, template=r"erase:no"):
    """Leaves the names as they are."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        return note(request.say("erase.cancelled"))


BUTTONS = (TickMenu, EraseButton, KeepButton)
