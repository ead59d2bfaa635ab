"""Titles with a line that changes from night to night, which must not start a new series.

`Monday Nights / Thanks to Gannet` is followed by `Monday Nights / Light airs`. No list of words
can tell that from `Bay Club / Twilights` followed by `Bay Club / Sundowners`. So when races follow
on from a stored series, and only a part of the title has changed, the admin is asked. The part that
stayed is then the series' bare title, and the notes beside it are dropped from later files.
"""

import re
from dataclasses import replace

from bot.names import name_key, words
from bot.readers.source import Source
from bot.readers.titles import tells_series_apart
from bot.service.results.club import ClubResults
from storage.records import Edition

_BEFORE_A_LINE = re.compile(r"(?= [/|–—-] | \(|, )")
_SEPARATORS = " /|–—-,:"


def without_notes(club: ClubResults, source: Source) -> Source:
    """Return the file with the night's remark cut from the title of each series that is known.

    `Lantern Series / Cook: Anna` becomes `Lantern Series`, if a stored series has that as the part
    of its title that stays from week to week.
    """
    stored = [each for course in club.by_id.values() for each in course.publications.values()]
    bare_titles = {publication.bare_title for publication in stored} - {""}
    if source.exported or not bare_titles:
        return source
    known = {title for publication in stored for title in publication.titles}
    all_series = []
    for series in source.series:
        fitting = [
            bare
            for bare in bare_titles
            if holds(series.title, bare) and not names_another_series(series.title, bare)
        ]
        if fitting and name_key(series.title) not in known:
            longest = max(sorted(fitting), key=len)
            series = replace(series, title=longest, title_with_note=series.title)
        all_series.append(series)
    return replace(source, series=all_series)


def title_of(edition: Edition) -> str:
    """Return an uploaded series' title without a division: `Spring Cup` for `Spring Cup, Gold`."""
    return edition.name.removesuffix(f", {edition.fleet}")


def common_part(title: str, other: str) -> str:
    """Return the lines of `title` that `other` has too, as one title. It is empty if none is."""
    theirs = _lines(other)
    kept = (line for key, line in _lines(title).items() if key in theirs)
    return "".join(kept).lstrip(_SEPARATORS)


def holds(title: str, bare_title: str) -> bool:
    """Return whether `title` has every line of `bare_title`, which must not be empty."""
    return bool(bare_title) and _lines(bare_title).keys() <= _lines(title).keys()


def names_another_series(title: str, other: str) -> bool:
    """Return whether a line that only one of two titles has is like `Series 2` or `Autumn`."""
    ours = _lines(title)
    theirs = _lines(other)
    changed = ((ours | theirs)[key] for key in ours.keys() ^ theirs.keys())
    return any(tells_series_apart(line.strip(f"{_SEPARATORS}()")) for line in changed)


def lengthens_a_line(title: str, other: str) -> bool:
    """Return whether two titles have the same lines, but for words that one adds to a line."""
    fewer, more = sorted((set(words(title)), set(words(other))), key=len)
    return fewer < more and len(_lines(title)) == len(_lines(other))


def _lines(title: str) -> dict[str, str]:
    """Return the parts of a title, each with the separator before it, by `name_key`."""
    first, *others = _BEFORE_A_LINE.split(title)
    # `Mondays: light airs` is a title and a note, but further down `Cook: Anna` is all note.
    lines = [*re.split("(?=: )", first), *others]
    return {name_key(line.lstrip(_SEPARATORS)): line for line in lines if line}
