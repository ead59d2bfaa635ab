"""A boat's web page, and the figures at its top, which the front page shows for one's own boat."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.present.boat import progress_line
from bot.present.series_columns import rank_text
from bot.present.site.matchups import chooser_answers, in_words, rivals_chart
from bot.present.site.next_races import next_race_views
from bot.present.site.pages import PageWriter, Picture, script
from bot.present.site.previews import LinkPreview
from bot.present.site.tables import SeriesView
from bot.present.standings import goal_text
from bot.present.voice import Voice
from bot.service.forecasts.forecast import Matchup
from bot.service.members.progress import progress
from bot.service.site.addresses import boat_id, race_page
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason, OddsAfter


class Fact(NamedTuple):
    """A figure about a boat, as in "No. 3 of 15", with a link to the page that it is from."""

    figure: str
    about: str
    page: str
    note: str = ""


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
) -> Iterator[SiteFile]:
    say = writer.say
    name = season.boat_page(boat)
    worded = [in_words(say, matchup, days) for matchup in matchups]
    yield chooser_answers(season, boat, worded)
    chart = rivals_chart(say, boat, matchups, days) if season.is_current else None
    picture = Picture.beside(name, chart)
    if picture:
        yield picture.file
    summary = _summary(season, boat)
    wins = say("web.wins", wins=summary.wins) if summary.wins else say("web.results")
    finishes = Fact(say("web.finished", finishes=summary.finishes), wins, f"{name}#results")
    facts = [*_ranks(say, season, boat, series), *_next_race(say, season, boat), finishes]
    rows = [(fact.about, fact.figure) for fact in facts[:-1]] + [(finishes.figure, "")]
    rated = [each for each in worded if each.sides]
    outings = [race for race in reversed(season.races) if boat in race.results]
    yield from writer.pages(
        "boat",
        name,
        max(len(rated), len(outings)),
        LinkPreview(boat, writer.with_club(season.title), rows) if season.is_recent else None,
        season=season,
        boat=boat,
        seasons=[(s.name, s.boat_page(boat)) for s in season.course_seasons if boat in s.boats],
        scorings=[(s.course.name, s.boat_page(boat)) for s in season.scorings if boat in s.boats],
        summary=summary,
        facts=facts,
        improving=_improving(say, season, boat) if season.is_recent else [],
        duels=rated,
        unrated=[each.opponent for each in worded if not each.sides],
        picture=picture,
        outings=outings,
        earlier=[_summary(each, boat) for each in season.earlier_seasons if boat in each.boats],
    )


def my_boat_script(season: CourseSeason) -> str:
    return f"{season.folder}/my-boat.js"


def my_boat_file(say: Voice, season: CourseSeason, series: Sequence[SeriesView]) -> SiteFile:
    """Return how each boat stands. The front page loads it for a visitor with a boat here."""
    boats = {}
    for boat in sorted(season.boats):
        facts = [
            *_latest_race(say, season, boat),
            *_ranks(say, season, boat, series),
            *_next_race(say, season, boat),
        ]
        boats[boat_id(season.course, boat)] = {
            "name": boat,
            "page": season.boat_page(boat),
            "facts": [fact._asdict() for fact in facts],
        }
    return script(my_boat_script(season), "fleetoddsStanding", season.folder, boats)


def _latest_race(say: Voice, season: CourseSeason, boat: str) -> Iterator[Fact]:
    race = season.latest_race
    if place := race.places.get(boat):
        figure = say("web.rank_of", rank=place, boats=len(race.places))
        yield Fact(figure, say.race(race), race_page(race))


def _ranks(
    say: Voice, season: CourseSeason, boat: str, series: Sequence[SeriesView]
) -> Iterator[Fact]:
    for view in series:
        if line := view.standings.line_of(boat):
            goal = view.standings.racing_for(line) if view.has_chances else None
            yield Fact(
                say("web.rank_of", rank=rank_text(line), boats=len(view.rows)),
                view.heading,
                season.series_page(view.standings.series),
                goal_text(say, goal) if goal else "",
            )


def _next_race(say: Voice, season: CourseSeason, boat: str) -> Iterator[Fact]:
    for race in next_race_views(say, season):
        if boat in race.odds.chances:
            figure = say.show(race.odds.chances[boat], "chance")
            yield Fact(figure, race.heading, f"{season.page}#{race.anchor}", race.series)


def _improving(say: Voice, season: CourseSeason, boat: str) -> list[str]:
    lines = [progress_line(say, each) for each in progress(season.forecast, boat)]
    return lines or [say("progress.too_early")]


def _summary(season: CourseSeason, boat: str) -> SeasonSummary:
    places = [race.places[boat] for race in season.races if boat in race.places]
    ranks = [
        (standings.name, rank_text(line), len(standings.lines))
        for standings in season.series
        if (line := standings.line_of(boat))
    ]
    return SeasonSummary(season, len(places), places.count(1), ranks)
