"""The web pages of one course's season: the course, its series, its races and its boats."""

from collections.abc import Iterator, Sequence

from bot.present import fleet as fleet_words
from bot.present.json_shapes import odds_json
from bot.present.picture import draw_picture, result_block, table_block
from bot.present.site.boats import boat_files
from bot.present.site.pages import PageWriter, Picture, versioned
from bot.present.site.tables import SeriesView
from bot.present.title_race import title_race_chart
from bot.service.admin.export import as_csv
from bot.service.forecasts.forecast import Matchup
from bot.service.forecasts.odds import Odds
from bot.service.members.race import race_view
from bot.service.results.sheet import RaceSheet
from bot.service.site import addresses
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason

PREVIEW_LINES = 3


def season_files(writer: PageWriter, season: CourseSeason) -> Iterator[SiteFile]:
    """All but the races' pages."""
    course = season.course.name
    boats = sorted(season.boats, key=str.casefold)
    preview_file = _link_preview(writer, season)
    yield preview_file
    preview = versioned(preview_file)

    series = []
    title_races = {}
    for standings in season.series:
        name = addresses.series_page(standings.series, season.year)
        view = SeriesView(writer.say, standings)
        series.append(view)
        picture = Picture.beside(name, title_race_chart(writer.say, standings))
        if picture:
            title_races[view] = picture
            yield picture.file
        values = {"season": season, "preview": preview, "series": view, "picture": picture}
        yield from writer.pages("series", name, len(view.rows), **values)

    days = season.odds_by_day()
    every_matchup = []
    for boat in boats:
        matchups = season.forecast.matchups_of(boat)
        every_matchup += matchups
        yield from boat_files(writer, season, boat, matchups, days, series, preview)
    yield SiteFile(odds_file(season), _odds_csv(every_matchup))

    shared = {"season": season, "preview": preview, "boats": boats}
    yield writer.page("compare", addresses.chooser_page(course, season.year), **shared)
    running = [view for view in series if view.standings in season.running]
    yield from writer.pages(
        "course",
        addresses.course_page(course, season.year),
        max(len(boats), len(season.races), *(len(view.rows) for view in running)),
        running=running,
        earlier=[view for view in series if view not in running],
        title_races=title_races,
        fleet_words=fleet_words,
        **shared,
    )


def odds_file(season: CourseSeason) -> str:
    return f"{addresses.season_folder(season.course.name, season.year)}/{addresses.ODDS_CSV}"


def _odds_csv(matchups: list[Matchup]) -> bytes:
    """Empty for a season of one boat."""
    rows = odds_json(Odds(matchups))
    return as_csv([list(row.values()) for row in rows], list(rows[0])).encode() if rows else b""


def race_files(
    writer: PageWriter, season: CourseSeason, races: Sequence[RaceSheet]
) -> Iterator[SiteFile]:
    for race in races:
        at = season.races.index(race)
        yield from writer.pages(
            "race",
            addresses.race_page(race),
            len(race.results),
            season=season,
            preview=_preview_name(season),
            race=race,
            odds=season.fleet_before(race).next_race,
            surprises=race_view(season.context, race).surprises,
            before=season.races[at - 1] if at else None,
            after=next(iter(season.races[at + 1 :]), None),
        )


def _link_preview(writer: PageWriter, season: CourseSeason) -> SiteFile:
    """The picture that a chat shows with a link to any of the season's pages."""
    say = writer.say
    if season.series:
        block = table_block(say, season.series[0], PREVIEW_LINES)
    else:
        block = result_block(say, season.latest_race)
    subtitle = " · ".join(filter(None, (writer.club_name, season.name)))
    return SiteFile(_preview_name(season), draw_picture(season.course.name, subtitle, [block], ""))


def _preview_name(season: CourseSeason) -> str:
    return f"{addresses.season_folder(season.course.name, season.year)}/{addresses.LINK_PREVIEW}"
