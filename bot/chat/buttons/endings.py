"""An admin's answers about the end of a series, in a direct message or under `/setup`."""

from collections.abc import Sequence
from typing import Any

import discord

from bot.chat.buttons.lasting import FormButton, LastingButton, LastingMenu
from bot.chat.forms import Form
from bot.chat.messages import MAX_CHOICES, Message
from bot.chat.request import Request
from bot.chat.responding import Reply
from bot.present.card import note
from bot.present.end_questions import question_text, series_asked_about
from bot.present.standings_rules import awaited_line
from bot.present.voice import Voice
from bot.service.endings import answers, questions, watching
from bot.service.endings.questions import EndQuestion

ROWS = 5  # in one message
QUESTION = r"(?P<server>\d{1,19}):(?P<question>[0-9a-f]{12})"


class LastRaceButton(LastingButton, template=rf"ending:last:{QUESTION}"):
    """Says that the series has had its last race."""

    look = discord.ButtonStyle.primary
    admin = True
    in_place = True

    async def press(self, request: Request) -> Reply:
        question = await answers.find(request.context, self.parts["question"])
        await answers.it_was_the_last(request.context, question)
        series = series_asked_about(request.say, question)
        return await _with_what_is_left(request, request.say("ending.ended", series=series))


class MoreRacesButton(FormButton, template=rf"ending:more:{QUESTION}"):
    """Says that more races are to come, and asks how many."""

    async def form(self, request: Request) -> Form:
        return MoreRacesForm(request.say.plain, self.parts["question"])


class MoreRacesForm(Form):
    """Takes the number of races to come, which may be left empty."""

    one_line = True
    required = False
    in_place = True

    def __init__(self, say: Voice, question_id: str) -> None:
        super().__init__(
            say("ending.more_button"), say("ending.how_many"), example=say("ending.if_known")
        )
        self._question_id = question_id

    async def submit(self, request: Request) -> Reply:
        question = await answers.find(request.context, self._question_id)
        races = answers.read_races_to_come(self.typed, question)
        if races:
            await answers.more_to_come(request.context, question, races)
            request = await request.refreshed()
        # With no number, or after a very long break, the length alone leaves the question open.
        if question.id in {each.id for each in await questions.open_questions(request.context)}:
            await answers.stop_asking(request.context, question)
        series = series_asked_about(request.say, question)
        key = "ending.more_known" if races else "ending.more_unknown"
        return await _with_what_is_left(request, request.say(key, series=series, races=races))


class DiscardsMenu(LastingMenu, template=rf"ending:discards:{QUESTION}"):
    """Says how many races each boat discards in the final table."""

    async def choose(self, request: Request) -> Reply:
        question = await answers.find(request.context, self.parts["question"])
        count = int(self.item.values[0])
        await answers.set_discards(request.context, question, count)
        series = series_asked_about(request.say, question)
        done = request.say("ending.discards_set", series=series, count=count)
        return await _with_what_is_left(request, done)


async def _with_what_is_left(request: Request, done: str) -> Message:
    """Return the reply to an answer, with the questions that are still open or that it raised."""
    context = (await request.refreshed()).context
    watches = await watching.watched(context)
    left = await request.compute(questions.questions_about, context, watches)
    shown = left[:ROWS]
    sent = [each for each in left if each in shown or questions.was_sent(each, watches)]
    await watching.save(context, questions.with_sent(watches, sent))
    return with_questions(request.say, Message(note(done)), context.club.server_id or 0, shown)


def with_questions(
    say: Voice, message: Message, server_id: int, asked: Sequence[EndQuestion]
) -> Message:
    """Return the message with as many of the questions as fit, each with a row of its own."""
    first_row = 3 if message.items else 0  # a new club's next step may take three rows
    asked = asked[: ROWS - first_row]
    card = message.card
    items = list(message.items)
    for at, question in enumerate(asked):
        number = f"{at + 1}. " if asked[1:] else ""
        # "Yes" would score a class whose results never came as if it had stayed ashore.
        awaited = (awaited_line(say, standings) for standings in question.series)
        card.add(f"**{number}{question_text(say, question)}**", *awaited)
        for item in _answers_to(say.plain, question, f"{server_id}:{question.id}", number):
            item.row = first_row + at
            items.append(item)
    if any(question.kind == "last_race" for question in asked):
        card.add(say("ending.why"))
    return Message(card, items)


def _answers_to(
    say: Voice, question: EndQuestion, reference: str, number: str
) -> list[discord.ui.Item[Any]]:
    if question.kind == "discards":
        counts = answers.possible_discards(question)[:MAX_CHOICES]
        labels = {str(count): say("ending.discard_count", count=count) for count in counts}
        prompt = number + say("ending.discards_menu")
        return [DiscardsMenu.of(f"ending:discards:{reference}", prompt, labels)]
    return [
        LastRaceButton(f"ending:last:{reference}", number + say("ending.yes_button")),
        MoreRacesButton(f"ending:more:{reference}", number + say("ending.more_button")),
    ]


BUTTONS = (LastRaceButton, MoreRacesButton, DiscardsMenu)
