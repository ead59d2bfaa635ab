"""Format 2's records, as the JSON objects that its history holds, and its tables of them."""

import hashlib
import json
from sqlite3 import Connection
from typing import Any

Json = dict[str, Any]
Records = dict[str, dict[str, Json]]  # by table, then by id
Edit = dict[str, dict[str, Json | None]]  # likewise. None removes a record

# Each table's columns after the club's id. Those with a star hold JSON.
TABLES = {
    "courses": "id name rates rates_chosen start_month fleets* classes*",
    "entries": "id course_id entrant* boat number settled shown_as earlier_names* nicknames*",
    "races": "id course_id season date label position start published publisher_ids* typed void"
    " corrections* saved*",
    "series": "id course_id season name titles* fleet boat_class timed high_points table*"
    " discards* listed* chosen* race_days*",
    "series_races": "series_id race_id label scores*",
    "file_habits": "id columns* encoding dates*",
}


def name_key(name: str) -> str:
    """The key that equal names shared."""
    key = name.casefold().replace(" ", "").replace("’", "'")
    return key.rstrip(".") or key


def name_id(name: str) -> str:
    """An id that follows from a name, as in the buttons of posts."""
    return hashlib.sha256(name_key(name).encode()).hexdigest()[:12]


def no_records() -> Records:
    return {table: {} for table in TABLES}


def edit(before: Records, after: Records) -> Edit:
    """The edit that leads from one state to the other."""
    return {
        table: {
            key: after[table].get(key)
            for key in before[table] | after[table]
            if before[table].get(key) != after[table].get(key)
        }
        for table in TABLES
    }


def read(sql: Connection, club_id: int) -> Records:
    records = no_records()
    for table, columns in TABLES.items():
        query = f"SELECT {_quoted(columns)} FROM {table} WHERE club_id = ?"
        for row in sql.execute(query, (club_id,)):
            record = {
                column.rstrip("*"): json.loads(value) if column.endswith("*") else value
                for column, value in zip(columns.split(), row, strict=True)
            }
            is_member = table == "series_races"
            key = f"{record['series_id']}/{record['race_id']}" if is_member else record["id"]
            records[table][key] = record
    for race in records["races"].values():
        race["results"] = []
    query = "SELECT * FROM results WHERE club_id = ? ORDER BY race_id, entry_id"
    for _, race_id, *line in sql.execute(query, (club_id,)):
        records["races"][race_id]["results"].append(line)
    return records


def write(sql: Connection, club_id: int, records: Records) -> None:
    for table, columns in TABLES.items():
        marks = ", ?" * len(columns.split())
        insert = f"INSERT INTO {table} (club_id, {_quoted(columns)}) VALUES (?{marks})"
        for record in records[table].values():
            values = (
                json.dumps(record[c[:-1]]) if "*" in c else record[c] for c in columns.split()
            )
            sql.execute(insert, (club_id, *values))
    races = records["races"].values()
    lines = ((club_id, race["id"], *line) for race in races for line in race["results"])
    sql.executemany("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?)", lines)


def _quoted(columns: str) -> str:
    return ", ".join(f'"{column.rstrip("*")}"' for column in columns.split())
