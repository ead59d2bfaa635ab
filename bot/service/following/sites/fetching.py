"""Fetching a site's pages, and reading each version of a page only once."""

import hashlib
from collections.abc import Callable, Collection, Hashable
from typing import Any, NamedTuple, TypeVar

from cachetools import LRUCache
from yarl import URL

from bot.readers import DEFAULT_CODE_PAGE, read_file
from bot.readers.source import MAX_FILE_BYTES, Source
from bot.service.context import Context
from bot.service.following.web import Fetched, Web
from bot.workers.reading import read_safely

T = TypeVar("T")

LEAST_CACHED_BYTES = 100_000  # what a small page counts as, which limits their number


class _Reading(NamedTuple):
    """What was read from a page, and that page's size."""

    answer: Any
    page_bytes: int


# Most fetches bring the same bytes again, and each reading costs a process.
_readings: LRUCache[Hashable, _Reading] = LRUCache(
    2 * MAX_FILE_BYTES, getsizeof=lambda reading: max(reading.page_bytes, LEAST_CACHED_BYTES)
)


class Fetcher:
    """One club's access to one site. What it returns is cached, so never alter it."""

    def __init__(self, context: Context, web: Web, hosts: Collection[str]) -> None:
        """Fetch with `web` on this club's behalf, and only from `hosts`."""
        self._context = context
        self._web = web
        self._hosts = hosts

    async def get(self, link: str) -> Fetched:
        """Download a page from this site, as it is now."""
        return await self._web.get(URL(link), self._hosts)

    async def read(self, page: Fetched, reader: Callable[..., T], *given: object) -> T:
        """Parse a downloaded page with `reader`, in a worker process, and return what it gives.

        The call is `reader(bytes, *given, charset=...)`, with the charset that the server stated.
        The answer is cached, so an unchanged page is parsed only once.
        """
        key = reader, hashlib.sha256(page.body).digest(), page.charset, repr(given)
        if key in _readings:
            known: T = _readings[key].answer
            return known
        answer = await self._context.compute(
            read_safely, reader, page.body, *given, charset=page.charset
        )
        _readings[key] = _Reading(answer, len(page.body))
        return answer

    async def results(self, link: str) -> Source:
        """Download a page and return its results, read as an upload would be.

        A page with no table, as before the first race, gives a source with no series and no error.
        """
        page = await self.get(link)
        if _is_page_without_table(page.body):
            return Source([], is_page=True)
        habits = self._context.results.habits
        code_page = habits.encoding or DEFAULT_CODE_PAGE
        return await self.read(page, read_file, dict(habits.columns), code_page)


def _is_page_without_table(body: bytes) -> bool:
    """Return whether these bytes are empty, or are a web page with no table in it."""
    start = body.lstrip(b"\xef\xbb\xbf \t\r\n")[:1]  # after any byte order mark
    return start in (b"<", b"") and b"<table" not in body.lower()
