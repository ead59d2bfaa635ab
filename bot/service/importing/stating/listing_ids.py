"""The id of an incoming listing, which decides the stored one that it replaces, if any."""

from collections.abc import Sequence

from bot.names import name_key, short_id
from bot.service.importing.matching.incoming import Incoming
from bot.service.results.combining import is_timed
from bot.service.results.races import RaceSources
from storage.ledger import Ledger
from storage.records import Listing


class ListingIds:
    """Gives each incoming listing its id. One with a stored listing's id replaces that listing.

    A page's new edition replaces what the page said about a race. Any other file replaces a listing
    only if it has the same boats and the same kinds of figures, so that nothing is lost by it.
    """

    def __init__(self, ledger: Ledger) -> None:
        """Index the ids of stored race results, by class and by the site's id for the race."""
        self._of_classes = {
            (name_key(listing.results[0].boat_class), publisher_id): listing.id
            for listing in ledger.of_kind(Listing)
            if listing.publication_id and listing.results
            for publisher_id in listing.publisher_ids
        }

    def of(self, listing: Listing, incoming: Incoming, stored: RaceSources | None) -> str:
        """Return the id to save a file's results for one race under. They replace any with that id.

        `listing` must already have its race's id and its series' id. `stored` is that race, if the
        club has it.
        """
        boat_class = name_key(incoming.edition.boat_class)
        if boat_class and listing.publisher_ids:
            # This id does not depend on the course, so a class moves if it is given another.
            key = boat_class, listing.publisher_ids[0]
            return self._of_classes.get(key, "/".join(key))
        if incoming.is_titled_page:
            earlier = stored.listings if stored else ()
            return _on_a_page(listing, incoming.edition.timed, earlier)
        sailed = sorted(line.entry_id for line in listing.results if line.code != "DNC")
        times_and_points = any(line.seconds for line in listing.results), bool(listing.scores)
        contents = short_id(repr((sailed, times_and_points)))
        return f"{listing.publication_id}/{listing.race_id}/{contents}"


def _on_a_page(listing: Listing, has_times: bool, stored: Sequence[Listing]) -> str:
    """Return the id to save a page's results for one race under, given those `stored` for the race.

    Normally it is the id from the page's last upload, so that these results replace those. If that
    upload had times and this one has none, it is a second id, so the times stay.
    """
    own = [old for old in stored if old.publication_id == listing.publication_id]
    replaced = [old for old in own if has_times or not is_timed(old.results)]
    if replaced:
        return max(replaced, key=lambda old: is_timed(old.results)).id
    return f"{listing.publication_id}/{listing.race_id}{'/untimed' if own else ''}"
