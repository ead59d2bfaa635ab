"""All that the rest of following knows about a results site."""

from collections.abc import Awaitable, Callable
from typing import Protocol

from pydantic import BaseModel
from yarl import URL

from bot.readers.source import Source
from storage.follows import Feed

Reader = Callable[[Feed], Awaitable[Source]]


class Option(BaseModel):
    """Something that could be followed. Options with one link are followed and stopped together."""

    link: str
    title: str  # of the link
    feed: Feed  # with the course that is suggested
    suggested: bool = True
    fleet: str = ""  # under which the site lists it


class Site(Protocol):
    """A results site: which links it takes, what each offers, and how to read that."""

    name: str

    def link(self, url: URL) -> str:
        """Return a URL in the site's standard form. Refuse one that cannot lead to results."""

    async def options(self, link: str) -> list[Option]:
        """Fetch and return what can be followed from the link: one or more classes or series."""

    async def reader(self, link: str) -> Reader:
        """Return a function that fetches a feed's results, for use during one check of the link.

        A feed with no results yet gives a source with no series.
        """
