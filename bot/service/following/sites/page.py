"""Sites where a link is one page of results, which the scorer overwrites after each race."""

from yarl import URL

from bot.names import MAX_NAME_LENGTH, tidy
from bot.readers.source import Source
from bot.service.following.sites.fetching import Fetcher
from bot.service.following.sites.site import Option, Reader
from bot.text import UserError
from storage.follows import Feed

SAILWAVE_HOSTS = ("www.sailwave.com", "sailwave.com")
SAIL_SCORING_HOSTS = ("app.sailscoring.ie",)


class Page:
    """Any page that could be uploaded, on a host that the operator has allowed."""

    def __init__(self, fetcher: Fetcher, name: str) -> None:
        """Use this fetcher for every request. `name` is what messages call the site."""
        self.name = name
        self._fetcher = fetcher

    def link(self, url: URL) -> str:
        """Return the page's address without any `#fragment`."""
        return str(url.with_fragment(None))

    async def options(self, link: str) -> list[Option]:
        """Fetch the page, and return it as the only thing to follow."""
        return [self._option(link, await self._results(link))]

    def _option(self, link: str, source: Source) -> Option:
        """Return the page as an option, named by its first series, its file or else its site."""
        titles = (series.title for series in source.series if series.title)
        title = (tidy(next(titles, URL(link).name)) or self.name)[:MAX_NAME_LENGTH]
        return Option(link=link, title=title, feed=Feed(address=link, name=title))

    async def reader(self, link: str) -> Reader:
        """Return a function that fetches the page's results. A page has only one feed."""
        return lambda feed: self._results(link)

    async def _results(self, link: str) -> Source:
        """Fetch the page and return its results."""
        return await self._fetcher.results(link)


class _SailwaveLayout(Page):
    """A page on a site that publishes only in Sailwave's layout."""

    async def _results(self, link: str) -> Source:
        """Fetch the page and return its results, or an empty source if its table is not of results.

        Sailwave's results are always recognised, so such a table is the entry list that clubs
        publish before the first race.
        """
        try:
            return await super()._results(link)
        except UserError as error:
            if error.text.key != "file.no_header":
                raise
        return Source([], is_page=True)


class Sailwave(_SailwaveLayout):
    """A page on sailwave.com."""

    def link(self, url: URL) -> str:
        """Return the standard form of a link to a results page. Refuse a folder or the like."""
        _require_sailwave_page(url)
        return str(url.with_host(SAILWAVE_HOSTS[0]).with_query(None).with_fragment(None))

    async def reader(self, link: str) -> Reader:
        """Return a function that fetches the page's results. Refuse a link to a folder."""
        _require_sailwave_page(URL(link))  # so that whoever already follows a folder is told
        return await super().reader(link)


def _require_sailwave_page(url: URL) -> None:
    """Refuse a URL unless it is a page or PDF under `/results/`. A folder only lists files."""
    if not url.path.lower().startswith("/results/"):
        raise UserError("follow.bad_link")
    if url.suffix.lower() not in (".htm", ".html", ".pdf"):
        raise UserError("follow.sailwave_folder")


class SailScoring(_SailwaveLayout):
    """A page on Sail Scoring, under `/p/{club}/`."""

    def link(self, url: URL) -> str:
        """Return the standard form of a link to a published page. Refuse one outside `/p/`."""
        if not url.path.startswith("/p/"):
            raise UserError("follow.bad_link")
        return str(url.with_path(url.path.rstrip("/")))

    async def options(self, link: str) -> list[Option]:
        """Fetch the page, and return it as the only thing to follow. Refuse one with no results.

        It may be only a list of the club's pages, which never gets races, and its address does not
        show whether it is.
        """
        source = await self._results(link)
        if not source.series:
            raise UserError("follow.sail_scoring_index")
        return [self._option(link, source)]
