"""Moving format 1's rows into format 2.

Format 1 knew a boat as one name, and kept each change as the edit that takes it back. So the
club's history is walked backwards, and each state of it is turned into records. What differs
between two states is the effect of the change between them.
"""

import datetime as dt
import hashlib
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import lru_cache
from sqlite3 import Connection
from typing import Any

from model.records import Actor, Course, Entrant, Entry, FileHabits, Race, Result, Stamp
from storage import changes, tables
from storage.changes import Change, Effect
from storage.records import Records

OLD_TABLES = ("old_results", "old_races", "old_facts", "old_changes", "old_members", "old_follows")
_RACE_FIELDS = "id course season date label sources position void saved_by saved_at"


def move_rows(sql: Connection) -> None:
    for (club_id,) in sql.execute("SELECT id FROM clubs").fetchall():
        _move_club(sql, club_id)
    for table in OLD_TABLES:
        sql.execute(f"DROP TABLE {table}")


def _key(name: str) -> str:
    """Format 1's key for a name."""
    key = name.casefold().replace(" ", "").replace("’", "'")
    return key.rstrip(".") or key


def _id(name: str) -> str:
    """As in the buttons of posts that were sent under format 1."""
    return hashlib.sha256(_key(name).encode()).hexdigest()[:12]


@lru_cache(maxsize=8192)
def _entry_id(course: str, boat: str) -> str:
    return _id(f"{course}\n{boat}")


def _stamp(actor: str, moment: str) -> Stamp:
    at = dt.datetime.fromisoformat(moment)
    if member := re.fullmatch(r"(.*) \((\d+)\)", actor):
        return Stamp(Actor(member[1], "discord", int(member[2])), at)
    name = actor.removesuffix(" (terminal)")
    return Stamp(Actor(name, "site" if actor == "Manage2Sail" else "terminal"), at)


@dataclass(frozen=True)
class _OldRace:
    course: str
    boats: frozenset[str]
    race: Race


def _old_race(old: dict[str, Any]) -> _OldRace:
    course = old["course"]
    results = [Result(_entry_id(course, boat), *rest) for boat, *rest in old["results"]]
    race = Race(
        old["id"],
        _id(course),
        old["season"],
        old["date"] and dt.date.fromisoformat(old["date"]),
        old["label"],
        tuple(sorted(results, key=lambda result: result.entry_id)),
        old["position"],
        publisher_ids=tuple(sorted(set(old["sources"].values()))),
        void=bool(old["void"]),
        saved=_stamp(old["saved_by"], old["saved_at"]) if old["saved_at"] else None,
    )
    return _OldRace(course, frozenset(row[0] for row in old["results"]), race)


@dataclass
class _OldClub:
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
        records = Records()
        fleets: dict[str, set[str]] = defaultdict(set)
        for old in self.races.values():
            records.put(old.race)
            fleets[old.course] |= old.boats
        for name in {*self.facts["fleet"].values(), *self.facts["class"].values(), *fleets}:
            titles = self._keys_for("fleet", name)
            classes = self._keys_for("class", name)
            records.put(Course(_id(name), name, fleets=titles, classes=classes))
        for course, boats in fleets.items():
            for boat in boats:
                records.put(*self._entries(course, boat, boats))
        habits = FileHabits("", dict(self.facts["heading"]), self.facts["file"].get("encoding"))
        if habits != FileHabits():
            records.put(habits)
        return records

    def _keys_for(self, kind: str, value: str) -> tuple[str, ...]:
        return tuple(sorted(key for key, known in self.facts[kind].items() if known == value))

    def _entries(self, course: str, boat: str, fleet: set[str]) -> list[Entry]:
        """The boat's own entry, and one for each name that was renamed or merged into it."""
        own_id = _entry_id(course, boat)
        spellings = self._keys_for("spelling", boat)
        nicknames = tuple(self.spelled.get(key, key) for key in self._keys_for("nickname", boat))
        own = Entry(own_id, _id(course), Entrant(boat), own_id, settled=bool(spellings))
        taken = {_key(name) for name in fleet} if spellings else set()
        others = [
            replace(own, id=_entry_id(course, key), entrant=Entrant(self.spelled.get(key, key)))
            for key in spellings
            if key not in taken
        ]
        return [replace(own, shown_as=boat if spellings else "", nicknames=nicknames), *others]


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
        club.spelled.update({_key(name): name for name in re.split(" [→=] ", subject)})
    return club


def _move_club(sql: Connection, club_id: int) -> None:
    club = _read_club(sql, club_id)
    after = club.as_records()
    for statement, values in tables.statements(club_id, Records().edit_to(after)):
        sql.execute(statement, values)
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
        change = Change(kind, subject, _stamp(by, at), -age, undone, number)
        effect = None
        if not undone:
            club.take_back(json.loads(reversal))
            before = club.as_records()
            effect = Effect(after.edit_to(before), before.edit_to(after))
            members = {(user, _oldest(entry_id, after, before)) for user, entry_id in members}
            after = before
        sql.execute(changes.INSERT, changes.as_row(club_id, change, effect))
    sql.executemany("INSERT INTO members VALUES (?, ?, ?)", [(club_id, *each) for each in members])


def _members(sql: Connection, club_id: int, records: Records) -> set[tuple[int, str]]:
    """A member's boat was a name, which stood for that name on every course."""
    return {
        (user, _entry_id(course.name, boat))
        for _, user, boat in sql.execute("SELECT * FROM old_members WHERE club_id = ?", (club_id,))
        for course in records.courses.values()
        if _entry_id(course.name, boat) in records.entries
    }


def _oldest(entry_id: str, after: Records, before: Records) -> str:
    """The entry of a boat that is still there once its renaming has been undone."""
    if entry_id in before.entries or entry_id not in after.entries:
        return entry_id
    boat = after.entries[entry_id].boat
    siblings = (entry.id for entry in after.entries.values() if entry.boat == boat)
    return min((each for each in siblings if each in before.entries), default=entry_id)


def _move_posts(sql: Connection, club_id: int) -> None:
    rows = sql.execute("SELECT id, body FROM posts WHERE club_id = ?", (club_id,)).fetchall()
    for post_id, body in rows:
        post = json.loads(body)
        post["course_name"] = post.pop("course")
        post["course_id"] = _id(post["course_name"])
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
            {"address": c["id"], "name": c["name"], "course": name, "course_id": _id(name)}
            for c in old["classes"]
            if (name := c["course"])
        ]
        follow = {
            "id": _id(link),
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
        row = club_id, _id(link), json.dumps(follow)
        sql.execute("INSERT INTO follows VALUES (?, ?, ?)", row)
