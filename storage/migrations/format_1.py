"""Moving format 1's rows into format 2.

Format 1 knew a boat as one name, and kept each change as the edit that takes it back. So the
club's history is walked backwards, and each state of it is turned into records. What differs
between two states is the effect of the change between them.
"""

import datetime as dt
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from storage.migrations import format_2_records as format_2
from storage.migrations.format_2_records import Json, Records, name_id, name_key

OLD_TABLES = ("old_results", "old_races", "old_facts", "old_changes", "old_members", "old_follows")
_RACE_FIELDS = "id course season date label sources position void saved_by saved_at"


def move_rows(sql: Connection) -> None:
    for (club_id,) in sql.execute("SELECT id FROM clubs").fetchall():
        _move_club(sql, club_id)
    for table in OLD_TABLES:
        sql.execute(f"DROP TABLE {table}")


@lru_cache(maxsize=8192)
def _entry_id(course: str, boat: str) -> str:
    return name_id(f"{course}\n{boat}")


def _stamp(actor: str, moment: str) -> Json:
    by: Json
    if member := re.fullmatch(r"(.*) \((\d+)\)", actor):
        by = {"name": member[1], "via": "discord", "user_id": int(member[2])}
    else:
        via = "site" if actor == "Manage2Sail" else "terminal"
        by = {"name": actor.removesuffix(" (terminal)"), "via": via, "user_id": None}
    return {"by": by, "at": dt.datetime.fromisoformat(moment).isoformat()}


@dataclass(frozen=True)
class _OldRace:
    """A race of format 1, with its course and boats."""

    course: str
    boats: frozenset[str]
    race: Json


def _old_race(old: dict[str, Any]) -> _OldRace:
    course = old["course"]
    race = {
        "id": old["id"],
        "course_id": name_id(course),
        "season": old["season"],
        "date": old["date"],
        "label": old["label"],
        "results": sorted([_entry_id(course, boat), *rest] for boat, *rest in old["results"]),
        "position": old["position"],
        "start": None,
        "published": None,
        "publisher_ids": sorted(set(old["sources"].values())),
        "typed": False,
        "void": bool(old["void"]),
        "corrections": {"boats": [], "published_as": None, "kept_against": ""},
        "saved": _stamp(old["saved_by"], old["saved_at"]) if old["saved_at"] else None,
    }
    return _OldRace(course, frozenset(row[0] for row in old["results"]), race)


@dataclass
class _OldClub:
    """A club as format 1 had it, which can be taken back change by change."""

    races: dict[str, _OldRace] = field(default_factory=dict)
    facts: dict[str, dict[str, str]] = field(default_factory=lambda: defaultdict(dict))
    spelled: dict[str, str] = field(default_factory=dict)  # facts hold only a name's key

    def take_back(self, reversal: dict[str, Any]) -> None:
        for race_id, old in reversal["races"].items():
            self.races.pop(race_id, None)
            if old:
                self.races[race_id] = _old_race(old)
        for kind, facts in reversal["facts"].items():
            merged = self.facts[kind] | facts
            self.facts[kind] = {key: value for key, value in merged.items() if value}

    def as_records(self) -> Records:
        records = format_2.no_records()
        fleets: dict[str, set[str]] = defaultdict(set)
        for race_id, old in self.races.items():
            records["races"][race_id] = old.race
            fleets[old.course] |= old.boats
        for name in {*self.facts["fleet"].values(), *self.facts["class"].values(), *fleets}:
            records["courses"][name_id(name)] = {
                "id": name_id(name),
                "name": name,
                "rates": None,
                "rates_chosen": False,
                "start_month": None,
                "fleets": self._keys_for("fleet", name),
                "classes": self._keys_for("class", name),
            }
        for course, boats in fleets.items():
            entries = (entry for boat in boats for entry in self._entries(course, boat, boats))
            records["entries"] |= {entry["id"]: entry for entry in entries}
        columns = dict(self.facts["heading"])
        if (encoding := self.facts["file"].get("encoding")) or columns:
            habits: Json = {"id": "", "columns": columns, "encoding": encoding, "dates": {}}
            records["file_habits"][""] = habits
        return records

    def _keys_for(self, kind: str, value: str) -> list[str]:
        return sorted(key for key, known in self.facts[kind].items() if known == value)

    def _entries(self, course: str, boat: str, fleet: set[str]) -> list[Json]:
        """The boat's own entry, and one for each name that was renamed or merged into it."""
        spellings = self._keys_for("spelling", boat)
        taken = {name_key(name) for name in fleet} if spellings else set()
        names = {boat: boat} | {k: self.spelled.get(k, k) for k in spellings if k not in taken}
        entries: list[Json] = [
            {
                "id": _entry_id(course, key),
                "course_id": name_id(course),
                "entrant": [name, "", "", "", ""],
                "boat": _entry_id(course, boat),
                "number": 0,
                "settled": bool(spellings),
                "shown_as": "",
                "earlier_names": [],
                "nicknames": [],
            }
            for key, name in names.items()
        ]
        entries[0]["shown_as"] = boat if spellings else ""
        entries[0]["nicknames"] = [self.spelled.get(k, k) for k in self._keys_for("nickname", boat)]
        return entries


def _read_club(sql: Connection, club_id: int) -> _OldClub:
    club = _OldClub()
    results = defaultdict(list)
    for _, race_id, *row in sql.execute("SELECT * FROM old_results WHERE club_id = ?", (club_id,)):
        results[race_id].append(row)
    for _, *row in sql.execute("SELECT * FROM old_races WHERE club_id = ?", (club_id,)):
        old = dict(zip(_RACE_FIELDS.split(), row, strict=True))
        old.update(sources=json.loads(old["sources"]), results=results[old["id"]])
        club.races[old["id"]] = _old_race(old)
    for _, kind, key, value in sql.execute("SELECT * FROM old_facts WHERE club_id = ?", (club_id,)):
        club.facts[kind][key] = value
    for (subject,) in sql.execute("SELECT subject FROM old_changes WHERE club_id = ?", (club_id,)):
        club.spelled.update({name_key(name): name for name in re.split(" [→=] ", subject)})
    return club


def _move_club(sql: Connection, club_id: int) -> None:
    club = _read_club(sql, club_id)
    after = club.as_records()
    format_2.write(sql, club_id, after)
    _move_posts(sql, club_id)
    _move_follow(sql, club_id, undone_ids=sorted(club.facts["undone"]))
    members = _members(sql, club_id, after)
    history = sql.execute(
        "SELECT * FROM old_changes WHERE club_id = ? ORDER BY id DESC", (club_id,)
    ).fetchall()
    for age, (number, _, kind, subject, by, at, undone_by, undone_at, reversal) in enumerate(
        history
    ):
        undone = _stamp(undone_by, undone_at) if undone_at else None
        edits: list[str | None] = [None, None]  # format 1 kept no way to redo a change
        if not undone:
            club.take_back(json.loads(reversal))
            before = club.as_records()
            edits = [
                json.dumps(format_2.edit(*each)) for each in ((after, before), (before, after))
            ]
            members = {(user, _oldest(entry_id, after, before)) for user, entry_id in members}
            after = before
        stamps = json.dumps(_stamp(by, at)), json.dumps(undone)
        row = number, club_id, kind, subject, -age, *stamps, *edits
        sql.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    sql.executemany("INSERT INTO members VALUES (?, ?, ?)", [(club_id, *each) for each in members])


def _members(sql: Connection, club_id: int, records: Records) -> set[tuple[int, str]]:
    """A member's boat was a name, which stood for that name on every course."""
    return {
        (user, _entry_id(course["name"], boat))
        for _, user, boat in sql.execute("SELECT * FROM old_members WHERE club_id = ?", (club_id,))
        for course in records["courses"].values()
        if _entry_id(course["name"], boat) in records["entries"]
    }


def _oldest(entry_id: str, after: Records, before: Records) -> str:
    """The entry of a boat that is still there once its renaming has been undone."""
    if entry_id in before["entries"] or entry_id not in after["entries"]:
        return entry_id
    boat = after["entries"][entry_id]["boat"]
    siblings = (key for key, entry in after["entries"].items() if entry["boat"] == boat)
    return min((each for each in siblings if each in before["entries"]), default=entry_id)


def _move_posts(sql: Connection, club_id: int) -> None:
    rows = sql.execute("SELECT id, body FROM posts WHERE club_id = ?", (club_id,)).fetchall()
    for post_id, body in rows:
        post = json.loads(body)
        post["course_name"] = post.pop("course")
        post["course_id"] = name_id(post["course_name"])
        sql.execute(
            "UPDATE posts SET body = ? WHERE club_id = ? AND id = ?",
            (json.dumps(post), club_id, post_id),
        )


def _move_follow(sql: Connection, club_id: int, undone_ids: list[str]) -> None:
    """Format 1 followed one Manage2Sail event."""
    for (body,) in sql.execute("SELECT body FROM old_follows WHERE club_id = ?", (club_id,)):
        old = json.loads(body)
        link = f"https://www.manage2sail.com/en-US/event/{old['event_id']}"
        feeds = [
            {"address": c["id"], "name": c["name"], "course": name, "course_id": name_id(name)}
            for c in old["classes"]
            if (name := c["course"])
        ]
        follow = {
            "id": name_id(link),
            "link": link,
            "site": "Manage2Sail",
            "title": ", ".join(dict.fromkeys(feed["course"] for feed in feeds))[:100],
            "feeds": feeds,
            "state": old["state"],
            "token": "",
            "started_at": old["started_at"],
            "last_check_at": old["last_check_at"],
            "look_again": True,
            "raced": bool(old["source_ids"]),
            "undone_ids": undone_ids,
        }
        row = club_id, name_id(link), json.dumps(follow)
        sql.execute("INSERT INTO follows VALUES (?, ?, ?)", row)
