"""The preview of an upload, with its questions and its Save button."""

import asyncio
import re
from typing import Any, Self

import discord
from discord.ui import DynamicItem, Select

from bot.chat.buttons.lasting import LastingButton
from bot.chat.forms import Form
from bot.chat.messages import MAX_CHOICE, MAX_CHOICES, MAX_DESCRIPTION, Message
from bot.chat.responding import Reply, Request, open_form, respond
from bot.present.card import Card, clip, length, note
from bot.present.preview import preview_card, saved_card
from bot.present.voice import Voice
from bot.service.context import OutOfDateError
from bot.service.importing import uploads
from bot.service.importing.draft import Draft, Question
from bot.service.importing.plan import Plan

MAX_MENUS = 4  # a message has five rows, and the buttons need one
MAX_FULL_PREVIEW_BYTES = 5_000_000


async def preview_message(
    request: Request, draft: Draft, replaces: str | None = None, stale: bool = False
) -> Message:
    say = request.say
    plan = await uploads.preview(request.context, draft)
    card, whole = await asyncio.to_thread(_cards, say, plan)
    if stale:
        card.sections.insert(0, [say("preview.stale")])
    if not plan.edit and not plan.questions:
        await uploads.discard(request.context, replaces or "")
        return Message(card)
    draft_id = await uploads.keep(request.context, draft, replaces)
    items: list[discord.ui.Item[Any]] = [
        AnswerMenu.of(say.plain, draft_id, number, question)
        for number, question in enumerate(plan.questions[:MAX_MENUS])
        if question.choices
    ]
    actions = {
        "save": not plan.blocked,
        "type": any(q.free_text for q in plan.questions),
        "accept": len(plan.proposals) > 1,
        "cancel": True,
    }
    for action in filter(actions.get, actions):
        style = discord.ButtonStyle.success if action == "save" else discord.ButtonStyle.secondary
        items.append(
            DraftButton(f"draft:{draft_id}:{action}", say.plain(f"button.{action}"), style)
        )
    return Message(
        card, items, {"preview.txt": whole.encode()[:MAX_FULL_PREVIEW_BYTES]} if whole else {}
    )


def _cards(say: Voice, plan: Plan) -> tuple[Card, str]:
    """The preview and, where Discord's limits cut it, all of it as text."""
    card = preview_card(say, plan)
    cut = length(card.body()) > MAX_DESCRIPTION - 200 or "…" in card.body()
    return card, preview_card(say.plain, plan).as_text() if cut else ""


async def _with_answer(
    request: Request, draft_id: str, number: int, answer: str | int | None
) -> Reply:
    """Answer question `number` with text or a choice's index; None accepts every proposal."""
    draft = await uploads.kept(request.context, draft_id)
    if draft.revision != request.context.book.ledger.revision:  # the questions may differ now
        return await preview_message(request, draft, draft_id, stale=True)
    plan = await uploads.preview(request.context, draft)
    if answer is None:
        uploads.accept_proposals(draft, plan)
    else:
        question = plan.questions[number]
        draft.give(
            question.option,
            question.written(answer if isinstance(answer, str) else question.choices[answer].value),
        )
    return await preview_message(request, draft, draft_id)


async def _save(request: Request, draft_id: str) -> Reply:
    draft = await uploads.kept(request.context, draft_id)
    try:
        if draft.revision != request.context.book.ledger.revision:
            raise OutOfDateError
        plan = await uploads.preview(request.context, draft)
        await uploads.save(request.context, draft, plan)
    except OutOfDateError:
        return await preview_message(await request.refreshed(), draft, draft_id, stale=True)
    await uploads.discard(request.context, draft_id)
    card = saved_card(request.say, plan)
    card.add("" if request.context.settings.channel_id else request.say("setup.no_channel"))
    return card


class DraftButton(LastingButton, template=r"draft:[0-9a-f]{16}:(?:save|type|accept|cancel)"):
    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        draft_id, action = self.reference.split(":")

        async def form(request: Request) -> Form:
            say = request.say.plain
            return Form(
                say("preview.title"),
                say("button.type"),
                lambda later, text: _with_answer(later, draft_id, 0, text),
                one_line=True,
                in_place=True,
            )

        async def handler(request: Request) -> Reply:
            if action == "cancel":
                await uploads.discard(request.context, draft_id)
                return note(request.say("preview.cancelled"))
            return await (
                _save(request, draft_id)
                if action == "save"
                else _with_answer(request, draft_id, 0, None)
            )

        await (
            open_form(interaction, form)
            if action == "type"
            else respond(interaction, handler, admin=True, in_place=True)
        )


class AnswerMenu(DynamicItem[Select[Any]], template=r"answer:([0-9a-f]{16}):(\d)"):
    @classmethod
    def of(cls, say: Voice, draft_id: str, number: int, question: Question) -> Self:
        choices = list(enumerate(question.choices))
        options = [
            discord.SelectOption(label=clip(say.say(choice.label), MAX_CHOICE), value=str(index))
            for index, choice in choices[:-1][: MAX_CHOICES - 1] + choices[-1:]
        ]
        placeholder = clip(question.subject or say.say(question.text), MAX_CHOICE)
        return cls(
            Select(
                custom_id=f"answer:{draft_id}:{number}", placeholder=placeholder, options=options
            )
        )

    @classmethod
    async def from_custom_id(
        cls,
        interaction: discord.Interaction[Any],
        item: discord.ui.Item[Any],
        match: re.Match[str],
        /,
    ) -> Self:
        return cls(Select(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        _, draft_id, number = self.custom_id.split(":")
        choice = int(self.item.values[0])
        await respond(
            interaction,
            lambda request: _with_answer(request, draft_id, int(number), choice),
            admin=True,
            in_place=True,
        )
