"""The pages that belong to the whole club: the front page, the seasons, and about the odds."""

import datetime as dt
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import log
from typing import NamedTuple

from bot.present.accuracy import against_the_records, calibration_chart, cautions, course_verdicts
from bot.present.site.boats import my_boat_script
from bot.present.site.next_races import NextRaceView, next_race_views
from bot.present.site.pages import PageWriter, Picture
from bot.present.site.previews import LinkPreview
from bot.present.site.tables import SeriesView
from bot.present.voice import Voice
from bot.service.context import Context
from bot.service.forecasts.accuracy import Evaluation, evaluate
from bot.service.forecasts.forecast import last_race_days
from bot.service.results.sheet import RaceSheet
from bot.service.site import addresses
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason
from bot.text import UserError


class CourseNews(NamedTuple):
    """What the front page says about one course."""

    season: CourseSeason
    races: list[RaceSheet]  # of its latest race day
    series: list[SeriesView]
    next_races: list[NextRaceView]
    my_boat_script: str


def front_page(writer: PageWriter, current: Sequence[CourseSeason]) -> Iterator[SiteFile]:
    """Yield the front page, on which the course that raced last comes first."""
    say = writer.say
    by_day = sorted(current, key=lambda each: each.latest_race.date or dt.date.min, reverse=True)
    news = [_news(say, season) for season in by_day]
    winners = [
        (season.course.name, ", ".join(season.latest_race.order[0]))
        for season in by_day
        if season.latest_race.order and not season.late_classes(season.latest_race)
    ]
    subtitle = say("web.latest_winners") if winners else say("web.tagline")
    preview = LinkPreview(writer.club_name or say("web.name"), subtitle, winners)
    yield from writer.pages("home", addresses.HOME, len(news), preview, news=news)


def _news(say: Voice, season: CourseSeason) -> CourseNews:
    return CourseNews(
        season,
        last_race_days(season.races, 1)[::-1],
        [SeriesView(say, standings) for standings in season.headline_series],
        next_race_views(say, season),
        f"{my_boat_script(season)}?v={season.digest[:8]}",
    )


def seasons_page(writer: PageWriter, seasons: Sequence[CourseSeason]) -> Iterator[SiteFile]:
    say = writer.say
    by_year = [list(of_year) for _, of_year in groupby(seasons, lambda season: season.year)]
    rows = [
        (str(of_year[0].year), say("web.race_count", races=sum(len(s.races) for s in of_year)))
        for of_year in by_year
    ]
    preview = LinkPreview(say("web.seasons"), writer.club_name, rows)
    yield from writer.pages("seasons", addresses.SEASONS, len(by_year), preview, years=by_year)


def about_page(writer: PageWriter, context: Context) -> Iterator[SiteFile]:
    say = writer.say
    scores = _scores(context)
    picture = Picture.beside(addresses.ABOUT, calibration_chart(say, scores) if scores else None)
    if picture:
        yield picture.file
    yield from writer.pages(
        "about",
        addresses.ABOUT,
        1,
        LinkPreview(say("web.about"), writer.club_name, [(say("accuracy.chart"), "")]),
        model=context.settings.model,
        scores=scores,
        verdicts=course_verdicts(say, scores) if scores else [],
        against_the_records=against_the_records(say, scores) if scores else "",
        cautions=cautions(say, scores) if scores else [],
        coin_loss=log(2),
        picture=picture,
    )


def _scores(context: Context) -> Evaluation | None:
    """Of the latest season or, until that has a race to score, of the one before."""
    for year in context.results.seasons[::-1][:2]:
        try:
            return evaluate(context, [year], None, context.settings.forecaster, quick=True)
        except UserError:
            continue
    return None
