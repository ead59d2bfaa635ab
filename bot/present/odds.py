"""Replies about matchups and single boats."""

from collections.abc import Sequence
from functools import partial

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.common import basis, interval, short_of_finishes
from bot.present.voice import Markup, Voice
from bot.service.forecasts.forecast import Chance, Forecast, Matchup
from bot.service.forecasts.odds import BoatOdds, Odds, TrendPoint
from bot.service.members.profile import Profile

RECENT_RESULTS = 5
YOUNG_SEASON_RACES = 6


def odds_card(say: Voice, odds: Odds) -> Card:
    card = Card()
    if len(odds.pairs) + len(odds.boats) > 1:
        card.add(say("odds.several"))
    for matchup in odds.pairs:
        card.add(*_pair_lines(say, matchup))
    for each in odds.boats:
        card.add(*_boat_lines(say, each))
    short = [each.forecast for each in odds.boats if each.boat in each.forecast.waiting]
    short += [matchup.forecast for matchup in odds.pairs if not matchup.chance]
    if short:
        card.add(last_season_hint(say, short[0]))
    card.footer = say("odds.footer")
    return card


def last_season_hint(say: Voice, forecast: Forecast) -> str:
    young = not forecast.contenders or len(forecast.races) <= YOUNG_SEASON_RACES
    earlier = forecast.earlier_season
    return say("fleet.last_season", season=earlier) if young and earlier else ""


def _record(say: Voice, matchup: Matchup) -> Markup:
    key = "record.tied" if matchup.ties else "record.clear"
    return say(key, wins=matchup.wins, losses=matchup.losses, ties=matchup.ties)


def _side(say: Voice, boat: str, chance: Chance) -> Markup:
    return say("odds.side", boat=boat, chance=chance.probability, interval=interval(say, chance))


def _pair_lines(say: Voice, matchup: Matchup) -> list[str]:
    forecast = matchup.forecast
    pair = (matchup.boat, matchup.opponent)
    if matchup.chance:
        lines = [
            _side(say, matchup.boat, matchup.chance),
            _side(say, matchup.opponent, matchup.chance.reversed()),
        ]
    else:
        lines = [
            short_of_finishes(say, forecast, boat) for boat in pair if boat in forecast.waiting
        ]
    return [
        say("odds.pair", boat=matchup.boat, opponent=matchup.opponent),
        *lines,
        say("odds.record", record=_record(say, matchup), course=forecast.course),
        basis(say, forecast),
    ]


def _boat_lines(say: Voice, odds: BoatOdds) -> list[Markup]:
    forecast = odds.forecast
    heading = [say("odds.boat", boat=odds.boat, course=forecast.course), basis(say, forecast)]
    if odds.boat in forecast.waiting:
        return [*heading, short_of_finishes(say, forecast, odds.boat)]
    return heading + [_opponent_line(say, matchup) for matchup in odds.matchups]


def _opponent_line(say: Voice, matchup: Matchup) -> Markup:
    if not matchup.chance:
        return short_of_finishes(say, matchup.forecast, matchup.opponent)
    return say(
        "odds.line",
        opponent=matchup.opponent,
        chance=matchup.chance.probability,
        interval=interval(say, matchup.chance),
        record=_record(say, matchup),
    )


def trend_card(say: Voice, matchup: Matchup, points: Sequence[TrendPoint]) -> Card:
    plain = say.plain
    pair = {"boat": matchup.boat, "opponent": matchup.opponent}
    chances = {"first": points[0].chance.probability, "last": points[-1].chance.probability}
    bands = tuple(charts.Band(plain.show(p.date or p.race, "day"), *p.chance) for p in points)
    titles = charts.Titles(matchup.boat, plain("trend.subtitle", **pair), plain("trend.axis"))
    card = Card(footer=say("trend.footer"))
    card.add(
        say("odds.pair", **pair),
        say("trend.summary", **pair, **chances),
        basis(say, matchup.forecast),
    )
    card.chart = Chart(partial(charts.trend, titles, bands), plain("trend.alt", **pair, **chances))
    return card


def profile_card(say: Voice, profile: Profile) -> Card:
    forecast = profile.forecast
    outlook = profile.outlook
    rival = profile.rival
    places = [outing.place for outing in profile.outings if outing.place]
    card = Card(say.show(profile.boat))
    card.add(
        say("boat.summary", course=forecast.course, finishes=len(places), wins=places.count(1)),
        basis(say, forecast),
    )
    if outlook:
        best, worst = outlook.likely_places
        card.add(
            say("boat.next", count=len(forecast.qualified)),
            say("boat.win", chance=outlook.win.probability, interval=interval(say, outlook.win)),
            say("boat.top_three", chance=outlook.top_three) if len(forecast.qualified) > 3 else "",
            say("boat.place" if best == worst else "boat.places", best=best, worst=worst),
        )
        card.footer = say("fleet.footer")
    else:
        waiting = profile.boat in forecast.waiting
        card.add(
            short_of_finishes(say, forecast, profile.boat) if waiting else say("fleet.too_early"),
            last_season_hint(say, forecast),
        )
    if rival and rival.chance:
        card.add(
            say(
                "boat.rival",
                opponent=rival.opponent,
                chance=rival.chance.probability,
                record=_record(say, rival),
            )
        )
    if profile.outings:
        recent = [
            say(
                "boat.placed" if o.place else "boat.coded",
                race=say.race(o.race),
                place=o.place,
                finishers=o.finishers,
                code=o.code,
            )
            for o in profile.outings[::-1][:RECENT_RESULTS]
        ]
        card.add(say("boat.recent"), *recent)
        card.chart = _season_chart(say.plain, profile, places)
    return card


def _season_chart(say: Voice, profile: Profile, places: list[int]) -> Chart:
    races = tuple(
        (say.show(o.race.date or o.race.label, "day"), o.place, o.finishers)
        for o in profile.outings[-60:]
    )
    titles = charts.Titles(
        profile.boat, say("boat.chart", season=profile.forecast.season_name), say("boat.chart_axis")
    )
    return Chart(
        partial(charts.season, titles, races),
        say("boat.chart_alt", boat=profile.boat, places=places),
    )
