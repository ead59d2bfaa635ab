"""A page that the scorer overwrites after each race: on sailwave.com, or on the club's own site."""

from yarl import URL

from bot.importers.source import Source
from bot.names import MAX_NAME_LENGTH, tidy
from bot.service.following.sites.fetching import Fetcher
from bot.service.following.sites.site import Option, Reader
from bot.text import UserError
from storage.follows import Feed

SAILWAVE_HOSTS = ("www.sailwave.com", "sailwave.com")


class Page:
    """On a host that the operator has allowed."""

    def __init__(self, fetcher: Fetcher, name: str) -> None:
        self.name = name
        self._fetcher = fetcher

    def link(self, url: URL) -> str:
        return str(url.with_fragment(None))

    async def options(self, link: str) -> list[Option]:
        source = await self._results(link)
        titles = (series.title for series in source.series if series.title)
        title = (tidy(next(titles, URL(link).name)) or self.name)[:MAX_NAME_LENGTH]
        return [Option(link=link, title=title, feed=Feed(address=link, name=title))]

    async def reader(self, link: str) -> Reader:
        return lambda feed: self._results(link)

    async def _results(self, link: str) -> Source:
        return await self._fetcher.results(link)


class Sailwave(Page):
    def link(self, url: URL) -> str:
        if not url.path.lower().startswith("/results/") or not url.name:
            raise UserError("follow.bad_link")
        return str(url.with_host(SAILWAVE_HOSTS[0]).with_query(None).with_fragment(None))

    async def _results(self, link: str) -> Source:
        """Sailwave's results are always recognised, so any other table is a list of entries."""
        try:
            return await super()._results(link)
        except UserError as error:
            if error.text.key != "file.no_header":
                raise
        return Source([], is_page=True)
