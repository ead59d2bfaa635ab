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


def boats_in_doubt(entries: Iterable[Json]) -> set[str]:
    """Return the boats that format 3 might group otherwise, unless decisions keep them as they are.

    They share a name or a number with another boat that is listed with other details. A plain
    `Frida` fits both `Frida, 101` and `Frida, 202`, and the two formats choose in different ways.
    Or they share one and differ in a single detail, which format 3 may take for one boat.
    """
    sharing = defaultdict(list)
    for entry in entries:
        for word in _words(entry):
            sharing[word].append(entry)
    return {
        entry["boat"]
        for alike in sharing.values()
        if len({entry["boat"] for entry in alike}) > 1
        if len({tuple(map(bool, entry["entrant"][:3])) for entry in alike}) > 1
        or any(_could_be_joined(*pair) for pair in combinations(alike, 2))
        for entry in alike
    }


def _could_be_joined(entry: Json, other: Json) -> bool:
    """Return whether two boats' entries agree in name, helm or sail number, and differ in one."""
    details = zip(entry["entrant"][:3], other["entrant"][:3], strict=True)
    agree = [name_key(ours) == name_key(theirs) for ours, theirs in details if ours or theirs]
    return entry["boat"] != other["boat"] and any(agree) and agree.count(False) == 1


def _words(entry: Json) -> set[str]:
    """Return the key of each name that an entry has or was given, and each number in them."""
    texts = (*entry["entrant"], entry["shown_as"], *entry["earlier_names"])
    return {word for text in texts for word in (name_key(text), *re.findall(r"\d+", text))} - {""}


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
        for word in set().union(*map(_words, entries)):
            sharing[word].add(ids)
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
