"""The preview of an upload, with its questions and its Save button."""

from typing import Any

import discord

from bot.chat.buttons.lasting import FormButton, LastingButton, LastingMenu
from bot.chat.forms import Form
from bot.chat.messages import MAX_CHOICES, MAX_DESCRIPTION, MAX_MENUS, Message, in_menus
from bot.chat.next_step import with_next_step
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import Card, length, note
from bot.present.preview import preview_card, saved_card
from bot.present.voice import Voice
from bot.service.context import OutOfDateError
from bot.service.importing import draft as drafts
from bot.service.importing import uploads
from bot.service.importing.draft import Draft
from bot.service.importing.plan import Plan
from bot.service.importing.questions import Bulk, Question

MAX_FULL_PREVIEW_BYTES = 5_000_000
DRAFT = r"draft:(?P<draft>[0-9a-f]{16})"


async def preview_message(
    request: Request, draft: Draft, replaces: str | None = None, stale: bool = False
) -> Message:
    say = request.say
    plan = await uploads.preview(request.context, draft)
    card, whole = await request.compute(_cards, say, plan)
    if stale:
        card.sections.insert(0, [say("preview.stale")])
    if not plan.records and not plan.questions:
        await drafts.discard(request.context, replaces or "")
        return Message(card)
    draft_id = await drafts.store(request.context, draft, replaces)
    files = {"preview.txt": whole.encode()[:MAX_FULL_PREVIEW_BYTES]} if whole else {}
    return Message(card, _controls(say.plain, draft_id, plan), files)


def _cards(say: Voice, plan: Plan) -> tuple[Card, str]:
    """The preview and, where Discord's limits cut it, all of it as text."""
    card = preview_card(say, plan)
    cut = length(card.body()) > MAX_DESCRIPTION - 200 or "…" in card.body()
    return card, preview_card(say.plain, plan).as_text() if cut else ""


def _controls(say: Voice, draft_id: str, plan: Plan) -> list[discord.ui.Item[Any]]:
    """Return the preview's menus and buttons. A question with no room gets its turn later."""
    items: list[discord.ui.Item[Any]] = []
    for number, question in enumerate(plan.questions[:MAX_MENUS]):
        if question.blocking or not plan.blocked:
            menus = _answer_menus(say, draft_id, number, question)
            if len(items) + len(menus) <= MAX_MENUS:
                items += menus
    if not plan.blocked:
        items.append(SaveButton(f"draft:{draft_id}:save", say("button.save")))
    if any(question.free_text for question in plan.questions):
        items.append(TypeButton(f"draft:{draft_id}:type", say("button.type")))
    if len(plan.answerable_at_once("matches")) > 1:
        items.append(AcceptButton(f"draft:{draft_id}:matches", say("button.accept")))
    if plan.answerable_at_once("duplicates") and not plan.blocked:
        items.append(AcceptButton(f"draft:{draft_id}:duplicates", say("button.duplicates")))
    items.append(CancelButton(f"draft:{draft_id}:cancel", say("button.cancel")))
    return items


def _answer_menus(say: Voice, draft_id: str, number: int, question: Question) -> list[LastingMenu]:
    """Return a menu for each 25 of a question's choices, such as the columns of a wide table."""
    choices = list(enumerate(question.choices))
    # The last choice is always offered, as it is the one for "none of these".
    shown = choices[:-1][: MAX_MENUS * MAX_CHOICES - 1] + choices[-1:]
    parts = in_menus({str(index): say.say(choice.label) for index, choice in shown})
    prompt = question.subject or say.say(question.text)
    return [
        AnswerMenu.of(
            f"answer:{draft_id}:{number}:{part}",
            f"{part}/{len(parts)}: {prompt}" if len(parts) > 1 else prompt,
            labels,
        )
        for part, labels in enumerate(parts, start=1)
    ]


async def _as_previewed(request: Request, draft_id: str) -> tuple[Draft, Plan | None]:
    """No plan if the results have changed since, as the questions may differ now."""
    draft = await drafts.load(request.context, draft_id)
    if draft.revision != request.context.results.revision:
        return draft, None
    return draft, await uploads.preview(request.context, draft)


async def _with_answer(
    request: Request, draft_id: str, number: int | None, answer: str | int
) -> Reply:
    """Answer question `number` with a choice's index, or else the first that takes text."""
    draft, plan = await _as_previewed(request, draft_id)
    if plan:
        typed_for = (question for question in plan.questions if question.free_text)
        question = next(typed_for) if number is None else plan.questions[number]
        value = answer if isinstance(answer, str) else question.choices[answer].value
        draft.answers.give(question.option, value, question.subject)
    return await preview_message(request, draft, draft_id, stale=not plan)


class SaveButton(LastingButton, template=rf"{DRAFT}:save"):
    """Saves a draft, or shows a fresh preview if the results have changed."""

    look = discord.ButtonStyle.success
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        draft_id = self.parts["draft"]
        draft, plan = await _as_previewed(request, draft_id)
        try:
            if not plan:
                raise OutOfDateError
            await uploads.save(request.context, draft, plan)
        except OutOfDateError:
            return await preview_message(await request.refreshed(), draft, draft_id, stale=True)
        await drafts.discard(request.context, draft_id)
        return await with_next_step(request, saved_card(request.say, plan))


class AcceptButton(LastingButton, template=rf"{DRAFT}:(?P<bulk>matches|duplicates)"):
    """Says yes to all of a preview's questions of one kind."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        draft_id = self.parts["draft"]
        draft, plan = await _as_previewed(request, draft_id)
        if plan:
            bulk: Bulk = "matches" if self.parts["bulk"] == "matches" else "duplicates"
            uploads.accept_all(draft, plan, bulk)
        return await preview_message(request, draft, draft_id, stale=not plan)


class CancelButton(LastingButton, template=rf"{DRAFT}:cancel"):
    """Drops a draft."""

    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        await drafts.discard(request.context, self.parts["draft"])
        return await with_next_step(request, note(request.say("preview.cancelled")))


class TypeButton(FormButton, template=rf"{DRAFT}:type"):
    """Opens the form for an answer that is not among the choices."""

    async def form(self, request: Request) -> Form:
        return AnswerForm(request.say.plain, self.parts["draft"])


class AnswerForm(Form):
    """A typed answer to one of a preview's questions."""

    one_line = True
    in_place = True

    def __init__(self, say: Voice, draft_id: str) -> None:
        super().__init__(say("preview.title"), say("button.type"))
        self._draft_id = draft_id

    async def submit(self, request: Request) -> Reply:
        return await _with_answer(request, self._draft_id, None, self.typed)


class AnswerMenu(LastingMenu, template=r"answer:([0-9a-f]{16}):(\d)(:\d)?"):
    """The choices for one of a preview's questions."""

    async def choose(self, request: Request) -> Reply:
        _, draft_id, number, *_ = self.custom_id.split(":")
        return await _with_answer(request, draft_id, int(number), int(self.item.values[0]))


BUTTONS = (SaveButton, AcceptButton, CancelButton, TypeButton, AnswerMenu)
