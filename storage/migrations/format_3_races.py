"""The records of format 3 for one of format 2's races: its listings, its edits and any void."""

import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from storage.migrations.format_2_edits import HeldRace, RaceEdit
from storage.migrations.format_2_records import Json, name_key

Rows = list[list[Any]]
Record = tuple[str, Json]  # its kind and its fields


@dataclass
class StatedRace:
    """What has been stated about a race so far."""

    listed: HeldRace  # as its listings have it
    edits_in_listings: list[RaceEdit]
    later_edits: list[RaceEdit] = field(default_factory=list)  # which are replayed on them


def label_key(label: str) -> str:
    """Return a key that equal labels share, whatever number in brackets told them apart."""
    bare = re.sub(r" ?\(\d+\)$", "", label)
    return name_key(bare)


def published_heading(race: Json) -> tuple[str | None, str]:
    """Return a race's date and label as they were before any edit."""
    date, label = race["corrections"]["published_as"] or (race["date"], race["label"])
    return date, label


def is_corrected(old: Json | None, new: Json | None) -> bool:
    """Return whether an admin has edited or pasted over the race, as against uploading it."""
    if not old or not new or new["corrections"]["kept_against"]:
        return False
    is_moved = (old["date"], old["label"]) != (new["date"], new["label"])
    return is_moved or old["corrections"]["boats"] != new["corrections"]["boats"]


def is_headed_as_listed(held: HeldRace, listed: HeldRace) -> bool:
    """Return whether a race's listings still hold, leaving its results and points aside."""
    names = ["course_id", "position", "start", "publisher_ids", "typed"]
    date, _ = published_heading(held.race)
    if date == held.race["date"]:  # otherwise these two follow from the edited date
        names += ["season", "published"]

    def heading(race: Json, members: Mapping[str, Json]) -> object:
        labels = {key: member["label"] for key, member in members.items()}
        return published_heading(race), labels, [race[name] for name in names]

    return heading(*held) == heading(*listed)


def listing_fields(race: Json, lines: Rows, scores: Rows, member: Json | None) -> Json:
    """Return the fields of a race's listing in the series of `member`, or else in none."""
    date, label = published_heading(race)
    is_fetched = race["saved"] and race["saved"]["by"]["via"] == "site"
    return {
        "course_id": race["course_id"],
        "race_id": race["id"],
        "season": race["season"],
        "label": member["label"] if member else label,
        "results": lines,
        "scores": scores,
        "publication_id": member["series_id"] if member else "",
        "date": date,
        "start": race["start"],
        "published": race["published"],
        "publisher_ids": race["publisher_ids"],
        "author": "paste" if race["typed"] else "site" if is_fetched else "file",
    }


def edit_records(race_id: str, stated: StatedRace) -> dict[str, Record]:
    """Return the records of the edits to a race's results, in order."""
    return {
        f"RaceEdit/{race_id}/{number}": (
            "RaceEdit",
            {
                "race_id": race_id,
                "corrections": list(map(asdict, edit)),
                "is_in_listings": number < len(stated.edits_in_listings),
            },
        )
        for number, edit in enumerate(stated.edits_in_listings + stated.later_edits)
    }


def heading_edits_and_voiding(race: Json) -> dict[str, Record]:
    """Return the records that give a race its edited date and label, and that make it void."""
    race_id = race["id"]
    records: dict[str, Record] = {}
    for name, published in zip(("date", "label"), published_heading(race), strict=True):
        if race[name] != published:
            records[f"RaceEdit/{race_id}/{name}"] = (
                "RaceEdit",
                {"race_id": race_id, name: race[name]},
            )
    if race["void"]:
        records[f"Voiding/{race_id}"] = "Voiding", {"race_id": race_id}
    return records
