"""Finding the same series last season, though titles carry years and get retyped."""

import re

from bot.names import name_key, words
from bot.service.series.catalogue import CourseSeries

_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?:\s*[/–-]\s*(?:\d\d){1,2})?(?!\d)")


def same_series_last_season(series: CourseSeries) -> CourseSeries | None:
    earlier = [season for season in series.catalogue.seasons if season < series.season]
    if not earlier:
        return None
    candidates = series.catalogue.starting_in(earlier[-1])
    if series.is_own or (series.record.boat_class and not series.whole):
        of_course = (c for c in candidates if c.is_own or (c.record.boat_class and not c.whole))
        if found := next(of_course, None):
            return found
    candidates = [each for each in candidates if bool(each.whole) == bool(series.whole)]
    same_name = [each for each in candidates if _words(each) == _words(series)]
    same_title = [each for each in candidates if _titles(each) & _titles(series)]
    reworded = [each for each in candidates if _is_reworded(_words(each), _words(series))]
    found_by = same_name or same_title or reworded
    # Several will do if they agree, as a series and its trophy for the same races do.
    return found_by[0] if len({len(each.races) for each in found_by}) == 1 else None


def _words(series: CourseSeries) -> set[str]:
    return set(words(_YEAR.sub(" ", series.name)))


def _titles(series: CourseSeries) -> set[str]:
    """As published, so that an admin's renaming loses nothing."""
    titles = (name_key(series.name), *series.record.titles)
    return {"".join(words(_YEAR.sub("", title))) for title in titles} - {""}


def _is_reworded(ours: set[str], theirs: set[str]) -> bool:
    """One only adds words, such as a sponsor's. A number or a letter makes another series."""
    fewer, more = sorted((ours, theirs), key=len)
    numbered = any(len(word) == 1 or word.isdigit() for word in more - fewer)
    return len(fewer) > 1 and fewer < more and not numbered
