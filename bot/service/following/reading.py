"""Fetching a followed link, as one read for each of its courses."""

import asyncio
import datetime as dt
import hashlib
import logging
from collections.abc import Sequence
from dataclasses import replace

from yarl import URL

from bot.names import name_key
from bot.readers.source import Season, Source, SourceRace
from bot.service.context import Context
from bot.service.following.courses import feeds_by_course
from bot.service.following.sites import site_of
from bot.service.following.web import Web
from bot.service.importing.draft import Draft
from bot.service.importing.questions import Answers
from bot.service.notices import wording_of
from bot.text import Text, UserError
from model.records import Actor
from storage.follows import Feed, Follow

LINK_SECONDS = 240  # for all of a link's requests together: an event may have 40 classes
log = logging.getLogger(__name__)


def digest(*content: object) -> str:
    """Return a short hash of these values, to tell later whether they have changed."""
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


def racing_digest(race: SourceRace) -> str:
    """Return a hash of who sailed a race and how they finished, to know it again in a later read.

    It stays the same when the race is renumbered, its points move or a newcomer gets a DNC in it.
    """
    rows = (row for row in race.results if row.code != "DNC")
    return digest(sorted(repr((r.entrant.shown, r.code, r.place, r.seconds)) for r in rows))


class Read:
    """What one fetch of a link found for one course.

    Its races are copies of the cached ones, so they may be dated and marked as incomplete.
    """

    def __init__(self, course: str, feeds: list[Feed], source: Source, title: str) -> None:
        """Copy the races of `source`, which was fetched from these feeds.

        `course` is empty where the page names its own courses. Messages then use the link's
        `title`.
        """
        self.course = course
        self.scope = course or title
        self.feeds = feeds
        copies = [replace(s, races=[replace(race) for race in s.races]) for s in source.series]
        self.source = replace(
            source, series=[series for series in copies if series.races or series.race_days]
        )
        self.races = [race for series in copies for race in series.races]
        self.titles = sorted({series.title for series in copies if series.races})


async def read_link(context: Context, web: Web, follow: Follow) -> list[Read]:
    """Fetch every class or series that a link follows, and return each course's results.

    A failure is noted on that class's `Feed` and not raised. Its whole course is left out, since a
    race without one of its classes would have the wrong places.
    """
    sources: dict[str, Source] = {}
    failures: dict[str, Text] = {}
    cut_short = Text("follow.timeout", host=follow.site, seconds=LINK_SECONDS)
    try:
        async with asyncio.timeout(LINK_SECONDS):
            read = await site_of(context, web, URL(follow.link)).reader(follow.link)
            for feed in follow.feeds:
                try:
                    sources[feed.address] = await read(feed)
                except UserError as error:
                    failures[feed.address] = error.text
    except UserError as error:
        cut_short = error.text
    except TimeoutError:
        pass
    for feed in follow.feeds:
        failure = None if feed.address in sources else failures.get(feed.address, cut_short)
        note_failure(feed, failure)
        if failure:
            log.warning(
                "Fetching from %s failed for club %s: %s", follow.site, context.club.id, failure
            )
    return [
        Read(course, feeds, _joined([sources[feed.address] for feed in feeds]), follow.title)
        for course, feeds in feeds_by_course(context.results, follow).items()
        if all(feed.address in sources for feed in feeds)
    ]


def note_failure(feed: Feed, failure: Text | None) -> None:
    """Count a failure among the feed's failures in a row, or reset the count if there is none."""
    feed.failures = feed.failures + 1 if failure else 0
    feed.failure = wording_of(failure) if failure else None


def _joined(sources: Sequence[Source]) -> Source:
    """Return several feeds' results as one source, with their latest date of publication."""
    published: list[dt.date] = [source.published for source in sources if source.published]
    return replace(
        sources[0],
        series=[series for source in sources for series in source.series],
        skipped=[skipped for source in sources for skipped in source.skipped],
        published=max(published, default=None),
    )


def empty_draft(context: Context, follow: Follow) -> Draft:
    """Return an empty upload with the answers already known for a link, such as its date order."""
    settled = follow.settled
    answers = Answers(
        context.today,
        season=Season(*settled.season) if settled.season else None,
        date_order=settled.date_order,
        high_points=settled.high_points,
        scorings=list(settled.scorings),
        fleets=dict(settled.fleets),
    )
    return Draft([], answers, site=Actor(follow.site, "site"), followed_since=follow.started_at)


def draft_of(context: Context, follow: Follow, read: Read) -> Draft:
    """Return one course's fetched results as an upload to import, with the link's known answers."""
    draft = empty_draft(context, follow)
    draft.sources = [replace(read.source, series=[s for s in read.source.series if s.races])]
    if read.course and any(series.boat_class for series in read.source.series):
        draft.answers.classes = {name_key(s.fleet): read.course for s in read.source.series}
    else:
        draft.answers.course = read.course or None
    return draft
