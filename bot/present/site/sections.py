"""A club's whole site, in sections that are each made again only when they have changed."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path

import bot
import model
from bot.present.site.downloads import club_downloads, download_names
from bot.present.site.front import about_page, front_page, seasons_page
from bot.present.site.pages import RETIRED_IDS, PageWriter, beside, script, static_files
from bot.present.site.races import race_files
from bot.present.site.season import season_files
from bot.present.voice import Voice
from bot.service.admin.public_courses import public_view
from bot.service.context import Context
from bot.service.site.addresses import ABOUT, HOME, SEASONS
from bot.service.site.folder import Section, SiteFile, SiteFolder, digest_of, sole_writer
from bot.service.site.forwarding import Forwarding
from bot.service.site.seasons import CourseSeason, seasons_of


def write_pages(say: Voice, context: Context, path: Path, url: str = "") -> None:
    """Brings a folder up to date. `url` is where it will be seen, if that is known."""
    with sole_writer(path):
        folder = SiteFolder(path)
        writer = PageWriter(say, context.settings.club_name, url)
        sections = _sections(writer, public_view(context), folder)
        gc.freeze()  # or the collection after each season would walk all of the club's results
        folder.update(sections)


def _sections(writer: PageWriter, context: Context, folder: SiteFolder) -> list[Section]:
    """Return the sections in the order of writing.

    A large club's whole site takes minutes, so what members look for comes first: the current
    seasons, and then the front page, which links to them.
    """
    seasons = seasons_of(context)
    current = [season for season in seasons if season.is_current]
    past = [season for season in seasons if not season.is_current]
    forwarding = Forwarding(context.results, seasons)
    retired = forwarding.retired_pages(folder.files), forwarding.retired_ids()
    whole = _digest(writer, [season.digest for season in seasons], context.settings.tuned_on)
    return [
        Section("static", _digest(writer), static_files, [file.name for file in static_files()]),
        Section(
            "forwards",
            _digest(writer, retired),
            partial(_forwards, writer, *retired),
            [RETIRED_IDS, *retired[0]],
        ),
        *(section for season in current for section in _season_sections(writer, season)),
        Section("front", whole, partial(front_page, writer, current), [HOME, beside(HOME, "png")]),
        *(section for season in past for section in _season_sections(writer, season)),
        Section(
            "top",
            whole,
            partial(_top_files, writer, context, seasons, folder.path),
            [
                *download_names(writer.say),
                *(beside(ABOUT, ending) for ending in ("html", "png", "svg")),
                *(beside(SEASONS, ending) for ending in ("html", "png")),
            ],
        ),
    ]


def _season_sections(writer: PageWriter, season: CourseSeason) -> Iterator[Section]:
    # A race's page does not change with later races, so earlier months are left as they are.
    for group, races in season.race_groups().items():
        so_far = _digest(writer, season.digest_up_to(races[-1]))
        yield Section(
            f"{season.folder}/{group}", so_far, partial(race_files, writer, season, races)
        )
    files = partial(season_files, writer, season)
    yield Section(season.folder, _digest(writer, season.digest), files, season.pages)


def _digest(writer: PageWriter, *facts: object) -> str:
    shared = _program_digest(), writer.say.language.code, writer.club_name, writer.url
    return digest_of(repr((shared, facts)).encode())


@cache
def _program_digest() -> str:
    """Of our code, words and templates, so that an upgrade rewrites every page."""
    packages = (Path(package.__path__[0]) for package in (bot, model))
    files = sorted(path for folder in packages for path in folder.rglob("*.*"))
    sources = (path for path in files if path.is_file() and "__pycache__" not in path.parts)
    return digest_of(b"".join(path.read_bytes() for path in sources))


def _forwards(
    writer: PageWriter, pages: Mapping[str, str], ids: Mapping[str, str]
) -> Iterator[SiteFile]:
    yield script(RETIRED_IDS, "fleetoddsRetiredIds", ids)
    for old, new in pages.items():
        yield writer.page("forward", old, destination=new)


def _top_files(
    writer: PageWriter, context: Context, seasons: Sequence[CourseSeason], top: Path
) -> Iterator[SiteFile]:
    yield from club_downloads(writer.say, seasons, top)
    yield from about_page(writer, context)
    yield from seasons_page(writer, seasons)
