"""The odds of every pair, as files to download."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

from babel.numbers import get_decimal_symbol

from bot.present.json_shapes import odds_json
from bot.present.voice import Voice
from bot.service.admin.export import as_csv
from bot.service.forecasts.forecast import Matchup
from bot.service.forecasts.odds import Odds
from bot.service.site.folder import SiteFile
from bot.service.site.seasons import CourseSeason

ODDS_CSV = "odds.csv"  # the same in every language, for programs
HEADINGS = {
    "boat": "web.boat",
    "opponent": "web.opponent",
    "course": "download.course",
    "season": "download.season",
    "model": "download.model",
    "last_race": "web.latest",
    "probability": "web.chance",
    "low": "download.low",
    "high": "download.high",
    "wins": "download.wins",
    "losses": "download.losses",
    "ties": "download.ties",
}


def spreadsheet_name(say: Voice) -> str:
    """Return the file that Excel opens by a double click, in the site's language.

    Where numbers have a decimal comma, Excel also expects semicolons between the columns.
    """
    has_decimal_comma = get_decimal_symbol(say.language.locale) == ","
    return f"odds-{say.language.code.lower()}.csv" if has_decimal_comma else ODDS_CSV


def download_names(say: Voice) -> list[str]:
    return sorted({ODDS_CSV, spreadsheet_name(say)})


def season_downloads(
    say: Voice, season: CourseSeason, matchups: list[Matchup]
) -> Iterator[SiteFile]:
    """Yield a season's own files. They have no rows if it had only one boat."""
    rows = odds_json(Odds(matchups))
    for name in download_names(say):
        text = ""
        if rows and name == ODDS_CSV:
            text = as_csv((row.values() for row in rows), rows[0])
        elif rows:
            headings = [say(HEADINGS[column]) for column in rows[0]]
            text = as_csv((map(_with_decimal_comma, row.values()) for row in rows), headings, ";")
        # Without the byte order mark, Excel garbles Å.
        yield SiteFile(f"{season.folder}/{name}", text.encode("utf-8-sig"))


def _with_decimal_comma(cell: object) -> object:
    return f"{cell:.6f}".replace(".", ",") if isinstance(cell, float) else cell


def club_downloads(say: Voice, seasons: Sequence[CourseSeason], top: Path) -> Iterator[SiteFile]:
    """Yield the seasons' own files, which must be written by now, under one line of headings."""
    for name in download_names(say):
        headings = codecs.BOM_UTF8
        rows = []
        for season in seasons:
            first_line, newline, rest = (top / season.folder / name).read_bytes().partition(b"\n")
            if rest:
                headings = first_line + newline
                rows.append(rest)
        yield SiteFile(name, b"".join([headings, *rows]))
