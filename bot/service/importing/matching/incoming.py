"""A series on its way in, once its course, days and entries are settled."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.names import name_key
from storage.records import Edition, Listing


@dataclass(frozen=True)
class Incoming:
    """A series that is about to be matched: what it says as a whole, and a listing for each race.

    The listings have race ids of their own, which they keep if their races turn out to be new.
    """

    edition: Edition  # with no publication yet
    listings: Sequence[Listing]
    is_page: bool = False  # a web page or a grid, which usually holds the whole series so far
    exported: bool = False  # the bot's own export, whose title is the series' name as shown

    @property
    def title(self) -> str:
        """Return the `name_key` of the series' title, which is empty if it has none."""
        return self.edition.title

    @property
    def is_titled_page(self) -> bool:
        """Return whether the series came from a results page with a title to recognise it by."""
        return self.is_page and bool(self.title)

    def could_have_fleet_of(self, edition: Edition) -> bool:
        """Return whether an earlier upload, `edition`, could be of this series' fleet.

        It could unless both name a fleet and the names differ, as `Gold` and `Silver` do.
        """
        return len({name_key(edition.fleet), name_key(self.edition.fleet)} - {""}) < 2
