"""A boat's web page, and its answers for the page on which two boats are chosen."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from math import nan
from typing import NamedTuple

from bot.present import charts
from bot.present.card import Chart
from bot.present.common import interval, record, short_of_finishes
from bot.present.odds import why_against_the_record
from bot.present.series_columns import rank_text
from bot.present.site.pages import PageWriter, Picture
from bot.present.site.tables import SeriesView
from bot.present.voice import Voice
from bot.service.forecasts.forecast import Chance, Matchup
from bot.service.site.addresses import boat_page, slug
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


class SeasonSummary(NamedTuple):
    """What a boat did in a season."""

    season: CourseSeason
    finishes: int
    wins: int
    ranks: list[tuple[str, str, int]]  # in each series: its name, the rank and the number of boats


def boat_files(
    writer: PageWriter,
    season: CourseSeason,
    boat: str,
    matchups: Sequence[Matchup],
    days: Sequence[OddsAfter],
    series: Sequence[SeriesView],
    preview: str,
) -> Iterator[SiteFile]:
    say = writer.say
    name = boat_page(season.course.name, season.year, boat)
    duels = [_duel(say, matchup, days) for matchup in matchups]
    yield _answers(name, boat, duels)
    picture = Picture.beside(name, _rivals_chart(say, boat, matchups, days))
    if picture:
        yield picture.file
    next_race = season.fleet.next_race
    rated = [duel for duel in duels if duel.sides]
    outings = [race for race in reversed(season.races) if boat in race.results]
    yield from writer.pages(
        "boat",
        name,
        max(len(rated), len(outings)),
        season=season,
        preview=preview,
        boat=boat,
        summary=_summary(season, boat),
        series=[(view, row) for view in series for row in view.rows if row.line.boat == boat],
        next_race=next_race.chances.get(boat) if next_race else None,
        duels=rated,
        unrated=[duel.opponent for duel in duels if not duel.sides],
        picture=picture,
        outings=outings,
        earlier=[_summary(each, boat) for each in season.earlier_seasons() if boat in each.boats],
    )


def _duel(say: Voice, matchup: Matchup, days: Sequence[OddsAfter]) -> WordedMatchup:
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


def _answers(page: str, boat: str, duels: Sequence[WordedMatchup]) -> SiteFile:
    """A script rather than JSON, which a browser would not load from a disk."""
    answers = {
        slug(duel.opponent): {"sides": [side._asdict() for side in duel.sides], "notes": duel.notes}
        for duel in duels
    }
    arguments = ",".join(json.dumps(each, separators=(",", ":")) for each in (slug(boat), answers))
    return SiteFile(
        f"{page.removesuffix('.html')}.js", f"fleetoddsAnswers({arguments});\n".encode()
    )


def _day_label(say: Voice, day: OddsAfter) -> str:
    race = day.race
    return say.show(race.date, "day") if race.date else say.label(race.label_in_series)


def _rivals_chart(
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


def _summary(season: CourseSeason, boat: str) -> SeasonSummary:
    places = [race.places[boat] for race in season.races if boat in race.places]
    ranks = [
        (standings.name, rank_text(line), len(standings.lines))
        for standings in season.series
        if (line := standings.line_of(boat))
    ]
    return SeasonSummary(season, len(places), places.count(1), ranks)
