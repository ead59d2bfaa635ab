"""`/standings` for everyone, and `/series` for admins."""

from itertools import chain
from typing import get_args

from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.standings import table_message
from bot.chat.commands.options import ADMINS_ONLY, Name, Season
from bot.chat.course_question import MAX_COURSES_UNASKED
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.chat.translation import worded_choices
from bot.present.card import Card, note
from bot.present.standings_rules import rules_card
from bot.present.voice import Markup
from bot.service.admin import series as admin
from bot.service.importing.questions import MAX_RACES
from bot.service.members import intentions
from bot.service.series import choosing
from model.records import NonFinishers

MAX_TABLES_AT_ONCE = 4
Races = app_commands.Range[int, 1, MAX_RACES]

group = app_commands.Group(name="series", description="…", default_permissions=ADMINS_ONLY)


@completion.completer
def complete_series(request: Request, typed: str) -> completion.Offers:
    filled = request.interaction.namespace
    when = request.when(filled.course, filled.season)
    found = choosing.fitting(request.context, when)
    fitting = choosing.index_of(found).complete(typed) if typed else found
    return [(name, name) for name in choosing.names_of(fitting)]


@app_commands.command()
@app_commands.autocomplete(
    course=completion.course, series=complete_series, date=completion.race_day
)
@responds()
async def standings(
    request: Request,
    course: Name | None = None,
    series: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
) -> Reply:
    when = request.when(course, season, date)
    asker = await request.asker()
    said = await intentions.lineups(request.context)
    found = await request.compute(
        choosing.to_show, request.context, when, series, asker.boats, said
    )
    at_most = MAX_TABLES_AT_ONCE if course or series or asker.boats else MAX_COURSES_UNASKED
    return [await table_message(request, each) for each in choosing.few(found, at_most)]


@group.command(name="set")
@app_commands.choices(non_finishers=worded_choices("non_finishers", get_args(NonFinishers)))
@app_commands.autocomplete(series=complete_series, course=completion.course)
@responds(admin=True)
async def set_series(
    request: Request,
    series: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
    races: Races | None = None,
    discards: Name | None = None,
    non_finishers: NonFinishers | None = None,
) -> Reply:
    when = request.when(course, season)
    changed = await admin.change(request.context, series, when, races, discards, non_finishers)
    cards = await request.compute(lambda: [rules_card(request.say, each) for each in changed])
    if len(cards) == 1:
        return cards[0]
    together = Card()
    for card in cards:
        together.add(request.say("bold", value=Markup(card.title)), *chain(*card.sections))
    return together


@group.command()
@app_commands.autocomplete(series=complete_series, course=completion.course)
@responds(admin=True)
async def rename(
    request: Request,
    series: Name,
    name: Name,
    course: Name | None = None,
    season: Season | None = None,
) -> Reply:
    done = await admin.rename(request.context, series, name, request.when(course, season))
    return note(request.say.say(done))


@group.command()
@app_commands.autocomplete(series=complete_series, into=complete_series, course=completion.course)
@responds(admin=True)
async def merge(
    request: Request,
    series: Name,
    into: Name,
    course: Name | None = None,
    season: Season | None = None,
) -> Reply:
    done = await admin.merge(request.context, series, into, request.when(course, season))
    return note(request.say.say(done))
