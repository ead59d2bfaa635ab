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
_NUMBERED = re.compile(r"(.+) ([1-9])")  # a class such as "Stor bane 2"
# How the name of a handicap class ends, before its number. "Bane" and "Bahn" mean course.
_HANDICAP_WORD = re.compile(
    r"(?:bane|bahn|course|cruisers?|handicap|yardstick|\b(?:dh|irc|orc|phrf|srs))$", re.IGNORECASE
)


class Manage2Sail:
    """The site whose links are events, with a feed for each class."""

    name = "Manage2Sail"

    def __init__(self, fetcher: Fetcher) -> None:
        """Use this fetcher for every request to the site."""
        self._fetcher = fetcher

    def link(self, url: URL) -> str:
        """Return the standard link to the event that a URL is in. Refuse any other URL."""
        match = _PATH.fullmatch(url.path)
        if not match:
            raise UserError("follow.bad_link")
        return _link_to(match[1])

    async def options(self, link: str) -> list[Option]:
        """Return an option for each of the event's classes. Cancelled ones are not suggested."""
        event = await self._event(link)
        courses = await self._shared_courses(event)
        return [
            Option(
                link=_link_to(event.id),
                title="" if URL(link).name == event.id else URL(link).name,
                feed=Feed(
                    address=listed.id, name=listed.name, course=courses.get(listed, listed.name)
                ),
                suggested=not listed.cancelled,
            )
            for listed in event.classes
        ]

    async def reader(self, link: str) -> Reader:
        """Fetch the event's page, and return a function that fetches one class's results.

        An event whose classes are all cancelled is refused.
        """
        event = await self._event(link)
        if all(listed.cancelled for listed in event.classes):
            raise UserError("follow.event_cancelled")
        with_results = {listed.id for listed in event.classes if listed.has_results}

        async def read(feed: Feed) -> Source:
            """Return a class's results, or an empty source if the event says that it has none.

            It is not known what the site answers for such a class, so it is not asked.
            """
            if feed.address not in with_results:
                return Source([], is_page=True)
            return await self._results(event, feed.address, feed.name)

        return read

    async def _event(self, link: str) -> Event:
        """Fetch the event's page, and return its id and its classes."""
        return await self._fetcher.read(await self._fetcher.get(link), read_event)

    async def _results(self, event: Event, class_id: str, name: str) -> Source:
        """Fetch and return the results of one of the event's classes."""
        link = f"https://{HOSTS[0]}/api/event/{event.id}/regattaresult/{class_id}"
        return await self._fetcher.read(await self._fetcher.get(link), read_class, name)

    async def _shared_courses(self, event: Event) -> dict[EventClass, str]:
        """Return a common course to suggest for each class that seems to share its start.

        Those are handicap classes numbered from 1: "Stor bane 1" and "Stor bane 2" both get "Stor
        bane". "ILCA 6" and "ILCA 7" are rigs, and are left out.
        """
        numbered: dict[str, dict[EventClass, int]] = defaultdict(dict)
        for listed in event.classes:
            if match := _NUMBERED.fullmatch(listed.name):
                numbered[match[1]][listed] = int(match[2])
        courses: dict[EventClass, str] = {}
        for stem, numbers in numbered.items():
            from_one = sorted(numbers.values()) == list(range(1, len(numbers) + 1))
            is_group = len(numbers) > 1 and from_one
            if is_group and await self._race_on_handicap(event, stem, list(numbers)):
                courses |= dict.fromkeys(numbers, stem)
        return courses

    async def _race_on_handicap(
        self, event: Event, stem: str, classes: Sequence[EventClass]
    ) -> bool:
        """Return whether these classes have corrected times, by which they can be ranked as one.

        Before any has results, their common name `stem` decides: "Stor bane" suggests handicap
        racing, and "Optimist" does not.
        """
        timed = []
        for listed in classes:
            if not listed.has_results:
                continue
            with suppress(UserError):
                source = await self._results(event, listed.id, listed.name)
                races = (race for series in source.series for race in series.races)
                times = [row.seconds for race in races for row in race.results if row.finished]
                if times:
                    timed.append(any(times))
        return all(timed) if timed else bool(_HANDICAP_WORD.search(stem))


def _link_to(event: str) -> str:
    """Return the address of an event's page, from its id or its alias."""
    return f"https://{HOSTS[0]}/en-US/event/{event}"
