"""The statements of format 3 that give format 2's records, one change after another."""

from collections import defaultdict

from model.records import Result
from storage.migrations import format_2_records as format_2
from storage.migrations.format_2_edits import (
    HeldRace,
    edits_between,
    replay_gives,
    summed_up_edits,
)
from storage.migrations.format_2_records import Edit, Json, Records, name_id, name_key
from storage.migrations.format_3_boats import (
    boats_in_doubt,
    entry_record,
    merges_and_splits,
    name_records,
)
from storage.migrations.format_3_races import (
    Record,
    Rows,
    StatedRace,
    edit_records,
    heading_edits_and_voiding,
    is_corrected,
    is_headed_as_listed,
    label_key,
    listing_fields,
    published_heading,
)

Statements = dict[str, Record | None]  # by key, in order. None says that there is no such record


class HistoryTranslator:
    """Follows a club's records through its history. Each has a part of the statements."""

    def __init__(self, final: Records) -> None:
        self.records = format_2.no_records()
        self._entries = dict(final["entries"])  # any that there has been
        self._openings: dict[str, Record] = {}
        self._parts: dict[str, dict[str, Record]] = defaultdict(dict)  # as last stated
        self._series_of: dict[str, set[str]] = defaultdict(set)  # by race
        self._races_of: dict[str, set[str]] = defaultdict(set)  # by series
        self._races: dict[str, StatedRace] = {}
        self._boat_of = {key: entry["boat"] for key, entry in self._entries.items()}
        self._stated: Statements = {}

    def statements(self, kind: str, edit: Edit) -> Statements:
        """What a change of this kind states, which made this edit."""
        old = {table: {key: self.records[table].get(key) for key in edit[table]} for table in edit}
        self._apply(edit)
        self._stated = {}
        both = [*edit["courses"].values(), *old["courses"].values()]
        course_ids = {each["id"] for each in both if each}
        entries = [*edit["entries"].values(), *old["entries"].values()]
        course_ids |= {each["course_id"] for each in entries if each}
        for course_id in sorted(course_ids):
            self._state(f"course/{course_id}", self._course(course_id))
        for entry_id in sorted(
            edit["entries"], key=lambda key: (self._entries[key]["number"], key)
        ):
            entry = self.records["entries"].get(entry_id)
            self._state(
                f"entry/{entry_id}", {f"Entry/{entry_id}": entry_record(entry)} if entry else {}
            )
        self._state_races_and_series(kind, edit, old)
        for course_id in sorted(course_ids):
            self._state_boats(course_id)
        # A change that states nothing could not be redone, so it states the habits again.
        self._state("habits", self._habits(), again=not self._stated)
        return self._with_what_it_refers_to(self._stated)

    def _apply(self, edit: Edit) -> None:
        for table, changed in edit.items():
            for key, record in changed.items():
                self.records[table].pop(key, None)
                if record:
                    self.records[table][key] = record
        self._entries |= {key: each for key, each in edit["entries"].items() if each}
        self._boat_of |= {key: each["boat"] for key, each in edit["entries"].items() if each}
        for key, member in edit["series_races"].items():
            series_id, _, race_id = key.partition("/")
            change = set.add if member else set.discard
            change(self._series_of[race_id], series_id)
            change(self._races_of[series_id], race_id)

    def _state(self, part: str, records: dict[str, Record], again: bool = False) -> None:
        """State what differs from the part as it was, or with `again` all of it."""
        old = self._parts[part]
        for key in (key for key in old if key not in records):
            # A merge of courses moves a boat's name to the other course's part, which may already
            # have stated it.
            self._stated.setdefault(key, None)
        self._stated |= {
            key: each for key, each in records.items() if again or old.get(key) != each
        }
        self._parts[part] = records

    def _with_what_it_refers_to(self, stated: Statements) -> Statements:
        """So that the change is whole whichever others are undone."""
        for kind, fields in filter(None, list(stated.values())):
            entry_ids = [line[0] for line in fields.get("results", ())]
            entry_ids += [
                *fields.get("table", ()),
                *(c["entry_id"] for c in fields.get("corrections", ())),
            ]
            for entry in (self._entries[key] for key in entry_ids if key in self._entries):
                stated.setdefault(f"Entry/{entry['id']}", entry_record(entry))
            if kind == "Listing" and (opening := self._openings.get(fields["course_id"])):
                stated.setdefault(f"CourseOpening/{fields['course_id']}", opening)
        return stated

    # Courses and boats

    def _course(self, course_id: str) -> dict[str, Record]:
        course = self.records["courses"].get(course_id)
        if not course:
            return {}
        first = ("CourseOpening", {"id": course_id, "name": course["name"]})
        opening = self._openings.setdefault(course_id, first)
        records = {f"CourseOpening/{course_id}": opening}
        for is_class, kind, keys in ((False, "fleet", "fleets"), (True, "class", "classes")):
            for key in course[keys]:
                title = {"key": key, "is_class": is_class, "course_id": course_id}
                records[f"FleetTitle/{kind}/{key}"] = "FleetTitle", title
        entrants = [entry["entrant"] for entry in self._entries_of(course_id)]
        is_mixed = (
            len({bool(name) for name, helm, sail, *_ in entrants if helm or (name and sail)}) > 1
        )
        settings = {
            "name": course["name"] if opening != first else None,
            "rates": course["rates"] if course["rates_chosen"] or is_mixed else None,
            "start_month": course["start_month"],
        }
        for name, value in settings.items():
            if value:
                setting = {"course_id": course_id, name: value}
                records[f"CourseSetting/{course_id}/{name}"] = "CourseSetting", setting
        return records

    def _entries_of(self, course_id: str) -> list[Json]:
        entries = (
            each for each in self.records["entries"].values() if each["course_id"] == course_id
        )
        return sorted(entries, key=lambda entry: (entry["number"], entry["id"]))

    def _state_boats(self, course_id: str) -> None:
        course = self.records["courses"].get(course_id, {})
        entries = self._entries_of(course_id)
        settled = defaultdict(list)
        in_doubt = boats_in_doubt(entries)
        for entry in sorted(entries, key=lambda each: not each["shown_as"]):
            if entry["settled"] or entry["boat"] in in_doubt:
                settled[entry["boat"]].append(entry)
        rated = course.get("rates")
        self._state(f"boats/{course_id}", dict(merges_and_splits(settled.values(), rated)))
        names = dict(name_records(entries, rated))
        old = self._parts[f"names/{course_id}"]
        self._state(f"names/{course_id}", names)
        boats = {entry["id"]: entry["boat"] for entry in entries}
        renamed = {
            boats[each[1]["entry_ids"][0]] for key, each in names.items() if old.get(key) != each
        }
        for entry in entries:  # a boat is shown by the name that was given last
            if entry["shown_as"] and entry["boat"] in renamed:
                key = f"BoatName/{entry['id']}"
                self._stated.pop(key, None)
                self._stated[key] = names[key]

    def _habits(self) -> dict[str, Record]:
        """Of races scored twice, format 2 went on taking the scoring that the club already had."""
        habits = self.records["file_habits"].get("")
        records = {"FileHabits/": ("FileHabits", habits)} if habits else {}
        for course in self.records["courses"].values():
            keys = [name_key(course["name"]), *course["fleets"], *course["classes"]]
            records[f"FileHabits/{course['id']}"] = "FileHabits", {"scorings": keys}
        return records

    # Races and series

    def _state_races_and_series(self, kind: str, edit: Edit, old: Edit) -> None:
        races = self.records["races"]
        members = [key.partition("/")[::2] for key in edit["series_races"]]
        touched = {*edit["races"], *(race_id for _, race_id in members)}
        series_ids = {*edit["series"], *(series_id for series_id, _ in members)}
        relisted = {key for key in touched if not self._follow_edits(key, old["races"].get(key))}
        regrouped = {
            key for key, was in old["entries"].items() if was and was["boat"] != self._boat_of[key]
        }
        if regrouped:
            stated = self._races.keys() & races.keys()
            relisted.update(key for key in stated if self._is_upset_by(regrouped, key))
        for series_id in edit["series"]:  # an edit moves points the other way in a high-point one
            stated = self._races.keys() & races.keys() & self._races_of[series_id]
            relisted.update(key for key in stated if self._is_upset_by(set(), key))
        is_one_race = len(touched) == 1 and kind in ("edit", "import") and not relisted
        if is_one_race and is_corrected(old["races"].get(key := min(touched)), races.get(key)):
            self._state_decisions(key)
            return
        republished = series_ids if kind == "import" else set()
        held = {race_id for series_id in republished for race_id in self._races_of[series_id]}
        for race_id in sorted(
            touched | held | relisted, key=lambda key: races.get(key, {}).get("position", 0)
        ):
            part = f"listings/{race_id}"
            if race_id in relisted:
                self._list_as_held(race_id)
                series_ids |= self._series_of[race_id]
            for key, record in self._parts[part].items():  # an upload states all that it holds
                publication_id = record[1]["publication_id"]
                if publication_id in republished or (
                    not publication_id and race_id in held | relisted
                ):
                    self._stated[key] = record
            self._state_decisions(race_id)
        listed = {each[1].get("publication_id") for each in self._stated.values() if each}
        for series_id in sorted(series_ids, key=self._series_order):
            series = self.records["series"].get(series_id)
            editions = self._editions(series) if series else {}
            self._state(f"editions/{series_id}", editions, again=series_id in listed)
            self._state(f"settings/{series_id}", self._settings(series) if series else {})

    def _held(self, race_id: str) -> HeldRace:
        """Return the race as format 2 holds it now."""
        race = self.records["races"][race_id]
        series_ids = self._series_of[race_id] & self.records["series"].keys()
        members = {key: self.records["series_races"][f"{key}/{race_id}"] for key in series_ids}
        return HeldRace(race, {key: self._as_scored(key, members, race) for key in members})

    def _as_scored(self, series_id: str, members: dict[str, Json], race: Json) -> Json:
        """Return a series' part in a race, less the boats that format 2 did not score in it.

        A file could list all of a race's boats under each of its series. Those with no points in
        this series, but with points in another, were not entered in this one.
        """
        member = members[series_id]
        series = self.records["series"][series_id]
        scores = member["scores"]
        if _is_own(series) or series["boat_class"] or not _with_points(member):
            return member
        others = (other for key, other in members.items() if key != series_id)
        elsewhere = {self._boat_of[entry] for other in others for entry in _with_points(other)}
        elsewhere -= {self._boat_of[each["entry_id"]] for each in race["corrections"]["boats"]}
        unscored = scores.keys() - _with_points(member) - series["table"].keys()
        outsiders = {entry for entry in unscored if self._boat_of[entry] in elsewhere}
        return member | {"scores": {e: score for e, score in scores.items() if e not in outsiders}}

    def _follow_edits(self, race_id: str, old: Json | None) -> bool:
        """Note the edits that have led from the `old` race to the present one, if it changed.

        Return whether its listings can stay as they are.
        """
        race = self.records["races"].get(race_id)
        stated = self._races.get(race_id)
        if not race or not stated:
            return False
        edits = edits_between(old, race, self._boat_of) if old else []
        if edits is None:
            stated.edits_in_listings = []
            stated.later_edits = summed_up_edits(race)
            return False
        stated.later_edits += edits
        held = self._held(race_id)
        if not is_headed_as_listed(held, stated.listed):
            return False
        if not stated.later_edits:
            return held.members == stated.listed.members
        return self._replays(race_id)

    def _is_upset_by(self, regrouped: set[str], race_id: str) -> bool:
        """Return whether a race must be listed again. `regrouped` entries now have other boats."""
        race, members = self._held(race_id)
        in_race = {line[0] for line in race["results"]}
        # A series that lists a boat under another entry has taken its result from the race's.
        borrowing = {entry for member in members.values() for entry in member["scores"]} - in_race
        if borrowing and regrouped & (borrowing | in_race):
            return True
        return bool(self._races[race_id].later_edits) and not self._replays(race_id)

    def _replays(self, race_id: str) -> bool:
        """Return whether the race's listings and edits give what format 2 holds now."""
        stated = self._races[race_id]
        held = self._held(race_id)
        series = self.records["series"]
        return replay_gives(held, stated.listed, stated.later_edits, self._boat_of, series)

    def _list_as_held(self, race_id: str) -> None:
        """State the race's listings as format 2 holds it now, with any edits already in them."""
        race = self.records["races"].get(race_id)
        stated = self._races.pop(race_id, None)
        listings = {}
        if race:
            edits = summed_up_edits(race)
            if stated:
                edits = stated.edits_in_listings + stated.later_edits
            self._races[race_id] = StatedRace(self._held(race_id), edits)
            listings = self._listings(race, includes_edits=bool(edits))
        self._state(f"listings/{race_id}", listings)

    def _state_decisions(self, race_id: str) -> None:
        """State what is new in the race's edits, and in whether it is void."""
        race = self.records["races"].get(race_id)
        edits = edit_records(race_id, self._races[race_id]) if race else {}
        # Edits apply in the order stated, so if an earlier one differs, all are stated again.
        earlier = self._parts[f"edits/{race_id}"]
        again = any(edits.get(key) != record for key, record in earlier.items())
        self._state(f"edits/{race_id}", edits, again)
        self._state(f"decisions/{race_id}", heading_edits_and_voiding(race) if race else {})

    def _series_order(self, series_id: str) -> tuple[str, str]:
        return self.records["series"].get(series_id, {}).get("name", ""), series_id

    def _listings(self, race: Json, includes_edits: bool) -> dict[str, Record]:
        """One for each series, and a bare one unless those say all that the race does."""
        members = [member for _, member in sorted(self._held(race["id"]).members.items())]
        listings = [
            listing_fields(race, *self._lines_in(member, race), member) for member in members
        ]
        listings = [each for each in listings if each["results"]]
        lines = {tuple(line) for each in listings for line in each["results"]}
        labels = {label_key(each["label"]) for each in listings}
        if (
            lines != set(map(tuple, race["results"]))
            or not self._says_the_order(listings, race)
            or (label_key(published_heading(race)[1]) not in labels)
        ):
            # With scores, though empty ones, it is not taken to correct the series.
            results = race["results"] + self._only_in_series(listings, race)
            scores: Rows = [[None, False]] * len(results) if listings else []
            listings.append(listing_fields(race, results, scores, None))
        # A listing that is replaced hands on its id, and with that the race's place in the order.
        old = self._parts[f"listings/{race['id']}"].values()
        ids = {fields["publication_id"]: fields["id"] for _, fields in old}
        spare = [ids[key] for key in ids if all(key != e["publication_id"] for e in listings)]
        for each in listings:
            own = f"{each['publication_id']}/{race['id']}"
            if own in ids.values():
                own += "+"
            each["id"] = ids.get(each["publication_id"]) or (spare.pop(0) if spare else own)
            each["includes_edits"] = includes_edits
        return {f"Listing/{each['id']}": ("Listing", each) for each in listings}

    def _only_in_series(self, listings: list[Json], race: Json) -> Rows:
        """Return the DNC lines of the boats that a series scores in a race that lacks them.

        Unless one listing has such a `Frida` beside the race's `Frida, 202`, format 3 takes the two
        for one, and gives her points to the other boat.
        """
        in_race = {self._boat_of[line[0]] for line in race["results"]}
        lines = {self._boat_of[line[0]]: line for each in listings for line in each["results"]}
        return [line for boat, line in lines.items() if boat not in in_race]

    def _says_the_order(self, listings: list[Json], race: Json) -> bool:
        """Whether one listing has every boat, or each is a class's."""
        series = (self.records["series"][each["publication_id"]] for each in listings)
        is_whole = any(len(each["results"]) == len(race["results"]) for each in listings)
        return is_whole or all(each["boat_class"] for each in series)

    def _lines_in(self, member: Json, race: Json) -> tuple[Rows, Rows]:
        """The lines and scores of the entries that a series lists. Each has its boat's result."""
        by_entry = {line[0]: line for line in race["results"]}
        # Of a merged boat's lines, the last here is hers: a finish, or else a code but DNC.
        least_first = sorted(race["results"], key=lambda x: (Result(*x).finished, x[1] != "DNC"))
        spare = {
            self._entries[line[0]]["boat"]: line
            for line in least_first
            if line[0] not in member["scores"]
        }
        lines = []
        for entry_id in sorted(
            member["scores"]
        ):  # of a boat's two codes, format 2 showed the first
            line = by_entry.get(entry_id) or spare.pop(self._entries[entry_id]["boat"], None)
            lines.append([entry_id, *(line[1:] if line else ("DNC", None, None, ""))])
        scores = [member["scores"][line[0]] for line in lines]
        return lines, scores if any(points is not None for points, _ in scores) else []

    def _editions(self, series: Json) -> dict[str, Record]:
        """The latest, and one for each earlier number of discards and each other title."""
        sailed = len(self._races_of[series["id"]])
        title, *other_titles = series["titles"] or [""]
        latest = {
            "publication_id": series["id"],
            "sailed": sailed,
            "course_id": series["course_id"],
            "title": title,
            "name": "" if _is_own(series) else series["name"],
            "fleet": series["fleet"],
            "boat_class": series["boat_class"],
            "timed": series["timed"],
            "high_points": series["high_points"],
            "rules": series["listed"],
            "race_days": series["race_days"],
        }
        editions = {-at: latest | {"sailed": -at, "title": t} for at, t in enumerate(other_titles)}
        for races, discards in series["discards"].items():
            editions[int(races)] = latest | {"sailed": int(races), "discards": discards}
        editions[sailed] = editions.pop(sailed, latest) | {"table": series["table"]}
        stated = editions.items() if sailed else ()
        return {f"Edition/{series['id']}/{races}": ("Edition", each) for races, each in stated}

    def _settings(self, series: Json) -> dict[str, Record]:
        reference: Json = {"course_id": series["course_id"], "publication_id": series["id"]}
        if _is_own(series):
            reference = {"course_id": series["course_id"], "season": series["season"]}
        settings: Json = {
            name: {"rules": {name: value}}
            for name, value in series["chosen"].items()
            if value is not None
        }
        if series["name"] and name_key(series["name"]) not in series["titles"]:
            settings["name"] = {"name": series["name"]}
        return {
            f"SeriesSetting/{series['id']}/{name}": ("SeriesSetting", {"series": reference, **each})
            for name, each in settings.items()
        }


def _with_points(member: Json) -> set[str]:
    """Return the entries to which a series gave points in a race."""
    return {entry for entry, (points, _) in member["scores"].items() if points is not None}


def _is_own(series: Json) -> bool:
    return not series["name"] or series["id"] == name_id(
        f"{series['course_id']} {series['season']}"
    )
