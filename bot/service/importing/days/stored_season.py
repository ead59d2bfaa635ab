"""The season of a page that names no year, where an earlier edition of it is stored."""

from bot.names import name_key
from bot.race_labels import label_key
from bot.readers.source import Season, SourceSeries
from bot.service.importing.courses.likeness import accounts_under_stored_names
from bot.service.importing.matching.comparing import (
    FEWEST_FOR_PROOF,
    account_of,
    compare,
)
from bot.service.results.club import CourseResults


def stored_season(series: SourceSeries, course: CourseResults) -> Season | None:
    """Return the season of the stored series that this one repeats, or None if there is none.

    So the admin is asked for the year once, and not every week. The title is not enough, as next
    year's page will have it too: most of the stored races must be there, with the same results.
    """
    title = name_key(series.title)
    publications = [stored for stored in course.publications.values() if title in stored.titles]
    if not publications or len(series.races) < 2:
        return None
    labels = (label_key(race.label) for race in series.races)
    ours = dict(zip(labels, accounts_under_stored_names(series.races, course), strict=True))
    seasons = set()
    for publication in publications:
        same = []
        for sources in publication.races:
            own = (
                listing for listing in sources.listings if listing.publication_id == publication.id
            )
            if account := ours.get(label_key(next(own).label)):
                theirs = account_of(course.sheet(sources.as_published).results)
                if (found := compare(account, theirs)).verdict == "same":
                    same.append(found.shared)
        if len(same) * 2 > len(publication.races) and sum(same) >= FEWEST_FOR_PROOF:
            seasons.add(publication.season)
    return Season(seasons.pop()) if len(seasons) == 1 else None
