"""Where each page lies, from the top of a club's site. Links to these are kept by their readers."""

import hashlib
import re
from functools import lru_cache

from anyascii import anyascii

from bot.service.results.sheet import RaceSheet
from bot.service.series.catalogue import CourseSeries

HOME = "index.html"
ABOUT = "about.html"
SEASONS = "seasons.html"
ODDS_CSV = "odds.csv"
LINK_PREVIEW = "link-preview.png"
MAX_LETTERS = 40


@lru_cache(maxsize=4096)
def slug(name: str, identity: str = "") -> str:
    """A name as a safe file name, such as `soren-hejre-3f2a1c`.

    The digits tell apart names that differ only in case, accents or punctuation. They come from
    `identity` where names need not be unique.
    """
    words = "-".join(re.findall(r"[a-z0-9]+", anyascii(name).lower()))[:MAX_LETTERS]
    digits = hashlib.sha256((identity or name).encode()).hexdigest()[:6]
    return f"{words}-{digits}".lstrip("-")


def season_folder(course: str, season: int) -> str:
    return f"{slug(course)}/{season}"


def course_page(course: str, season: int) -> str:
    return f"{season_folder(course, season)}/{HOME}"


def chooser_page(course: str, season: int, boat: str = "", opponent: str = "") -> str:
    chosen = {"boat": boat, "opponent": opponent}
    query = "&".join(f"{side}={slug(name)}" for side, name in chosen.items() if name)
    return f"{season_folder(course, season)}/compare.html?{query}".removesuffix("?")


def boat_page(course: str, season: int, boat: str) -> str:
    return f"{season_folder(course, season)}/boats/{slug(boat)}.html"


def race_page(race: RaceSheet) -> str:
    name = slug(f"{race.date or ''} {race.label}", race.id)
    return f"{season_folder(race.course.name, race.season)}/races/{name}.html"


def series_page(series: CourseSeries, season: int) -> str:
    """A series that runs on into another season has a page in each."""
    name = slug(series.name, series.id)
    return f"{season_folder(series.course.name, season)}/series/{name}.html"
