"""The id of an incoming listing, which decides the stored one that it replaces, if any."""

from collections.abc import Sequence

from bot.names import name_key, short_id
from bot.service.importing.matching.incoming import Incoming
from bot.service.results.combining import is_timed
from bot.service.results.races import RaceSources
from storage.ledger import Ledger
from storage.records import Listing


class ListingIds:
    """A page's new edition replaces its listing. A table does so only if it says as much."""

    def __init__(self, ledger: Ledger) -> None:
        self._of_classes = {
            (name_key(listing.results[0].boat_class), publisher_id): listing.id
            for listing in ledger.of_kind(Listing)
            if listing.publication_id and listing.results
            for publisher_id in listing.publisher_ids
        }

    def of(self, listing: Listing, incoming: Incoming, stored: RaceSources | None) -> str:
        """The listing already has the ids of its race and its publication."""
        boat_class = name_key(incoming.edition.boat_class)
        if boat_class and listing.publisher_ids:  # so it moves if it is given another course
            key = boat_class, listing.publisher_ids[0]
            return self._of_classes.get(key, "/".join(key))
        if incoming.is_titled_page:
            return _on_a_page(listing, incoming.edition.timed, stored.listings if stored else ())
        sailed = sorted(line.entry_id for line in listing.results if line.code != "DNC")
        has = any(line.seconds for line in listing.results), bool(listing.scores)
        return f"{listing.publication_id}/{listing.race_id}/{short_id(repr((sailed, has)))}"


def _on_a_page(listing: Listing, has_times: bool, stored: Sequence[Listing]) -> str:
    """A page with no times leaves the listing with times that an earlier edition made."""
    own = [each for each in stored if each.publication_id == listing.publication_id]
    replaced = [each for each in own if has_times or not is_timed(each.results)]
    if replaced:
        return max(replaced, key=lambda each: is_timed(each.results)).id
    return f"{listing.publication_id}/{listing.race_id}{'/untimed' if own else ''}"
