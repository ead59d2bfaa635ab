"""A boat's chances against each of the others, for its own page and for the chooser."""

from collections.abc import Sequence
from functools import partial
from math import nan
from typing import NamedTuple

from bot.present import charts
from bot.present.card import Chart
from bot.present.common import interval, record, short_of_finishes
from bot.present.odds import why_against_the_record
from bot.present.site.pages import beside, script
from bot.present.voice import Voice
from bot.service.forecasts.forecast import Chance, Matchup
from bot.service.site.addresses import boat_id
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason, OddsAfter

RIVALS_DRAWN = 4


class Side(NamedTuple):
    """One boat's chance against another, in words."""

    share: float
    chance: str
    interval: str
    odds: str


class WordedMatchup(NamedTuple):
    """A matchup in words."""

    opponent: str
    sides: list[Side]  # the boat's and the opponent's; none under the three-finish rule
    record: str
    first: str  # the boat's chance when the pair first had odds, if that was before today's
    notes: list[str]


def in_words(say: Voice, matchup: Matchup, days: Sequence[OddsAfter]) -> WordedMatchup:
    forecast = matchup.forecast
    pair = matchup.boat, matchup.opponent
    notes: list[str] = [say("web.record_is", record=record(say, matchup))]
    if not matchup.chance:
        notes += [short_of_finishes(say, forecast, b) for b in pair if b in forecast.waiting]
        return WordedMatchup(matchup.opponent, [], record(say, matchup), "", notes)
    sides = [_side(say, matchup.chance), _side(say, matchup.chance.reversed())]
    first = ""
    if day := next((day for day in days[:-1] if day.chances.keys() >= set(pair)), None):
        first = say.show(day.chances[matchup.boat][matchup.opponent], "chance")
        when = _day_label(say, day)
        notes.append(say("web.moved", boat=pair[0], first=first, when=when, last=sides[0].chance))
    notes.append(why_against_the_record(say, matchup))
    return WordedMatchup(
        matchup.opponent, sides, record(say, matchup), first, list(filter(None, notes))
    )


def _side(say: Voice, chance: Chance) -> Side:
    share = chance.probability
    figures = say.show(share, "chance"), interval(say, chance), say.show(share, "odds")
    return Side(round(share, 2), *figures)


def chooser_answers(season: CourseSeason, boat: str, matchups: Sequence[WordedMatchup]) -> SiteFile:
    """Return the file that the chooser loads once this boat is chosen."""
    answers = {
        boat_id(season.course, each.opponent): {
            "sides": [side._asdict() for side in each.sides],
            "notes": each.notes,
        }
        for each in matchups
    }
    name = beside(season.boat_page(boat), "js")
    return script(name, "fleetoddsAnswers", boat_id(season.course, boat), answers)


def _day_label(say: Voice, day: OddsAfter) -> str:
    race = day.race
    return say.show(race.date, "day") if race.date else say.label(race.label_in_series)


def rivals_chart(
    say: Voice, boat: str, matchups: Sequence[Matchup], days: Sequence[OddsAfter]
) -> Chart | None:
    days = [day for day in days if boat in day.chances]
    rivals = tuple(
        charts.ChanceLine(
            matchup.opponent,
            tuple(day.chances[boat].get(matchup.opponent, nan) for day in days),
            say.show(matchup.chance.probability, "chance"),
        )
        for matchup in matchups[:RIVALS_DRAWN]
        if matchup.chance
    )
    if len(days) < 2 or not rivals:
        return None
    titles = charts.Titles(boat, say("web.rivals_chart"))
    labels = tuple(_day_label(say, day) for day in days)
    alt = say("web.rivals_alt", boat=boat, rivals=[f"{each.name} {each.now}" for each in rivals])
    return Chart(partial(charts.lines, titles, labels, rivals), alt)
