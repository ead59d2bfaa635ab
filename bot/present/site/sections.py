"""A club's whole site, in sections that are each made again only when they have changed."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby
from math import log
from pathlib import Path

import bot
import model
from bot.present import series_columns
from bot.present.accuracy import against_the_records, calibration_chart, cautions
from bot.present.picture import PictureBlock, PictureRow, draw_picture
from bot.present.site.pages import PageWriter, Picture, static_files, versioned
from bot.present.site.season import odds_file, race_files, season_files
from bot.present.standings_rules import progress
from bot.present.voice import Voice
from bot.service.admin.public_courses import public_view
from bot.service.context import Context
from bot.service.forecasts.accuracy import Evaluation, evaluate
from bot.service.site import addresses
from bot.service.site.folder import Section, SiteFile, SiteFolder, digest_of, sole_writer
from bot.service.site.seasons import CourseSeason, seasons_of
from bot.text import UserError

PREVIEW_COURSES = 4


def write_pages(say: Voice, context: Context, path: Path, url: str = "") -> None:
    """Brings a folder up to date. `url` is where it will be seen, if that is known."""
    with sole_writer(path):
        folder = SiteFolder(path)
        folder.update(_sections(say, public_view(context), url, folder))


def _sections(say: Voice, context: Context, url: str, folder: SiteFolder) -> list[Section]:
    """In the order of writing, so that a page is there before the home page links to it."""
    writer = PageWriter(say, context.settings.club_name, url)
    seasons = seasons_of(context)

    def digest(*facts: object) -> str:
        shared = _program_digest(), say.language.code, writer.club_name, url
        return digest_of(repr((shared, facts)).encode())

    sections = [Section("static", digest(), lambda: iter(static_files()))]
    for season in seasons:
        name = addresses.season_folder(season.course.name, season.year)
        # A race's page does not change with later races, so earlier months are left as they are.
        for month, races in season.races_by_month().items():
            so_far = digest(season.digest_up_to(races[-1]))
            pages = partial(race_files, writer, season, races)
            sections.append(Section(f"{name}/{month}", so_far, pages))
        sections.append(Section(name, digest(season.digest), partial(season_files, writer, season)))
    whole = digest([season.digest for season in seasons], context.settings.tuned_on)
    return [*sections, Section("top", whole, partial(_top_files, writer, context, seasons, folder))]


@cache
def _program_digest() -> str:
    """Of our code, words and templates, so that an upgrade rewrites every page."""
    packages = (Path(package.__path__[0]) for package in (bot, model))
    files = sorted(path for folder in packages for path in folder.rglob("*.*"))
    sources = (path for path in files if path.is_file() and "__pycache__" not in path.parts)
    return digest_of(b"".join(path.read_bytes() for path in sources))


def _top_files(
    writer: PageWriter, context: Context, seasons: Sequence[CourseSeason], folder: SiteFolder
) -> Iterator[SiteFile]:
    current = [season for season in seasons if season.is_current]
    preview_file = _link_preview(writer, current)
    yield preview_file
    preview = versioned(preview_file)
    yield SiteFile(addresses.ODDS_CSV, _all_odds(seasons, folder))

    scores = _scores(context, seasons)
    picture = Picture.beside(
        addresses.ABOUT, calibration_chart(writer.say, scores) if scores else None
    )
    if picture:
        yield picture.file
    yield writer.page(
        "about",
        addresses.ABOUT,
        preview=preview,
        model=context.settings.model,
        scores=scores,
        cautions=cautions(writer.say, scores) if scores else [],
        verdict=against_the_records(writer.say, scores) if scores else "",
        coin_loss=log(2),
        picture=picture,
    )
    by_year = [list(of_year) for _, of_year in groupby(seasons, lambda season: season.year)]
    yield from writer.pages(
        "seasons", addresses.SEASONS, len(by_year), preview=preview, years=by_year
    )
    yield from writer.pages(
        "home",
        addresses.HOME,
        len(current),
        preview=preview,
        seasons=current,
        columns=series_columns,
        progress=progress,
    )


def _all_odds(seasons: Sequence[CourseSeason], folder: SiteFolder) -> bytes:
    """The seasons' own files, which are written by now, under one line of headings."""
    headings = b""
    rows = []
    for season in seasons:
        first_line, newline, rest = (folder.path / odds_file(season)).read_bytes().partition(b"\n")
        headings = headings or first_line + newline
        rows.append(rest)
    return headings + b"".join(rows)


def _scores(context: Context, seasons: Sequence[CourseSeason]) -> Evaluation | None:
    """Of the latest season or, until that has a race to score, of the one before."""
    for year in sorted({season.year for season in seasons}, reverse=True)[:2]:
        try:
            return evaluate(context, [year], None, context.settings.forecaster, quick=True)
        except UserError:
            continue
    return None


def _link_preview(writer: PageWriter, current: Sequence[CourseSeason]) -> SiteFile:
    say = writer.say
    rows = [
        PictureRow("", season.course.name, (season.name,)) for season in current[:PREVIEW_COURSES]
    ]
    title = writer.club_name or say("web.name")
    picture = draw_picture(title, say("web.tagline"), [PictureBlock(say("web.courses"), rows)], "")
    return SiteFile(addresses.LINK_PREVIEW, picture)
