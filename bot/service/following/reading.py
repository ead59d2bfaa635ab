"""One read of a followed link, as an edition for each of its courses."""

import asyncio
import datetime as dt
import hashlib
import logging
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from yarl import URL

from bot.importers.dates import split_time
from bot.importers.source import Season, Source, SourceRace, SourceSeries
from bot.names import name_key
from bot.race_labels import race_number
from bot.service.context import Context
from bot.service.following.courses import feeds_by_course
from bot.service.following.sites import site_of
from bot.service.following.web import Web
from bot.service.importing.draft import Draft
from bot.service.importing.questions import Answers
from bot.service.notices import wording_of
from bot.text import Text, UserError
from bot.workers.once import once
from model.records import Actor
from storage.follows import Feed, Follow, Progress

LINK_SECONDS = 240
log = logging.getLogger(__name__)

Starts = dict[str, list[object]]  # the numbers of a series' races, by day


def digest(*content: object) -> str:
    return hashlib.sha256(repr(content).encode()).hexdigest()[:16]


@dataclass(eq=False)
class Listed:
    """A race as the site lists it in one series."""

    series: SourceSeries
    race: SourceRace
    start: str  # the same for the classes and scorings that share it
    key: str  # the same from one read to the next

    @property
    def title(self) -> str:
        return self.race.title or self.series.title

    @once
    def digest(self) -> str:
        """Of its racing. It stays the same when points move or a newcomer is given a DNC."""
        return self.digest_as(self.race.label)

    def digest_as(self, label: str) -> str:
        return digest(label, self.race.date, self._lines)

    @once
    def _lines(self) -> list[str]:
        rows = (row for row in self.race.results if row.code != "DNC")
        return sorted(repr((r.entrant.shown, r.code, r.place, r.seconds)) for r in rows)

    @once
    def whole_digest(self) -> str:
        return digest(self.key, self.series.title, self.race)


class Edition:
    """What a link holds for one course just now."""

    def __init__(self, course: str, feeds: list[Feed], source: Source, title: str) -> None:
        """`course` is empty where the page names its own. Messages then use `title`."""
        self.course = course
        self.scope = course or title
        self.feeds = feeds
        self.source = source
        starts = [_starts_by_day(series) for series in source.series]
        self.races = [race for series in source.series for race in _listed(series, starts)]

    def digests(self, races: Collection[Listed]) -> set[str]:
        """Of all that saving these races would store."""
        whole = (series for series in self.source.series if self._is_whole(series, races))
        tables = {digest(replace(series, races=[])) for series in whole}
        return tables | {race.whole_digest for race in races}

    def renumbered(self, previous: Mapping[str, str]) -> dict[str, str]:
        """By key, the key that a race had before the scorer deleted or put in an earlier one.

        `previous` has each race's digest at the previous read.
        """
        changed = [race for race in self.races if previous.get(race.key) != race.digest]
        unchanged = {race.key for race in self.races} - {race.key for race in changed}
        vacated = [key for key in previous if key not in unchanged]
        moves = {}
        for race in (each for each in changed if not each.race.publisher_id):
            in_series = (key for key in vacated if _series_in(key) == _series_in(race.key))
            same = (key for key in in_series if race.digest_as(name_in(key)) == previous[key])
            if was := next(same, None):
                vacated.remove(was)
                moves[race.key] = was
        return moves

    def _is_whole(self, series: SourceSeries, races: Collection[Listed]) -> bool:
        return sum(race.series is series for race in races) == len(series.races)

    def part(
        self, races: Mapping[Listed, SourceRace], progress: Progress
    ) -> tuple[Source, dict[tuple[str, str, int], list[Listed]]]:
        """A source with just these races, and which of them is at each place in it."""
        parts = []
        origins: dict[tuple[str, str, int], list[Listed]] = {}
        for series in self.source.series:
            own = [race for race in self.races if race.series is series]
            kept = [race for race in own if race in races]
            part = replace(series, races=[races[race] for race in kept])
            if len(kept) < len(own):  # the published totals count the others too
                part.table = {}
            if any(race not in races and race.key not in progress.stored for race in own):
                part.discards = None
            if not progress.has_programme:
                part.race_days = []
                part.rules = replace(part.rules, races=None)
            elif part.race_days:  # a race that is held back is one of the series too
                planned = part.rules.races or len(own) + len(part.race_days)
                part.rules = replace(part.rules, races=planned)
            for index, race in enumerate(kept):
                origins.setdefault((series.fleet, series.title, index), []).append(race)
            parts += [part] if kept else []
        return replace(self.source, series=parts), origins


def _number(race: SourceRace) -> object:
    """Gold and silver fleets count as one."""
    return race_number(race.label.rpartition(" ")[0]) or race.label


def _starts_by_day(series: SourceSeries) -> Starts:
    starts: Starts = {}
    for race in series.races:
        day, _ = split_time(race.date)
        if _number(race) not in starts.setdefault(day, []):
            starts[day].append(_number(race))
    return starts


def _listed(series: SourceSeries, every_series: Sequence[Starts]) -> list[Listed]:
    """A start is the day's first, second and so on, as classes may number their races apart.

    A class that has only some of another's numbers that day has missed the rest.
    """
    listed = []
    starts = _starts_by_day(series)
    for day, own in starts.items():
        alike = (other[day] for other in every_series if set(own) <= set(other.get(day, ())))
        starts[day] = max(alike, key=len)
    keys: set[str] = set()
    for race in series.races:
        day, _ = split_time(race.date)
        start = f"{day}|{starts[day].index(_number(race))}" if race.date else race.label
        key = "\n".join((series.fleet, series.title, race.publisher_id or race.label or race.date))
        while key in keys:
            key += "+"
        keys.add(key)
        listed.append(Listed(series, race, start, key))
    return listed


def _series_in(key: str) -> list[str]:
    return key.split("\n")[:2]


def title_in(key: str) -> str:
    return key.split("\n")[1]


def name_in(key: str) -> str:
    """The race's id where it has one, or else its label."""
    return key.split("\n")[2]


async def read_link(context: Context, web: Web, follow: Follow) -> list[Edition]:
    """Notes each feed's failure in it. A course has an edition only if none of its feeds failed."""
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
        Edition(course, feeds, _joined([sources[feed.address] for feed in feeds]), follow.title)
        for course, feeds in feeds_by_course(context.records, follow).items()
        if all(feed.address in sources for feed in feeds)
    ]


def note_failure(feed: Feed, failure: Text | None) -> None:
    feed.failures = feed.failures + 1 if failure else 0
    feed.failure = wording_of(failure) if failure else None


def _joined(sources: Sequence[Source]) -> Source:
    published: list[dt.date] = [source.published for source in sources if source.published]
    return replace(
        sources[0],
        series=[series for source in sources for series in source.series],
        skipped=[skipped for source in sources for skipped in source.skipped],
        published=max(published, default=None),
    )


def empty_draft(context: Context, follow: Follow) -> Draft:
    """With the answers that hold for every read of the link."""
    settled = follow.settled
    answers = Answers(
        context.today,
        season=Season(*settled.season) if settled.season else None,
        date_order=settled.date_order,
        high_points=settled.high_points,
        scorings=list(settled.scorings),
        fleets=dict(settled.fleets),
    )
    return Draft([], answers, site=Actor(follow.site, "site"))


def draft_of(context: Context, follow: Follow, edition: Edition, source: Source) -> Draft:
    """`source` is the edition's, or a part of it."""
    draft = empty_draft(context, follow)
    draft.sources = [source]
    fleets = {series.fleet for series in edition.source.series}
    if any(series.boat_class for series in source.series) and edition.course:
        draft.answers.classes = {name_key(fleet): edition.course for fleet in fleets}
    elif fleets == {series.fleet for series in source.series}:  # or one would seem the only one
        draft.answers.course = edition.course or None
    return draft
