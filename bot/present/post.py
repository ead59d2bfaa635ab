"""The post after a race day: what happened, then what it means."""

from bot.present.card import Card
from bot.present.common import joined, shortened
from bot.present.fleet import next_race_heading
from bot.present.picks import best_pickers
from bot.present.post_chart import post_chart
from bot.present.post_results import result_sections, results_in_brief
from bot.present.post_series import arrow, leader_lines, some_of, table_in_brief
from bot.present.voice import LEAST_CHANCE, Markup, Voice
from bot.service.forecasts.fleet import FleetView
from bot.service.forecasts.forecast import Forecast
from bot.service.posting.report import CourseReport, Favourite, Report
from bot.service.posting.series_news import Leader
from bot.service.series.standings import Standings


def post_card(say: Voice, report: Report, corrected: bool = False) -> Card:
    """Return the post: the top three, the next race, the series, other tables, the best picker."""
    names = [scoring.course.name for scoring in report.scorings] or [report.course.name]
    key = "post.corrected_title" if corrected else "post.title"
    card = Card(say(key, course=some_of(say, names) if names[1:] else names[0], date=report.day))
    if not report.scorings:
        card.add(say("post.withdrawn"))
        return card
    main, *siblings = report.scorings
    first, *sections = result_sections(say, report)
    card.add(scoring_heading(say, main.course.name) if siblings else "", *first)
    for section in sections:
        card.add(*section)
    if report.looks_ahead:
        card.add(*next_race_lines(say, main.fleet, main.favourites))
    has_chances = any(leader.goal for leader in main.leaders)
    if main.tables and (has_chances or not _repeats_the_result(main.tables[0])):
        card.add(*leader_lines(say, main.tables[0], main.leaders))
    card.add(*_tables_in_brief(say, main.tables[1:]))
    for sibling in siblings:
        card.add(*_in_brief(say, sibling))
    card.add(best_pickers(say, report.pickers, "picks.leading"))
    if not siblings:  # they take its room
        card.chart = post_chart(say.plain, report)
    card.footer = _footer(say, main)
    return card


def next_race_lines(say: Voice, fleet: FleetView, favourites: list[Favourite]) -> list[str]:
    """Return the favourites, the rest as "another boat", and what members have said."""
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


def _repeats_the_result(standings: Standings) -> bool:
    """Return whether a table is only its first race's result, which the post has just given."""
    is_class = standings.series.whole is not None
    return len(standings.races) == 1 and not is_class and not standings.awaited.races


def _tables_in_brief(say: Voice, tables: list[Standings]) -> list[str]:
    return [table_in_brief(say, table) for table in tables if not _repeats_the_result(table)]


def scoring_heading(say: Voice, course: str) -> Markup:
    """Return the line that names one of the courses that share a message, such as IRC or HPH."""
    return say("post.scoring", course=shortened(course))


def _in_brief(say: Voice, scoring: CourseReport) -> list[str]:
    """Return a second scoring of the same starts, with one line for each of its tables."""
    favourites = [
        joined(say.show(shortened(each.boat)), say.show(each.chance, "chance"))
        for each in scoring.favourites
    ]
    return [
        scoring_heading(say, scoring.course.name),
        *results_in_brief(say, scoring),
        say("post.next_brief", boats=favourites) if favourites else "",
        *_tables_in_brief(say, scoring.tables),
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


def _footer(say: Voice, main: CourseReport) -> str:
    figures: list[Favourite | Leader] = [*main.favourites, *main.leaders]
    has_arrows = any(arrow(say, figure.was, figure.chance) for figure in figures)
    return joined(
        say("post.footer") if main.favourites else "",
        say("post.arrows", date=main.compared_with) if has_arrows else "",
        by=" · ",
    )
