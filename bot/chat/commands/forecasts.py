"""The questions that anyone can ask, and `/iam`."""

from discord import app_commands

from bot.chat import completion
from bot.chat.buttons.site import link_to, link_to_boat, link_to_course, link_to_odds
from bot.chat.buttons.trend import TrendButton
from bot.chat.commands.options import Name, Names, Season
from bot.chat.course_question import MAX_COURSES_UNASKED
from bot.chat.messages import Message
from bot.chat.request import Request
from bot.chat.responding import Reply, responds
from bot.languages import means_nobody
from bot.present.accuracy import accuracy_card
from bot.present.boat import profile_card
from bot.present.card import note
from bot.present.fleet import fleet_card
from bot.present.odds import odds_card
from bot.present.race import race_card
from bot.service.forecasts import odds as matchups
from bot.service.forecasts.accuracy import both_models
from bot.service.members import intentions, profile
from bot.service.members.fleet import fleet_of, fleets
from bot.service.members.race import race_view, races_meant
from bot.service.series.accuracy import title_accuracy
from bot.service.site.addresses import race_page
from bot.text import UserError

MAX_CARDS = 4


@app_commands.command()
@app_commands.autocomplete(
    boat=completion.boat_or_pair,
    opponent=completion.opponent,
    course=completion.course_or_class,
    date=completion.race_day,
)
@responds()
async def odds(
    request: Request,
    boat: Name,
    opponent: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
) -> Reply:
    when = request.when(course, season, date)
    asker = await request.asker()
    found = await request.compute(matchups.odds, request.context, boat, opponent, when, asker)
    buttons = [
        TrendButton.of(request.say, pair, found.pairs) for pair in found.pairs if pair.chance
    ]
    link = link_to_odds(request.say, request.context, found)
    return Message(await request.compute(odds_card, request.say, found), [*buttons, *link])


@app_commands.command()
@app_commands.autocomplete(
    course=completion.course_or_class, date=completion.race_day, boats=completion.several_boats
)
@responds()
async def fleet(
    request: Request,
    course: Name | None = None,
    season: Season | None = None,
    date: Name | None = None,
    boats: Names | None = None,
) -> Reply:
    context = request.context
    when = request.when(course, season, date)
    asker = await request.asker()
    if boats:
        found = [await request.compute(fleet_of, context, [boats], when, asker)]
    else:
        lineups = await intentions.lineups(context)
        at_most = MAX_CARDS if asker.boats else MAX_COURSES_UNASKED
        found = await request.compute(fleets, context, when, asker, lineups, at_most)
    return [
        Message(
            await request.compute(fleet_card, request.say, each),
            link_to_course(request.say, context, each.forecast),
        )
        for each in found
    ]


@app_commands.command()
@app_commands.autocomplete(
    boat=completion.boat, course=completion.course_or_class, date=completion.race_day
)
@responds()
async def boat(
    request: Request,
    boat: Name | None = None,
    season: Season | None = None,
    course: Name | None = None,
    date: Name | None = None,
) -> Reply:
    when = request.when(course, season, date)
    asker = await request.asker()
    lineups = await intentions.lineups(request.context)
    found = await request.compute(profile.profiles, request.context, boat, when, asker, lineups)
    return [
        Message(
            await request.compute(profile_card, request.say, each),
            link_to_boat(request.say, request.context, each.forecast, each.boat),
        )
        for each in found
    ]


@app_commands.command()
@app_commands.autocomplete(race=completion.race, course=completion.course_or_class)
@responds()
async def race(
    request: Request,
    race: Name | None = None,
    course: Name | None = None,
    season: Season | None = None,
) -> Reply:
    context = request.context
    typed = race and completion.race_meant(request, race)
    when = request.when(course, season)
    found = await request.compute(races_meant, context, typed, when, await request.asker())
    if len(found) > MAX_CARDS:
        raise UserError("result.which", races=found)
    views = [await request.compute(race_view, context, each) for each in found]
    return [
        Message(
            race_card(request.say, view),
            link_to(request.say, context, view.race.course.id, race_page(view.race)),
        )
        for view in views
    ]


@app_commands.command()
@app_commands.autocomplete(boat=completion.boat_or_nobody)
@responds(private=True)
async def iam(request: Request, boat: Name) -> Reply:
    forget = means_nobody(boat) or boat == request.say.plain("iam.forget")  # the choice's label
    if forget and not request.context.results.every_boat.called(boat):
        await profile.set_own_boat(request.context, request.user_id, None)
        return note(request.say("iam.forgotten"))
    own = await profile.set_own_boat(request.context, request.user_id, boat)
    return note(request.say("iam.remembered", boat=own.name if own else ""))


@app_commands.command()
@responds()
async def accuracy(request: Request, season: Season | None = None) -> Reply:
    own, other = await request.compute(both_models, request.context, season)
    titles = await request.compute(title_accuracy, request.context, own.seasons)
    return await request.compute(accuracy_card, request.say, own, other, titles)
