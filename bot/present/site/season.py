"""The web pages of one course's season: the course, its series and its boats."""

from collections.abc import Iterator

from bot.present import fleet as fleet_words
from bot.present.site.boats import boat_files, my_boat_file
from bot.present.site.downloads import season_downloads
from bot.present.site.next_races import next_race_views
from bot.present.site.pages import PageWriter, Picture
from bot.present.site.previews import MAX_ROWS, LinkPreview
from bot.present.site.tables import SeriesView
from bot.present.title_race import title_race_chart
from bot.present.voice import Voice
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason


def season_files(writer: PageWriter, season: CourseSeason) -> Iterator[SiteFile]:
    """All but the races' pages."""
    say = writer.say
    boats = sorted(season.boats, key=str.casefold)
    series = [SeriesView(say, standings) for standings in season.series]
    headline = [view for view in series if view.standings in season.headline_series]

    title_races = {}
    for view in series:
        name = season.series_page(view.standings.series)
        chart = title_race_chart(say, view.standings) if season.is_recent else None
        picture = Picture.beside(name, chart)
        if picture:
            title_races[view] = picture
            yield picture.file
        preview = LinkPreview(view.name, writer.with_club(season.title), _top_rows(say, view))
        yield from writer.pages(
            "series", name, len(view.rows), preview, season=season, series=view, picture=picture
        )

    days = season.odds_by_day()
    every_matchup = []
    for boat in boats:
        matchups = season.forecast.matchups_of(boat)
        every_matchup += matchups
        yield from boat_files(writer, season, boat, matchups, days, series)
    yield from season_downloads(say, season, every_matchup)
    if season.is_current:
        yield my_boat_file(say, season, headline)

    question = LinkPreview(
        say("web.compare_title"), writer.with_club(season.title), [(say("web.compare_two"), "")]
    )
    yield from writer.pages(
        "compare", season.chooser_page(), 1, question, season=season, boats=boats
    )
    subtitle = writer.with_club(series[0].heading if series else "")
    yield from writer.pages(
        "course",
        season.page,
        max(len(boats), len(season.races), *(len(view.rows) for view in headline)),
        LinkPreview(season.title, subtitle, _top_rows(say, series[0]) if series else []),
        season=season,
        seasons=[(each.name, each.page) for each in season.course_seasons],
        scorings=[(each.course.name, each.page) for each in season.scorings],
        boats=boats,
        headline=headline,
        earlier=[view for view in series if view not in headline],
        title_races=title_races,
        next_races=next_race_views(say, season),
        fleet_words=fleet_words,
    )
    season.free_memory()  # as its races' pages were written before these


def _top_rows(say: Voice, view: SeriesView) -> list[tuple[str, str]]:
    return [
        (f"{row.rank}. {row.line.name}", say.show(float(row.line.net)))
        for row in view.rows[:MAX_ROWS]
    ]
