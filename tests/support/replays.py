"""Real seasons as their clubs lived them: an upload on each race night, and a round every day."""

import datetime as dt
from collections import defaultdict

import discord

from tests.support.chat import items_of, text_of
from tests.support.weekly_pages import weekly_pages


def first_clubs_nights(data):
    """By day, the results file as it stood that night."""
    header, *lines = (data / "club/results.csv").read_text("utf-8").splitlines()
    days = sorted({line.split(",")[2] for line in lines})
    return {
        dt.date.fromisoformat(day): [
            "\n".join([header, *(line for line in lines if line.split(",")[2] == day)])
        ]
        for day in days
    }


def howths_nights(data):
    """By day, the pages that gained a race that night."""
    nights = defaultdict(list)
    for page in weekly_pages(data / "howth"):
        nights[page.day].append(page.content)
    return dict(nights)


async def upload(club, file, **options):
    """Upload as an admin who takes the first choice in each question."""
    answers = defaultdict(list)
    while questions := await club.questions(file, **options, **answers):
        for question in questions:
            value = "new" if question.option == "boat-is" else question.choices[0].value
            answers[question.option.replace("-", "_")].append(f"{question.subject}={value}")
    await club.load(file, **options, **answers)


async def live_through(chat, server, clock, nights, days_after=20, each_evening=None):
    """Upload each night's files, and run the bot's round on every evening that it could act."""
    days = {day + dt.timedelta(days=later) for day in nights for later in (0, 16, days_after)}
    for day in sorted(days):
        clock.set(f"{day} 21:00")
        for file in nights.get(day, ()):
            await upload(server.club, file)
        await chat.tick_at(f"{day} 22:00")
        if each_evening:
            await each_evening(day)


async def direct_messages(server):
    channel = await server.chat.bot.create_dm(discord.Object(server.admin.id))
    return [message async for message in channel.history(oldest_first=True)]


def finales(server):
    return [message for message in server.posts() if "🏆" in text_of(message)]


def custom_ids(message, prefix):
    ids = (item.get("custom_id", "") for item in items_of(message))
    return [custom_id for custom_id in ids if custom_id.startswith(prefix)]
