"""The records of format 3 for format 2's entries, and for what admins had said about boats."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from storage.migrations.format_2_records import Json, name_id, name_key
from storage.migrations.format_3_races import Record


def entry_record(entry: Json) -> Record:
    """Return the record of an entry."""
    return "Entry", {name: entry[name] for name in ("id", "course_id", "entrant")}


def merges_and_splits(
    boats: Iterable[list[Json]], rated: str | None
) -> Iterator[tuple[str, Record]]:
    """Yield the keyed decisions that keep each settled boat one, and apart from others."""
    sharing = defaultdict(set)  # only those with a name or a number in common could be joined
    for entries in boats:
        ids = tuple(entry["id"] for entry in entries)
        for entry_id in ids[1:]:
            merge = {"entry_ids": [entry_id], "other_ids": ids[:1], "rated": rated}
            yield f"BoatMerge/{entry_id}", ("BoatMerge", merge)
        texts = (
            text for e in entries for text in (*e["entrant"], e["shown_as"], *e["earlier_names"])
        )
        for word in {
            word for text in texts for word in (name_key(text), *re.findall(r"\d+", text))
        }:
            sharing[word].add(ids)
    sharing.pop("", None)
    for one, other in sorted(
        {pair for each in sharing.values() for pair in combinations(sorted(each), 2)}
    ):
        split = {"entry_ids": one, "other_ids": other, "rated": rated}
        yield f"BoatSplit/{one[0]}/{other[0]}", ("BoatSplit", split)


def name_records(entries: list[Json], rated: str | None) -> Iterator[tuple[str, Record]]:
    """Yield the keyed decisions that give boats their earlier names, names and nicknames."""
    named_boats = {entry["boat"] for entry in entries if entry["shown_as"]}
    for entry in entries:
        ids = [entry["id"]]
        # A boat has earlier names and none now only if they lapsed when helms or boats were chosen.
        kind = rated if entry["boat"] in named_boats else "helms" if rated == "boats" else "boats"
        for name in entry["earlier_names"]:
            earlier = {"entry_ids": ids, "name": name, "rated": kind}
            yield f"BoatName/{ids[0]}/{name_id(name)}", ("BoatName", earlier)
        if entry["shown_as"]:
            shown = {"entry_ids": ids, "name": entry["shown_as"], "rated": rated}
            yield f"BoatName/{ids[0]}", ("BoatName", shown)
        for name in entry["nicknames"]:
            yield (
                f"Nickname/{ids[0]}/{name_id(name)}",
                ("Nickname", {"entry_ids": ids, "name": name}),
            )
