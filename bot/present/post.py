"""The weekly post: what happened, then what it means."""

from collections.abc import Sequence
from itertools import groupby

from bot.present.card import Card
from bot.present.common import basis, joined, podium, race_name, record, shortened
from bot.present.fleet import among
from bot.present.odds import why_against_the_record
from bot.present.picks import best_pickers
from bot.present.post_chart import post_chart
from bot.present.post_series import add_series, arrow, some_of
from bot.present.voice import Markup, Voice
from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Forecast
from bot.service.posting.report import Favourite, Report
from bot.service.posting.series_news import Leader
from bot.service.posting.talking_points import Duel, Upset
from bot.service.results.sheet import RaceSheet

MAX_PODIUMS = 3
MAX_EARLIER_DAYS = 8


def weekly_card(say: Voice, report: Report, corrected: bool = False) -> Card:
    key = "post.corrected_title" if corrected else "post.title"
    card = Card(say(key, course=report.course.name, date=report.day))
    fleet = report.fleet
    if not fleet:
        card.add(say("post.withdrawn"))
        return card
    _add_results(say, card, report)
    if report.upset:
        card.add(_upset(say, report, report.upset))
    add_series(say, card, report.series)
    if report.looks_ahead:
        _add_next_race(say, card, report, fleet)
    if report.duel:
        card.add(*_duel(say, report.duel))
    card.add(best_pickers(say, report.pickers))
    card.chart = post_chart(say.plain, report, fleet)
    card.footer = _footer(say, report, fleet)
    return card


def _add_results(say: Voice, card: Card, report: Report) -> None:
    """The latest races get their top three, and any before them their winners."""
    finished = [race for race in report.races if race.order]
    if earlier := finished[:-MAX_PODIUMS]:
        card.add(say("post.earlier"), *_winners_by_day(say, earlier))
    for race in finished[-MAX_PODIUMS:]:
        card.add(_race_heading(say, report, race), *podium(say, race))
    if unfinished := [race for race in report.races if not race.order]:
        labels = [_label(say, report, race) for race in unfinished]
        card.add(say("post.unfinished", races=labels))


def _winners_by_day(say: Voice, races: Sequence[RaceSheet]) -> list[str]:
    lines: list[str] = []
    for day, of_the_day in groupby(races, lambda race: race.date):
        winners = [boat for race in of_the_day for boat in race.order[0]]
        lines.append(say("post.winners", date=day, boats=some_of(say, winners)))
    unshown = len(lines) - MAX_EARLIER_DAYS
    return [say("post.more_days", count=unshown), *lines[unshown:]] if unshown > 0 else lines


def _race_heading(say: Voice, report: Report, race: RaceSheet) -> Markup:
    tonight = report.tonight and race.date == report.day
    if sum(each.date == race.date for each in report.races) == 1:
        return say("post.tonight" if tonight else "post.top_three", date=race.date)
    key = "post.race_tonight" if tonight else "post.race"
    return say(key, date=race.date, label=_label(say, report, race))


def _label(say: Voice, report: Report, race: RaceSheet) -> str:
    """With its series, where the post's races come from several, as each has its own R2."""
    if race.series and len({each.series for each in report.races}) > 1:
        return joined(say.show(shortened(race.series)), say.show(say.label(race.label_in_series)))
    label = report.series[0].standings.series.label(race) if report.series else race.label
    return race_name(say, race, label)


def _upset(say: Voice, report: Report, upset: Upset) -> Markup:
    race = upset.race
    if len(report.races) == 1:
        heading = say("post.upset")
    elif all(each.date == race.date for each in report.races):
        heading = say("post.upset_in", label=_label(say, report, race))
    else:
        heading = say("post.upset_on", date=race.date)
    story = say(
        "post.upset_story",
        winner=shortened(upset.winner),
        loser=shortened(upset.loser),
        chance=upset.chance,
    )
    return joined(heading, story, by="\n")


def _add_next_race(say: Voice, card: Card, report: Report, fleet: FleetView) -> None:
    if not report.favourites:
        card.add(_when_odds_begin(say, fleet.forecast))
        return
    lines = (
        joined(
            say("fleet.line_small", boat=shortened(each.boat), chance=each.chance),
            arrow(say, each.was, each.chance),
        )
        for each in report.favourites
    )
    forecast = fleet.forecast
    away = [boat for boat in fleet.away if boat in forecast.qualified]
    away.sort(key=lambda boat: -forecast.finishes[boat])
    waiting = [boat for boat in fleet.waiting if forecast.finishes[boat]]
    card.add(
        say("fleet.heading"),
        among(say, fleet),
        *lines,
        say("post.away", boats=some_of(say, away)) if away else "",
        say("post.waiting", boats=some_of(say, waiting)) if waiting else "",
    )


def _when_odds_begin(say: Voice, forecast: Forecast) -> Markup:
    if not forecast.too_early:
        return say("fleet.too_few")
    if forecast.finishers <= 2:  # where half of the fleet is not enough
        return say("post.two_needed")
    ready = len(forecast.qualified)
    if ready < 2:
        return say("post.too_early")
    return say("post.nearly", ready=ready, boats=forecast.finishers)


def _duel(say: Voice, duel: Duel) -> list[str]:
    matchup = duel.matchup
    assert matchup.chance  # both have odds, or it would be no duel
    pair = {"boat": shortened(matchup.boat), "opponent": shortened(matchup.opponent)}
    apart = say("post.apart", points=duel.points_apart) if duel.points_apart else say("post.level")
    return [
        say("post.duel_for_lead") if duel.rank == 1 else say("post.duel", rank=duel.rank),
        say("post.duel_story", **pair, apart=apart, record=record(say, matchup)),
        say("post.duel_odds", boat=pair["boat"], chance=matchup.chance.probability),
        why_against_the_record(say, matchup),
    ]


def _footer(say: Voice, report: Report, fleet: FleetView) -> str:
    figures: list[Favourite | Leader] = [*report.favourites]
    figures += [leader for news in report.series for leader in news.leaders]
    has_arrows = any(arrow(say, each.was, each.chance) for each in figures)
    has_odds = bool(report.favourites)
    return joined(
        say("post.arrows", date=report.last_post_day) if has_arrows else "",
        say("fleet.footer") if has_odds else "",
        basis(say.plain, fleet.forecast) if has_odds else "",
        by="\n",
    )
