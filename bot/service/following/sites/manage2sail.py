"""Manage2Sail. An event's page lists its classes, and each class has its results as JSON."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from yarl import URL

from bot.readers.listings import Event, EventClass, read_class, read_event
from bot.readers.source import Source
from bot.service.following.sites.fetching import Fetcher
from bot.service.following.sites.site import Option, Reader
from bot.text import UserError
from storage.follows import Feed

HOSTS = ("www.manage2sail.com", "manage2sail.com")
_PATH = re.compile(r"/(?:[a-z]{2}(?:-[a-z]{2})?/)?event/([\w-]{1,100})(?:/.*)?", re.IGNORECASE)
_NUMBERED = re.compile(r"(.+) ([1-9])")
_HANDICAP_WORD = re.compile(
    r"(?:bane|bahn|course|cruisers?|handicap|yardstick|\b(?:dh|irc|orc|phrf|srs))$", re.IGNORECASE
)


class Manage2Sail:
    """The site whose links are events, with a feed for each class."""

    name = "Manage2Sail"

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    def link(self, url: URL) -> str:
        match = _PATH.fullmatch(url.path)
        if not match:
            raise UserError("follow.bad_link")
        return _link_to(match[1])

    async def options(self, link: str) -> list[Option]:
        event = await self._event(link)
        courses = await self._shared_courses(event)
        return [
            Option(
                link=_link_to(event.id),
                title="" if URL(link).name == event.id else URL(link).name,
                feed=Feed(address=each.id, name=each.name, course=courses.get(each, each.name)),
                suggested=not each.cancelled,
            )
            for each in event.classes
        ]

    async def reader(self, link: str) -> Reader:
        """A reader that skips classes with no results, as the site's answer for one is unknown."""
        event = await self._event(link)
        if all(each.cancelled for each in event.classes):
            raise UserError("follow.event_cancelled")
        with_results = {each.id for each in event.classes if each.has_results}

        async def read(feed: Feed) -> Source:
            if feed.address not in with_results:
                return Source([], is_page=True)
            return await self._results(event, feed.address, feed.name)

        return read

    async def _event(self, link: str) -> Event:
        return await self._fetcher.read(await self._fetcher.get(link), read_event)

    async def _results(self, event: Event, class_id: str, name: str) -> Source:
        link = f"https://{HOSTS[0]}/api/event/{event.id}/regattaresult/{class_id}"
        return await self._fetcher.read(await self._fetcher.get(link), read_class, name)

    async def _shared_courses(self, event: Event) -> dict[EventClass, str]:
        """The course to suggest for classes that seem to share a start.

        Those are handicap classes numbered from 1, such as Bay 1 and Bay 2. ILCA 6 is a rig.
        """
        numbered: dict[str, dict[EventClass, int]] = defaultdict(dict)
        for each in event.classes:
            if match := _NUMBERED.fullmatch(each.name):
                numbered[match[1]][each] = int(match[2])
        courses: dict[EventClass, str] = {}
        for stem, numbers in numbered.items():
            from_one = sorted(numbers.values()) == list(range(1, len(numbers) + 1))
            if len(numbers) > 1 and from_one and await self._on_time(event, stem, list(numbers)):
                courses |= dict.fromkeys(numbers, stem)
        return courses

    async def _on_time(self, event: Event, stem: str, classes: Sequence[EventClass]) -> bool:
        """Whether they race on corrected time. Until they have results, only the name can say."""
        timed = []
        for each in (each for each in classes if each.has_results):
            with suppress(UserError):
                source = await self._results(event, each.id, each.name)
                races = (race for series in source.series for race in series.races)
                times = [row.seconds for race in races for row in race.results if row.finished]
                if times:
                    timed.append(any(times))
        return all(timed) if timed else bool(_HANDICAP_WORD.search(stem))


def _link_to(event: str) -> str:
    return f"https://{HOSTS[0]}/en-US/event/{event}"
