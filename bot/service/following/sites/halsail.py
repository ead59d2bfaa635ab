"""HalSail. The link that people paste is a shell, which lists the club's fleets and series."""

import re

from yarl import URL

from bot.importers.listings import ListedSeries, read_shell
from bot.importers.source import Source
from bot.names import MAX_NAME_LENGTH
from bot.service.following.sites.fetching import Fetcher
from bot.service.following.sites.site import Option, Reader
from bot.text import UserError
from storage.follows import Feed

HOSTS = ("halsail.com", "www.halsail.com", "halsail-1e484.kxcdn.com")
_PATH = re.compile(r"/Result/(?:Public|_Boat)/([0-9]{1,12})/?", re.IGNORECASE)


class HalSail:
    name = "HalSail"

    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher

    def link(self, url: URL) -> str:
        match = _PATH.fullmatch(url.path)
        if not match:
            raise UserError("follow.bad_link")
        return _link_to(match[1])

    async def options(self, link: str) -> list[Option]:
        """The linked series comes first, and it alone is suggested."""
        listed = await self._fetcher.read(link, read_shell)
        linked_id = URL(link).name
        linked = next((series for series in listed if series.id == linked_id), None)
        linked = linked or await self._unlisted(linked_id)
        others = [series for series in listed if series.id != linked_id]
        return [_option(series, series is linked) for series in (linked, *others)]

    async def reader(self, link: str) -> Reader:
        return lambda feed: self._read(feed.address)

    async def _unlisted(self, series_id: str) -> ListedSeries:
        source = await self._read(series_id)
        if not source.series:
            raise UserError("follow.no_series")
        return ListedSeries(series_id, source.series[0].fleet, source.series[0].title)

    async def _read(self, series_id: str) -> Source:
        return await self._fetcher.results(f"https://{HOSTS[0]}/Result/_Boat/{series_id}")


def _link_to(series_id: str) -> str:
    return f"https://{HOSTS[0]}/Result/Public/{series_id}"


def _option(series: ListedSeries, suggested: bool) -> Option:
    title = ", ".join(filter(None, (series.fleet, series.name)))[:MAX_NAME_LENGTH] or series.id
    fleet = series.fleet[:MAX_NAME_LENGTH]
    feed = Feed(address=series.id, name=title, course=fleet)
    link = _link_to(series.id)
    return Option(link=link, title=title, feed=feed, suggested=suggested, fleet=fleet)
