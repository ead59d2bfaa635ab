"""Replies about matchups and single boats."""

from collections.abc import Sequence
from functools import partial

from bot.present import charts
from bot.present.card import Card, Chart
from bot.present.common import basis, interval, joined, record, short_of_finishes
from bot.present.voice import Markup, Voice
from bot.service.forecasts.forecast import Chance, Forecast, Matchup
from bot.service.forecasts.odds import BoatOdds, Odds, TrendPoint
from bot.service.forecasts.record import against_the_record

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
    young = forecast.too_early or len(forecast.races) <= YOUNG_SEASON_RACES
    earlier = forecast.earlier_season
    return say("fleet.last_season", season=earlier) if young and earlier else ""


def why_against_the_record(say: Voice, matchup: Matchup) -> str:
    """The first of these that is true: the rest of the fleet, the margins, or the model's ways."""
    disagreement = against_the_record(matchup)
    if not disagreement:
        return ""
    favourite, other = disagreement
    share = round(100 * favourite.against_the_rest.share)
    other_share = round(100 * other.against_the_rest.share)
    if share > other_share:
        key = "why.the_rest"
    elif round(favourite.margin, 1) > round(other.margin, 1):
        key = "why.margins"
    elif matchup.forecast.forecaster.learns_from(matchup.forecast.season) < matchup.forecast.season:
        key = "why.form"
    else:
        key = "why.whom"
    return say(
        key,
        favourite=favourite.boat,
        other=other.boat,
        share=share,
        other_share=other_share,
        margin=round(favourite.margin, 1),
        other_margin=round(other.margin, 1),
    )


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
        say("odds.record", record=record(say, matchup), course=forecast.course),
        why_against_the_record(say, matchup),
        basis(say, forecast),
    ]


def _boat_lines(say: Voice, odds: BoatOdds) -> list[Markup]:
    forecast = odds.forecast
    heading = [say("odds.boat", boat=odds.boat, course=forecast.title), basis(say, forecast)]
    if odds.boat in forecast.waiting:
        return [*heading, short_of_finishes(say, forecast, odds.boat)]
    return heading + [_opponent_line(say, matchup) for matchup in odds.matchups]


def _opponent_line(say: Voice, matchup: Matchup) -> Markup:
    if not matchup.chance:
        return short_of_finishes(say, matchup.forecast, matchup.opponent)
    line = say(
        "odds.line",
        opponent=matchup.opponent,
        chance=matchup.chance.probability,
        interval=interval(say, matchup.chance),
        record=record(say, matchup),
    )
    return joined(line, why_against_the_record(say, matchup), by="\n  ")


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
