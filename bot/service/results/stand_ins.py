"""Stand-ins for erased details, so that erasing a name changes no race.

A race's listings are joined by their details: the plain "Frida" on one page is the "Frida, 101" on
another. That must still hold when one of the two has been erased.
"""

from collections.abc import Sequence

from bot.names import sail_key, short_id
from model.records import Entrant, Entry


def stand_ins(entries: Sequence[Entry]) -> dict[str, Entrant]:
    """Return a substitute name, helm and sail number for each erased entry, by its id.

    Erasing keeps only hashes, and must not change which entries are one boat. So each detail is the
    text of another entry that has the same hash, or else the hash itself.
    """
    erased = [entry for entry in entries if entry.erased]
    if not erased:
        return {}
    others = [entry for entry in entries if not entry.erased]
    texts = [text for entry in others for text in entry.entrant if text]
    known = {short_id(sail_key(text)): text for text in texts}
    known |= {short_id(text): text for text in texts}
    for entry in others:
        known.update(entry.erased_sailors or ())

    def stand_in(entry: Entry) -> Entrant:
        """Return an entrant with a text or a fingerprint for each detail that the entry lost."""
        details = {kind: known.get(key, key) for kind, key in entry.erased}
        name, helm, sail = (details.get(kind, "") for kind in ("name", "helm", "sail"))
        return Entrant(name, helm, sail, publisher_id=details.get("id", ""))

    return {entry.id: stand_in(entry) for entry in erased}
