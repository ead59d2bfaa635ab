"""The one way in which a site's pages are fetched and read."""

import hashlib
from collections import OrderedDict
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from yarl import URL

from bot.importers import DEFAULT_CODE_PAGE, read_file
from bot.importers.source import Source
from bot.service.context import Context
from bot.service.following.web import Web
from bot.workers.reading import read_safely

T = TypeVar("T")

REMEMBERED = 64
MAX_REMEMBERED_BYTES = 1_000_000
_remembered: OrderedDict[object, Any] = OrderedDict()


class Fetcher:
    """For one club. Most fetches bring the same bytes again, so never alter what is returned."""

    def __init__(self, context: Context, web: Web, hosts: Collection[str]) -> None:
        self._context = context
        self._web = web
        self._hosts = hosts

    async def read(self, link: str, reader: Callable[..., T], *given: object) -> T:
        return await self._parsed(reader, await self._web.get(URL(link), self._hosts), *given)

    async def results(self, link: str) -> Source:
        """Read like an upload, except that a page with no table simply has no races yet."""
        data = await self._web.get(URL(link), self._hosts)
        if data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in (b"<", b"") and b"<table" not in data.lower():
            return Source([], is_page=True)
        habits = self._context.records.habits
        code_page = habits.encoding or DEFAULT_CODE_PAGE
        return await self._parsed(read_file, data, dict(habits.columns), code_page)

    async def _parsed(self, reader: Callable[..., T], data: bytes, *given: object) -> T:
        key = reader, hashlib.sha256(data).digest(), repr(given)
        if key in _remembered:
            _remembered.move_to_end(key)
            known: T = _remembered[key]
            return known
        answer = await self._context.compute(read_safely, reader, data, *given)
        if len(data) <= MAX_REMEMBERED_BYTES:
            _remembered[key] = answer
        if len(_remembered) > REMEMBERED:
            _remembered.popitem(last=False)
        return answer
