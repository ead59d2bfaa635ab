"""A series on its way in, once its course, days and entries are settled."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.names import name_key
from storage.records import Edition, Listing


@dataclass(frozen=True)
class Incoming:
    """Its listings have race ids of their own, which they keep if their races are new."""

    edition: Edition  # with no publication yet
    listings: Sequence[Listing]
    is_page: bool = False  # it holds the whole series so far, as a table of some races need not
    exported: bool = False  # so its headings tell races apart, and its title is the series' name

    @property
    def title(self) -> str:
        return self.edition.title

    @property
    def is_titled_page(self) -> bool:
        return self.is_page and bool(self.title)

    def could_have_fleet_of(self, edition: Edition) -> bool:
        """Whether the two have one fleet's title, or either has none."""
        return len({name_key(edition.fleet), name_key(self.edition.fleet)} - {""}) < 2
