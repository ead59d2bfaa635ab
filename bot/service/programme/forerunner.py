"""Finding last season's edition of a series, though titles carry years and get retyped."""

import re

from bot.names import name_key, words
from bot.service.programme.catalogue import CourseSeries

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\s*[/–-]\s*(?:\d\d){1,2})?(?!\d)")


def same_series_last_season(series: CourseSeries) -> CourseSeries | None:
    """Return the series of that name in the course's previous season, if there was one."""
    return series.kept(_forerunner)


def _forerunner(series: CourseSeries) -> CourseSeries | None:
    """Look for it by name, then by published title, then by a name with a word more or less."""
    earlier = [season for season in series.course.seasons if season < series.season]
    if not earlier:
        return None
    candidates = series.catalogue.starting_in(earlier[-1])
    if series.is_own or (series.record.boat_class and not series.whole):
        of_course = (c for c in candidates if c.is_own or (c.record.boat_class and not c.whole))
        if found := next(of_course, None):
            return found
    candidates = [each for each in candidates if bool(each.whole) == bool(series.whole)]
    own_words = _words(series.name)
    own_titles = _titles(series)
    same_name = [each for each in candidates if _words(each.name) == own_words]
    same_title = [each for each in candidates if _titles(each) & own_titles]
    reworded = [each for each in candidates if _is_reworded(_words(each.name), own_words)]
    found_by = same_name or same_title or reworded
    # Several will do if they agree, as a series and its trophy for the same races do.
    return found_by[0] if len({len(each.races) for each in found_by}) == 1 else None


def _words(name: str) -> set[str]:
    """Return a name's words without its year: "Spring 2025" and "Spring 2026" give the same."""
    return set(words(_YEAR.sub(" ", name)))


def _titles(series: CourseSeries) -> set[str]:
    """Return its name and published titles without years. An admin may have renamed it."""
    titles = (name_key(series.name), *series.record.titles)
    return {"".join(words(_YEAR.sub("", title))) for title in titles} - {""}


def _is_reworded(ours: set[str], theirs: set[str]) -> bool:
    """Return whether one name only adds words to the other, such as a sponsor's.

    An added number or letter makes another series: "Summer Series 2" is not "Summer Series".
    """
    fewer, more = sorted((ours, theirs), key=len)
    numbered = any(len(word) == 1 or word.isdigit() for word in more - fewer)
    return len(fewer) > 1 and fewer < more and not numbered
