"""The post after a race day: what happened, then what it means."""

from bot.present.card import Card
from bot.present.common import basis, joined, record, shortened
from bot.present.fleet import next_race_heading
from bot.present.odds import why_against_the_record
from bot.present.picks import best_pickers
from bot.present.post_chart import post_chart
from bot.present.post_results import result_sections, results_in_brief
from bot.present.post_series import (
    arrow,
    contest_lines,
    mention_line,
    series_in_brief,
    series_sections,
    some_of,
)
from bot.present.standings_rules import assumed_line
from bot.present.voice import LEAST_CHANCE, Markup, Voice
from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Forecast
from bot.service.posting.report import CourseReport, Favourite, Report
from bot.service.posting.series_news import Leader
from bot.service.posting.talking_points import Rivalry


def post_card(say: Voice, report: Report, corrected: bool = False) -> Card:
    names = [scoring.course.name for scoring in report.scorings] or [report.course.name]
    key = "post.corrected_title" if corrected else "post.title"
    card = Card(say(key, course=some_of(say, names) if names[1:] else names[0], date=report.day))
    if not report.scorings:
        card.add(say("post.withdrawn"))
        return card
    main, *siblings = report.scorings
    if report.contest:
        card.add(*contest_lines(say, report.contest, with_course=bool(siblings)))
    first, *sections = [*result_sections(say, report), *series_sections(say, main)]
    card.add(_scoring_heading(say, main) if siblings else "", *first)
    for section in sections:
        card.add(*section)
    card.add(*(mention_line(say, each) for each in report.mentions))
    if report.rivalry:
        card.add(*_rivalry(say, report.rivalry))
    if report.looks_ahead:
        card.add(*next_race_lines(say, main.fleet, main.favourites))
    for sibling in siblings:
        card.add(*_in_brief(say, sibling))
    card.add(best_pickers(say, report.pickers))
    if not siblings:  # they take its room
        card.chart = post_chart(say.plain, report)
    card.footer = _footer(say, report)
    return card


def next_race_lines(say: Voice, fleet: FleetView, favourites: list[Favourite]) -> list[str]:
    """The favourites, the rest as "another boat", and what members have said."""
    sailing = sorted(fleet.lineup.sailing)
    ashore = sorted(fleet.lineup.ashore)
    said = [
        say("post.sailing", boats=some_of(say, sailing)) if sailing else "",
        say("post.ashore", boats=some_of(say, ashore)) if ashore else "",
    ]
    if not favourites:
        return [_when_odds_begin(say, fleet.forecast), *said]
    lines = (
        joined(
            say("fleet.line_small", boat=shortened(each.boat), chance=each.chance),
            arrow(say, each.was, each.chance),
        )
        for each in favourites
    )
    rest = 1 - sum(each.chance for each in favourites)
    another_boat = say("fleet.another_boat", chance=rest) if rest >= LEAST_CHANCE else ""
    return [next_race_heading(say, fleet), *lines, another_boat, *said]


def _scoring_heading(say: Voice, scoring: CourseReport) -> Markup:
    return say("post.scoring", course=shortened(scoring.course.name))


def _in_brief(say: Voice, scoring: CourseReport) -> list[str]:
    """A second scoring of the same starts."""
    favourites = [
        joined(say.show(shortened(each.boat)), say.show(each.chance, "chance"))
        for each in scoring.favourites
    ]
    return [
        _scoring_heading(say, scoring),
        *results_in_brief(say, scoring),
        *(series_in_brief(say, news) for news in (*scoring.series, *scoring.closed)),
        say("post.next_brief", boats=favourites) if favourites else "",
    ]


def _when_odds_begin(say: Voice, forecast: Forecast) -> Markup:
    if not forecast.too_early:
        return say("fleet.too_few")
    if forecast.finishers <= 2:  # where half of the fleet is not enough
        return say("post.two_needed")
    ready = len(forecast.qualified)
    if ready < 2:
        return say("post.too_early")
    return say("post.nearly", ready=ready, boats=forecast.finishers)


def _rivalry(say: Voice, rivalry: Rivalry) -> list[str]:
    matchup, rank, points_apart = rivalry
    assert matchup.chance  # both have odds, or they would be no rivals
    pair = {"boat": shortened(matchup.boat), "opponent": shortened(matchup.opponent)}
    apart = say("post.apart", points=points_apart) if points_apart else say("post.level")
    return [
        say("post.rivals_for_lead") if rank == 1 else say("post.rivals", rank=rank),
        say("post.rivals_story", **pair, apart=apart, record=record(say, matchup)),
        say("post.rivals_odds", boat=pair["boat"], chance=matchup.chance.probability),
        why_against_the_record(say, matchup),
    ]


def _footer(say: Voice, report: Report) -> str:
    main = report.scorings[0]
    forecast = main.fleet.forecast
    leaders = main.series[0].leaders if main.series else []
    figures: list[Favourite | Leader] = [*main.favourites, *leaders]
    has_arrows = any(arrow(say, each.was, each.chance) for each in figures)
    has_chances = any(leader.goal for leader in leaders)
    return joined(
        say("post.arrows", date=report.period.last_post_day) if has_arrows else "",
        assumed_line(say.plain, main.series[0].standings) if has_chances else "",
        say("fleet.next_footer") if main.favourites else "",
        basis(say.plain, forecast) if main.favourites and forecast.is_lottery else "",
        by="\n",
    )
