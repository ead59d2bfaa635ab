"""Sending an admin the questions about the end of a series, once each."""

import datetime as dt

import discord

from bot.chat.buttons.endings import ROWS, with_questions
from bot.chat.jobs.telling import tell_an_admin
from bot.chat.messages import Message, render
from bot.chat.request import club_voice
from bot.present.card import Card
from bot.service.context import Context
from bot.service.endings import questions, watching


async def ask_about_endings(guild: discord.Guild, context: Context) -> list[dt.datetime]:
    """Send the questions that are due, in one message. Return when more will be due."""
    watches = await watching.watched(context)
    open_now = await context.compute(questions.questions_about, context, watches)
    sent = [question for question in open_now if questions.was_sent(question, watches)]
    waiting = [question for question in open_now if question not in sent]
    due = [each for each in waiting if questions.due_from(context, each) <= context.now][:ROWS]
    # Recorded first: a disk that cannot record it must not cause a message in every round.
    await watching.save(context, questions.with_sent(watches, sent + due))
    if due:
        say = club_voice(context.settings)
        message = with_questions(say, Message(Card(say.show(guild.name))), guild.id, due)
        try:
            await tell_an_admin(guild, context.settings, await render(say, message))
        except Exception:
            await watching.save(context, questions.with_sent(watches, sent))
            raise
    return [questions.due_from(context, question) for question in waiting if question not in due]
