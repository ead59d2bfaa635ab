"""Driving the service as an admin would."""

import datetime as dt
from contextlib import contextmanager
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from bot.cli import previewing
from bot.languages import languages
from bot.present.voice import Voice
from bot.service.admin import editing, results, settings, undoing
from bot.service.admin.export import export_csv
from bot.service.forecasts import odds
from bot.service.forecasts.finder import Asker
from bot.service.forecasts.when import When, forecasts
from bot.service.importing import uploads
from bot.text import UserError
from model.records import Actor

ENGLISH = Voice(languages()["en"], discord=False)
TESTER = Actor("tester", "terminal")


class Clock:
    """Set in Copenhagen time."""

    def __init__(self, text):
        self.set(text)

    def set(self, text):
        self.now = (
            dt.datetime.fromisoformat(text)
            .replace(tzinfo=ZoneInfo("Europe/Copenhagen"))
            .astimezone(dt.UTC)
        )

    def advance(self, **amount):
        self.now += dt.timedelta(**amount)

    def __call__(self):
        return self.now


def table(*races, course="Bay"):
    """A results file from (date, label, "A B=C D:DNF") tuples, scored by place."""
    lines = ["course,date,race,boat,status,place"]
    for date, label, order in races:
        for place, step in enumerate(order.split(), start=1):
            for entry in step.split("="):
                boat, _, code = entry.replace("_", " ").partition(":")
                lines.append(f"{course},{date},{label},{boat},{code},{'' if code else place}")
    return "\n".join(lines)


def weeks(*orders, start="2026-05-06", course="Bay"):
    first = dt.date.fromisoformat(start)
    return table(
        *((first + dt.timedelta(weeks=n), f"R{n + 1}", order) for n, order in enumerate(orders)),
        course=course,
    )


def order_of(race):
    return " ".join("=".join(tie) for tie in race.order)


def doubts(plan):
    """A plan's questions, but for the offer to set a new series' discards."""
    return [question for question in plan.questions if question.option != "discards"]


def as_bytes(file):
    return (
        file.read_bytes()
        if isinstance(file, Path)
        else file.encode()
        if isinstance(file, str)
        else file
    )


def in_every_language(text):
    """The English wording; raises if any language cannot fill the message in."""
    for language in languages().values():
        Voice(language, discord=True).say(text)
    return ENGLISH.say(text)


@contextmanager
def refused(*phrases):
    with pytest.raises(UserError) as caught:
        yield
    message = in_every_language(caught.value.text)
    assert all(phrase in message for phrase in phrases), message


def as_option(answer):
    """A keyword argument as the terminal option of the same name."""
    name, given = answer
    option = name.strip("_").replace("_", "-")
    if given is None or isinstance(given, list):
        return option, given
    is_repeatable = option.endswith(("-is", "class", "scoring")) and option != "series-is"
    return option, [given] if is_repeatable else str(given)


class Club:
    def __init__(self, service, server_id=None):
        self.service, self.server_id = service, server_id

    async def context(self):
        return await self.service.context(self.server_id, TESTER)

    async def _planned(
        self, files, typed=None, columns=(), encoding=None, accept=False, label=None, **answers
    ):
        context = await self.context()
        if typed is None:
            named = [("file", as_bytes(file)) for file in files]
            draft = uploads.read_files(context, named, columns, encoding)
        else:
            draft = uploads.read_typed(context, typed, label)
        previewing.give(draft, dict(map(as_option, answers.items())))
        plan = await uploads.preview(context, draft)
        if accept:
            uploads.accept_all(draft, plan, "matches" if accept is True else accept)
            plan = await uploads.preview(context, draft)
        for question in plan.questions:
            for text in (question.text, *(choice.label for choice in question.choices)):
                in_every_language(text)
        return context, draft, plan

    async def preview(self, *files, **options):
        return (await self._planned(files, **options))[2]

    async def questions(self, *files, **options):
        """Those that block saving."""
        return [q for q in (await self.preview(*files, **options)).questions if q.blocking]

    async def asks(self, *files, **options):
        """The options that would settle the questions that block saving."""
        return [question.option for question in await self.questions(*files, **options)]

    async def load(self, *files, **options):
        context, draft, plan = await self._planned(files, **options)
        assert not plan.blocked, plan.questions
        await uploads.save(context, draft, plan)
        return plan

    async def races(self, course=None):
        courses = (await self.context()).results.courses
        return courses[course].races if course else [r for c in courses.values() for r in c.races]

    async def boats(self, course=None):
        courses = (await self.context()).results.courses.values()
        return sorted(name for c in courses if course in (None, c.name) for name in c.boats)

    async def series(self):
        """Each stored series' name, with its number of races."""
        courses = (await self.context()).results.all_courses.values()
        return sorted((s.name, len(c.members[s.id])) for c in courses for s in c.series.values())

    async def orders(self, course=None):
        return [order_of(race) for race in await self.races(course)]

    async def export(self):
        return export_csv(await self.context())

    async def set(self, **values):
        await settings.change(await self.context(), values)

    async def odds(self, boat, opponent=None, me=None, **when):
        context = await self.context()
        asker = Asker([context.results.boat(me)] if me else [])
        return odds.odds(context, boat, opponent, When(**when), asker).matchups

    async def forecasts(self, **when):
        return forecasts(await self.context(), When(**when))

    async def undo(self, number=None):
        context = await self.context()
        return await undoing.take(context, await undoing.plan_undo(context, number))

    async def redo(self, number=None):
        context = await self.context()
        return await undoing.take(context, await undoing.plan_redo(context, number))

    async def edit(self, race, boat=None, course=None, **wanted):
        wanted = editing.Wanted(boat, **wanted)
        return await editing.edit_race(await self.context(), race, When(course), wanted)

    async def void(self, race, course=None):
        await results.set_void(await self.context(), race, When(course), True)
