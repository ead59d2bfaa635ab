"""HalSail. A series' link is a shell that lists the club's fleets and series, with no results."""

import re

from yarl import URL

from bot.names import MAX_NAME_LENGTH
from bot.readers.listings import ListedSeries, read_opening_series, read_shell
from bot.readers.source import Source
from bot.service.following.sites.fetching import Fetcher
from bot.service.following.sites.site import Option, Reader
from bot.text import UserError
from storage.follows import Feed

HOSTS = ("halsail.com", "www.halsail.com", "halsail-1e484.kxcdn.com")
ARCHIVE_HOST = "archive.halsail.com"  # another program, which holds only finished seasons
_SERIES_PATH = re.compile(r"/Result/(?:Public|Overall|_Boat)/([0-9]{1,12})/?", re.IGNORECASE)
_FORWARDING_PATH = re.compile(r"/Result/(Club|Class|Event)/([0-9]{1,12})/?", re.IGNORECASE)


class HalSail:
    """The site where each series is a link and a feed. A club's own link forwards to a series."""

    name = "HalSail"

    def __init__(self, fetcher: Fetcher) -> None:
        """Use this fetcher for every request to the site."""
        self._fetcher = fetcher

    def link(self, url: URL) -> str:
        """Return the standard form of a series, club, class or event link. Refuse any other."""
        if series := _SERIES_PATH.fullmatch(url.path):
            return _link_to(series[1])
        if forwarding := _FORWARDING_PATH.fullmatch(url.path):
            return f"https://{HOSTS[0]}/Result/{forwarding[1].title()}/{forwarding[2]}"
        raise UserError("follow.bad_link")

    async def options(self, link: str) -> list[Option]:
        """Return an option for each of the club's series, the linked one first.

        Only that one is suggested.
        """
        linked_id = await self._series_id(link)
        listed = await self._fetcher.read(await self._fetcher.get(_link_to(linked_id)), read_shell)
        linked = next((series for series in listed if series.id == linked_id), None)
        linked = linked or await self._unlisted(linked_id)
        others = [series for series in listed if series.id != linked_id]
        return [_option(series, series is linked) for series in (linked, *others)]

    async def reader(self, link: str) -> Reader:
        """Return a function that fetches the results of a feed's series."""
        return lambda feed: self._read(feed.address)

    async def _series_id(self, link: str) -> str:
        """Return the id of the series that a link leads to.

        A series' link holds it. A club's, class's or event's page forwards to a series, by a
        redirect or by a script.
        """
        if series := _SERIES_PATH.fullmatch(URL(link).path):
            return series[1]
        page = await self._fetcher.get(link)
        if series := _SERIES_PATH.fullmatch(page.url.path):
            return series[1]
        return await self._fetcher.read(page, read_opening_series)

    async def _unlisted(self, series_id: str) -> ListedSeries:
        """Return the fleet and name of a series that the club's menus omit, from its results."""
        source = await self._read(series_id)
        if not source.series:
            raise UserError("follow.no_series")
        return ListedSeries(series_id, source.series[0].fleet, source.series[0].title)

    async def _read(self, series_id: str) -> Source:
        """Fetch and return a series' results, which HalSail serves apart from its public page."""
        return await self._fetcher.results(f"https://{HOSTS[0]}/Result/_Boat/{series_id}")


def _link_to(series_id: str) -> str:
    """Return the address of a series' public page."""
    return f"https://{HOSTS[0]}/Result/Public/{series_id}"


def _option(series: ListedSeries, suggested: bool) -> Option:
    """Return a series as an option to follow, with its fleet's name as the suggested course."""
    title = ", ".join(filter(None, (series.fleet, series.name)))[:MAX_NAME_LENGTH] or series.id
    fleet = series.fleet[:MAX_NAME_LENGTH]
    feed = Feed(address=series.id, name=title, course=fleet)
    link = _link_to(series.id)
    return Option(link=link, title=title, feed=feed, suggested=suggested, fleet=fleet)
